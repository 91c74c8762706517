"""What recipes are made of, and how far apart they are."""

from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.design.tree import Choice


class Ingredient(NamedTuple):
    """An element, or one option of a choice."""

    name: str
    column: int
    option: int | None = None


def ingredients_of(space: Space) -> list[Ingredient]:
    found = []
    for column, factor in enumerate(space.design.factors):
        if isinstance(factor, Choice):
            found += [Ingredient(f"{factor.name}: {name}", column, n) for n, name in enumerate(factor.option_names)]
        else:
            found.append(Ingredient(factor.name, column))
    return found


def holding(space: Space, recipes: Recipes) -> Flags:
    """(recipes, ingredients): which recipe holds which."""
    ingredients = ingredients_of(space)
    columns = [ingredient.column for ingredient in ingredients]
    options = np.array([-1 if ingredient.option is None else ingredient.option for ingredient in ingredients])
    return np.where(options < 0, space.present(recipes)[:, columns], recipes[:, columns] == options)


def shares(space: Space, recipes: Recipes) -> Floats:
    """Each value as a share of its range, on a log scale where the design says so; 0 where absent."""
    logged = space.factors["is_log"].astype(bool)
    low = np.where(space.mixed & ~logged & (space.factors["optional"] > 0), 0, space.low)
    values, start, end = (np.where(logged, np.log(np.fmax(part, 1e-300)), part) for part in (recipes, low, space.high))
    return np.where(space.present(recipes), (values - start) / np.where(end > start, end - start, 1), 0)


def positions(space: Space, recipes: Recipes) -> Floats:
    """Recipes as points. Crossing a factor's range or changing an option is 1 apart; a trace of an element, 0.35."""
    weights = [0.35 if ingredient.option is None else 0.5**0.5 for ingredient in ingredients_of(space)]
    return np.hstack([shares(space, recipes)[:, ~space.is_choice], holding(space, recipes) * weights])


def distances(these: Floats, those: Floats) -> Floats:
    """(these, those), between `positions`."""
    squares = (these**2).sum(axis=1)[:, None] + (those**2).sum(axis=1) - 2 * these @ those.T
    return np.asarray(np.sqrt(np.maximum(squares, 0)))
