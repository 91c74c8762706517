"""The kernels' machine code on disk: the user's cache, and what a stand-alone application was built with.

This takes the place of numba's own cache, which trusts a damaged file, shares an index between processes, and finds
only what was compiled in the same folder for the very same processor. Here each signature of a kernel has one file,
which has a checksum and is replaced whole. A file that cannot be used is compiled again.
"""

import hashlib
import inspect
import os
import pickle
import shutil
import sys
import time
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import serialize, sigutils
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from softcombi_gui.bundled import PACKAGE

SHIPPED = PACKAGE / "shipped_kernels"
# The instruction sets that are shipped, the fastest first. Every processor of the architecture runs the last.
PORTABLE_FEATURES = ("+avx2,+bmi,+bmi2,+fma", "")
UNUSED_DAYS = 60  # after which the kernels of another version are deleted


class KernelCache(NullCache):
    """Loads and saves one kernel for numba's dispatcher. No trouble with the disk ever reaches the caller."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self._function = function
        self._options = options

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The compiled kernel, or None if it must be compiled."""
        # numba would load its whole compiler here, which takes longer than a small proposal.
        rtsys.initialize(context)
        arguments = tuple(sigutils.normalize_signature(signature)[0])
        for path in self._candidates(arguments, context.codegen()):
            with suppress(Exception):
                stored_arguments, parts = pickle.loads(zlib.decompress(path.read_bytes()))
                if stored_arguments == arguments:
                    _mark_used(path.parent)
                    return CompileResult._rebuild(context, *parts)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Keep a kernel that has just been compiled, if there is room and permission."""
        if compiled.library.has_dynamic_globals:  # addresses that hold in this process alone
            return
        arguments = tuple(sigutils.normalize_signature(signature)[0])
        path = _user_cache() / self._file(arguments, *compiled.codegen.magic_tuple())
        unfinished = path.with_name(f"{uuid.uuid4().hex}.kernel")
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                unfinished.write_bytes(zlib.compress(serialize.dumps((arguments, compiled._reduce())), 1))
                unfinished.replace(path)
            finally:
                unfinished.unlink(missing_ok=True)
            _delete_unused(_user_cache())

    def _candidates(self, arguments: tuple[Any, ...], codegen: Any) -> Iterator[Path]:
        triple, processor, features = codegen.magic_tuple()
        yield _user_cache() / self._file(arguments, triple, processor, features)
        for portable in runnable(features):
            yield SHIPPED / self._file(arguments, triple, "generic", portable)

    def _file(self, arguments: tuple[Any, ...], triple: str, processor: str, features: str) -> Path:
        function = self._function
        architecture = triple.partition("-")[0]  # the rest has the release of macOS
        name = f"{function.__module__}.{function.__qualname__}"
        constants = sorted(_constants_of(function).items())
        key = _digest(repr((name, arguments, self._options, constants, architecture, processor, features)).encode())
        return Path(_version_of(Path(inspect.getfile(function)).parent), f"{function.__name__}-{key}.kernel")


def runnable(features: str) -> list[str]:
    """Those of `PORTABLE_FEATURES` that run on a processor with these features, which are in LLVM's notation."""
    present = {"", *features.split(",")}
    return [portable for portable in PORTABLE_FEATURES if present.issuperset(portable.split(","))]


def _user_cache() -> Path:
    return Path(os.environ.get("SOFTCOMBI_CACHE") or user_cache_path("softcombi", appauthor=False))


@cache
def _version_of(package: Path) -> str:
    """A digest of the compiler and of all the package's kernels, since each has its callees built in."""
    sources = [path.read_bytes() for path in sorted(package.glob("*.py"))]
    kernels = [source for source in sources if b"softcombi_gui.compiled" in source]
    compiler = (sys.platform, sys.implementation.cache_tag, numba.__version__, llvmlite.__version__)
    return _digest(b"".join([*kernels, repr(compiler).encode()]))


def _constants_of(function: Callable[..., Any]) -> dict[str, object]:
    """The global numbers that a kernel and its callees have built in. They may be defined in any module."""
    constants: dict[str, object] = {}
    reached = [function]
    for each in reached:
        for name in each.__code__.co_names:
            value = each.__globals__.get(name)
            if isinstance(value, int | float):
                constants[f"{each.__module__}.{name}"] = value
            elif isinstance(value, Dispatcher) and value.py_func not in reached:
                reached.append(value.py_func)
    return constants


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _mark_used(folder: Path) -> None:
    if not folder.is_relative_to(SHIPPED):
        with suppress(OSError):
            os.utime(folder)


@cache
def _delete_unused(root: Path) -> None:
    """Once in a process. `SOFTCOMBI_CACHE` may name a folder that holds other things, and those stay."""
    for folder in root.glob("[0-9a-f]" * 16):
        if folder.is_dir() and folder.stat().st_mtime < time.time() - UNUSED_DAYS * 86_400:
            kinds = {path.suffix for path in folder.rglob("*") if not path.is_dir()}
            if kinds and kinds <= {".kernel", ".nbi", ".nbc"}:
                shutil.rmtree(folder, ignore_errors=True)
