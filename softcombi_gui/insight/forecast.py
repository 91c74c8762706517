"""The surrogate's posterior for one aim."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.cost import is_affordable
from softcombi_gui.experiments.history import Z_90, Prediction
from softcombi_gui.insight.aims import responses_in
from softcombi_gui.insight.observations import Observations
from softcombi_gui.models.link import Link
from softcombi_gui.models.surrogate import Surrogate


@dataclass(frozen=True, eq=False)
class Forecast:
    """The posterior of an aim's true value, without measurement noise, in the aim's units."""

    observations: Observations
    surrogate: Surrogate
    seed: int
    direct: Surrogate | None = None  # of the aim's formula itself, where that is better (`formula_model.py`)

    @cached_property
    def own(self) -> tuple[Surrogate, str | None]:
        """The surrogate that answers for the aim, and the aim's name in it."""
        if self.direct:
            return self.direct, self.direct.history.design.response_names[0]
        outcome = self.observations.aim.outcome
        return _only_for(self.surrogate, outcome), outcome

    def rng(self) -> np.random.Generator:
        """The same stream each time, so that an analysis does not depend on which were run before it."""
        return np.random.default_rng(self.seed)

    @cached_property
    def _limited(self) -> dict[str, Surrogate]:
        """For each response that has a limit, the surrogate of it alone."""
        limits = self.observations.design.response_limits
        return {limit.response: _only_for(self.surrogate, limit.response) for limit in limits}

    def mean(self, recipes: Recipes) -> Floats:
        """The aim at the posterior mean, which costs far less than its standard deviation."""
        surrogate, outcome = self.own
        return self.observations.aim.from_model(surrogate.at_mean(recipes, outcome))

    def mean_and_sd(self, recipes: Recipes) -> tuple[Floats, Floats]:
        """The posterior mean and standard deviation."""
        if not len(recipes):
            return np.empty(0), np.empty(0)
        aim = self.observations.aim
        surrogate, outcome = self.own
        mean, sd = surrogate.median_and_sd(recipes, outcome)
        return aim.from_model(mean), aim.from_model(mean + sd) - aim.from_model(mean)

    def interval(self, recipes: Recipes) -> Prediction:
        """The estimate and its 90% credible interval."""
        if not len(recipes):
            return Prediction(*np.empty((3, 0)))
        surrogate, outcome = self.own
        link, mean, sd = _on_link(surrogate, recipes, outcome)
        parts = (link.inverse(mean + z * sd) for z in (0, -Z_90, Z_90))
        return Prediction(*(self._possible(self.observations.aim.from_model(part)) for part in parts))

    def draws(self, recipes: Recipes, count: int, rng: np.random.Generator) -> Floats:
        """(count, recipes): samples of the joint posterior."""
        aim = self.observations.aim
        surrogate, outcome = self.own
        return aim.from_model(surrogate.draws(recipes, count, rng, outcome))

    @property
    def ceiling(self) -> float:
        """The greatest gain that there could be."""
        aim = self.observations.aim
        return float(aim.gain(self._possible(np.array([-np.inf, np.inf, float(aim.objective.value or 0)]))).max())

    def _possible(self, values: Floats) -> Floats:
        """Within what the design says that the response can physically be."""
        aim = self.observations.aim
        name = aim.objective.parsed.bare_name if aim.objective.formula else aim.name
        for response in self.observations.design.responses:
            if response.name == name:
                return np.clip(values, *_bounds(response.min, response.max))
        return values

    def probability_feasible(self, recipes: Recipes) -> Floats:
        """The probability of meeting all the limits, taken as independent."""
        chance = is_affordable(self.observations.design, recipes).astype(float)
        for limit in self.observations.design.response_limits:
            link, mean, sd = _on_link(self._limited[limit.response], recipes, limit.response)
            ends = [link(np.array(end)) if np.isfinite(end) else end for end in _bounds(limit.min, limit.max)]
            low, high = (ndtr((end - mean) / np.maximum(sd, 1e-300)) for end in ends)
            chance *= high - low
        return chance

    def upper_confidence_bound(self, recipes: Recipes, kappa: float = 0.0) -> Floats:
        """The mean gain plus `kappa` standard deviations, less a penalty for being likely to miss a limit."""
        mean, sd = self.mean_and_sd(recipes) if kappa else (self.mean(recipes), 0.0)
        shortfall = np.log(np.clip(self.probability_feasible(recipes), 1e-12, 0.8) / 0.8)
        return np.asarray(self.observations.aim.gain(mean) + kappa * sd + self.observations.span * shortfall)


def _on_link(surrogate: Surrogate, recipes: Recipes, outcome: str | None) -> tuple[Link, Floats, Floats]:
    """An outcome's link, and its mean and standard deviation on that scale, where its posterior is symmetric."""
    median, half_width = surrogate.median_and_sd(recipes, outcome)
    link = surrogate.results.links[outcome] if outcome else Link()
    # A formula's estimate can lie beyond a pole that was placed by its measured values.
    if link.is_identity or (median <= link.low).any() or (median >= link.high).any():
        return Link(), median, half_width
    return link, link(median), np.arcsinh(half_width * link.slope(median))  # exact for a logarithm


def _only_for(surrogate: Surrogate, outcome: str | None) -> Surrogate:
    """The surrogate without the responses that an outcome does not use, so that they cost no time."""
    used = responses_in(surrogate.history.design, outcome)
    return replace(surrogate, models={name: model for name, model in surrogate.models.items() if name in used})


def _bounds(low: Decimal | None, high: Decimal | None) -> tuple[float, float]:
    return -np.inf if low is None else float(low), np.inf if high is None else float(high)
