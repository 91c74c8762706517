"""One folder of the document as a Qt item model."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont

from softcombi_gui.ui.editor.columns import Column
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.items import GROUP_TAGS, Item
from softcombi_gui.ui.editor.typed import enter
from softcombi_gui.ui.editor.words import TAG_HELP, help_for
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.widgets import tooltip

Index: TypeAlias = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
TOP = QModelIndex()
ICONS = {
    "compound": ("chart-donut", theme.SERIES[0]),
    "section": ("folder", theme.SERIES[0]),
    "subsection": ("folder-outline", theme.SERIES[0]),
    "condition": ("tune-variant", theme.SERIES[1]),
    "type": ("folder", theme.SERIES[1]),
    "subtype": ("folder-outline", theme.SERIES[1]),
    "element": ("hexagon-outline", theme.SERIES[2]),
    "choice": ("format-list-bulleted", theme.SERIES[3]),
    "option": ("circle-small", theme.SERIES[3]),
    "descriptor": ("tag-outline", theme.GREY),
    "forbid": ("cancel", theme.SERIES[4]),
    "linear": ("sigma", theme.SERIES[0]),
    "count": ("pound", theme.SERIES[2]),
    "response": ("gauge", theme.SERIES[0]),
    "objective": ("target", theme.SERIES[2]),
    "limit": ("arrow-collapse-up", theme.SERIES[1]),
    "covariate": ("clipboard-text-outline", theme.GREY),
}
_Flag = Qt.ItemFlag
_FIXED = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable | _Flag.ItemIsDragEnabled | _Flag.ItemIsDropEnabled
_EDITABLE = _FIXED | _Flag.ItemIsEditable


class ItemModel(QAbstractItemModel):
    """A row for each item. Unless it is `nested`, only the folder's own items have rows."""

    def __init__(self, document: Document, folder: str, columns: Sequence[Column], nested: bool, parent: QObject):
        super().__init__(parent)
        self.document = document
        self.columns = columns
        self.nested = nested
        self.folder = document.folder(folder)
        self._bold = QFont()
        self._slanted = QFont()
        self._bold.setWeight(QFont.Weight.DemiBold)
        self._slanted.setItalic(True)
        self._roles = {
            int(Role.DisplayRole): self._text,
            int(Role.EditRole): lambda item, column: column.typed(item),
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
        return TOP if item is self.folder else self.createIndex(item.row, column, item)

    def row_of(self, item: Item) -> Item | None:
        """The item whose row shows this one, if it is in this folder."""
        lineage = list(item.lineage())
        if self.folder not in lineage[1:]:
            return None
        return item if self.nested else lineage[lineage.index(self.folder) - 1]

    def type_in(self, items: list[Item], column: int, text: str, typist: object) -> None:
        with self.document.typing(f"Change {self.columns[column].title.lower()}", typist):
            for item in items:
                if attribute := self.columns[column].attribute_of(item):
                    enter(self.document, item, attribute, text)

    def index(self, row: int, column: int, parent: Index = TOP) -> QModelIndex:
        if 0 <= row < self.rowCount(parent) and 0 <= column < len(self.columns):
            return self.createIndex(row, column, self.item(parent).children[row])
        return TOP

    def parent(self, index: Index = TOP) -> QModelIndex:  # type: ignore[override]
        return self.index_of(self.item(index).parent or self.folder) if index.isValid() else TOP

    def rowCount(self, parent: Index = TOP) -> int:
        if not parent.isValid():
            return len(self.folder.children)
        return len(self.item(parent).children) if self.nested and parent.column() == 0 else 0

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return _Flag.ItemIsDropEnabled
        return _EDITABLE if self.columns[index.column()].attribute_of(self.item(index)) else _FIXED

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.columns):
            return None
        column = self.columns[section]
        if role == Role.ToolTipRole:
            return tooltip(help_for(self.folder.tag.removesuffix("s"), column.attribute))
        return column.title if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        answer = self._roles.get(role)
        return answer(index.internalPointer(), self.columns[index.column()]) if answer and index.isValid() else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != Role.EditRole or self.flags(index) != _EDITABLE:
            return False
        self.type_in([self.item(index)], index.column(), str(value), self)
        self.document.settle()
        return True

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def _text(self, item: Item, column: Column) -> str:
        remarks = self.document.remarks.get(item, {})
        if column.attribute == "reach":
            problems = self.document.problems.get(item)
            return problems[0].cause if problems else remarks.get("reach", "")
        return column.shown(item) or column.placeholder(item, remarks)

    def _icon(self, item: Item, column: Column) -> Any:
        if column is not self.columns[0]:
            return None
        return theme.icon("alert-circle", "error") if self.document.troubled(item) else theme.icon(*ICONS[item.tag])

    def _colour(self, item: Item, column: Column) -> QColor | None:
        if column.attribute == "reach":
            return QColor(theme.colours().error if item in self.document.problems else theme.colours().muted)
        return None if column.shown(item) else QColor(theme.GREY)

    def _font(self, item: Item, column: Column) -> QFont | None:
        if column.attribute_of(item) and not column.shown(item):
            return self._slanted  # grey alone would not tell a default from a value in a selected row
        return self._bold if column is self.columns[0] and item.tag in GROUP_TAGS else None

    def _tip(self, item: Item, column: Column) -> str:
        if problems := self.document.problems.get(item):
            return tooltip("\n".join(f"{problem.cause} {problem.remedy}" for problem in problems))
        if column is self.columns[0]:
            return tooltip(TAG_HELP.get(item.tag, ""))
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
