"""How long it takes to choose a generation from a list of 100,000 recipes, as a DataFrame and as a sheet.

python benchmarks/listed.py
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from softcombi_gui import Campaign
from softcombi_gui.build import choice, compound, condition, design, element, objective, option, response

ROWS = 100_000
METALS = ["Cu", "Zn", "Zr", "Ga", "Mg"]
METHODS = ["Deposition", "Impregnation"]


def main() -> None:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(0, 19, (ROWS, len(METALS))).round(2), columns=METALS)
    table = table.assign(Calcination=rng.uniform(300, 500, ROWS).round(1), Method=rng.choice(METHODS, ROWS))
    space = design(
        compound("Catalyst", [element(name, max=20, step=1) for name in METALS], element("Al2O3", balance=True)),
        condition("Making", element("Calcination", min=300, max=500), choice("Method", map(option, METHODS))),
        response("Yield"),
        objective(goal="maximize", formula="Yield"),
    )
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(folder) / "list.csv"
        table.to_csv(sheet, index=False)
        cases = [("guided", 16, table), ("guided", 96, table), ("guided", 16, sheet), ("classic", 16, table)]
        for number, (strategy, size, source) in enumerate(cases):
            campaign = Campaign.create(Path(folder) / f"{number}.softcombi", space, seed=1)
            seconds = []
            for _ in range(3):
                start = time.perf_counter()
                rows = campaign.propose(size, candidates=source, strategy=strategy)
                seconds.append(f"{time.perf_counter() - start:.1f}")
                campaign.record(rows[["id"]].assign(Yield=-((rows.Cu - 12) ** 2) - (rows.Zn - 5) ** 2))
            print(f"{strategy}, {size} from {'a sheet' if source is sheet else 'a DataFrame'}: {', '.join(seconds)} s")


if __name__ == "__main__":
    main()
