"""The model's view of one aim."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from scipy.special import ndtr

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.experiments.history import Z_90, Prediction
from softcombi_gui.insight.evidence import Evidence
from softcombi_gui.models.surrogate import Surrogate


@dataclass(frozen=True, eq=False)
class Forecast:
    """All that it gives is about the true value, free of the noise of a measurement, in the aim's units."""

    evidence: Evidence
    surrogate: Surrogate
    seed: int

    def rng(self) -> np.random.Generator:
        """The same stream each time, so that an analysis does not depend on which were run before it."""
        return np.random.default_rng(self.seed)

    def belief(self, recipes: Recipes) -> tuple[Floats, Floats]:
        """Mean and standard deviation."""
        if not len(recipes):
            return np.empty(0), np.empty(0)
        aim = self.evidence.aim
        mean, sd = self.surrogate.median_and_sd(recipes, aim.outcome)
        return aim.from_model(mean), aim.from_model(mean + sd) - aim.from_model(mean)

    def interval(self, recipes: Recipes) -> Prediction:
        mean, sd = self.belief(recipes)
        return Prediction(*(self._possible(part) for part in (mean, mean - Z_90 * sd, mean + Z_90 * sd)))

    def draws(self, recipes: Recipes, count: int, rng: np.random.Generator) -> Floats:
        """(count, recipes): ways that the truth could be, each consistent from recipe to recipe."""
        aim = self.evidence.aim
        return aim.from_model(self.surrogate.draws(recipes, count, rng, aim.outcome))

    @property
    def ceiling(self) -> float:
        """The greatest gain that there could be."""
        aim = self.evidence.aim
        return float(aim.gain(self._possible(np.array([-np.inf, np.inf, float(aim.objective.value or 0)]))).max())

    def _possible(self, values: Floats) -> Floats:
        """Within what the design says that the response can physically be."""
        aim = self.evidence.aim
        name = aim.objective.parsed.bare_name if aim.objective.formula else aim.name
        for response in self.evidence.design.responses:
            if response.name == name:
                return np.clip(values, *_bounds(response.min, response.max))
        return values

    def chance_of_limits(self, recipes: Recipes) -> Floats:
        chance = np.ones(len(recipes))
        for limit in self.evidence.design.limits:
            mean, sd = self.surrogate.median_and_sd(recipes, limit.response)
            low, high = (ndtr((end - mean) / np.maximum(sd, 1e-300)) for end in _bounds(limit.min, limit.max))
            chance *= high - low
        return chance

    def worth(self, recipes: Recipes, optimism: float = 0.0) -> Floats:
        """A score to search on: the gain, so many deviations up, less a penalty for being likely to miss a limit."""
        mean, sd = self.belief(recipes)
        shortfall = np.log(np.clip(self.chance_of_limits(recipes), 1e-12, 0.8) / 0.8)
        return np.asarray(self.evidence.aim.gain(mean) + optimism * sd + self.evidence.span * shortfall)


def _bounds(low: Decimal | None, high: Decimal | None) -> tuple[float, float]:
    return -np.inf if low is None else float(low), np.inf if high is None else float(high)
