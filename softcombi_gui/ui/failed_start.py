"""Saying why the window did not open. There may be no console to say it in, and Qt may be what has failed."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from softcombi_gui.errors import without_passwords
from softcombi_gui.ui.error_log import log_error, log_path

_ERROR_ICON = 0x10  # of Windows' message box


@contextmanager
def reporting_failure() -> Iterator[None]:
    """Log and show an exception that ends the block, and exit."""
    # Qt hands an exception in a slot to the hook, and goes on. The window sets its own hook once it is shown.
    sys.excepthook = lambda _kind, error, _trace: print(log_error(error), file=sys.stderr)
    try:
        yield
    except Exception as error:
        print(log_error(error), file=sys.stderr)
        cause = without_passwords(f"{type(error).__name__}: {error}")
        _show(f"SoftCombi could not start.\n\n{cause}\n\nIf you report it, include the details in {log_path()}.")
        sys.exit(1)


def _show(text: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, "SoftCombi", _ERROR_ICON)
        return
    with suppress(ImportError):
        from PySide6.QtCore import Qt
        from PySide6.QtWidgets import QApplication, QMessageBox

        if not QApplication.instance():
            QApplication([])
        if QApplication.platformName() != "offscreen":  # where nobody could close it
            box = QMessageBox(QMessageBox.Icon.Critical, "SoftCombi", text)
            box.setTextFormat(Qt.TextFormat.PlainText)
            box.exec()
