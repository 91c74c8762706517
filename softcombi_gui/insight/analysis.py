"""The analyses of one state of a campaign, each computed on first use and then cached."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.experiments.history import History, Prediction
from softcombi_gui.insight import best, effects, outlook
from softcombi_gui.insight.aims import Aim
from softcombi_gui.insight.anova.polynomial import Polynomial
from softcombi_gui.insight.drift import with_block_covariate
from softcombi_gui.insight.findings import Findings, find
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.formula_model import fit_direct_model
from softcombi_gui.insight.observations import Observations
from softcombi_gui.insight.perturbation import legalised, random_recipes
from softcombi_gui.insight.relaxation import with_fixed_factors_freed
from softcombi_gui.insight.winners_curse import envelope, fit_noisy_model
from softcombi_gui.jobs import Job, remembered
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import Surrogate, can_learn, fit_response_models, fit_surrogate
from softcombi_gui.models.terms import Terms

T = TypeVar("T")
Fit = Callable[[History, ModelSpec, int], Job[Surrogate]]


class JobCache:
    """Caches the results of jobs that ran to their end. It takes no lock, so a cancelled job blocks nothing."""

    def __init__(self) -> None:
        self._results: dict[Hashable, list[Any]] = {}

    def once(self, key: Hashable, job: Callable[[], Job[T]]) -> Job[T]:
        return remembered(self._results.setdefault(key, []), job)


class SharedModel(JobCache):
    """Fits the surrogate of a history once, for the analyses of all its aims."""

    def __init__(self, history: History, spec: ModelSpec, seed: int, fit: Fit = fit_surrogate) -> None:
        super().__init__()
        self._fit = fit
        self.history = history
        self.spec = spec
        self.seed = seed

    def surrogate(self) -> Job[Surrogate | None]:
        if not can_learn(self.history):
            return None
        return (yield from self.once("model", lambda: self._fit(self.history, self.spec, self.seed)))

    def noisy_surrogate(self, surrogate: Surrogate) -> Job[Surrogate]:
        """The second model of `winners_curse.py`."""
        return self.once("noisy", lambda: fit_noisy_model(surrogate, self.seed))

    @cached_property
    def for_effects(self) -> "SharedModel":
        """The model that importance is judged by. It keeps generations apart, and sees factors that are now fixed."""
        history = with_block_covariate(with_fixed_factors_freed(self.history))
        return self if history is self.history else SharedModel(history, self.spec, self.seed, fit_response_models)


class Analysis(JobCache):
    """The analyses of one aim."""

    def __init__(self, model: SharedModel, aim: Aim) -> None:
        super().__init__()
        self.model = model
        self.aim = aim
        self.observations = Observations(model.history, aim)

    @cached_property
    def findings(self) -> Findings:
        return find(self.observations)

    def polynomial(self, terms: Terms | None = None, blocks: str | None = None) -> Polynomial:
        return Polynomial(self.observations, terms, blocks)

    def forecast(self) -> Job[Forecast | None]:
        def job() -> Job[Forecast | None]:
            model = self.model
            if len(self.observations) < 3 or (surrogate := (yield from model.surrogate())) is None:
                return None
            direct = yield from fit_direct_model(self.observations, surrogate, model.spec, model.seed)
            return Forecast(self.observations, surrogate, model.seed, direct)

        return self.once("forecast", job)

    def interval_after_selection(self, forecast: Forecast, recipes: Recipes) -> Job[Prediction]:
        """The true values of recipes that are picked, or ranked, by how good they look."""

        def job() -> Job[Forecast]:
            if forecast.direct:
                direct = yield from fit_noisy_model(forecast.direct, forecast.seed)
                return replace(forecast, direct=direct)
            return replace(forecast, surrogate=(yield from self.model.noisy_surrogate(forecast.surrogate)))

        noisy = yield from self.once("noisy", job)
        return envelope(forecast.interval(recipes), noisy.interval(recipes))

    def ranking(self) -> Job[pd.DataFrame]:
        def job() -> Job[pd.DataFrame]:
            observations = self.observations
            places = observations.order[: best.MOST_RANKED]
            estimate = None
            if forecast := (yield from self.forecast()):
                estimate = yield from self.interval_after_selection(forecast, observations.recipes[places])
            return best.ranking(observations, places, estimate)

        return self.once("ranking", job)

    def reference(self) -> Job[Floats]:
        """The legal recipe that curves, maps and sliders start from: the best so far."""
        observations = self.observations
        ranking = yield from self.ranking()
        if not len(ranking):
            return np.asarray(random_recipes(observations.space)[0])
        return np.asarray(
            legalised(observations.space, observations.recipes[ranking.index[:1]], np.random.default_rng(0))[0]
        )

    def predicted_best(self, forecast: Forecast) -> Job[Floats]:
        """The legal recipe of which the model expects most."""
        return (yield from self.once("favourite", lambda: best.search_model(forecast))).best

    def importance(self) -> Job[pd.DataFrame]:
        """There must be enough results for a `forecast`."""

        def job() -> Job[pd.DataFrame]:
            adjusted = Analysis(self.model.for_effects, self.aim)
            forecast = yield from adjusted.forecast()
            assert forecast is not None
            same_design = adjusted.observations.design is self.observations.design
            return (yield from effects.importance(forecast, (self if same_design else adjusted).findings))

        return self.once("importance", job)

    def outlook(self, size: int) -> Job[outlook.Outlook]:
        forecast = yield from self.forecast()
        return (yield from self.once(size, lambda: outlook.outlook(self.observations, forecast, self.findings, size)))
