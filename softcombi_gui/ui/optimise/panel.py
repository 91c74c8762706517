"""The panel: settings on the left, the search and its proposal on the right."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from softcombi_gui.campaign.api import Campaign
from softcombi_gui.campaign.wording import counted
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Progress
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.strategies.request import Request
from softcombi_gui.ui import theme
from softcombi_gui.ui.editor.keeping import has_edits
from softcombi_gui.ui.experiments.exporting import ExportDialog
from softcombi_gui.ui.live import SearchPlots
from softcombi_gui.ui.notices import Notices
from softcombi_gui.ui.optimise.conductor import PLAYED_AT_ONCE, Conductor
from softcombi_gui.ui.optimise.record import RecordPlot
from softcombi_gui.ui.optimise.review import Review
from softcombi_gui.ui.optimise.settings import USUAL_SIZE, Settings
from softcombi_gui.ui.session import Session
from softcombi_gui.ui.tables import FrameModel, FrameView
from softcombi_gui.ui.widgets import STRETCH, Empty, button, card, column, holding, page, row, scrolling, set_role

SETTINGS_WIDTH = 300


class OptimisePanel(QWidget):
    reviewing_changed = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._drawn: tuple[object, Review | None] = None, None
        self._listed: Review | None = None
        self._example: str | None = None
        self.notices, self.settings = Notices(), Settings()
        self.conductor = conductor = Conductor(session, self.settings.request, self)
        self.start = button("Propose", self.propose, "play", "primary", "Nothing is stored until you accept.")
        self.pause = button("Pause", conductor.toggle_pause, "pause")
        self.cancel = button("Cancel", conductor.discard, "close")
        self.play = button(
            "Auto-play",
            conductor.toggle_play,
            "fast-forward",
            tip=f"Propose and run {PLAYED_AT_ONCE} generations in the virtual lab.",
        )
        self.rehearsal = button(
            "Rehearse…",
            self.rehearse,
            "dice-multiple-outline",
            tip="Compare strategies and generation sizes on simulated campaigns.",
        )
        self.accept = button("Accept", conductor.accept, tip="Store the generation. Its sheet can be exported later.")
        self.export = button("Accept and export…", lambda: conductor.accept(self._export), "check", "primary")
        self.lab = button("Accept and run in the virtual lab", self.run_in_lab, "flask-outline", "primary")
        self.discard = button("Discard", conductor.discard)

        self.record, self.live, self.table = (
            RecordPlot(),
            SearchPlots(with_fitness=False),
            FrameView(FrameModel(digits=3)),
        )
        self.table.setAccessibleName("Proposal")
        self.run_pending = button("Run in the virtual lab", self.run_in_lab, "flask-outline", "primary")
        self.to_results = button("Go to Experiments", lambda: session.show_panel("Experiments"), "arrow-right")
        self._nothing = Empty("bullseye-arrow", "", "", self.run_pending, self.to_results)
        self._decisions = holding(row(STRETCH, self.discard, self.accept, self.export, self.lab, gap=8))
        self._reviewing = holding(column((self.table, 1), self._decisions, gap=8))
        self._proposal = QStackedWidget()
        self._proposal.addWidget(self._nothing)
        self._proposal.addWidget(self._reviewing)
        self.tabs = QTabWidget()
        for title, content in (("Proposal", self._proposal), ("Search details", self.live)):
            content.setContentsMargins(0, 8, 0, 0)
            self.tabs.addTab(content, title)
        self._plots = holding(row((self.record, 1), (self.live.fitness, 1)))
        left = card((scrolling(self.settings), 1), self.start, row(self.pause, self.cancel), title="Next generation")
        left.setFixedWidth(SETTINGS_WIDTH)
        right = column(self.notices, (self._plots, 9), (self.tabs, 11), gap=6)
        purpose = "Choose the experiments that are most worth running next."
        self.setLayout(
            page("Optimise", purpose, (row(left, (right, 1), gap=12), 1), actions=(self.rehearsal, self.play))
        )

        conductor.started.connect(self._begin)
        conductor.stopped.connect(self._end)
        conductor.progressed.connect(self._advance)
        conductor.failed.connect(self.notices.failure)
        conductor.changed.connect(self._show)
        session.opened.connect(self._take_campaign)
        session.changed.connect(self._show)
        self._take_campaign()

    def propose(self) -> None:
        self.conductor.propose()

    def run_in_lab(self) -> None:
        self.notices.clear("failure")
        self.conductor.run_in_lab()

    def rehearse(self) -> None:
        from softcombi_gui.ui.rehearsal.dialog import RehearsalDialog

        dialog = RehearsalDialog(self._session, self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _export(self) -> None:
        ExportDialog(self._session, self).open()

    def _take_campaign(self) -> None:
        campaign = self._session.campaign
        self._example = campaign.example if campaign else None
        self._listed = None
        self.notices.clear()
        self.live.clear()
        self.live.fitness.hide()
        self.tabs.setCurrentIndex(0)
        if campaign:
            self.settings.set_request(_last_request(campaign))

    def _begin(self) -> None:
        self.notices.clear("failure")
        self.live.clear()
        self._nothing.say("Starting…")

    def _end(self) -> None:
        if not self.conductor.to_play:
            self.tabs.setCurrentIndex(0)

    def _advance(self, progress: Progress) -> None:
        searching = bool(self.live.steps)
        self.live.watch(progress)
        self._nothing.say(f"{progress.stage}…")
        if self.live.steps and not searching:
            self._show_plots()
            if not self.conductor.to_play:
                self.tabs.setCurrentIndex(1)

    def _show(self) -> None:
        history, review, playing = self._session.history, self.conductor.review, self.conductor.to_play
        self.reviewing_changed.emit(bool(review and review.draft.history and not playing))
        if history is None or not self.isVisible():
            return
        if (history, review) != self._drawn:
            self._drawn = history, review
            self.record.draw(history, review.draft.history if review else None)
            self.settings.suit(history)
        if review and review is not self._listed:
            self._listed = review
            self.table.set_frame(review.table)
        self._proposal.setCurrentWidget(self._reviewing if review or (playing and self._listed) else self._nothing)
        self.notices.info("remarks", " ".join(review.draft.remarks) if review and not playing else "")
        unapplied = "The design has changes that are not applied. Proposals follow the design as it was."
        self.notices.warning("unapplied", unapplied if has_edits(self._session.campaign) else "")
        self._show_plots()
        self._show_buttons(history)

    def _show_plots(self) -> None:
        history, searched = self._session.history, bool(self.live.steps)
        measured = bool(history and history.usable.any())
        self.record.setVisible(measured)
        # Once there, it keeps its place between two searches.
        self.live.fitness.setVisible(searched or (bool(self.conductor.search) and not self.live.fitness.isHidden()))
        self._plots.setVisible(measured or not self.live.fitness.isHidden())
        self.tabs.setTabEnabled(1, not self.live.fitness.isHidden())

    def _show_buttons(self, history: History) -> None:
        conductor, example = self.conductor, self._example is not None
        search, review, playing = conductor.search, conductor.review, bool(conductor.to_play)
        free, pending = not (search or conductor.storing or playing), int((history.states == "pending").sum())
        self.start.setVisible(not search)
        self.start.setEnabled(free)
        self.start.setText("Propose again" if review and not playing else "Propose")
        set_role(self.start, "" if review or pending else "primary", "play")
        self.pause.setVisible(bool(search))
        self.cancel.setVisible(bool(search))
        self.pause.setText("Resume" if search and search.paused else "Pause")
        theme.set_icon(self.pause, "play" if search and search.paused else "pause")
        self.play.setVisible(example)
        self.play.setText("Stop auto-play" if playing else "Auto-play")
        theme.set_icon(self.play, "stop" if playing else "fast-forward")
        self._decisions.setEnabled(free)
        for choice, offered in ((self.accept, True), (self.export, not example), (self.lab, example)):
            choice.setVisible(offered and bool(self._listed and self._listed.draft.history))
        self.run_pending.setVisible(example and free and pending > 0)
        self.to_results.setVisible(not example and free and pending > 0)
        if not search:
            self._nothing.say(*_advice(history, pending))


def _advice(history: History, pending: int) -> tuple[str, str]:
    if pending:
        more = "You can propose more meanwhile, but proposals are best once these results are in."
        return f"Awaiting the results of {counted(pending, 'experiment')}", more
    if history.usable.any():
        learnt = counted(int(history.usable.sum()), "result")
        return "Ready for the next generation", f"Press Propose, and SoftCombi learns from the {learnt} so far."
    first = "Choose how many experiments to run, and press Propose. The first ones are spread over the whole design."
    return "Ready for the first generation", first


def _last_request(campaign: Campaign) -> Request:
    if generations := campaign.generations():
        return Request.model_validate(generations[-1].request)
    example = EXAMPLES.get(campaign.example or "")
    return Request(size=example.size if example else USUAL_SIZE)
