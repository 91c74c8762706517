"""The tab for the safe operating window."""

from collections.abc import Sequence
from functools import partial

from softcombi_gui.campaign.concluding import CONFIRMATION_RUNS
from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.views.view import View
from softcombi_gui.insight.views.window import window_factors, window_view
from softcombi_gui.jobs import Job
from softcombi_gui.ui.insight.page import Task
from softcombi_gui.ui.insight.pickers import Pickers
from softcombi_gui.ui.insight.viewing import ViewPage
from softcombi_gui.ui.kit.widgets import STRETCH, button, row
from softcombi_gui.ui.runtime.session import Session


class WindowPage(ViewPage):
    """The robust recipe and the maps around it, with a button to confirm it."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.two = Pickers("Map of", 2)
        self.two.changed.connect(self.reload)
        tip = "Select a setting or an element in the design, and fill in its Tolerance"
        tolerances = button(
            "State tolerances in the design", lambda: session.show_panel("Design"), role="link", tip=tip
        )
        self.confirm = button(f"Add {CONFIRMATION_RUNS} confirmation runs", self._confirm, "repeat")
        self.content.layout().insertLayout(0, row(self.two, STRETCH, tolerances, self.confirm))  # type: ignore[union-attr]
        self.splitter.setSizes([1500, 450])

    def task(self) -> Task:
        return partial(_window, self.two.chosen)

    def receive(self, result: tuple[View, list[str], list[str]]) -> None:  # type: ignore[override]
        view, factors, two = result
        self.two.offer([factors], two)
        super().receive(view)

    def _confirm(self) -> None:
        if campaign := self.session.campaign:
            work = partial(campaign.confirm, of=self.aim)
            self.session.change(work, lambda ids: self.session.say(f"Added {', '.join(ids)}"), self.notices.failure)


def _window(two: Sequence[str], insight: Insight, aim: str | None) -> Job[tuple[object, ...]]:
    """The user's choice of factors holds as long as the design allows it."""
    analysis = insight.analysis(aim)
    columns = insight.history.design.columns
    names = list(columns)
    if not (two and set(two) <= set(names)):
        two = [names[column] for column in (yield from window_factors(analysis))]
    return (yield from window_view(analysis, [columns[name] for name in two])), names, two
