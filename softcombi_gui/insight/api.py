"""What a campaign has learnt, as pandas tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats
from softcombi_gui.design.space import compile_design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.history import History
from softcombi_gui.experiments.typed import column_of, id_list
from softcombi_gui.insight import effects, elements, maps, progress
from softcombi_gui.insight.adjustable import adjustables_of
from softcombi_gui.insight.aims import aims_of
from softcombi_gui.insight.analysis import Analysis, SharedModel
from softcombi_gui.insight.best import described
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.outliers import outlier_hints
from softcombi_gui.insight.outlook import Outlook, outlook_frame, usual_size
from softcombi_gui.insight.tradeoffs import trade_offs
from softcombi_gui.insight.whatif import recipe_with
from softcombi_gui.jobs import Job, drain
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.terms import Terms


class Insight:
    """The analyses of one state of a campaign.

    `of` names an objective or a response. Left out, it is the objective, or the overall score of several.
    `low` and `high` are the ends of a 90% interval.
    """

    def __init__(self, history: History, spec: ModelSpec | None = None, seed: int = 0) -> None:
        self.history = history
        self.space = compile_design(history.design)
        self.model = SharedModel(history, spec or ModelSpec(), seed)
        self.aims = aims_of(history)
        self._analyses: dict[str, Analysis] = {}

    def progress(self, of: str | None = None) -> pd.DataFrame:
        """Every result by generation, with the best so far and what had been predicted."""
        return progress.progress(self.analysis(of).observations).reset_index(drop=True)

    def generations(self, of: str | None = None) -> pd.DataFrame:
        """Each generation's counts, best and median, and the percentage of its results within their intervals."""
        return progress.generations(self.analysis(of).observations)

    def best(self, count: int = 20, of: str | None = None) -> pd.DataFrame:
        """The best catalysts, ranked by the cautious end of the interval for their true value."""
        self.history.design.require_objective("A ranking")
        return drain(self.analysis(of).ranking()).head(count).reset_index(drop=True)

    def best_recipe(self, of: str | None = None) -> pd.DataFrame:
        """One row: the legal recipe of which the model expects most. It has an id if it has been proposed."""
        self.history.design.require_objective("Finding the best recipe")
        forecast = self._forecast(of)
        return described(forecast, drain(self.analysis(of).predicted_best(forecast))[None])

    def elements(self, of: str | None = None) -> pd.DataFrame:
        """How often each element and option occurs among the best and among all, and in what amounts."""
        analysis = self.analysis(of)
        return elements.elements(analysis.observations, analysis.findings).reset_index(drop=True)

    def pairs(self, of: str | None = None) -> pd.DataFrame:
        """The pairs that do most better, or worse, than their parts explain."""
        analysis = self.analysis(of)
        return elements.pairs(analysis.observations, analysis.findings)

    def untried(self) -> pd.DataFrame:
        """The elements, options, ranges and promising pairs that have hardly been tried."""
        return elements.untried(self.analysis().observations)

    def importance(self, of: str | None = None) -> pd.DataFrame:
        """How much each factor changes the result, from its worst setting to its best."""
        self._forecast(of)
        return drain(self.analysis(of).importance()).copy()

    def effect(self, factor: str, of: str | None = None) -> pd.DataFrame:
        """The prediction as one factor of the best recipe changes, and the others give way as the design demands."""
        adjustables = adjustables_of(self.space)
        if factor not in adjustables:
            raise SoftCombiError(f"The design has no factor '{factor}'.", suggest(str(factor), adjustables))
        return effects.effect(self._forecast(of), self._reference(of), adjustables[factor])

    def ternary(self, first: str, second: str, third: str, of: str | None = None) -> pd.DataFrame:
        """Predictions for the legal mixtures of three components, with the rest as in the best recipe."""
        columns = self._columns([first, second, third])
        if not any(set(columns) <= set(mixture) for mixture in maps.mixtures(self.space)):
            cause = f"'{first}', '{second}' and '{third}' are not all elements of one compound."
            raise SoftCombiError(cause, "Choose three that are, or use `contour` for two conditions.")
        return maps.ternary(self._forecast(of), self._reference(of), columns).frame(self.analysis(of).observations)

    def contour(self, first: str, second: str, of: str | None = None) -> pd.DataFrame:
        """Predictions for the legal settings of two factors, with the rest as in the best recipe."""
        plane = maps.contour(self._forecast(of), self._reference(of), self._columns([first, second]))
        return plane.frame(self.analysis(of).observations)

    def what_if(self, changes: Mapping[str, Any], start: str | None = None) -> pd.DataFrame:
        """One row: the best recipe, or that of the experiment `start`, so changed and kept legal, as predicted."""
        if start is not None and (start := id_list(start)[0]) not in self.history.ids:
            raise SoftCombiError(f"The campaign has no experiment '{start}'.", suggest(start, self.history.ids))
        recipe = self._reference(None) if start is None else self.history.recipes[self.history.ids == start][0]
        return described(self._forecast(None), recipe_with(self.space, recipe, changes)[None])

    def anova(self, terms: Terms | None = None, of: str | None = None, blocks: str | None = None) -> pd.DataFrame:
        """The analysis of variance of a polynomial. A term that cannot be told from others says so in its `note`.

        `terms` is "main", "interactions" or "quadratic"; left out, the fullest that the results support.
        `blocks` is "generation", "block" or a covariate; left out, the blocks of an optimal design, if it had any.
        """
        return self.analysis(of).polynomial(terms, blocks).anova()

    def coefficients(
        self, terms: Terms | None = None, of: str | None = None, blocks: str | None = None, confidence: float = 0.9
    ) -> pd.DataFrame:
        """The coefficients of that polynomial in coded units, with their intervals."""
        return self.analysis(of).polynomial(terms, blocks).coefficients(confidence)

    def equation(self, terms: Terms | None = None, of: str | None = None, blocks: str | None = None) -> str:
        """That polynomial as text, in coded units."""
        return self.analysis(of).polynomial(terms, blocks).equation()

    def fit_statistics(
        self, terms: Terms | None = None, of: str | None = None, blocks: str | None = None
    ) -> pd.DataFrame:
        """One row: its R², plain, adjusted and predicted, and the standard deviation of each error."""
        return self.analysis(of).polynomial(terms, blocks).statistics()

    def residuals(self, terms: Terms | None = None, of: str | None = None, blocks: str | None = None) -> pd.DataFrame:
        """Each result beside that polynomial's value for it."""
        return self.analysis(of).polynomial(terms, blocks).residuals()

    def pareto(self) -> pd.DataFrame:
        """The experiments by all the objectives, or by all the responses under one objective; the front first."""
        self.history.design.require_objective("A Pareto front")
        return trade_offs(self.analysis().observations).reset_index(drop=True)

    def reasons(self, generation: int | None = None) -> pd.DataFrame:
        """Why each recipe of a generation, by default the latest, was proposed, as stored with it."""
        generation = self.history.last_generation if generation is None else generation
        rows = np.flatnonzero((self.history.generations == generation) & (generation > 0))
        why = [self.history.reasons.get(name, "") for name in self.history.ids[rows]]
        texts = self.analysis().observations.texts
        return pd.DataFrame({"id": self.history.ids[rows], "recipe": texts[rows], "why": why})

    def outlook(self, size: int | None = None) -> pd.DataFrame:
        """Go on or stop: the gain to expect from another generation of `size`, with advice in words."""
        if size is not None and size < 1:
            raise SoftCombiError(f"The size is {size}.", "Give the number of experiments in a generation.")
        return outlook_frame(drain(self.outlooks(size)))

    def outliers(self) -> pd.DataFrame:
        """The results that the others make hard to believe, each with a hint."""
        return drain(self.finding_outliers()).copy()

    # What the window and the report are built on.

    def analysis(self, of: str | None = None) -> Analysis:
        name = next(iter(self.aims)) if of is None else of
        if name not in self.aims:
            raise SoftCombiError(f"The design has no objective or response '{name}'.", suggest(name, self.aims))
        if name not in self._analyses:
            self._analyses[name] = Analysis(self.model, self.aims[name])
        return self._analyses[name]

    def outlooks(self, size: int | None = None, until_go_on: bool = False) -> Job[dict[str, Outlook]]:
        """By aim, the one with most left to do first. A front is done only when its middle and each end are."""
        design = self.history.design
        found = {}
        names = [next(iter(self.aims)), *(design.objective_names if design.seeks_front else [])]
        for name in names if design.objectives else self.aims:
            found[name] = yield from self.analysis(name).outlook(size or usual_size(self.history))
            if until_go_on and found[name].verdict == "go on":
                break
        return dict(sorted(found.items(), key=lambda item: ["go on", "explore", "stop"].index(item[1].verdict)))

    def advice(self, size: int | None = None) -> Job[Outlook]:
        """The outlook that decides for the whole campaign."""
        return next(iter((yield from self.outlooks(size, until_go_on=True)).values()))

    def finding_outliers(self) -> Job[pd.DataFrame]:
        def job() -> Job[pd.DataFrame]:
            return outlier_hints(self.history, (yield from self.model.surrogate())).reset_index(drop=True)

        return self.model.once("outliers", job)

    def _forecast(self, of: str | None) -> Forecast:
        if forecast := drain(self.analysis(of).forecast()):
            return forecast
        raise SoftCombiError("There are too few results for a model.", "Record the results of a generation first.")

    def _reference(self, of: str | None) -> Floats:
        return drain(self.analysis(of).reference())

    def _columns(self, names: Sequence[str]) -> list[int]:
        if len(set(names)) < len(names):
            raise SoftCombiError("A map has the same factor twice.", "Choose different ones.")
        return [column_of(self.space.design, name) for name in names]
