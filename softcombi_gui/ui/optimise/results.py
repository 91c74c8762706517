"""The right-hand side of the panel: the plots, and under them the proposal or the details of the search."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Progress
from softcombi_gui.ui.kit.live import AnnealerPlot, DiversityPlot, FitnessPlot, LiveSearch
from softcombi_gui.ui.kit.tables import FrameView
from softcombi_gui.ui.kit.widgets import STRETCH, Empty, column, holding, row
from softcombi_gui.ui.optimise.record import RecordPlot
from softcombi_gui.ui.optimise.review import RECIPE, TESTED_AT, ProposalReview

PROPOSAL, DETAILS = range(2)


class ResultPlots(NamedTuple):
    """The plots that the pane arranges."""

    record: RecordPlot
    fitness: FitnessPlot
    diversity: DiversityPlot
    annealer: AnnealerPlot


class ResultsPane(QSplitter):
    """The plots, above the proposal or the search's details. Each part appears once it has something to show.

    `decisions` are the buttons beside a proposal, and `waiting` is shown where there is none.
    """

    def __init__(self, plots: ResultPlots, decisions: QWidget, waiting: Empty) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self._waiting = waiting
        self._drawn: tuple[History | None, ProposalReview | None] = None, None
        self._has_search = False
        self.record = plots.record
        self.fitness = plots.fitness
        self.live = LiveSearch(self, plots.fitness, plots.diversity, plots.annealer)
        self._details = holding(row((plots.diversity, 1), (plots.annealer, 1)))
        self.record.objective.activated.connect(self._draw)
        self.table = FrameView()
        self.table.setAccessibleName("Proposal")
        self.tabs = QTabBar(expanding=False)
        self.tabs.addTab("Proposal")
        self.tabs.addTab("Search details")
        self.tabs.currentChanged.connect(self._update_visibility)
        self._stack = QStackedWidget()
        for content in (waiting, self.table, self._details):
            self._stack.addWidget(content)
        self._plots = holding(row((self.record, 1), (self.fitness, 1)))
        self.addWidget(self._plots)
        self.addWidget(holding(column(row(self.tabs, STRETCH, decisions), (self._stack, 1), gap=6)))
        self.setSizes([460, 540])
        self._shown_review: ProposalReview | None = None

    def clear(self) -> None:
        self._shown_review = None
        self._has_search = False
        self.live.clear()
        self.tabs.setCurrentIndex(PROPOSAL)

    def watch(self, progress: Progress, follow: bool) -> None:
        """With `follow`, the details come to the front as the search begins."""
        begun = bool(self.live.steps)
        self.live.watch(progress)
        self._waiting.say(f"{progress.stage}…")
        if self.live.steps and not begun:
            self._has_search = True
            if follow:
                self.tabs.setCurrentIndex(DETAILS)
            self._update_visibility()

    def present(self, history: History, review: ProposalReview | None, keep_table: bool) -> None:
        """With `keep_table`, the last proposal stays in sight until the next replaces it."""
        if (history, review) != self._drawn:
            self._drawn = history, review
            self._draw()
        if review and review is not self._shown_review:
            self.table.table.decimals = review.decimals
            self.table.set_frame(review.table)
            # Long recipes give way, so that the predictions stay in sight.
            if review.draft.history.predictions:
                text_columns = [
                    at for at, header in enumerate(self.table.table.headers) if header in (RECIPE, TESTED_AT)
                ]
                for at in text_columns:
                    self.table.setColumnWidth(
                        at, min(self.table.columnWidth(at), self.width() // (2 + len(text_columns)))
                    )
        self._shown_review = review or (self._shown_review if keep_table else None)
        self._update_visibility()

    def _draw(self) -> None:
        history, review = self._drawn
        if history is not None:
            self.record.draw(history, review.draft.history if review else None)

    def _update_visibility(self) -> None:
        history = self._drawn[0]
        measured = bool(history and history.usable.any())
        self.record.setVisible(measured)
        self.fitness.setVisible(self._has_search)
        self._plots.setVisible(measured or self._has_search)
        self.tabs.setTabVisible(DETAILS, self._has_search)
        self.tabs.setVisible(self._has_search or self._shown_review is not None)
        proposal = self.table if self._shown_review else self._waiting
        self._stack.setCurrentWidget(self._details if self.tabs.currentIndex() == DETAILS else proposal)
