"""A permutation test of whether the results depend on the recipe at all, exact for any kind of noise.

Its statistics are the strongest factor, the strongest pair, and the autocorrelation between neighbouring recipes.
They are combined by the smallest of their p-values (Tippett's method).
"""

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.insight.ingredients import distances, holding, positions
from softcombi_gui.insight.regression import LeastSquares, factor_terms, normal_scores

FEWEST_RECIPES = 8
SHUFFLES = 499
MOST_RECIPES = 3000
MOST_NEIGHBOURS = 400
MOST_PAIRED = 40


def noise_p_value(space: Space, recipes: Recipes, gains: Floats) -> float:
    """The share of random permutations of the results that show as strong a pattern as the real order does."""
    if len(gains) < FEWEST_RECIPES or not np.ptp(gains):
        return 1.0
    rng = np.random.default_rng(0)
    kept = rng.permutation(len(gains))[:MOST_RECIPES]
    recipes = recipes[kept]
    scores = normal_scores(gains[kept])
    scores = (scores - scores.mean()) / (scores.std() or 1)
    shuffles = np.vstack([scores, rng.permuted(np.tile(scores, (SHUFFLES, 1)), axis=1)])
    patterns = [
        _strongest_factor(space, recipes, shuffles),
        _strongest_pair(space, recipes, shuffles),
        *_autocorrelation(space, recipes[:MOST_NEIGHBOURS], shuffles[:, :MOST_NEIGHBOURS]),
    ]
    # Each permutation is judged by its most extreme statistic, so that using several does not inflate the level.
    rarity = np.min([len(shuffles) - np.searchsorted(np.sort(p), p - 1e-9) for p in patterns], axis=0)
    return float((rarity <= rarity[0]).mean())


def _strongest_factor(space: Space, recipes: Recipes, shuffles: Floats) -> Floats:
    mean = LeastSquares.mean(len(recipes))
    strongest = np.zeros(len(shuffles))
    for terms, is_choice in zip(factor_terms(space, recipes), space.is_choice, strict=True):
        for columns in [terms] if is_choice else [terms, terms[:, :1], terms[:, 1:2]]:
            if count := (basis := mean.orthogonalised(columns)).shape[1]:
                # Wilson and Hilferty's cube root puts chi-squares of any degree on one scale.
                root = np.cbrt(((shuffles @ basis) ** 2).mean(axis=1))
                strongest = np.maximum(strongest, (root - 1 + 2 / (9 * count)) / np.sqrt(2 / (9 * count)))
    return strongest


def _strongest_pair(space: Space, recipes: Recipes, shuffles: Floats) -> Floats:
    held = holding(space, recipes)
    held = held[:, np.argsort(-held.var(axis=0), kind="stable")[:MOST_PAIRED]]
    first, second = np.triu_indices(held.shape[1], 1)
    both = held[:, first] & held[:, second]
    both = both[:, (both.sum(axis=0) >= 3) & ((~both).sum(axis=0) >= 3)]
    return np.asarray(np.abs(shuffles @ (both / (both.std(axis=0) * np.sqrt(len(both))))).max(axis=1, initial=0))


def _autocorrelation(space: Space, recipes: Recipes, shuffles: Floats) -> list[Floats]:
    """Moran's I, unnormalised, with Gaussian weights of a short range and of a long one."""
    places = positions(space, recipes)
    gaps = distances(places, places)
    typical = np.median(gaps) or 1.0
    np.fill_diagonal(gaps, np.inf)
    found = []
    for reach in (0.3, 0.8):
        nearness = np.exp(-((gaps / (reach * typical)) ** 2))
        # Without this, a cluster of near-copies from late generations would outvote all the other recipes.
        crowding = np.sqrt(1 + nearness.sum(axis=1))
        found.append(((shuffles @ (nearness / np.outer(crowding, crowding))) * shuffles).sum(axis=1))
    return found
