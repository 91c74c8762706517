"""The decorators that compile a kernel with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from softcombi_gui.machine_code import KernelCache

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
    return _compile(function, fastmath={"reassoc": True, "contract": True, "nsz": True})


def _compile(function: F, **options: Any) -> F:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher = numba.njit(**options)(function)
    dispatcher._cache = KernelCache(function, options)
    return cast(F, dispatcher)
