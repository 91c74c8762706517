"""A permutation test of whether the results depend on the recipe at all, for any kind of noise.

Results are permuted only within their blocks (`drift.py`). The statistics are the strongest factor, the strongest
pair, the autocorrelation between neighbouring recipes, and the agreement with predictions that were made before the
results were known. They are combined by the smallest of their p-values (Tippett's method).
"""

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Ints, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.insight.ingredients import distances, holding, positions
from softcombi_gui.insight.regression import LeastSquares, factor_terms, normal_scores, robust_scores

FEWEST_RECIPES = 8
SHUFFLES = 499
SMALL_SAMPLE = 200  # up to here more permutations are cheap, and a finer p-value can decide
MOST_RECIPES = 3000
MOST_NEIGHBOURS = 400
MOST_PAIRED = 40


def noise_p_value(space: Space, recipes: Recipes, gains: Floats, blocks: Ints, predicted: Floats) -> float:
    """The share of random permutations of the results that show as strong a pattern as the real order does.

    `predicted` is the gain that was predicted for each recipe when it was proposed, or NaN.
    """
    if len(gains) < FEWEST_RECIPES or not np.ptp(gains):
        return 1.0
    rng = np.random.default_rng(0)
    kept = rng.permutation(len(gains))[:MOST_RECIPES]
    recipes = recipes[kept]
    in_block = blocks[kept, None] == np.unique(blocks[kept])
    baseline = LeastSquares.mean(len(kept)).plus(in_block.astype(float))
    scores = baseline.residuals(robust_scores(gains[kept]))
    if scores.std() < 1e-9:
        return 1.0
    count = 4 * SHUFFLES if len(kept) <= SMALL_SAMPLE else SHUFFLES
    shuffles = np.tile(scores / scores.std(), (1 + count, 1))  # the first row stays as measured
    for members in in_block.T:
        shuffles[1:, members] = rng.permuted(shuffles[1:, members], axis=1)
    patterns = [
        _strongest_factor(space, recipes, shuffles, baseline),
        _strongest_pair(space, recipes, shuffles),
        shuffles @ _centred(predicted[kept], blocks[kept]),
        *_autocorrelation(space, recipes[:MOST_NEIGHBOURS], shuffles[:, :MOST_NEIGHBOURS]),
    ]
    # Each permutation is judged by its most extreme statistic, so that using several does not inflate the level.
    rarity = np.min([len(shuffles) - np.searchsorted(np.sort(p), p - 1e-9) for p in patterns], axis=0)
    return float((rarity <= rarity[0]).mean())


def _centred(predicted: Floats, blocks: Ints) -> Floats:
    """Normal scores, less the mean of their block; 0 where there is no prediction."""
    known = np.isfinite(predicted)
    scores = pd.Series(normal_scores(predicted[known]))
    centred = np.zeros(len(predicted))
    centred[known] = scores - scores.groupby(blocks[known]).transform("mean")
    return centred


def _strongest_factor(space: Space, recipes: Recipes, shuffles: Floats, baseline: LeastSquares) -> Floats:
    strongest = np.zeros(len(shuffles))
    for terms, is_choice in zip(factor_terms(space, recipes), space.is_choice, strict=True):
        for columns in [terms] if is_choice else [terms, terms[:, :1], terms[:, 1:2]]:
            if count := (basis := baseline.orthogonalised(columns)).shape[1]:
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
