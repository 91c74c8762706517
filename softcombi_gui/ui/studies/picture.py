"""The picture of a case study's result."""

from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.plots import Plot

if TYPE_CHECKING:
    from softcombi_gui.studies.findings import Picture


class PicturePlot(Plot):
    def __init__(self) -> None:
        super().__init__()
        self.legend.setColumnCount(2)

    def draw(self, picture: "Picture") -> None:
        self.clear()
        self.set_title(picture.title)
        self.set_labels(picture.x, picture.y)
        self.set_categories("left", picture.categories or None)
        self.item.invertY(bool(picture.categories))
        self.item.setAspectLocked(picture.ground is not None)
        if picture.ground is not None:
            pixels = np.full((*picture.ground.T.shape, 4), QColor(theme.GREY).getRgb(), np.uint8)
            pixels[..., 3] = 200 * picture.ground.T
            self.item.addItem(pg.ImageItem(pixels, levels=(0, 255)))
        for number, (series, colour) in enumerate(zip(picture.series, cycle(theme.SERIES))):
            if series.kind == "bars":
                thick = 0.8 / len(picture.series)
                places = np.asarray(series.x) - 0.4 + thick * (number + 0.5)
                self.bars([], [], series.name, colour, x=None, x0=0, width=series.y, y=places, height=thick)
                self.set_data({"": picture.categories} | {each.name: each.y for each in picture.series})
            elif series.kind == "points":
                self.points(series.x, series.y, series.name, colour, size=series.size)
            else:
                dashed = series.kind == "dashed"
                self.line(series.x, series.y, series.name, theme.GREY if dashed else colour, dashed)
