"""The default strategy's mean best on `ridges` within 165 experiments, a third of what the thesis spent.

python -m benchmarks.ridges [--seeds 40] [--first-seed 0]
"""

import argparse

import numpy as np
from scipy.stats import sem

from softcombi_gui.computed.simulation import Simulation
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import drain
from softcombi_gui.rehearsal.labs import lab_for
from softcombi_gui.strategies.request import Request

EXPERIMENTS = 165


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments, lab = parser.parse_args(), lab_for("ridges")
    for size in (15, 45):
        bests = [
            drain(
                Simulation(History.of(lab.design), Request(size=size), lab.measure, EXPERIMENTS, seed).playing()
            ).fitness.max()
            for seed in range(arguments.first_seed, arguments.first_seed + arguments.seeds)
        ]
        print(f"Generations of {size}: mean {np.mean(bests):.2f} ± {sem(bests):.2f}, median {np.median(bests):.2f}")


if __name__ == "__main__":
    main()
