"""The pyqtgraph item that draws each kind of mark."""

from typing import assert_never

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont

from softcombi_gui.charts.colours import role_colour
from softcombi_gui.charts.marks import (
    BAND_OPACITY,
    POINT_OPACITY,
    Band,
    Bars,
    Image,
    Line,
    Mark,
    Points,
    SelectableLines,
    Text,
    band_outline,
)
from softcombi_gui.ui.kit import theme


def mark_item(mark: Mark, font: QFont) -> pg.GraphicsObject | None:
    """The item for a mark, in the present theme; None if the mark has nothing to show."""
    ink = theme.colours().text
    match mark:
        case Points():
            return _scatter(mark, role_colour(mark.role, ink))
        case Line():
            colour = mark.colour or role_colour(mark.role, ink)
            return line_item(mark.x, mark.y, colour, mark.width, mark.dashed, mark.opacity) if len(mark.x) else None
        case SelectableLines():
            return None  # a plot that has a selection draws the selected ones
        case Band():
            colour = role_colour(mark.role, ink)
            return band_item(mark.x, mark.low, mark.high, colour, BAND_OPACITY) if len(mark.x) else None
        case Bars():
            shape = {"x0": mark.start, "x1": mark.end, "y": mark.y, "height": mark.thickness}
            colour = role_colour(mark.role, ink)
            return pg.BarGraphItem(pen=pg.mkPen(None), brush=colour, **shape) if len(mark.y) else None
        case Image():
            rect = mark.left, mark.bottom, mark.width, mark.height
            return pg.ImageItem(mark.pixels, levels=None, autoLevels=False, rect=rect)
        case Text():
            return _text(mark, font)
        case _:
            assert_never(mark)


def line_item(
    x: ArrayLike, y: ArrayLike, colour: str, width: float = 2, dashed: bool = False, opacity: float = 1
) -> pg.PlotCurveItem:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    pen = pg.mkPen(faded(colour, opacity), width=width, style=style)
    return pg.PlotCurveItem(np.asarray(x, float), np.asarray(y, float), pen=pen, connect="finite")


def points_item(x: ArrayLike, y: ArrayLike, colour: str, size: float) -> pg.ScatterPlotItem:
    brush = faded(colour, POINT_OPACITY)
    return pg.ScatterPlotItem(np.asarray(x, float), np.asarray(y, float), size=size, pen=None, brush=brush)


def band_item(x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str, opacity: float) -> pg.PlotCurveItem:
    return pg.PlotCurveItem(*band_outline(x, low, high), pen=None, fillLevel="enclosed", brush=faded(colour, opacity))


def faded(colour: str, opacity: float) -> QColor:
    translucent = QColor(colour)
    translucent.setAlphaF(opacity)
    return translucent


def _scatter(mark: Points, colour: str) -> pg.ScatterPlotItem | None:
    x, y = mark.decimated().T
    if not len(x):
        return None
    if mark.colour:
        return pg.ScatterPlotItem(x, y, size=mark.size, pen=mark.edge_colour, brush=QColor(mark.colour))
    if mark.hollow:
        return pg.ScatterPlotItem(x, y, size=mark.size, pen=colour, brush=None)
    return points_item(x, y, colour, mark.size)


def _text(mark: Text, plot_font: QFont) -> pg.TextItem:
    colours = theme.colours()
    item = pg.TextItem(mark.text, colours.text if mark.bold else colours.muted, anchor=(mark.anchor, 0.5))
    font = QFont(plot_font)
    font.setBold(mark.bold)
    font.setPointSizeF(font.pointSizeF() * (1 if mark.bold else 0.85))
    item.setFont(font)
    item.setPos(mark.x, mark.y)
    return item
