"""The main window: a side bar, the pages and the status bar."""

import re
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QMimeData, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QWidget

from softcombi_gui.ui.editor.autosave import has_edits
from softcombi_gui.ui.kit import dialogs, theme
from softcombi_gui.ui.kit.widgets import column, holding, row
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.shell.campaigns import CAMPAIGN_SUFFIX, CampaignController
from softcombi_gui.ui.shell.commands import MenuActions
from softcombi_gui.ui.shell.error_reporting import ErrorReporter
from softcombi_gui.ui.shell.pages import PageStack
from softcombi_gui.ui.shell.sidebar import SideBar
from softcombi_gui.ui.shell.status_bar import StatusBar
from softcombi_gui.ui.shell.warm_up import WarmUp
from softcombi_gui.ui.shell.welcome import WelcomePage

FIRST_SIZE = QSize(1360, 820)


class MainWindow(QMainWindow):
    """Creates the session and the parts of the shell, connects their signals, and accepts dropped files."""

    def __init__(self) -> None:
        super().__init__()
        self.session = Session(self)
        self.error_reporter = ErrorReporter(self)
        self.warm_up = WarmUp(self.session)
        self.welcome = WelcomePage()
        self.pages = PageStack(self.session, self.welcome)
        self.campaigns = CampaignController(self.session, self.pages, self)
        self.commands = MenuActions(self.session, self.pages, self.campaigns, self)
        self.side = SideBar(self.commands.pages, self.commands.actions["manual"])
        self.status_bar = StatusBar(self.session)
        self.setCentralWidget(holding(row(self.side, (column((self.pages, 1), self.status_bar, gap=0), 1), gap=0)))
        self.setAcceptDrops(True)

        self.session.failed.connect(self.error_reporter.report)
        self.session.opened.connect(self._show_campaign_name)
        self.session.panel_requested.connect(self.pages.show_page)
        self.warm_up.compiling.connect(self.status_bar.set_warming)
        self.pages.page_changed.connect(self.status_bar.set_page)
        self.pages.built.connect(self._connect_page)
        self.campaigns.recent_changed.connect(self.welcome.show_recent)
        self.welcome.chosen.connect(lambda command: self.commands.actions[command].trigger())
        self.welcome.example_chosen.connect(self.campaigns.start_example)
        self.welcome.recent_chosen.connect(self.campaigns.reopen)
        self.status_bar.step_chosen.connect(self._take_next_step)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

        self._show_campaign_name()
        geometry = QSettings().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize() * 0.92
            self.resize(room.boundedTo(FIRST_SIZE))
            if self.size() != FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.welcome.setFocus()

    def open_file(self, path: Path) -> None:
        """A campaign is opened, a design goes to the editor, and a sheet is loaded or else starts a campaign."""
        suffix = path.suffix.lower()
        if suffix == CAMPAIGN_SUFFIX:
            self.campaigns.open(path)
        elif suffix == ".xml":
            self.pages.show_page("Design", lambda editor: editor.import_file(path))
        elif self.session.campaign:
            self.commands.load_results(path)
        else:
            self.campaigns.new_from_sheet(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.open_file(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        """Nothing needs saving: each action was stored as it was done, and an unfinished job has written nothing."""
        QSettings().setValue("geometry", self.saveGeometry())
        self.hide()
        self.session.close()
        event.accept()

    def _connect_page(self, name: str, page: QWidget) -> None:
        panel: Any = page
        if name == "Design":
            panel.start_requested.connect(self.campaigns.start)
            panel.unapplied_changed.connect(self.commands.mark_unapplied)
        elif name == "Optimise":
            panel.reviewing_changed.connect(self.status_bar.set_reviewing)

    def _take_next_step(self, step: str) -> None:
        if step == "record":
            self.commands.load_results()
        elif step == "virtual":
            self.pages.show_page("Optimise", lambda panel: panel.run_in_lab())
        elif step == "propose" and self.pages.name == "Optimise":
            self.commands.actions["propose"].trigger()
        else:
            self.pages.show_page("Optimise")

    def _show_campaign_name(self) -> None:
        campaign = self.session.campaign
        self.setWindowTitle(f"{campaign.name} – SoftCombi" if campaign else "SoftCombi")
        self.commands.mark_unapplied(has_edits(campaign))

    def _follow_system_theme(self) -> None:
        theme.apply(theme.chosen_mode())


def _dropped_file(data: QMimeData) -> Path | None:
    paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
    kinds = dialogs.CAMPAIGNS + dialogs.DESIGNS + dialogs.SHEETS
    return paths[0] if len(paths) == 1 and paths[0].suffix.lower() in re.findall(r"\*(\.\w+)", kinds) else None
