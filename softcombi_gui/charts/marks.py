"""The marks that a chart is made of. Positions are in the units of its axes; sizes and widths are in pixels."""

from dataclasses import dataclass
from typing import TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.charts.colours import Role

POINT_OPACITY = 0.8
BAND_OPACITY = 0.2
DECIMATE_FROM = 1000  # points in one mark
DECIMATION_GRID = (300, 120)  # cells across and up


@dataclass(frozen=True, eq=False)
class Points:
    """A scatter of dots, or of rings if `hollow`. Points of size 0 can be selected but are not drawn."""

    x: Floats
    y: Floats
    role: Role
    label: str = ""  # in the legend
    rows: Ints | None = None  # the experiment that each point stands for, so that clicking it selects that
    size: float = 7
    hollow: bool = False
    colour: str = ""  # #RRGGBB from a colour scale, in place of the role's

    @property
    def edge_colour(self) -> str:
        """For points with a `colour`: light around a dark one, and dark around a light one."""
        green = int(self.colour[3:5], 16)
        return "#FFFFFF" if green < 110 else "#1B2430"

    def decimated(self) -> Floats:
        """(points, 2): those to draw. Of very many, only the first in each cell of a grid about as fine as the eye."""
        drawable = np.isfinite(self.x + self.y) & (self.size > 0)
        points = np.column_stack([self.x, self.y])[drawable]
        if len(points) < DECIMATE_FROM:
            return points
        extent = np.maximum(np.ptp(points, axis=0), 1e-300)
        cells = ((points - points.min(axis=0)) / extent * DECIMATION_GRID).round()
        cell_numbers = cells @ (1000, 1)
        _, first_in_cell = np.unique(cell_numbers, return_index=True)
        return np.asarray(points[first_in_cell])


@dataclass(frozen=True, eq=False)
class Line:
    """A polyline, with a gap wherever x or y is NaN."""

    x: Floats
    y: Floats
    role: Role
    label: str = ""
    width: float = 2
    dashed: bool = False
    opacity: float = 1
    colour: str = ""  # #RRGGBB, in place of the role's

    @classmethod
    def from_rows(
        cls, x: ArrayLike, y: ArrayLike, role: Role, label: str = "", width: float = 2, opacity: float = 1
    ) -> "Line":
        """Many separate polylines as one mark. `x` and `y` broadcast to (polylines, vertices)."""
        xs, ys = np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
        gaps = np.full((len(xs), 1), np.nan)
        return cls(np.hstack([xs, gaps]).ravel(), np.hstack([ys, gaps]).ravel(), role, label, width, opacity=opacity)


@dataclass(frozen=True, eq=False)
class SelectableLines:
    """In parallel coordinates, each experiment's polyline through x = 0, 1, 2…. It shows only while it is selected."""

    y: Floats  # (experiments, axes)
    rows: Ints  # the experiment that each stands for


@dataclass(frozen=True, eq=False)
class Band:
    """The shaded area between two curves."""

    x: Floats
    low: Floats
    high: Floats
    role: Role


@dataclass(frozen=True, eq=False)
class Bars:
    """Horizontal bars, each centred on its y and running from `start` to `end`."""

    y: Floats
    start: Floats
    end: Floats
    role: Role
    label: str = ""
    thickness: float = 0.7  # in units of y


@dataclass(frozen=True, eq=False)
class Image:
    """A raster, stretched over a rectangle."""

    pixels: NDArray[np.uint8]  # (rows from the bottom up, columns, RGBA)
    left: float
    bottom: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Text:
    """One line of plain text, centred vertically on y."""

    x: float
    y: float
    text: str
    anchor: float = 0.5  # the part of the text that is at x: 0 for its left end, 0.5 its middle, 1 its right end
    bold: bool = False


Mark: TypeAlias = Points | Line | SelectableLines | Band | Bars | Image | Text
LabelledMark: TypeAlias = Points | Line | Bars


def in_legend(mark: Mark) -> TypeGuard[LabelledMark]:
    """A legend lists the marks that have a label and are not empty."""
    return isinstance(mark, LabelledMark) and bool(mark.label) and len(mark.y) > 0


def dot_size(count: int) -> int:
    """A size for the points of a scatter of so many: smaller where they would crowd."""
    return 7 if count < 500 else 4


def error_bars(y: Floats, low: Floats, high: Floats, role: Role, width: float = 2) -> Line:
    """A horizontal stroke from each low to each high."""
    return Line.from_rows(np.column_stack([low, high]), np.asarray(y)[:, None], role, width=width)


def band_outline(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> tuple[Floats, Floats]:
    """The x and y of the polygon round a band: out along `low`, and back along `high`."""
    out = np.asarray(x, float)
    return np.r_[out, out[::-1]], np.r_[np.asarray(low, float), np.asarray(high, float)[::-1]]
