"""Creating, opening and closing campaigns."""

from collections.abc import Callable
from itertools import count
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

import softcombi_gui
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.shell.error_reporting import data_folder
from softcombi_gui.ui.shell.pages import HOME, Pages
from softcombi_gui.ui.shell.recent import Recent, forget, remember
from softcombi_gui.ui.shell.server import ServerDialog

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign
    from softcombi_gui.design.tree import Design

ENDING = ".softcombi"


class Campaigns(QObject):
    recent_changed = Signal()

    def __init__(self, session: Session, pages: Pages, window: QWidget) -> None:
        super().__init__(window)
        self._session = session
        self._pages = pages
        self._window = window
        self._for_server = False

    def new(self, on_server: bool = False) -> None:
        self._for_server = on_server
        self._session.set_campaign(None)
        self._pages.turn_to("Design")

    def new_from_file(self, path: Path | None = None) -> None:
        """The design is shown in the editor first, where any fault in it can be mended."""
        if path := path or dialogs.open_path(self._window, "New campaign from a design file", dialogs.DESIGNS):
            self.new()
            self._pages.turn_to("Design", lambda editor: editor.import_file(path))

    def start(self, design: "Design") -> None:
        if self._for_server:
            self._ask_for_server("Create", lambda url, name: softcombi_gui.Campaign.create(url, design, name=name))
        elif path := dialogs.save_path(
            self._window, "Start the campaign", (design.name or "Campaign") + ENDING, dialogs.CAMPAIGNS, replace=False
        ):
            self._reach("Starting the campaign…", lambda: softcombi_gui.Campaign.create(path, design))

    def start_example(self, name: str) -> None:
        """A fresh campaign in the user's data folder, so that a newcomer is asked nothing."""
        example = EXAMPLES[name]
        folder = data_folder() / "examples"

        def create() -> "Campaign":
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                cause = f"The folder for examples cannot be made ({error.strerror})."
                raise SoftCombiError(cause, "Check that you may write there.", str(folder)) from None
            paths = (folder / f"{example.title}{f' {n}' if n > 1 else ''}{ENDING}" for n in count(1))
            path = next(path for path in paths if not path.exists())
            return softcombi_gui.Campaign.create(path, example.design_path, example=name)

        self._reach("Setting up the example…", create)

    def open(self, location: str | PathLike[str] | None = None, name: str | None = None) -> None:
        if location := location or dialogs.open_path(self._window, "Open a campaign", dialogs.CAMPAIGNS):
            self._reach("Opening the campaign…", lambda: softcombi_gui.Campaign.open(location, name=name))

    def open_on_server(self, known: Recent | None = None) -> None:
        self._ask_for_server("Open", lambda url, name: softcombi_gui.Campaign.open(url, name=name), known)

    def reopen(self, recent: Recent) -> None:
        if recent.on_server:
            self.open_on_server(recent)
            return
        if not Path(recent.location).exists():
            forget(recent)
            self.recent_changed.emit()
        self.open(recent.location)

    def close(self) -> None:
        self._session.set_campaign(None)
        self._pages.turn_to(HOME)

    def _ask_for_server(self, verb: str, reach: Callable[[str, str], Any], known: Recent | None = None) -> None:
        dialog = ServerDialog(self._session, self._window, verb, lambda *place: _read(reach(*place)), known)
        dialog.accepted.connect(lambda: self._show(dialog.campaign))
        dialog.open()

    def _reach(self, doing: str, reach: Callable[[], "Campaign"]) -> None:
        self._pages.wait(doing)
        self._session.read(lambda: _read(reach()), self._show, self._refused)

    def _refused(self, error: Exception) -> None:
        self._pages.turn_to(self._pages.name)
        self._session.failed.emit(error)

    def _show(self, campaign: "Campaign") -> None:
        self._for_server = False
        self._session.set_campaign(campaign)
        location = str(campaign.path.resolve()) if campaign.path else campaign.location
        remember(Recent(location, "" if campaign.path else campaign.name, campaign.path is None))
        self.recent_changed.emit()
        self._pages.turn_to("Experiments" if self._session.history else "Optimise")


def _read(campaign: "Campaign") -> "Campaign":
    """The first reading of a long history takes a moment, so the worker does it."""
    campaign.history()
    return campaign
