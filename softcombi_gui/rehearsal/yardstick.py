"""The performance measure of a simulated campaign: its best objective so far, or the hypervolume of its front.

It uses the lab's noise-free values, so a lucky measurement counts for nothing.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.computed.scoring import quantity_of
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.rehearsal.labs import Lab
from softcombi_gui.search.moves import sample

SURVEY_SIZE = 4_000  # random recipes that set a lab's scales
HYPERVOLUME_SAMPLES = 20_000  # Monte Carlo points


@dataclass(frozen=True, eq=False)
class Yardstick:
    """Scores sequences of recipes against one lab, on scales that a random survey of that lab sets."""

    lab: Lab

    @property
    def quantity(self) -> str:
        return "Hypervolume of the front" if self.lab.design.seeks_front else quantity_of(self.lab.design)[0]

    @property
    def sign(self) -> int:
        """1 where more of the quantity is better, and -1 where less is."""
        return quantity_of(self.lab.design)[1]

    @cached_property
    def survey(self) -> History:
        """Random recipes, or the lab's table, with their noise-free results."""
        recipes = self.lab.known
        if recipes is None:
            recipes = sample(compile_design(self.lab.design), SURVEY_SIZE, np.random.default_rng(0))
        return History.of(self.lab.design, recipes, self.lab.truth(recipes))

    def best_so_far(self, recipes: Recipes) -> Floats:
        """(recipes,): the quantity after each one. A best value is NaN until a recipe works and meets the limits."""
        truth_history = History.of(self.lab.design, recipes, self.lab.truth(recipes))
        gains = np.where(truth_history.meets_limits[:, None], truth_history.gains, np.nan)
        if self.lab.design.seeks_front:
            return self._hypervolumes(gains)
        weights = self.survey.weights if gains.shape[1] > 1 else np.ones(1)
        return np.asarray(self.sign * np.fmax.accumulate(gains @ weights))

    @property
    def typical(self) -> float:
        """The median value of the survey, ignoring the limits; 0 for a hypervolume."""
        fitness = self.survey.fitness[self.survey.ranking]
        return 0.0 if self.lab.design.seeks_front else float(self.sign * np.median(fitness))

    def _hypervolumes(self, gains: Floats) -> Floats:
        """The dominated hypervolume after each row of `gains`, (recipes, objectives), by Monte Carlo.

        Each objective is scaled so that the survey's range is 1, and the survey's worst values are the reference point.
        """
        low = np.fmin.reduce(self.survey.gains)
        high = np.fmax.reduce(self.survey.gains)
        # The box reaches past the survey's best, as a good campaign does.
        box_size = 1.5
        undominated = low + box_size * (high - low) * np.random.default_rng(0).random((HYPERVOLUME_SAMPLES, len(low)))
        volumes = []
        for gain in gains:
            undominated = undominated[~(undominated <= gain).all(axis=1)]
            volumes.append(box_size ** len(low) * (1 - len(undominated) / HYPERVOLUME_SAMPLES))
        return np.array(volumes)
