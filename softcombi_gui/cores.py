"""Using every core while getting the same result on any number of them.

Work is cut into pieces that do not depend on the number of cores, and the pieces run on plain threads. Unlike
numba's own parallel loops, these may be used from two threads at once.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_inside = threading.local()
_blas_lock = threading.Lock()
_blas_limits: list[Any] = []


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
def steady_blas() -> Iterator[None]:
    """Keep linear algebra on one thread: with more, its rounding depends on how many."""
    with _blas_lock:
        _blas_limits.append(None if _blas_limits else _blas().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _blas_lock:
            # Whoever leaves last takes the first entry, which remembers the user's own setting.
            if limit := _blas_limits.pop():
                limit.restore_original_limits()


@cache
def _pool(process: int, threads: int) -> ThreadPoolExecutor:
    """Keyed by process, because a forked child inherits no threads."""
    return ThreadPoolExecutor(threads, "softcombi", lambda: setattr(_inside, "pool", True))


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (the controller sees only the libraries that are loaded)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
