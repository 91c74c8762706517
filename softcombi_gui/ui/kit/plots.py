"""A plot in the window's colours, which can be saved as a picture and copied as numbers."""

import html
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy, QToolButton

from softcombi_gui.charts.chart import Chart
from softcombi_gui.ui.kit import dialogs, theme
from softcombi_gui.ui.kit.chart_items import band_item, line_item, points_item
from softcombi_gui.ui.kit.clipboard import copy_rows
from softcombi_gui.ui.kit.figure_dialog import FigureDialog, chart_of
from softcombi_gui.ui.kit.pictures import save_plot, thicken
from softcombi_gui.ui.kit.widgets import column, label, row, tool_button, tooltip

pg.setConfigOptions(antialias=True, imageAxisOrder="row-major")


class Plot(QFrame):
    """A card with a title, a menu and pyqtgraph's PlotItem, `item`.

    To show a finished chart, use `ChartPlot`. `line`, `points` and `band` here add one series each, and return its
    item, which a live plot goes on updating. A series with a `name` is listed in the legend. "Copy data" gives all
    the series, unless `set_data` says what to copy. Colours from `theme.SERIES` and `theme.GREY` suit both themes.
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
        self.menu = self._build_menu()
        more = tool_button("more", "Save this plot, or copy its data")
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
        self._apply_theme()
        self.set_labels(x, y)
        theme.changed.connect(self._apply_theme)

    def set_title(self, title: str, tip: str = "") -> None:
        self.title.setText(title)
        self.title.setToolTip(tooltip(tip))

    def set_labels(self, x: str, y: str) -> None:
        self._labels = x, y
        for side, text in (("bottom", x), ("left", y)):
            self.item.setLabel(side, html.escape(text), color=theme.colours().muted)
            self.item.showLabel(side, bool(text))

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
        return self.add(line_item(x, y, colour, dashed=dashed), name)

    def points(
        self, x: ArrayLike, y: ArrayLike, name: str = "", colour: str = theme.MEASURED, size: int = 8
    ) -> pg.ScatterPlotItem:
        return self.add(points_item(x, y, colour, size), name)

    def band(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str = theme.PREDICTED) -> pg.PlotCurveItem:
        """A shaded range. To move it, `setData(*band_outline(x, low, high))`."""
        return self.add(band_item(x, low, high, colour, opacity=0.14))

    def add(self, series: Any, name: str = "", ignore_bounds: bool = False) -> Any:
        """Add any pyqtgraph item, and return it. With `ignore_bounds` the axes do not stretch to hold it."""
        thicken(series, self.devicePixelRatioF())
        self.item.addItem(series, ignoreBounds=ignore_bounds)
        self._series.append((name, series))
        if name:
            self.legend.addItem(series, html.escape(name))
        return series

    def as_chart(self) -> Chart:
        """What it shows, as plain data."""
        return chart_of(self.title.text(), self._labels, self.item, self._series)

    def copy_data(self) -> None:
        columns = self._series_columns() if self._data is None else self._data.items()
        copy_rows(zip_longest(*([str(header), *values] for header, values in columns)))

    def _series_columns(self) -> Iterator[tuple[str, Any]]:
        """A header and values for the x and for the y of each series."""
        for name, series in self._series:
            if hasattr(series, "getData"):
                for axis_label, values in zip(self._labels, series.getData(), strict=True):
                    header = ": ".join(filter(None, (name, axis_label)))
                    yield header, () if values is None else values

    def _build_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("Save as PNG…", lambda: self._ask_to_save("PNG picture (*.png)", ".png"))
        menu.addAction("Save as SVG…", lambda: self._ask_to_save("SVG drawing (*.svg)", ".svg"))
        menu.addAction("Copy data", self.copy_data)
        menu.addAction("Export for a paper…", lambda: FigureDialog(self, self.as_chart()).open())
        menu.addAction("Reset zoom", self.item.enableAutoRange)
        return menu

    def _ask_to_save(self, kind: str, ending: str) -> None:
        if path := dialogs.save_path(self, "Save the plot", (self.title.text() or "Plot") + ending, kind):
            save_plot(self.view, self.title, path)

    def _apply_theme(self) -> None:
        colours = theme.colours()
        self.view.setBackground(colours.surface)
        for side in ("left", "bottom", "right", "top"):
            self.item.getAxis(side).setPen(colours.border)
            self.item.getAxis(side).setTextPen(colours.muted)
        self.legend.setLabelTextColor(colours.muted)
        for _, entry in self.legend.items:
            entry.setText(entry.text)  # only this makes it take the new colour
        self.set_labels(*self._labels)


def _whole_spacing(low: float, high: float, pixels: float) -> int:
    """The smallest step of 1, 2 or 5 times a power of ten, and at least 1, that keeps ticks 45 pixels apart."""
    least = abs(high - low) * 45 / max(pixels, 1)
    decade: int = 10 ** int(np.log10(max(least, 1)))
    return next(step * decade for step in (1, 2, 5, 10) if step * decade >= least)
