"""A campaign's model: what it expects of any recipe, for every response and objective."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.cores import row_blocks, single_threaded_blas
from softcombi_gui.design.objectives import gain, objective_values
from softcombi_gui.design.space import compile_design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History, Prediction
from softcombi_gui.jobs import Job
from softcombi_gui.models.calibration import widening
from softcombi_gui.models.features import Features
from softcombi_gui.models.gp.encoding import Coordinates
from softcombi_gui.models.gp.process import Posterior, fit_gaussian_process
from softcombi_gui.models.nuisances import nuisance_blocks
from softcombi_gui.models.response_model import ResponseModel, fit_belief
from softcombi_gui.models.spec import ModelSpec

FEWEST_RESULTS = 3
WARINESS = 2.3  # standard deviations below the mean result
DRAWS = 200
BLOCK = 2048
Moments = Mapping[str, tuple[Floats, Floats]]  # for each response, latent means and variances


def can_learn(history: History) -> bool:
    """Whether there are enough results to say something of each response that the objectives and limits use."""
    counts = [
        int(np.count_nonzero(history.usable & ~np.isnan(history.outcomes[name])))
        for name in history.design.decisive_responses
    ]
    return min([*counts, int(history.usable.sum())]) >= FEWEST_RESULTS


@dataclass(frozen=True, eq=False)
class Surrogate:
    history: History
    encode: Callable[[Recipes], Floats]
    beliefs: Mapping[str, ResponseModel]  # by response; none for one that has hardly been measured
    failure: Callable[[Recipes], Floats] | None = None  # the chance that a run fails, once one has

    def predict(self, recipes: Recipes) -> dict[str, Prediction]:
        """What a measurement would show, by outcome."""
        moments = self._moments(recipes)
        noisy = {name: (mean, variance + self.beliefs[name].noise) for name, (mean, variance) in moments.items()}
        return self._predictions(recipes, noisy, self._widening)

    def left_out(self) -> dict[str, Prediction]:
        """As `predict`, for each row of the history as though it had not been measured; NaN where it was not."""
        moments = {}
        for name, belief in self.beliefs.items():
            mean, variance = np.full((2, len(self.history)), np.nan)
            known = self.history.usable & ~np.isnan(self.history.outcomes[name])
            mean[known], variance[known] = belief.left_out
            moments[name] = mean, variance
        return self._predictions(self.history.recipes, moments, {})

    def belief(self, recipes: Recipes, outcome: str | None = None) -> tuple[Floats, Floats]:
        """The median and standard deviation of the noise-free outcome, or of the fitness for None."""
        middle, low, high = self._quantiles(recipes, self._moments(recipes), outcome, 1.0)
        return middle, (high - low) / 2

    def fitness(self, recipes: Recipes) -> Floats:
        """The expected fitness, as a score for a search."""
        return self.outcome(recipes, {name: mean for name, (mean, _) in self._moments(recipes).items()}, None)

    def draws(self, recipes: Recipes, count: int, rng: np.random.Generator, outcome: str | None = None) -> Floats:
        """(count, recipes): what the noise-free outcome may be, with the recipes' errors correlated as they are."""
        latent = {}
        with single_threaded_blas():
            for name, view in self.views(recipes).items():
                strengths, axes = np.linalg.eigh(self.beliefs[name].covariance(view, view))
                spread = rng.standard_normal((count, len(recipes))) * np.sqrt(np.maximum(strengths, 0))
                latent[name] = view.mean + spread @ axes.T
        return self.outcome(recipes, latent, outcome)

    def views(self, recipes: Recipes) -> dict[str, Posterior]:
        points = self.encode(recipes)
        return {name: belief.view(points) for name, belief in self.beliefs.items()}

    def responses(self, latent: Mapping[str, Floats]) -> dict[str, Floats]:
        """Latent values as responses, within what is physically possible."""
        found = {}
        for name, values in latent.items():
            low, high = self._possible[name]
            found[name] = self.beliefs[name].warp.value(values)
            if low > -np.inf or high < np.inf:
                found[name] = np.clip(found[name], low, high)
        return found

    def gains(self, recipes: Recipes, responses: Mapping[str, Floats]) -> list[Floats]:
        design = self.history.design
        return [gain(aim, objective_values(design, aim, recipes, responses)) for aim in design.objectives]

    def outcome(self, recipes: Recipes, latent: Mapping[str, Floats], name: str | None) -> Floats:
        """An outcome, or the fitness for None, from latent values of shape (..., recipes)."""
        design = self.history.design
        responses = self.responses(latent)
        shape = np.broadcast_shapes((len(recipes),), *(values.shape for values in latent.values()))
        if name is None:
            values = sum(
                part * weight for part, weight in zip(self.gains(recipes, responses), self.history.weights, strict=True)
            )
        elif name in design.response_names:
            values = responses.get(name, np.nan)
        else:
            values = objective_values(design, design.objectives[design.objective_names.index(name)], recipes, responses)
        return np.broadcast_to(values, shape).copy()

    @cached_property
    def _widening(self) -> dict[str, float]:
        return {name: widening(self.history, name) for name in self.history.design.outcome_names}

    @cached_property
    def _possible(self) -> dict[str, tuple[float, float]]:
        return {
            response.name: (
                -np.inf if response.min is None else float(response.min),
                np.inf if response.max is None else float(response.max),
            )
            for response in self.history.design.responses
        }

    def _moments(self, recipes: Recipes) -> Moments:
        with single_threaded_blas():
            parts = [
                {name: np.array([view.mean, view.variance]) for name, view in self.views(recipes[rows]).items()}
                for rows in row_blocks(len(recipes), BLOCK) or [slice(0)]
            ]
        joined = {name: np.hstack([part[name] for part in parts]) for name in self.beliefs}
        return {name: (both[0], both[1]) for name, both in joined.items()}

    def _predictions(self, recipes: Recipes, moments: Moments, widenings: Mapping[str, float]) -> dict[str, Prediction]:
        design = self.history.design
        reach = float(ndtri(0.95))
        names = [name for name in design.outcome_names if name in self.beliefs or name not in design.response_names]
        return {
            name: Prediction(*self._quantiles(recipes, moments, name, reach * widenings.get(name, 1))) for name in names
        }

    def _quantiles(self, recipes: Recipes, moments: Moments, name: str | None, reach: float) -> Floats:
        """The outcome's middle, and its quantiles `reach` standard deviations below and above."""
        if name is not None and name in moments:
            mean, variance = moments[name]
            return self.outcome(recipes, {name: mean + np.outer([0, -reach, reach], np.sqrt(variance))}, name)
        # A formula is sampled, at the same evenly spread deviates each time.
        rng = np.random.default_rng(0)
        evenly = ndtri((np.arange(DRAWS) + 0.5) / DRAWS) * reach / 1.5
        deviates = {response: np.append(0, rng.permutation(evenly))[:, None] for response in moments}
        found = np.empty((3, len(recipes)))
        for rows in row_blocks(len(recipes), BLOCK):
            latent = {n: mean[rows] + deviates[n] * np.sqrt(variance[rows]) for n, (mean, variance) in moments.items()}
            values = np.atleast_2d(self.outcome(recipes[rows], latent, name))
            ordered = np.sort(values, axis=0)
            last = np.maximum(np.isfinite(values).sum(axis=0) - 1, 0)
            low, high = np.take_along_axis(ordered, np.rint(np.outer(ndtr([-1.5, 1.5]), last)).astype(int), 0)
            found[:, rows] = values[0], np.fmin(low, values[0]), np.fmax(high, values[0])
        return found


