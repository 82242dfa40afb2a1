"""Splits a dataset's trials into those to learn from and those to test on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from headwise.analysis.spans import Indices
from headwise.training.dataset import Dataset
from headwise.training.table import Table

Trials = NDArray[np.bool_]  # an entry for each of the dataset's
FOLDS = 5


class Fold(NamedTuple):
    learn: Trials
    test: Trials

    def samples(self, table: Table) -> tuple[Indices, Indices]:
        return np.flatnonzero(self.learn[table.trial]), np.flatnonzero(self.test[table.trial])


def _dealt(group_of_trial: Indices, among: Trials, table: Table, seed: int) -> Iterator[Fold]:
    """Five folds of whole groups, dealt at random but so that each gets its share of those with each class."""
    groups = np.random.default_rng(seed).permutation(np.unique(group_of_trial[among]))
    of_sample = group_of_trial[table.trial]
    has_gesture, has_gaze = np.isin(groups, of_sample[table.gesture]), np.isin(groups, of_sample[~table.gesture])
    groups = groups[np.lexsort([has_gaze ^ has_gesture, has_gesture])]
    for fold in range(min(FOLDS, len(groups))):
        test = np.isin(group_of_trial, groups[fold::FOLDS])
        yield Fold(among & ~test, test)


def user_dependent(dataset: Dataset, table: Table, participant: int, seed: int) -> list[Fold]:
    own = dataset.participant_of_trial == participant
    return list(_dealt(np.arange(len(own)), own, table, seed))


def user_independent(dataset: Dataset, table: Table, participant: int, seed: int) -> list[Fold]:
    own = dataset.participant_of_trial == participant
    return [Fold(~own, own)]


def pooled(dataset: Dataset, table: Table, seed: int) -> list[Fold]:
    """Five folds in all: of people, if there are several, and otherwise of trials."""
    people = dataset.participant_of_trial
    groups = people if len(dataset.participants) > 1 else np.arange(len(people))
    return list(_dealt(groups, np.ones(len(people), bool), table, seed))


PROTOCOLS = {"user-dependent": user_dependent, "user-independent": user_independent}
