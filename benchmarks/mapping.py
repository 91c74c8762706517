"""Mapping in three generations of 12, beside one space-filling generation of 36: `python -m benchmarks.mapping`.

The errors are medians, as shares of the response's standard deviation.
"""

import numpy as np

from tests.strategies.smooth_labs import LABS, errors

SEEDS = 8


def main() -> None:
    for name, lab in LABS.items():
        mapped, spread = np.transpose([errors(lab, seed) for seed in range(SEEDS)])
        wins = (mapped < spread).sum()
        print(f"{name:20} {np.median(mapped):.3f} against {np.median(spread):.3f}; better in {wins} of {SEEDS}")


if __name__ == "__main__":
    main()