def fit_surrogate(history: History, spec: ModelSpec | None = None, seed: int = 0, wary: bool = False) -> Job[Surrogate]:
    """A model of each response, from all the usable results.

    A `wary` one, for choosing recipes, expects little of a mixture that is unlike any tried: most are poor, and there
    are too many to try them out of hope.
    """
    if not can_learn(history):
        raise SoftCombiError(f"A model needs at least {FEWEST_RESULTS} results.", "Load more results first.")
    spec = spec or ModelSpec()
    space = compile_design(history.design)
    rng = np.random.default_rng(seed)
    blocks = nuisance_blocks(history)
    features = Features(space)
    coordinates = Coordinates(space, [block.shape[1] for block in blocks])

    def encode(recipes: Recipes) -> Floats:
        if spec.kind == "automatic":
            return coordinates(recipes)
        return np.pad(features(recipes), ((0, 0), (0, coordinates.padding)))

    points = encode(history.recipes)
    if blocks:
        points[:, -coordinates.padding :] = np.hstack(blocks)
    beliefs: dict[str, ResponseModel] = {}
    with single_threaded_blas():
        for name in history.design.response_names:
            rows = history.usable & ~np.isnan(history.outcomes[name])
            known = points[rows]
            values = history.outcomes[name][rows]
            fitness = history.fitness[rows]
            if len(values) < FEWEST_RESULTS:
                continue
            if spec.kind == "automatic":
                expected = -WARINESS * _leaning(values, fitness) if wary and space.mixed.any() else 0
                beliefs[name] = yield from fit_gaussian_process(
                    coordinates.structure, known, values, fitness, rng, expected
                )
            else:
                beliefs[name] = yield from fit_belief(spec, seed, features.names, name, known, values)
        failure = yield from _fit_failure(history, rng)
    return Surrogate(history, encode, beliefs, failure)


def _leaning(values: Floats, fitness: Floats) -> float:
    """1 where more of a response has gone with more fitness, and -1 where less has."""
    known = ~np.isnan(fitness)
    return float(np.sign((values[known] - values[known].mean()) @ fitness[known])) if known.any() else 0.0


def _fit_failure(history: History, rng: np.random.Generator) -> Job[Callable[[Recipes], Floats] | None]:
    failed = (history.states == "failed") & ~history.excluded
    if not failed.any():
        return None
    rows = failed | history.usable
    coordinates = Coordinates(compile_design(history.design))
    labels = failed[rows].astype(float)
    process = yield from fit_gaussian_process(
        coordinates.structure, coordinates(history.recipes[rows]), labels, labels, rng
    )

    def chance(recipes: Recipes) -> Floats:
        view = process.view(coordinates(recipes))
        edge = process.warp.latent(np.array([0.0, 1.0])).mean()
        # Between a success and a failure the process is too sure where the edge is; its mean there is a fairer chance.
        unsure = ndtr((view.mean - edge) / np.sqrt(view.variance + process.noise))
        return np.asarray(np.clip(process.warp.value(view.mean), unsure, 1))

    return chance
