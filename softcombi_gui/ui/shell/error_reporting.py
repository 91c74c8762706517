"""What the user sees when something goes wrong."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.ui.error_log import log_error, log_path
from softcombi_gui.ui.kit import theme


class ErrorReporter(QObject):
    """Shows a user's mistake as a message, and anything else with its traceback, which is also logged.

    It shows one dialog at a time, so that an error that repeats cannot bury the window.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.dialog: QMessageBox | None = None

    def report(self, error: BaseException) -> None:
        if isinstance(error, KeyboardInterrupt):
            self._window.close()
            return
        if isinstance(error, SoftCombiError):
            self._show(str(error))
            return
        self._show(
            "Something went wrong inside SoftCombi. Your campaign is safe, since each step is stored whole or not at "
            f"all, and you can go on working.\n\nIf you report it, include the details. They are also in {log_path()}.",
            log_error(error),
        )

    def _show(self, text: str, details: str = "") -> None:
        if self.dialog:
            return
        box = self.dialog = QMessageBox(QMessageBox.Icon.NoIcon, "SoftCombi", text, parent=self._window)
        box.setIconPixmap(theme.icon("error", "error" if details else "warning", 36).pixmap(36, 36))
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        box.setDetailedText(details)
        box.setEscapeButton(box.addButton("Close", QMessageBox.ButtonRole.AcceptRole))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.finished.connect(self._closed)
        box.open()

    def _closed(self) -> None:
        self.dialog = None
