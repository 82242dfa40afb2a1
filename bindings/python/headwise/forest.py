"""Decision trees as the flat nodes that the core walks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from headwise.errors import require

NODE = np.dtype([("value", "<f4"), ("input", "<u2"), ("missing_goes_left", "<u2"), ("left", "<u4")])
LEAF = 0xFFFF


class Tree(NamedTuple):
    """One tree as arrays over its nodes, the root first. An input below a node's threshold goes left."""

    left: NDArray[Any]  # negative at a leaf
    right: NDArray[Any]
    input: NDArray[Any]
    threshold: NDArray[Any]
    missing_goes_left: NDArray[Any]
    leaf_value: NDArray[Any]


@dataclass(frozen=True, eq=False)
class Forest:
    """The first `trees` nodes are the roots, and a right child follows its left. Leaves add up to a margin."""

    nodes: NDArray[np.void] = field(default_factory=lambda: np.empty(0, NODE))
    trees: int = 0
    base_margin: float = 0.0

    @classmethod
    def from_trees(cls, trees: Sequence[Tree], base_margin: float = 0.0) -> "Forest":
        nodes = np.zeros(sum(len(tree.left) for tree in trees), NODE)
        free = len(trees)
        for root, tree in enumerate(trees):
            pending = [(0, root)]
            while pending:
                source, place = pending.pop()
                if tree.left[source] < 0:
                    nodes[place] = (tree.leaf_value[source], LEAF, 0, 0)
                else:
                    nodes[place] = (tree.threshold[source], tree.input[source], tree.missing_goes_left[source], free)
                    pending += [(tree.right[source], free + 1), (tree.left[source], free)]
                    free += 2
        return cls(nodes[:free], len(trees), base_margin)

    def joined(self, other: "Forest") -> "Forest":
        """One forest with the trees of both, its roots still first."""
        a, b = self.nodes.copy(), other.nodes.copy()
        a["left"][a["input"] != LEAF] += other.trees
        b["left"][b["input"] != LEAF] += len(a)
        nodes = np.concatenate([a[: self.trees], b[: other.trees], a[self.trees :], b[other.trees :]])
        return Forest(nodes, self.trees + other.trees, self.base_margin + other.base_margin)

    @classmethod
    def from_xgboost(cls, booster: Any) -> "Forest":
        """From a booster trained with the objective `binary:logistic`."""
        model = require("treelite", "train").frontend.from_xgboost(booster)
        fields = ("cleft", "cright", "split_index", "threshold", "default_left", "leaf_value")
        trees = [Tree(*map(model.get_tree_accessor(k).get_field, fields)) for k in range(model.num_tree)]
        return cls.from_trees(trees, float(model.get_header_accessor().get_field("base_scores")[0]))
