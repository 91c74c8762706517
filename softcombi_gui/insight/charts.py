"""What a view shows, as plain data. The window and the report each draw it in their own way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.wording import listed

Role: TypeAlias = Literal["measured", "predicted", "good", "bad", "faint", "ink"]
Ticks: TypeAlias = Sequence[tuple[float, str]]

# After Okabe and Ito, and legible on light and dark alike. "ink" is the colour of the text around.
COLOURS = {"measured": "#2B8CD6", "predicted": "#E69F00", "good": "#009E73", "bad": "#D55E00", "faint": "#8892A0"}
# Viridis (van der Walt and Smith, CC0), which reads alike with any colour vision and in grey.
_RAMP = np.array([(68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37)])


@dataclass(frozen=True, eq=False)
class Axis:
    label: str
    low: float
    high: float
    ticks: Ticks | None = None  # None for round numbers; with none at all, the axis is not drawn

    @classmethod
    def around(cls, label: str, *values: ArrayLike, ticks: Ticks | None = None) -> "Axis":
        known = np.concatenate([np.ravel(np.asarray(part, float)) for part in values])
        known = known[np.isfinite(known)]
        low, high = (known.min(), known.max()) if len(known) else (0, 1)
        room = 0.05 * ((high - low) or abs(high) or 1)
        return cls(label, low - room, high + room, ticks)

    @classmethod
    def listing(cls, names: Sequence[str], longest: int = 24) -> "Axis":
        """Names from the top down, at 0, -1, -2 and so on."""
        ticks = [(-place, shortened(name, longest)) for place, name in enumerate(names)]
        return cls("", 0.4 - max(len(names), 3), 0.6, ticks)


@dataclass(frozen=True, eq=False)
class Points:
    x: Floats
    y: Floats
    role: Role
    label: str = ""
    rows: Ints | None = None  # the experiment that each stands for, which selecting it selects
    size: float = 7
    hollow: bool = False
    colour: str = ""  # a shade of a map, as #RRGGBB in place of the role's

    @property
    def rim(self) -> str:
        """Light around a dark shade, and dark around a light one."""
        return "#FFFFFF" if int(self.colour[3:5], 16) < 110 else "#1B2430"

    def distinct(self) -> Floats:
        """(points, 2): those to draw. Of many thousands, one for each spot that the eye can tell apart."""
        spots = np.column_stack([self.x, self.y])[np.isfinite(self.x + self.y) & (self.size > 0)]
        if len(spots) < 1000:
            return spots
        cells = ((spots - spots.min(axis=0)) / np.maximum(np.ptp(spots, axis=0), 1e-300) * (300, 120)).round()
        return np.asarray(spots[np.unique(cells @ (1000, 1), return_index=True)[1]])


@dataclass(frozen=True, eq=False)
class Line:
    """NaN lifts the pen."""

    x: Floats
    y: Floats
    role: Role
    label: str = ""
    width: float = 2
    dashed: bool = False
    opacity: float = 1

    @classmethod
    def through(
        cls, x: ArrayLike, y: ArrayLike, role: Role, label: str = "", width: float = 2, opacity: float = 1
    ) -> "Line":
        """Several separate lines, from (lines, points) arrays."""
        x, y = (
            np.pad(part, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
            for part in np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
        )
        return cls(x, y, role, label, width, opacity=opacity)


@dataclass(frozen=True, eq=False)
class Strands:
    """A line for each experiment across axes at x = 0, 1, 2 and so on. It is drawn only while selected."""

    y: Floats  # (experiments, axes)
    rows: Ints


@dataclass(frozen=True, eq=False)
class Band:
    x: Floats
    low: Floats
    high: Floats
    role: Role


@dataclass(frozen=True, eq=False)
class Bars:
    """Lying bars."""

    y: Floats
    start: Floats
    end: Floats
    role: Role
    label: str = ""
    thickness: float = 0.7


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: NDArray[np.uint8]  # (rows from the bottom up, columns, RGBA)
    left: float
    bottom: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Text:
    x: float
    y: float
    text: str
    across: float = 0.5  # the point of the text that is at x: 0 for its left end, 1 for its right
    strong: bool = False


Mark: TypeAlias = Points | Line | Strands | Band | Bars | Picture | Text


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    caption: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    data: pd.DataFrame  # the numbers behind it
    square: bool = False  # a unit of x is as long as a unit of y
    wide: bool = False  # it needs more than the usual width


@dataclass(frozen=True, eq=False)
class TitledTable:
    title: str
    frame: pd.DataFrame
    caption: str = ""
    ranked: bool = False  # its first rows say most of it


@dataclass(frozen=True, eq=False)
class View:
    """One topic: what was found, in words, and the plots and tables that show it."""

    title: str
    findings: Sequence[str]
    charts: Sequence[Chart] = field(default_factory=list)
    tables: Sequence[TitledTable] = field(default_factory=list)


def is_keyed(mark: Mark) -> TypeGuard[Points | Line | Bars]:
    """Whether a legend lists it."""
    return isinstance(mark, Points | Line | Bars) and bool(mark.label) and len(mark.y) > 0


def shades(shares: Floats) -> NDArray[np.uint8]:
    """(…, 3): a colour for each share, from dark at 0 to bright at 1."""
    stops = np.linspace(0, 1, len(_RAMP))
    return np.stack([np.interp(shares, stops, channel) for channel in _RAMP.T], axis=-1).astype(np.uint8)


def round_ticks(low: float, high: float, count: int = 5) -> Ticks:
    """About `count` round numbers between two ends."""
    if high <= low:
        return [(low, f"{low:.10g}")]
    power = 10.0 ** math.floor(math.log10((high - low) / count))
    step = min(
        (power * factor for factor in (1, 2, 5, 10)), key=lambda step: abs(math.log((high - low) / step / count))
    )
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [(n * step, f"{n * step:.10g}") for n in multiples]


def shortened(name: str, longest: int) -> str:
    """Cut in the middle, since long names often differ only at an end."""
    half = longest // 2
    return name if len(name) <= longest else f"{name[:half]}…{name[half + 1 - longest :]}"


def short_list(names: Sequence[str], most: int = 4) -> str:
    """Names in a sentence, however long or many they are."""
    return listed([shortened(name, 40) for name in names], most)
