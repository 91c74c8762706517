"""The tree of what varies: dragging to regroup, and the clipboard."""

import json
from typing import NamedTuple

from PySide6.QtCore import QMimeData, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QApplication

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.ui.editor import arranging, pasting
from softcombi_gui.ui.editor.columns import DOSING, FACTORS
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.items import Item
from softcombi_gui.ui.editor.view import DesignItemView, make_action
from softcombi_gui.ui.kit import theme

ITEMS_MIME_TYPE = "application/x-softcombi-items"
PASTE_TIP = "Paste rows from a spreadsheet: name, min, max, step and unit, or the columns that a header names"
_Key = QKeySequence.StandardKey


class _DropTarget(NamedTuple):
    parent: Item
    row: int
    indicator: QRect  # a frame for "into", and a line for "between"


class FactorTree(DesignItemView):
    """The tree view of the design's members, with drag and drop, and cut, copy and paste."""

    refused = Signal(object)  # SoftCombiError

    def __init__(self, document: Document) -> None:
        super().__init__(document, "groups", (*FACTORS, *DOSING), nested=True)
        self._drop_indicator = QRect()
        self._cut: list[Item] = []
        self.setAccessibleName("What varies")
        self.setIndentation(16)
        self.setDragEnabled(True)
        self.setAcceptDrops(True)
        self.setDropIndicatorShown(False)
        self.cut_action = make_action(self, "Cut", "scissors", self._cut_out, _Key.Cut)
        self.copy_action = make_action(self, "Copy", "copy", self._copy, _Key.Copy)
        self.paste_action = make_action(self, "Paste rows", "clipboard", self._paste, _Key.Paste, PASTE_TIP)
        self.items.rowsInserted.connect(self._expand_inserted)
        self.items.modelReset.connect(self.expandAll)
        self.show_dosing(False)

    def show_dosing(self, shown: bool) -> None:
        """Show the columns of precursors and prices in place of the ranges, or the other way round."""
        for section in range(1, len(FACTORS) + len(DOSING)):
            self.setColumnHidden(section, (section >= len(FACTORS)) != shown)

    def dragged(self) -> QMimeData:
        """The selection, as items for this tree and as rows for a spreadsheet."""
        items = arranging.outermost(self.selected())
        data = QMimeData()
        data.setData(ITEMS_MIME_TYPE, json.dumps([item.as_data() for item in items]).encode())
        data.setText(pasting.as_rows(items))
        return data

    def startDrag(self, actions: Qt.DropAction) -> None:
        drag = QDrag(self)
        drag.setMimeData(self.dragged())
        drag.setPixmap(self.viewport().grab(self.visualRect(self.currentIndex().siblingAtColumn(0))))
        drag.exec(Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, Qt.DropAction.MoveAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(ITEMS_MIME_TYPE))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # it scrolls at the edges
        drop = self._drop_target(event.position().toPoint())
        self._show_drop_indicator(drop.indicator if drop else QRect())
        event.setAccepted(drop is not None)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._show_drop_indicator(QRect())

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragLeaveEvent(QDragLeaveEvent())
        items = arranging.outermost(self.selected())
        if event.mimeData().hasFormat(ITEMS_MIME_TYPE) and (drop := self._drop_target(event.position().toPoint())):
            copying = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            arrange = arranging.insert_copies if copying else arranging.move
            self.selectionModel().clear()
            with self.document.change("Move"):
                self.select(arrange(self.document, items, drop.parent, drop.row))
            event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._drop_indicator.isNull():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QPen(QColor(theme.colours().accent), 2))
                painter.drawRect(self._drop_indicator)

    def _show_drop_indicator(self, indicator: QRect) -> None:
        self._drop_indicator = indicator
        self.viewport().update()

    def _drop_target(self, point: QPoint) -> _DropTarget | None:
        """Where the selection would go if it were dropped at this point; None if it cannot go there."""
        items = arranging.outermost(self.selected())
        index = self.indexAt(point).siblingAtColumn(0)
        target = self.items.item(index)
        cell = self.visualRect(index)
        cell.setRight(self.viewport().width() - 2)
        places = [_DropTarget(target, len(target.children), cell if index.isValid() else self.viewport().rect())]
        if index.isValid() and target.parent:
            below = point.y() > cell.center().y()
            line = QRect(cell.left(), cell.bottom() if below else cell.top(), cell.width(), 1)
            opened = below and target.children and self.isExpanded(index)
            between = _DropTarget(target, 0, line) if opened else _DropTarget(target.parent, target.row + below, line)
            at_edge = abs(point.y() - cell.center().y()) > cell.height() / 4
            places.insert(0 if at_edge else 1, between)
        return next((place for place in places if items and arranging.can_move(items, place.parent)), None)

    def _expand_inserted(self, parent: QModelIndex, first: int, last: int) -> None:
        holder = self.items.item(parent)
        self.scheduleDelayedItemsLayout()  # so that the rows are laid out once, and not after each group
        self.expand(parent)
        for item in (inner for child in holder.children[first : last + 1] for inner in child.walk()):
            if item.children:
                self.expand(self.items.index_of(item))

    def _copy(self) -> None:
        if self.selected():
            self._cut = []
            QApplication.clipboard().setMimeData(self.dragged())

    def _cut_out(self) -> None:
        self._copy()
        self._cut = arranging.outermost(self.selected())
        self.delete()

    def _paste(self) -> None:
        try:
            with self.document.change("Paste"):
                self.select(self._pasted(QApplication.clipboard().mimeData()))
        except SoftCombiError as error:
            self.refused.emit(error)

    def _pasted(self, data: QMimeData | None) -> list[Item]:
        near = self.current
        text = data.text() if data else ""
        if data and data.hasFormat(ITEMS_MIME_TYPE):
            items = [Item.from_data(each) for each in json.loads(bytes(data.data(ITEMS_MIME_TYPE).data()))]
            if [item.as_data() for item in items] != [item.as_data() for item in self._cut]:
                for item in (inner for top in items for inner in top.walk()):
                    item.origin = ""  # only what was cut from this design is still the same thing
        elif any(item.tag == "choice" for item in near.lineage()):
            items = pasting.options_in(text)
        else:
            items = pasting.elements_in(text)
        if not items:
            raise SoftCombiError("There are no rows to paste.", "Copy rows of name, min, max, step and unit first.")
        if not (added := arranging.add(self.document, items, near)):
            raise SoftCombiError(f"The copied {items[0].tag} cannot go here.", "Select a group that can hold it.")
        return added
