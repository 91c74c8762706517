"""An individual's fitness in the classic strategy: measured where it has been, and else predicted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from softcombi_gui.arrays import Floats, Ints, Recipes
from softcombi_gui.cores import row_blocks
from softcombi_gui.design.cost import known_values
from softcombi_gui.design.objectives import gain, within_limits
from softcombi_gui.experiments.history import History, Prediction, recipe_keys
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.dataset import TooFewResults
from softcombi_gui.models.surrogate import can_learn, fit_surrogate
from softcombi_gui.search.steps import Score, scored
from softcombi_gui.strategies.classic.network import kept_network
from softcombi_gui.strategies.classic.settings import ClassicSettings
from softcombi_gui.strategies.strategy import StrategyContext

NO_MODEL = "There are too few results for a model, so this generation was bred without one."
EQUAL_WEIGHTS = (
    "The classic strategy follows one fitness, in which the objectives count equally. Guided seeks the whole front."
)


class Predictor(Protocol):
    """A `Surrogate`, or the thesis's one network."""

    def predict(self, recipes: Recipes) -> Mapping[str, Prediction]: ...


@dataclass(eq=False)
class FitnessEvaluator:
    """Gives individuals their fitness. Missing a limit comes below all that meet it, and failing lower still."""

    history: History
    model: Predictor | None = None
    memory: Mapping[str, Any] = field(default_factory=dict)  # of the model, for the next generation
    too_few: bool = False

    @property
    def remarks(self) -> list[str]:
        return [NO_MODEL] * self.too_few + [EQUAL_WEIGHTS] * self.history.design.seeks_front

    def evaluating(self, recipes: Recipes) -> Job[Floats]:
        """The fitness of each recipe. With no model, one that was never measured gets the median."""
        fitness = np.array([self._measured.get(key, np.nan) for key in recipe_keys(recipes)])
        unknown = np.flatnonzero(np.isnan(fitness))
        for block in row_blocks(len(unknown), 512):
            rows = unknown[block]
            fitness[rows] = scored(self._predicted, recipes[rows]) if self.model else np.nanmedian(self._results)
            yield Progress("Breeding")
        return fitness

    def anchor_score(self, fitness: Floats) -> Score:
        """What rates the crossover's anchors. With no model they count as fit as the population's best."""
        return self._predicted if self.model else lambda anchors: np.full(len(anchors), fitness.max())

    def alias(self, recipes: Recipes, rows: Ints) -> None:
        """Give these repaired recipes the results of the history's `rows`, which were not quite legal."""
        for key, result in zip(recipe_keys(recipes), self._results[rows].tolist(), strict=True):
            self._measured.setdefault(key, result)

    def _predicted(self, recipes: Recipes) -> Floats:
        assert self.model
        design = self.history.design
        nothing = np.full(len(recipes), np.nan)
        made = self.model.predict(recipes)
        values = {name: made[name].value if name in made else nothing for name in design.outcome_names}
        values |= known_values(design, recipes)
        gains = [gain(aim, values[name]) for name, aim in zip(design.objective_names, design.objectives, strict=True)]
        fitness = (np.column_stack(gains) * self.history.weights).sum(axis=1)
        return np.asarray(fitness - self._span * ~within_limits(design, values))

    @cached_property
    def _span(self) -> float:
        return float(np.ptp(self.history.fitness[self.history.ranking])) or 1.0

    @cached_property
    def _results(self) -> Floats:
        history = self.history
        results = history.fitness - self._span * ~history.meets_limits
        return np.where(
            (history.states == "failed") & ~history.excluded, np.nanmin(results) - self._span / 100, results
        )

    @cached_property
    def _measured(self) -> dict[bytes, float]:
        """By the recipe as planned, which is how the population knows it. Replicates are averaged."""
        rows = np.flatnonzero(~np.isnan(self._results))
        results = dict[bytes, list[float]]()
        for key, result in zip(recipe_keys(self.history.planned[rows]), self._results[rows].tolist(), strict=True):
            results.setdefault(key, []).append(result)
        return {key: sum(values) / len(values) for key, values in results.items()}


def fit_evaluator(context: StrategyContext, settings: ClassicSettings) -> Job[FitnessEvaluator]:
    """Train or retrain the model, for a history with some results."""
    history = context.history
    spec = context.model
    rng = context.rng
    memory = context.memory.get("model", {})
    if not settings.use_model:
        return FitnessEvaluator(history, memory=memory)
    # A transferred network is retrained on all the results, where it is tested against starting from nothing.
    if settings.retraining == "afresh" or spec.start:
        if not can_learn(history):
            return FitnessEvaluator(history, too_few=True)
        return FitnessEvaluator(history, (yield from fit_surrogate(history, spec, context.model_seed)))
    try:
        return FitnessEvaluator(
            history, *(yield from kept_network(history, spec, settings.retraining == "keep-better", rng, memory))
        )
    except TooFewResults:
        return FitnessEvaluator(history, too_few=True)
