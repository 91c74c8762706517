"""Wild values: results that the likelihood does not take at face value.

The likelihood is a contaminated normal: a wild value gets so much noise that it counts for next to nothing. The
assignments are hard, and need no fitted model, which a wild value would bend to itself. A value is wild if it is

- *gross*: beyond the others by several times their range; or
- *contradicted*: far from close neighbours that agree with each other.

It is not wild once a neighbour confirms it. `strategies/guided/follow_up.py` runs such neighbours, so that a true
discovery is not dismissed.
"""

from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints
from softcombi_gui.cores import row_blocks
from softcombi_gui.models.gp.covariance import inverse_quadratic
from softcombi_gui.tuning import Tuning

NEIGHBOURS = 5
MOST_DISTANCES = 1_000_000  # so on a large campaign only the newest and the most extreme results are checked


class Screened(NamedTuple):
    """A response's results as the model takes them."""

    values: Floats  # a wild one is replaced by the median of its neighbours
    extra_sds: Floats  # noise on top of the usual; above 0 only for a wild value
    possible_discoveries: Flags  # wild, on the good side, and not contradicted


def gross(values: Floats, tuning: Tuning) -> Flags:
    """Which few values are cut off from the rest by a gap that is large beside the rest's range."""
    count = len(values)
    found = np.zeros(count, bool)
    if count < 4:
        return found
    # The range of a few values says little, so their gap must be larger.
    factor = tuning.gross_gap + tuning.gross_gap_for_few / (count - 2) ** 1.5
    most = max(count // 10, 1 + (count >= 8))
    for signed in (values, -values):
        order = np.argsort(-signed)
        ranked = signed[order]
        # The other end may have gross values too, which must not count in the range.
        floor = ranked[-1 - (most - 1 if count < 8 else most)]
        ranges = ranked[1 : most + 1] - floor
        cuts = np.flatnonzero((ranked[:most] - ranked[1 : most + 1] > factor * ranges) & (ranges > 0))
        found[order[: cuts.max(initial=-1) + 1]] = True
    return found


def screen(
    points: Floats, nuisances: Floats, values: Floats, on_bound: Flags, good_side: float, tuning: Tuning
) -> Screened:
    """`points` are divided by the fine kernel's lengthscales. `good_side` is 1 if more is better, -1 if less, or 0."""
    count = len(values)
    screened = Screened(values.copy(), np.zeros(count), np.zeros(count, bool))
    is_gross = gross(values, tuning)
    usual = values[~is_gross]
    if count < 4 or not (span := np.ptp(usual)):
        return screened
    order = np.argsort(values)
    each = MOST_DISTANCES // (3 * count) + 1
    rows = np.union1d([order[:each], order[-each:], np.arange(count)[-each:]], np.flatnonzero(is_gross))
    nearest, squared_distances = _neighbours(points, rows)
    # A neighbour that ran in another channel, or before a drift, may differ for that reason.
    clean = ~(is_gross[rows] | is_gross[nearest].any(axis=1))
    effects = nuisances @ _nuisance_slopes(nuisances, values, rows[clean], nearest[clean])
    around = values[nearest] - effects[nearest] + effects[rows, None]
    typical = np.clip(np.median(around, axis=1), usual.min(), usual.max())
    misses = np.abs(values[rows] - typical)
    least_miss = max(tuning.wild_share * span, tuning.wild_misses * np.median(misses))

    for place in np.flatnonzero(is_gross[rows] | (misses > least_miss)):
        row = rows[place]
        distances = squared_distances[place]
        side = np.sign(values[row] - typical[place])
        shortfalls = side * (values[row] - around[place])
        agreeing = (shortfalls < misses[place] / 2) | (is_gross[nearest[place]] & (shortfalls < misses[place]))
        # The very same value for another recipe is a placeholder such as 9999, unless it is a bound.
        agreeing &= (values[nearest[place]] != values[row]) | (distances < 1e-9) | on_bound[row] | ~is_gross[row]
        if agreeing[distances <= max(tuning.neighbour_radius, distances.min())].any():
            continue
        is_promising = side * good_side >= 0
        close = around[place][distances < (tuning.discovery_radius if is_promising else tuning.neighbour_radius)]
        is_contradicted = len(close) >= 2 and abs(values[row] - np.median(close)) > max(least_miss, 3 * np.ptp(close))
        if is_contradicted or is_gross[row]:
            screened.values[row] = np.median(close) if is_contradicted else typical[place]
            screened.extra_sds[row] = span
            screened.possible_discoveries[row] = side * good_side > 0 and not is_contradicted
    return screened


def _nuisance_slopes(nuisances: Floats, values: Floats, rows: Ints, nearest: Ints) -> Floats:
    """By ridge regression on how each row differs from the mean of its neighbours."""
    inputs = nuisances[rows] - nuisances[nearest].mean(axis=1)
    targets = values[rows] - values[nearest].mean(axis=1)
    return np.asarray(np.linalg.solve(inputs.T @ inputs + np.eye(inputs.shape[1]), inputs.T @ targets))


def _neighbours(points: Floats, rows: Ints) -> tuple[Ints, Floats]:
    """For each of the rows, its nearest other rows and their squared distances."""
    count = min(NEIGHBOURS, len(points) - 1)
    nearest = np.empty((len(rows), count), int)
    squared_distances = np.empty((len(rows), count))
    for block in row_blocks(len(rows), MOST_DISTANCES // len(points) + 1):
        closeness = inverse_quadratic(points[rows[block]], points)
        closeness[np.arange(len(closeness)), rows[block]] = 0
        nearest[block] = np.argpartition(-closeness, count - 1, axis=1)[:, :count]
        squared_distances[block] = 1 / np.take_along_axis(closeness, nearest[block], 1) - 1
    return nearest, squared_distances
