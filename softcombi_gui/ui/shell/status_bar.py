"""The status bar at the foot of the window."""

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

MESSAGE_MS = 8_000
POLL_MS = 3_000
WARMING = "Warming up, this first time only"
WARMING_TIP = "SoftCombi is compiling its search for this computer. You can go on working; later starts skip this."


class StatusBar(QFrame):
    """The campaign's state, a link to the next step, transient messages, and the running job's progress.

    It also polls the campaign for changes made elsewhere.
    """

    step_chosen = Signal(str)  # "propose", "review", "record" or "virtual"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("strip")  # for the style sheet
        self._session = session
        self._status: Status | None = None
        self._jobs: dict[Task, Progress] = {}
        self._warming = False
        self._reviewing = False
        self._step = ""
        self._page = ""
        self._icon = QLabel()
        self.headline = label(role="strong")
        self.next_step = button("", lambda: self.step_chosen.emit(self._step), "arrow-right", "link")
        self.message = label(role="muted")
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.activity = label(role="muted")
        self._progress_bar = QProgressBar(textVisible=False)
        self._progress_bar.setFixedWidth(120)
        self.cancel = tool_button("close", "Cancel", self._cancel_job)
        parts = (
            self._icon,
            self.headline,
            self.next_step,
            (self.message, 1),
            self.activity,
            self._progress_bar,
            self.cancel,
        )
        self.setLayout(row(*parts))
        self.setContentsMargins(14, 0, 12, 0)
        self.setFixedHeight(self.fontMetrics().height() + 20)
        self._message_timer = QTimer(self, interval=MESSAGE_MS, singleShot=True)
        self._message_timer.timeout.connect(self.message.clear)
        # A progress bar repaints at once whenever it is set, so it is set seldom.
        self._redraw_timer = QTimer(self, interval=120, singleShot=True)
        self._redraw_timer.timeout.connect(self._show_activity)
        self._poll_timer = QTimer(self, interval=POLL_MS)
        self._poll_timer.timeout.connect(self.look_for_changes)
        self._poll_timer.start()
        session.changed.connect(self._request_status)
        session.said.connect(self._show_message)
        session.job_started.connect(self._track_job)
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
            self._session.refresh(always=False, on_error=self._read_failed)

    def _read_failed(self, error: Exception) -> None:
        if not isinstance(error, SoftCombiError):
            raise error
        self._show_message(str(error))

    def _request_status(self) -> None:
        if campaign := self._session.campaign:
            self._session.read(campaign.status, self._show_status, self._read_failed)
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
            icon = "circle"
            self._step = ""
            action = ""
        elif self._reviewing:
            text = "A generation is proposed, and not yet accepted"
            icon = "eye"
            self._step = "review"
            action = "" if self._page == "Optimise" else "Review it"
        elif status.next_step == "record":
            text = status.headline
            icon = "clock"
            self._step = "virtual" if campaign.example else "record"
            action = "Run in the virtual lab" if campaign.example else "Load results"
        else:
            text = status.headline
            icon = "success"
            self._step = "propose"
            action = f"Propose generation {status.upcoming}"
        theme.set_icon(self._icon, icon, "accent" if self._step else "muted", 18)
        self.headline.setText(text)
        self.next_step.setText(action)
        self.next_step.setVisible(bool(action))

    def _show_message(self, text: str) -> None:
        self.message.setText(" ".join(text.split()))
        self.message.setToolTip(tooltip(text))
        self._message_timer.start()

    def _cancel_job(self) -> None:
        next(iter(self._jobs)).cancel()

    def _track_job(self, task: Task) -> None:
        def advanced(progress: Progress) -> None:
            self._jobs[task] = progress
            if not self._redraw_timer.isActive():
                self._redraw_timer.start()

        def ended() -> None:
            del self._jobs[task]
            self._show_activity()

        task.progressed.connect(advanced)
        task.pause_changed.connect(self._show_activity)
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
        self._progress_bar.setVisible(progress is not None)
        self.cancel.setVisible(bool(self._jobs))
        self.next_step.setEnabled(not self._jobs)
        if progress:
            self._progress_bar.setRange(0, progress.total)
            self._progress_bar.setValue(progress.done)
