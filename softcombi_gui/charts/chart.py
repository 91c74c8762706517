"""A whole chart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from softcombi_gui.charts.axes import Axis
from softcombi_gui.charts.marks import Mark

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Chart:
    """Marks on two axes. They are drawn in order, so the last is on top."""

    title: str
    caption: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    data: "pd.DataFrame | None" = None  # what "Copy data" gives; None for the marks' own coordinates
    equal_aspect: bool = False  # a unit of x is as long as a unit of y
    wide: bool = False  # it needs more than the usual width
