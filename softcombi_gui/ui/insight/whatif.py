"""What if: sliders that keep a recipe legal, with its prediction as they move."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QWidget

from softcombi_gui.arrays import Floats
from softcombi_gui.charts.chart import Chart
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.formatting import probability_text, significant_text
from softcombi_gui.insight.perturbation import legalised
from softcombi_gui.insight.views.common import NO_MODEL
from softcombi_gui.insight.views.whatif import standing_chart
from softcombi_gui.insight.whatif import WhatIf, nearest_legal, trial
from softcombi_gui.jobs import Job
from softcombi_gui.ui.insight.page import Task, TopicPage
from softcombi_gui.ui.insight.sliders import Sliders
from softcombi_gui.ui.kit.widgets import STRETCH, button, card, column, holding, label, row, scrolling
from softcombi_gui.ui.runtime.session import Session


class WhatIfContext(NamedTuple):
    """The analysis and model that the page predicts from, and the best recipe so far."""

    analysis: Analysis
    forecast: Forecast | None
    best: Floats


class WhatIfPage(TopicPage):
    """The What if tab: a slider for each factor, and the prediction for the recipe that they make."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.context: WhatIfContext | None = None
        self.sliders: Sliders | None = None
        self.trial: WhatIf | None = None
        self._anchor: tuple[int, Floats] | None = None  # the factor being moved, and the recipe before it was
        self._trying = False
        self._next: Callable[[], Floats] | None = None
        self.from_best = button("Best so far", self._start_from_best, role="link")
        self.from_model = button("The model's best", self._start_from_model, role="link")
        self.from_selected = button("Selected experiment", self._start_from_selected, role="link")
        starts = row(label("Start from", "muted"), self.from_best, self.from_model, self.from_selected, STRETCH)
        self.area = scrolling(QWidget())
        self.recipe = label(role="heading", wrap=True)
        self.reason = label(role="muted", wrap=True)
        self.prediction = label(wrap=True)
        self.send = button("Send to the next generation", self._send, "flask")
        answer = card(self.recipe, self.reason, self.prediction, row(self.send, STRETCH))
        right = column(answer, (self.add_plot(), 1))
        self.content = holding(row((card(starts, (self.area, 1)), 6), (right, 5)))
        self.body.addWidget(self.content)

    def task(self) -> Task:
        return _context

    def receive(self, result: WhatIfContext) -> None:
        self.context = result
        space = result.analysis.observations.space
        if self.sliders is None or self.sliders.space.design != space.design:
            self.sliders = Sliders(space)
            self.trial = None
            self.sliders.moved.connect(self._move)
            self.sliders.setProperty("role", "scrolled")
            self.area.setWidget(self.sliders)
        self.from_model.setEnabled(result.forecast is not None)
        self._start(result.best if self.trial is None else self.trial.recipe)

    @property
    def busy(self) -> bool:
        return super().busy or self._trying

    def show_selection(self) -> None:
        super().show_selection()
        self.from_selected.setEnabled(len(self.session.selection) == 1)

    def _start_from_best(self) -> None:
        assert self.context is not None
        self._start(self.context.best)

    def _start_from_model(self) -> None:
        assert self.context is not None and self.context.forecast is not None
        work = partial(self.context.analysis.predicted_best, self.context.forecast)
        self.session.quick(work, self._start, self.notices.failure, slow=True)

    def _start_from_selected(self) -> None:
        assert self.history is not None
        for recipe in self.history.recipes[np.isin(self.history.ids, list(self.session.selection))][:1]:
            self._start(recipe)

    def _start(self, recipe: Floats) -> None:
        assert self.sliders is not None
        space = self.sliders.space
        self._anchor = None
        self._try(lambda: legalised(space, recipe[None], np.random.default_rng(0))[0])

    def _move(self, place: int, wish: float) -> None:
        """Each move starts from the same recipe, so that what gave way comes back when the slider does."""
        if self.sliders is None or self.trial is None:
            return
        if self._anchor is None or self._anchor[0] != place:
            self._anchor = place, self.trial.recipe
        self._try(partial(nearest_legal, self.sliders.space, self._anchor[1], place, wish, self.sliders.locked))

    def _try(self, recipe: Callable[[], Floats]) -> None:
        """One at a time, and then the latest: cancelling each for the next would show nothing during a drag."""
        assert self.context is not None
        self._next = recipe if self._trying else None
        if not self._trying:
            self._trying = True
            self.session.quick(partial(_tried, self.context, recipe), self._show, self.notices.failure).ended.connect(
                self._go_on
            )

    def _go_on(self) -> None:
        self._trying = False
        if self._next is not None:
            self._try(self._next)

    def _show(self, answer: tuple[WhatIfContext, WhatIf, Chart | None]) -> None:
        context, shown, chart = answer
        if context is not self.context or self.sliders is None:
            return
        self.trial = shown
        history = context.analysis.observations.history
        if self._next is None:
            self.sliders.show_recipe(shown.recipe)
        lines = [
            f"{name}: {significant_text(value[0])} {history.design.unit_of(name)}".strip()
            + f"  ({significant_text(low[0])} to {significant_text(high[0])})"
            for name, (value, low, high) in shown.predictions.items()
        ]
        if lines and history.design.limits:
            lines.append(f"Chance of meeting the limits: {probability_text(shown.probability_feasible)}")
        self.recipe.setText(shown.text)
        self.reason.setText(f"The recipe of {shown.known_as}" if shown.known_as else shown.reason)
        self.prediction.setText("\n".join(["Predicted, with 90% intervals:", *lines]) if lines else NO_MODEL)
        self.send.setText("Repeat it in the next generation" if shown.known_as else "Send to the next generation")
        if chart:
            self.plots[0].show_experiments(chart, history)
        self.plots[0].setVisible(chart is not None)
        self.body.setCurrentWidget(self.content)
        self.show_selection()

    def _send(self) -> None:
        if self.session.campaign and self.trial:
            work = partial(self.session.campaign.add, self.trial.recipe, upcoming=True)
            self.session.change(work, self._sent, self.notices.failure)

    def _sent(self, new_id: str) -> None:
        self.session.say(f"Added {new_id} to the next generation")


def _context(insight: Insight, aim: str | None) -> Job[WhatIfContext]:
    analysis = insight.analysis(aim)
    return WhatIfContext(analysis, (yield from analysis.forecast()), (yield from analysis.reference()))


def _tried(context: WhatIfContext, recipe: Callable[[], Floats]) -> tuple[WhatIfContext, WhatIf, Chart | None]:
    observations = context.analysis.observations
    forecast = context.forecast
    made = trial(observations, forecast, recipe())
    return context, made, standing_chart(observations, forecast, made) if forecast else None
