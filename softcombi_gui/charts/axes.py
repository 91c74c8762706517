"""A chart's axes and their ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from softcombi_gui.arrays import Floats
from softcombi_gui.charts.labels import shortened

Ticks: TypeAlias = Sequence[tuple[float, str]]  # the position and the label of each


@dataclass(frozen=True, eq=False)
class Axis:
    """A linear axis from `low` to `high`."""

    label: str
    low: float
    high: float
    ticks: Ticks | None = None  # None lets the renderer choose; with no ticks and no label, the axis is not drawn

    @classmethod
    def around(cls, label: str, *values: ArrayLike) -> "Axis":
        """An axis that holds all the finite values, with a margin of 5% at each end."""
        finite = np.concatenate([np.ravel(np.asarray(part, float)) for part in values])
        finite = np.clip(finite[np.isfinite(finite)], -1e300, 1e300)  # or the length could overflow
        low = finite.min() if len(finite) else 0
        high = finite.max() if len(finite) else 1
        margin = 0.05 * ((high - low) or abs(high) or 1)
        return cls(label, low - margin, high + margin)

    @classmethod
    def categorical(cls, names: Sequence[str], longest: int = 24) -> "Axis":
        """A y axis that lists names from the top down, at `category_positions`. It has room for at least three."""
        ticks = [(-index, shortened(name, longest)) for index, name in enumerate(names)]
        return cls("", 0.4 - max(len(names), 3), 0.6, ticks)


def category_positions(count: int) -> Floats:
    """Where the names of `Axis.categorical` stand: 0, -1, -2 and so on."""
    return -np.arange(count, dtype=float)


def nice_ticks(low: float, high: float, count: int = 5) -> Ticks:
    """About `count` ticks between two ends, at the multiples of 1, 2 or 5 times a power of ten."""
    if high <= low:
        return [(low, f"{low:.10g}")]
    power = 10.0 ** math.floor(math.log10((high - low) / count))
    steps = [power * factor for factor in (1, 2, 5, 10)]
    step = min(steps, key=lambda step: abs(math.log((high - low) / step / count)))
    first = math.ceil(low / step - 1e-9)
    last = math.floor(high / step + 1e-9)
    return [(multiple * step, f"{multiple * step:.10g}") for multiple in range(first, last + 1)]
