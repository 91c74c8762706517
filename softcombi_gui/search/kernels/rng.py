"""Random numbers (SplitMix64) with a stream for each row, so that no result depends on the thread that made it."""

import math
from typing import Any

import numpy as np

from softcombi_gui.compiled import lean_kernel

_GOLDEN, _FIRST, _SECOND = (np.uint64(n) for n in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


@lean_kernel
def _scramble(bits: Any) -> Any:
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return bits ^ (bits >> np.uint64(31))


@lean_kernel
def start_stream(dice: Any, seed: int, row: int) -> None:
    dice[0] = _scramble(np.uint64(seed) + np.uint64(row) * _GOLDEN)


@lean_kernel
def uniform(dice: Any) -> float:
    """In [0, 1)."""
    dice[0] += _GOLDEN
    return float(np.int64(_scramble(dice[0]) >> np.uint64(11))) * 2.0**-53


@lean_kernel
def below(dice: Any, count: int) -> int:
    return int(uniform(dice) * count)


@lean_kernel
def normal(dice: Any) -> float:
    return math.sqrt(-2 * math.log(1 - uniform(dice))) * math.cos(2 * math.pi * uniform(dice))
