"""Recipes as sets of ingredients, and as points with Euclidean distances between them."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.space import Space

_VAGUE = re.compile(r".|[\d.,+-]+|yes|no|none|on|off|low|medium|high|true|false", re.IGNORECASE)


class Ingredient(NamedTuple):
    """An element, or one option of a choice."""

    name: str
    column: int
    option: int | None = None


@lru_cache(maxsize=4)
def ingredients_of(space: Space) -> list[Ingredient]:
    """An option goes by its own name, unless that would be unclear without its choice's."""
    design = space.design
    found = []
    options = [name for factor in design.factors if isinstance(factor, Choice) for name in factor.option_names]
    uses = Counter([*design.members, *options])
    for column, factor in enumerate(design.factors):
        if isinstance(factor, Choice):
            unclear = any(uses[name] > 1 or _VAGUE.fullmatch(name) for name in factor.option_names)
            prefix = f"{factor.name}: " if unclear else ""
            found += [Ingredient(prefix + name, column, n) for n, name in enumerate(factor.option_names)]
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
    """Each value as a share of its range; 0 where absent."""
    return np.where(space.present(recipes), along(space, slice(None), recipes), 0)


def along(space: Space, columns: int | slice, values: Floats) -> Floats:
    """Where values fall in their factors' ranges, from 0 to 1, on a log scale where the design says so."""
    logged = space.factors["is_log"][columns] > 0
    low = np.where(space.mixed[columns] & ~logged & (space.factors["optional"][columns] > 0), 0, space.low[columns])
    parts = np.where(logged & (values <= 0), low, values), low, space.high[columns]
    values, start, end = (np.where(logged, np.log(np.maximum(part, 1e-300)), part) for part in parts)
    return np.asarray((values - start) / np.where(end > start, end - start, 1))


def positions(space: Space, recipes: Recipes) -> Floats:
    """Recipes as points. Crossing a factor's range or changing an option is 1 apart; a trace of an element, 0.35."""
    weights = [0.35 if ingredient.option is None else 0.5**0.5 for ingredient in ingredients_of(space)]
    return np.hstack([shares(space, recipes)[:, ~space.is_choice], holding(space, recipes) * weights])


def distances(these: Floats, those: Floats) -> Floats:
    """(these, those), between `positions`."""
    squares = (these**2).sum(axis=1)[:, None] + (those**2).sum(axis=1) - 2 * these @ those.T
    return np.asarray(np.sqrt(np.maximum(squares, 0)))
