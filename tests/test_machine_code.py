"""The kernel cache. Each `start` imports a small module of kernels afresh, as a new process would."""

import errno
import importlib.util
import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from softcombi_gui import machine_code

SOURCE = """
import numpy as np
from softcombi_gui.compiled import kernel

@kernel
def doubled(values):
    return np.full(1, values[0] * 2)
"""
ELSEWHERE = "import numpy, toy; print(toy.doubled(numpy.full(1, 21.0))[0], len(toy.doubled.stats.cache_misses))"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    (tmp_path / "toy.py").write_text(SOURCE, encoding="utf-8")
    monkeypatch.setenv("SOFTCOMBI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(machine_code, "SHIPPED", tmp_path / "shipped")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return tmp_path / "cache"


@pytest.fixture
def start(cache, monkeypatch):
    def start(value=21.0, expected=42):
        machine_code._version_of.cache_clear()
        spec = importlib.util.spec_from_file_location("toy", cache.with_name("toy.py"))
        toy = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "toy", toy)
        spec.loader.exec_module(toy)
        assert toy.doubled(np.full(1, value)).tolist() == [expected]
        return "compiled" if toy.doubled.stats.cache_misses else "loaded"

    return start


def another_process(cache, **variables):
    paths = os.pathsep.join([str(cache.parent), str(Path(machine_code.__file__).parents[1])])
    environment = os.environ | variables | {"PYTHONPATH": paths}
    return subprocess.Popen([sys.executable, "-c", ELSEWHERE], env=environment, stdout=subprocess.PIPE, text=True)


def test_each_signature_is_compiled_once(start):
    assert [start(), start(), start(21), start(21), start()] == ["compiled", "loaded", "compiled", "loaded", "loaded"]


def test_a_change_to_any_kernel_of_the_folder_is_compiled(start, cache):
    start()
    cache.with_name("toy.py").write_text(SOURCE.replace("* 2", "* 3"), encoding="utf-8")
    assert start(expected=63) == "compiled"
    cache.with_name("callee.py").write_text(SOURCE, encoding="utf-8")
    assert start(expected=63) == "compiled"


def test_a_change_to_a_constant_from_another_module_is_compiled(start, cache, monkeypatch):
    callee = "@kernel\ndef scaled(value):\n    return value * FACTOR\n\n@kernel"
    source = SOURCE.replace("@kernel", f"from elsewhere import FACTOR\n{callee}")
    cache.with_name("toy.py").write_text(source.replace("values[0] * 2", "scaled(values[0])"), encoding="utf-8")
    monkeypatch.setitem(sys.modules, "elsewhere", SimpleNamespace(FACTOR=2))
    assert [start(), start()] == ["compiled", "loaded"]
    sys.modules["elsewhere"].FACTOR = 3
    assert start(expected=63) == "compiled"


DAMAGE = {
    "emptied": lambda whole: b"",
    "truncated": lambda whole: whole[: len(whole) // 2],
    "zeroed": lambda whole: bytes(len(whole)),
    "garbage": lambda whole: np.random.default_rng(0).bytes(len(whole)),
    "one bit": lambda whole: whole[:2000] + bytes([whole[2000] ^ 1]) + whole[2001:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_mended(start, cache, damage):
    start()
    [file] = cache.glob("*/*")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [start(), start()] == ["compiled", "loaded"]


def test_a_missing_file_or_folder_is_made_again(start, cache):
    start()
    [file] = cache.glob("*/*")
    file.unlink()
    file.parent.rmdir()
    assert [start(), start()] == ["compiled", "loaded"]


def test_the_file_of_another_signature_is_not_run(start, cache):
    start()
    [for_floats] = cache.glob("*/*")
    start(21)
    [for_integers] = set(cache.glob("*/*")) - {for_floats}
    for_integers.replace(for_floats)
    assert [start(), start()] == ["compiled", "loaded"]


def test_it_works_where_there_can_be_no_cache(start, cache):
    cache.write_text("a file is in the way", encoding="utf-8")
    assert [start(), start()] == ["compiled", "compiled"]


@pytest.mark.parametrize(("step", "code"), [("write_bytes", errno.ENOSPC), ("replace", errno.EACCES)])
def test_a_full_disk_or_a_refusal_leaves_no_part_of_a_file(start, cache, monkeypatch, step, code):
    def fail(path, _):
        path.touch()
        raise OSError(code, os.strerror(code))

    with monkeypatch.context() as patch:
        patch.setattr(Path, step, fail)
        assert start() == "compiled"
    assert not list(cache.glob("*/*"))
    assert [start(), start()] == ["compiled", "loaded"]


def test_a_cache_that_has_become_read_only_is_still_read(start, monkeypatch):
    def refuse(*_):
        raise PermissionError

    start()
    monkeypatch.setattr(os, "utime", refuse)
    assert start() == "loaded"


def test_two_processes_may_start_at_once(start, cache):
    processes = [another_process(cache), another_process(cache)]
    assert [process.communicate()[0].split()[0] for process in processes] == ["42.0", "42.0"]
    assert len(list(cache.glob("*/*"))) == 1
    assert another_process(cache).communicate()[0].split() == ["42.0", "0"]


def test_shipped_code_is_used_and_left_as_it_is(start, cache):
    shipped = machine_code.SHIPPED
    another_process(cache, SOFTCOMBI_CACHE=str(shipped), NUMBA_CPU_NAME="generic").communicate()
    assert start() == "loaded"
    assert not cache.exists()
    [file] = shipped.glob("*/*")
    file.write_bytes(b"")
    assert [start(), start()] == ["compiled", "loaded"]
    assert file.read_bytes() == b""


def test_only_code_that_the_processor_runs_is_offered():
    fast, plain = machine_code.PORTABLE_FEATURES
    assert machine_code.runnable("+avx,+avx2,-avx512f,+bmi,+bmi2,+fma,+sse2") == [fast, plain]
    assert machine_code.runnable("+avx,-avx2,+bmi,+bmi2,+fma,+sse2") == [plain]
    assert machine_code.runnable("+neon") == machine_code.runnable("") == [plain]


def test_only_kernels_long_unused_are_deleted(start, cache):
    start()
    [used] = cache.iterdir()
    files = {"a" * 16: "old.kernel", "b" * 16: "search/old.nbi", "c" * 16: "thesis.docx", "mine": "old.kernel"}
    for folder, name in (files | {"d" * 16: "recent.kernel"}).items():
        (cache / folder / name).parent.mkdir(parents=True)
        (cache / folder / name).touch()
    long_ago = time.time() - 100 * 86_400
    for folder in (used.name, *files):
        os.utime(cache / folder, (long_ago, long_ago))
    start()
    machine_code._delete_unused.cache_clear()
    cache.with_name("callee.py").write_text(SOURCE, encoding="utf-8")
    start()
    left = {folder.name for folder in cache.iterdir()}
    assert left >= {used.name, "c" * 16, "d" * 16, "mine"}
    assert not left & {"a" * 16, "b" * 16}
