"""Everything that is worked out about one state of a campaign, each part once and only when asked for."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats
from softcombi_gui.experiments.history import History
from softcombi_gui.insight import best, effects, outlook
from softcombi_gui.insight.aims import Aim
from softcombi_gui.insight.changing import legalised, random_recipes
from softcombi_gui.insight.evidence import Evidence
from softcombi_gui.insight.findings import Findings, find
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.jobs import Job
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import Surrogate, can_learn, fit_surrogate

T = TypeVar("T")


class Memo:
    """The results of jobs that ran to their end. It takes no lock, so a cancelled job holds up nothing."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}

    def once(self, key: Hashable, job: Callable[[], Job[T]]) -> Job[T]:
        if key not in self._results:
            self._results[key] = yield from job()
        result: T = self._results[key]
        return result


class Learning(Memo):
    """The model of a history, which all its aims share."""

    def __init__(self, history: History, spec: ModelSpec, seed: int) -> None:
        super().__init__()
        self.history = history
        self.spec = spec
        self.seed = seed

    def surrogate(self) -> Job[Surrogate | None]:
        if not can_learn(self.history):
            return None
        return (yield from self.once("model", lambda: fit_surrogate(self.history, self.spec, self.seed)))


class Analysis(Memo):
    """The analyses of one aim."""

    def __init__(self, learning: Learning, aim: Aim) -> None:
        super().__init__()
        self.learning = learning
        self.aim = aim
        self.evidence = Evidence(learning.history, aim)

    @cached_property
    def findings(self) -> Findings:
        return find(self.evidence)

    def forecast(self) -> Job[Forecast | None]:
        surrogate = (yield from self.learning.surrogate()) if len(self.evidence) > 2 else None
        return Forecast(self.evidence, surrogate, self.learning.seed) if surrogate else None

    def ranking(self) -> Job[pd.DataFrame]:
        def job() -> Job[pd.DataFrame]:
            return best.ranking(self.evidence, (yield from self.forecast()))

        return self.once("ranking", job)

    def reference(self) -> Job[Floats]:
        """The legal recipe that curves, maps and sliders start from: the best so far."""
        evidence = self.evidence
        ranking = yield from self.ranking()
        if not len(ranking):
            return np.asarray(random_recipes(evidence.space)[0])
        return np.asarray(legalised(evidence.space, evidence.recipes[ranking.index[:1]], np.random.default_rng(0))[0])

    def favourite(self, forecast: Forecast) -> Job[Floats]:
        """The legal recipe of which the model expects most."""
        return (yield from self.once("favourite", lambda: best.peaks(forecast))).best

    def importance(self, forecast: Forecast) -> Job[pd.DataFrame]:
        return self.once("importance", lambda: effects.importance(forecast, self.findings))

    def outlook(self, size: int) -> Job[outlook.Outlook]:
        forecast = yield from self.forecast()
        return (yield from self.once(size, lambda: outlook.outlook(self.evidence, forecast, self.findings, size)))
