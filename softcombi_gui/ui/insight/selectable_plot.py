"""A chart in which experiments can be selected, by clicking a point or dragging a box."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QGuiApplication

from softcombi_gui.arrays import Flags, Floats, Ints
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.colours import COLOURS
from softcombi_gui.charts.marks import Line, Points, SelectableLines
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.experiments.history import History
from softcombi_gui.ui.kit.chart_items import faded, line_item
from softcombi_gui.ui.kit.chart_plot import ChartPlot
from softcombi_gui.ui.kit.widgets import tooltip

PICK_RADIUS = 9  # pixels
MAX_HIGHLIGHTED_POINTS = 3000
MAX_HIGHLIGHTED_LINES = 80
MAX_TOOLTIP_ROWS = 4
SELECTED = COLOURS["highlight"]
HINT = "Click a point, or drag a box around several, to select their experiments."


class SelectablePlot(ChartPlot):
    """It reports what the user picks and highlights what it is told to. The selection itself is the session's."""

    picked = Signal(object, bool)  # the rows of the history, and whether they add to the selection

    def __init__(self) -> None:
        super().__init__()
        self.history: History | None = None
        self.highlight_item: pg.GraphicsObject | None = None
        self._points = np.empty((0, 2))  # all that can be picked
        self._rows = np.empty(0, np.int64)  # the experiment of each of those
        self._selected: Flags | None = None
        self.view_box.mouseDragEvent = self._on_drag
        self.view.scene().sigMouseClicked.connect(self._on_click)
        self.view.scene().sigMouseMoved.connect(self._on_hover)

    def show_experiments(self, chart: Chart, history: History) -> None:
        """Show a chart whose marks' `rows` are rows of this history."""
        self.history = history
        self._selected = None
        self._points, self._rows = _pickable_points(chart)
        self.set_chart(chart)
        if len(self._rows):
            self.set_title(chart.title, f"{chart.title}\n{chart.caption}\n{HINT}")

    def redraw(self) -> None:
        self.highlight_item = None
        super().redraw()
        self.highlight(self._selected)

    def highlight(self, selected: Flags | None) -> None:
        """`selected` has a flag for each experiment of the history."""
        self._selected = selected
        if self.highlight_item is not None:
            self.item.removeItem(self.highlight_item)
            self.highlight_item = None
        if self.chart is None or selected is None or not selected[self._rows].any():
            return
        lines = next((mark for mark in self.chart.marks if isinstance(mark, SelectableLines)), None)
        self.highlight_item = _selected_lines(lines, selected) if lines else _rings(self._points[selected[self._rows]])
        self.item.addItem(self.highlight_item, ignoreBounds=True)

    def _rows_within(self, area: QRectF) -> Ints:
        x, y = self._points.T
        inside = (area.left() <= x) & (x <= area.right()) & (area.top() <= y) & (y <= area.bottom())
        return np.unique(self._rows[inside])

    def _rows_near(self, scene_position: QPointF) -> Ints:
        """The experiments at the nearest point, if it is within `PICK_RADIUS`."""
        position = self.view_box.mapSceneToView(scene_position)
        offsets = (self._points - (position.x(), position.y())) / self.view_box.viewPixelSize()
        pixels = np.hypot(*offsets.T)
        nearest = np.fmin.reduce(pixels, initial=np.inf)
        return np.unique(self._rows[pixels <= min(nearest + 1e-6, PICK_RADIUS)])

    def _on_click(self, event: Any) -> None:
        inside = self.view_box.sceneBoundingRect().contains(event.scenePos())
        if event.button() == Qt.MouseButton.LeftButton and inside and len(self._rows):
            self.picked.emit(self._rows_near(event.scenePos()), _extends_selection())

    def _on_hover(self, scene_position: QPointF) -> None:
        if (history := self.history) is None:
            return
        rows = self._rows_near(scene_position)
        shown = rows[:MAX_TOOLTIP_ROWS]
        lines = [f"{history.ids[row]}: {recipe_text(history.design, history.recipes[row])}" for row in shown]
        if len(rows) > len(shown):
            lines.append(f"and {len(rows) - len(shown)} more")
        self.view.setToolTip(tooltip("\n".join(lines)))

    def _on_drag(self, event: Any, axis: int | None = None) -> None:
        """The left button draws a rubber band; the others pan and zoom as usual."""
        view_box = self.view_box
        if event.button() != Qt.MouseButton.LeftButton or axis is not None or not len(self._rows):
            pg.ViewBox.mouseDragEvent(view_box, event, axis)
            return
        event.accept()
        view_box.updateScaleBox(event.buttonDownPos(), event.pos())
        view_box.rbScaleBox.setPen(pg.mkPen(SELECTED))
        view_box.rbScaleBox.setBrush(faded(SELECTED, 0.15))
        if event.isFinish():
            view_box.rbScaleBox.hide()
            area = QRectF(view_box.mapToView(event.buttonDownPos()), view_box.mapToView(event.pos())).normalized()
            self.picked.emit(self._rows_within(area), _extends_selection())


def _pickable_points(chart: Chart) -> tuple[Floats, Ints]:
    """(points, 2) and (points,): where the chart has something that stands for an experiment, and for which."""
    points = [np.empty((0, 2))]
    rows = [np.empty(0, np.int64)]
    for mark in chart.marks:
        if isinstance(mark, Points) and mark.rows is not None:
            points.append(np.column_stack([mark.x, mark.y]))
            rows.append(mark.rows)
        elif isinstance(mark, SelectableLines):
            for x, y in enumerate(mark.y.T):
                points.append(np.column_stack([np.full(len(y), x), y]))
                rows.append(mark.rows)
    return np.vstack(points), np.concatenate(rows)


def _selected_lines(lines: SelectableLines, selected: Flags) -> pg.PlotCurveItem:
    y = lines.y[selected[lines.rows]][:MAX_HIGHLIGHTED_LINES]
    joined = Line.from_rows(np.arange(y.shape[1]), y, "highlight")
    return line_item(joined.x, joined.y, SELECTED, width=1 if len(y) > 12 else 2)


def _rings(points: Floats) -> pg.ScatterPlotItem:
    x, y = points[np.isfinite(points).all(axis=1)][:MAX_HIGHLIGHTED_POINTS].T
    return pg.ScatterPlotItem(x, y, size=12, pen=pg.mkPen(SELECTED, width=2), brush=None)


def _extends_selection() -> bool:
    keys = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    return bool(QGuiApplication.keyboardModifiers() & keys)
