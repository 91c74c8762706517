"""Selection operators, all without replacement and with optional elitism.

They are the roulette wheel, stochastic universal sampling (Baker, 1987), linear ranking (Baker, 1985), the rank-space
method (Winston, 1992) and tournaments.
"""

from typing import Literal, TypeAlias

import numpy as np

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.cores import row_blocks

Rule: TypeAlias = Literal["roulette", "universal", "ranking", "rank-space", "tournament"]


def select(
    rule: Rule,
    fitness: Floats,
    points: Floats,
    count: int,
    rng: np.random.Generator,
    elite: float = 0.0,
    pressure: float = 1.5,
    entrants: int = 3,
) -> Ints:
    """The indices of `count` distinct individuals: the best, for the `elite` share of them, and the rest by the rule.

    `fitness` is (individuals,), where NaN is worst. `points`, (individuals, features), is the space in which rank-space
    measures diversity. In a ranking the best has `pressure` times the average probability. A tournament has `entrants`.
    """
    order = np.argsort(-np.fmax(fitness, -np.inf), kind="stable")
    if count >= len(order):
        return order
    best, rest = np.split(order, [round(elite * count)])
    fitness = np.fmax(fitness[rest], -np.inf)
    count = count - len(best)
    if rule == "rank-space":
        drawn = _rank_space(fitness, points[rest], points[best], count, pressure, rng)
    elif rule == "tournament":
        drawn = _tournaments(fitness, count, entrants, rng)
    elif rule == "universal":
        drawn = _stochastic_universal(proportional_probabilities(fitness), count, rng)
    elif rule == "roulette":
        drawn = _roulette(proportional_probabilities(fitness), count, rng)
    else:
        drawn = _roulette(ranking_probabilities(fitness, pressure), count, rng)
    return np.concatenate([best, rest[drawn]])


def proportional_probabilities(fitness: Floats) -> Floats:
    """Fitness-proportionate probabilities. If some fitness is not positive, all count from just below the worst."""
    known = np.isfinite(fitness)
    if not known.any():
        return np.full(len(fitness), 1 / len(fitness))
    low = fitness[known].min()
    high = fitness[known].max()
    floor = 0.0 if low > 0 else low - ((high - low) / len(fitness) or 1)
    shares = np.where(known, fitness - floor, 1e-12 * (high - floor))
    return np.asarray(shares / shares.sum())


def ranking_probabilities(merit: Floats, pressure: float) -> Floats:
    """Baker's linear ranking: from (2 - pressure) / n for the worst to pressure / n for the best."""
    relative_ranks = _ranks(merit) / max(len(merit) - 1, 1)
    probabilities = 2 - pressure + 2 * (pressure - 1) * relative_ranks + 1e-12
    return np.asarray(probabilities / probabilities.sum())


def _ranks(values: Floats) -> Floats:
    """Ranks from 0 for the least. Ties get their mean rank."""
    ordered = np.sort(values)
    return np.asarray((ordered.searchsorted(values) + ordered.searchsorted(values, "right") - 1) / 2)


def _roulette(probabilities: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Roulette-wheel selection without replacement, by the equivalent order of exponential waiting times."""
    return np.argsort(rng.exponential(size=len(probabilities)) / probabilities)[:count]


def _stochastic_universal(probabilities: Floats, count: int, rng: np.random.Generator) -> Ints:
    """One spin with evenly spaced pointers. A slice as wide as their spacing is selected outright, so none repeats."""
    certain = np.zeros(len(probabilities), bool)
    while True:
        wide = ~certain & (probabilities * (count - certain.sum()) >= probabilities[~certain].sum())
        if not wide.any():
            break
        certain |= wide
    wheel = rng.permutation(np.flatnonzero(~certain))
    pointers = count - certain.sum()
    edges = np.cumsum(probabilities[wheel]) / probabilities[wheel].sum() * pointers
    hit = np.searchsorted(edges[:-1], rng.random() + np.arange(pointers), side="right")
    return np.concatenate([np.flatnonzero(certain), wheel[hit]])


def _tournaments(fitness: Floats, count: int, entrants: int, rng: np.random.Generator) -> Ints:
    """`count` tournaments. Each winner leaves the pool."""
    remaining = np.arange(len(fitness))
    winners = np.empty(count, np.int64)
    for turn in range(count):
        places = rng.choice(len(remaining), min(entrants, len(remaining)), replace=False)
        place = places[fitness[remaining[places]].argmax()]
        winners[turn] = remaining[place]
        remaining = np.delete(remaining, place)
    return winners


def _rank_space(
    fitness: Floats, points: Floats, chosen: Floats, count: int, pressure: float, rng: np.random.Generator
) -> Ints:
    """Linear ranking by the sum of two ranks: in fitness, and in distance from the points already chosen."""
    remaining = np.arange(len(fitness))
    winners = np.empty(count, np.int64)
    distances = _nearest_squared_distance(points, chosen)
    # In a large population, several are drawn from each ranking to save time.
    for block in row_blocks(count, count * len(fitness) // 100_000 + 1):
        merit = _ranks(fitness[remaining]) + _ranks(distances[remaining])
        places = _roulette(ranking_probabilities(merit, pressure), block.stop - block.start, rng)
        winners[block] = remaining[places]
        remaining = np.delete(remaining, places)
        distances = np.minimum(distances, _nearest_squared_distance(points, points[winners[block]]))
    return winners


def _nearest_squared_distance(points: Floats, others: Floats) -> Floats:
    """From each point to the nearest of `others`, which are thinned to at most a hundred."""
    from scipy.spatial.distance import cdist  # slow to import, and the settings need only `Rule` from here

    return np.asarray(cdist(points, others[:: len(others) // 100 + 1], "sqeuclidean").min(axis=1, initial=np.inf))
