"""Setting some factors of a recipe, and repairing the others so that it stays legal."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.models.features import may_be_absent
from softcombi_gui.search.moves import repair, sample


@lru_cache(maxsize=2)
def random_recipes(space: Space) -> Recipes:
    """Random recipes that stand for all that the design allows."""
    return sample(space, 1500, np.random.default_rng(0))


def legalised(space: Space, recipes: Recipes, rng: np.random.Generator) -> Recipes:
    """The nearest legal recipes: earlier data may be off the steps, or from before a revision."""
    return repair(space, recipes, random_recipes(space)[0], rng)


def with_values(
    space: Space, recipes: Recipes, settings: Mapping[int, Floats | float], rng: np.random.Generator
) -> tuple[Recipes, Flags]:
    """Set each column of `settings` to its values, which must lie on its steps, and repair the other columns.

    Returns the recipes and, for each, whether a legal one was found. Where none was, the recipe is unchanged.
    """
    columns = list(settings)
    wishes = recipes.copy()
    for column, values in settings.items():
        wishes[:, column] = values
    found = repair(space, wishes, recipes, rng, hold=columns)
    same = np.isclose(found[:, columns], wishes[:, columns], rtol=1e-12, atol=0, equal_nan=True)
    reached = np.asarray(same.all(axis=1))
    return np.where(reached[:, None], found, recipes), reached


def absent_value(space: Space, column: int) -> float:
    return 0.0 if space.mixed[column] else np.nan


def levels(space: Space, column: int, count: int, tried: Floats | None = None, usual: bool = True) -> Floats:
    """About `count` of a factor's steps, evenly spread, or all of a choice's options; "absent" comes first.

    With `tried`, only what those values cover, and of a component only its usual amounts if `usual`.
    """
    factor = space.factors[column]
    low = space.low[column]
    high = space.high[column]
    lacking = bool(may_be_absent(space)[column])
    if tried is not None:
        present = tried[~np.isnan(tried) & (tried != absent_value(space, column))]
        if not len(present):
            return np.empty(0)
        lacking &= len(present) < len(tried)
        ends = [present.min(), present.max()]
        if space.mixed[column] and usual:
            # Enough of anything ruins a mixture, which would make the most inert component seem the most important.
            ends = [np.quantile(present, 0.05), max(np.quantile(tried, 0.9), np.quantile(present, 0.25))]
        low, high = np.clip(ends, low, high)
    if factor["is_choice"]:
        values = np.arange(high + 1) if tried is None else np.unique(present[present <= high])
    else:
        listed = space.layout.levels[factor["first"] : factor["stop"]] / factor["scale"]
        values = listed[(low <= listed) & (listed <= high)]
        if not 0 < len(values) <= count:
            wishes = (np.geomspace if factor["is_log"] else np.linspace)(low, high, count)
            values = np.unique(nearest_steps(space, column, wishes))
    return np.r_[[absent_value(space, column)] * lacking, values]


def nearest_steps(space: Space, column: int, wishes: Floats) -> Floats:
    factor = space.factors[column]
    quanta = np.clip(wishes * factor["scale"], factor["low"], factor["high"])
    if factor["step"]:
        quanta = factor["low"] + np.round((quanta - factor["low"]) / factor["step"]) * factor["step"]
    else:
        listed = space.layout.levels[factor["first"] : factor["stop"]]
        quanta = listed[np.abs(listed[:, None] - quanta).argmin(axis=0)]
    return np.asarray(quanta / factor["scale"])
