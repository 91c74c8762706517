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

# A lane is a queue with one thread of its own.
Lane: TypeAlias = Literal["jobs", "views", "analyses", "store", "spare"]
RELAY_MS = 8
BUSY_SECONDS = 0.012  # since the last relay, after which the GUI thread counts as busy
LONGEST_YIELD_SECONDS = 0.15


class Task(QObject):
    """A function to run on a worker. If it returns a `Job`, that is run too, and can be paused and cancelled.

    Its signals are emitted on the GUI thread, and none after `ended`. It is cancelled if its `owner` is deleted.
    """

    progressed = Signal(object)  # Progress
    succeeded = Signal(object)
    failed = Signal(object)  # Exception
    pause_changed = Signal()
    ended = Signal()  # after success, failure or `cancel`

    def __init__(self, work: Callable[[], Any], owner: QObject | None = None) -> None:
        super().__init__()
        self.active = True
        self.cancelled = False
        self.stopped = threading.Event()  # set once the worker has finished with it
        self._work = work
        self._owner = owner
        self._unpaused = threading.Event()
        self._unpaused.set()
        self._reports: deque[Progress] = deque()
        self._result: Any = None
        self._error: Exception | None = None

    @property
    def paused(self) -> bool:
        return not self._unpaused.is_set()

    def pause(self) -> None:
        self._unpaused.clear()
        self.pause_changed.emit()

    def resume(self) -> None:
        self._unpaused.set()
        self.pause_changed.emit()

    def cancel(self) -> None:
        """Acknowledged at once; the job itself stops at its next yield."""
        self.cancelled = True
        self._unpaused.set()
        self._end()

    def run(self, yield_to_gui: Callable[[], None]) -> None:
        """Do the work. This is the only method that runs on a worker; it calls `yield_to_gui` after each progress."""
        try:
            if not self.cancelled:
                result = self._work()
                self._result = self._run_job(result, yield_to_gui) if isinstance(result, Generator) else result
        except Exception as error:
            self._error = error
        finally:
            self.stopped.set()

    def _run_job(self, job: Job[Any], yield_to_gui: Callable[[], None]) -> Any:
        with closing(job):
            while self._unpaused.wait() and not self.cancelled:
                try:
                    self._reports.append(next(job))
                except StopIteration as finished:
                    return finished.value
                yield_to_gui()
        return None

    def relay(self) -> bool:
        """On the GUI thread, emit what has been reported so far. Returns whether the worker has finished."""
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


class WorkerPool(QObject):
    """A thread each for long jobs, quick views, slow views and the campaign file, so that none waits for another.

    The workers never touch Qt: a timer on the GUI thread collects their reports.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tasks: list[Task] = []
        self._relaying: list[Task] = []  # more than one while a slot waits in a dialog
        self._stopped = False
        self._last_relay = 0.0
        self._lanes: dict[Lane, ThreadPoolExecutor] = {}
        self._timer = QTimer(self, interval=RELAY_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._relay)

    def start(self, task: Task, lane: Lane) -> None:
        if self._stopped:
            return
        if lane not in self._lanes:
            self._lanes[lane] = ThreadPoolExecutor(1, f"window-{lane}")
        self.tasks.append(task)
        self._lanes[lane].submit(task.run, self._yield_to_gui)
        if not self._timer.isActive():
            self._last_relay = time.perf_counter()
            self._timer.start()

    def stop(self) -> None:
        """Wait for the writes that are queued, and cancel everything else."""
        self._stopped = True
        if store := self._lanes.pop("store", None):
            store.shutdown()
        for task in list(self.tasks):
            task.cancel()
        while self._lanes:
            self._lanes.popitem()[1].shutdown()
        self.tasks.clear()

    def _yield_to_gui(self) -> None:
        """Sleep on a worker while the relay timer is late, so that the busy GUI thread gets the interpreter lock."""
        while BUSY_SECONDS < time.perf_counter() - self._last_relay < LONGEST_YIELD_SECONDS and not self._stopped:
            time.sleep(0.002)

    def _relay(self) -> None:
        self._last_relay = time.perf_counter()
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
            finished = task.relay()
        finally:
            self._relaying.remove(task)
        if finished and task in self.tasks:
            self.tasks.remove(task)
            task.deleteLater()
