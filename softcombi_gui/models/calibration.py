"""Widening a model's intervals by as much as its past ones proved too narrow."""

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.experiments.history import History

COVERAGE = 0.9
MEMORY = 0.6  # what a generation's evidence still counts for, one generation later
PRIOR_RESULTS = 8  # how many results the first guess is worth
NARROWEST = 0.5
WIDEST = 4.0


def widening(history: History, outcome: str) -> float:
    """The factor for the next intervals of an outcome.

    A model is too sure of the recipes that it chose for looking good. Each stored interval was itself widened, by what
    this gave at the time, so the generations are gone through in order.
    """
    made = history.predictions.get(outcome)
    measured = history.outcomes[outcome]
    known = history.usable & ~np.isnan(measured)
    misses = np.empty(0)
    weights = np.empty(0)
    if made is not None:
        with np.errstate(all="ignore"):
            ratios = (measured - made.value) / (np.where(measured > made.value, made.high, made.low) - made.value)
        judged = known & np.isfinite(ratios)
        for generation in np.unique(history.generations[judged]):
            factor = _factor(misses, weights, int((known & (history.generations < generation)).sum()))
            new = np.abs(ratios[judged & (history.generations == generation)]) * factor
            misses = np.append(misses, new)
            weights = np.append(weights * MEMORY, np.ones(len(new)))
    return _factor(misses, weights, int(known.sum()))


def _factor(misses: Floats, weights: Floats, results: int) -> float:
    guess = 1.1 + 0.5 * 100 / (100 + results)
    if not len(misses):
        return guess
    order = np.argsort(misses)
    ranks = (np.cumsum(weights[order]) - weights[order] / 2) / weights.sum()
    trust = weights.sum() / (weights.sum() + PRIOR_RESULTS)
    needed = float(np.interp(COVERAGE, ranks, misses[order]))
    return float(np.clip(trust * needed + (1 - trust) * guess, NARROWEST, WIDEST))
