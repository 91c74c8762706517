"""The measurements of one aim, with the replicates of each recipe averaged."""

import math
from functools import cached_property

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes, Texts
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.design.objectives import within_limits
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.aims import Aim
from softcombi_gui.insight.ingredients import distances, holding, positions
from softcombi_gui.insight.perturbation import random_recipes
from softcombi_gui.insight.repeats import group_equal, intended_recipes

MOST_SPREAD = 1500


class Observations:
    """The results of one aim. Unless it says otherwise, an array has an entry for each distinct measured recipe."""

    def __init__(self, history: History, aim: Aim) -> None:
        self.history = history
        self.aim = aim
        self.design = history.design
        self.space = compile_design(history.design)
        self.values = aim.measured(history)  # for each experiment
        self.rows = np.flatnonzero(~np.isnan(self.values))  # the experiments that have a result
        intended = intended_recipes(self.space, history.recipes[self.rows], history.planned[self.rows])
        self.groups, firsts = group_equal(intended)  # the recipe of each of those
        self.firsts = self.rows[firsts]
        self.recipes = history.recipes[self.firsts]  # as first run
        self.intended = intended[firsts]
        self.counts = np.bincount(self.groups, minlength=len(firsts))
        self.means = self.mean(self.values)
        self.gains = aim.gain(self.means)

    def __len__(self) -> int:
        return len(self.recipes)

    def mean(self, values: Floats) -> Floats:
        """For each recipe, the mean of what `values` has for its experiments."""
        return np.asarray(pd.Series(values[self.rows]).groupby(self.groups).mean(), float)

    @cached_property
    def meets_limits(self) -> Flags:
        return within_limits(self.design, {name: self.mean(v) for name, v in self.history.outcomes.items()})

    @cached_property
    def order(self) -> Ints:
        """Best first, by mean measurement; those that miss a limit come after all that do not."""
        return np.lexsort((-self.gains, ~self.meets_limits))

    @cached_property
    def best(self) -> Ints:
        """The best fifth, or fewer in a large campaign, where a fifth would take in much that is mediocre."""
        return self.order[: math.ceil(min(len(self) / 5, 2 * math.sqrt(len(self))))]

    @cached_property
    def held(self) -> Flags:
        """(recipes, ingredients): which recipe holds which element or option."""
        return holding(self.space, self.recipes)

    @cached_property
    def span(self) -> float:
        """From a poor result to the best, such that a few wild values at either end do not set it."""
        if not len(self):
            return 0.0
        gains = np.sort(self.gains)
        if len(gains) < 10:
            return float(np.ptp(gains))
        poor = gains[max(len(gains) // 20, 1)]
        return float(min(gains[-1] - poor, 5 * (gains[-3] - poor) or np.inf))

    @cached_property
    def thinned(self) -> Recipes:
        """The recipes, thinned so that a cluster of near-copies counts as one."""
        recipes = self.recipes[np.random.default_rng(0).permutation(len(self))[:MOST_SPREAD]]
        tried = positions(self.space, recipes)
        random = positions(self.space, random_recipes(self.space)[:200])
        near = distances(tried, tried) <= np.median(distances(random, random)) / 4 + 1e-6
        return np.asarray(recipes[np.diff(np.floor(np.cumsum(1 / near.sum(axis=1))), prepend=0) > 0])

    @cached_property
    def texts(self) -> Texts:
        """Each experiment's recipe, as a chemist writes it."""
        return np.array([recipe_text(self.design, recipe) for recipe in self.history.recipes], object)

    def rows_of(self, recipes: Ints) -> Ints:
        """The experiments behind some of the recipes."""
        return self.rows[np.isin(self.groups, recipes)]
