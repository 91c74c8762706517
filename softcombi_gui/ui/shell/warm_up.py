"""Loading the libraries and compiling the kernels while the user is still looking around."""

from collections import deque
from importlib import import_module

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QLineEdit

from softcombi_gui.jobs import Job
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.shell.pages import PAGES, PANELS

# One thread loads them all, ahead of any other work: two threads that enter a package at once can find it half made.
LIBRARIES = ("pandas", "softcombi_gui.campaign.api", "softcombi_gui.ui.kit.live", "scipy.optimize", "numba")


class WarmUp(QObject):
    """Imports the heavy libraries and the panels on workers, and then runs the kernels once.

    On the first start, numba compiles each kernel as it is first called. Later starts load them from its cache.
    """

    compiling = Signal(bool)
    finished = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._events: deque[bool] = deque()  # from any thread: True as a compilation starts, False as it ends
        self._open_compilations = 0
        self._shown = False
        self._timer = QTimer(self, interval=400)
        self._timer.timeout.connect(self._poll_events)

    def start(self) -> None:
        QLineEdit(clearButtonEnabled=True)  # Qt takes 30 ms over the first, which no panel can spare
        self._session.read(lambda: [import_module(library) for library in LIBRARIES], self._loaded)

    def watch(self) -> None:
        """Emit `compiling` for any kernel, whatever calls it."""
        from numba.core import event

        events = self._events

        class CompileListener(event.Listener):
            def on_start(self, _: object) -> None:
                events.append(True)

            def on_end(self, _: object) -> None:
                events.append(False)

        event.register("numba:compile", CompileListener())
        self._timer.start()

    def _loaded(self, _: object) -> None:
        self.watch()
        self._prepare(None)

    def _prepare(self, _: object) -> None:
        """What the user has asked for meanwhile goes first, since the two would share the interpreter."""
        if self._session.under_way > 1:
            self._session.read(lambda: None, self._prepare)
            return
        for name in PANELS:
            self._session.prepare(PAGES[name].load)
        self._session.prepare(_exercise_kernels).ended.connect(self.finished)

    def _poll_events(self) -> None:
        busy = bool(self._open_compilations or self._events)
        while self._events:
            self._open_compilations += 1 if self._events.popleft() else -1
        if busy != self._shown:
            self._shown = busy
            self.compiling.emit(busy)


def _exercise_kernels() -> Job[None]:
    from softcombi_gui.precompile import compiling_the_usual

    yield from compiling_the_usual()
