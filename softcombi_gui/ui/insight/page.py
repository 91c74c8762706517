"""A tab of the panel. It works out its view off the GUI thread, and only while it is looked at."""

from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from softcombi_gui.arrays import Ints
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.api import Insight
from softcombi_gui.jobs import Job
from softcombi_gui.ui.insight.selectable_plot import SelectablePlot
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import GAP, Empty, column
from softcombi_gui.ui.runtime.session import Session

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign

Task = Callable[[Insight, str | None], Any]  # runs on a worker, and gives a result or a job


class TopicPage(QWidget):
    """The base of the tabs. A subclass gives the work to do in `task`, and shows its result in `receive`."""

    needs_model = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.notices = Notices()
        self.aim: str | None = None
        self.history: History | None = None  # that which is shown
        self.plots: list[SelectablePlot] = []
        self.waiting = Empty("hourglass", "Working it out…")
        self.body = QStackedWidget()
        self.body.addWidget(self.waiting)
        self.setLayout(column(self.notices, (self.body, 1), gap=8))
        self.layout().setContentsMargins(0, GAP, 0, 0)  # type: ignore[union-attr]
        self._stale = True
        session.selection_changed.connect(self.show_selection)

    def task(self) -> Task:
        raise NotImplementedError

    def receive(self, result: Any) -> None:
        raise NotImplementedError

    def renew(self, aim: str | None) -> None:
        """The campaign or the aim has changed."""
        self.aim = aim
        self._stale = True
        if self.isVisible():
            self.reload()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self.reload()
        else:
            self.show_selection()

    def reload(self) -> None:
        if (campaign := self.session.campaign) is None:
            return
        self._stale = False
        self.body.setCursor(Qt.CursorShape.BusyCursor)
        # What is on show may belong to other results, so it makes way unless the new view comes at once.
        QTimer.singleShot(400, self, self._show_waiting)
        work = partial(working, campaign, self.task(), self.aim)
        self.session.quick(work, self._arrived, self._failed, slow=self.needs_model)

    @property
    def busy(self) -> bool:
        return self.body.cursor().shape() == Qt.CursorShape.BusyCursor

    def add_plot(self) -> SelectablePlot:
        self.plots.append(SelectablePlot())
        self.plots[-1].picked.connect(self._pick)
        return self.plots[-1]

    def show_selection(self) -> None:
        if self.history is not None and self.isVisible():
            chosen = pd.Index(self.history.ids).isin(self.session.selection)
            for plot in self.plots:
                if plot.history is self.history:
                    plot.highlight(chosen)

    def _pick(self, rows: Ints, adding: bool) -> None:
        if self.history is not None:
            self.session.select({*self.history.ids[rows], *(self.session.selection if adding else ())})

    def _show_waiting(self) -> None:
        if self.busy and self.history is not self.session.history:
            self.waiting.say("Working it out…")
            self.body.setCurrentWidget(self.waiting)

    def _arrived(self, answer: tuple[History, Any]) -> None:
        self.body.unsetCursor()
        self.notices.clear("failure")
        self.history, result = answer
        self.receive(result)

    def _failed(self, error: Exception) -> None:
        self.body.unsetCursor()
        self.waiting.say("This view could not be worked out")
        self.body.setCurrentWidget(self.waiting)
        self.notices.failure(error)


def working(campaign: "Campaign", task: Task, aim: str | None) -> Job[tuple[History, Any]]:
    insight = campaign.insight()
    result = task(insight, aim if aim in insight.aims else None)
    return insight.history, (yield from result) if isinstance(result, Generator) else result
