"""The panel: the results and the search above, the settings and the proposal below."""

from collections.abc import Iterator
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from softcombi_gui.campaign.api import Campaign
from softcombi_gui.design.reactor import full_load
from softcombi_gui.experiments.history import History
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.strategies.request import MOST_RECIPES, Request
from softcombi_gui.ui.editor.autosave import has_edits
from softcombi_gui.ui.experiments.exporting import ExportDialog
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.live import AnnealerPlot, DiversityPlot, FitnessPlot
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import Empty, button, card, holding, page, row, scrolling, set_role
from softcombi_gui.ui.optimise.controller import DWELL_MS, PLAYED_AT_ONCE, OptimiseController
from softcombi_gui.ui.optimise.countdown import Countdown
from softcombi_gui.ui.optimise.record import RecordPlot
from softcombi_gui.ui.optimise.results import PROPOSAL, ResultPlots, ResultsPane
from softcombi_gui.ui.optimise.row_actions import RowActions
from softcombi_gui.ui.optimise.run_advice import RunAdvice
from softcombi_gui.ui.optimise.settings import USUAL_SIZE, RequestForm
from softcombi_gui.ui.optimise.space_map import SpaceMap
from softcombi_gui.ui.optimise.steering import Steering, SteeringDialog
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.wording import counted

SETTINGS_WIDTH = 300
PLAYBACK_SECONDS = 6.0


