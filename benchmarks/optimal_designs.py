"""Optimal designs beside textbook designs of the same size: `python -m benchmarks.optimal_designs`.

A figure of 100% is as efficient as the textbook's design. Each is the worst of several seeds, with the longest time.
"""

import time

from tests.strategies.textbook import CASES, efficiency, planned

SEEDS = 5


def main() -> None:
    planned(CASES[0], "D", 0)  # loads the kernels
    for case in CASES:
        for criterion in "D" if case.terms == "main" else "DI":
            figures = []
            seconds = []
            for seed in range(SEEDS):
                start = time.perf_counter()
                recipes = planned(case, criterion, seed)
                seconds.append(time.perf_counter() - start)
                figures.append(efficiency(case, criterion, recipes))
            print(f"{case.name:36} {criterion} {min(figures):7.1%} {max(seconds):5.2f} s")


if __name__ == "__main__":
    main()
