"""A tab that shows a view: its findings, its plots and its tables."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QGridLayout, QSplitter, QTabWidget

from softcombi_gui.charts.chart import Chart
from softcombi_gui.insight.views.view import TitledTable, View
from softcombi_gui.ui.insight.page import TopicPage
from softcombi_gui.ui.kit.tables import FrameView
from softcombi_gui.ui.kit.widgets import GAP, Part, column, holding, label, row, tool_button, tooltip
from softcombi_gui.ui.runtime.session import Session

WIDEST_RECIPE = 620
_SYMBOLS = {"p", "df"}


class ViewPage(TopicPage):
    """Shows a `View`: its findings, with any controls beside them, then its plots, then its tables."""

    tables_open = True  # to begin with

    def __init__(self, session: Session, *controls: Part) -> None:
        super().__init__(session)
        self.view: View | None = None
        self.findings = label(wrap=True)
        self.findings.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.grid = QGridLayout()
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setSpacing(GAP)
        self.gallery = holding(self.grid)
        self.tabs = QTabWidget(documentMode=True, tabBarAutoHide=True)
        self.tables: list[FrameView] = []
        self.splitter = QSplitter(Qt.Orientation.Vertical)
        self.splitter.addWidget(self.gallery)
        self.splitter.addWidget(self.tabs)
        self.splitter.setSizes([1300, 700])
        self.table_toggle = tool_button("table", "Show or hide the tables")
        self.table_toggle.setCheckable(True)
        self.table_toggle.setChecked(self.tables_open)
        self.table_toggle.toggled.connect(self.tabs.setVisible)
        self.content = holding(column(row((self.findings, 1), *controls, self.table_toggle), (self.splitter, 1), gap=8))
        self.body.addWidget(self.content)
        self._steps: list[Callable[[], None]] = []
        self._echoing = False

    def receive(self, result: View) -> None:
        self.view = view = result
        if not view.charts and not view.tables:
            self.waiting.say("Nothing to show yet", " ".join(view.findings))
            self.body.setCurrentWidget(self.waiting)
            return
        self.findings.setText("\n".join(view.findings))
        tables = view.tables
        self.table_toggle.setVisible(bool(tables and view.charts))
        self.gallery.setVisible(bool(view.charts))
        self.tabs.setVisible(bool(tables) and (self.table_toggle.isChecked() or not view.charts))
        for plot in self.plots[len(view.charts) :]:
            plot.hide()
        for place in range(len(tables), self.tabs.count()):
            self.tabs.setTabVisible(place, False)
        for place in range(max(self.grid.columnCount(), 1)):
            self.grid.setColumnStretch(place, 0)
        # One plot or table at a time, so that the window stays responsive.
        self._steps = [partial(self._set_chart, place, chart) for place, chart in enumerate(view.charts)]
        self._steps += [partial(self._set_table, place, table) for place, table in enumerate(tables)]
        self._steps += [lambda: self.body.setCurrentWidget(self.content), self.show_selection]
        self._step()

    @property
    def busy(self) -> bool:
        return super().busy or bool(self._steps)

    def cell(self, place: int, chart: Chart) -> tuple[int, int, int, int]:
        """Where a plot goes in the grid: row, column, rows spanned, and its share of the width."""
        return 0, place, 1, 5 if chart.wide else 3

    def show_selection(self) -> None:
        super().show_selection()
        if self.view is None or self._echoing or self._steps or not self.isVisible():
            return
        self._echoing = True
        linked = [
            (shown, table.frame)
            for shown, table in zip(self.tables, self.view.tables, strict=False)
            if "id" in table.frame
        ]
        if linked and self.session.selection:
            self.table_toggle.setChecked(True)
            self.tabs.setCurrentWidget(linked[0][0])
        for shown, frame in linked:
            shown.select_rows(np.flatnonzero(frame["id"].isin(self.session.selection)))
        self._echoing = False

    def _step(self) -> None:
        if self._steps:
            self._steps.pop(0)()
            QTimer.singleShot(1, self, self._step)

    def _set_chart(self, place: int, chart: Chart) -> None:
        assert self.history is not None
        plot = self.plots[place] if place < len(self.plots) else self.add_plot()
        top, left, height, share = self.cell(place, chart)
        self.grid.addWidget(plot, top, left, height, 1)
        self.grid.setColumnStretch(left, share)
        plot.show_experiments(chart, self.history)
        plot.show()

    def _set_table(self, place: int, table: TitledTable) -> None:
        if place == len(self.tables):
            self.tables.append(FrameView())
            self.tabs.addTab(self.tables[place], "")
            self.tables[place].selectionModel().selectionChanged.connect(self._rows_chosen)
        self.tabs.setTabText(place, table.title)
        self.tabs.setTabToolTip(place, tooltip(table.caption))
        self.tabs.setTabVisible(place, True)
        users = {*self.history.outcomes, *self.history.design.columns} if self.history is not None else set()
        self.tables[place].set_frame(table.frame.rename(columns=lambda name: _headed(str(name), users)))
        if "recipe" in table.frame:
            longest = max(table.frame["recipe"][:50], key=len, default="")
            width = min(self.fontMetrics().horizontalAdvance(longest) + 30, WIDEST_RECIPE)
            self.tables[place].setColumnWidth(list(table.frame).index("recipe"), max(width, 90))

    def _rows_chosen(self) -> None:
        place = self.tabs.currentIndex()
        if self._echoing or self._steps or self.view is None or "id" not in (frame := self.view.tables[place].frame):
            return
        self._echoing = True
        self.session.select(frame["id"].iloc[self.tables[place].selected_rows()])
        self._echoing = False


def _headed(name: str, users: set[str]) -> str:
    """Headers start with a capital, but a symbol such as "p", or a name such as "pH", stays as it is written."""
    kept = any(name == own or name.startswith(f"{own} ") for own in users | _SYMBOLS)
    return name if kept else name[:1].upper() + name[1:]
