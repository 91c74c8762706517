"""A model's held-out predictions: a parity plot and the residuals."""

import math

import numpy as np
from PySide6.QtWidgets import QComboBox, QWidget

from softcombi_gui.models.selection.assessment import Assessment
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.plots import Plot
from softcombi_gui.ui.kit.widgets import row

MOST_POINTS = 1_000


class FitPlots(QWidget):
    """Held-out predictions of one response at a time."""

    def __init__(self) -> None:
        super().__init__()
        self.parity = Plot("Parity", tip="Each result as predicted without it. On the line, the model is right.")
        self.residuals = Plot("Residuals", tip="Measured minus predicted. A good model leaves no pattern.")
        self.response = QComboBox()
        self.response.setAccessibleName("Response")
        self.response.setMaximumWidth(150)
        self.response.activated.connect(self._draw)
        self.parity.header.insertWidget(1, self.response)
        self.setLayout(row((self.parity, 1), (self.residuals, 1)))
        self._assessment: Assessment | None = None
        self.set_assessment(None)

    def set_assessment(self, assessment: Assessment | None) -> None:
        self._assessment = assessment
        shown = self.response.currentText()
        if assessment:
            self.response.clear()
            self.response.addItems(list(assessment.data.output_names))
            self.response.setCurrentText(shown)
        self.response.setVisible(assessment is not None and self.response.count() > 1)
        self._draw()

    def _draw(self) -> None:
        self.parity.clear()
        self.residuals.clear()
        if not self._assessment:
            return
        name = self.response.currentText()
        column = self.response.currentIndex()
        measured = self._assessment.data.targets[:, column]
        predicted = self._assessment.predicted[:, column]
        tested = ~np.isnan(measured + predicted)
        if not tested.any():
            return
        measured = measured[tested]
        predicted = predicted[tested]
        shown = slice(None, None, math.ceil(len(measured) / MOST_POINTS))
        size = 7 if len(measured) < 300 else 4
        ends = [min(measured.min(), predicted.min()), max(measured.max(), predicted.max())]
        self.parity.set_labels(f"Predicted {name}", f"Measured {name}")
        self.parity.line(ends, ends, colour=theme.GREY, dashed=True)
        self.parity.points(predicted[shown], measured[shown], colour=theme.PREDICTED, size=size)
        self.residuals.set_labels(f"Predicted {name}", "Measured − predicted")
        self.residuals.line([predicted.min(), predicted.max()], [0, 0], colour=theme.GREY, dashed=True)
        self.residuals.points(predicted[shown], (measured - predicted)[shown], colour=theme.PREDICTED, size=size)
        for plot in (self.parity, self.residuals):
            plot.set_data(
                {f"Measured {name}": measured, f"Predicted {name}": predicted, "Residual": measured - predicted}
            )
