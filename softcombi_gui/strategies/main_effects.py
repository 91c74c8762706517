"""Mending a first generation that has runs enough to tell every main effect apart, and yet confounds some.

Values are exchanged to raise the determinant of the information matrix (coordinate exchange for D-optimality: Meyer and
Nachtsheim, 1995), with annealing to leave local optima. It stops as soon as the effects are as well separated as in an
orthogonal design, so that ranges are not driven to their ends.
"""

from dataclasses import replace

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.features import Features
from softcombi_gui.search.kernels.survival import describe
from softcombi_gui.search.moves import fresh, is_legal, mutate
from softcombi_gui.search.steps import Picks, SearchStep, snapshot
from softcombi_gui.strategies.exchange import N_TRIALS, RIDGE, Exchange, heat_at
from softcombi_gui.strategies.strategy import StrategyContext

STAGE = "Telling the factors apart"
ORTHOGONAL = 1.03  # a variance inflation of 1, within the error of a sample of the space
MOST_SWEEPS = 120
MOST_EXCHANGES = 1500
MOST_EFFECTS = 300
MOST_FEATURES = 900
TEMPERATURE = 0.11  # at the start of each cooling, in units of the log determinant


class MainEffects:
    """The model matrix of a mean and all main effects, whitened so that its columns are orthonormal over `typical`.

    What the design itself ties together, as a compound's total does, takes no column.
    """

    def __init__(self, features: Features, typical: Recipes) -> None:
        self._features = features
        table = features(typical)
        self._centre = table.mean(axis=0)
        variances, axes = np.linalg.eigh((table - self._centre).T @ (table - self._centre) / len(table))
        kept = variances > 1e-10 * variances.max()
        self._whitening = axes[:, kept] / np.sqrt(variances[kept])
        self.count = 1 + int(kept.sum())

    def __call__(self, recipes: Recipes) -> Floats:
        return np.hstack([np.ones((len(recipes), 1)), (self._features(recipes) - self._centre) @ self._whitening])


def separating(context: StrategyContext, recipes: Recipes, earlier: Recipes, typical: Recipes) -> Job[Recipes]:
    """The generation, changed only if it and the `earlier` recipes separate the main effects poorly.

    `typical` are random recipes. Shared values, samples and repeats are kept.
    """
    earlier = fresh(earlier[is_legal(context.space, earlier)], set(recipe_keys(recipes)))
    runs = len(recipes) + len(earlier)
    features = Features(context.space)
    if not len(recipes) or len(features.names) > MOST_FEATURES:
        return recipes
    effects = MainEffects(features, typical)
    if effects.count > min(runs, MOST_EFFECTS):
        return recipes

    def mutants(recipe: Floats) -> Recipes:
        return mutate(context.space, np.tile(recipe, (N_TRIALS, 1)), context.rng)

    def inflation() -> float:
        """The mean variance of an effect, as a multiple of that in an orthogonal design of as many runs."""
        return float(exchange.inverse.diagonal().mean() * runs)

    known = effects(earlier).T @ effects(earlier) + RIDGE * np.eye(effects.count)
    exchange = Exchange(context, effects, recipes, known, mutants)
    least = inflation()
    tuning = context.tuning
    is_screening = runs - effects.count <= tuning.screening_spare_runs
    if least <= (tuning.screening_variance_inflation if is_screening else tuning.most_variance_inflation):
        return recipes
    count = min(MOST_SWEEPS * len(recipes), MOST_EXCHANGES)
    step: SearchStep | None = _step(context, recipes, least, 0)
    for done in range(count):
        exchange.change(done % len(recipes), TEMPERATURE * heat_at(done, count, len(recipes)))
        if inflation() < least:
            least = inflation()
            recipes = exchange.recipes.copy()
            step = _step(context, recipes, least, done)
        yield Progress(STAGE, done, count, step)
        step = None
        if least <= ORTHOGONAL:
            break
    yield Progress(STAGE, count, count, Picks(0, recipes))
    return recipes


def _step(context: StrategyContext, recipes: Recipes, inflation: float, done: int) -> SearchStep:
    figures = describe(context.space.factors, recipes, np.array([min(100 / inflation, 100)]))
    step = SearchStep("Exchange", done, done * N_TRIALS, *figures, quantity="Score (%)")
    return replace(step, search="Separating effects", population=snapshot(recipes))
