"""Keeping the interpreter from stalling the window while workers run Python."""

import gc
import sys

from PySide6.QtCore import QObject, QTimer

from softcombi_gui.ui.runtime.session import Session

SWITCH_SECONDS = 0.0002
COLLECT_MS = 50
YOUNG_OBJECTS = 2_000
COLLECTIONS_PER_FULL = 100


class GarbageCollector(QObject):
    """Collects garbage on the GUI thread, a little at a time.

    Left alone, Python collects on whichever thread allocates. That deletes widgets on a worker, which crashes, and a
    full collection holds the interpreter lock for a tenth of a second once the numerical libraries are loaded.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._starting = True
        # Qt takes the lock anew for each call into Python, and by default would wait 5 ms for it each time.
        # Windows waits in whole milliseconds, so there it asks at once. The next step up is a whole tick of its timer.
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.disable()
        self._timer = QTimer(self, interval=COLLECT_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def freeze(self) -> None:
        """Exempt all that has been loaded so far from collection. Call it once start-up is over."""
        gc.freeze()
        self._starting = False

    def _collect(self) -> None:
        young, _, partial_collections = gc.get_count()
        if partial_collections >= COLLECTIONS_PER_FULL and self._session.idle and not self._starting:
            gc.collect()
        elif young > YOUNG_OBJECTS:
            gc.collect(1)
