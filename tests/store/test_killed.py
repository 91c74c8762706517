"""The process is killed in the middle of a command."""

import subprocess
import sys

import numpy as np
import pandas as pd
from pandas.testing import assert_frame_equal

from softcombi_gui import Campaign
from softcombi_gui.cli.app import run_command
from tests.campaign.lab import started

# Runs a command, but hangs just before its commit. With next to no cache, SQLite has changed the file by then.
HANGING = """
import sys
from sqlalchemy import Engine, event
from softcombi_gui.cli.app import run_command
event.listen(Engine, "connect", lambda database, _: database.execute("PRAGMA cache_size = 1"))
event.listen(Engine, "commit", lambda _: (print("committing", flush=True), input()))
run_command(sys.argv[1:])
"""


def kill_during(arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HANGING, *arguments], **pipes) as process:
        reached = any(line.startswith(b"committing") for line in process.stdout)
        process.kill()
    assert reached


def test_killed_during_an_import(tmp_path):
    campaign = started(tmp_path / "c.softcombi")
    before, data = campaign.experiments(), campaign.path.read_bytes()
    copper = np.linspace(10, 90, 1000)
    table = {"Cu": copper, "Zn": 100 - copper, "Al": 0, "Method": "Wet", "Temperature": 250, "Conversion": copper / 2}
    pd.DataFrame(table).to_csv(tmp_path / "old.csv", index=False)
    command = ["import", str(campaign.path), str(tmp_path / "old.csv")]
    kill_during(command)
    assert campaign.path.read_bytes() != data
    assert_frame_equal(Campaign.open(campaign.path).experiments(), before)
    assert run_command(command) == 0
    assert len(campaign.history()) == 1004


def test_killed_during_a_proposal(tmp_path):
    campaign = started(tmp_path / "c.softcombi")
    before, sheet = campaign.experiments(), tmp_path / "g1.csv"
    command = ["propose", str(campaign.path), "--size", "6", "--out", str(sheet)]
    kill_during(command)
    assert_frame_equal(Campaign.open(campaign.path).experiments(), before)
    orphan = sheet.read_bytes()
    assert run_command(command) == 0
    assert (sheet.read_bytes(), campaign.status().pending) == (orphan, 6)
