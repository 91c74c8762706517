"""The acquisition function: the log of the expected improvement (log-EI) that one more experiment adds to a batch.

The experiments already chosen have no results, so EI is averaged over fantasies of them (`fantasies.py`), each with
its own incumbent. Within a fantasy EI is analytic: the utility (`utility.py`) is linearised in each response, and the
result is multiplied by the probability of meeting each limit (Gardner et al., 2014). The log is a plain one.

`GreedyChooser` sets the margin, and `CandidatePool` subtracts `risk_penalty` from each score.
"""

from collections.abc import Callable, Container, Mapping
from functools import partial

import numpy as np
from scipy.special import ndtr, ndtri

from softcombi_gui.arrays import Floats, Ints, Recipes
from softcombi_gui.design.cost import is_affordable, known_values
from softcombi_gui.design.objectives import on_front, within_limits
from softcombi_gui.models.response_model import Posterior
from softcombi_gui.models.surrogate import Surrogate
from softcombi_gui.strategies.guided.fantasies import MOST_FANTASISED, Fantasies
from softcombi_gui.strategies.guided.improvement import (
    expected_improvement,
    improvement_of_least,
    improvement_towards_target,
)
from softcombi_gui.strategies.guided.utility import Latent, Utility


class Acquisition:
    """Call it to score candidates, and `add` each recipe that is picked."""

    def __init__(self, surrogate: Surrogate, rng: np.random.Generator) -> None:
        self.surrogate = surrogate
        self.rng = rng
        self.tuning = tuning = surrogate.tuning
        self.history = history = surrogate.results.trusted
        self.design = design = history.design
        self.margin = 0.0  # ξ: what an improvement must exceed to count, in units of the utility
        self.allowed_risk = 1.0  # of failing, above which a recipe is penalised

        count = tuning.n_front_fantasies if design.seeks_front else tuning.n_fantasies
        self._quantiles = quantiles = (np.arange(count) + 0.5) / count
        self._deviates = tuning.fantasy_scale * ndtri(quantiles)  # stratified, and shuffled for each use
        self._fantasies = {name: Fantasies(surrogate.models[name], count) for name in design.decisive_responses}

        self.utility = Utility(surrogate, quantiles, rng)

        # The best results are noisy, so their true values are fantasised too, as in noisy EI (Letham et al., 2019).
        self._incumbents = np.full((count, 1), 0 if design.seeks_front else -tuning.reference_offset)
        # Only the latest pending runs are, to leave room for this batch.
        pending = np.flatnonzero(history.states == "pending")[-MOST_FANTASISED // 2 :]
        self.add(history.recipes[self.best_rows(tuning.n_incumbents)])
        self.add(history.recipes[pending], self.risks(history.recipes[pending]))

    def __call__(self, recipes: Recipes, posteriors: Mapping[str, Posterior]) -> Floats:
        """The log-EI of each recipe. `posteriors` are what the method of that name gave for them."""
        means = {}
        sds = {}
        for name, posterior in posteriors.items():
            means[name], variance = self._fantasies[name].conditioned(posterior)
            sds[name] = np.sqrt(variance)
        improvement = self._improvement(recipes, means, sds)
        if self.design.cost_limits:
            improvement = improvement * np.where(is_affordable(self.design, recipes), 1, 1e-24)
        for limit in self.design.response_limits:
            for bound, sign in ((limit.min, 1), (limit.max, -1)):
                if bound is not None:
                    z = (
                        sign
                        * (means[limit.response] - self.surrogate.latent(limit.response, np.array(float(bound))))
                        / sds[limit.response]
                    )
                    # The small term keeps a slope where the probability underflows.
                    improvement = improvement * (ndtr(z) + 1e-12 / (1 + z**2))
        return np.asarray(np.log(np.fmax(improvement.mean(axis=0), 1e-300)))

    def posteriors(self, recipes: Recipes) -> dict[str, Posterior]:
        """The costly part of a score. It does not change as the batch grows, so a caller may keep it."""
        points = self.surrogate.encode(recipes)
        return {name: fantasies.model.posterior(points) for name, fantasies in self._fantasies.items()}

    def risks(self, recipes: Recipes) -> Floats:
        """The probability that each recipe fails, mishaps aside."""
        failing = self.surrogate.failure_probability
        return failing(recipes) if failing else np.zeros(len(recipes))

    def risk_penalty(self, risks: Floats) -> Floats:
        """Nothing is learnt where runs fail, so EI stays high there. Only a steep penalty outweighs that."""
        return -np.log(np.maximum(1 - risks, 1e-9)) + self.tuning.risk_penalty * np.maximum(
            risks - self.allowed_risk, 0
        )

    def add(self, recipes: Recipes, risks: Floats | None = None) -> None:
        """Count these recipes as chosen: fantasise their outcomes, and raise each fantasy's incumbent."""
        posteriors = self.posteriors(recipes)
        for row in range(len(recipes)):
            one = slice(row, row + 1)
            latent = {
                name: self._fantasies[name].add(posterior.rows(one), self.rng.permutation(self._deviates))
                for name, posterior in posteriors.items()
            }
            outcomes = self.surrogate.responses(latent) | known_values(self.design, recipes[one])
            feasible = within_limits(self.design, outcomes)
            if risks is not None and risks[row]:
                feasible = feasible & (self.rng.permutation(self._quantiles) > risks[row])[:, None]
            utility = np.where(feasible, self.utility(recipes[one], latent), -np.inf)
            self._incumbents = np.fmax(self._incumbents, utility)

    def best_rows(self, count: int) -> Ints:
        """The history's rows with the `count` best results; for a front, a random choice of those on it."""
        history = self.history
        if self.design.seeks_front:
            front = np.flatnonzero(on_front(np.where(history.meets_limits[:, None], history.gains, np.nan)))
            if len(front):
                return self.rng.permutation(front)[: self.tuning.n_front_incumbents]
        return history.ranking[:count]

    def noise_sd(self) -> float:
        """Of the utility of one measurement of the best recipe.

        It is given as 0 where there is no one best, and for a target, near which no gain could be as large.
        """
        history = self.history
        has_target = any(objective.goal == "target" for objective in self.design.objectives)
        if has_target or self.design.seeks_front or not len(history.ranking):
            return 0.0
        best = history.recipes[history.ranking[:1]]
        means = {name: posterior.mean for name, posterior in self.posteriors(best).items()}
        utility = self.utility(best, means)
        variance = 0.0
        for name, fantasies in self._fantasies.items():
            moved = means | {name: means[name] + np.sqrt(fantasies.model.noise_variance)}
            variance += np.nansum((self.utility(best, moved) - utility) ** 2)
        return float(np.sqrt(variance))

    def _improvement(self, recipes: Recipes, means: Latent, sds: Latent) -> Floats:
        """(fantasies, recipes): the EI, limits aside."""
        objectives = self.design.objectives
        if self.design.seeks_front:
            reaches = [
                self._linearised(partial(self.utility.reach, index, recipes), means, sds, objective.parsed.names)
                for index, objective in enumerate(objectives)
            ]
            reach_means, reach_sds = zip(*reaches, strict=True)
            return improvement_of_least(reach_means, reach_sds, self._incumbents + self.margin)
        if len(objectives) == 1 and objectives[0].goal == "target":
            miss, sd = self._linearised(partial(self.utility.miss, recipes), means, sds, sds)
            # No margin, which could exceed all that is left to gain.
            incumbent_miss = np.maximum(self.utility.ideal - self._incumbents, self.tuning.least_target_miss)
            return improvement_towards_target(miss, sd, incumbent_miss)
        utility, sd = self._linearised(partial(self.utility, recipes), means, sds, sds)
        return expected_improvement(utility - self._incumbents - self.margin, sd)

    def _linearised(
        self, function: Callable[[Latent], Floats], means: Latent, sds: Latent, names: Container[str]
    ) -> tuple[Floats, Floats]:
        """The mean and standard deviation of a function of the responses with these `names`.

        The slope in each is a secant towards the higher side, because only the upper tail improves.
        """
        reach = self.tuning.linearisation_sds
        value = function(means)
        squares = np.zeros(1)
        for name in filter(names.__contains__, sds):
            moved = means[name] + np.multiply.outer([[reach], [-reach]], sds[name])
            above, below = np.broadcast_to(function({**means, name: moved}), moved.shape)
            squares = squares + np.fmax(np.fmax(above, below) - value, 0) ** 2
        return value, np.sqrt(squares) / reach + 1e-6
