"""Without a console, as `softcombi-window` runs on Windows, `sys.stdout` and `sys.stderr` are None."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

REHEARSAL = """
from softcombi_gui import rehearse

standings = rehearse("odhp", sizes=[4], experiments=4, campaigns=2, jobs=2)
(folder / "result").write_text(str(standings), encoding="utf-8")
"""

START = """
import platformdirs
platformdirs.user_data_path = lambda *_, **__: folder

from softcombi_gui.__main__ import main
from softcombi_gui.ui import failed_start
failed_start._show = lambda text: (folder / "shown").write_text(text, encoding="utf-8")
{fault}
main()
"""


def without_console(code, folder):
    """The exit status of a program whose worker processes have no streams either."""
    preamble = f"import pathlib, sys\nfolder = pathlib.Path({str(folder)!r})\nassert sys.stderr is None\n"
    if sys.platform == "win32":
        windowed = Path(sys.executable).with_name("pythonw.exe")
        return subprocess.call([windowed, "-c", preamble + code], cwd=ROOT, creationflags=subprocess.DETACHED_PROCESS)
    (folder / "sitecustomize.py").write_text("import sys\nsys.stdout = sys.stderr = None\n")
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.call([sys.executable, "-c", preamble + code], cwd=ROOT, env=environment)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("sys.modules['PySide6.QtWidgets'] = None", "PySide6.QtWidgets"),
        ("from softcombi_gui.ui import app; app.MainWindow = lambda: {}['γ']", "KeyError: 'γ'"),
    ],
    ids=["Qt does not load", "the window cannot be built"],
)
def test_a_failed_start_is_shown_and_logged(fault, cause, tmp_path):
    assert without_console(START.format(fault=fault), tmp_path) == 1
    shown = (tmp_path / "shown").read_text(encoding="utf-8")
    logged = (tmp_path / "softcombi.log").read_text(encoding="utf-8")
    assert cause in shown
    assert str(tmp_path / "softcombi.log") in shown
    assert cause in logged
    assert "Traceback" in logged


def test_a_command_runs(tmp_path):
    arguments = "sys.argv[1:] = ['new', str(folder / 'c.softcombi'), '--design', 'odhp']"
    assert without_console(START.format(fault=arguments), tmp_path) == 0
    assert (tmp_path / "c.softcombi").exists()


def test_a_rehearsal_runs_in_worker_processes(tmp_path):
    assert without_console(REHEARSAL, tmp_path) == 0
    assert "guided" in (tmp_path / "result").read_text(encoding="utf-8").lower()


def test_piped_output_keeps_letters_that_the_code_page_lacks(tmp_path):
    command = [sys.executable, "-m", "softcombi_gui", "check", tmp_path / "γ-Al₂O₃.xml"]
    run = subprocess.run(command, cwd=ROOT, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert "γ-Al₂O₃.xml: The file cannot be read" in run.stderr.decode("utf-8")
