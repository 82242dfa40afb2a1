"""Boosts trees on some of a table's samples, and turns them into a model that the core runs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from headwise.analysis.spans import Indices
from headwise.errors import HeadwiseError, require
from headwise.forest import LEAF, Forest
from headwise.model import Model
from headwise.training.adaptation import remembered_steps
from headwise.training.recipe import STRIDES, Recipe
from headwise.training.selection import select
from headwise.training.table import CHUNK, FEWEST_SAMPLES, Inputs, Table

SELECTION_ROWS = 20_000
EDGE_ROWS = 3000
SETTINGS = {"objective": "binary:logistic", "tree_method": "hist", "max_bin": 64, "nthread": 1}
# Minutes of data hold few movements, and a base model that is sure and wrong has almost no curvature: so, small steps.
ADAPTING = {"base_score": 0.5, "max_delta_step": 0.5, "reg_lambda": 100, "min_child_weight": 0, "gamma": 2}


@dataclass(frozen=True)
class Fit:
    """XGBoost's trees, and the names of their inputs. When adapting, they are only the added trees."""

    recipe: Recipe
    inputs: tuple[str, ...]
    booster: Any

    def base_margins(self, rows: Inputs) -> Inputs | None:
        return self.recipe.base.margins(rows) if self.recipe.base else None

    def margins(self, rows: Inputs) -> Inputs:
        margins = self.booster.inplace_predict(rows, predict_type="margin", base_margin=self.base_margins(rows))
        return np.asarray(margins, np.float32)

    def model(self) -> Model:
        """With only the inputs that the trees use, and a longer stride if the core needs that to hold their history."""
        base, forest = self.recipe.base, Forest.from_xgboost(self.booster)
        forest = base.forest.joined(forest) if base else forest
        nodes = forest.nodes.copy()
        splits = nodes["input"] != LEAF
        if not splits.any():
            raise HeadwiseError("nothing in the recipe's features tells the classes apart")
        used, nodes["input"][splits] = np.unique(nodes["input"][splits], return_inverse=True)
        names, forest = tuple(self.inputs[i] for i in used), Forest(nodes, forest.trees, forest.base_margin)
        second_stage = base.second_stage if base else None
        for stride in (it for it in STRIDES if it >= self.recipe.stride):
            try:
                model = Model(names, forest, self.recipe.thresholds, self.recipe.window_steps, stride, second_stage)
                return Model.from_bytes(model.to_bytes())
            except HeadwiseError:
                continue
        raise HeadwiseError(
            f"the trees use {len(names):,} inputs, with more history than the core can hold. "
            "Keep fewer features, or use a shorter history or a lower rate"
        )


def fit(table: Table, samples: Indices, recipe: Recipe, seed: int, on_tree: Callable[[], Any] | None = None) -> Fit:
    """Looks at no other sample, even to select features."""
    xgboost = require("xgboost", "train")
    kept = recipe.features
    if recipe.keep:
        some = table.thinned(samples, SELECTION_ROWS, seed)
        kept = tuple(kept[i] for i in select(table.inputs(kept, some), table.gesture[some], recipe.keep))
        if not kept:
            raise HeadwiseError("none of the recipe's features varies in these recordings")
    inputs, samples = recipe.inputs(kept), table.thinned(samples, recipe.rows, seed)
    rows, targets = table.inputs(inputs, samples), table.gesture[samples].astype(np.float32)
    if recipe.base and targets.sum() < FEWEST_SAMPLES:
        rows, targets = map(np.concatenate, zip((rows, targets), remembered_steps(recipe.base), strict=True))
    binned = partial(xgboost.QuantileDMatrix, max_bin=SETTINGS["max_bin"], nthread=1)
    # Finding the bins' edges in all rows would take longer than growing the trees.
    edges = binned(table.inputs(inputs, table.thinned(samples, EDGE_ROWS, seed)))
    base_margins = recipe.base.margins(rows) if recipe.base else None
    matrix = binned(rows, targets, base_margin=base_margins, ref=edges)
    del rows
    settings = SETTINGS | {"max_depth": recipe.depth, "eta": recipe.learning_rate} | (ADAPTING if recipe.base else {})
    booster = xgboost.Booster(settings, [matrix])
    for tree in range(recipe.trees):
        booster.update(matrix, tree)
        if on_tree:
            on_tree()
    return Fit(recipe, inputs, booster.reset())


def predict(margins: Callable[[Inputs], Any], table: Table, inputs: tuple[str, ...], samples: Indices) -> Inputs:
    """A chunk at a time, since all rows with their history may not fit in memory."""
    chunks = (samples[start : start + CHUNK] for start in range(0, len(samples), CHUNK))
    return np.concatenate([[], *(margins(table.inputs(inputs, chunk)) for chunk in chunks)]).astype(np.float32)
