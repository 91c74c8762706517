"""Nuisance variables: what moves a measurement without being part of the recipe.

They are covariates, drift between generations, and factors since retired. Models fit them and predict without them.
"""

from collections import defaultdict
from numbers import Real

import numpy as np

from softcombi_gui.arrays import Floats, Texts
from softcombi_gui.experiments.history import History, recipe_keys

MOST_LABELS = 64


def nuisance_blocks(history: History) -> list[Floats]:
    """Blocks of columns, a row for each experiment. At 0 they stand for the usual circumstances.

    Only usable results count, so that proposing a generation changes no prediction.
    """
    blocks = []
    for measured in _blocks(history.rows(history.usable)):
        blocks.append(np.zeros((len(history), measured.shape[1])))
        blocks[-1][history.usable] = measured
    return blocks


def _blocks(history: History) -> list[Floats]:
    blocks = [block for values in history.covariates.values() for block in _covariate(values)]
    for values in history.retired.values():
        # New recipes are made without it, so its last value, not its mean, is the usual one.
        blocks += [block - block[-1] for block in _covariate(values)]
    if _has_references(history):
        blocks.append(_labels(history.generations.astype(object)))
    return [block for block in blocks if block.size and block.any()]


def _covariate(values: Texts) -> list[Floats]:
    """Numbers may mean a trend (surface area) or mere labels (channel 3), so they get both and the data decides."""
    known = np.array([value is not None for value in values], bool)
    blocks = [_labels(values)]
    if known.any() and all(isinstance(value, Real) for value in values[known]):
        trend = np.zeros(len(values))
        trend[known] = values[known]
        trend[known] -= trend[known].mean()
        blocks.append(trend[:, None] / (trend.std() or 1))
    return blocks


def _labels(values: Texts) -> Floats:
    """A centred column for each of the commonest labels that occur more than once."""
    labels, codes, counts = np.unique(values.astype(str), return_inverse=True, return_counts=True)
    kept = [
        code for code in np.argsort(-counts, kind="stable")[:MOST_LABELS] if counts[code] > 1 and labels[code] != "None"
    ]
    columns = np.equal.outer(codes, kept).astype(float)
    return columns - columns.mean(axis=0)


def _has_references(history: History) -> bool:
    """Whether a recipe was measured in two generations. Without one, drift cannot be told from progress."""
    seen = defaultdict(set)
    usable = history.usable & (history.generations > 0)
    for key, generation in zip(recipe_keys(history.planned[usable]), history.generations[usable].tolist(), strict=True):
        seen[key].add(generation)
    return any(len(generations) > 1 for generations in seen.values())
