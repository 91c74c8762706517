"""The navigation bar at the left of the window."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton

from softcombi_gui.ui.kit.widgets import STRETCH, column

ICON_COLOUR = "#DCE4EF"  # the bar is dark in both themes


class SideBar(QFrame):
    """A button for each page's action, in the order of the work, and one for the manual."""

    def __init__(self, pages: Mapping[str, QAction], manual: QAction) -> None:
        super().__init__()
        self.setObjectName("side")
        self.buttons = {name: _side_button(action) for name, action in pages.items()}
        self.setLayout(column(*self.buttons.values(), STRETCH, _side_button(manual), gap=4, margin=5))
        self.setFixedWidth(max(90, self.fontMetrics().horizontalAdvance("Experiments") + 14))


def _side_button(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setIconSize(QSize(24, 24))
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return button
