"""Conversion against selectivity on real data: how fast the Pareto front is found, beside Optuna's two samplers.

    python benchmarks/front.py OCM.csv [--seeds 10] [--size 20] [--generations 20]

The hypervolume is of the measured points above (0, 0), as a share of the whole table's.
"""

import argparse

import numpy as np
import optuna
from methane import methane_history
from robustness import optuna_campaign

from softcombi_gui.jobs import drain
from softcombi_gui.rehearsal.play import play
from softcombi_gui.rehearsal.stand_ins import table_lab
from softcombi_gui.strategies.request import Request


def hypervolume(points):
    points = np.fmax(points, 0)
    points = points[np.argsort(-points[:, 0])]
    return points[:, 0] @ np.diff(np.maximum.accumulate(points[:, 1]), prepend=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    for name, default in (("seeds", 10), ("size", 20), ("generations", 20)):
        parser.add_argument(f"--{name}", type=int, default=default)
    arguments = parser.parse_args()
    size, generations = arguments.size, arguments.generations
    everything = methane_history(arguments.table, ["CH4 conversion", "C2 selectivity"])
    lab = table_lab(everything)
    players = {
        "SoftCombi": lambda seed: drain(play(lab, Request(size=size), generations, seed)),
        "Optuna TPE": lambda seed: optuna_campaign(lab, size, generations, seed),
        "Optuna NSGA-II": lambda seed: optuna_campaign(
            lab, size, generations, seed, optuna.samplers.NSGAIISampler(population_size=size, seed=seed)
        ),
    }
    ends = range(2 * size, size * generations + 1, 2 * size)
    print(f"{'experiments':16}" + "".join(f"{end:7}" for end in ends))
    for name, player in players.items():
        runs = [player(seed).responses for seed in range(arguments.seeds)]
        shares = np.mean([[hypervolume(run[:end]) for end in ends] for run in runs], axis=0) / hypervolume(
            everything.responses
        )
        print(f"{name:16}" + "".join(f"{share:7.3f}" for share in shares), flush=True)


if __name__ == "__main__":
    main()