class OptimisePanel(QWidget):
    """The view of an `OptimiseController`: the settings, the buttons for each step, and the results."""

    reviewing_changed = Signal(bool)

    def __init__(self, session: Session, settings: RequestForm, *plots: Any) -> None:
        super().__init__()
        self._session = session
        self._example: str | None = None
        self.notices = Notices()
        self.settings = settings
        self._countdown = Countdown(session, settings)
        settings.under_strategy.addWidget(RunAdvice(session, settings))
        self.controller = controller = OptimiseController(session, self.settings.request, self)
        self.start = button("Propose", self.propose, "play", "primary", "Nothing is stored until you accept.")
        self.pause = button("Pause", controller.toggle_pause, "pause")
        self.cancel = button("Cancel", controller.cancel, "close")
        self.play = button(
            "Auto-play",
            controller.toggle_play,
            "fast-forward",
            tip=f"Propose and run {PLAYED_AT_ONCE} generations in the virtual lab.",
        )
        self.rehearsal = button(
            "Rehearse…",
            self.rehearse,
            "dice",
            tip="Compare strategies and generation sizes on simulated campaigns.",
        )
        self.accept = button("Accept", controller.accept, tip="Store the generation. Its sheet can be exported later.")
        self.export = button("Accept and export…", lambda: controller.accept(self._export), "check", "primary")
        self.lab = button("Accept and run in the virtual lab", self.run_in_lab, "flask", "primary")
        self.discard = button("Discard", controller.discard)

        self.run_pending = button("Run in the virtual lab", self.run_in_lab, "flask", "primary")
        self.to_results = button("Go to Experiments", lambda: session.show_panel("Experiments"), "arrow-right")
        self._waiting = Empty("target", "", "", self.run_pending, self.to_results)
        self._decisions = holding(row(self.discard, self.accept, self.export, self.lab, gap=8))
        left = card((scrolling(self.settings), 1), self.start, row(self.pause, self.cancel), title="Next generation")
        left.setFixedWidth(SETTINGS_WIDTH)
        self.results = ResultsPane(ResultPlots(*plots), left, self.notices, self._decisions, self._waiting)
        self.table = self.results.table
        self.space_map = self.results.space_map
        self.row_actions = RowActions(controller, self.table)
        self.results.under_table.addWidget(self.row_actions)
        purpose = "Choose the experiments that are most worth running next."
        self.setLayout(page("Optimise", purpose, (self.results, 1), actions=(self.rehearsal, self.play)))

        controller.started.connect(self._search_started)
        controller.stopped.connect(self._search_stopped)
        controller.progressed.connect(self.results.watch)
        controller.discarded.connect(self.results.clear)
        controller.accepted.connect(settings.clear_steering)
        settings.steer.clicked.connect(self._steer)
        settings.stop_steering.clicked.connect(lambda: self._take_steering(Steering()))
        controller.failed.connect(self.notices.failure)
        controller.changed.connect(self._refresh)
        session.opened.connect(self._take_campaign)
        session.changed.connect(self._refresh)
        self._take_campaign()

    @staticmethod
    def parts(_: Session) -> Iterator[QWidget]:
        return (kind() for kind in (RequestForm, SpaceMap, RecordPlot, FitnessPlot, DiversityPlot, AnnealerPlot))

    def propose(self) -> None:
        self.controller.propose()

    def run_in_lab(self) -> None:
        self.notices.clear("failure")
        self.controller.run_in_lab()

    def rehearse(self) -> None:
        from softcombi_gui.ui.rehearsal.dialog import RehearsalDialog

        dialog = RehearsalDialog(self._session, self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()

    def showEvent(self, event: QShowEvent) -> None:
        unapplied = "The design has changes that are not applied. Proposals follow the design as it was."
        self.notices.warning("unapplied", unapplied if has_edits(self._session.campaign) else "")
        self._refresh()

    def _steer(self) -> None:
        SteeringDialog(self._session, self.settings.steering, self._take_steering, self).open()

    def _take_steering(self, steering: Steering) -> None:
        self.settings.set_steering(steering)
        if self.controller.review:  # or it could be accepted under steering that it never had
            self.propose()

    def _export(self) -> None:
        assert self._session.history is not None
        ExportDialog(self._session, self, int(self._session.history.generations.max())).open()

    def _take_campaign(self) -> None:
        campaign = self._session.campaign
        self._example = campaign.example if campaign else None
        self.notices.clear()
        if campaign:
            self.settings.set_request(_last_request(campaign), campaign.design)
        self._countdown.restart()

    def _search_started(self) -> None:
        self.notices.clear("failure")
        self.results.live.clear()
        self.results.live.seconds = DWELL_MS / 1000 if self.controller.generations_to_play else PLAYBACK_SECONDS
        self._waiting.say("Starting…")

    def _search_stopped(self) -> None:
        self.results.live.release()
        if not self.controller.generations_to_play:
            self.results.tabs.setCurrentIndex(PROPOSAL)

    def _refresh(self) -> None:
        history = self._session.history
        review = self.controller.review
        playing = bool(self.controller.generations_to_play)
        self.reviewing_changed.emit(bool(review and review.draft.history and not playing))
        if history is None or not self.isVisible():
            return
        self.settings.suit(history)
        self.results.present(history, review, keep_table=playing)
        self.notices.info("remarks", " ".join(review.draft.remarks) if review and not playing else "")
        self.row_actions.refresh()
        self._update_buttons(history)

    def _update_buttons(self, history: History) -> None:
        controller = self.controller
        example = self._example is not None
        search = controller.search
        review = controller.review
        playing = bool(controller.generations_to_play)
        idle = not (search or controller.storing or playing)
        pending = int((history.states == "pending").sum())
        had_focus = any(each.hasFocus() for each in (self.start, self.pause, self.cancel))
        self.start.setVisible(not search)
        self.start.setEnabled(idle)
        self.settings.steer.setEnabled(idle)
        self.settings.stop_steering.setEnabled(idle)
        self.start.setText("Propose again" if review and not playing else "Propose")
        set_role(self.start, "" if review or pending else "primary", "play")
        self.pause.setVisible(bool(search))
        self.cancel.setVisible(bool(search))
        self.pause.setText("Resume" if search and search.paused else "Pause")
        theme.set_icon(self.pause, "play" if search and search.paused else "pause")
        self.play.setVisible(example)
        self.play.setEnabled(playing or not controller.storing)
        self.play.setText("Stop auto-play" if playing else "Auto-play")
        theme.set_icon(self.play, "stop" if playing else "fast-forward")
        self._decisions.setEnabled(idle)
        self._decisions.setVisible(bool(review and review.draft.history and not playing))
        self.export.setVisible(not example)
        self.lab.setVisible(example)
        self.run_pending.setVisible(example and idle and pending > 0)
        self.to_results.setVisible(not example and idle and pending > 0)
        if had_focus:
            self._next_button().setFocus()
        if not search:
            self._waiting.say(*_advice(history, pending))

    def _next_button(self) -> QWidget:
        """The button for the step that the user is likely to take next."""
        if self.controller.search:
            return self.pause
        if not self.controller.review:
            return self.start
        return self.lab if self._example is not None else self.export


def _advice(history: History, pending: int) -> tuple[str, str]:
    if pending:
        more = "You can propose more meanwhile, but proposals are best once these results are in."
        return f"Awaiting the results of {counted(pending, 'experiment')}", more
    if history.usable.any():
        learnt = counted(int(history.usable.sum()), "result")
        mapped = "" if history.design.objectives else " With no objective, it goes where that lowers its error most."
        return "Ready for the next generation", f"Press Propose, and SoftCombi learns from the {learnt} so far.{mapped}"
    is_informed = history.related or any(one.hunch for one in history.design.elements_and_options)
    first = "draw on what is already known" if is_informed else "are spread over the whole design"
    text = f"Choose how many experiments to run, and press Propose. The first ones {first}."
    return "Ready for the first generation", text


def _last_request(campaign: Campaign) -> Request:
    if generations := campaign.generations():
        return Request.model_validate(generations[-1].request)
    if campaign.design.reactors:
        return Request(size=min(full_load(campaign.design), MOST_RECIPES))
    example = EXAMPLES.get(campaign.example or "")
    return Request(size=example.size if example else USUAL_SIZE)
