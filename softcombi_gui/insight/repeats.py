"""Which experiments are repeats of one recipe, although the values as run differ a little."""

import numpy as np
from scipy.spatial import KDTree

from softcombi_gui.arrays import Ints, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.insight.ingredients import shares
from softcombi_gui.insight.perturbation import nearest_steps

# as shares of a factor's range
SLIP = 0.02  # a value this near to the plan, or to a step, was meant to be that
SAME = 0.003  # two values this near to each other are one setting


def group_equal(recipes: Recipes) -> tuple[Ints, Ints]:
    """A number for each recipe, equal for equal ones, and the first row that has each number."""
    numbers: dict[bytes, int] = {}
    groups = np.array([numbers.setdefault(key, len(numbers)) for key in recipe_keys(recipes)], np.int64)
    return groups, np.unique(groups, return_index=True)[1]


def intended_recipes(space: Space, as_run: Recipes, planned: Recipes) -> Recipes:
    """What each experiment was meant to be, so that repeats are equal. Presence and options are never changed."""
    if not len(as_run):
        return as_run
    recipes = np.where(_is_slip(space, as_run, planned), planned, as_run)
    stepped = np.column_stack([nearest_steps(space, column, recipes[:, column]) for column in range(space.width)])
    recipes = np.where(_is_slip(space, recipes, stepped), stepped, recipes)
    # Leader clustering, for steps finer than anyone can keep to.
    groups, firsts = group_equal(recipes)
    points = _coordinates(space, recipes[firsts])
    leaders = np.arange(len(firsts))
    for first, second in sorted(KDTree(points).query_pairs(SAME, p=np.inf)):
        if leaders[first] == first and leaders[second] == second:
            leaders[second] = first
    return np.asarray(recipes[firsts[leaders[groups]]])


def _is_slip(space: Space, actual: Recipes, meant: Recipes) -> np.ndarray:
    return np.asarray(np.abs(_coordinates(space, actual) - _coordinates(space, meant)) <= SLIP)


def _coordinates(space: Space, recipes: Recipes) -> Recipes:
    """Shares of each range. Amounts count by their square roots, since 0.1% of a dopant is not 0.3%."""
    values = shares(space, recipes)
    values = np.where(space.mixed, np.sqrt(np.abs(values)), values)
    return np.where(space.present(recipes), np.where(space.is_choice, recipes, values), -1e9)
