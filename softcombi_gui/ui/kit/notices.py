"""Errors, warnings and remarks, shown where they arise. Each has a name, by which it is replaced or cleared."""

from typing import Literal, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.widgets import column, label, row

Level: TypeAlias = Literal["error", "warning", "info", "success"]


class Notices(QWidget):
    """A stack of inline message banners, hidden while empty.

    `"name" in notices` tells whether one is shown, and `notices["name"]` is its text.
    """

    def __init__(self) -> None:
        super().__init__()
        self._shown: dict[str, tuple[QFrame, str]] = {}
        self._column = column(gap=6)
        self.setLayout(self._column)
        self.hide()

    def __contains__(self, name: str) -> bool:
        return name in self._shown

    def __getitem__(self, name: str) -> str:
        return self._shown[name][1]

    @property
    def names(self) -> list[str]:
        return list(self._shown)

    def error(self, name: str, text: str, *buttons: QWidget) -> None:
        self.post("error", name, text, *buttons)

    def warning(self, name: str, text: str, *buttons: QWidget) -> None:
        self.post("warning", name, text, *buttons)

    def info(self, name: str, text: str, *buttons: QWidget) -> None:
        self.post("info", name, text, *buttons)

    def success(self, name: str, text: str, *buttons: QWidget) -> None:
        self.post("success", name, text, *buttons)

    def failure(self, error: Exception) -> None:
        """An `on_error`: a user's mistake is shown here as "failure", and anything else goes to the error dialog."""
        if not isinstance(error, SoftCombiError):
            raise error
        self.error("failure", str(error))

    def post(self, level: Level, name: str, text: str, *buttons: QWidget) -> None:
        """Show a notice, or clear it when there is no text."""
        if text and not buttons and name in self and self[name] == text:
            return
        self.clear(name)
        if not text:
            return
        icon = QLabel()
        message = label(text, wrap=True)
        theme.set_icon(icon, level, "accent" if level == "info" else level, 18)
        message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        frame = QFrame()
        frame.setProperty("notice", level)
        frame.setLayout(row(icon, (message, 1), *buttons, gap=8))
        if buttons:
            frame.setContentsMargins(10, 3, 6, 3)
        else:
            frame.setContentsMargins(10, 7, 10, 7)
        self._column.addWidget(frame)
        self._shown[name] = frame, text
        self.show()

    def clear(self, *names: str) -> None:
        """Remove these notices, or all of them."""
        for name in names or self.names:
            if name in self._shown:
                frame, _ = self._shown.pop(name)
                frame.hide()
                frame.deleteLater()
        if not self._shown:
            self.hide()
