"""The panel: settings on the left, the search and its proposal on the right."""

from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from softcombi_gui.campaign.api import Campaign
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Progress
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.strategies.request import Request
from softcombi_gui.ui.editor.autosave import has_edits
from softcombi_gui.ui.experiments.exporting import ExportDialog
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.live import AnnealerPlot, DiversityPlot, FitnessPlot
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import Empty, button, card, column, holding, page, row, scrolling, set_role
from softcombi_gui.ui.optimise.controller import PLAYED_AT_ONCE, Conductor
from softcombi_gui.ui.optimise.outcome import PROPOSAL, Outcome, Plots
from softcombi_gui.ui.optimise.record import RecordPlot
from softcombi_gui.ui.optimise.settings import USUAL_SIZE, Settings
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.wording import counted

SETTINGS_WIDTH = 300


class OptimisePanel(QWidget):
    reviewing_changed = Signal(bool)

    def __init__(self, session: Session, settings: Settings, *plots: Any) -> None:
        super().__init__()
        self._session = session
        self._example: str | None = None
        self.notices = Notices()
        self.settings = settings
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

        self.run_pending = button("Run in the virtual lab", self.run_in_lab, "flask-outline", "primary")
        self.to_results = button("Go to Experiments", lambda: session.show_panel("Experiments"), "arrow-right")
        self._waiting = Empty("bullseye-arrow", "", "", self.run_pending, self.to_results)
        self._decisions = holding(row(self.discard, self.accept, self.export, self.lab, gap=8))
        self.outcome = Outcome(Plots(*plots), self._decisions, self._waiting)
        self.table = self.outcome.table
        left = card((scrolling(self.settings), 1), self.start, row(self.pause, self.cancel), title="Next generation")
        left.setFixedWidth(SETTINGS_WIDTH)
        right = column(self.notices, (self.outcome, 1))
        purpose = "Choose the experiments that are most worth running next."
        self.setLayout(
            page("Optimise", purpose, (row(left, (right, 1), gap=12), 1), actions=(self.rehearsal, self.play))
        )

        conductor.started.connect(self._begin)
        conductor.stopped.connect(self._end)
        conductor.progressed.connect(self._advance)
        conductor.discarded.connect(self.outcome.forget)
        conductor.failed.connect(self.notices.failure)
        conductor.changed.connect(self._show)
        session.opened.connect(self._take_campaign)
        session.changed.connect(self._show)
        self._take_campaign()

    @staticmethod
    def parts(_: Session) -> Iterator[QWidget]:
        return (kind() for kind in (Settings, RecordPlot, FitnessPlot, DiversityPlot, AnnealerPlot))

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
        unapplied = "The design has changes that are not applied. Proposals follow the design as it was."
        self.notices.warning("unapplied", unapplied if has_edits(self._session.campaign) else "")
        self._show()

    def _export(self) -> None:
        ExportDialog(self._session, self).open()

    def _take_campaign(self) -> None:
        campaign = self._session.campaign
        self._example = campaign.example if campaign else None
        self.notices.clear()
        if campaign:
            self.settings.set_request(_last_request(campaign))

    def _begin(self) -> None:
        self.notices.clear("failure")
        self.outcome.live.clear()
        self._waiting.say("Starting…")

    def _advance(self, progress: Progress) -> None:
        self.outcome.watch(progress, follow=not self.conductor.to_play)

    def _end(self) -> None:
        if not self.conductor.to_play:
            self.outcome.tabs.setCurrentIndex(PROPOSAL)

    def _show(self) -> None:
        history = self._session.history
        review = self.conductor.review
        playing = bool(self.conductor.to_play)
        self.reviewing_changed.emit(bool(review and review.draft.history and not playing))
        if history is None or not self.isVisible():
            return
        self.settings.suit(history)
        self.outcome.present(history, review, keep_table=playing)
        self.notices.info("remarks", " ".join(review.draft.remarks) if review and not playing else "")
        self._show_buttons(history)

    def _show_buttons(self, history: History) -> None:
        conductor = self.conductor
        example = self._example is not None
        search = conductor.search
        review = conductor.review
        playing = bool(conductor.to_play)
        free = not (search or conductor.storing or playing)
        pending = int((history.states == "pending").sum())
        by_keyboard = any(each.hasFocus() for each in (self.start, self.pause, self.cancel))
        self.start.setVisible(not search)
        self.start.setEnabled(free)
        self.start.setText("Propose again" if review and not playing else "Propose")
        set_role(self.start, "" if review or pending else "primary", "play")
        self.pause.setVisible(bool(search))
        self.cancel.setVisible(bool(search))
        self.pause.setText("Resume" if search and search.paused else "Pause")
        theme.set_icon(self.pause, "play" if search and search.paused else "pause")
        self.play.setVisible(example)
        self.play.setEnabled(playing or not conductor.storing)
        self.play.setText("Stop auto-play" if playing else "Auto-play")
        theme.set_icon(self.play, "stop" if playing else "fast-forward")
        self._decisions.setEnabled(free)
        self._decisions.setVisible(bool(review and review.draft.history and not playing))
        self.export.setVisible(not example)
        self.lab.setVisible(example)
        self.run_pending.setVisible(example and free and pending > 0)
        self.to_results.setVisible(not example and free and pending > 0)
        if by_keyboard:
            (self.pause if search else self.start if not review else self.lab if example else self.export).setFocus()
        if not search:
            self._waiting.say(*_advice(history, pending))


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
