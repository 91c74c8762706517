"""How long it takes to suggest a campaign from a made-up sheet of 5,000 rows and 90 columns.

python benchmarks/suggestion_speed.py
"""

import statistics
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from softcombi_gui import Campaign
from softcombi_gui.design.periodic import PLACES, is_metal_compound

ROWS = 5000


def made_up_table(rng: np.random.Generator) -> pd.DataFrame:
    """A running number, 4 of 60 metals on a support, 14 settings, 4 choices and 10 results."""
    metals = list(filter(is_metal_compound, PLACES))[:60]
    amounts = np.zeros((ROWS, len(metals)))
    for row in amounts:
        row[rng.choice(len(metals), 4, replace=False)] = rng.integers(1, 40, 4) / 4
    columns = {"No": np.arange(ROWS) + 1, **dict(zip(metals, amounts.T, strict=True))}
    columns["Al2O3"] = 100 - amounts.sum(axis=1)
    columns |= {f"Zone {number} (°C)": rng.uniform(100, 900, ROWS).round(1) for number in range(14)}
    columns |= {f"Method {number}": rng.choice(list("abcdefg"), ROWS) for number in range(4)}
    columns |= {f"Yield {number} (%)": rng.uniform(0, 100, ROWS).round(3) for number in range(10)}
    return pd.DataFrame(columns)


def main(folder: Path) -> None:
    table = made_up_table(np.random.default_rng(0))
    table.to_csv(folder / "point.csv", index=False)
    table.to_csv(folder / "comma.csv", index=False, sep=";", decimal=",")
    table.to_excel(folder / "table.xlsx", index=False, engine="xlsxwriter")
    for path in sorted(folder.iterdir()):
        times = timeit.repeat(partial(Campaign.suggest, path, accept=True), number=1, repeat=5)
        print(f"{path.name}: {statistics.median(times):.2f} s to read it, suggest the design and plan the import")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
