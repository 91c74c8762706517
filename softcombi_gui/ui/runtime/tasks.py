"""Running work off the GUI thread, and relaying what it reports back to that thread."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, Literal, TypeAlias

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from softcombi_gui.jobs import Job, Progress

Lane: TypeAlias = Literal["jobs", "views", "analyses", "store", "spare"]
RELAY_MS = 8
BUSY_SECONDS = 0.012
LONGEST_COURTESY = 0.15


class Task(QObject):
    """One piece of work. Its signals are emitted on the GUI thread, and none is after `ended`."""

    progressed = Signal(object)  # Progress
    succeeded = Signal(object)
    failed = Signal(object)  # Exception
    held = Signal()  # paused or resumed
    ended = Signal()  # after success, failure or `cancel`

    def __init__(self, work: Callable[[], Any], owner: QObject | None = None) -> None:
        super().__init__()
        self.active = True
        self.cancelled = False
        self.stopped = threading.Event()  # the thread has let go of it
        self._work = work
        self._owner = owner
        self._go = threading.Event()
        self._go.set()
        self._reports: deque[Progress] = deque()
        self._result: Any = None
        self._error: Exception | None = None

    @property
    def paused(self) -> bool:
        return not self._go.is_set()

    def pause(self) -> None:
        self._go.clear()
        self.held.emit()

    def resume(self) -> None:
        self._go.set()
        self.held.emit()

    def cancel(self) -> None:
        """Acknowledged at once; the job itself stops at its next yield."""
        self.cancelled = True
        self._go.set()
        self._end()

    def perform(self, give_way: Callable[[], None]) -> None:
        """The only method that runs on a worker."""
        try:
            if not self.cancelled:
                result = self._work()
                self._result = self._follow(result, give_way) if isinstance(result, Generator) else result
        except Exception as error:
            self._error = error
        finally:
            self.stopped.set()

    def _follow(self, job: Job[Any], give_way: Callable[[], None]) -> Any:
        with closing(job):
            while self._go.wait() and not self.cancelled:
                try:
                    self._reports.append(next(job))
                except StopIteration as finished:
                    return finished.value
                give_way()
        return None

    def relay(self) -> bool:
        """Emit what has been reported so far, and say whether that was all."""
        stopped = self.stopped.is_set()
        if self._owner is not None and not isValid(self._owner):
            self.cancel()
        for _ in range(len(self._reports)):
            if self.active and self._reports:
                self.progressed.emit(self._reports.popleft())
        if stopped and self.active:
            self.active = False
            if self._error is None:
                self.succeeded.emit(self._result)
            else:
                self.failed.emit(self._error)
            self.ended.emit()
        return stopped

    def _end(self) -> None:
        if self.active:
            self.active = False
            self.ended.emit()


class Workers(QObject):
    """A thread each for long jobs, quick views, slow views and the campaign file, so that none waits for another.

    The workers never touch Qt: a timer on the GUI thread collects their reports.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tasks: list[Task] = []
        self._relaying: list[Task] = []  # more than one while a slot waits in a dialog
        self._stopped = False
        self._relayed = 0.0
        self._lanes: dict[Lane, ThreadPoolExecutor] = {}
        self._timer = QTimer(self, interval=RELAY_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._relay)

    def start(self, task: Task, lane: Lane) -> None:
        if self._stopped:
            return
        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(1, f"window-{lane}")
        self.tasks.append(task)
        self._lanes[lane].submit(task.perform, self._give_way)
        if not self._timer.isActive():
            self._relayed = time.perf_counter()
            self._timer.start()

    def stop(self) -> None:
        """Wait for what is being stored, and drop the rest."""
        self._stopped = True
        if store := self._lanes.pop("store", None):
            store.shutdown()
        for task in list(self.tasks):
            task.cancel()
        while self._lanes:
            self._lanes.popitem()[1].shutdown()
        self.tasks.clear()

    def _give_way(self) -> None:
        """A late timer shows that the GUI thread is busy. It is done sooner with the interpreter to itself."""
        while BUSY_SECONDS < time.perf_counter() - self._relayed < LONGEST_COURTESY and not self._stopped:
            time.sleep(0.002)

    def _relay(self) -> None:
        self._relayed = time.perf_counter()
        for task in list(self.tasks):
            # A slot that opens a dialog blocks this timer, so each task is relayed from an event of its own.
            QTimer.singleShot(0, self, lambda task=task: self._relay_one(task))
        if not self.tasks:
            self._timer.stop()

    def _relay_one(self, task: Task) -> None:
        if task not in self.tasks or task in self._relaying:
            return
        self._relaying.append(task)
        try:
            over = task.relay()
        finally:
            self._relaying.remove(task)
        if over and task in self.tasks:
            self.tasks.remove(task)
            task.deleteLater()
