"""How long the store takes on large campaigns, and what it adds to a round of proposing and recording.

python -m benchmarks.storage
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from softcombi_gui import Campaign
from softcombi_gui.design.files import parse_design
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.changes import Additions, Changes
from softcombi_gui.rehearsal.labs import lab_for
from softcombi_gui.strategies.generation import propose_generation

SIZES = [(12_708, 8), (200_000, 8), (200_000, 30), (5_000, 1_000)]


def milliseconds(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def design_of(factors: int) -> Design:
    elements = "".join(f'<element name="x{n}" min="0" max="100" step="0.1"/>' for n in range(factors - 1))
    options = "".join(f'<option name="support {n}"/>' for n in range(20))
    return parse_design(
        f'<design><condition name="All">{elements}<choice name="Support">{options}</choice></condition>'
        '<response name="A"/><response name="B"/><objective goal="maximize" formula="A * B"/></design>'
    )


def large(path: Path, rows: int, factors: int) -> dict[str, float]:
    rng, campaign = np.random.default_rng(0), Campaign.create(path, design_of(factors))
    recipes = np.column_stack([rng.integers(1000, size=(rows, factors - 1)) / 10, rng.integers(20, size=rows)])
    return {
        "store": milliseconds(campaign.apply, Changes(additions=Additions(recipes, rng.random((rows, 2)).round(4)))),
        "open": milliseconds(lambda: Campaign.open(path).history()),
        "edit": milliseconds(lambda: (campaign.exclude("G0-07"), campaign.history())),
        "undo": milliseconds(lambda: (campaign.undo(), campaign.history())),
        "MB": path.stat().st_size / 1e6,
    }


def clocks() -> Any:
    """Milliseconds on the wall and on the processor. The difference is mostly the wait for the disk."""
    return 1000 * np.array([time.perf_counter(), time.process_time()])


def overhead(path: Path) -> Any:
    """What a round of `propose` and `record` takes beyond the strategy, for generations of 24."""
    lab, rounds = lab_for("gold"), []
    campaign = Campaign.create(path, lab.design, seed=1)

    def uncounted_strategy(*arguments: Any, **options: Any) -> Any:
        rounds[-1] += clocks()
        proposal = yield from propose_generation(*arguments, **options)
        rounds[-1] -= clocks()
        return proposal

    with patch("softcombi_gui.campaign.proposing.propose_generation", uncounted_strategy):
        for _ in range(9):
            rounds.append(-clocks())
            results = campaign.propose(24)[["id"]]
            rounds[-1] += clocks()
            results[lab.design.response_names] = lab.truth(campaign.history().recipes[-24:])
            rounds[-1] -= clocks()
            campaign.record(results)
            rounds[-1] += clocks()
    return np.median(rounds, axis=0)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print("| Experiments | Factors | Store (ms) | Open (ms) | Edit one (ms) | Undo (ms) | File (MB) |")
        for rows, factors in SIZES:
            figures = large(Path(folder, f"{rows}-{factors}"), rows, factors)
            print(f"| {rows:,} | {factors:,} |", " | ".join(f"{value:,.0f}" for value in figures.values()), "|")
        print("A round adds {:.0f} ms, {:.0f} ms of it on the processor".format(*overhead(Path(folder, "gold"))))


if __name__ == "__main__":
    main()
