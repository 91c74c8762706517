"""The acquisition function: the log of the expected improvement (log-EI) that one more experiment adds to a batch.

The experiments already chosen have no results, so EI is averaged over fantasies of them (`fantasies.py`), each with
its own incumbent. Within a fantasy EI is analytic: the utility is linearised in each response, and the result is
multiplied by the probability of meeting each limit (Gardner et al., 2014).

The utility is the fitness, scaled to the measured range. For a Pareto front each fantasy has its own random hypervolume
scalarisation (Golovin and Zhang, 2020), so the average estimates the expected gain in hypervolume.
"""

from collections.abc import Mapping
from functools import reduce

import numpy as np
from scipy.special import ndtr, ndtri

from softcombi_gui.arrays import Floats, Ints, Recipes
from softcombi_gui.design.objectives import on_front, within_limits
from softcombi_gui.models.gp.covariance import squared_norms
from softcombi_gui.models.response_model import Posterior
from softcombi_gui.models.surrogate import Surrogate
from softcombi_gui.strategies.guided.fantasies import MOST_FANTASISED, Fantasies


class Acquisition:
    """Call it to score candidates, and `add` each recipe that is picked."""

    def __init__(self, surrogate: Surrogate, rng: np.random.Generator) -> None:
        self.surrogate = surrogate
        self.rng = rng
        self.tuning = tuning = surrogate.tuning
        history = surrogate.history
        self.design = design = history.design
        self.margin = 0.0  # ξ: what an improvement must exceed to count, as a share of the measured range

        count = tuning.n_front_fantasies if design.seeks_front else tuning.n_fantasies
        quantiles = (np.arange(count) + 0.5) / count
        self._deviates = tuning.fantasy_scale * ndtri(quantiles)  # stratified, and shuffled for each use
        self._fantasies = {name: Fantasies(surrogate.models[name], count) for name in design.decisive_responses}

        self._worst = np.nan_to_num(np.fmin.reduce(history.gains))
        span = np.fmax.reduce(history.gains) - self._worst
        self._span = np.where(span > 0, span, np.abs(self._worst) + (self._worst == 0))
        # (objectives, fantasies, 1): unit vectors, uniform on the positive part of the sphere.
        half_normals = -ndtri(np.array([rng.permutation(quantiles) for _ in design.objectives]) / 2)
        self._directions = (half_normals / np.sqrt(squared_norms(half_normals.T)))[:, :, None]

        # The best results are noisy, so their true values are fantasised too, as in noisy EI (Letham et al., 2019).
        self._incumbents = np.full((count, 1), 0 if design.seeks_front else -tuning.reference_offset)
        pending = np.flatnonzero(history.states == "pending")[-MOST_FANTASISED // 2 :]
        self.add(history.recipes[np.append(self.best_rows(tuning.n_incumbents), pending)])

    def __call__(self, recipes: Recipes, posteriors: Mapping[str, Posterior]) -> Floats:
        """The log-EI of each recipe. `posteriors` are what the method of that name gave for them."""
        means = {}
        sds = {}
        for name, posterior in posteriors.items():
            means[name], variance = self._fantasies[name].conditioned(posterior)
            sds[name] = np.sqrt(variance)
        utility, utility_sd = self._linearised_utility(recipes, means, sds)
        improvement = expected_improvement(utility - self._incumbents - self.margin, utility_sd)
        for limit in self.design.limits:
            warp = self.surrogate.models[limit.response].warp
            for bound, sign in ((limit.min, 1), (limit.max, -1)):
                if bound is not None:
                    z = sign * (means[limit.response] - warp.latent(np.array(float(bound)))) / sds[limit.response]
                    # The small term keeps a slope where the probability underflows.
                    improvement = improvement * (ndtr(z) + 1e-12 / (1 + z**2))
        return np.asarray(np.log(np.fmax(improvement.mean(axis=0), 1e-300)))

    def posteriors(self, recipes: Recipes) -> dict[str, Posterior]:
        """The costly part of a score. It does not change as the batch grows, so a caller may keep it."""
        points = self.surrogate.encode(recipes)
        return {name: fantasies.model.posterior(points) for name, fantasies in self._fantasies.items()}

    def add(self, recipes: Recipes) -> None:
        """Count these recipes as chosen: fantasise their outcomes, and raise each fantasy's incumbent."""
        posteriors = self.posteriors(recipes)
        for row in range(len(recipes)):
            one = slice(row, row + 1)
            latent = {
                name: self._fantasies[name].add(posterior.rows(one), self.rng.permutation(self._deviates))
                for name, posterior in posteriors.items()
            }
            responses = self.surrogate.responses(latent)
            feasible = within_limits(self.design, responses)
            utility = np.where(feasible, self._utility(recipes[one], responses), -np.inf)
            self._incumbents = np.fmax(self._incumbents, utility)

    def best_rows(self, count: int) -> Ints:
        """The history's rows with the `count` best results; for a front, a random choice of those on it."""
        history = self.surrogate.history
        if self.design.seeks_front:
            front = np.flatnonzero(on_front(np.where(history.meets_limits[:, None], history.gains, np.nan)))
            if len(front):
                return self.rng.permutation(front)[: self.tuning.n_front_incumbents]
        return history.ranking[:count]

    def noise_sd(self) -> float:
        """Of the utility of one measurement of the best recipe.

        It is given as 0 where there is no one best, and for a target, near which no gain could be as large.
        """
        history = self.surrogate.history
        has_target = any(objective.goal == "target" for objective in self.design.objectives)
        if has_target or self.design.seeks_front or not len(history.ranking):
            return 0.0
        best = history.recipes[history.ranking[:1]]
        means = {name: posterior.mean for name, posterior in self.posteriors(best).items()}
        utility = self._utility(best, self.surrogate.responses(means))
        variance = 0.0
        for name, fantasies in self._fantasies.items():
            moved = self.surrogate.responses(means | {name: means[name] + np.sqrt(fantasies.model.noise_variance)})
            variance += np.nansum((self._utility(best, moved) - utility) ** 2)
        return float(np.sqrt(variance))

    def _linearised_utility(
        self, recipes: Recipes, means: Mapping[str, Floats], sds: Mapping[str, Floats]
    ) -> tuple[Floats, Floats]:
        """The utility's (fantasies, recipes) mean and standard deviation, from latent ones.

        The slope in each response is a secant towards its better side, because only the upper tail improves.
        """
        reach = self.tuning.linearisation_sds
        responses = self.surrogate.responses(means)
        utility = self._utility(recipes, responses)
        squares = np.zeros(1)
        for name, sd in sds.items():
            moved = self.surrogate.responses({name: means[name] + np.multiply.outer([[reach], [-reach]], sd)})
            above, below = np.broadcast_to(self._utility(recipes, responses | moved), moved[name].shape)
            squares = squares + np.fmax(np.fmax(above, below) - utility, 0) ** 2
        return utility, np.sqrt(squares) / reach + 1e-6

    def _utility(self, recipes: Recipes, responses: Mapping[str, Floats]) -> Floats:
        """The fitness, from 0 for the worst measured to about 1 for the best."""
        gains = self.surrogate.gains(recipes, responses)
        shares = [(gain - worst) / span for gain, worst, span in zip(gains, self._worst, self._span, strict=True)]
        if len(shares) == 1:
            return np.asarray(shares[0])
        if not self.design.seeks_front:
            return np.asarray(sum(map(np.multiply, shares, self.surrogate.history.weights * self._span)))
        # How far the point dominates along each direction. The mean of this power is proportional to the hypervolume.
        offset = self.tuning.reference_offset
        reaches = [(share + offset) / part for share, part in zip(shares, self._directions, strict=True)]
        reach = reduce(np.minimum, reaches)
        return np.asarray(np.sign(reach) * np.abs(reach) ** len(shares))


def expected_improvement(mean: Floats, sd: Floats) -> Floats:
    """The mean of max(0, x) for a normal x. Below z = -8 a slower tail still tells a search which way is up."""
    z = np.fmax(mean / sd, -1e6)
    near = np.maximum(z, -8)
    return np.asarray(sd * (np.exp(-near * near / 2) / np.sqrt(2 * np.pi) + near * ndtr(near)) / (1 + near - z) ** 2)
