"""What all panels share: the open campaign, the selection, and the workers."""

from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from PySide6.QtCore import QObject, Signal
from shiboken6 import isValid

from softcombi_gui.jobs import Progress
from softcombi_gui.ui.runtime.tasks import Lane, Task, WorkerPool

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign
    from softcombi_gui.experiments.history import History

Work: TypeAlias = Callable[[], Any]  # returns a result, or a `Job` that does
OnDone: TypeAlias = Callable[[Any], object] | None
OnProgress: TypeAlias = Callable[[Progress], object] | None
OnError: TypeAlias = Callable[[Exception], object] | None


class Session(QObject):
    """The window's shared state, and the only way in which panels start work in the background.

    Work is a function that runs on a worker and must not touch a widget. Callbacks run on the GUI thread. A failure
    with no `on_error` goes to `failed`, which the window shows in a dialog.
    """

    opened = Signal()  # another campaign, or none; `changed` follows
    changed = Signal()
    selection_changed = Signal()
    job_started = Signal(object)  # Task
    failed = Signal(object)  # Exception
    said = Signal(str)
    panel_requested = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.campaign: Campaign | None = None
        self.history: History | None = None
        self.selection: frozenset[str] = frozenset()  # experiment ids
        self._workers = WorkerPool(self)
        self._views: dict[Hashable, Task] = {}
        self._campaign_tasks: list[Task] = []  # cancelled when another campaign is opened

    @property
    def under_way(self) -> int:
        """The number of tasks, counting one whose callback is running."""
        return len(self._workers.tasks)

    @property
    def idle(self) -> bool:
        return not self.under_way

    def set_campaign(self, campaign: "Campaign | None") -> None:
        """Work on another campaign. Jobs and views of the last one are cancelled."""
        for task in list(self._campaign_tasks):
            task.cancel()
        self.campaign = campaign
        self.history = campaign.history() if campaign else None
        self.select(())
        self.opened.emit()
        self.changed.emit()

    def select(self, ids: Iterable[str]) -> None:
        if (selection := frozenset(ids)) != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def say(self, text: str) -> None:
        """Show a transient message in the status bar."""
        self.said.emit(text)

    def show_panel(self, name: str) -> None:
        """Go to "Design", "Experiments", "Model", "Optimise" or "Insight"."""
        self.panel_requested.emit(name)

    def run(
        self,
        work: Work,
        on_done: OnDone = None,
        on_progress: OnProgress = None,
        on_error: OnError = None,
        owner: QObject | None = None,
    ) -> Task:
        """Queue a long job. It is cancelled if `owner`, by default the object of `on_done`, is deleted."""
        task = self._start("jobs", work, on_done, on_error, owner)
        if on_progress:
            task.progressed.connect(on_progress)
        self.job_started.emit(task)
        return task

    def quick(
        self,
        work: Work,
        on_done: OnDone,
        on_error: OnError = None,
        key: Hashable = None,
        owner: QObject | None = None,
        slow: bool = False,
    ) -> Task:
        """Compute a view. A later request with the same `key`, by default the same `on_done`, replaces it.

        A view that fits a model is `slow`, and gets out of the way of previews and sliders.
        """
        if key is None:
            # A bound method or a lambda is a new object each time, so it is known by its instance and its code.
            key = (id(getattr(on_done, "__self__", None)), getattr(on_done, "__code__", on_done))
        if key in self._views:
            self._views[key].cancel()
        task = self._views[key] = self._start("analyses" if slow else "views", work, on_done, on_error, owner)
        task.ended.connect(lambda: self._views.pop(key) if self._views.get(key) is task else None)
        return task

    def change(self, work: Work, on_done: OnDone = None, on_error: OnError = None) -> Task:
        """Write to the campaign, or read it, in order. `changed` is emitted before `on_done`."""
        return self._store(work, on_done, on_error, announce=True)

    def refresh(self, always: bool = True, on_error: OnError = None) -> Task:
        """Read the campaign again after a job wrote to it, or (not `always`) in case another program did."""
        return self._store(lambda: None, None, on_error, announce=always)

    def read(self, work: Work, on_done: OnDone = None, on_error: OnError = None, owner: QObject | None = None) -> Task:
        """File work that leaves the campaign as it is, such as an export. It comes after earlier changes."""
        return self._start("store", work, on_done, on_error, owner)

    def prepare(self, work: Work) -> Task:
        """Background work that nobody waits for, such as importing a panel ahead of time."""
        return self._start("spare", work, None, None, None)

    def close(self) -> None:
        self._workers.stop()

    def _store(self, work: Work, on_done: OnDone, on_error: OnError, announce: bool) -> Task:
        """Run `work`, then reload the history. `changed` is emitted if it is new, or always with `announce`."""
        campaign = self.campaign

        def stored(answer: tuple[Any, "History | None"]) -> None:
            result, history = answer
            if campaign is self.campaign:
                if announce or history is not self.history:
                    self.history = history
                    self.changed.emit()
                if on_done and isValid(getattr(on_done, "__self__", self)):
                    on_done(result)

        return self._start("store", lambda: (work(), campaign and campaign.history()), stored, on_error, None)

    def _start(self, lane: Lane, work: Work, on_done: OnDone, on_error: OnError, owner: QObject | None) -> Task:
        owner = owner or getattr(on_done, "__self__", None)
        task = Task(work, owner if isinstance(owner, QObject) else None)
        if on_done:
            task.succeeded.connect(on_done)
        task.failed.connect(on_error or self.failed)
        if lane not in ("store", "spare"):
            self._campaign_tasks.append(task)
            task.ended.connect(lambda: self._campaign_tasks.remove(task))
        self._workers.start(task, lane)
        return task
