"""Textbook designs, and efficiencies that are worked out without the product's model matrix."""

from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

import numpy as np

from softcombi_gui.experiments.history import History
from tests.design.designs import design_of, elements, mixture
from tests.strategies.test_guided import propose

NAMES = "abcdefghijklmnopqrs"


class Case(NamedTuple):
    name: str
    terms: str
    points: np.ndarray  # from -1 to 1, or for a mixture in percent; for main effects only the shape counts
    is_mixture: bool = False


def ranges(count, more=""):
    return f'<condition name="Settings">{elements(NAMES[:count], -1, 1, 0.1, more)}</condition>'


def central_composite(count, centres):
    """Face-centred, so that it keeps to the ranges."""
    return np.vstack([list(product([-1, 1], repeat=count)), np.eye(count), -np.eye(count), np.zeros((centres, count))])


def box_behnken(count, centres):
    unit = np.eye(count)
    edges = [a * unit[i] + b * unit[j] for i, j in combinations(range(count), 2) for a in (-1, 1) for b in (-1, 1)]
    return np.vstack([edges, np.zeros((centres, count))])


def simplex_lattice(count, degree):
    return np.array([100 * np.mean(rows, axis=0) for rows in combinations_with_replacement(np.eye(count), degree)])


CASES = [
    *(Case(f"Orthogonal, {n} in {n + 1}", "main", np.empty((n + 1, n))) for n in (7, 11, 15)),
    *(Case(f"Central composite, {n} factors", "quadratic", central_composite(n, 3)) for n in (2, 3, 4, 5)),
    *(Case(f"Box-Behnken, {n} factors", "quadratic", box_behnken(n, 3)) for n in (3, 4, 5)),
    *(
        Case(f"Simplex lattice {{{n}, {degree}}}", "quadratic", simplex_lattice(n, degree), True)
        for n, degree in ((3, 2), (3, 3), (4, 2), (5, 2), (4, 3))
    ),
]


def planned(case, criterion, seed):
    size, count = case.points.shape
    design = design_of(mixture(NAMES[:count], 1) if case.is_mixture else ranges(count))
    settings = {"terms": case.terms, "criterion": criterion}
    return propose(History.of(design), size, seed, strategy="optimal", settings=settings).recipes


def quadratic(points, is_mixture):
    pairs = (combinations if is_mixture else combinations_with_replacement)(points.T, 2)
    return np.column_stack([*([] if is_mixture else [np.ones(len(points))]), points, *(a * b for a, b in pairs)])


def efficiency(case, criterion, recipes):
    size, count = recipes.shape
    if case.terms == "main":
        matrix = np.column_stack([np.ones(size), recipes])
        return np.linalg.det(matrix.T @ matrix / size) ** (1 / (count + 1))
    rng = np.random.default_rng(0)
    region = 100 * rng.dirichlet(np.ones(count), 50_000) if case.is_mixture else rng.uniform(-1, 1, (50_000, count))
    ours, theirs, everywhere = (quadratic(points, case.is_mixture) for points in (recipes, case.points, region))
    if criterion == "D":
        return np.exp((np.linalg.slogdet(ours.T @ ours)[1] - np.linalg.slogdet(theirs.T @ theirs)[1]) / ours.shape[1])
    moments = everywhere.T @ everywhere
    return np.trace(np.linalg.solve(theirs.T @ theirs, moments)) / np.trace(np.linalg.solve(ours.T @ ours, moments))
