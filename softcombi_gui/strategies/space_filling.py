"""A space-filling generation, for when there are no results to learn from.

It is kernel herding (Chen, Welling and Smola, 2010) under the Gaussian process's prior kernel: each recipe is the
candidate most similar to random legal recipes and least similar to those chosen so far.
"""

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.gp.encoding import KernelEncoding
from softcombi_gui.models.gp.marginal_likelihood import prior_covariance
from softcombi_gui.search.kernels.survival import describe
from softcombi_gui.search.moves import fresh, sample, untried
from softcombi_gui.search.steps import SearchStep
from softcombi_gui.strategies.choosers import FixedColumns
from softcombi_gui.strategies.strategy import StrategyContext


class SpaceFillingChooser:
    """A `Chooser` that greedily lowers the maximum mean discrepancy between the generation and the whole space."""

    def __init__(self, context: StrategyContext) -> None:
        self.space = space = context.space
        self.rng = context.rng
        self.size = context.size
        self.tuning = tuning = context.tuning
        history = context.history
        self._encode = KernelEncoding(space, tuning=tuning)
        self._covariance = prior_covariance(self._encode.structure, tuning)
        self._references = self._points(sample(space, tuning.n_herding_references, self.rng))
        self._chosen = self._points(history.recipes[history.states != "withdrawn"][-tuning.n_herding_candidates :])
        self._candidates = fresh(sample(space, tuning.n_herding_candidates + 2 * self.size, self.rng), history.tried)
        self._rows = {key: row for row, key in enumerate(recipe_keys(self._candidates))}
        self._candidate_points = self._points(self._candidates)
        self._attraction, self._repulsion = self._kernel_sums(self._candidate_points)
        self._coverage = np.zeros(len(self._references))
        self._recipes: list[Floats] = []

    def choose(self, fixed: FixedColumns | None, tried: set[bytes]) -> Job[Floats | None]:
        candidates = self._candidates
        attraction = self._attraction
        repulsion = self._repulsion
        if fixed or np.isinf(repulsion).all():
            candidates = self._more_candidates(fixed, tried)
            attraction, repulsion = self._kernel_sums(self._points(candidates))
        if not len(candidates):
            return None
        recipe: Floats = candidates[np.argmax(attraction - repulsion / (len(self._chosen) + 1))]
        yield self._progress(recipe)
        return recipe

    def update(self, recipe: Floats) -> None:
        point = self._points(recipe[None])
        self._recipes.append(recipe)
        self._chosen = np.vstack([self._chosen, point])
        self._repulsion += self._covariance.between(self._candidate_points, point)[:, 0]
        if (row := self._rows.get(recipe_keys(recipe[None])[0])) is not None:
            self._repulsion[row] = np.inf

    def _more_candidates(self, fixed: FixedColumns | None, tried: set[bytes]) -> Recipes:
        if not fixed:
            return untried(self.space, 8, self.rng, tried)
        return fresh(
            fixed.candidates(self.space, self.rng, self.tuning.n_fixed_column_starts, self._candidates[:0]), tried
        )

    def _points(self, recipes: Recipes) -> Floats:
        return self._encode(recipes) * self._covariance.inverse_lengthscales

    def _kernel_sums(self, points: Floats) -> tuple[Floats, Floats]:
        """Each point's mean kernel with the references, and its sum with the chosen plus half its variance."""
        covariance = self._covariance
        repulsion = covariance.between(points, self._chosen).sum(axis=1) + covariance.variance(points) / 2
        return covariance.between(points, self._references).mean(axis=1), repulsion

    def _progress(self, recipe: Floats) -> Progress:
        """How well the space is covered: each reference's correlation with the chosen recipe nearest to it."""
        covariance = self._covariance
        point = self._points(recipe[None])
        scale = np.sqrt(covariance.variance(self._references) * covariance.variance(point))
        self._coverage = np.maximum(self._coverage, 100 * covariance.between(self._references, point)[:, 0] / scale)
        figures = describe(self.space.factors, np.array([*self._recipes, recipe]), self._coverage)
        done = len(self._recipes) + 1
        step = SearchStep("Spread", done, len(self._candidates), *figures, quantity="Cover of the space (%)")
        return Progress("Spreading the generation", done, self.size, step)
