"""Grouped k-fold cross-validation: the rows of one sample are never parted."""

from typing import Any, NamedTuple

import numpy as np

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.experiments.history import recipe_keys

FOLDS = 5  # so each split is 80/20
ENOUGH_ROWS = 300
ENOUGH_SAMPLES = 30


class Split(NamedTuple):
    """The rows of one fold."""

    train: Ints
    test: Ints


def group_numbers(inputs: Floats, samples: Any = None) -> Ints:
    """A number for each row, equal for rows that stay together: one sample's, or else those with equal inputs.

    With fewer samples than folds there is no testing on new samples to speak of, so only replicates stay together.
    """
    labels = samples if samples is not None and len(set(samples)) >= FOLDS else recipe_keys(inputs)
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int64)


def splits(groups: Ints, count: int, rng: np.random.Generator) -> list[Split]:
    """Random 80/20 splits. Each five in a row test every row once. Fewer than five groups give fewer splits."""
    distinct, numbers = np.unique(groups, return_inverse=True)
    folds = min(FOLDS, len(distinct))
    found: list[Split] = []
    for _ in range(-(-count // FOLDS)):
        fold_of = rng.permutation(len(distinct))[numbers] % folds
        found += [Split(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(folds)]
    return found[:count]


def enough_splits(groups: Ints, rng: np.random.Generator) -> list[Split]:
    """Splits that test every row once or, of much data, as few as give a steady estimate of the error."""
    found = splits(groups, FOLDS, rng)
    for count in range(1, len(found)):
        tested = np.concatenate([split.test for split in found[:count]])
        if len(tested) >= ENOUGH_ROWS and len(set(groups[tested])) >= ENOUGH_SAMPLES:
            return found[:count]
    return found


def at_most(rows: Ints, count: int, rng: np.random.Generator) -> Ints:
    """All the rows, or so many of them at random."""
    return rows if len(rows) <= count else np.sort(rng.choice(rows, count, replace=False))
