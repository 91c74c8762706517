"""A space-filling generation, for when there are no results to learn from.

It is kernel herding (Chen, Welling and Smola, 2010) under the Gaussian process's prior kernel: each recipe is the
candidate most similar to random legal recipes and least similar to those chosen so far. Hunches and related
sources add their prior mean fitness to each candidate's score.
"""

from dataclasses import replace

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.gp.encoding import KernelEncoding
from softcombi_gui.models.gp.marginal_likelihood import prior_covariance
from softcombi_gui.models.related import fit_prior_fitness
from softcombi_gui.search.kernels.survival import describe
from softcombi_gui.search.moves import fresh, untried
from softcombi_gui.search.steps import Score, SearchStep
from softcombi_gui.strategies.choosers import FixedColumns
from softcombi_gui.strategies.main_effects import separating
from softcombi_gui.strategies.request import SPREADS, Proposal
from softcombi_gui.strategies.strategy import StrategyContext

FOLLOWS_PRIOR = "Promising, by the related work or your hunches"
N_LEADERS = 30  # the best candidates for each place, which the live view shows


def filling_space(context: StrategyContext) -> Job[Proposal]:
    """A generation that is spread over the space, and that tells the main effects apart if it has the runs to."""
    encoding = KernelEncoding(compile_design(context.history.design), tuning=context.tuning)
    prior_fitness = yield from fit_prior_fitness(context.history, encoding, context.tuning)
    chooser = SpaceFillingChooser(context, encoding, prior_fitness)
    recipes = yield from context.batch.fill(chooser)
    if not (prior_fitness or context.batch.is_restricted):
        recipes = yield from separating(context, recipes, chooser.earlier, chooser.typical)
    reasons = [FOLLOWS_PRIOR if key in chooser.following_prior else SPREADS for key in recipe_keys(recipes)]
    return Proposal(recipes, reasons=reasons)


class SpaceFillingChooser:
    """A `Chooser` that greedily lowers the maximum mean discrepancy between the generation and the whole space."""

    def __init__(self, context: StrategyContext, encoding: KernelEncoding, prior_fitness: Score | None) -> None:
        self.space = context.space
        self.rng = context.rng
        self.size = context.size
        self.tuning = tuning = context.tuning
        history = context.history
        self._encode = encoding
        self._prior_fitness = prior_fitness
        self.following_prior: set[bytes] = set()  # the keys of the recipes that it picked for their prior fitness
        self._covariance = prior_covariance(self._encode.structure, tuning)
        references = context.batch.sample(tuning.n_herding_references)
        drawn = context.batch.sample(tuning.n_herding_candidates + 2 * self.size)
        self.typical = np.vstack([references, drawn])
        self.earlier = history.recipes[history.states != "withdrawn"][-tuning.n_herding_candidates :]
        self._references = self._points(references)
        self._chosen = list(self._points(self.earlier))
        self._candidates = fresh(drawn, history.tried)
        self._rows = {key: row for row, key in enumerate(recipe_keys(self._candidates))}
        self._candidate_points = points = self._points(self._candidates)
        # One matrix product is many times faster than a row for each pick.
        self._gram = self._covariance.between(points, points)
        self._attraction = self._attraction_of(points)
        self._repulsion = self._repulsion_of(points)
        self._promise = self._promise_of(self._candidates)
        self._unlisted: list[Floats] = []  # chosen points that are no candidates, and not yet in `_repulsion`
        # The terms of the squared discrepancy: the kernel's mean within the references, and its sums over the chosen.
        self._within_references = float(self._attraction_of(self._references).mean())
        earlier = self._points(self.earlier)
        self._total_attraction = float(self._attraction_of(earlier).sum())
        self._total_kernel = float(self._covariance.between(earlier, earlier).sum())
        self._steps = 0

    def choose(self, fixed: FixedColumns | None, tried: set[bytes]) -> Job[Floats | None]:
        if fixed or np.isinf(self._repulsion).all():
            candidates = self._more_candidates(fixed, tried)
            points = self._points(candidates)
            attraction = self._attraction_of(points)
            repulsion = self._repulsion_of(points)
            promise = self._promise_of(candidates)
        else:
            if self._unlisted:
                self._repulsion += self._covariance.between(self._candidate_points, np.array(self._unlisted)).sum(
                    axis=1
                )
                self._unlisted = []
            candidates = self._candidates
            attraction = self._attraction
            repulsion = self._repulsion
            promise = self._promise
        if not len(candidates):
            return None
        follows_prior = self._steps < self.tuning.prior_knowledge_share * self.size
        scores = promise * follows_prior + attraction - repulsion / (len(self._chosen) + 1)
        best = np.argmax(scores)
        leaders = np.argsort(-scores)[:N_LEADERS]
        yield self._progress(candidates[leaders[np.isfinite(scores[leaders])]], attraction[best], repulsion[best])
        recipe: Floats = candidates[best]
        if follows_prior and promise[best] > 0:
            self.following_prior.update(recipe_keys(recipe[None]))
        return recipe

    def update(self, recipe: Floats) -> None:
        row = self._rows.get(recipe_keys(recipe[None])[0])
        point = self._points(recipe[None]) if row is None else self._candidate_points[row : row + 1]
        if row is None or self._unlisted or np.isinf(self._repulsion[row]):
            self._total_kernel += 2 * self._repulsion_of(point)[0]
            self._total_attraction += self._attraction_of(point)[0]
        else:
            self._total_kernel += 2 * self._repulsion[row]
            self._total_attraction += self._attraction[row]
        self._chosen.append(point[0])
        if row is None:
            self._unlisted.append(point[0])
        else:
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

    def _promise_of(self, recipes: Recipes) -> Floats:
        if not self._prior_fitness:
            return np.zeros(len(recipes))
        return self.tuning.prior_knowledge_weight * self._prior_fitness(recipes)

    def _repulsion_of(self, points: Floats) -> Floats:
        """Each point's kernel sum with the chosen, plus half its variance."""
        chosen = np.reshape(self._chosen, (len(self._chosen), points.shape[1]))
        return np.asarray(self._covariance.between(points, chosen).sum(axis=1) + self._covariance.variance(points) / 2)

    def _attraction_of(self, points: Floats) -> Floats:
        """Each point's mean kernel with the references."""
        return np.asarray(self._covariance.between(points, self._references).mean(axis=1))

    def _progress(self, leaders: Recipes, attraction: float, repulsion: float) -> Progress:
        """The cover with the next pick: how much of one random recipe's discrepancy from the space is gone."""
        count = len(self._chosen) + 1
        within_chosen = (self._total_kernel + 2 * repulsion) / count**2
        squared = within_chosen - 2 * (self._total_attraction + attraction) / count + self._within_references
        of_one = self._covariance.variance(self._references[:1])[0] - self._within_references
        cover = 100 * (1 - np.sqrt(np.clip(squared / max(of_one, 1e-12), 0, 1)))
        self._steps += 1
        figures = describe(self.space.factors, leaders, np.array([cover]))
        step = SearchStep("Spread", self._steps, len(self._candidates), *figures, quantity="Cover of the design (%)")
        step = replace(step, search="Spreading", population=leaders)
        return Progress("Choosing the generation", min(self._steps - 1, self.size), self.size, step)
