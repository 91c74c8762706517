"""Every test of the window has settings of its own, and must leave no widget or thread behind."""

import gc
import threading

import matplotlib
import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QApplication, QMenu

from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.shell.window import MainWindow
from tests.ui.user import User, answering, keeping_to


@pytest.fixture(scope="session", autouse=True)
def a_font(qapp):
    """Offscreen on Windows, Qt finds no font, and draws each letter as a wide box. Give it Linux's usual one."""
    if not QFontDatabase.families():
        for face in ("", "-Bold", "-Oblique"):
            QFontDatabase.addApplicationFont(f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans{face}.ttf")
        qapp.setFont(QFont("DejaVu Sans", qapp.font().pointSize()))


@pytest.fixture
def own_settings(qapp, tmp_path_factory):
    qapp.setOrganizationName("SoftCombi tests")
    with keeping_to(tmp_path_factory.mktemp("settings")):
        yield


@pytest.fixture(autouse=True)
def nothing_leaks(own_settings):
    theme.apply("light")
    before = {id(widget): widget for widget in QApplication.topLevelWidgets()}
    # As in the application: a collection on a worker would delete widgets there.
    gc.disable()
    yield
    gc.enable()
    if _left_over(before):
        gc.collect()
    assert not _left_over(before)
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("window-")]


def _left_over(before):
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return [widget for widget in QApplication.topLevelWidgets() if id(widget) not in before and not _is_popup(widget)]


def _is_popup(widget):
    """pyqtgraph and Qt keep some parentless menus and tooltips for good."""
    return isinstance(widget, QMenu) or widget.inherits("QTipLabel")


@pytest.fixture
def session(nothing_leaks):
    """A session with no campaign. A failure that no `on_error` took fails the test."""
    made, failures = Session(), []
    made.failed.connect(failures.append)
    yield made
    made.close()
    made.deleteLater()
    if failures:
        raise failures[0]


@pytest.fixture
def settle(qtbot, session):
    """Call it to wait until the session's workers have nothing left to do or report."""
    return lambda: qtbot.waitUntil(lambda: session.idle, timeout=180_000)


@pytest.fixture
def answers():
    with answering() as coming:
        yield coming


@pytest.fixture
def new_user(nothing_leaks):
    """Call it for a `User` in front of a new main window."""
    windows = []

    def sit_down(size=(1280, 720)):
        windows.append(MainWindow())
        if size:
            windows[-1].showNormal()
            windows[-1].resize(*size)
        windows[-1].show()
        return User(windows[-1])

    yield sit_down
    for window in windows:
        window.close()
        window.deleteLater()


@pytest.fixture
def user(new_user):
    return new_user()
