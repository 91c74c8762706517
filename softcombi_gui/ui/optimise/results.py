"""The body of the panel: the plots, and under them the settings beside the proposal or the details of the search."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Progress
from softcombi_gui.ui.kit.live import AnnealerPlot, DiversityPlot, FitnessPlot, LiveSearch
from softcombi_gui.ui.kit.tables import FrameModel, FrameView
from softcombi_gui.ui.kit.widgets import STRETCH, Empty, column, holding, label, row
from softcombi_gui.ui.optimise.projection import Backdrop
from softcombi_gui.ui.optimise.record import RecordPlot
from softcombi_gui.ui.optimise.review import PLACE, RECIPE, TESTED_AT, ProposalReview
from softcombi_gui.ui.optimise.space_map import SpaceMap

PROPOSAL, DETAILS = range(2)
POWER = 2
POWER_CAPTION = "Power is the chance of finding, at the 5% level, an effect of twice the noise. Aim for 80% or more."
WIDEST_SHARES = {RECIPE: 0.39, TESTED_AT: 0.2}  # of the table


class ResultPlots(NamedTuple):
    """The plots that the pane arranges."""

    space_map: SpaceMap
    record: RecordPlot
    fitness: FitnessPlot
    diversity: DiversityPlot
    annealer: AnnealerPlot


class ResultsPane(QSplitter):
    """The plots, above the proposal or the search's details. Each part appears once it has something to show.

    `decisions` are the buttons beside a proposal, and `waiting` is shown where there is none. `settings` stand to the
    left of either, and `notices` above.
    """

    def __init__(
        self, plots: ResultPlots, settings: QWidget, notices: QWidget, decisions: QWidget, waiting: Empty
    ) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        self._waiting = waiting
        self._drawn: tuple[History | None, ProposalReview | None] = None, None
        self._has_search = False
        self.space_map = plots.space_map
        self.record = plots.record
        self.fitness = plots.fitness
        self.live = LiveSearch(self, plots.fitness, plots.diversity, plots.annealer)
        self.space_map.control(self.live)
        self._details = holding(row((plots.diversity, 1), (plots.annealer, 1)))
        self.record.objective.activated.connect(self._draw)
        self.table = FrameView()
        self.table.setAccessibleName("Proposal")
        self.table.table.tips[PLACE] = "The run, the block if there are any, and the channel or well."
        self.tabs = QTabBar(expanding=False)
        self.tabs.addTab("Proposal")
        self.tabs.addTab("Search details")
        self.tabs.addTab("Power")
        self.power = FrameView(FrameModel(digits=3))
        self.power.setAccessibleName("Power and confounding of each term")
        self._power = holding(column(label(POWER_CAPTION, "small", wrap=True), (self.power, 1), gap=4))
        self.tabs.currentChanged.connect(self._update_visibility)
        self._stack = QStackedWidget()
        self.under_table = column()
        self._proposal = holding(column((self.table, 1), self.under_table, gap=4))
        for content in (waiting, self._proposal, self._details, self._power):
            self._stack.addWidget(content)
        self._plots = holding(row((self.record, 1), (self.fitness, 1), (self.space_map, 1)))
        right = column(notices, (column(row(self.tabs, STRETCH, decisions), (self._stack, 1), gap=6), 1))
        self.addWidget(self._plots)
        self.addWidget(holding(row(settings, (right, 1), gap=12)))
        self.setSizes([450, 550])
        self._shown_review: ProposalReview | None = None

    def clear(self) -> None:
        self._shown_review = None
        self._has_search = False
        self.live.clear()
        self.space_map.hide()
        self.tabs.setCurrentIndex(PROPOSAL)

    def watch(self, progress: Progress) -> None:
        """Show one step of the search."""
        if isinstance(progress.detail, Backdrop):
            self.space_map.set_backdrop(progress.detail)
        begun = bool(self.live.steps)
        self.live.watch(progress)
        self._waiting.say(f"{progress.stage}…")
        if self.live.steps and not begun:
            self._has_search = True
            self._update_visibility()

    def present(self, history: History, review: ProposalReview | None, keep_table: bool) -> None:
        """With `keep_table`, the last proposal stays in sight until the next replaces it."""
        if (history, review) != self._drawn:
            self._drawn = history, review
            self._draw()
        if review and review is not self._shown_review:
            self.table.table.decimals = review.decimals
            selected = self.table.selected_rows() if self._shown_review else []
            self.table.set_frame(review.table)
            self.table.select_rows(selected)
            if review.draft.evaluation is not None:
                self.power.set_frame(review.draft.evaluation)
            self._fit_recipes(bool(review.draft.history.predictions))
        self._shown_review = review or (self._shown_review if keep_table else None)
        self._update_visibility()

    def _fit_recipes(self, has_predictions: bool) -> None:
        """Long recipes wrap, so that the predictions stay in sight."""
        headers = self.table.table.headers
        shares = {at: WIDEST_SHARES[header] for at, header in enumerate(headers) if header in WIDEST_SHARES}
        if has_predictions:
            for at, share in shares.items():
                self.table.setColumnWidth(at, min(self.table.columnWidth(at), int(share * self._stack.width())))
        self.table.wrap(shares)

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
        self.tabs.setTabVisible(POWER, bool(self._shown_review and self._shown_review.draft.evaluation is not None))
        self.tabs.setVisible(self._has_search or self._shown_review is not None)
        proposal = self._proposal if self._shown_review else self._waiting
        self._stack.setCurrentWidget(
            {DETAILS: self._details, POWER: self._power}.get(self.tabs.currentIndex(), proposal)
        )
