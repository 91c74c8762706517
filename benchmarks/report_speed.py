"""How long a report takes on a campaign with many responses, from a newly opened file.

    python benchmarks/report_speed.py [--responses 20] [--results 96]

It is timed with one objective, with every response as a weighted objective, and with all of them on a Pareto front.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from softcombi_gui import Campaign

FACTORS = list("abcdef")
GENERATION = 24


def campaign_with(folder: Path, responses: int, results: int, objectives: int, weight: str = "") -> Path:
    """Each response is a hill with a top of its own."""
    names = [f"Y{number}" for number in range(responses)]
    factors = "".join(f'<element name="{name}" min="0" max="1" step="0.01"/>' for name in FACTORS)
    measured = "".join(f'<response name="{name}"/>' for name in names)
    aims = "".join(f'<objective goal="maximize" formula="{name}" {weight}/>' for name in names[:objectives])
    design = folder / "design.xml"
    design.write_text(f'<design><condition name="Settings">{factors}</condition>{measured}{aims}</design>', "utf-8")
    path = folder / "run.softcombi"
    campaign = Campaign.create(path, design=design, seed=0)
    rng = np.random.default_rng(0)
    tops = rng.random((responses, len(FACTORS)))
    for _ in range(results // GENERATION):
        recipes = campaign.propose(GENERATION)
        squares = ((recipes[FACTORS].to_numpy()[:, None] - tops) ** 2).sum(axis=2)
        values = 100 * np.exp(-squares) + rng.standard_normal(squares.shape)
        campaign.record(pd.DataFrame(values, columns=names).assign(id=list(recipes["id"])), accept=True)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--responses", type=int, default=20)
    parser.add_argument("--results", type=int, default=96)
    given = parser.parse_args()
    cases = {
        "one objective": (1, ""),
        "all weighted": (given.responses, 'weight="1"'),
        "a front": (given.responses, ""),
    }
    for name, (objectives, weight) in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            path = campaign_with(Path(folder), given.responses, given.results, objectives, weight)
            start = time.perf_counter()
            Campaign.open(path).report(Path(folder) / "report.html")
            print(f"{name:14}{time.perf_counter() - start:5.1f} s", flush=True)


if __name__ == "__main__":
    main()
