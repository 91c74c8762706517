"""How long each command takes from start to exit, against the bare import of the libraries that it needs.

    python -m benchmarks.start_up [--repeats 7] [--only propose] [--compile]

Each figure is the median over fresh processes, with the kernels cached. `COMMANDS` lists the libraries. A command makes
the garbage collector run seldom, so the second ratio is to an import that does the same. --compile also times the first
two proposals with an empty cache, as after a plain `pip install`.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from softcombi_gui import Campaign, lab_for, run_pending
from softcombi_gui.__main__ import YOUNG_OBJECTS

CAMPAIGN = ["typer", "pydantic", "numpy", "lxml.etree", "sqlalchemy"]
GUIDED = [*CAMPAIGN, "numba", "scipy.linalg", "scipy.special", "threadpoolctl", "platformdirs"]
# Each runs in a copy of the folder that `prepare` makes.
COMMANDS = {
    "--version": ["typer"],
    "--help": ["typer", "rich.console", "rich.markdown"],
    "new other.softcombi --design gold": [*CAMPAIGN, "scipy.optimize"],
    "status gold.softcombi": [*CAMPAIGN, "threadpoolctl"],
    "import waiting.softcombi results.csv": [*CAMPAIGN, "pandas", "charset_normalizer"],
    "export gold.softcombi --out all.csv": CAMPAIGN,
    "propose empty.softcombi --size 12 --out next.csv": GUIDED,
    "propose gold.softcombi --size 12 --out next.csv": GUIDED,
    "propose gold.softcombi --size 12 --out next.xlsx": [*GUIDED, "xlsxwriter"],
}


def prepare(folder: Path) -> None:
    """The gold example: with nothing, with 24 experiments that wait for their results, and with those results."""
    for name in ("empty", "waiting", "gold"):
        campaign = Campaign.create(folder / f"{name}.softcombi", lab_for("gold").design, seed=1, example="gold")
        if name != "empty":
            campaign.propose(24)
        if name == "gold":
            run_pending(campaign)
            campaign.export(folder / "results.csv")


def timed(arguments: list[str], prepared: Path, **variables: str) -> tuple[float, float]:
    """Seconds on the clock, and of processor time, which Windows gives as 0."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(prepared, folder, dirs_exist_ok=True)
        # An installed program has its bytecode.
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | variables
        before = os.times()
        started = time.perf_counter()
        subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, check=True, capture_output=True)
        clock = time.perf_counter() - started
        after = os.times()
    return clock, after.children_user + after.children_system - before.children_user - before.children_system


def compare(command: str, libraries: list[str], prepared: Path, repeats: int) -> str:
    imports = f"import {', '.join(libraries)}"
    like_ours = f"import gc; gc.set_threshold({YOUNG_OBJECTS}); {imports}; gc.freeze()"
    programs = (["-m", "softcombi_gui", *command.split()], ["-c", imports], ["-c", like_ours])
    # In turns, so that all meet the same load. The first turn only fills the caches.
    turns = [[timed(arguments, prepared) for arguments in programs] for _ in range(repeats + 1)][1:]
    clock, processor = (
        [f"{figure:.2f}" for figure in (whole, bare, whole / bare, whole / tuned)] if bare else []
        for whole, bare, tuned in np.median(turns, axis=0).T
    )
    return " | ".join([*clock, ", ".join(processor)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--compile", action="store_true")
    parser.add_argument("--only", default="", help="the commands that hold this word")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary, tempfile.TemporaryDirectory() as empty_cache:
        prepared = Path(temporary)
        prepare(prepared)
        print("| Command | Clock, s | Imports, s | Ratio | Ratio, like collector | The same four in processor time |")
        print("|---|---|---|---|---|---|")
        for command, libraries in COMMANDS.items():
            if options.only in command:
                print(f"| `{command}` | {compare(command, libraries, prepared, options.repeats)} |", flush=True)
        for name in ("empty", "gold") if options.compile else ():
            arguments = ["-m", "softcombi_gui", "propose", f"{name}.softcombi", "--size", "12", "--out", "next.csv"]
            clock, processor = timed(arguments, prepared, SOFTCOMBI_CACHE=empty_cache)
            print(f"Compiling as it goes, {name}.softcombi: {clock:.1f} s on the clock, {processor:.1f} s of processor")


if __name__ == "__main__":
    main()
