"""Starting the window."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QLocale, QSettings, QTimer, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from softcombi_gui import __version__
from softcombi_gui.ui.error_log import log_error
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.runtime.qt_classes import create_qt_classes
from softcombi_gui.ui.runtime.responsiveness import GarbageCollector
from softcombi_gui.ui.shell.welcome import LOGO
from softcombi_gui.ui.shell.window import MainWindow


class Application(QApplication):
    """The Qt application. It emits `file_opened` when the operating system hands it a file."""

    file_opened = Signal(object)  # Path

    def event(self, event: QEvent) -> bool:
        """macOS passes a double-clicked file as an event, not as an argument."""
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)


def run(path: str | os.PathLike[str] | None = None, name: str | None = None) -> int:
    """Show the window until it is closed: on a campaign, if given its file, or its server's URL and its name."""
    app = application()
    window = launch()
    app.file_opened.connect(window.open_file)
    if path:
        window.campaigns.open(path, name)
    return app.exec()


def application() -> Application:
    """Create and configure the process's one Qt application."""
    # The jobs use every core already. OpenBLAS's own threads would only spin, and keep the GUI thread waiting.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    qInstallMessageHandler(_log_if_fatal)
    app = Application(sys.argv[:1])
    qInstallMessageHandler(None)
    app.setOrganizationName("SoftCombi")
    app.setApplicationName("SoftCombi")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("softcombi")
    app.setWindowIcon(QIcon(str(LOGO)))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    # Numbers are written one way throughout: in tables, plots, sheets and spin boxes.
    QLocale.setDefault(QLocale.c())
    return app


def _log_if_fatal(kind: QtMsgType, _context: object, message: str) -> None:
    """Qt aborts, with no exception, if it cannot load its plugin for the screen."""
    print(message, file=sys.stderr)
    if kind == QtMsgType.QtFatalMsg:
        log_error(RuntimeError(message))


def launch() -> MainWindow:
    """Show a main window, and set up what belongs to the whole process: theme, exception hook and collector."""
    create_qt_classes()
    theme.apply(theme.chosen_mode())
    window = MainWindow()
    collector = GarbageCollector(window.session)
    window.warm_up.finished.connect(collector.freeze)
    window.show()
    sys.excepthook = lambda _kind, error, _trace: window.error_reporter.report(error)
    QTimer.singleShot(0, window.warm_up.start)
    return window
