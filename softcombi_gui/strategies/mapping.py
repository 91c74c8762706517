"""A generation for a design with no objective: each recipe lowers the model's mean variance over the space most.

This is greedy integrated variance reduction (Cohn, 1996), summed over the responses.
"""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import Job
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
        self._chosen = history.recipes[history.states == "pending"][-MOST_PICKS:]
        self._references = surrogate.posteriors(context.batch.sample(N_REFERENCES))
        self._weights = {name: _weights(surrogate, name, each) for name, each in self._references.items()}
        self._pool = context.batch.sample(N_CANDIDATES)
        if not context.batch.is_listed:
            extremes = extreme_recipes(context.space, self._pool[: N_CANDIDATES // 4], context.rng)
            self._pool = np.vstack([self._pool, extremes])
        self._pool = fresh(self._pool, history.tried)
        self._pool_posteriors = self._posteriors(self._pool)

    def choose(self, fixed: FixedColumns | None, tried: set[bytes]) -> Job[Floats | None]:
        yield from ()
        space = self._context.space
        rng = self._context.rng
        is_open = np.array([key not in tried for key in recipe_keys(self._pool)], bool)
        if fixed or not is_open.any():
            if fixed:
                candidates = fresh(fixed.candidates(space, rng, N_FIXED_CANDIDATES, self._pool[:0]), tried)
            else:
                candidates = untried(space, N_FIXED_CANDIDATES, rng, tried)
            if not len(candidates):
                return None
            return np.asarray(candidates[self._scores(candidates, self._posteriors(candidates)).argmax()])
        return np.asarray(self._pool[np.where(is_open, self._scores(self._pool, self._pool_posteriors), -1).argmax()])

    def update(self, recipe: Floats) -> None:
        self._chosen = np.vstack([self._chosen, recipe])

    def _posteriors(self, recipes: Recipes) -> dict[str, tuple[Posterior, Floats]]:
        """By response, the posterior and its (references, recipes) covariance."""
        return {
            name: (posterior, self._surrogate.models[name].covariance(self._references[name], posterior))
            for name, posterior in self._surrogate.posteriors(recipes).items()
        }

    def _scores(self, recipes: Recipes, posteriors: dict[str, tuple[Posterior, Floats]]) -> Floats:
        chosen = self._surrogate.posteriors(self._chosen) if len(self._chosen) else {}
        scores = np.zeros(len(recipes))
        for name, model in self._surrogate.models.items():
            removed = _variance_removed(model, self._references[name], chosen.get(name), *posteriors[name])
            scores += self._weights[name] @ removed
        if self._surrogate.failure_probability:  # a run that fails tells nothing
            scores *= 1 - self._surrogate.failure_probability(recipes)
        return scores


def _weights(surrogate: Surrogate, name: str, references: Posterior) -> Floats:
    """By reference, what turns latent variance into a share of the response's variance (the delta method)."""
    sds = np.sqrt(np.maximum(references.variance, JITTER))
    low, high = surrogate.responses({name: references.mean + np.outer([-1, 1], sds)})[name]
    return np.asarray(((high - low) / 2 / sds) ** 2 / (np.var([low, high]) or 1) / len(sds))


def _variance_removed(
    model: ResponseModel, references: Posterior, chosen: Posterior | None, candidates: Posterior, covariance: Floats
) -> Floats:
    """(references, candidates): the latent variance that each candidate removes, after the `chosen`."""
    noise = model.noise_variance + JITTER * (1 + references.variance.mean())
    variance = candidates.variance
    if chosen is not None:
        root = cholesky(model.covariance(chosen, chosen) + noise * np.eye(len(chosen.mean)), lower=True)
        of_candidates = solve_triangular(root, model.covariance(chosen, candidates), lower=True)
        of_references = solve_triangular(root, model.covariance(chosen, references), lower=True)
        covariance = covariance - of_references.T @ of_candidates
        variance = np.maximum(variance - (of_candidates**2).sum(axis=0), 0)
    return np.asarray(covariance**2 / (variance + noise))
