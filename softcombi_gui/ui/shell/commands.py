"""The menus, with their shortcuts."""

from collections.abc import Callable
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSettings, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from softcombi_gui import __version__
from softcombi_gui.ui.error_log import data_folder
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.shell.campaigns import CampaignController
from softcombi_gui.ui.shell.pages import HOME, PAGES, PANELS, STUDIES, PageStack
from softcombi_gui.ui.shell.recent import recent_campaigns
from softcombi_gui.ui.shell.sidebar import ICON_COLOUR

Key = QKeySequence.StandardKey
THEMES: dict[theme.Mode, str] = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


class MenuActions(QObject):
    """Builds the menu bar. `actions` has every action by name, and `pages` those that the side bar shows."""

    def __init__(self, session: Session, pages: PageStack, campaigns: CampaignController, window: QMainWindow) -> None:
        super().__init__(window)
        self._session = session
        self._pages = pages
        self._campaigns = campaigns
        self._window = window
        self.actions: dict[str, QAction] = {}
        self.pages: dict[str, QAction] = {}
        self.manual: Any = None
        self._campaign_actions: list[QAction] = []
        bar = window.menuBar()
        self._file_menu(bar.addMenu("&File"))
        self._edit_menu(bar.addMenu("&Edit"))
        self._campaign_menu(bar.addMenu("&Campaign"))
        self._view_menu(bar.addMenu("&View"))
        self._help_menu(bar.addMenu("&Help"))
        session.opened.connect(self._update_enabled)
        pages.page_changed.connect(self._check_page_action)
        self._update_enabled()
        self._check_page_action(HOME)

    def load_results(self, path: Path | None = None) -> None:
        self._pages.show_page("Experiments", lambda panel: panel.load_results(path))

    def mark_unapplied(self, unapplied: bool) -> None:
        self.pages["Design"].setIconText("Design •" if unapplied else "Design")

    def show_manual(self, page: str = "") -> None:
        from softcombi_gui.ui.shell.manual import ManualViewer

        self.manual = self.manual or ManualViewer(self._window)
        panel = PAGES.get(self._pages.name)
        name, _, section = (page or (panel.manual if panel else "window")).partition("#")
        self.manual.show_page(name, section)

    def _file_menu(self, menu: QMenu) -> None:
        campaigns = self._campaigns
        self._add(menu, "new_from_sheet", "New from a s&preadsheet…", campaigns.new_from_sheet)
        self._add(menu, "new", "&New campaign", campaigns.new, Key.New)
        self._add(menu, "new_from_file", "New from a &design file…", campaigns.new_from_file)
        self._add(menu, "new_on_server", "New campaign on a ser&ver", partial(campaigns.new, on_server=True))
        menu.addSeparator()
        self._add(menu, "open", "&Open…", campaigns.open, Key.Open)
        self._add(menu, "open_on_server", "Open on a &server…", campaigns.open_on_server)
        recent = menu.addMenu("Open &recent")
        menu.aboutToShow.connect(lambda: self._list_recent(recent))
        menu.addSeparator()
        self._add(menu, "save", "S&ave", self._explain_autosave, Key.Save, needs_campaign=True)
        self._add(menu, "folder", "Show the campaign's &folder", self._show_folder, needs_campaign=True)
        self._add(menu, "close", "&Close campaign", campaigns.close, "Ctrl+W", needs_campaign=True)
        menu.addSeparator()
        self._add(menu, "quit", "&Quit", self._window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _edit_menu(self, menu: QMenu) -> None:
        self._add(menu, "undo", "&Undo", partial(self._undo_or_redo, "undo"), Key.Undo)
        self._add(menu, "redo", "&Redo", partial(self._undo_or_redo, "redo"), Key.Redo)
        menu.addSeparator()
        self._add_panel_action(menu, "Experiments", "find_experiment", "&Find an experiment", "Ctrl+F")
        self._add_panel_action(menu, "Experiments", "show_history", "&History of changes…")
        menu.aboutToShow.connect(self._label_undo_and_redo)

    def _campaign_menu(self, menu: QMenu) -> None:
        self._add_panel_action(menu, "Optimise", "propose", "&Propose a generation", "Ctrl+G")
        self._add_panel_action(menu, "Experiments", "export_sheet", "&Export a sheet…", "Ctrl+E")
        self._add_panel_action(menu, "Experiments", "load_results", "&Load results…", "Ctrl+L")
        self._add_panel_action(menu, "Experiments", "add_recipe", "&Add a recipe…")
        menu.addSeparator()
        self._add_panel_action(menu, "Optimise", "rehearse", "Re&hearse…")
        self._add(menu, "search", "Find a &model for a sheet", lambda: self._pages.show_page("Model", _show_search))
        self._add_panel_action(menu, "Insight", "save_report", "Save a &report…")

    def _view_menu(self, menu: QMenu) -> None:
        page_group = QActionGroup(self)
        page_group.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        for number, name in enumerate([HOME, *PANELS]):
            page = PAGES.get(name)
            show = partial(self._pages.show_page, name)
            action = self._add(menu, name, f"&{name}", show, f"Ctrl+{number}", bool(page and page.needs_campaign))
            action.setCheckable(True)
            purpose = page.purpose if page else "Start, open or try a campaign"
            self._style_for_side_bar(action, page.icon if page else "home", purpose)
            self.pages[name] = page_group.addAction(action)
        self._add(menu, "studies", f"&{STUDIES}", partial(self._pages.show_page, STUDIES))
        menu.addSeparator()
        themes = menu.addMenu("&Theme")
        theme_group = QActionGroup(self)
        for mode, text in THEMES.items():
            action = theme_group.addAction(self._add(themes, mode, text, partial(_choose_theme, mode)))
            action.setCheckable(True)
            action.setChecked(mode == theme.chosen_mode())

    def _help_menu(self, menu: QMenu) -> None:
        manual = self._add(menu, "manual", "&Manual", self.show_manual, "F1")
        self._style_for_side_bar(manual, "question", "Manual")
        manual.setIconText("Help")
        self._add(menu, "tutorial", "&Tutorial", partial(self.show_manual, "tutorial"))
        menu.addSeparator()
        self._add(menu, "log", "Show the error &log's folder", lambda: _reveal(data_folder()))
        self._add(menu, "about", "&About SoftCombi", self._about).setMenuRole(QAction.MenuRole.AboutRole)

    def _add(
        self,
        menu: QMenu,
        name: str,
        text: str,
        slot: Callable[[], object],
        key: Key | str = "",
        needs_campaign: bool = False,
    ) -> QAction:
        action = self.actions[name] = menu.addAction(text)
        action.setShortcuts(QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)])
        action.triggered.connect(lambda: slot())
        if needs_campaign:
            self._campaign_actions.append(action)
        return action

    def _add_panel_action(self, menu: QMenu, page: str, method: str, text: str, key: str = "") -> None:
        """An action that shows a panel and calls its method of that name."""
        slot = partial(self._pages.show_page, page, methodcaller(method))
        self._add(menu, method, text, slot, key, needs_campaign=True)

    def _style_for_side_bar(self, action: QAction, icon: str, purpose: str) -> None:
        theme.set_icon(action, icon, ICON_COLOUR)
        action.setIconVisibleInMenu(False)
        action.setToolTip(f"{purpose} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")

    def _update_enabled(self) -> None:
        campaign = self._session.campaign
        for action in self._campaign_actions:
            action.setEnabled(campaign is not None)
        self.actions["folder"].setEnabled(bool(campaign and campaign.path))

    def _check_page_action(self, name: str) -> None:
        self.pages.get(name, self.pages[HOME]).setChecked(True)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for campaign in recent_campaigns():
            menu.addAction(campaign.title.replace("&", "&&"), partial(self._campaigns.reopen, campaign))
        menu.setEnabled(not menu.isEmpty())

    def _editor(self) -> Any:
        """The design editor while it is showing, for it has an undo stack of its own."""
        return self._pages.pages.get("Design") if self._pages.name == "Design" else None

    def _undo_or_redo(self, verb: str) -> None:
        if editor := self._editor():
            getattr(editor, f"{verb}_action").trigger()
        elif campaign := self._session.campaign:
            self._session.change(getattr(campaign, verb), self._session.say)

    def _label_undo_and_redo(self) -> None:
        editor = self._editor()
        campaign = self._session.campaign
        for verb in ("undo", "redo"):
            what = getattr(campaign, f"{verb}able") if campaign and not editor else None
            self.actions[verb].setText(f"&{verb.capitalize()}" + (f": {what}".replace("&", "&&") if what else ""))

    def _explain_autosave(self) -> None:
        self._session.say("All is saved already: each step is stored as you take it.")

    def _show_folder(self) -> None:
        if self._session.campaign and self._session.campaign.path:
            _reveal(self._session.campaign.path.resolve().parent)

    def _about(self) -> None:
        text = f"SoftCombi {__version__}\n\nDesigns catalysis experiments, a generation at a time."
        QMessageBox.about(self._window, "About SoftCombi", text)


def _show_search(panel: Any) -> None:
    panel.show_tab("Search")


def _choose_theme(mode: theme.Mode) -> None:
    QSettings().setValue("theme", mode)
    theme.apply(mode)


def _reveal(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
