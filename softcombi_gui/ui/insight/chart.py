"""A chart on screen, in which experiments can be selected."""

import html
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication

from softcombi_gui.arrays import Flags, Floats, Ints
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.charts import (
    COLOURS,
    Band,
    Bars,
    Chart,
    Line,
    Mark,
    Picture,
    Points,
    Strands,
    Text,
    is_keyed,
)
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.plots import Plot, faded, outline
from softcombi_gui.ui.kit.widgets import tooltip

REACH = 9  # pixels from a point within which the mouse means it
MOST_RINGS = 3000
MOST_STRANDS = 80
SELECTED = theme.SERIES[3]
HINT = "Click a point, or drag a box around several, to select their experiments."


class ChartPlot(Plot):
    picked = Signal(object, bool)  # the rows of the history, and whether they add to the selection

    def __init__(self) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.history: History | None = None
        # all that can be selected
        self._spots = np.empty((0, 2))
        self._rows = np.empty(0, np.int64)
        self._chosen: Flags | None = None
        self.highlights: list[Any] = []
        # Long names leave little width under the plot itself, so the legend may run under them too.
        self.item.layout.removeItem(self.legend)
        self.item.layout.addItem(self.legend, 4, 0, 1, 2, Qt.AlignmentFlag.AlignHCenter)
        self.item.setContentsMargins(0, 4, 14, 0)
        self.item.getAxis("bottom").setStyle(hideOverlappingLabels=False)
        self.box = self.item.getViewBox()
        self.box.setDefaultPadding(0)
        self.box.mouseDragEvent = self._drag
        self.view.scene().sigMouseClicked.connect(self._click)
        self.view.scene().sigMouseMoved.connect(self._hover)
        theme.changed.connect(self._draw)

    def set_chart(self, chart: Chart, history: History) -> None:
        self.chart = chart
        self.history = history
        self._chosen = None
        spots: list[tuple[Floats, Floats, Ints]] = [(np.empty(0), np.empty(0), np.empty(0, np.int64))]
        for mark in chart.marks:
            if isinstance(mark, Points) and mark.rows is not None:
                spots.append((mark.x, mark.y, mark.rows))
            elif isinstance(mark, Strands):
                spots += [(np.full(len(y), at * 1.0), y, mark.rows) for at, y in enumerate(mark.y.T)]
        x, y, self._rows = (np.concatenate(part) for part in zip(*spots, strict=True))
        self._spots = np.column_stack([x, y])
        self.set_title(chart.title, f"{chart.title}\n{chart.caption}\n{HINT if len(x) else ''}".strip())
        self.setAccessibleName(chart.title)
        self._draw()

    def highlight(self, chosen: Flags | None) -> None:
        """Ring the experiments that these flags, one for each in the history, pick."""
        self._chosen = chosen
        while self.highlights:
            self.item.removeItem(self.highlights.pop())
        if self.chart is None or chosen is None or not chosen[self._rows].any():
            return
        pen = pg.mkPen(SELECTED, width=2)
        if strands := next((mark for mark in self.chart.marks if isinstance(mark, Strands)), None):
            y = strands.y[chosen[strands.rows]][:MOST_STRANDS]
            self.highlights = [
                self._curve(Line.through(np.arange(y.shape[1]), y, "ink"), pg.mkPen(SELECTED) if len(y) > 12 else pen)
            ]
        else:
            spots = self._spots[chosen[self._rows] & np.isfinite(self._spots).all(axis=1)][:MOST_RINGS]
            self.highlights = [pg.ScatterPlotItem(*spots.T, size=12, pen=pen, brush=None)]
        self.item.addItem(self.highlights[0], ignoreBounds=True)

    def pick_within(self, area: QRectF, adding: bool = False) -> None:
        x, y = self._spots.T
        inside = (area.left() <= x) & (x <= area.right()) & (area.top() <= y) & (y <= area.bottom())
        self.picked.emit(np.unique(self._rows[inside]), adding)

    def _draw(self) -> None:
        if (chart := self.chart) is None:
            return
        self.clear()
        self.highlights = []
        self.set_labels(chart.x.label, chart.y.label)
        self.set_data(chart.data)
        self.box.setAspectLocked(chart.square)
        for side, axis in (("bottom", chart.x), ("left", chart.y)):
            self.item.showAxis(side, axis.ticks != [] or bool(axis.label))
            self.item.getAxis(side).setTicks(None if axis.ticks is None else [list(axis.ticks)])
        # Qt sizes an axis only once it has painted it, and meanwhile leaves out the names that do not fit.
        names = [self.fontMetrics().horizontalAdvance(text) for _, text in chart.y.ticks or ()]
        self.item.getAxis("left").setWidth(max(names) + 14 + 20 * bool(chart.y.label) if names else None)
        # Only this unseen diagonal counts for the range, so "Reset zoom" comes back to the chart's own.
        self.item.addItem(pg.PlotCurveItem([chart.x.low, chart.x.high], [chart.y.low, chart.y.high], pen=None))
        for mark in chart.marks:
            if (drawn := self._item(mark)) is not None:
                self.item.addItem(drawn, ignoreBounds=True)
                if is_keyed(mark):
                    self.legend.addItem(drawn, html.escape(mark.label))
        self.highlight(self._chosen)

    def _item(self, mark: Mark) -> Any:
        ink = theme.colours().text
        if isinstance(mark, Picture):
            return pg.ImageItem(
                mark.pixels, levels=None, autoLevels=False, rect=(mark.left, mark.bottom, mark.width, mark.height)
            )
        if isinstance(mark, Text):
            words = pg.TextItem(mark.text, ink if mark.strong else theme.colours().muted, anchor=(mark.across, 0.5))
            font = self.font()
            font.setBold(mark.strong)
            font.setPointSizeF(font.pointSizeF() * (1 if mark.strong else 0.85))
            words.setFont(font)
            words.setPos(mark.x, mark.y)
            return words
        if isinstance(mark, Strands) or not len(mark.y if isinstance(mark, Bars) else mark.x):
            return None
        colour = COLOURS.get(mark.role, ink)
        if isinstance(mark, Line):
            style = Qt.PenStyle.DashLine if mark.dashed else Qt.PenStyle.SolidLine
            return self._curve(mark, pg.mkPen(faded(colour, mark.opacity), width=mark.width, style=style))
        if isinstance(mark, Band):
            fill = {"pen": None, "fillLevel": "enclosed", "brush": faded(colour, 0.2)}
            return pg.PlotCurveItem(*outline(mark.x, mark.low, mark.high), **fill)
        if isinstance(mark, Bars):
            shape = {"x0": mark.start, "x1": mark.end, "y": mark.y, "height": mark.thickness}
            return pg.BarGraphItem(pen=pg.mkPen(None), brush=colour, **shape)
        rim, fill_colour = (colour, None) if mark.hollow else (None, faded(colour, 0.8))
        if mark.colour:
            rim = mark.rim
            fill_colour = QColor(mark.colour)
        spots = mark.distinct()
        return pg.ScatterPlotItem(*spots.T, size=mark.size, pen=rim, brush=fill_colour) if len(spots) else None

    @staticmethod
    def _curve(line: Line, pen: Any) -> pg.PlotCurveItem:
        return pg.PlotCurveItem(line.x, line.y, pen=pen, connect="finite")

    def _near(self, place: QPointF) -> Ints:
        """The experiments at the point nearest to a place in the scene, if it is within reach."""
        at = self.box.mapSceneToView(place)
        gaps = np.hypot(*((self._spots - (at.x(), at.y())) / self.box.viewPixelSize()).T)
        return np.unique(self._rows[gaps <= min(np.fmin.reduce(gaps, initial=np.inf) + 1e-6, REACH)])

    def _click(self, event: Any) -> None:
        inside = self.box.sceneBoundingRect().contains(event.scenePos())
        if event.button() == Qt.MouseButton.LeftButton and inside and len(self._rows):
            self.picked.emit(self._near(event.scenePos()), _adding())

    def _hover(self, place: QPointF) -> None:
        if (history := self.history) is not None:
            rows = self._near(place)
            lines = [f"{history.ids[row]}: {recipe_text(history.design, history.recipes[row])}" for row in rows[:4]]
            self.view.setToolTip(tooltip("\n".join(lines + [f"and {len(rows) - 4} more"] * (len(rows) > 4))))

    def _drag(self, event: Any, axis: int | None = None) -> None:
        """The left button draws a box; the others pan and zoom as usual."""
        if event.button() != Qt.MouseButton.LeftButton or axis is not None or not len(self._rows):
            pg.ViewBox.mouseDragEvent(self.box, event, axis)
            return
        event.accept()
        self.box.updateScaleBox(event.buttonDownPos(), event.pos())
        self.box.rbScaleBox.setPen(pg.mkPen(SELECTED))
        self.box.rbScaleBox.setBrush(faded(SELECTED, 0.15))
        if event.isFinish():
            self.box.rbScaleBox.hide()
            corners = (self.box.mapToView(corner) for corner in (event.buttonDownPos(), event.pos()))
            self.pick_within(QRectF(*corners).normalized(), _adding())


def _adding() -> bool:
    keys = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    return bool(QGuiApplication.keyboardModifiers() & keys)
