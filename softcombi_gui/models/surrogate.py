"""A campaign's surrogate: an independent model of each response, and the objectives computed from those.

`fit_surrogate` chooses each response's link and screens its wild values (`preparation.py`), encodes the recipes as the
kind of model wishes (by default `gp/encoding.py`), appends the nuisances (`nuisances.py`), fits each response (by
default `gp/process.py`) and then the failures (`failure.py`).

A design is the search space with its aims, and a recipe a point in it. A "gain" is an objective signed so that larger
is better, and the "fitness" is the weighted sum of the gains. A latent value is warp(link(response)).
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import ndtr, ndtri

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.cores import row_blocks, single_threaded_blas
from softcombi_gui.design.objectives import gain, objective_values
from softcombi_gui.design.space import compile_design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History, Prediction, recipe_keys
from softcombi_gui.jobs import Job, remembered
from softcombi_gui.models.calibration import interval_widening
from softcombi_gui.models.failure import fit_failure_model
from softcombi_gui.models.kind import Encoding, ModelKind, TrainingSet
from softcombi_gui.models.nuisances import nuisance_blocks
from softcombi_gui.models.preparation import PreparedResults, good_side, prepare
from softcombi_gui.models.response_model import Posterior, ResponseModel, posterior_mean
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.tuning import TUNING, Tuning

FEWEST_RESULTS = 3
FORMULA_SAMPLES = 200
SAMPLED_SDS = 1.5  # the quantile that is read off the samples: further out they are too few
BLOCK = 2048

Moments = Mapping[str, tuple[Floats, Floats]]  # for each response, latent means and variances


def can_learn(history: History) -> bool:
    """Whether enough different recipes have a result for each response that the objectives and limits use."""
    known = [history.has_result(name) for name in history.design.decisive_responses]
    return all(_has_enough(history, rows) for rows in [history.usable, *known])


def _has_enough(history: History, rows: Flags) -> bool:
    """Repeats of one recipe say nothing of how the others differ."""
    return len(set(recipe_keys(history.planned[rows]))) >= FEWEST_RESULTS


@dataclass(frozen=True, eq=False)
class Surrogate:
    """What is expected of any recipe. An "outcome" is a response or an objective by name, or None for the fitness."""

    results: PreparedResults
    encode: Encoding
    points: Floats  # the history's recipes encoded, with their nuisances
    models: Mapping[str, ResponseModel]  # by response; none for one that has hardly been measured
    failure_probability: Callable[[Recipes], Floats] | None = None  # mishaps aside; None until a run has failed
    tuning: Tuning = TUNING

    @property
    def history(self) -> History:
        return self.results.history

    def predict(self, recipes: Recipes) -> dict[str, Prediction]:
        """What a measurement would show, by outcome, with calibrated intervals."""
        with_noise = {
            name: (mean, variance + self.models[name].noise_variance)
            for name, (mean, variance) in self._moments(recipes).items()
        }
        return self._predictions(recipes, with_noise, self._widenings)

    def leave_one_out(self) -> dict[str, Prediction]:
        """For each row of the history, the prediction from the other rows; NaN where it has no result.

        The hyperparameters are those of the full fit, and the intervals are not widened.
        """
        moments = {}
        for name, model in self.models.items():
            mean, variance = np.full((2, len(self.history)), np.nan)
            known = self.history.has_result(name)
            mean[known], variance[known] = model.leave_one_out
            moments[name] = mean, variance
        return self._predictions(self.history.recipes, moments, {})

    def median_and_sd(self, recipes: Recipes, outcome: str | None = None) -> tuple[Floats, Floats]:
        """The noise-free outcome at the posterior mean, and half the width of its central 68% interval."""
        median, low, high = self._quantiles(recipes, self._moments(recipes), outcome, 1.0)
        return median, (high - low) / 2

    def fitness(self, recipes: Recipes) -> Floats:
        """The fitness at the posterior mean, as a score for a search."""
        return self.at_mean(recipes, None)

    def at_mean(self, recipes: Recipes, outcome: str | None) -> Floats:
        """An outcome at the posterior mean, which needs no variance and no sampling."""
        means = {name: np.empty(len(recipes)) for name in self.models}
        with single_threaded_blas():
            for rows in row_blocks(len(recipes), BLOCK):
                points = self.encode(recipes[rows])
                for name, model in self.models.items():
                    means[name][rows] = posterior_mean(model, points)
        return self.outcome(recipes, means, outcome)

    def draws(self, recipes: Recipes, count: int, rng: np.random.Generator, outcome: str | None = None) -> Floats:
        """(count, recipes): samples of the noise-free outcome from the joint posterior."""
        latent = {}
        with single_threaded_blas():
            for name, posterior in self.posteriors(recipes).items():
                eigenvalues, eigenvectors = np.linalg.eigh(self.models[name].covariance(posterior, posterior))
                scaled = rng.standard_normal((count, len(recipes))) * np.sqrt(np.maximum(eigenvalues, 0))
                latent[name] = posterior.mean + scaled @ eigenvectors.T
        # An objective that is computed from the recipe alone has no latent values to give it a shape.
        return np.broadcast_to(self.outcome(recipes, latent, outcome), (count, len(recipes))).copy()

    def posteriors(self, recipes: Recipes) -> dict[str, Posterior]:
        points = self.encode(recipes)
        return {name: model.posterior(points) for name, model in self.models.items()}

    def responses(self, latent: Mapping[str, Floats]) -> dict[str, Floats]:
        """Latent values as responses, within what is physically possible."""
        found = {}
        for name, values in latent.items():
            low, high = self._bounds[name]
            found[name] = self.results.links[name].inverse(self.models[name].warp.value(values))
            if low > -np.inf or high < np.inf:
                found[name] = np.clip(found[name], low, high)
        return found

    def latent(self, response: str, values: Floats) -> Floats:
        """The inverse of `responses`, for one of them."""
        return self.models[response].warp.latent(self.results.links[response](values))

    def gains(self, recipes: Recipes, responses: Mapping[str, Floats]) -> list[Floats]:
        """Each objective, turned so that larger is better."""
        design = self.history.design
        return [gain(each, objective_values(design, each, recipes, responses)) for each in design.objectives]

    def outcome(self, recipes: Recipes, latent: Mapping[str, Floats], name: str | None) -> Floats:
        """An outcome from latent values of shape (..., recipes)."""
        design = self.history.design
        responses = self.responses(latent)
        shape = np.broadcast_shapes((len(recipes),), *(values.shape for values in latent.values()))
        if name is None:
            weighted = zip(self.gains(recipes, responses), self.history.weights, strict=True)
            values = sum(part * weight for part, weight in weighted)
        elif name in design.response_names:
            values = responses.get(name, np.nan)
        else:
            values = objective_values(design, design.objectives[design.objective_names.index(name)], recipes, responses)
        return np.broadcast_to(values, shape).copy()

    @cached_property
    def _widenings(self) -> dict[str, float]:
        links = self.results.links
        return {name: interval_widening(self.history, name, link, self.tuning) for name, link in links.items()}

    @cached_property
    def _bounds(self) -> dict[str, tuple[float, float]]:
        return {response.name: response.bounds for response in self.history.design.responses}

    @cached_property
    def _latent_bounds(self) -> dict[str, Floats]:
        with np.errstate(invalid="ignore"):
            ends = {name: self.latent(name, np.array(self._bounds[name])) for name in self.models}
        return {name: np.where(np.isfinite(self._bounds[name]), ends[name], self._bounds[name]) for name in ends}

    def _moments(self, recipes: Recipes) -> Moments:
        """In blocks, because a whole `Posterior` has a column for each training point."""
        blocks = []
        with single_threaded_blas():
            for rows in row_blocks(len(recipes), BLOCK) or [slice(0)]:
                posteriors = self.posteriors(recipes[rows])
                blocks.append({name: np.array([each.mean, each.variance]) for name, each in posteriors.items()})
        joined = {name: np.hstack([block[name] for block in blocks]) for name in self.models}
        return {name: (both[0], both[1]) for name, both in joined.items()}

    def _predictions(self, recipes: Recipes, moments: Moments, widenings: Mapping[str, float]) -> dict[str, Prediction]:
        design = self.history.design
        z = float(ndtri(0.95))
        names = [name for name in design.outcome_names if name in self.models or name not in design.response_names]
        return {
            name: Prediction(*self._quantiles(recipes, moments, name, z * widenings.get(name, 1))) for name in names
        }

    def _quantiles(self, recipes: Recipes, moments: Moments, name: str | None, z: float) -> Floats:
        """(3, recipes): the outcome at the posterior mean, and quantiles `z` standard deviations below and above."""
        # A mean beyond a bound is put on it, or the whole interval might be clipped to one point.
        moments = {n: (np.clip(mean, *self._latent_bounds[n]), variance) for n, (mean, variance) in moments.items()}
        if name is not None and name in moments:
            mean, variance = moments[name]
            return self.outcome(recipes, {name: mean + np.outer([0, -z, z], np.sqrt(variance))}, name)
        # A formula is sampled on one fixed Latin hypercube. That has too few points for tail quantiles, so the deviates
        # are scaled by z / 1.5 and the quantiles are read at ±1.5 SD. This is exact only for a linear formula.
        rng = np.random.default_rng(0)
        strata = ndtri((np.arange(FORMULA_SAMPLES) + 0.5) / FORMULA_SAMPLES) * z / SAMPLED_SDS
        deviates = {response: np.append(0, rng.permutation(strata))[:, None] for response in moments}
        found = np.empty((3, len(recipes)))
        for rows in row_blocks(len(recipes), BLOCK):
            latent = {n: mean[rows] + deviates[n] * np.sqrt(variance[rows]) for n, (mean, variance) in moments.items()}
            samples = np.atleast_2d(self.outcome(recipes[rows], latent, name))
            last_defined = np.maximum(np.isfinite(samples).sum(axis=0) - 1, 0)
            ranks = np.rint(np.outer(ndtr([-SAMPLED_SDS, SAMPLED_SDS]), last_defined)).astype(int)
            low, high = np.take_along_axis(np.sort(samples, axis=0), ranks, 0)
            found[:, rows] = samples[0], np.fmin(low, samples[0]), np.fmax(high, samples[0])
        return found


def fit_surrogate(
    history: History, spec: ModelSpec | None = None, seed: int = 0, tuning: Tuning = TUNING
) -> Job[Surrogate]:
    """A model of each response and of the failures. Every prediction that a user sees comes from this.

    The latest is kept, so that a proposal, the changes to it and the analyses share one fit.
    """
    settings = spec or ModelSpec()

    def job() -> Job[Surrogate]:
        surrogate = yield from fit_response_models(history, settings, seed, tuning)
        space = compile_design(history.design)
        with single_threaded_blas():
            risk = yield from fit_failure_model(space, history, np.random.default_rng(seed), tuning)
        return replace(surrogate, failure_probability=risk)

    return (yield from remembered(_cache_slot((history, settings.model_dump_json(), seed, tuning)), job))


def fit_response_models(
    history: History, spec: ModelSpec | None = None, seed: int = 0, tuning: Tuning = TUNING
) -> Job[Surrogate]:
    """A model of each response, from all the usable results, and none of the failures."""
    if not can_learn(history):
        raise SoftCombiError(
            f"A model needs at least {FEWEST_RESULTS} results, of different recipes.", "Load more results first."
        )
    kind = (spec or ModelSpec()).configured()
    space = compile_design(history.design)
    results = prepare(history, tuning) if kind.takes_link else prepare(history, tuning, with_links=False)
    nuisances = nuisance_blocks(results.trusted)
    widths = [block.shape[1] for block in nuisances]
    encode = kind.encoding(space, widths, tuning)
    names = [name for name in history.design.response_names if _has_enough(history, history.has_result(name))]
    with single_threaded_blas():
        points = np.ascontiguousarray(encode(history.recipes))
        if nuisances:
            points[:, -sum(widths) :] = np.hstack(nuisances)
        surrogate = Surrogate(results, encode, points, {}, tuning=tuning)
        models = yield from _fit_responses(surrogate, kind, dict.fromkeys(names, 0.0), seed)
    return replace(surrogate, models=models)


def with_pessimistic_prior(surrogate: Surrogate, spec: ModelSpec, seed: int = 0) -> Job[Surrogate]:
    """For choosing recipes, not for predicting: a mixture unlike any tried is expected to be poor.

    The responses that decide are fitted again, each with a prior mean on the bad side of its results.
    """
    history = surrogate.history
    kind = spec.configured()
    if not (kind.has_prior_mean and compile_design(history.design).mixed.any()):
        return surrogate
    offset = surrogate.tuning.prior_mean_offset
    prior_means = {name: -offset * good_side(history, name) for name in history.design.decisive_responses}
    moved = {name: mean for name, mean in prior_means.items() if mean}

    def job() -> Job[Surrogate]:
        with single_threaded_blas():
            models = yield from _fit_responses(surrogate, kind, moved, seed)
        return replace(surrogate, models={**surrogate.models, **models})

    return (yield from remembered(_cache_slot((surrogate, spec.model_dump_json(), seed)), job))


@lru_cache(maxsize=2)  # a surrogate, and its pessimistic form
def _cache_slot(key: Hashable) -> list[Surrogate]:
    return []


def _fit_responses(
    surrogate: Surrogate, kind: ModelKind, prior_means: Mapping[str, float], seed: int
) -> Job[dict[str, ResponseModel]]:
    results = surrogate.results
    history = results.trusted
    rng = np.random.default_rng(seed)
    models = {}
    for name, prior_mean in prior_means.items():
        rows = history.has_result(name)
        column = history.design.response_names.index(name)
        training = TrainingSet(
            response=name,
            points=surrogate.points if rows.all() else surrogate.points[rows],
            values=results.links[name](history.outcomes[name][rows]),
            known_sds=results.known_sds(name)[rows],
            fitness=history.fitness[rows],
            good_side=good_side(history, name),
            related={source.name: (source.recipes, source.responses[:, column]) for source in history.related.values()},
            prior_mean=prior_mean,
            seed=seed,
            rng=rng,
            tuning=surrogate.tuning,
        )
        models[name] = yield from kind.fit(surrogate.encode, training)
    return models
