"""Editing a cell in place. Each keystroke reaches the document, so that it is checked as it is typed."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QAbstractItemModel, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QComboBox, QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from softcombi_gui.ui.editor.entry import choices_for
from softcombi_gui.ui.editor.help_text import badges
from softcombi_gui.ui.editor.items import Item
from softcombi_gui.ui.editor.model import DesignItemModel, Index, Role
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.type_ahead import TypeAheadBox

ROW_HEIGHT = 26
_ICON_ROOM = 36


class CellDelegate(QStyledItemDelegate):
    """Edits a cell with a line or a combo box. What is typed goes to all the selected rows, unless it is a name."""

    def __init__(self, model: DesignItemModel, selected: Callable[[], list[Item]], parent: QObject) -> None:
        super().__init__(parent)
        self._model = model
        self._selected = selected

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model = self._model
        column = index.column()
        item = model.item(index)
        text = index.data(Role.EditRole)
        attribute = model.columns[column].attribute_of(item)
        same_attribute = [other for other in self._selected() if model.columns[column].attribute_of(other) == attribute]
        items = same_attribute if item in same_attribute and attribute not in ("name", "precursor") else [item]
        editor: QLineEdit | QComboBox
        if (choices := choices_for(model.document.root, item, attribute)) is None:
            editor = QLineEdit(text, parent)
            editor.textChanged.connect(lambda text: model.enter_text(items, column, text, editor))
            return editor
        editor = box = TypeAheadBox(parent)
        for value, label in choices.items():
            box.addItem(label, value)
        box.setCurrentIndex(box.findData(text))
        if attribute in ("formula", "precursor"):
            box.setEditable(True)
            box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            box.setCompleter(None)  # type: ignore[arg-type]
            box.setEditText(text)
            box.editTextChanged.connect(lambda text: model.enter_text(items, column, text, box))
        else:
            box.currentIndexChanged.connect(lambda: model.enter_text(items, column, box.currentData(), box))
            box.activated.connect(lambda: self._finish(box))
            QTimer.singleShot(0, box, box.showPopup)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The editor is never refilled: the tidied text would replace what is being typed."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        self._model.document.commit()

    def destroyEditor(self, editor: QWidget, index: Index) -> None:
        self._model.document.rollback(editor)  # anything not committed by now was cancelled with Escape
        super().destroyEditor(editor, index)

    def _finish(self, editor: QWidget) -> None:
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)


class FirstColumnDelegate(CellDelegate):
    """Also sets the height of the rows, and paints badges after the name for the settings that have no column."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        size = super().sizeHint(option, index)
        size.setHeight(max(ROW_HEIGHT, size.height()))
        return size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        item = cast(Item, index.internalPointer())
        if text := badges(item):
            font = index.data(Role.FontRole)
            metrics = QFontMetrics(font.resolve(option.font) if font else option.font)
            room = option.rect.adjusted(_ICON_ROOM + metrics.horizontalAdvance(item.name), 0, -4, 0)
            painter.save()
            painter.setPen(QColor(theme.colours().accent))
            text = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
            painter.restore()
