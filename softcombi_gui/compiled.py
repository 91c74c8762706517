"""How numba kernels are compiled and cached."""

import hashlib
import inspect
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile a function that releases the interpreter lock, and keep its machine code on disk.

    A kernel may call the kernels of its own folder only: that is what the cache watches.
    """
    return _compile(function)


def lean_kernel(function: F) -> F:
    """A kernel that makes no array. It counts no references, which dominate the cost of short calls."""
    return _compile(function, _nrt=False)


def vector_kernel(function: F) -> F:
    """A kernel whose sums may be reordered, so that its loops use vector instructions. NaN stays NaN."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})


def _compile(function: F, **options: Any) -> F:
    folder = _cache_folder(Path(inspect.getfile(function)).parent)
    # numba reads this setting as it decorates; the user's own kernels keep theirs.
    before = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or "")
    try:
        return cast(F, numba.njit(cache=folder is not None, nogil=True, error_model="numpy", **options)(function))
    finally:
        numba.config.CACHE_DIR = before


@cache
def _cache_folder(package: Path) -> Path | None:
    """A writable folder named after all the package's kernels: numba alone misses a change in a callee's file."""
    sources = [path.read_bytes() for path in sorted(package.glob("*.py"))]
    kernels = [source for source in sources if __name__.encode() in source]
    key = hashlib.sha256(b"".join([*kernels, numba.__version__.encode()])).hexdigest()[:16]
    folder = Path(os.environ.get("SOFTCOMBI_CACHE") or user_cache_path("softcombi", appauthor=False)) / key
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
