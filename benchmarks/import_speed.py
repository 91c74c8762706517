"""How long an import takes, beside pandas merely reading the same .xlsx with openpyxl.

python -m benchmarks.import_speed TABLES

TABLES is the folder of `benchmarks.tables`. The sheet holds the 12,708 runs of oxidative coupling of methane.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.comparison.real import methane_results
from softcombi_gui import Campaign
from softcombi_gui.campaign.importing import plan_frame
from softcombi_gui.design.tree import Design

REPEATS = 5


def seconds(work: Callable[[Any], object], prepare: Callable[[], Any] = lambda: None) -> float:
    times = []
    for _ in range(REPEATS):
        prepared = prepare()
        start = time.perf_counter()
        work(prepared)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def main(design: Design, table: pd.DataFrame, folder: Path) -> None:
    sheet, numbers = folder / "table.xlsx", count()
    table.to_excel(sheet, index=False, engine="xlsxwriter")

    def empty() -> Campaign:
        return Campaign.create(folder / f"{next(numbers)}.softcombi", design, seed=0)

    full = empty()
    print(full.load(sheet))
    full.export(folder / "export.xlsx")
    reading = "import pandas, sys; pandas.read_excel(sys.argv[1], engine='openpyxl')"
    in_pandas = seconds(lambda _: pd.read_excel(sheet, engine="openpyxl"))
    pairs = {
        "Campaign.load": (seconds(lambda campaign: campaign.load(sheet), empty), in_pandas),
        "The same again, which changes nothing": (seconds(lambda _: full.load(sheet)), in_pandas),
        "The campaign's own export, with ids": (
            seconds(lambda _: full.load(folder / "export.xlsx")),
            seconds(lambda _: pd.read_excel(folder / "export.xlsx", engine="openpyxl")),
        ),
        "The import command, start-up included": (
            seconds(lambda campaign: python("-m", "softcombi_gui", "import", campaign.path, sheet), empty),
            seconds(lambda _: python("-c", reading, sheet)),
        ),
    }
    for what, (ours, theirs) in pairs.items():
        print(f"{what}: {ours:.2f} s; pandas {theirs:.2f} s; ratio {ours / theirs:.2f}")
    small = empty()
    results = small.propose(24).assign(**dict.fromkeys(small.design.response_names, 1.0))
    print(
        f"Checking a DataFrame of 24 results: {1000 * seconds(lambda _: plan_frame(small.snapshot(), results)):.1f} ms"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(*methane_results(Path(sys.argv[1])), Path(scratch))
