"""Pairwise coverage: how many of the two-way combinations that a design allows have been tried.

Two things may work only together, and no model can foresee that from each alone. If one such pair exists, the chance
that it has been missed is the share of the pairs that are untried.
"""

from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Flags, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.insight.ingredients import holding, ingredients_of, shares
from softcombi_gui.insight.perturbation import random_recipes

THIRDS = ("low", "middling", "high")


class Untried(NamedTuple):
    """The combinations that no experiment has."""

    share: float  # each counts by how often it occurs in random legal recipes
    example: str  # the commonest of them


def untried_pairs(space: Space, run: Recipes) -> Untried:
    """Of the elements and options that a recipe may or may not hold."""
    legal = holding(space, random_recipes(space))
    optional = np.flatnonzero(~legal.all(axis=0))
    names = [ingredients_of(space)[index].name for index in optional]
    return _untried(holding(space, run)[:, optional], legal[:, optional], names)


def untried_regions(space: Space, run: Recipes) -> Untried:
    """Of the thirds of the ranges of the numbers that every recipe has."""
    legal = random_recipes(space)
    columns = np.flatnonzero(space.present(legal).all(axis=0) & ~space.is_choice & (np.ptp(legal, axis=0) > 0))
    positions = shares(space, legal)[:, columns]
    edges = positions.min(axis=0) + np.outer([1 / 3, 2 / 3], np.ptp(positions, axis=0))

    def in_thirds(recipes: Recipes) -> Flags:
        thirds = (shares(space, recipes)[:, None, columns] > edges).sum(axis=1)
        return np.asarray(thirds[:, :, None] == np.arange(3)).reshape(len(recipes), 3 * len(columns))

    names = [f"{third} {space.design.factors[column].name}" for column in columns for third in THIRDS]
    return _untried(in_thirds(run), in_thirds(legal), names, singly=len(columns) == 1)


def _untried(run: Flags, legal: Flags, names: list[str], singly: bool = False) -> Untried:
    """`run` and `legal` are (recipes, names): which recipe has which. `singly` also counts each name alone."""
    allowed = np.triu(legal.T.astype(np.float32) @ legal, 0 if singly else 1)
    missing = allowed * (run.T.astype(np.float32) @ run == 0)
    if not missing.any():
        return Untried(0.0, "")
    first, second = np.unravel_index(missing.argmax(), missing.shape)
    return Untried(float(missing.sum() / allowed.sum()), " with ".join(dict.fromkeys([names[first], names[second]])))
