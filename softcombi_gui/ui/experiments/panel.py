"""The panel: the table with its filters, and the ways in and out of it."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QItemSelectionModel, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from softcombi_gui.ui.experiments.actions import ExperimentMenu
from softcombi_gui.ui.experiments.adding import AddRecipeDialog
from softcombi_gui.ui.experiments.exporting import ExportDialog
from softcombi_gui.ui.experiments.filters import FilterBar
from softcombi_gui.ui.experiments.history_dialog import HistoryDialog
from softcombi_gui.ui.experiments.listing import ExperimentListing, listing_of
from softcombi_gui.ui.experiments.model import CellTexts
from softcombi_gui.ui.experiments.table import ExperimentTable
from softcombi_gui.ui.importing.flow import enter_cells, load_results
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import STRETCH, Empty, button, column, holding, label, page, row, tool_button
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.wording import counted, listed

HINT_DELAY_MS = 700
TYPING_SECONDS = 3


class ExperimentsPanel(QWidget):
    """The table of experiments, kept in step with the session's history and selection."""

    def __init__(self, session: Session, filters: FilterBar, table: ExperimentTable) -> None:
        super().__init__()
        self._session = session
        self._listing: ExperimentListing | None = None
        self._syncing = False
        self._typing_until = 0.0
        self.notices = Notices()
        self.filters = filters
        self.table = table
        self.menu = ExperimentMenu(session, self.notices, self)
        self.selected = button(
            "Selected", role="menu", tip="Mark the selected experiments as failed, withdraw, exclude or repeat them."
        )
        self.selected.setMenu(self.menu)
        self.count = label(role="muted")
        self.undo = tool_button("undo", "Undo the last step, such as an import", self._undo)
        history = tool_button("history", "History of changes", self.show_history)
        self.curves = button("Curves", self.show_curves, "curve", tip="Plot the points behind the results.")
        self.curves.hide()
        tools = row(self.filters, STRETCH, self.count, self.curves, self.selected, self.undo, history, gap=8)
        self._content = holding(column(tools, (self.table, 1)))
        self._empty = Empty(
            "flask",
            "No experiments yet",
            "Let SoftCombi propose the first generation. If you have earlier results, load them first, and it will "
            "start from what they show.",
            button("Go to Optimise", lambda: session.show_panel("Optimise"), "arrow-right"),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(self._content)
        self._stack.addWidget(self._empty)
        self.add = button(
            "Add a recipe…", self.add_recipe, "plus", tip="An idea of your own. It starts from the selected row."
        )
        self.export = button("Export sheet…", self.export_sheet, "export", tip="A spreadsheet for the bench.")
        self.load = button(
            "Load results…", self.load_results, "import", "primary", "A filled-in sheet, or earlier data."
        )
        purpose = "Type or paste results into the highlighted cells, or load the sheet that the lab filled in."
        actions = (self.add, self.export, self.load)
        self.setLayout(page("Experiments", purpose, self.notices, (self._stack, 1), actions=actions))

        self.setFocusProxy(self.table)
        self._hint_timer = QTimer(self, interval=HINT_DELAY_MS, singleShot=True)
        self._hint_timer.timeout.connect(self._look_for_outliers)
        self.filters.changed.connect(self._apply_filters)
        self.table.experiments.entered.connect(self._enter)
        self.table.table_pasted.connect(self._enter_table)
        self.table.refused.connect(self.notices.failure)
        self.table.selectionModel().selectionChanged.connect(self._publish_selection)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(lambda at: self.menu.popup(self.table.viewport().mapToGlobal(at)))
        session.opened.connect(self._reset)
        session.changed.connect(self._refresh)
        session.selection_changed.connect(self._follow_selection)

    @staticmethod
    def parts(_: Session) -> Iterator[QWidget]:
        yield FilterBar()
        yield ExperimentTable()

    def load_results(self, path: Path | None = None) -> None:
        if path := path or dialogs.open_path(self, "Load results", dialogs.SHEETS):
            self.notices.clear("failure")
            load_results(self._session, self, path)

    def export_sheet(self) -> None:
        ExportDialog(self._session, self).open()

    def add_recipe(self) -> None:
        rows = self.table.selected_rows()
        start = self._listing.history.recipes[rows[0]] if rows and self._listing else None
        AddRecipeDialog(self._session, self, start).open()

    def show_history(self) -> None:
        HistoryDialog(self._session, self).open()

    def show_curves(self) -> None:
        from softcombi_gui.ui.experiments.curves import CurvesDialog

        (self.findChild(CurvesDialog) or CurvesDialog(self._session, self)).show()

    def find_experiment(self) -> None:
        self.filters.search.setFocus()
        self.filters.search.selectAll()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self._follow_selection()

    def _reset(self) -> None:
        self._listing = None
        self.table.experiments.clear()
        self.table.sortByColumn(-1, Qt.SortOrder.AscendingOrder)
        self.notices.clear()
        self.filters.reset()

    def _refresh(self) -> None:
        history = self._session.history
        earlier = self._listing
        if self.isVisible() and history is not None and not (earlier and earlier.history is history):
            self._stack.setCurrentWidget(self._content if len(history) else self._empty)
            self._session.quick(lambda: listing_of(history, earlier), self._show)

    def _show(self, listing: ExperimentListing) -> None:
        before = self._listing
        self._listing = listing
        self.filters.list_generations(listing)
        self.curves.setVisible(any(response.against for response in listing.history.design.responses))
        # While results are being typed, no row moves away from under the cursor.
        typing = self.table.editing or time.perf_counter() < self._typing_until
        if not (typing and self.table.experiments.update(listing)):
            self._apply_filters()
        if not before or len(before.history) < len(listing.history):
            self.table.fit_columns()
            awaiting = np.flatnonzero(listing.history.states[self.table.table.rows] == "pending")
            if len(awaiting) and not self._session.selection:
                self.table.scrollTo(self.table.table.index(int(awaiting[0]), 0), self.table.ScrollHint.PositionAtTop)
        self._hint_timer.start()

    def _apply_filters(self) -> None:
        if not (listing := self._listing):
            return
        rows = self.filters.rows(listing)
        model = self.table.experiments
        current = self.table.currentIndex()
        headers = model.headers
        place = (current.row(), current.column())
        model.show(listing, listing.in_use(rows) if self.filters.hide_unused.isChecked() else listing.columns, rows)
        if model.headers != headers:
            self.table.fit_columns()
        self._select(self._session.selection)
        self.table.selectionModel().setCurrentIndex(model.index(*place), QItemSelectionModel.SelectionFlag.NoUpdate)
        total = counted(len(rows), "experiment")
        self.count.setText(total if rows.all() else f"{rows.sum():,} of {total}")

    def _enter(self, cells: CellTexts, decimal: str) -> None:
        self._typing_until = time.perf_counter() + TYPING_SECONDS
        self.notices.clear("failure")
        model = self.table.experiments
        rows: dict[int, dict[str, str]] = {}
        for (at, column_at), text in cells.items():
            rows.setdefault(at, {"id": model.value(at, 0)})[model.shown[column_at].name] = text
        frame = pd.DataFrame(list(rows.values()), dtype=object)
        enter_cells(self._session, self, frame.where(frame.notna(), None), decimal)

    def _enter_table(self, block: list[list[str]], decimal: str) -> None:
        self.notices.clear("failure")
        table = pd.DataFrame([[text or None for text in line] for line in block], dtype=object)
        enter_cells(self._session, self, table[1:].set_axis(table.iloc[0], axis=1), decimal)

    def _undo(self) -> None:
        if campaign := self._session.campaign:
            self.notices.clear("failure")
            self._session.change(campaign.undo, self._session.say, self.notices.failure)

    def _publish_selection(self) -> None:
        if self._listing and not self._syncing:
            self._syncing = True
            self._session.select(self._listing.history.ids[self.table.selected_rows()])
            self._syncing = False
        self.selected.setEnabled(bool(self._session.selection))

    def _follow_selection(self) -> None:
        if self.isVisible() and self._listing and not self._syncing:
            chosen = self._session.selection
            history = self._listing.history
            if not chosen <= set(history.ids[self.table.table.rows]):
                self.filters.reset()
            self._select(chosen)

    def _select(self, ids: frozenset[str]) -> None:
        if self._listing:
            self._syncing = True
            self.table.select_rows(row for row, name in enumerate(self._listing.history.ids) if name in ids)
            self._publish_selection()
            self._syncing = False

    def _look_for_outliers(self) -> None:
        if (campaign := self._session.campaign) and self.isVisible():
            self._session.quick(
                lambda: campaign.insight().finding_outliers(), self._show_outliers, self.notices.failure, slow=True
            )

    def _show_outliers(self, outliers: pd.DataFrame) -> None:
        self.table.experiments.hints = {(found.id, found.response): found.hint for found in outliers.itertuples()}
        self.table.experiments.repaint()
        ids = list(dict.fromkeys(outliers["id"]))
        self.notices.clear("outliers")
        if ids:
            why = outliers["hint"].iloc[0] if len(outliers) == 1 else "Point at a marked result to see why."
            text = f"Worth a second look: {listed(ids)}. {why}"
            self.notices.warning("outliers", text, button("Select", lambda: self._session.select(ids), role="link"))
