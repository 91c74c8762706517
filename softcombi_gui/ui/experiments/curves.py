"""The measured curves of the experiments, such as conversion against time on stream."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from softcombi_gui.insight.views.curves import curve_chart
from softcombi_gui.ui.kit.chart_plot import ChartPlot
from softcombi_gui.ui.kit.widgets import MARGIN, STRETCH, column, drop_down, label, row
from softcombi_gui.ui.runtime.session import Session


class CurvesDialog(QDialog):
    """Plots one response's curves. It stays open beside the table, and follows what is selected there."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Curves")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self.response = drop_down("Response")
        self.plot = ChartPlot()
        hint = label("Select experiments in the table to pick out their curves.", "muted")
        self.setLayout(column(row(self.response, hint, STRETCH), (self.plot, 1), margin=MARGIN))
        self.resize(760, 500)
        self.response.activated.connect(self._draw)
        session.selection_changed.connect(self._draw)
        session.changed.connect(self._list_responses)
        session.opened.connect(self.close)
        self._list_responses()

    def _list_responses(self) -> None:
        history = self._session.history
        chosen = self.response.currentText()
        self.response.clear()
        self.response.addItems([one.name for one in history.design.responses if one.against] if history else [])
        self.response.setCurrentIndex(max(0, self.response.findText(chosen)))
        self._draw()

    def _draw(self) -> None:
        if (history := self._session.history) and self.response.count():
            selected = np.flatnonzero(np.isin(history.ids, list(self._session.selection))).tolist()
            self.plot.set_chart(curve_chart(history, self.response.currentText(), selected))
