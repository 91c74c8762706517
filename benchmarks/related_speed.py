"""How long it takes to add a related source of 20,000 rows, and to open the campaign that holds it.

python benchmarks/related_speed.py
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from softcombi_gui import Campaign, build

ROWS = 20_000


def main(folder: Path) -> None:
    rng = np.random.default_rng(0)
    names = [f"x{number}" for number in range(28)]
    solvents = [f"solvent {number}" for number in range(20)]
    table = pd.DataFrame(rng.uniform(0, 100, (ROWS, len(names))).round(1), columns=names)
    table = table.assign(Solvent=rng.choice(solvents, ROWS), Yield=rng.uniform(0, 100, ROWS).round(1))
    table.to_csv(folder / "table.csv", index=False)
    table.to_excel(folder / "table.xlsx", index=False)
    factors = [build.element(name, min=0, max=100) for name in names]
    design = build.design(
        build.condition("All", factors, build.choice("Solvent", map(build.option, solvents[:15]))),
        build.response("Yield"),
        build.objective(goal="maximize", formula="Yield"),
    )
    Campaign.create(folder / "warm-up.softcombi", design).learn_from(table[:10])
    for kind, source in {"DataFrame": table, ".csv": folder / "table.csv", ".xlsx": folder / "table.xlsx"}.items():
        campaign = Campaign.create(folder / f"from {kind}.softcombi", design)
        start = time.process_time()
        campaign.learn_from(source)
        added = time.process_time()
        Campaign.open(campaign.location).history()
        print(f"{kind}: added in {added - start:.2f} s, opened in {time.process_time() - added:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
