"""Loading the libraries and compiling the kernels while the user is still looking around."""

from importlib import import_module

from PySide6.QtCore import QObject, QTimer, Signal

from softcombi_gui.jobs import Job
from softcombi_gui.ui.session import Session

# One thread loads them all, ahead of any other work: two threads that enter a package at once can find it half made.
LIBRARIES = ("pandas", "softcombi_gui.campaign.api", "softcombi_gui.ui.live", "scipy.optimize", "numba")


class WarmUp(QObject):
    """On the first start, numba compiles each kernel as it is first called. Later starts load them from its cache."""

    compiling = Signal(bool)
    finished = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._compilations = self._seen = 0
        self._under_way = 0
        self._shown = False
        self._timer = QTimer(self, interval=400)
        self._timer.timeout.connect(self._look)

    def start(self) -> None:
        self._session.read(self._load, self._loaded)

    def _load(self) -> None:
        for library in LIBRARIES:
            import_module(library)
        from numba.core import event

        warm_up = self

        class Watcher(event.Listener):
            def on_start(self, _: object) -> None:
                warm_up._compilations += 1
                warm_up._under_way += 1

            def on_end(self, _: object) -> None:
                warm_up._under_way -= 1

        event.register("numba:compile", Watcher())

    def _loaded(self, _: None) -> None:
        self._timer.start()
        self._session.prepare(_practise).ended.connect(self.finished)

    def _look(self) -> None:
        busy = self._under_way > 0 or self._compilations > self._seen
        self._seen = self._compilations
        if busy != self._shown:
            self._shown = busy
            self.compiling.emit(busy)


def _practise() -> Job[None]:
    """Two small generations of an example call the kernels that a first campaign needs."""
    from softcombi_gui.rehearsal.labs import lab_for
    from softcombi_gui.rehearsal.play import play
    from softcombi_gui.strategies.request import Request

    yield from play(lab_for("gold"), Request(size=8), generations=2, seed=0)
