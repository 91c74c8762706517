"""How much one more experiment is expected to add, given those already chosen.

The chosen experiments have no results yet, so several worlds are imagined, each with its own. In each world a
candidate has an expected improvement over the best there, and its worth is the mean of those.
"""

from collections.abc import Mapping
from functools import reduce

import numpy as np
from scipy.special import ndtr, ndtri

from softcombi_gui.arrays import Floats, Ints, Recipes
from softcombi_gui.design.objectives import on_front, within_limits
from softcombi_gui.models.gp.covariance import squares
from softcombi_gui.models.gp.process import Posterior
from softcombi_gui.models.response_model import ResponseModel
from softcombi_gui.models.surrogate import Surrogate

WORLDS = 16
FRONT_WORLDS = 48
# results that may truly be the best, given the noise
INCUMBENTS = 3
FRONT_INCUMBENTS = 40
MOST_IMAGINED = 250
BOLDNESS = 0.7  # imagined results stray this share of what the model expects, which keeps a generation on good ground
STRIDE = 1.5  # standard deviations over which the fitness is taken to be linear in a response
FLOOR = 0.1  # what a first useful result gains, as a share of the measured range


class _Imagined:
    """One response at the chosen recipes, in each world."""

    def __init__(self, belief: ResponseModel, worlds: int) -> None:
        self.belief = belief
        self._chosen: Posterior | None = None
        self._unmixing = np.empty((0, 0))
        self._deviates = np.empty((worlds, 0))

    def given(self, view: Posterior) -> tuple[Floats, Floats, Floats]:
        """The mean (worlds, recipes), the variance, and each recipe's loadings on the chosen ones."""
        loadings = self.belief.covariance(view, self._chosen or view.rows(slice(0))) @ self._unmixing.T
        return view.mean + self._deviates @ loadings.T, np.maximum(view.variance - squares(loadings), 1e-12), loadings

    def add(self, view: Posterior, deviates: Floats) -> Floats:
        """Imagine one more recipe's noise-free value: with noise, its near copies would still look worth a run."""
        mean, variance, loadings = self.given(view)
        if len(self._unmixing) < MOST_IMAGINED:
            grown = np.zeros((len(self._unmixing) + 1,) * 2)
            grown[:-1, :-1] = self._unmixing
            grown[-1] = np.append(-loadings[0] @ self._unmixing, 1) / np.sqrt(variance[0] + 1e-8)
            self._unmixing = grown
            self._deviates = np.column_stack([self._deviates, deviates])
            self._chosen = Posterior.joined([self._chosen, view]) if self._chosen else view
        return np.asarray(mean + np.sqrt(variance[0]) * deviates[:, None])


