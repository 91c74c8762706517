"""The panels, in the order of the work."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton

from softcombi_gui.ui.kit.widgets import STRETCH, column

ICON_COLOUR = "#DCE4EF"  # the bar is dark in both themes


class SideBar(QFrame):
    def __init__(self, pages: Mapping[str, QAction], manual: QAction) -> None:
        super().__init__()
        self.setObjectName("side")
        self.buttons = {name: _entry(action) for name, action in pages.items()}
        self.setLayout(column(*self.buttons.values(), STRETCH, _entry(manual), gap=4, margin=5))
        self.setFixedWidth(max(90, self.fontMetrics().horizontalAdvance("Experiments") + 14))


def _entry(action: QAction) -> QToolButton:
    entry = QToolButton()
    entry.setDefaultAction(action)
    entry.setIconSize(QSize(24, 24))
    entry.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    entry.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return entry
