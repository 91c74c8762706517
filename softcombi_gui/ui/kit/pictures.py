"""A plot as a PNG or SVG file."""

from pathlib import Path
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QMargins, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QLabel

from softcombi_gui.sheets.formats.files import replace_file
from softcombi_gui.ui.kit import theme

TITLE_HEIGHT = 30
PNG_SCALE = 3


def save_plot(view: pg.PlotWidget, title: QLabel, path: Path) -> None:
    """As SVG or, at three times the size on screen, as PNG."""
    size = view.size().grownBy(QMargins(0, TITLE_HEIGHT, 0, 0))
    picture = QBuffer()
    if path.suffix.lower() == ".svg":
        # pyqtgraph's own SVG exporter fails on short curves.
        drawing = QSvgGenerator()
        drawing.setOutputDevice(picture)
        drawing.setSize(size)
        drawing.setViewBox(QRectF(0, 0, size.width(), size.height()))
        drawing.setResolution(view.logicalDpiX())
        _render(view, title, drawing, 1)
    else:
        image = QImage(size * PNG_SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(PNG_SCALE)
        _render(view, title, image, PNG_SCALE)
        image.save(picture, "PNG")  # type: ignore[call-overload]
    replace_file(path, bytes(picture.data().data()))


def _render(view: pg.PlotWidget, title: QLabel, device: QPaintDevice, scale: int) -> None:
    width = view.width()
    height = view.height()
    # Markers are otherwise stamped from a bitmap made for the screen.
    exported = [each for each in view.scene().items() if hasattr(each, "setExportMode")]
    for each in exported:
        each.setExportMode(True, {"antialias": True})
        thicken(each, scale / view.devicePixelRatioF())
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(0, 0, width, height + TITLE_HEIGHT, QColor(theme.colours().surface))
        painter.setPen(QColor(theme.colours().text))
        painter.setFont(title.font())
        painter.drawText(QRectF(0, 0, width, TITLE_HEIGHT), Qt.AlignmentFlag.AlignCenter, title.text())
        source = view.mapToScene(view.viewport().rect()).boundingRect()
        view.scene().render(painter, QRectF(0, TITLE_HEIGHT, width, height), source)
    for each in exported:
        each.setExportMode(False)
        thicken(each, view.devicePixelRatioF() / scale)


def thicken(series: Any, factor: float) -> None:
    """pyqtgraph counts a curve's width in the device's own pixels, which leaves a hairline on a dense screen."""
    if isinstance(series, pg.PlotCurveItem) and (pen := series.opts["pen"]):
        pen.setWidthF(pen.widthF() * factor)
