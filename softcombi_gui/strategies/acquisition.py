"""How much one more experiment is expected to add, given those already chosen.

The chosen experiments have no results yet, so several sets of results are imagined for them. In each, a candidate
has an expected improvement over the best imagined; its worth is the mean of those.
"""

from collections.abc import Mapping

import numpy as np
from scipy.special import ndtr, ndtri

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.objectives import on_front, within_limits
from softcombi_gui.models.covariance import squares
from softcombi_gui.models.knobs import K
from softcombi_gui.models.process import View
from softcombi_gui.models.surrogate import Surrogate

WORLDS = K.get("worlds", 32)
STRIDE = K.get("stride", 1.5)  # standard deviations over which the fitness is taken as linear in a response
MOST_IMAGINED = 200


class _Imagined:
    """One response at the chosen recipes, in each world."""

    def __init__(self, belief, view: View) -> None:
        self.belief, self.known = belief, view.rows(slice(0))
        self.unmixing, self.deviates = np.empty((0, 0)), np.empty((WORLDS, 0))

    def given(self, view: View) -> tuple[Floats, Floats, Floats]:
        """The mean (worlds, recipes) and variance (recipes), and each recipe's loadings on the chosen ones."""
        loadings = self.belief.covariance(view, self.known) @ self.unmixing.T
        return view.mean + self.deviates @ loadings.T, np.maximum(view.variance - squares(loadings), 1e-12), loadings

    def add(self, view: View, deviates: Floats) -> Floats:
        """Imagine one more recipe's value."""
        mean, variance, loadings = self.given(view)
        deviation = np.sqrt(variance[0] + 1e-8 + K.get("picknoise", 0) * self.belief.noise)
        if len(self.unmixing) < MOST_IMAGINED:
            grown = np.zeros((len(self.unmixing) + 1,) * 2)
            grown[:-1, :-1], grown[-1, :-1], grown[-1, -1] = (
                self.unmixing,
                -loadings[0] @ self.unmixing / deviation,
                1 / deviation,
            )
            self.unmixing, self.known = grown, View.joined([self.known, view])
            self.deviates = np.column_stack([self.deviates, deviates])
        return mean + np.sqrt(variance[0]) * deviates[:, None]


class Acquisition:
    def __init__(self, surrogate: Surrogate, rng: np.random.Generator) -> None:
        self.surrogate, self.rng, history = surrogate, rng, surrogate.history
        self.design, self.names = history.design, history.design.decisive_responses
        self._evenly = ndtri((np.arange(WORLDS) + 0.5) / WORLDS) * K.get("fantasy", 1)
        known = np.nan_to_num(
            np.array([(np.nanmin(c), np.nanmax(c)) if np.isfinite(c).any() else (0, 1) for c in history.gains.T])
        )
        self._worst, self._span = known[:, 0], np.where(known[:, 1] > known[:, 0], known[:, 1] - known[:, 0], 1)
        rays = np.abs(ndtri((np.column_stack([rng.permutation(WORLDS) for _ in known]) + 0.5) / WORLDS / 2))
        self._rays = rays / np.sqrt(squares(rays))[:, None]
        self.best = np.full((WORLDS, 1), -0.1)
        leaders = history.ranking[: K.get("leaders", 5)]
        if self.design.seeks_front:
            front = np.flatnonzero(on_front(np.where(history.meets_limits[:, None], history.gains, np.nan)))
            leaders = rng.permutation(front)[:40]
        recipes = history.recipes[
            np.append(leaders, np.flatnonzero(history.states == "pending")[-MOST_IMAGINED // 2 :])
        ]
        views = self.views(recipes)
        self._imagined = {name: _Imagined(surrogate.beliefs[name], view) for name, view in views.items()}
        for row in range(len(recipes)):
            self.add(recipes[row : row + 1], {name: view.rows(slice(row, row + 1)) for name, view in views.items()})

    def views(self, recipes: Recipes) -> dict[str, View]:
        points = self.surrogate.encode(recipes)
        return {name: self.surrogate.beliefs[name].view(points) for name in self.names}

    def add(self, recipe: Recipes, views: Mapping[str, View]) -> None:
        """Count one recipe, of shape (1, factors), as chosen."""
        latent = {
            name: self._imagined[name].add(views[name], self.rng.permutation(self._evenly)) for name in self.names
        }
        responses = self.surrogate.responses(latent)
        reached = np.where(within_limits(self.design, responses), self._utility(recipe, responses), -np.inf)
        self.best = np.fmax(self.best, reached)

    def __call__(self, recipes: Recipes, views: Mapping[str, View]) -> Floats:
        """The log of each recipe's expected improvement, failures aside."""
        means, deviations = {}, {}
        for name in self.names:
            means[name], variance, _ = self._imagined[name].given(views[name])
            deviations[name] = np.sqrt(variance) * K.get("inflate", 1)
        responses = self.surrogate.responses(means)
        middle, spread = self._utility(recipes, responses), np.zeros(1)
        for name in self.names:
            rise = np.zeros(1)
            for sign in (1, -1):
                moved = self.surrogate.responses({name: means[name] + sign * STRIDE * deviations[name]})
                rise = np.fmax(rise, self._utility(recipes, responses | moved) - middle)
            spread = spread + rise**2
        spread = np.sqrt(spread) / STRIDE + 1e-4
        lead = np.fmax((middle - self.best - K.get("margin", 0.0)) / spread, -1e6)
        near = np.maximum(lead, -8)
        # Far behind, the true tail underflows; a slower one still tells the search which way is up.
        improvement = spread * (np.exp(-near * near / 2) * 0.3989422804 + near * ndtr(near)) / (1 + near - lead) ** 2
        for limit in self.design.limits:
            warp, mean = self.surrogate.beliefs[limit.response].warp, means[limit.response]
            for bound, sign in ((limit.min, 1), (limit.max, -1)):
                if bound is not None:
                    clearance = sign * (mean - warp.latent(np.array(float(bound)))) / deviations[limit.response]
                    improvement = improvement * (ndtr(clearance) + 1e-12 / (1 + clearance**2))
        return np.log(np.fmax(improvement.mean(axis=0), 1e-300))

    def _utility(self, recipes: Recipes, responses: Mapping[str, Floats]) -> Floats:
        """The fitness, from 0 for the worst measured to about 1 for the best."""
        gains = self.surrogate.gains(recipes, responses)
        shares = [(gain - worst) / span for gain, worst, span in zip(gains, self._worst, self._span, strict=True)]
        if not self.design.seeks_front:
            weights = self.surrogate.history.weights * self._span
            return (
                sum(share * weight for share, weight in zip(shares, weights, strict=True))
                if len(shares) > 1
                else shares[0]
            )
        # Each world looks along a ray of its own; the mean over rays of this power is the hypervolume.
        along = np.min([(share + 0.1) / ray[:, None] for share, ray in zip(shares, self._rays.T, strict=True)], axis=0)
        return np.sign(along) * np.abs(along) ** len(shares)
