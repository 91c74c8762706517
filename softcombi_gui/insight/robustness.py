"""The operating window: what to expect of a recipe whose settings stray by their tolerances.

Each setting strays evenly and independently within its tolerance. Expectations over that are taken on one centred Latin
hypercube, the same for all recipes (common random numbers), so that maps are smooth and a search has a fixed target.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.nodes.factors import Element
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.typed import column_of
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.best import described
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.perturbation import legalised, random_recipes
from softcombi_gui.jobs import Job, Progress, map_progress
from softcombi_gui.numerals import parse_text
from softcombi_gui.search.genetic import GeneticSettings, evolve
from softcombi_gui.search.steps import scoring_once

Tolerances = Mapping[str, Any]  # by factor, in its unit

CHANCE = "chance of meeting the limits (%)"
STRAYS = 32
SCREENED = 200
SEARCHERS = 12  # of the best measured, and as many of the best random recipes
SEARCH = GeneticSettings.model_validate({"generations": 30, "mutation_probability": 0.6})
SAFE = 0.95  # a greater chance of meeting the limits earns nothing more
LEAST_SHARE = 0.01  # of its setting, which is left of what cannot be negative


def tolerances_of(design: Design, given: Tolerances | None = None) -> Floats:
    """For each factor, the tolerance that is given, or else the design's, or else 0."""
    found = np.array([float(one.tolerance or 0) if isinstance(one, Element) else 0.0 for one in design.factors])
    for name, value in (given or {}).items():
        column = column_of(design, name)
        if not isinstance(design.factors[column], Element):
            raise SoftCombiError("A choice cannot stray.", "Give tolerances for amounts and settings only.", name)
        found[column] = _tolerance(name, value)
    return found


def _tolerance(name: str, value: Any) -> float:
    typed = parse_text(str(value).removeprefix("±"))
    if not (typed.is_plain and 0 <= typed.value < np.inf):
        raise SoftCombiError(f"The tolerance is '{value}'.", "Give a number from 0 up, in the factor's unit.", name)
    return typed.value


def tolerance_texts(design: Design, tolerances: Floats) -> list[str]:
    """Such as "Temperature ±5 °C", for each factor that has a tolerance."""
    stated = [(factor.name, size) for factor, size in zip(design.factors, tolerances, strict=True) if size]
    return [f"{name} ±{number_text(size)} {design.unit_of(name)}".strip() for name, size in stated]


@dataclass(frozen=True, eq=False)
class RobustForecast:
    """A forecast that allows for settings that stray."""

    forecast: Forecast
    tolerances: Floats

    @cached_property
    def offsets(self) -> Floats:
        """(strays, factors)."""
        count = STRAYS if self.tolerances.any() else 1
        strata = 2 * (np.arange(count) + 0.5) / count - 1
        table = np.tile(strata[:, None], len(self.tolerances))
        return np.asarray(self.forecast.rng().permuted(table, axis=0) * self.tolerances)

    def strayed(self, recipes: Recipes) -> Recipes:
        """(strays × recipes, factors). What is absent stays so, and a compound keeps its total."""
        space = self.forecast.observations.space
        moved = recipes + self.offsets[:, None] * space.present(recipes)
        moved = np.where(space.low >= 0, np.maximum(moved, LEAST_SHARE * recipes), moved)
        is_balance = np.array([isinstance(one, Element) and one.balance for one in space.design.factors])
        for top in np.unique(space.factors["top"][space.mixed]):
            members = space.factors["top"] == top
            total = recipes[:, members].sum(axis=1, keepdims=True)
            # A balance makes up the difference as far as it can, and the rest is shared in proportion.
            excess = moved[..., members].sum(axis=2, keepdims=True) - total
            moved[..., members & is_balance] = np.maximum(moved[..., members & is_balance] - excess, 0)
            moved[..., members] *= total / np.maximum(moved[..., members].sum(axis=2, keepdims=True), 1e-300)
        return np.asarray(moved.reshape(-1, space.width))

    def values(self, recipes: Recipes) -> Floats:
        """(strays, recipes): the aim's estimate."""
        return self.forecast.mean(self.strayed(recipes)).reshape(-1, len(recipes))

    def chance(self, recipes: Recipes) -> Floats:
        """The probability that the true responses meet every limit."""
        chances = self.forecast.probability_feasible(self.strayed(recipes))
        return np.asarray(chances.reshape(-1, len(recipes)).mean(axis=0))

    def score(self, recipes: Recipes) -> Floats:
        """The mean gain, less a penalty for being likely to miss a limit."""
        observations = self.forecast.observations
        shortfall = np.log(np.clip(self.chance(recipes), 1e-12, SAFE) / SAFE)
        return np.asarray(observations.aim.gain(self.values(recipes)).mean(axis=0) + observations.span * shortfall)

    def summary(self, recipes: Recipes) -> pd.DataFrame:
        """The aim on average and at its worst while the settings stray, and the chance of meeting the limits."""
        observations = self.forecast.observations
        aim = observations.aim
        values = self.values(recipes)
        worst = values[aim.gain(values).argmin(axis=0), np.arange(len(recipes))]
        table = pd.DataFrame({f"average {aim.name}": values.mean(axis=0), f"worst {aim.name}": worst})
        return table.assign(**{CHANCE: 100 * self.chance(recipes)}) if observations.design.limits else table

    def frame(self, recipes: Recipes) -> pd.DataFrame:
        """The recipes, their predictions as set, and their `summary`."""
        return pd.concat([described(self.forecast, recipes), self.summary(recipes)], axis=1)


def robust_recipe(analysis: Analysis, robust: RobustForecast) -> Job[Floats]:
    """The legal recipe with the best `score`, by a genetic search."""

    def job() -> Job[Floats]:
        observations = analysis.observations
        space = observations.space
        rng = robust.forecast.rng()
        nominal = yield from analysis.predicted_best(robust.forecast)
        near = legalised(space, observations.recipes[observations.order[:SEARCHERS]], rng)
        far = random_recipes(space)[:SCREENED]
        score = scoring_once(robust.score)
        start = np.vstack([nominal, near, far[np.argsort(-score(far), kind="stable")[:SEARCHERS]]])
        search = evolve(space, score, start, rng, SEARCH)
        found = yield from map_progress(search, lambda step: Progress("Searching the model", step.done, step.total))
        return found.best

    return analysis.once(("robust", robust.tolerances.tobytes()), job)


def robust_forecast(analysis: Analysis, given: Tolerances | None = None) -> Job[RobustForecast | None]:
    """None while there are too few results for a model."""
    tolerances = tolerances_of(analysis.observations.design, given)
    forecast = yield from analysis.forecast()
    return RobustForecast(forecast, tolerances) if forecast else None
