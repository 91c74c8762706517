"""The table of experiments, into which results can be typed or pasted."""

import csv
import io

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QLineEdit, QStyledItemDelegate, QWidget

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.formats.delimited import unshielded
from softcombi_gui.ui.experiments.listing import EDITABLE
from softcombi_gui.ui.experiments.model import CellTexts, ExperimentModel
from softcombi_gui.ui.kit.clipboard import pasted_decimal_mark
from softcombi_gui.ui.kit.tables import FrameView, Index

# What a column must be wide enough for, though it may be empty as yet.
_WIDTH_SAMPLES = {"state": "withdrawn" + " " * 8, "note": "A note of some length", "covariate": "2000-00-00"}
_WIDTH_SAMPLES |= dict.fromkeys(("response", "objective"), "0.000e-00")


class ExperimentTable(FrameView):
    """Behaves as a spreadsheet: type and press Enter, paste a block, or clear with Delete."""

    table_pasted = Signal(object, str)  # rows of text under a header that has ids, and their decimal mark
    refused = Signal(object)  # SoftCombiError

    def __init__(self) -> None:
        self.experiments = ExperimentModel()
        super().__init__(self.experiments)
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.setItemDelegate(_KeepTypingDelegate(self))
        self.setAccessibleName("Experiments")

    @property
    def editing(self) -> bool:
        return self.state() == self.State.EditingState

    def fit_columns(self) -> None:
        super().fit_columns()
        self.horizontalHeader().setStretchLastSection(False)
        for place, column in enumerate(self.experiments.shown):
            room = self.fontMetrics().horizontalAdvance(_WIDTH_SAMPLES.get(column.kind, "")) + 18
            self.setColumnWidth(place, max(self.columnWidth(place), room))

    def paste(self) -> None:
        text = QGuiApplication.clipboard().text()
        # Excel ends every row with a line break, an empty one too: "12.5" above two empty cells is not one cell.
        is_one_row = len(list(csv.reader(io.StringIO(text), "excel-tab"))) == 1
        block = [list(map(unshielded, row)) for row in csv.reader(io.StringIO(text.rstrip("\r\n")), "excel-tab")]
        try:
            decimal = pasted_decimal_mark(block)
        except SoftCombiError as error:
            self.refused.emit(error)
            return
        selected = self._selected_cells()
        if len(block) > 1 and "id" in (cell.strip().casefold() for cell in block[0]):
            self.table_pasted.emit(block, decimal)
        elif block and selected:
            top, left = min(selected)
            cells = {(top + r, left + c): text for r, line in enumerate(block) for c, text in enumerate(line or [""])}
            self._enter(dict.fromkeys(selected, cells[top, left]) if len(cells) == 1 and is_one_row else cells, decimal)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            # A recipe cannot be blank, so a sweep over whole rows leaves the factors alone.
            clearable = [column.kind in ("response", "covariate", "note") for column in self.experiments.shown]
            self._enter({cell: "" for cell in self._selected_cells() if clearable[cell[1]]})
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)

    def _selected_cells(self) -> list[tuple[int, int]]:
        return [(index.row(), index.column()) for index in self.selectedIndexes()]

    def _enter(self, cells: CellTexts, decimal: str = "") -> None:
        model = self.experiments
        remedy = "Select the first cell to fill, and paste again."
        rows = {row for row, _ in cells}
        columns = {column for _, column in cells}
        if not cells:
            return
        if max(rows) >= len(model.rows) or max(columns) >= len(model.shown):
            cause = f"The pasted block, {len(rows)} rows by {len(columns)} columns, runs past the end of the table."
            self.refused.emit(SoftCombiError(cause, remedy))
        elif fixed := [model.headers[column] for column in columns if model.shown[column].kind not in EDITABLE]:
            self.refused.emit(SoftCombiError(f"Nothing can be pasted into the column '{fixed[0]}'.", remedy))
        else:
            model.entered.emit(cells, decimal)


class _KeepTypingDelegate(QStyledItemDelegate):
    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The last cell's result arrives while the next is being typed, and must not wipe it."""
        if not (isinstance(editor, QLineEdit) and editor.isModified()):
            super().setEditorData(editor, index)
