"""One folder of the document as a Qt item model."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont

from softcombi_gui.ui.editor.columns import ItemColumn
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.entry import enter_value
from softcombi_gui.ui.editor.help_text import TAG_HELP, help_for
from softcombi_gui.ui.editor.items import GROUP_TAGS, Item
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.widgets import tooltip

Index: TypeAlias = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
ICONS = {
    "compound": ("pie", theme.SERIES[0]),
    "section": ("folder", theme.SERIES[0]),
    "subsection": ("folder-outline", theme.SERIES[0]),
    "condition": ("sliders", theme.SERIES[1]),
    "type": ("folder", theme.SERIES[1]),
    "subtype": ("folder-outline", theme.SERIES[1]),
    "element": ("hexagon", theme.SERIES[2]),
    "setting": ("slider", theme.SERIES[1]),
    "choice": ("list", theme.SERIES[3]),
    "option": ("dot", theme.SERIES[3]),
    "descriptor": ("tag", theme.GREY),
    "forbid": ("forbidden", theme.SERIES[4]),
    "linear": ("sigma", theme.SERIES[0]),
    "count": ("hash", theme.SERIES[2]),
    "rule": ("formula", theme.SERIES[1]),
    "allow": ("table", theme.SERIES[3]),
    "response": ("gauge", theme.SERIES[0]),
    "objective": ("target", theme.SERIES[2]),
    "limit": ("ceiling", theme.SERIES[1]),
    "covariate": ("clipboard", theme.GREY),
}
_Flag = Qt.ItemFlag
_READ_ONLY = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable | _Flag.ItemIsDragEnabled | _Flag.ItemIsDropEnabled
_EDITABLE = _READ_ONLY | _Flag.ItemIsEditable


class DesignItemModel(QAbstractItemModel):
    """A row for each item. Unless it is `nested`, only the folder's own items have rows."""

    def __init__(self, document: Document, folder: str, columns: Sequence[ItemColumn], nested: bool, parent: QObject):
        super().__init__(parent)
        self.document = document
        self.columns = columns
        self.nested = nested
        self.folder = document.folder(folder)
        self._bold = QFont()
        self._italic = QFont()
        self._bold.setWeight(QFont.Weight.DemiBold)
        self._italic.setItalic(True)
        self._roles = {
            int(Role.DisplayRole): self._text,
            int(Role.EditRole): lambda item, column: column.edit_text(item),
            int(Role.DecorationRole): self._icon,
            int(Role.ForegroundRole): self._colour,
            int(Role.FontRole): self._font,
            int(Role.ToolTipRole): self._tip,
        }
        document.text_changed.connect(self._text_changed)
        document.inserting.connect(self._inserting)
        document.inserted.connect(self._inserted)
        document.removing.connect(self._removing)
        document.removed.connect(self._removed)
        document.resetting.connect(self.beginResetModel)
        document.reset.connect(self._reset)

    def item(self, index: Index) -> Item:
        item: Item = index.internalPointer() if index.isValid() else self.folder
        return item

    def index_of(self, item: Item, column: int = 0) -> QModelIndex:
        return ROOT if item is self.folder else self.createIndex(item.row, column, item)

    def row_of(self, item: Item) -> Item | None:
        """The item whose row shows this one, if it is in this folder."""
        lineage = list(item.lineage())
        if self.folder not in lineage[1:]:
            return None
        return item if self.nested else lineage[lineage.index(self.folder) - 1]

    def enter_text(self, items: list[Item], column: int, text: str, editor_key: object) -> None:
        with self.document.typing(f"Change {self.columns[column].title.lower()}", editor_key):
            for item in items:
                if attribute := self.columns[column].attribute_of(item):
                    enter_value(self.document, item, attribute, text)

    def index(self, row: int, column: int, parent: Index = ROOT) -> QModelIndex:
        if 0 <= row < self.rowCount(parent) and 0 <= column < len(self.columns):
            return self.createIndex(row, column, self.item(parent).children[row])
        return ROOT

    def parent(self, index: Index = ROOT) -> QModelIndex:  # type: ignore[override]
        return self.index_of(self.item(index).parent or self.folder) if index.isValid() else ROOT

    def rowCount(self, parent: Index = ROOT) -> int:
        if not parent.isValid():
            return len(self.folder.children)
        return len(self.item(parent).children) if self.nested and parent.column() == 0 else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return _Flag.ItemIsDropEnabled
        return _EDITABLE if self.columns[index.column()].attribute_of(self.item(index)) else _READ_ONLY

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.columns):
            return None
        column = self.columns[section]
        if role == Role.ToolTipRole:
            return tooltip(help_for(self.folder.tag.removesuffix("s"), column.attribute))
        return column.title if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        provider = self._roles.get(role)
        return provider(index.internalPointer(), self.columns[index.column()]) if provider and index.isValid() else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != Role.EditRole or self.flags(index) != _EDITABLE:
            return False
        self.enter_text([self.item(index)], index.column(), str(value), self)
        self.document.commit()
        return True

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def _text(self, item: Item, column: ItemColumn) -> str:
        remarks = self.document.remarks.get(item, {})
        if column.attribute == "reach":
            problems = self.document.problems.get(item)
            return problems[0].cause if problems else remarks.get("reach", "")
        return column.display_text(item) or column.placeholder(item, remarks)

    def _icon(self, item: Item, column: ItemColumn) -> Any:
        if column is not self.columns[0]:
            return None
        return theme.icon("error", "error") if self.document.has_problems(item) else theme.icon(*ICONS[item.kind])

    def _colour(self, item: Item, column: ItemColumn) -> QColor | None:
        if column.attribute == "reach":
            return QColor(theme.colours().error if item in self.document.problems else theme.colours().muted)
        return None if column.display_text(item) else QColor(theme.GREY)

    def _font(self, item: Item, column: ItemColumn) -> QFont | None:
        if column.attribute_of(item) and not column.display_text(item):
            return self._italic  # grey alone would not tell a default from a value in a selected row
        return self._bold if column is self.columns[0] and item.tag in GROUP_TAGS else None

    def _tip(self, item: Item, column: ItemColumn) -> str:
        if problems := self.document.problems.get(item):
            return tooltip("\n".join(f"{problem.cause} {problem.remedy}" for problem in problems))
        if column is self.columns[0]:
            return tooltip(TAG_HELP.get(item.kind, ""))
        return tooltip(help_for(item.tag, column.attribute_of(item)))

    def _shows_children(self, item: Item) -> bool:
        return item is self.folder or (self.nested and self.folder in item.lineage())

    def _text_changed(self, item: Item) -> None:
        if shown := self.row_of(item):
            self.dataChanged.emit(self.index_of(shown), self.index_of(shown, len(self.columns) - 1))

    def _inserting(self, parent: Item, first: int, last: int) -> None:
        if self._shows_children(parent):
            self.beginInsertRows(self.index_of(parent), first, last)

    def _inserted(self, parent: Item) -> None:
        if self._shows_children(parent):
            self.endInsertRows()
        self._text_changed(parent)

    def _removing(self, parent: Item, first: int, last: int) -> None:
        if self._shows_children(parent):
            self.beginRemoveRows(self.index_of(parent), first, last)

    def _removed(self, parent: Item) -> None:
        if self._shows_children(parent):
            self.endRemoveRows()
        self._text_changed(parent)

    def _reset(self) -> None:
        self.folder = self.document.folder(self.folder.tag)
        self.endResetModel()
