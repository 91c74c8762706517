"""Using every core while getting the same result on any number of them.

Work is cut into pieces that do not depend on the number of cores, and the pieces run on plain threads. Unlike
numba's own parallel loops, these may be used from two threads at once.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_inside = threading.local()
_blas_lock = threading.RLock()  # the collector may close an abandoned job at any moment
_blas_limit = ExitStack()
_blas_users = 0
_limited: list[Any] = []  # the controllers whose limits are in force


def in_parallel(work: Callable[[T], R], pieces: Sequence[T]) -> list[R]:
    """`work` on each piece, in order. It gains only where `work` releases the interpreter lock."""
    if len(pieces) < 2 or getattr(_inside, "pool", False) or core_count() == 1:
        return [work(piece) for piece in pieces]
    return list(_pool(os.getpid(), core_count()).map(work, pieces))


def row_blocks(rows: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def core_count() -> int:
    """The cores to use: all that this process may, or `NUMBA_NUM_THREADS` (which joblib sets in its workers)."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("NUMBA_NUM_THREADS") or allowed)


@contextmanager
def single_threaded_blas(with_scipy: bool = True) -> Iterator[None]:
    """Keep linear algebra on one thread: with more, its rounding depends on how many.

    SciPy has a BLAS of its own, which is slow to load. Work that uses only NumPy's may leave it out.
    """
    _change_blas_users(1, _blas(with_scipy))
    try:
        yield
    finally:
        _change_blas_users(-1)


def _change_blas_users(change: int, controller: Any = None) -> None:
    """A controller's first user sets its limit, and the last user of all lifts them.

    Both happen on one thread: threadpoolctl heeds no other.
    """
    global _blas_users
    with _blas_lock:
        _blas_users += change
        if _blas_users == 0:
            _limited.clear()
            _pool(os.getpid(), 1).submit(_blas_limit.close).result()
        elif controller is not None and controller not in _limited:
            _limited.append(controller)
            _pool(os.getpid(), 1).submit(
                lambda: _blas_limit.enter_context(controller.limit(limits=1, user_api="blas"))
            ).result()


@cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    """Keyed by process, because a forked child inherits no threads."""
    return ThreadPoolExecutor(threads, "softcombi", lambda: setattr(_inside, "pool", True))


@cache
def _blas(with_scipy: bool) -> Any:
    """A controller sees only the libraries that are loaded when it is made."""
    from threadpoolctl import ThreadpoolController

    import_module("scipy.linalg" if with_scipy else "numpy")
    return ThreadpoolController()
