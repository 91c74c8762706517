"""Making PySide's classes before a worker can."""

from contextlib import suppress
from importlib import import_module

# Those that the window and pyqtgraph use.
QT_MODULES = ("QtCore", "QtGui", "QtWidgets", "QtSvg", "QtSvgWidgets", "QtOpenGL", "QtOpenGLWidgets", "QtTest")


def create_qt_classes() -> None:
    """Call it on the GUI thread, before any worker imports a panel.

    PySide makes each class when it is first named, and pyqtgraph names them all as it is imported. If that happens on a
    worker while the GUI thread delivers an event, the process can crash.
    """
    for name in QT_MODULES:
        with suppress(ImportError):  # pyqtgraph does without OpenGL and QtTest
            module = import_module(f"PySide6.{name}")
            for member in dir(module):
                getattr(module, member)
