"""The model search, with its leaderboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QStackedWidget

from softcombi_gui.jobs import Job, Progress
from softcombi_gui.library.folder import Library
from softcombi_gui.library.sources import Source, campaign_source, table_source
from softcombi_gui.library.training import searching
from softcombi_gui.models.dataset import FEWEST
from softcombi_gui.models.selection.comparison import Comparison, compare_with_automatic
from softcombi_gui.models.selection.grid import SearchSettings
from softcombi_gui.models.selection.leaderboard import Leaderboard, SearchResult
from softcombi_gui.models.selection.successive_halving import search_models
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.sheets.reading import read_table
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.forms import Form
from softcombi_gui.ui.kit.tables import FrameModel, FrameView
from softcombi_gui.ui.kit.widgets import STRETCH, Disclosure, Empty, Part, button, column, holding, label, row
from softcombi_gui.ui.model.columns import ColumnPicker
from softcombi_gui.ui.model.errors import ErrorTable
from softcombi_gui.ui.model.tab import Tab
from softcombi_gui.ui.runtime.session import Session, Work

LIVE_ROWS = 40
REFRESH_MS = 150
TIPS = {
    "Topology": "The units in each layer, from the inputs to the outputs.",
    "Error": "The test MSE as a share of the variance: 0 is perfect, and 1 is guessing. It flatters the winner.",
    "Splits": "The 80/20 splits that it was tested on; 0 for a short trial only.",
}


class SearchTab(Tab):
    """Runs the model search on the campaign or on a plain sheet, and shows the leaderboard as it fills."""

    inspect_requested = Signal(object)  # ModelSpec

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.source = QComboBox()
        self.source.addItems(["This campaign's results", "A plain sheet"])
        self.source.setAccessibleName("Data")
        self.source.currentIndexChanged.connect(self.update_controls)
        self.open_sheet = button("Choose a sheet…", self._ask_for_sheet, "table")
        self.sheet_name = label(role="muted", wrap=True)
        self.columns = ColumnPicker()
        self.form = Form(SearchSettings)
        self.search = button("Search", self._search, "search", "primary", "Try hundreds of models, and rank them.")

        self.estimate = ErrorTable()
        self.ranking = FrameView(FrameModel(digits=3))
        self.ranking.table.tips = TIPS
        self.ranking.setAccessibleName("Leaderboard")
        self.ranking.setSelectionMode(FrameView.SelectionMode.SingleSelection)
        self.ranking.selectionModel().selectionChanged.connect(self.update_controls)
        self.use = button("Use for proposals", self._use, "check", tip="It is first compared with the automatic model.")
        self.inspect = button("Train and test", lambda: self.inspect_requested.emit(self._selected()), "scatter")
        self.name = QLineEdit(placeholderText="Name for the library")
        self.name.setMinimumWidth(170)
        self.name.textChanged.connect(self.update_controls)
        self.save = button("Save", self._save, "save", tip="Train this perceptron on all the data, and keep it.")
        self.empty = Empty("podium", "Find the model that suits your results")
        self.results = QStackedWidget()
        self.results.addWidget(self.empty)
        actions = row(self.use, self.inspect, STRETCH, self.name, self.save, gap=8)
        self.results.addWidget(holding(column((self.ranking, 1), actions)))
        data: list[Part] = [row(label("Learn from"), (self.source, 1)), self.open_sheet, self.sheet_name, self.columns]
        self.lay_out([*data, Disclosure("What to try", self.form)], [self.search], self.estimate, (self.results, 1))

        self.found: SearchResult | None = None
        self._sheet: tuple[Path, pd.DataFrame] | None = None
        self._searched_source: Callable[[], Source] | None = None
        self._on_campaign = False
        self._board: Leaderboard | None = None
        self._timer = QTimer(self, interval=REFRESH_MS, singleShot=True)
        self._timer.timeout.connect(self._show_board)
        self.reset()

    def reset(self) -> None:
        super().reset()
        self._clear_results()
        self.source.setCurrentIndex(0 if self.session.campaign else 1)
        self.update_controls()

    def update_controls(self) -> None:
        history = self.session.history
        on_sheet = self.source.currentIndex() == 1
        idle = self.task is None
        self.source.setEnabled(history is not None and idle)
        self.open_sheet.setVisible(on_sheet)
        for part in (self.sheet_name, self.columns):
            part.setVisible(on_sheet and self._sheet is not None)
        enough = history is not None and bool(history.usable.sum() >= FEWEST)
        self.search.setEnabled(idle and (self._sheet is not None if on_sheet else enough))
        hint = "Perceptrons and their rivals are ranked by how well they predict results that they have not seen."
        lack = "" if on_sheet or enough else f" That takes at least {FEWEST} results."
        self.empty.text.setText(hint + lack)
        chosen = idle and self.found is not None and bool(self.ranking.selected_rows())
        for action in (self.use, self.inspect):
            action.setEnabled(chosen and self._on_campaign)
        self.name.setEnabled(chosen and self._selected().kind == "perceptron")
        self.name.setToolTip("" if self.name.isEnabled() else "The library keeps perceptrons: select one.")
        self.save.setEnabled(self.name.isEnabled() and bool(self.name.text().strip()))

    def _selected(self) -> ModelSpec:
        assert self.found
        return self.found.leaderboard.standings[self.ranking.selected_rows()[0]].spec

    def _ask_for_sheet(self) -> None:
        if path := dialogs.open_path(self, "Choose a sheet of results", dialogs.SHEETS):
            self.notices.clear("failure")
            self.session.quick(lambda: (path, read_table(path)), self._take_sheet, self.notices.failure, slow=True)

    def _take_sheet(self, sheet: tuple[Path, pd.DataFrame]) -> None:
        self._sheet = sheet
        path, table = sheet
        self.sheet_name.setText(f"{path.name}: {len(table):,} rows")
        self.columns.set_table(table)
        self.update_controls()

    def _search(self) -> None:
        self.start(self.search, self._search_work, self._show, self._watch)

    def _search_work(self) -> Work:
        settings = self.form.value()
        campaign = self.session.campaign
        history = self.session.history
        self._clear_results()
        self._on_campaign = self.source.currentIndex() == 0
        if self._on_campaign:
            assert campaign and history
            self._searched_source = partial(campaign_source, campaign)
            return lambda: searching(history, settings, campaign.seed)
        assert self._sheet
        path, table = self._sheet
        source = self._searched_source = partial(table_source, table, *self.columns.chosen(), f"the sheet {path.name}")
        return lambda: search_models(source().data, settings)

    def _clear_results(self) -> None:
        self.found = None
        self._board = None
        self.estimate.hide()
        self.results.setCurrentWidget(self.empty)

    def _watch(self, progress: Progress) -> None:
        if isinstance(progress.detail, Leaderboard) and progress.detail is not self._board:
            self._board = progress.detail
            if not self._timer.isActive():
                self._timer.start()

    def _show_board(self) -> None:
        if self._board and not self.found:
            self.ranking.set_frame(self._board.frame(LIVE_ROWS))
            self.results.setCurrentIndex(1)

    def _show(self, found: SearchResult) -> None:
        self.ranking.set_frame(found.ranking)
        self.found = found
        self.results.setCurrentIndex(1)
        self.ranking.select_rows([0])
        self.estimate.set_frame(found.estimate.table)
        self.notices.success("best", f"{found.winner} Below, its error on results that took no part in the choice.")
        self.notices.warning("guessing", found.estimate.warning)
        if found.comparison:
            self.notices.info("comparison", str(found.comparison))

    def _use(self) -> None:
        campaign = self.session.campaign
        history = self.session.history
        assert campaign and history
        spec = self._selected()
        work = partial(compare_with_automatic, history, spec, campaign.seed)
        self.start(self.search, lambda: work, partial(self._use_if_better, spec))

    def _use_if_better(self, spec: ModelSpec, comparison: Comparison) -> None:
        if comparison.is_better:
            self.notices.success("comparison", str(comparison))
            self.choose(spec)
        else:
            anyway = button("Use it anyway", lambda: self._use_anyway(spec), role="link")
            self.notices.warning("comparison", f"{comparison} Nothing has been changed.", anyway)

    def _use_anyway(self, spec: ModelSpec) -> None:
        self.notices.clear("comparison")
        self.choose(spec)

    def _save(self) -> None:
        name = self.name.text().strip()
        spec = self._selected()
        source = self._searched_source
        assert source

        def saving() -> Job[object]:
            return Library().saving(name, source(), spec)

        self.start(
            self.save, lambda: saving, lambda _: self.notices.success("saved", f"Saved '{name}' in the library.")
        )
