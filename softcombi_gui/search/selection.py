"""Choosing the fitter individuals of a population, each at most once."""

from typing import Literal, TypeAlias

import numpy as np
from scipy.spatial.distance import cdist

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
    """`count` distinct rows: the best, for the `elite` share of them, and the others by the rule.

    Rank-space measures diversity between the rows of `points`. The best individual has `pressure` times the average
    chance in a ranking, and a tournament has so many `entrants`.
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
        drawn = _universal(proportions(fitness), count, rng)
    else:
        drawn = _spins(proportions(fitness) if rule == "roulette" else rank_chances(fitness, pressure), count, rng)
    return np.concatenate([best, rest[drawn]])


def proportions(fitness: Floats) -> Floats:
    """Each one's share of the wheel. Where some fitness is not positive, all are measured from just below the worst."""
    known = np.isfinite(fitness)
    if not known.any():
        return np.full(len(fitness), 1 / len(fitness))
    low = fitness[known].min()
    high = fitness[known].max()
    floor = 0.0 if low > 0 else low - ((high - low) / len(fitness) or 1)
    shares = np.where(known, fitness - floor, 1e-12 * (high - floor))
    return np.asarray(shares / shares.sum())


def rank_chances(merit: Floats, pressure: float) -> Floats:
    """Baker's linear ranking: from (2 - pressure) / n for the worst to pressure / n for the best."""
    places = _ranks(merit) / max(len(merit) - 1, 1)
    chances = 2 - pressure + 2 * (pressure - 1) * places + 1e-12
    return np.asarray(chances / chances.sum())


def _ranks(values: Floats) -> Floats:
    """From 0 for the least; equal values share their places."""
    ordered = np.sort(values)
    return np.asarray((ordered.searchsorted(values) + ordered.searchsorted(values, "right") - 1) / 2)


def _spins(chances: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Spins of a wheel from which each winner is removed. The order of exponential waiting times gives the same."""
    return np.argsort(rng.exponential(size=len(chances)) / chances)[:count]


def _universal(chances: Floats, count: int, rng: np.random.Generator) -> Ints:
    """One spin, with evenly spaced pointers. Whoever is wide enough to be hit twice is taken off the wheel first."""
    certain = np.zeros(len(chances), bool)
    while (wide := ~certain & (chances * (count - certain.sum()) >= chances[~certain].sum())).any():
        certain |= wide
    wheel = rng.permutation(np.flatnonzero(~certain))
    left = count - certain.sum()
    edges = np.cumsum(chances[wheel]) / chances[wheel].sum() * left
    hit = np.searchsorted(edges[:-1], rng.random() + np.arange(left), side="right")
    return np.concatenate([np.flatnonzero(certain), wheel[hit]])


def _tournaments(fitness: Floats, count: int, entrants: int, rng: np.random.Generator) -> Ints:
    left = np.arange(len(fitness))
    winners = np.empty(count, np.int64)
    for turn in range(count):
        places = rng.choice(len(left), min(entrants, len(left)), replace=False)
        place = places[fitness[left[places]].argmax()]
        winners[turn] = left[place]
        left = np.delete(left, place)
    return winners


def _rank_space(
    fitness: Floats, points: Floats, taken: Floats, count: int, pressure: float, rng: np.random.Generator
) -> Ints:
    """Winston's method: a ranking by the sum of two ranks, in fitness and in distance from those already chosen."""
    left = np.arange(len(fitness))
    winners = np.empty(count, np.int64)
    apart = _nearest(points, taken)
    # Of thousands, several are drawn between one ranking and the next.
    for lot in row_blocks(count, count * len(fitness) // 100_000 + 1):
        merit = _ranks(fitness[left]) + _ranks(apart[left])
        places = _spins(rank_chances(merit, pressure), lot.stop - lot.start, rng)
        winners[lot] = left[places]
        left = np.delete(left, places)
        apart = np.minimum(apart, _nearest(points, points[winners[lot]]))
    return winners


def _nearest(points: Floats, others: Floats) -> Floats:
    """The squared distance from each point to the nearest of the others, of which a hundred stand for more."""
    return np.asarray(cdist(points, others[:: len(others) // 100 + 1], "sqeuclidean").min(axis=1, initial=np.inf))
