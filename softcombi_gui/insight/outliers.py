"""Outliers, from robustly standardised leave-one-out residuals with a Bonferroni-corrected Student-t threshold.

A result that a replicate or a near neighbour confirms is not reported.
"""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import Z_90, History, Prediction
from softcombi_gui.insight.formatting import significant_text
from softcombi_gui.insight.ingredients import distances, positions
from softcombi_gui.insight.repeats import group_equal
from softcombi_gui.models.surrogate import Surrogate

COLUMNS = ["id", "response", "measured", "expected", "low", "high", "hint"]
FEWEST_RESULTS = 10
MOST_HINTS = 50
NEIGHBOURS = 5
LEVEL = 0.02  # how often a response with no outlier gets a hint
SMALLEST_RESIDUAL = 0.15  # as a share of the usual range of results; less would change no decision


def outlier_hints(history: History, surrogate: Surrogate | None) -> pd.DataFrame:
    """A row for each doubtful result, the least believable first. The index is the experiment's place.

    `expected`, `low` and `high` are what the model predicts from the other experiments.
    """
    found: list[tuple[float, int, tuple[object, ...]]] = []
    left_out = surrogate.leave_one_out() if surrogate else {}
    for column, name in enumerate(history.design.response_names):
        if name not in left_out:
            continue
        values = history.outcomes[name]
        expected = left_out[name]
        rows = np.flatnonzero(history.usable & ~history.below_detection[:, column] & ~np.isnan(values - expected.value))
        for z_score, row in _doubtful(history, rows, values, expected):
            parts = [part[row] for part in expected]
            hint = _hint(name, values[row], *parts)
            found.append((z_score, row, (history.ids[row], name, values[row], *parts, hint)))
    found = sorted(found, key=lambda entry: -entry[0])[:MOST_HINTS]
    return pd.DataFrame([entry[2] for entry in found], index=[entry[1] for entry in found], columns=COLUMNS)


def _doubtful(history: History, rows: Ints, values: Floats, expected: Prediction) -> list[tuple[float, int]]:
    if len(rows) < FEWEST_RESULTS:
        return []
    residuals = (values - expected.value)[rows]
    values = values[rows]
    reach = np.where(residuals > 0, (expected.high - expected.value)[rows], (expected.value - expected.low)[rows])
    z_scores = np.abs(residuals) / np.maximum(reach, (expected.high - expected.low)[rows] / 4 + 1e-300) * Z_90
    # A wild value widens the model's own idea of noise and so hides itself. The bulk of the misses does not move.
    z_scores /= max(np.quantile(z_scores, 0.8) / 1.282, 1e-6)
    # Real errors have heavier tails than a normal curve, and their scale is only estimated.
    threshold = stdtrit(min(len(rows) // 2, 20), 1 - LEVEL / 2 / len(rows))
    usual_residual = np.quantile(np.abs(residuals), 0.8)
    usual_range = np.ptp(np.quantile(values, [0.05, 0.95]))
    large = np.abs(residuals) > max(2.5 * usual_residual, SMALLEST_RESIDUAL * usual_range)
    suspects = np.flatnonzero((z_scores > threshold) & large)
    suspects = suspects[np.argsort(-z_scores[suspects], kind="stable")][: 4 * MOST_HINTS]
    if not len(suspects):
        return []
    places = positions(compile_design(history.design), history.recipes[rows])
    groups = group_equal(history.planned[rows])[0]
    kept = []
    for suspect, gaps in zip(suspects, distances(places[suspects], places), strict=True):
        gaps[suspect] = np.inf
        replicates = np.flatnonzero((groups == groups[suspect]) & np.isfinite(gaps))
        neighbours = replicates if len(replicates) else np.argsort(gaps, kind="stable")[:NEIGHBOURS]
        # A result that a replicate or a neighbour comes close to is a real feature, or the victim of a wild one.
        if np.abs(values[neighbours] - values[suspect]).min() > abs(residuals[suspect]) / 2:
            kept.append((z_scores[suspect], rows[suspect]))
    return kept


def _hint(name: str, value: float, expected: float, low: float, high: float) -> str:
    interval = f"{significant_text(low)} to {significant_text(high)}"
    text = f"{name} is {significant_text(value)}, but the others suggest {interval}."
    if any(abs(float(value) * shift - expected) < 0.3 * abs(expected) for shift in (0.001, 0.01, 0.1, 10, 100, 1000)):
        return f"{text} Check the decimal point and the unit."
    return f"{text} A slip or a discovery? Repeat it to find out."
