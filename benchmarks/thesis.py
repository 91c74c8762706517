"""The classic strategy beside the figures of Valero (2010): table 6.15 on `ridges`, and the ODHP result.

python -m benchmarks.thesis [--seeds 30] [--first-seed 0] [--jobs 2]
"""

import argparse
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from softcombi_gui.arrays import Floats
from softcombi_gui.jobs import drain
from softcombi_gui.rehearsal.labs import lab_for
from softcombi_gui.rehearsal.play import play
from softcombi_gui.strategies.request import Request

# Control generation, virtual population, internal generations, and the mean best of ten runs.
TABLE_6_15 = [
    (35, 35, 0, 507.48),
    (35, 50, 0, 513.64),
    (35, 35, 2, 481.91),
    (35, 50, 2, 480.89),
    (45, 45, 0, 526.06),
    (45, 64, 0, 538.38),
    (45, 45, 2, 483.81),
    (45, 64, 2, 478.38),
]


def fitness(example: str, size: int, generations: int, settings: dict[str, Any], seed: int) -> Floats:
    """(generations, size). Both labs are free of noise."""
    request = Request(size=size, strategy="classic", settings=settings)
    return drain(play(lab_for(example), request, generations, seed)).fitness.reshape(generations, size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=30)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()

    def runs(*campaign: Any) -> Floats:
        seeds = range(options.first_seed, options.first_seed + options.seeds)
        return np.array(Parallel(options.jobs)(delayed(fitness)(*campaign, seed) for seed in seeds))

    def mean(values: Floats, decimals: int) -> str:
        return f"{values.mean():.{decimals}f} ± {values.std(ddof=1) / len(values) ** 0.5:.{decimals}f}"

    print(f"ridges: the best after 11 generations, mean ± standard error of {options.seeds} seeds\n")
    print("| Control | Virtual | Internal | Thesis | Thesis preset | Difference |\n|---|---|---|---|---|---|")
    for size, virtual, internal, published in TABLE_6_15:
        settings = {"preset": "thesis", "virtual_population": virtual, "internal_generations": internal}
        best = runs("ridges", size, 11, settings).max(axis=(1, 2))
        print(f"| {size} | {virtual} | {internal} | {published} | {mean(best, 2)} | {best.mean() - published:+.2f} |")
    print(f"\nThe defaults, 45 a generation: {mean(runs('ridges', 45, 11, {}).max(axis=(1, 2)), 2)}", flush=True)

    print("\nodhp: 25 a generation; the maximum is 7.558\n")
    print("| After bred generations | " + " | ".join(map(str, range(1, 7))) + " |\n" + "|---" * 7 + "|")
    ways = {"Thesis preset": {"preset": "thesis", "reduction": 0}, "Defaults": {}, "With `elite=1`": {"elite": 1}}
    for title, settings in ways.items():
        found = runs("odhp", 25, 7, settings)
        best, average = np.maximum.accumulate(found.max(axis=2), axis=1), found.mean(axis=2)
        for quantity, values in (("best so far", best), ("mean of the generation", average)):
            print(f"| {title}, {quantity} | " + " | ".join(f"{value:.3f}" for value in values.mean(axis=0)[1:]) + " |")


if __name__ == "__main__":
    main()