class Acquisition:
    def __init__(self, surrogate: Surrogate, rng: np.random.Generator) -> None:
        self.surrogate = surrogate
        self.rng = rng
        history = surrogate.history
        self.design = design = history.design
        worlds = FRONT_WORLDS if design.seeks_front else WORLDS
        ranks = (np.arange(worlds) + 0.5) / worlds
        self._deviates = BOLDNESS * ndtri(ranks)
        self.margin = 0.0  # what an improvement must exceed to count, as a share of the measured range
        self._worst = np.nan_to_num(np.fmin.reduce(history.gains))
        span = np.fmax.reduce(history.gains) - self._worst
        self._span = np.where(span > 0, span, np.abs(self._worst) + (self._worst == 0))
        rays = -ndtri(np.array([rng.permutation(ranks) for _ in design.objectives]) / 2)
        self._rays = (rays / np.sqrt(squares(rays.T)))[:, :, None]
        self._best = np.full((worlds, 1), 0 if design.seeks_front else -FLOOR)
        self._imagined = {name: _Imagined(surrogate.beliefs[name], worlds) for name in design.decisive_responses}
        pending = np.flatnonzero(history.states == "pending")[-MOST_IMAGINED // 2 :]
        self.add(history.recipes[np.append(self.leaders(INCUMBENTS), pending)])

    def noise(self) -> float:
        """The standard deviation of a measurement of the best recipe, as a share of the measured range.

        It is 0 where there is no one best, and for a target, near which no gain could be as large.
        """
        history = self.surrogate.history
        aimed = any(objective.goal == "target" for objective in self.design.objectives)
        if aimed or self.design.seeks_front or not len(history.ranking):
            return 0.0
        best = history.recipes[history.ranking[:1]]
        means = {name: view.mean for name, view in self.views(best).items()}
        middle = self._utility(best, self.surrogate.responses(means))
        variance = 0.0
        for name, imagined in self._imagined.items():
            moved = self.surrogate.responses(means | {name: means[name] + np.sqrt(imagined.belief.noise)})
            variance += np.nansum((self._utility(best, moved) - middle) ** 2)
        return float(np.sqrt(variance))

    def leaders(self, count: int) -> Ints:
        """The rows of the best results; for a front, of those on it."""
        history = self.surrogate.history
        if self.design.seeks_front:
            front = np.flatnonzero(on_front(np.where(history.meets_limits[:, None], history.gains, np.nan)))
            if len(front):
                return self.rng.permutation(front)[:FRONT_INCUMBENTS]
        return history.ranking[:count]

    def views(self, recipes: Recipes) -> dict[str, Posterior]:
        points = self.surrogate.encode(recipes)
        return {name: imagined.belief.view(points) for name, imagined in self._imagined.items()}

    def add(self, recipes: Recipes) -> None:
        """Count these recipes as chosen."""
        views = self.views(recipes)
        for row in range(len(recipes)):
            one = slice(row, row + 1)
            latent = {
                name: self._imagined[name].add(view.rows(one), self.rng.permutation(self._deviates))
                for name, view in views.items()
            }
            responses = self.surrogate.responses(latent)
            useful = within_limits(self.design, responses)
            self._best = np.fmax(self._best, np.where(useful, self._utility(recipes[one], responses), -np.inf))

    def __call__(self, recipes: Recipes, views: Mapping[str, Posterior]) -> Floats:
        """The log of each recipe's expected improvement."""
        means = {}
        deviations = {}
        for name, view in views.items():
            means[name], variance, _ = self._imagined[name].given(view)
            deviations[name] = np.sqrt(variance)
        responses = self.surrogate.responses(means)
        middle = self._utility(recipes, responses)
        spread = np.zeros(1)
        for name in views:
            moved = self.surrogate.responses(
                {name: means[name] + np.multiply.outer([[STRIDE], [-STRIDE]], deviations[name])}
            )
            highest = np.broadcast_to(self._utility(recipes, responses | moved), moved[name].shape)
            spread = spread + np.fmax(np.fmax(highest[0], highest[1]) - middle, 0) ** 2
        improvement = _expected_gain(middle - self._best - self.margin, np.sqrt(spread) / STRIDE + 1e-6)
        for limit in self.design.limits:
            warp = self.surrogate.beliefs[limit.response].warp
            mean = means[limit.response]
            for bound, sign in ((limit.min, 1), (limit.max, -1)):
                if bound is not None:
                    clearance = sign * (mean - warp.latent(np.array(float(bound)))) / deviations[limit.response]
                    improvement = improvement * (ndtr(clearance) + 1e-12 / (1 + clearance**2))
        return np.asarray(np.log(np.fmax(improvement.mean(axis=0), 1e-300)))

    def _utility(self, recipes: Recipes, responses: Mapping[str, Floats]) -> Floats:
        """The fitness, from 0 for the worst measured to about 1 for the best."""
        gains = self.surrogate.gains(recipes, responses)
        shares = [(gain - worst) / span for gain, worst, span in zip(gains, self._worst, self._span, strict=True)]
        if len(shares) == 1:
            return np.asarray(shares[0])
        if not self.design.seeks_front:
            return np.asarray(sum(map(np.multiply, shares, self.surrogate.history.weights * self._span)))
        # Each world looks along a ray of its own. The mean of this power over all rays is the hypervolume.
        along = reduce(np.minimum, [(share + FLOOR) / ray for share, ray in zip(shares, self._rays, strict=True)])
        return np.asarray(np.sign(along) * np.abs(along) ** len(shares))


def _expected_gain(lead: Floats, spread: Floats) -> Floats:
    """The mean of max(0, x) for a normal x. Far behind, a slower tail still tells a search which way is up."""
    lead = np.fmax(lead / spread, -1e6)
    near = np.maximum(lead, -8)
    return np.asarray(
        spread * (np.exp(-near * near / 2) / np.sqrt(2 * np.pi) + near * ndtr(near)) / (1 + near - lead) ** 2
    )
