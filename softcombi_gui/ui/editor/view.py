"""A table or tree of items, edited in place, with the commands that all of them share."""

from collections.abc import Callable, Sequence
from itertools import groupby

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QAction, QColor, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QStyleOptionViewItem, QToolButton, QTreeView, QWidget

from softcombi_gui.ui.editor import arranging
from softcombi_gui.ui.editor.columns import ItemColumn
from softcombi_gui.ui.editor.delegates import CellDelegate, FirstColumnDelegate
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.items import Item, contiguous_runs
from softcombi_gui.ui.editor.model import DesignItemModel, Index
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.widgets import tooltip

_Move = QAbstractItemView.CursorAction
_Trigger = QAbstractItemView.EditTrigger
Keys = str | QKeySequence.StandardKey


def make_action(
    owner: QWidget, text: str, icon: str, slot: Callable[[], object], keys: Keys = "", tip: str = ""
) -> QAction:
    """An action whose shortcut works while the focus is in `owner`."""
    action = QAction(text, owner)
    action.setShortcuts([QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys))
    action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(tooltip(f"{tip or text} ({shortcut})" if shortcut else tip or text))
    theme.set_icon(action, icon, "muted")
    action.triggered.connect(lambda: slot())
    owner.addAction(action)
    return action


def action_button(action: QAction, worded: bool = False) -> QToolButton:
    """A tool button for an action: its icon, and its text too if `worded`."""
    button = QToolButton()
    button.setDefaultAction(action)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if worded:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


