"""The steps of a generation, from proposing to the virtual lab, with no widget in them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from softcombi_gui.campaign.api import Campaign
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.rehearsal.labs import run_pending
from softcombi_gui.strategies.request import Request
from softcombi_gui.ui.optimise.projection import on_the_map
from softcombi_gui.ui.optimise.review import ProposalReview, reviewing
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.runtime.tasks import Task
from softcombi_gui.wording import counted

DWELL_MS = 1_800  # how long auto-play shows each proposal
PLAYED_AT_ONCE = 10


class OptimiseController(QObject):
    """The state machine behind the Optimise panel: idle, searching, reviewing a proposal, or storing it.

    `search`, `review` and `storing` hold the state, and `changed` is emitted when it moves. Auto-play repeats the cycle
    against the virtual lab. `request` reads the panel's settings.
    """

    changed = Signal()
    started = Signal()
    stopped = Signal()  # the search, however it ended
    discarded = Signal()
    progressed = Signal(object)
    failed = Signal(object)

    def __init__(self, session: Session, request: Callable[[], Request], parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._request = request
        self.search: Task | None = None
        self.review: ProposalReview | None = None
        self.storing = False
        self.generations_to_play = 0  # above 0 during auto-play
        self._dwell_timer = QTimer(self, interval=DWELL_MS, singleShot=True)
        self._dwell_timer.timeout.connect(self.run_in_lab)
        session.opened.connect(self.discard)
        session.changed.connect(self._drop_if_revised)

    def propose(self) -> None:
        campaign = self._session.campaign
        if not campaign or self.search or self.storing:
            return
        try:
            request = self._request()
        except SoftCombiError as error:
            self._fail(error)
            return
        self.review = None
        self.started.emit()
        self.search = self._session.run(
            lambda: on_the_map(campaign.history(), reviewing(campaign, request)),
            self._take_review,
            self.progressed.emit,
            self._fail,
        )
        self.search.ended.connect(self._search_ended)
        self.changed.emit()

    def toggle_pause(self) -> None:
        if self.search:
            if self.search.paused:
                self.search.resume()
            else:
                self.search.pause()
            self.changed.emit()

    def discard(self) -> None:
        """Drop the search or the proposal, and stop playing."""
        self.generations_to_play = 0
        self.review = None
        self._dwell_timer.stop()
        if self.search:
            self.search.cancel()
        self.discarded.emit()
        self.changed.emit()

    def accept(self, then: Callable[[], object] | None = None) -> None:
        if review := self.review:

            def store(campaign: Campaign) -> str:
                campaign.accept(review.draft)
                return f"Accepted generation {review.draft.generation}"

            self._store(store, then)

    def run_in_lab(self) -> None:
        """Accept the proposal, if there is one, and measure all that is pending."""
        review = self.review

        def measure(campaign: Campaign) -> str:
            if review:
                campaign.accept(review.draft)
            return f"The virtual lab ran {counted(run_pending(campaign), 'experiment')}"

        self._store(measure, self._continue_playing)

    def toggle_play(self) -> None:
        if self.generations_to_play:
            self.generations_to_play = 0
            self._dwell_timer.stop()
        else:
            self.generations_to_play = PLAYED_AT_ONCE
            history = self._session.history
            if not self.search and (self.review or (history and (history.states == "pending").any())):
                self.run_in_lab()
            else:
                self.propose()
        self.changed.emit()

    def _drop_if_revised(self) -> None:
        history = self._session.history
        if self.review and history is not None and self.review.draft.history.design != history.design:
            self.discard()

    def _take_review(self, review: ProposalReview) -> None:
        self.review = review
        if self.generations_to_play and len(review.draft.history):
            self._dwell_timer.start()

    def _search_ended(self) -> None:
        self.search = None
        if not self._dwell_timer.isActive():
            self.generations_to_play = 0
        self.stopped.emit()
        self.changed.emit()

    def _continue_playing(self) -> None:
        self.generations_to_play = max(0, self.generations_to_play - 1)
        if self.generations_to_play:
            self.propose()

    def _store(self, step: Callable[[Campaign], str], then: Callable[[], object] | None) -> None:
        if not (campaign := self._session.campaign) or self.storing or self.search:
            return

        def stored(message: str) -> None:
            self.storing = False
            self.review = None
            self._session.say(message)
            if then:
                then()

        self.storing = True
        self._session.change(partial(step, campaign), stored, self._fail).ended.connect(self._store_ended)
        self.changed.emit()

    def _store_ended(self) -> None:
        self.storing = False
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.generations_to_play = 0
        self.failed.emit(error)
        self.changed.emit()
