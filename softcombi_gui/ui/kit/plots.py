"""A plot in the window's colours, which can be saved as a picture and copied as numbers."""

import html
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QToolButton

from softcombi_gui.ui.kit import dialogs, theme
from softcombi_gui.ui.kit.pictures import save_plot, thicken
from softcombi_gui.ui.kit.tables import copy_rows
from softcombi_gui.ui.kit.widgets import column, label, row, tool_button, tooltip

pg.setConfigOptions(antialias=True, imageAxisOrder="row-major")


class Plot(QFrame):
    """A card with a title and a menu. `item` is pyqtgraph's PlotItem, for whatever the methods here cannot draw.

    A series with a `name` is listed in the legend. All are remembered for "Copy data", unless `set_data` says what
    to copy. Colours from `theme.SERIES` and `theme.GREY` suit both themes.
    """

    def __init__(self, title: str = "", x: str = "", y: str = "", tip: str = "") -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title = label(title, "strong", tip=tip)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.view = pg.PlotWidget(enableMenu=False)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.setMinimumSize(140, 90)
        self.view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.item: pg.PlotItem = self.view.getPlotItem()
        self.item.hideButtons()
        self.item.setContentsMargins(0, 4, 8, 0)
        self.legend = pg.LegendItem(colCount=6, horSpacing=6, verSpacing=-6)
        self.legend.layout.setContentsMargins(0, 0, 0, 0)
        self.legend.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Maximum)
        self.item.layout.addItem(self.legend, 4, 1, Qt.AlignmentFlag.AlignHCenter)
        self._series: list[tuple[str, Any]] = []
        self._data: Mapping[str, Any] | None = None
        self._labels = "", ""
        self.menu = QMenu(self)
        self.menu.addAction("Save as PNG…", lambda: self._ask_to_save("PNG picture (*.png)", ".png"))
        self.menu.addAction("Save as SVG…", lambda: self._ask_to_save("SVG drawing (*.svg)", ".svg"))
        self.menu.addAction("Copy data", self.copy_data)
        self.menu.addAction("Reset zoom", self.item.enableAutoRange)
        more = tool_button("dots-horizontal", "Save this plot, or copy its data")
        more.setMenu(self.menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.header = row((self.title, 1), more, gap=6)  # a panel may insert its own controls
        self.header.setContentsMargins(6, 0, 0, 0)
        self.setLayout(column(self.header, (self.view, 1), gap=0, margin=6))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(lambda at: self.menu.popup(self.mapToGlobal(at)))
        for side in ("left", "bottom"):
            self.item.getAxis(side).enableAutoSIPrefix(False)
            self.item.getAxis(side).setStyle(maxTickLevel=1, maxTextLevel=1, tickLength=4)
            self.item.getAxis(side).setTickDensity(0.8)
        self._dress()
        self.set_labels(x, y)
        theme.changed.connect(self._dress)

    def set_title(self, title: str, tip: str = "") -> None:
        self.title.setText(title)
        self.title.setToolTip(tooltip(tip))

    def set_labels(self, x: str, y: str) -> None:
        self._labels = x, y
        for side, text in (("bottom", x), ("left", y)):
            self.item.setLabel(side, html.escape(text), color=theme.colours().muted)
            self.item.showLabel(side, bool(text))

    def set_categories(self, side: str, names: Sequence[str] | None) -> None:
        """Name the positions 0, 1, … of the "bottom" or "left" axis; None brings its numbers back."""
        self.item.getAxis(side).setTicks(None if names is None else [list(enumerate(names))])

    def count_along(self, side: str = "bottom") -> None:
        """Mark only whole numbers on an axis, as for generations."""
        axis = self.item.getAxis(side)
        axis.tickSpacing = lambda *span: [(_whole_spacing(*span), 0)]

    def set_data(self, columns: Any) -> None:
        """What "Copy data" gives: a DataFrame, or columns by name."""
        self._data = columns

    def clear(self) -> None:
        self.item.clear()
        self.legend.clear()
        self._series = []
        self._data = None
        self.item.enableAutoRange()

    def line(
        self, x: ArrayLike, y: ArrayLike, name: str = "", colour: str = theme.MEASURED, dashed: bool = False
    ) -> pg.PlotCurveItem:
        pen = pg.mkPen(colour, width=2, style=Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine)
        curve = pg.PlotCurveItem(np.asarray(x, float), np.asarray(y, float), pen=pen, connect="finite")
        return self.add(curve, name)

    def points(
        self, x: ArrayLike, y: ArrayLike, name: str = "", colour: str = theme.MEASURED, size: int = 8, **style: Any
    ) -> pg.ScatterPlotItem:
        style = {"pen": None, "brush": faded(colour, 0.8), "size": size} | style
        return self.add(pg.ScatterPlotItem(np.asarray(x, float), np.asarray(y, float), **style), name)

    def bars(
        self, at: ArrayLike, lengths: ArrayLike, name: str = "", colour: str = theme.MEASURED, **shape: Any
    ) -> pg.BarGraphItem:
        shape = {"x": np.asarray(at, float), "height": np.asarray(lengths, float), "width": 0.7} | shape
        return self.add(pg.BarGraphItem(pen=pg.mkPen(None), brush=colour, **shape), name)

    def intervals(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str = theme.PREDICTED) -> Any:
        """A vertical stroke from each low to each high."""
        ends = np.column_stack([low, high]).astype(float).ravel()
        pen = pg.mkPen(faded(colour, 0.6), width=1.2)
        return self.add(pg.PlotCurveItem(np.repeat(np.asarray(x, float), 2), ends, pen=pen, connect="pairs"))

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str = theme.PREDICTED) -> pg.PlotCurveItem:
        """A shaded range. To move it, `setData(*outline(x, low, high))`."""
        fill = {"pen": None, "fillLevel": "enclosed", "brush": faded(colour, 0.14)}
        return self.add(pg.PlotCurveItem(*outline(x, low, high), **fill))

    def add(self, series: Any, name: str = "") -> Any:
        thicken(series, self.devicePixelRatioF())
        self.item.addItem(series)
        self._series.append((name, series))
        if name:
            self.legend.addItem(series, html.escape(name))
        return series

    def copy_data(self) -> None:
        columns = [(str(name), list(values)) for name, values in self._data.items()] if self._data is not None else []
        for name, series in self._series if self._data is None else ():
            for axis, values in zip(self._labels, series.getData() if hasattr(series, "getData") else (), strict=False):
                columns.append((": ".join(filter(None, (name, axis))), list(() if values is None else values)))
        copy_rows(zip_longest(*([name, *values] for name, values in columns)))

    def _ask_to_save(self, kind: str, ending: str) -> None:
        if path := dialogs.save_path(self, "Save the plot", (self.title.text() or "Plot") + ending, kind):
            save_plot(self.view, self.title, path)

    def _dress(self) -> None:
        colours = theme.colours()
        self.view.setBackground(colours.surface)
        for side in ("left", "bottom", "right", "top"):
            self.item.getAxis(side).setPen(colours.border)
            self.item.getAxis(side).setTextPen(colours.muted)
        self.legend.setLabelTextColor(colours.muted)
        for _, words in self.legend.items:
            words.setText(words.text)
        self.set_labels(*self._labels)


def _whole_spacing(low: float, high: float, pixels: float) -> int:
    least = abs(high - low) * 45 / max(pixels, 1)
    decade: int = 10 ** int(np.log10(max(least, 1)))
    return next(step * decade for step in (1, 2, 5, 10) if step * decade >= least)


def faded(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def outline(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    along = np.asarray(x, float)
    return np.r_[along, along[::-1]], np.r_[np.asarray(low, float), np.asarray(high, float)[::-1]]
