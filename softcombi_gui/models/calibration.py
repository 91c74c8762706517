"""Calibrating prediction intervals from how the campaign's earlier ones fared.

The factor is the 90% quantile of past misses, measured in half-widths, with recent generations counting most, and
shrunk towards a prior guess. That is in the style of weighted conformal prediction, without its guarantee. It is needed
because a model is too sure of the very recipes that it chose for looking good.
"""

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.experiments.history import History, Prediction
from softcombi_gui.models.link import Link
from softcombi_gui.tuning import TUNING, Tuning

COVERAGE = 0.9


def interval_widening(history: History, outcome: str, link: Link | None = None, tuning: Tuning = TUNING) -> float:
    """The factor by which to widen the model's next intervals for an outcome. Misses are measured on its link."""
    link = link or Link()
    predicted = history.predictions.get(outcome)
    measured = link(history.outcomes[outcome])
    known = history.has_result(outcome)
    scores = np.empty(0)  # each miss, in half-widths of the model's own interval
    weights = np.empty(0)
    if predicted is not None:
        predicted = Prediction(*map(link, predicted))
        half_widths = np.where(measured > predicted.value, predicted.high, predicted.low) - predicted.value
        with np.errstate(all="ignore"):
            misses = (measured - predicted.value) / half_widths
        checked = known & np.isfinite(misses)
        # Each stored interval was widened by the factor of its time, so that is worked out again to undo it.
        for generation in np.unique(history.generations[checked]):
            factor_then = _factor(scores, weights, int((known & (history.generations < generation)).sum()), tuning)
            new_scores = np.abs(misses[checked & (history.generations == generation)]) * factor_then
            scores = np.append(scores, new_scores)
            weights = np.append(weights * tuning.widening_decay, np.ones(len(new_scores)))
    return _factor(scores, weights, int(known.sum()), tuning)


def _factor(scores: Floats, weights: Floats, results: int, tuning: Tuning) -> float:
    """The weighted quantile of the scores, shrunk towards a prior guess that depends on the number of results."""
    excess = tuning.widening_excess * tuning.widening_half_way / (tuning.widening_half_way + results)
    prior = tuning.widening_with_many_results + excess
    if not len(scores):
        return prior
    order = np.argsort(scores)
    ranks = (np.cumsum(weights[order]) - weights[order] / 2) / weights.sum()
    quantile = float(np.interp(COVERAGE, ranks, scores[order]))
    share = weights.sum() / (weights.sum() + tuning.widening_prior_weight)
    return float(np.clip(share * quantile + (1 - share) * prior, *tuning.widening_bounds))
