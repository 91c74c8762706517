"""The start script, with a stand-in for pip. `packaging/verify.py` runs the real installations."""

import importlib
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from softcombi_gui.ui import system_check

PACKAGING = Path(__file__).parents[2] / "packaging"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")


@pytest.fixture
def start(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(PACKAGING)
    module = importlib.import_module("start")
    root = tmp_path / "Álvaro y más"
    root.mkdir()
    (root / "pyproject.toml").write_bytes(b"first")
    monkeypatch.setattr(module, "ROOT", root)
    monkeypatch.setattr(module, "ENVIRONMENT", root / ".venv")
    installed = []

    def create(folder):
        venv.create(folder, symlinks=os.name != "nt")
        return module.program(folder, "python")

    def install(python, *what):
        [folder] = module.ENVIRONMENT.glob("**/site-packages")
        (folder / "_softcombi.pth").write_bytes(str(root).encode())
        installed.append(str(what[-1]).removeprefix(str(root)))

    monkeypatch.setattr(module, "create", create)
    monkeypatch.setattr(module, "install", install)
    monkeypatch.setattr(module, "precompile", lambda python: installed.append("kernels"))
    monkeypatch.setattr(module, "installed", installed, raising=False)
    return module


def test_it_installs_only_when_something_is_new(start):
    for extra in ("", "", "test", "test", ""):
        start.prepare(extra)
    assert start.installed == ["", "kernels", "[test]", "kernels"]
    (start.ROOT / "pyproject.toml").write_bytes(b"second")
    start.prepare("")
    start.program(start.ENVIRONMENT, "python").unlink()
    start.prepare("")
    assert start.installed[4:] == ["", "kernels", "", "kernels"]


def test_the_environment_finds_a_checkout_with_accents_in_any_code_page(start):
    python = start.prepare("")
    assert all(link.read_bytes().isascii() for link in start.ENVIRONMENT.glob("**/*.pth"))
    paths = subprocess.check_output([python, "-c", "import sys; print(ascii(sys.path))"], encoding="ascii")
    assert ascii(str(start.ROOT)) in paths


@on_linux
@pytest.mark.parametrize(
    ("manager", "remedy"),
    [
        ("apt-get", "sudo apt-get update && sudo apt-get install -y --no-install-recommends libxcb-cursor0\n"),
        ("dnf", "sudo dnf install -y 'libxcb-cursor.so.0()(64bit)'\n"),
        ("pacman", "sudo pacman -S --needed --noconfirm xcb-util-cursor\n"),
        ("another", "Install them: libxcb-cursor.so.0"),
    ],
)
def test_a_missing_library_is_named_with_the_command_that_installs_it(monkeypatch, manager, remedy):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(system_check, "_loads", lambda file: "cursor" not in file)
    monkeypatch.setattr(system_check.shutil, "which", lambda name: name == manager)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert system_check.obstacle().endswith(remedy)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    assert system_check.obstacle() == ""


@on_linux
def test_with_no_screen_it_says_so(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    assert "no screen" in system_check.obstacle()
