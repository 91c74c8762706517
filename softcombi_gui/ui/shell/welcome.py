"""The first page: start or open a campaign, or try an example."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtSvgWidgets import QSvgWidget
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QSizePolicy, QWidget

from softcombi_gui.bundled import bundled
from softcombi_gui.rehearsal.examples import EXAMPLES, Example
from softcombi_gui.ui.kit.widgets import STRETCH, button, column, holding, label, row, scrolling
from softcombi_gui.ui.shell.recent import RecentCampaign, recent_campaigns

LOGO = bundled("resources") / "icons" / "softcombi.svg"
RECENT_SHOWN = 5


class WelcomePage(QWidget):
    """Buttons to start or open a campaign, the recent ones, and a tile for each example. It only emits signals."""

    chosen = Signal(str)  # the name of one of the window's commands
    example_chosen = Signal(str)
    recent_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        tip = "Your own table of experiments becomes a campaign. You can also drop it on this window."
        self.from_sheet = button(
            "New from a spreadsheet…", lambda: self.chosen.emit("new_from_sheet"), "table", "primary", tip
        )
        self.new = button("New campaign", lambda: self.chosen.emit("new"), "plus")
        self.open = button("Open…", lambda: self.chosen.emit("open"), "folder-open")
        self.studies = self._link("Case studies: the same engine beyond catalysis", "studies", "shapes")
        self.tiles = {name: self._tile(example) for name, example in EXAMPLES.items()}
        self.recent: list[QPushButton] = []
        self._recent_column = column(gap=0)
        self._no_recent = label("Campaigns that you open are listed here.", "muted")

        logo = _picture(LOGO, 64)
        logo.setFixedWidth(64)
        name = column(label("SoftCombi", "hero"), label("The best catalyst, in fewer experiments.", "muted"), gap=0)
        start = holding(
            column(
                label("Start", "heading"),
                self.from_sheet,
                row((self.new, 3), (self.open, 2)),
                column(
                    self._link("New from a design file…", "new_from_file", "file"),
                    self._link("Open on a server…", "open_on_server", "database"),
                    self._link("Ten-minute tutorial", "tutorial", "book"),
                    gap=0,
                ),
                _spaced(label("Recent", "heading")),
                self._no_recent,
                self._recent_column,
                STRETCH,
            )
        )
        start.setFixedWidth(290)
        grid = QGridLayout()
        grid.setSpacing(12)
        for place, tile in enumerate(self.tiles.values()):
            grid.addWidget(tile, *divmod(place, 4))
        invitation = label("Each has a virtual lab, so you can play a whole campaign with no reactor.", "muted")
        heading = row(label("Try an example", "heading"), (invitation, 1), gap=14)
        examples = column(heading, grid, row(self.studies, STRETCH), STRETCH)
        content = holding(column(row(logo, name, STRETCH, gap=16), row(start, (examples, 1), gap=44), gap=22))
        content.setMaximumWidth(1240)
        centred = column(STRETCH, row(STRETCH, (content, 100), STRETCH, gap=0), STRETCH, STRETCH, gap=0)
        centred.setContentsMargins(36, 16, 36, 8)
        self.setLayout(column(scrolling(holding(centred))))
        self.show_recent()

    def show_recent(self) -> None:
        for old in self.recent:
            old.hide()
            old.deleteLater()
        self.recent = [self._recent_link(campaign) for campaign in recent_campaigns()[:RECENT_SHOWN]]
        for link in self.recent:
            self._recent_column.addWidget(link)
        self._no_recent.setVisible(not self.recent)

    def _link(self, text: str, command: str, icon: str) -> QPushButton:
        return button(text, lambda: self.chosen.emit(command), icon, "link")

    def _recent_link(self, campaign: RecentCampaign) -> QPushButton:
        title = self.fontMetrics().elidedText(campaign.title, Qt.TextElideMode.ElideMiddle, 250).replace("&", "&&")
        icon = "database" if campaign.on_server else "history"
        return button(title, lambda: self.recent_chosen.emit(campaign), icon, "link", campaign.location)

    def _tile(self, example: Example) -> QPushButton:
        tile = button("", lambda: self.example_chosen.emit(example.name))
        tile.setProperty("role", "tile")
        tile.setAccessibleName(example.title)
        tile.setAccessibleDescription(example.summary)
        tile.setCursor(Qt.CursorShape.PointingHandCursor)
        # Its height follows its words, which wrap by the system's font.
        tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        origin = label("Made-up lab" if example.made_up else "Published test function", "small", wrap=True)
        words = column(label(example.title, "strong", wrap=True), label(example.summary, "muted", wrap=True), gap=2)
        tile.setLayout(column(_picture(example.picture_path, 90), words, STRETCH, origin, gap=3, margin=12))
        return tile


def _picture(path: Path, height: int) -> QSvgWidget:
    """It shrinks, whole, into a narrow place."""
    picture = QSvgWidget(str(path))
    picture.renderer().setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
    picture.setFixedHeight(height)
    return picture


def _spaced(heading: QLabel) -> QLabel:
    heading.setContentsMargins(0, 14, 0, 0)
    return heading
