"""Working the window as a user does: by what its buttons and menus say. Tests, screenshots and timings share it."""

import time
from contextlib import contextmanager
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QLabel,
    QLineEdit,
    QTabBar,
    QWidget,
)

from softcombi_gui.ui import app
from softcombi_gui.ui.kit import dialogs

LEFT = Qt.MouseButton.LeftButton


def pause(milliseconds):
    """Run the event loop. Unlike QTest.qWait, this lets the workers have the interpreter."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


@contextmanager
def keeping_to(folder):
    """Settings, examples and the log go to this folder, and not among the real user's."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    with patch("platformdirs.user_data_path", lambda *_, **__: folder):
        yield


@contextmanager
def answering():
    """A list of what the user answers to the coming file dialogs and confirmations, in order."""
    coming = []
    with patch.multiple(
        dialogs, **dict.fromkeys(("open_path", "save_path", "confirm"), lambda *_, **__: coming.pop(0))
    ):
        yield coming


@contextmanager
def newcomer(folder):
    """For scripts: the application as `softcombi` starts it, with a user and their answers."""
    with keeping_to(folder), answering() as answers:
        application = app.application()
        window = app.launch()
        window.showNormal()
        window.resize(1280, 720)
        application.processEvents()
        try:
            yield User(window), answers
        finally:
            window.close()


def words_on_screen(window):
    """What the menus, and the labels, buttons, tabs, lists and table headers that are in sight, say."""
    words = {action.text() for action in window.findChildren(QAction)}
    for widget in (each for each in window.findChildren(QWidget) if each.isVisible()):
        if isinstance(widget, QLabel | QAbstractButton):
            words.add(widget.text())
        elif isinstance(widget, QLineEdit):
            words.add(widget.placeholderText())
        elif isinstance(widget, QComboBox):
            words.update(widget.itemText(item) for item in range(widget.count()))
        elif isinstance(widget, QTabBar):
            words.update(widget.tabText(tab) for tab in range(widget.count()))
        elif isinstance(widget, QAbstractItemView) and (model := widget.model()) and not widget.inherits("QListView"):
            for column in range(model.columnCount()):
                words.update([model.headerData(column, Qt.Orientation.Horizontal), model.index(0, column).data()])
    return {str(text).replace("&", "").strip() for text in words}


class User:
    def __init__(self, window):
        self.window, self.session = window, window.session
        self.clicks = 0

    @property
    def page(self):
        return self.window.pages.currentWidget()

    @property
    def dialog(self):
        return next((each for each in reversed(self.window.findChildren(QDialog)) if each.isVisible()), None)

    def waitUntil(self, condition, timeout=180_000):
        """Named as qtbot's, so that either can be given to the editor's driver."""
        deadline = time.monotonic() + timeout / 1000
        while not condition():
            assert time.monotonic() < deadline, "It never happened"
            assert not self.window.error_reporter.dialog, (
                self.window.error_reporter.dialog.text() + self.window.error_reporter.dialog.detailedText()
            )
            pause(5)

    def settle(self):
        QApplication.processEvents()
        self.waitUntil(lambda: self.session.idle and not self.window.error_reporter.dialog)

    def button(self, text):
        shown = (each for each in (self.dialog or self.window).findChildren(QAbstractButton) if each.isVisible())
        return next((each for each in shown if text in (each.text(), each.accessibleName()) and each.isEnabled()), None)

    def click(self, text, settle=True):
        self.waitUntil(lambda: self.button(text) or self.session.idle)
        assert self.button(text), f"No button says '{text}'"
        QTest.mouseClick(self.button(text), LEFT)
        self.clicks += 1
        if settle:
            self.settle()

    def choose(self, text):
        """Take a menu's entry."""
        [entry] = [
            each
            for each in self.window.findChildren(QAction)
            if each.text().replace("&", "") == text and each.parent().inherits("QMenu")
        ]
        assert entry.isEnabled(), text
        entry.trigger()
        self.settle()

    def go(self, page):
        QTest.mouseClick(self.window.side.buttons[page], LEFT)
        self.settle()
        return self.page

    def open(self, path):
        self.window.campaigns.open(path)
        self.settle()

    def click_cell(self, row, header, modifier=Qt.KeyboardModifier.NoModifier):
        table = self.page.table
        index = table.table.index(row, table.table.headers.index(header))
        table.scrollTo(index)
        QTest.mouseClick(table.viewport(), LEFT, modifier, table.visualRect(index).center())

    def type_down(self, *texts):
        """Type into the current cell and press Enter, for each text, without waiting in between."""
        table = self.page.table
        for text in texts:
            for letter in text:
                QTest.keyClicks(table.indexWidget(table.currentIndex()) or table, letter)
            QTest.keyClick(table.indexWidget(table.currentIndex()), Qt.Key.Key_Return)
            QApplication.processEvents()
        self.settle()

    def paste(self, text):
        QApplication.clipboard().setText(text)
        QTest.keyClick(self.page.table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        self.settle()

    def column(self, header):
        """What a column of the page's table shows."""
        model = self.page.table.table
        return [model.index(row, model.headers.index(header)).data() for row in range(model.rowCount())]
