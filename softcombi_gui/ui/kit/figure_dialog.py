"""Exporting a plot as a figure for a paper, with a preview."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from softcombi_gui.charts.axes import Axis
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.marks import Band, Line, Mark, Points
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.insight.paper.settings import FigureSettings
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.form_dialog import FormDialog
from softcombi_gui.ui.kit.forms import Form
from softcombi_gui.ui.kit.widgets import row
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.runtime.tasks import Task

FIGURES = "Vector PDF (*.pdf);;Vector SVG (*.svg);;PNG at 600 dpi (*.png);;TIFF at 600 dpi (*.tif)"
PREVIEW_DPI = 150


class FigureDialog(FormDialog):
    """The settings of a figure beside its preview."""

    def __init__(self, parent: QWidget, chart: Chart) -> None:
        super().__init__(parent, "Export for a paper", "At its printed size, as vectors or at 600 dpi.", "Save…")
        self.chart = chart
        self.form = Form(FigureSettings, FigureSettings(x_label=chart.x.label, y_label=chart.y.label))
        self.form.setMinimumWidth(330)
        self.preview = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(520, 440)
        self.body.addLayout(row((self.form, 1), self.preview))
        # A plot knows no session. One thread draws all, so that it alone loads Matplotlib.
        self._workers = Session(self)
        self.finished.connect(self._workers.close)
        self._previewing: Task | None = None
        self._pause = QTimer(self, singleShot=True, interval=300)  # so that typing is not held up
        self._pause.timeout.connect(self._ask_for_preview)
        self.form.changed.connect(self._pause.start)
        self._pause.start()

    def settings(self) -> FigureSettings:
        """A label that was emptied is left out."""
        value = self.form.value()
        return value.model_copy(update={"x_label": value.x_label or "", "y_label": value.y_label or ""})

    def submit(self) -> None:
        try:
            settings = self.settings()
        except SoftCombiError as error:
            self.notices.failure(error)
            return
        if path := dialogs.save_path(self, "Save the figure", self.chart.title or "Figure", FIGURES):
            self._pause.stop()
            work = partial(_save, self.chart, path, settings)
            self.wait_for(self._workers.read(work, lambda _: self.accept(), self.notices.failure, owner=self))

    def _ask_for_preview(self) -> None:
        self.notices.clear()
        try:
            work = partial(_preview, self.chart, self.settings())
        except SoftCombiError as error:
            self.notices.failure(error)
            return
        if self._previewing:
            self._previewing.cancel()
        self._previewing = self._workers.read(work, self._show_preview, self.notices.failure)

    def _show_preview(self, png: bytes) -> None:
        picture = QPixmap()
        picture.loadFromData(png)
        fit = Qt.AspectRatioMode.KeepAspectRatio
        self.preview.setPixmap(picture.scaled(self.preview.size(), fit, Qt.TransformationMode.SmoothTransformation))


def _save(chart: Chart, path: Path, settings: FigureSettings) -> None:
    from softcombi_gui.insight.paper.figure import save_figure

    save_figure(chart, path, settings)


def _preview(chart: Chart, settings: FigureSettings) -> bytes:
    from softcombi_gui.insight.paper.figure import figure_bytes

    return figure_bytes(chart, settings, "png", PREVIEW_DPI)


def chart_of(title: str, labels: tuple[str, str], item: pg.PlotItem, series: Sequence[tuple[str, Any]]) -> Chart:
    """The curves and points of a plot that was drawn series by series, over the range that it shows."""
    axes = []
    for label, side, (low, high) in zip(labels, ("bottom", "left"), item.viewRange(), strict=True):
        axes.append(Axis(label, low, high, None if item.getAxis(side).isVisible() else []))
    marks = [_mark(name, each) for name, each in series if each.isVisible()]
    return Chart(title, "", axes[0], axes[1], [mark for mark in marks if mark])


def _mark(name: str, series: Any) -> Mark | None:
    if not isinstance(series, pg.ScatterPlotItem | pg.PlotCurveItem):
        return None
    x, y = (np.asarray(() if part is None else part, float) for part in series.getData())
    if isinstance(series, pg.ScatterPlotItem):
        fill = pg.mkBrush(series.opts["brush"]).color()
        return Points(x, y, "measured", name, colour=QColor(fill).name())
    if series.opts["fillLevel"] == "enclosed":
        half = len(x) // 2
        is_band = np.array_equal(x[:half], x[half:][::-1])
        return Band(x[:half], y[:half], y[half:][::-1], "faint") if is_band else Line(x, y, "faint", name, 1)
    pen = pg.mkPen(series.opts["pen"])
    if isinstance(series.opts["connect"], str) and series.opts["connect"] == "pairs":
        return Line.from_rows(x.reshape(-1, 2), y.reshape(-1, 2), "faint", name, 1)
    return Line(x, y, "measured", name, dashed=pen.style() == Qt.PenStyle.DashLine, colour=pen.color().name())
