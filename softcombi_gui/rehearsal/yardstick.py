"""How good a campaign really is, by the lab's noise-free truth: a lucky measurement counts for nothing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.computed.scoring import quantity_of
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.rehearsal.labs import Lab
from softcombi_gui.search.moves import sample

SURVEYED = 4_000  # random recipes that set a lab's scales
PROBES = 20_000  # points that measure the volume under a front


@dataclass(frozen=True, eq=False)
class Yardstick:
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
        """What recipes taken at random are really like."""
        recipes = self.lab.known
        if recipes is None:
            recipes = sample(compile_design(self.lab.design), SURVEYED, np.random.default_rng(0))
        return History.of(self.lab.design, recipes, self.lab.truth(recipes))

    def best_so_far(self, recipes: Recipes) -> Floats:
        """NaN until an experiment works and meets the limits."""
        true = History.of(self.lab.design, recipes, self.lab.truth(recipes))
        gains = np.where(true.meets_limits[:, None], true.gains, np.nan)
        if self.lab.design.seeks_front:
            return self._hypervolumes(gains)
        weights = self.survey.weights if gains.shape[1] > 1 else np.ones(1)
        return np.asarray(self.sign * np.fmax.accumulate(gains @ weights))

    @property
    def typical(self) -> float:
        """The worth of a middling recipe, limits aside."""
        fitness = self.survey.fitness[self.survey.ranking]
        return 0.0 if self.lab.design.seeks_front else float(self.sign * np.median(fitness))

    def _hypervolumes(self, gains: Floats) -> Floats:
        """The volume that the front dominates, where the survey's range of each objective is 1."""
        low = np.fmin.reduce(self.survey.gains)
        high = np.fmax.reduce(self.survey.gains)
        # The box reaches past the survey's best, as a good campaign does.
        reach = 1.5
        open_points = low + reach * (high - low) * np.random.default_rng(0).random((PROBES, len(low)))
        volumes = []
        for gain in gains:
            open_points = open_points[~(open_points <= gain).all(axis=1)]
            volumes.append(reach ** len(low) * (1 - len(open_points) / PROBES))
        return np.array(volumes)
