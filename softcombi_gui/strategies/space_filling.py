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
from softcombi_gui.strategies.main_effects import separating
from softcombi_gui.strategies.strategy import StrategyContext


def filling_space(context: StrategyContext) -> Job[Recipes]:
    """A generation that is spread over the space, and that tells the main effects apart if it has the runs to."""
    chooser = SpaceFillingChooser(context)
    recipes = yield from context.batch.fill(chooser)
    return (yield from separating(context, recipes, chooser.earlier, chooser.typical))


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
        references = sample(space, tuning.n_herding_references, self.rng)
        drawn = sample(space, tuning.n_herding_candidates + 2 * self.size, self.rng)
        self.typical = np.vstack([references, drawn])
        self.earlier = history.recipes[history.states != "withdrawn"][-tuning.n_herding_candidates :]
        self._references = self._points(references)
        self._chosen = list(self._points(self.earlier))
        self._candidates = fresh(drawn, history.tried)
        self._rows = {key: row for row, key in enumerate(recipe_keys(self._candidates))}
        self._candidate_points = points = self._points(self._candidates)
        # One matrix product is many times faster than a row for each pick.
        self._gram = self._covariance.between(points, points)
        self._to_references = self._covariance.between(points, self._references)
        self._attraction = self._to_references.mean(axis=1)
        self._repulsion = self._repulsion_of(points)
        self._unlisted: list[Floats] = []  # chosen points that are no candidates, and not yet in `_repulsion`
        self._coverage = np.zeros(len(self._references))
        self._recipes: list[Floats] = []

    def choose(self, fixed: FixedColumns | None, tried: set[bytes]) -> Job[Floats | None]:
        if fixed or np.isinf(self._repulsion).all():
            candidates = self._more_candidates(fixed, tried)
            points = self._points(candidates)
            to_references = self._covariance.between(points, self._references)
            attraction = to_references.mean(axis=1)
            repulsion = self._repulsion_of(points)
        else:
            if self._unlisted:
                self._repulsion += self._covariance.between(self._candidate_points, np.array(self._unlisted)).sum(
                    axis=1
                )
                self._unlisted = []
            candidates = self._candidates
            to_references = self._to_references
            attraction = self._attraction
            repulsion = self._repulsion
        if not len(candidates):
            return None
        best = np.argmax(attraction - repulsion / (len(self._chosen) + 1))
        recipe: Floats = candidates[best]
        yield self._progress(recipe, to_references[best])
        return recipe

    def update(self, recipe: Floats) -> None:
        self._recipes.append(recipe)
        if (row := self._rows.get(recipe_keys(recipe[None])[0])) is None:
            self._chosen.append(self._points(recipe[None])[0])
            self._unlisted.append(self._chosen[-1])
        else:
            self._chosen.append(self._candidate_points[row])
            self._repulsion += self._gram[row]
            self._repulsion[row] = np.inf

    def _more_candidates(self, fixed: FixedColumns | None, tried: set[bytes]) -> Recipes:
        if not fixed:
            return untried(self.space, 8, self.rng, tried)
        return fresh(
            fixed.candidates(self.space, self.rng, self.tuning.n_fixed_column_starts, self._candidates[:0]), tried
        )

    def _points(self, recipes: Recipes) -> Floats:
        return self._encode(recipes) * self._covariance.inverse_lengthscales

    def _repulsion_of(self, points: Floats) -> Floats:
        """Each point's kernel sum with the chosen, plus half its variance."""
        chosen = np.reshape(self._chosen, (len(self._chosen), points.shape[1]))
        return np.asarray(self._covariance.between(points, chosen).sum(axis=1) + self._covariance.variance(points) / 2)

    def _progress(self, recipe: Floats, to_references: Floats) -> Progress:
        """How well the space is covered: each reference's correlation with the chosen recipe nearest to it."""
        variance = self._covariance.variance(self._references[:1])
        self._coverage = np.maximum(self._coverage, 100 * to_references / variance)
        figures = describe(self.space.factors, np.array([*self._recipes[-63:], recipe]), self._coverage)
        done = len(self._recipes) + 1
        step = SearchStep("Spread", done, len(self._candidates), *figures, quantity="Cover of the space (%)")
        return Progress("Spreading the generation", done, self.size, step)
