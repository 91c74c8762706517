"""Timing one feature by one route, with nothing left over from the last."""

import gc
import io
import shlex
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from numba.core.event import install_recorder
from PySide6.QtCore import Qt, QTimer

from benchmarks.features.inputs import CAMPAIGN, Inputs, copy_of
from softcombi_gui import Campaign
from softcombi_gui.cli.app import run_command
from tests.ui.user import User, pause

ROUTES = ("python", "command", "window")
START_UP_CACHES = ("softcombi_gui.compiled", "softcombi_gui.cores", "softcombi_gui.ui")


@dataclass(frozen=True)
class Feature:
    """One row of the table. Each route works in a folder that has a copy of the inputs.

    `python` gets the campaign, if the inputs have one. `window` gets the user and the answers to the file dialogs, and
    yields once: what comes before is preparation, and is not timed. It ends when the result is shown.
    """

    name: str
    size: str
    inputs: Inputs
    python: Callable[[Campaign], object]
    command: str | None
    window: Callable[[User, list], Iterator[None]] | None


@dataclass
class Timing:
    """Seconds by the clock and of the processor, and the event loop's longest gap in milliseconds."""

    wall: float = 0.0
    cpu: float = 0.0
    gap: float = 0.0
    has_loaded: bool = False


class Stopwatch:
    """Runs features in folders under `folder`, and in the user's window."""

    def __init__(self, folder: Path, user: User, answers: list) -> None:
        self._folder = folder
        self._user = user
        self._answers = answers
        pause(100)
        user.settle()

    def time(self, feature: Feature, route: str, scale: int) -> Timing | None:
        """None if the feature has no such route. A run that had to load a library or a kernel is repeated."""
        if getattr(feature, route) is None:
            return None
        timing = self._once(feature, route, scale)
        return self._once(feature, route, scale) if timing.has_loaded else timing

    def _once(self, feature: Feature, route: str, scale: int) -> Timing:
        with chdir(tempfile.mkdtemp(dir=self._folder)):
            copy_of(feature.inputs, scale)
            return {"python": self._python, "command": self._command, "window": self._window}[route](feature)

    def _python(self, feature: Feature) -> Timing:
        with timed() as timing:
            feature.python(Campaign.open(CAMPAIGN) if Path(CAMPAIGN).exists() else None)
        return timing

    def _command(self, feature: Feature) -> Timing:
        verb, *options = shlex.split(feature.command)
        with timed() as timing, redirect_stdout(io.StringIO()):
            status = run_command([verb, CAMPAIGN, *options])
        assert status == 0, feature.command
        return timing

    def _window(self, feature: Feature) -> Timing:
        user = self._user
        if Path(CAMPAIGN).exists():
            user.open(Path(CAMPAIGN).resolve())
        steps = feature.window(user, self._answers)
        next(steps)
        user.settle()
        with timed() as timing, watching_gaps(timing):
            next(steps, None)
            user.window.repaint()
        user.settle()
        while user.dialog:
            user.dialog.reject()
        user.session.set_campaign(None)
        user.go("Home")
        return timing


@contextmanager
def timed() -> Iterator[Timing]:
    empty_caches()
    gc.collect()
    timing = Timing()
    modules = len(sys.modules)
    wall = time.perf_counter()
    cpu = time.process_time()
    with install_recorder("numba:compiler_lock") as kernels:
        yield timing
    timing.has_loaded = len(sys.modules) > modules or bool(kernels.buffer)
    timing.wall = time.perf_counter() - wall
    timing.cpu = time.process_time() - cpu


@contextmanager
def watching_gaps(timing: Timing) -> Iterator[None]:
    last = time.perf_counter()

    def tick() -> None:
        nonlocal last
        timing.gap = max(timing.gap, 1000 * (time.perf_counter() - last))
        last = time.perf_counter()

    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    yield
    timer.stop()
    tick()


def empty_caches() -> None:
    for name, module in list(sys.modules.items()):
        if name.startswith("softcombi_gui") and not name.startswith(START_UP_CACHES):
            for member in list(vars(module).values()):
                if hasattr(member, "cache_clear") and member.__module__ == name:
                    member.cache_clear()
