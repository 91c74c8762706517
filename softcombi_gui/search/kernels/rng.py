"""The SplitMix64 random number generator (Steele, Lea and Flood, 2014).

Each row of a population has its own stream, so that no result depends on the thread that made it. `rng` is the stream's
state: a uint64 array of length 1, which each draw advances in place.
"""

import math
from typing import Any

import numpy as np

from softcombi_gui.compiled import lean_kernel

_GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)


@lean_kernel
def _mix(bits: Any) -> Any:
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MULTIPLIER
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MULTIPLIER
    return bits ^ (bits >> np.uint64(31))


@lean_kernel
def seed_stream(rng: Any, seed: int, row: int) -> None:
    rng[0] = _mix(np.uint64(seed) + np.uint64(row) * _GOLDEN_GAMMA)


@lean_kernel
def uniform(rng: Any) -> float:
    """A uniform number in [0, 1)."""
    rng[0] += _GOLDEN_GAMMA
    return float(np.int64(_mix(rng[0]) >> np.uint64(11))) * 2.0**-53


@lean_kernel
def randint(rng: Any, count: int) -> int:
    """A uniform integer in [0, count)."""
    return int(uniform(rng) * count)


@lean_kernel
def normal(rng: Any) -> float:
    """A standard normal number, by the Box-Muller transform."""
    return math.sqrt(-2 * math.log(1 - uniform(rng))) * math.cos(2 * math.pi * uniform(rng))
