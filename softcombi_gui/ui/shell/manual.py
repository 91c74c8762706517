"""The manual, read from the pages that ship with the program."""

import re
from itertools import chain
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QTextBrowser, QWidget

from softcombi_gui.bundled import bundled
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.widgets import column, holding, row

CONTENTS = {
    "Start here": ("tutorial", "glossary"),
    "How to": ("from-a-sheet", "preparation", "steering", "related-work", "screening", "paper"),
    "Reference": (
        "window",
        "editor",
        "sheets",
        "insight",
        "models",
        "examples",
        "design-file",
        "command-line",
        "python",
        "install",
        "storage",
    ),
    "How it works": ("method", "benchmarks", "architecture"),
}
PICTURE_WIDTH = 760
ROOM_FOR_FRAME = 110  # or the title bar is off a small screen
STYLE = """
h1 {{ font-size: xx-large; }}  h2 {{ font-size: x-large; margin-top: 22px; }}  h3 {{ font-size: large; }}
p, li {{ line-height: 125%; }}  p.picture {{ line-height: 100%; }}  a {{ color: {0.accent}; }}
pre {{ background: {0.raised}; white-space: pre-wrap; }}  code {{ background: {0.raised}; }}
table {{ border-collapse: collapse; margin: 8px 0; }}  th {{ background: {0.raised}; text-align: left; }}
th, td {{ border: 1px solid {0.border}; padding: 5px 8px; }}
"""


class ManualViewer(QDialog):
    """Renders and searches the Markdown pages. It is a window of its own, to be read beside the campaign."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("SoftCombi manual")
        self._texts = {
            name: (bundled("docs") / f"{name}.md").read_text(encoding="utf-8") for name in chain(*CONTENTS.values())
        }
        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.contents = QListWidget()
        self.contents.setWordWrap(True)
        self.contents.setSpacing(2)
        self._items: dict[str, QListWidgetItem] = {}
        self._list_pages()
        self.reader = _Reader(openLinks=False)
        self.reader.document().setDocumentMargin(22)
        side = holding(column(self.search, self.contents))
        side.setFixedWidth(220)
        self.setLayout(row(side, (self.reader, 1), margin=12))
        self.resize(PICTURE_WIDTH + 320, min(800, self.screen().availableSize().height() - ROOM_FOR_FRAME))
        self.contents.currentRowChanged.connect(self._render)
        self.search.textChanged.connect(self._filter_pages)
        self.search.returnPressed.connect(self._find_next)
        self.reader.anchorClicked.connect(self._open_link)
        theme.changed.connect(self._render)

    @property
    def page(self) -> str:
        return str(self.contents.currentItem().data(Qt.ItemDataRole.UserRole))

    def show_page(self, name: str, section: str = "") -> None:
        if name in self._items:
            self.contents.setCurrentItem(self._items[name])
        self.show()
        self.raise_()
        self.activateWindow()
        self.reader.scrollToAnchor(section)

    def _list_pages(self) -> None:
        bold = self.contents.font()
        bold.setBold(True)
        for part, names in CONTENTS.items():
            heading = QListWidgetItem(part, self.contents)
            heading.setFont(bold)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            for name in names:
                title = self._texts[name].partition("\n")[0].lstrip("# ")
                self._items[name] = QListWidgetItem(title, self.contents)
                self._items[name].setData(Qt.ItemDataRole.UserRole, name)

    def _render(self) -> None:
        page = MarkdownIt("commonmark", {"html": False}).enable("table").render(self._texts[self.page])
        page = re.sub(r"<h(\d)>(.*?)</h", lambda at: f'<h{at[1]}><a name="{_anchor(at[2])}"></a>{at[2]}</h', page)
        self.reader.document().setDefaultStyleSheet(STYLE.format(theme.colours()))
        self.reader.setHtml(page.replace("<p><img", '<p class="picture"><img').replace("\n</code>", "</code>"))
        self._find_next()

    def _filter_pages(self, words: str) -> None:
        matching = [name for name, text in self._texts.items() if words.casefold() in text.casefold()]
        if matching and self.page not in matching:
            self.contents.setCurrentItem(self._items[matching[0]])
        for name, item in self._items.items():
            item.setHidden(name not in matching)
        self.reader.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        if self.search.text() and not self.reader.find(self.search.text()):
            self.reader.moveCursor(QTextCursor.MoveOperation.Start)
            self.reader.find(self.search.text())

    def _open_link(self, link: QUrl) -> None:
        if link.isRelative():
            self.show_page(Path(link.path()).stem, link.fragment())
        elif link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)


class _Reader(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Pictures are scaled here: Qt would show them at full size, or else coarsely."""
        if kind != QTextDocument.ResourceType.ImageResource:
            return None
        picture = QImage(bundled("docs") / QUrl(name).path())
        density = self.devicePixelRatioF()
        if picture.width() > PICTURE_WIDTH:
            picture = picture.scaledToWidth(round(PICTURE_WIDTH * density), Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(density)
        return picture


def _anchor(heading: str) -> str:
    return re.sub(r"<.*?>|[^\w -]", "", heading).lower().replace(" ", "-")
