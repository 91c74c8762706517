"""A generation for a design with no objective: each recipe lowers the model's mean variance over the space most.

This is greedy integrated variance reduction (Cohn, 1996), summed over the responses.
"""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import Job
from softcombi_gui.models.gp.covariance import squared_norms
from softcombi_gui.models.response_model import Posterior, ResponseModel
from softcombi_gui.models.surrogate import Surrogate
from softcombi_gui.search.moves import fresh, untried
from softcombi_gui.strategies.choosers import FixedColumns
from softcombi_gui.strategies.extremes import extreme_recipes
from softcombi_gui.strategies.request import Proposal
from softcombi_gui.strategies.space_filling import filling_space
from softcombi_gui.strategies.strategy import StrategyContext

LOWERS_ERROR = "Lowers the model's error most"
N_REFERENCES = 500
N_CANDIDATES = 600
N_FIXED_CANDIDATES = 128
MOST_PICKS = 200  # each costs more than the last, and so many cover the space anyway
JITTER = 1e-6


def mapping(context: StrategyContext, surrogate: Surrogate) -> Job[Proposal]:
    """The generation, with its predictions."""
    if context.size > MOST_PICKS:
        spread = yield from filling_space(context)
        return Proposal(spread.recipes, surrogate.predict(spread.recipes), reasons=spread.reasons)
    recipes = yield from context.batch.fill(MappingChooser(context, surrogate))
    return Proposal(recipes, surrogate.predict(recipes), reasons=[LOWERS_ERROR] * len(recipes))


class MappingChooser:
    """A `Chooser` that counts the experiments in the lab, and its own picks, as if they had been measured."""

    def __init__(self, context: StrategyContext, surrogate: Surrogate) -> None:
        self._context = context
        self._surrogate = surrogate
        history = context.history
        references = surrogate.posteriors(context.batch.sample(N_REFERENCES))
        self._responses = {
            name: _Response(surrogate.models[name], posterior, _weights(surrogate, name, posterior))
            for name, posterior in references.items()
        }
        self._count_as_measured(history.recipes[history.states == "pending"][-MOST_PICKS:])
        pool = context.batch.sample(N_CANDIDATES)
        if not context.batch.is_listed:
            pool = np.vstack([pool, extreme_recipes(context.space, pool[: N_CANDIDATES // 4], context.rng)])
        self._pool = _Candidates(surrogate, self._responses, fresh(pool, history.tried))

    def choose(self, fixed: FixedColumns | None, tried: set[bytes]) -> Job[Floats | None]:
        yield from ()
        space = self._context.space
        rng = self._context.rng
        pool = self._pool
        is_open = np.array([key not in tried for key in recipe_keys(pool.recipes)], bool)
        if is_open.any() and not fixed:
            return np.asarray(pool.recipes[np.where(is_open, pool.scores(), -1).argmax()])
        if fixed:
            recipes = fresh(fixed.candidates(space, rng, N_FIXED_CANDIDATES, pool.recipes[:0]), tried)
        else:
            recipes = untried(space, N_FIXED_CANDIDATES, rng, tried)
        if not len(recipes):
            return None
        return np.asarray(recipes[_Candidates(self._surrogate, self._responses, recipes).scores().argmax()])

    def update(self, recipe: Floats) -> None:
        self._count_as_measured(recipe[None])

    def _count_as_measured(self, recipes: Recipes) -> None:
        if len(recipes):
            for name, posterior in self._surrogate.posteriors(recipes).items():
                self._responses[name].add(posterior)


class _Response:
    """One response's posterior at the references, given the chosen recipes too.

    A point's "loadings" are L⁻¹ times its covariance with the chosen, where L·Lᵀ is the covariance of their results.
    Choosing more only adds rows to them.
    """

    def __init__(self, model: ResponseModel, references: Posterior, weights: Floats) -> None:
        self.model = model
        self.references = references
        self.weights = weights
        self.noise = model.noise_variance + JITTER * (1 + references.variance.mean())
        self.reference_loadings = np.empty((0, len(weights)))
        self._chosen = references.rows(slice(0))
        self._root = np.empty((0, 0))

    def add(self, posterior: Posterior) -> None:
        self._chosen = chosen = Posterior.joined([self._chosen, posterior])
        self._root = cholesky(self.model.covariance(chosen, chosen) + self.noise * np.eye(len(chosen.mean)), lower=True)
        self.reference_loadings = self.extended(self.reference_loadings, self.references)

    def extended(self, loadings: Floats, points: Posterior) -> Floats:
        """The points' (chosen, points) loadings, from those on the first of the chosen."""
        known = len(loadings)
        rest = self.model.covariance(self._chosen.rows(slice(known, None)), points)
        rest -= self._root[known:, :known] @ loadings
        return np.vstack([loadings, solve_triangular(self._root[known:, known:], rest, lower=True)])


class _VarianceReduction:
    """The weighted variance of one response at the references that each candidate would remove."""

    def __init__(self, response: _Response, candidates: Posterior) -> None:
        self._response = response
        self._candidates = candidates
        self._scales = np.sqrt(response.weights)
        self._covariance = response.model.covariance(response.references, candidates) * self._scales[:, None]
        self._loadings = np.empty((0, len(candidates.mean)))

    def __call__(self) -> Floats:
        """Only the recipes that were chosen since the last call are worked in."""
        response = self._response
        known = len(self._loadings)
        if known < len(response.reference_loadings):
            self._loadings = response.extended(self._loadings, self._candidates)
            self._covariance -= np.dot((response.reference_loadings[known:] * self._scales).T, self._loadings[known:])
        variance = np.maximum(self._candidates.variance - squared_norms(self._loadings.T), 0)
        return np.asarray(squared_norms(self._covariance.T) / (variance + response.noise))


class _Candidates:
    """Recipes to choose among."""

    def __init__(self, surrogate: Surrogate, responses: dict[str, _Response], recipes: Recipes) -> None:
        self.recipes = recipes
        posteriors = surrogate.posteriors(recipes)
        self._reductions = [_VarianceReduction(response, posteriors[name]) for name, response in responses.items()]
        self._risks = surrogate.failure_probability(recipes) if surrogate.failure_probability else 0

    def scores(self) -> Floats:
        """The variance that each would remove. A run that fails tells nothing."""
        return np.asarray(sum(reduction() for reduction in self._reductions) * (1 - self._risks))


def _weights(surrogate: Surrogate, name: str, references: Posterior) -> Floats:
    """By reference, what turns latent variance into a share of the response's variance (the delta method)."""
    sds = np.sqrt(np.maximum(references.variance, JITTER))
    low, high = surrogate.responses({name: references.mean + np.outer([-1, 1], sds)})[name]
    return np.asarray(((high - low) / 2 / sds) ** 2 / (np.var([low, high]) or 1) / len(sds))
