"""Which of the libraries that are slow to import each command loads. `benchmarks/start_up.py` has the times."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import softcombi_gui
from softcombi_gui import Campaign, lab_for, run_pending

HEAVY = {
    *("PySide6", "jinja2", "joblib", "matplotlib", "numba", "numpy", "pandas", "periodictable", "rdkit", "sklearn"),
    *("sqlalchemy", "xlsxwriter", "scipy.linalg", "scipy.optimize", "scipy.spatial", "scipy.special", "scipy.stats"),
}
CAMPAIGN = {"numpy", "sqlalchemy"}
GUIDED = CAMPAIGN | {"numba", "scipy.linalg", "scipy.special"}
AT_MOST = {
    "--version": set(),
    "--help": set(),
    # The integer program that shows a design to have a recipe is scipy.optimize's, which imports the other three.
    "new b.softcombi --design gold": CAMPAIGN | {"scipy.optimize", "scipy.linalg", "scipy.spatial", "scipy.special"},
    "status a.softcombi": CAMPAIGN,
    "export a.softcombi --out b.csv": CAMPAIGN,
    "export a.softcombi --out b.xlsx": CAMPAIGN | {"xlsxwriter"},
    "import a.softcombi a.csv": CAMPAIGN | {"pandas", "xlsxwriter"},
    "propose a.softcombi --size 4 --out b.csv": GUIDED,
}
SCRIPT = (
    "import sys; from softcombi_gui.cli.app import run_command; status = run_command(sys.argv[1:]); "
    "print(*sys.modules); sys.exit(status)"
)


@pytest.mark.parametrize("command", AT_MOST)
def test_a_command_loads_only_what_it_uses(command, tmp_path):
    campaign = Campaign.create(tmp_path / "a.softcombi", lab_for("gold").design, seed=1, example="gold")
    campaign.propose(8)
    run_pending(campaign)
    campaign.export(tmp_path / "a.csv")
    environment = os.environ | {"PYTHONPATH": str(Path(softcombi_gui.__file__).parents[1])}
    arguments = [sys.executable, "-c", SCRIPT, *command.split()]
    # A kernel that has to be compiled loads more, so the second run counts.
    for extra in (["--dry-run"], []) if command.startswith("propose") else ([],):
        done = subprocess.run(arguments + extra, cwd=tmp_path, env=environment, capture_output=True, check=True)
    loaded = set(done.stdout.decode().splitlines()[-1].split())
    assert "typer" in loaded
    assert loaded & HEAVY <= AT_MOST[command]
