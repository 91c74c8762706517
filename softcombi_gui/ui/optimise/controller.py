"""The steps of a generation, from proposing to the virtual lab, with no widget in them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from softcombi_gui.campaign.api import Campaign
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.rehearsal.labs import run_pending
from softcombi_gui.strategies.request import Request
from softcombi_gui.ui.optimise.review import Review, reviewing
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.runtime.tasks import Task
from softcombi_gui.wording import counted

DWELL_MS = 700  # of auto-play on each proposal, long enough to see it
PLAYED_AT_ONCE = 10


class Conductor(QObject):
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
        self.review: Review | None = None
        self.storing = False
        self.to_play = 0  # generations that auto-play has left
        self._dwell = QTimer(self, interval=DWELL_MS, singleShot=True)
        self._dwell.timeout.connect(self.run_in_lab)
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
            partial(reviewing, campaign, request), self._found, self.progressed.emit, self._fail
        )
        self.search.ended.connect(self._searched)
        self.changed.emit()

    def toggle_pause(self) -> None:
        if self.search:
            (self.search.resume if self.search.paused else self.search.pause)()
            self.changed.emit()

    def discard(self) -> None:
        """Drop the search or the proposal, and stop playing."""
        self.to_play = 0
        self.review = None
        self._dwell.stop()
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

        self._store(measure, self._played)

    def toggle_play(self) -> None:
        if self.to_play:
            self.to_play = 0
            self._dwell.stop()
        else:
            self.to_play = PLAYED_AT_ONCE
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

    def _found(self, review: Review) -> None:
        self.review = review
        if self.to_play and len(review.draft.history):
            self._dwell.start()

    def _searched(self) -> None:
        self.search = None
        if not self._dwell.isActive():
            self.to_play = 0
        self.stopped.emit()
        self.changed.emit()

    def _played(self) -> None:
        self.to_play = max(0, self.to_play - 1)
        if self.to_play:
            self.propose()

    def _store(self, step: Callable[[Campaign], str], then: Callable[[], object] | None) -> None:
        if not (campaign := self._session.campaign) or self.storing or self.search:
            return

        def stored(said: str) -> None:
            self.storing = False
            self.review = None
            self._session.say(said)
            if then:
                then()

        self.storing = True
        self._session.change(partial(step, campaign), stored, self._fail).ended.connect(self._let_go)
        self.changed.emit()

    def _let_go(self) -> None:
        self.storing = False
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.to_play = 0
        self.failed.emit(error)
        self.changed.emit()
