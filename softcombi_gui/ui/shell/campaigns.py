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
from softcombi_gui.ui.error_log import data_folder
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.shell.pages import HOME, PageStack
from softcombi_gui.ui.shell.recent import RecentCampaign, forget, remember
from softcombi_gui.ui.shell.server import ServerDialog

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign
    from softcombi_gui.design.tree import Design
    from softcombi_gui.ui.importing.from_sheet import FromSheetDialog

CAMPAIGN_SUFFIX = ".softcombi"


class CampaignController(QObject):
    """Asks where a campaign is kept, creates or opens it on a worker, and hands it to the session."""

    recent_changed = Signal()

    def __init__(self, session: Session, pages: PageStack, window: QWidget) -> None:
        super().__init__(window)
        self._session = session
        self._pages = pages
        self._window = window
        self._for_server = False

    def new(self, on_server: bool = False) -> None:
        """Close any campaign and show the design editor, which later calls `start`."""
        self._for_server = on_server
        self._session.set_campaign(None)
        self._pages.show_page("Design")

    def new_from_file(self, path: Path | None = None) -> None:
        """The design is shown in the editor first, where any fault in it can be mended."""
        if path := path or dialogs.open_path(self._window, "New campaign from a design file", dialogs.DESIGNS):
            self.new()
            self._pages.show_page("Design", lambda editor: editor.import_file(path))

    def new_from_sheet(self, path: Path | None = None) -> None:
        """Show the campaign that a spreadsheet suggests. The open one stays open until that is started."""
        path = path or dialogs.open_path(self._window, "New campaign from a spreadsheet", dialogs.SHEETS)
        if not path:
            return

        def suggest() -> Callable[[], "FromSheetDialog"]:
            from softcombi_gui.campaign.from_sheet import suggest_campaign
            from softcombi_gui.sheets.reading import read_sheet
            from softcombi_gui.ui.importing.from_sheet import FIRST_OPTIONS, FromSheetDialog

            sheet = read_sheet(path)
            found = suggest_campaign(path, FIRST_OPTIONS, sheet)
            return lambda: FromSheetDialog(self._session, self._window, path, sheet, found, self._activate_new)

        def show(make_dialog: Callable[[], "FromSheetDialog"]) -> None:
            self._session.say("")
            make_dialog().open()

        self._session.say(f"Reading {path.name}…")
        self._session.read(suggest, show, owner=self)

    def _activate_new(self, campaign: "Campaign") -> None:
        self._load("Starting the campaign…", lambda: campaign)

    def start(self, design: "Design") -> None:
        """Create a campaign with this design: in a file, or on a server if `new` asked for that."""
        if self._for_server:
            self._ask_for_server("Create", lambda url, name: softcombi_gui.Campaign.create(url, design, name=name))
        elif path := dialogs.save_path(
            self._window,
            "Start the campaign",
            (design.name or "Campaign") + CAMPAIGN_SUFFIX,
            dialogs.CAMPAIGNS,
            replace=False,
        ):
            self._load("Starting the campaign…", lambda: softcombi_gui.Campaign.create(path, design))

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
            stems = (example.title if number == 1 else f"{example.title} {number}" for number in count(1))
            paths = (folder / f"{stem}{CAMPAIGN_SUFFIX}" for stem in stems)
            path = next(path for path in paths if not path.exists())
            return softcombi_gui.Campaign.create(path, example.design_path, example=name)

        self._load("Setting up the example…", create)

    def open(self, location: str | PathLike[str] | None = None, name: str | None = None) -> None:
        if location := location or dialogs.open_path(self._window, "Open a campaign", dialogs.CAMPAIGNS):
            self._load("Opening the campaign…", lambda: softcombi_gui.Campaign.open(location, name=name))

    def open_on_server(self, known: RecentCampaign | None = None) -> None:
        self._ask_for_server("Open", lambda url, name: softcombi_gui.Campaign.open(url, name=name), known)

    def reopen(self, recent: RecentCampaign) -> None:
        if recent.on_server:
            self.open_on_server(recent)
            return
        if not Path(recent.location).exists():
            forget(recent)
            self.recent_changed.emit()
        self.open(recent.location)

    def close(self) -> None:
        self._session.set_campaign(None)
        self._pages.show_page(HOME)

    def _ask_for_server(self, verb: str, load: Callable[[str, str], Any], known: RecentCampaign | None = None) -> None:
        dialog = ServerDialog(self._session, self._window, verb, lambda *place: _with_history(load(*place)), known)
        dialog.accepted.connect(lambda: self._activate(dialog.campaign))
        dialog.open()

    def _load(self, message: str, load: Callable[[], "Campaign"]) -> None:
        self._pages.show_waiting(message)
        self._session.read(lambda: _with_history(load()), self._activate, self._load_failed)

    def _load_failed(self, error: Exception) -> None:
        self._pages.show_page(self._pages.name)
        self._session.failed.emit(error)

    def _activate(self, campaign: "Campaign") -> None:
        self._for_server = False
        self._session.set_campaign(campaign)
        location = str(campaign.path.resolve()) if campaign.path else campaign.location
        remember(RecentCampaign(location, "" if campaign.path else campaign.name, campaign.path is None))
        self.recent_changed.emit()
        self._pages.show_page("Experiments" if self._session.history else "Optimise")


def _with_history(campaign: "Campaign") -> "Campaign":
    """The campaign, with its history cached. The first reading of a long one is slow, so the worker does it."""
    campaign.history()
    return campaign
