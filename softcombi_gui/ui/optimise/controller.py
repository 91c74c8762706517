"""The steps of a generation, from proposing to the virtual lab, with no widget in them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from softcombi_gui.campaign.api import Campaign
from softcombi_gui.campaign.proposing import Draft
from softcombi_gui.campaign.reworking import Edits, proposing_again, reworking
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.typed import Ids
from softcombi_gui.jobs import Job
from softcombi_gui.rehearsal.labs import run_pending
from softcombi_gui.strategies.request import Request
from softcombi_gui.ui.optimise.projection import on_the_map
from softcombi_gui.ui.optimise.review import ProposalReview, review_of, reviewing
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
    accepted = Signal()
    progressed = Signal(object)
    failed = Signal(object)
    reworked = Signal(object)  # how an edit ended: its error, or None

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
        if self.review:
            draft = self.review.draft
            self._start(lambda: proposing_again(campaign.snapshot(), draft, (), request), self._fail)
        else:
            self._start(lambda: campaign.proposing(request), self._fail)

    def rework(self, reject: Ids = (), edit: Edits | None = None) -> None:
        """Replace or edit rows of the proposal. If that fails, the proposal stays as it was."""
        campaign = self._session.campaign
        if campaign and self.review and not (self.search or self.storing):
            draft = self.review.draft
            on_error = self.reworked.emit if edit else self._fail
            self._start(lambda: reworking(campaign.snapshot(), draft, reject, edit or {}), on_error)

    def toggle_kept(self, places: set[int]) -> None:
        """Keep these places when proposing again or, if all are kept already, no longer."""
        if self.review:
            draft = self.review.draft
            self.review = review_of(
                replace(draft, kept=draft.kept - places if places <= draft.kept else draft.kept | places)
            )
            self.changed.emit()

    def cancel(self) -> None:
        """Stop the search. A proposal that was being worked on stays."""
        if self.review and self.search:
            self.search.cancel()
        else:
            self.discard()

    def _start(self, drafting: Callable[[], Job[Draft]], on_error: Callable[[Exception], None]) -> None:
        campaign = self._session.campaign
        assert campaign
        self.started.emit()
        self.search = self._session.run(
            lambda: on_the_map(campaign.history(), reviewing(drafting())),
            self._take_review,
            self.progressed.emit,
            on_error,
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
        self.reworked.emit(None)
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
            if self.review:
                self.accepted.emit()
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