class DesignItemView(QTreeView):
    """A view of one folder of the document, with spreadsheet-like keys, and actions to duplicate, move and delete."""

    selection_changed = Signal()

    def __init__(self, document: Document, folder: str, columns: Sequence[ItemColumn], nested: bool = False) -> None:
        super().__init__()
        self.document = document
        self.items = DesignItemModel(document, folder, columns, nested, self)
        self.setModel(self.items)
        self.setItemDelegate(CellDelegate(self.items, self.selected, self))
        self.setItemDelegateForColumn(0, FirstColumnDelegate(self.items, self.selected, self))
        self.setAccessibleName(folder)
        self.setRootIsDecorated(nested)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(_Trigger.DoubleClicked | _Trigger.EditKeyPressed | _Trigger.AnyKeyPressed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.header().setStretchLastSection(False)
        self.header().setSectionsMovable(False)
        for section, column in enumerate(columns):
            self.setColumnWidth(section, column.width * self.fontMetrics().horizontalAdvance("0"))
            if not column.width:
                self.header().setSectionResizeMode(section, QHeaderView.ResizeMode.Stretch)
        self.duplicate_action = make_action(self, "Duplicate", "duplicate", self._duplicate, "Ctrl+D")
        self.up_action = make_action(self, "Move up", "arrow-up", lambda: self._move_selection(-1), "Alt+Up")
        self.down_action = make_action(self, "Move down", "arrow-down", lambda: self._move_selection(1), "Alt+Down")
        self.delete_action = make_action(self, "Delete", "bin", self.delete, QKeySequence.StandardKey.Delete)
        self.clicked.connect(self._clicked)
        self.selectionModel().selectionChanged.connect(self.selection_changed)
        self.items.modelReset.connect(self.selection_changed)
        self.selection_changed.connect(self._update_enabled)
        document.annotated.connect(self.viewport().update)
        self._update_enabled()

    @property
    def current(self) -> Item:
        """The item that the user is at, or else the folder."""
        return self.items.item(self.currentIndex()) if self.selectionModel().hasSelection() else self.items.folder

    def selected(self) -> list[Item]:
        selection = self.selectionModel().selection()
        spans = map(selection.at, range(selection.count()))
        rows = (self.items.item(span.parent()).children[span.top() : span.bottom() + 1] for span in spans)
        return list(dict.fromkeys(item for items in rows for item in items))

    def select(self, items: list[Item], column: int = 0, edit: bool = False) -> None:
        if not items:
            return
        selection = QItemSelection()
        first = self.items.index_of(items[0], column)
        for rows in contiguous_runs(items):
            selection.select(self.items.index_of(rows[0]), self.items.index_of(rows[-1], len(self.items.columns) - 1))
        self.selectionModel().setCurrentIndex(first, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.scrollTo(first)
        self.setFocus()
        if edit:
            self.edit(first)

    def delete(self) -> None:
        items = arranging.outermost(self.selected())
        if not items or not (parent := items[0].parent):
            return
        row = items[0].row
        self.selectionModel().clear()
        with self.document.change("Delete"):
            self.document.remove(items)
        neighbours = parent.children[row : row + 1] or parent.children[-1:] or [parent]
        self.select([item for item in neighbours if item is not self.items.folder])

    def drawRow(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = QRect(0, option.rect.top(), self.viewport().width(), option.rect.height())
        if self.items.item(index) in self.document.problems:
            painter.fillRect(row, QColor(theme.colours().error_soft))
        super().drawRow(painter, option, index)
        painter.fillRect(row.adjusted(0, row.height() - 1, 0, 0), QColor(theme.colours().raised))
        current = self.currentIndex()
        if self.hasFocus() and current.column() > 0 and current.internalPointer() is index.internalPointer():
            painter.setPen(QColor(theme.colours().accent))
            painter.drawRect(self.visualRect(current).adjusted(0, 0, -1, -1))

    def moveCursor(self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """As in a spreadsheet: the arrows also move between columns, and Tab goes on to the next cell to fill."""
        index = self.currentIndex()
        folded = index.column() == 0 and self.items.hasChildren(index) and not self.isExpanded(index)
        if action == _Move.MoveLeft and index.column() > 0:
            return index.siblingAtColumn(index.column() - 1)
        if action == _Move.MoveRight and 0 <= index.column() < len(self.items.columns) - 1 and not folded:
            return index.siblingAtColumn(index.column() + 1)
        if action in (_Move.MoveNext, _Move.MovePrevious) and index.isValid():
            return self._next_to_fill(index, 1 if action == _Move.MoveNext else -1)
        return super().moveCursor(action, modifiers)

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        """Going sideways keeps the selection, so that one column after another can be set for all its rows."""
        sideways = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right)
        if sideways and self.selectionModel().isSelected(index):
            return QItemSelectionModel.SelectionFlag.NoUpdate
        return super().selectionCommand(index, event)

    def _next_to_fill(self, index: QModelIndex, direction: int) -> QModelIndex:
        here = (self.items.item(index), index.column())
        first = index.siblingAtColumn(0)
        beyond = self.indexBelow(first) if direction > 0 else self.indexAbove(first)
        cells = [
            (item, number)
            for item in (self.items.item(row) for row in (first, beyond) if row.isValid())
            for number, column in list(enumerate(self.items.columns))[::direction]
            if column.attribute_of(item) or (item, number) == here
        ]
        later = cells[cells.index(here) + 1 :]
        return self.items.index_of(*later[0]) if later else QModelIndex()

    def _clicked(self, index: QModelIndex) -> None:
        """One click opens a value. A name in the tree takes two, since it is also the handle to drag."""
        handle = index.column() == 0 and self.items.nested
        if not handle and len(self.selected()) == 1 and self.state() != QAbstractItemView.State.EditingState:
            self.edit(index, _Trigger.AllEditTriggers, None)  # type: ignore[call-overload]

    def _update_enabled(self) -> None:
        for action in (self.duplicate_action, self.up_action, self.down_action, self.delete_action):
            action.setEnabled(self.selectionModel().hasSelection())

    def _duplicate(self) -> None:
        copies = []
        with self.document.change("Duplicate"):
            for parent, run in groupby(arranging.outermost(self.selected()), lambda item: item.parent):
                assert parent
                originals = list(run)
                copies += arranging.insert_copies(self.document, originals, parent, originals[-1].row + 1)
        self.select(copies)

    def _move_selection(self, direction: int) -> None:
        items = arranging.outermost(self.selected())
        column = self.currentIndex().column()
        parent = items[0].parent
        row = items[0].row - 1 if direction < 0 else items[-1].row + 2
        if parent and all(item.parent is parent for item in items) and 0 <= row <= len(parent.children):
            self.selectionModel().clear()
            with self.document.change("Move"):
                self.select(arranging.move(self.document, items, parent, row), column)
