"""The strip at the foot of the window: where the campaign stands, what is running, and the next step."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QSizePolicy

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.jobs import Progress
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.widgets import button, label, row, tool_button, tooltip
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.runtime.tasks import Task

if TYPE_CHECKING:
    from softcombi_gui.campaign.status import Status

PASSING_MS = 8_000
POLL_MS = 3_000
WARMING = "Warming up, this first time only"
WARMING_TIP = "SoftCombi is compiling its search for this computer. You can go on working; later starts skip this."


class Strip(QFrame):
    step_chosen = Signal(str)  # "propose", "review", "record" or "virtual"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._session = session
        self._status: Status | None = None
        self._jobs: dict[Task, Progress] = {}
        self._warming = self._reviewing = False
        self._step = self._page = ""
        self._mark = QLabel()
        self.standing = label(role="strong")
        self.next_step = button("", lambda: self.step_chosen.emit(self._step), "arrow-right", "link")
        self.passing = label(role="muted")
        self.passing.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.activity = label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(120)
        self.cancel = tool_button("close", "Cancel", self._cancel_job)
        parts = (self._mark, self.standing, self.next_step, (self.passing, 1), self.activity, self._bar, self.cancel)
        self.setLayout(row(*parts))
        self.setContentsMargins(14, 0, 12, 0)
        self.setFixedHeight(self.fontMetrics().height() + 20)
        self._fade = QTimer(self, interval=PASSING_MS, singleShot=True)
        self._fade.timeout.connect(self.passing.clear)
        # A progress bar repaints at once whenever it is set, so it is set seldom.
        self._redraw = QTimer(self, interval=120, singleShot=True)
        self._redraw.timeout.connect(self._show_activity)
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self.look_for_changes)
        self._poll.start()
        session.changed.connect(self._ask)
        session.said.connect(self._say)
        session.job_started.connect(self._follow)
        self._show_status(None)
        self._show_activity()

    def set_warming(self, warming: bool) -> None:
        self._warming = warming
        self._show_activity()

    def set_reviewing(self, reviewing: bool) -> None:
        """Whether a proposal is waiting to be accepted."""
        self._reviewing = reviewing
        self._show_status(self._status)

    def set_page(self, name: str) -> None:
        self._page = name
        self._show_status(self._status)

    def look_for_changes(self) -> None:
        """A colleague, a script or a second window may have changed the campaign."""
        if self._session.campaign and self._session.idle:
            self._session.refresh(always=False, on_error=self._out_of_reach)

    def _out_of_reach(self, error: Exception) -> None:
        if not isinstance(error, SoftCombiError):
            raise error
        self._say(str(error))

    def _ask(self) -> None:
        if campaign := self._session.campaign:
            self._session.read(campaign.status, self._show_status, self._out_of_reach)
        else:
            self._show_status(None)

    def _show_status(self, status: "Status | None") -> None:
        campaign = self._session.campaign
        self._status = status if campaign else None
        if status is None or campaign is None:
            text = (
                "Describe your experiments, then start the campaign"
                if self._page == "Design"
                else "No campaign is open"
            )
            icon = "circle-outline"
            self._step = ""
            action = ""
        elif self._reviewing:
            text = "A generation is proposed, and not yet accepted"
            icon = "eye-outline"
            self._step = "review"
            action = "" if self._page == "Optimise" else "Review it"
        elif status.next_step == "record":
            text = status.headline
            icon = "clock-outline"
            self._step, action = (
                ("virtual", "Run in the virtual lab") if campaign.example else ("record", "Load results")
            )
        else:
            text = status.headline
            icon = "check-circle-outline"
            self._step = "propose"
            action = f"Propose generation {status.upcoming}"
        theme.set_icon(self._mark, icon, "accent" if self._step else "muted", 18)
        self.standing.setText(text)
        self.next_step.setText(action)
        self.next_step.setVisible(bool(action))

    def _say(self, text: str) -> None:
        self.passing.setText(" ".join(text.split()))
        self.passing.setToolTip(tooltip(text))
        self._fade.start()

    def _cancel_job(self) -> None:
        next(iter(self._jobs)).cancel()

    def _follow(self, task: Task) -> None:
        def advanced(progress: Progress) -> None:
            self._jobs[task] = progress
            if not self._redraw.isActive():
                self._redraw.start()

        def ended() -> None:
            del self._jobs[task]
            self._show_activity()

        task.progressed.connect(advanced)
        task.held.connect(self._show_activity)
        task.ended.connect(ended)
        advanced(Progress("Working"))

    def _show_activity(self) -> None:
        task, progress = next(iter(self._jobs.items()), (None, None))
        if task and progress and task.paused:
            progress = Progress("Paused", progress.done, progress.total or 1)
        elif self._warming:
            progress = Progress(WARMING)
        self.activity.setText(f"{progress.stage}…" if progress else "")
        self.activity.setToolTip(WARMING_TIP if self._warming else "")
        self._bar.setVisible(progress is not None)
        self.cancel.setVisible(bool(self._jobs))
        self.next_step.setEnabled(not self._jobs)
        if progress:
            self._bar.setRange(0, progress.total)
            self._bar.setValue(progress.done)
