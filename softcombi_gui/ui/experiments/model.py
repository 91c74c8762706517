"""What each cell of the table of experiments shows, and whether it can be typed in."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor

from softcombi_gui.arrays import Flags, Floats
from softcombi_gui.experiments.results import Above, Below, Result, WithMargin
from softcombi_gui.sheets.cells import result_cell
from softcombi_gui.ui.experiments.listing import EDITABLE, ExperimentListing, ListingColumn
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.tables import DISPLAY, TIP, FrameModel, Index, cell_text
from softcombi_gui.ui.kit.widgets import tooltip

Role = Qt.ItemDataRole
EDIT = int(Role.EditRole)
FOREGROUND = int(Role.ForegroundRole)
BACKGROUND = int(Role.BackgroundRole)
ICON = int(Role.DecorationRole)
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE_FLAGS = _READ_ONLY | Qt.ItemFlag.ItemIsEditable
STATES = {  # the icon, its colour and the tooltip
    "pending": ("clock", "accent", "Awaiting results"),
    "measured": ("check", "success", "Has results, which the model learns from"),
    "failed": ("close", "error", "Could not be made or run. Proposals learn to avoid what fails"),
    "withdrawn": ("minus", "muted", "Will not be run, and is not proposed again"),
    "excluded": ("eye-off", "muted", "Kept, but not learnt from"),
}
_TIPS = {
    "response": "Measured in the lab. Type or paste results here; “<0.1”, “>90” and “70 +- 4” are understood.",
    "objective": "Worked out from the measured responses.",
    "predicted": "What the model expected before the experiment was run. It is not a measurement.",
    "covariate": "Recorded, not chosen. Its effect is kept apart from the recipe's.",
    "factor": "As made. Correct it here if the sample came out a little off plan.",
}
CellTexts = dict[tuple[int, int], str]  # text by row and column on screen


class ExperimentModel(FrameModel):
    """Shows a listing. It stores nothing itself: what is typed goes out through `entered`."""

    entered = Signal(object, str)  # CellTexts, and their decimal mark if it is known

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.listing: ExperimentListing | None = None
        self.shown: list[ListingColumn] = []
        self.hints: Mapping[tuple[str, str], str] = {}  # by id and response

    def show(self, listing: ExperimentListing, columns: list[ListingColumn], rows: Flags) -> None:
        self.listing = listing
        self.shown = columns
        self.tips = {column.header: _TIPS.get(column.kind, "") for column in columns}
        headers = [column.header for column in columns]
        numeric = [column.numeric for column in columns]
        self.set_columns(headers, [column.values for column in columns], numeric, rows)

    def clear(self) -> None:
        self.set_columns([], [], [])
        self.listing = None
        self.shown = []
        self.hints = {}

    def update(self, listing: ExperimentListing) -> bool:
        """Take new values and leave every row in its place. False, and no change, if rows or columns differ."""
        by_header = {(column.header, column.kind): column for column in listing.columns}
        old = self.listing
        if (
            not old
            or len(old.columns) != len(listing.columns)
            or not np.array_equal(old.history.ids, listing.history.ids)
        ):
            return False
        if any((column.header, column.kind) not in by_header for column in self.shown):
            return False
        self.listing = listing
        self.shown = [by_header[column.header, column.kind] for column in self.shown]
        self.columns = [column.values for column in self.shown]
        self.numeric = [column.numeric for column in self.shown]
        self.repaint()
        return True

    def repaint(self) -> None:
        if len(self.rows):
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.rows) - 1, len(self.shown) - 1))

    def sort_keys(self, column: int) -> Floats:
        if column or not self.listing:
            return super().sort_keys(column)
        # As text, G10 would come before G2.
        generations = self.listing.history.generations
        return np.asarray(generations + np.arange(len(generations)) / len(generations))

    def text(self, row: int, column: int, in_full: bool = False) -> str:
        shown = self.shown[column]
        at = self.rows[row]
        value = shown.values[at]
        if in_full:
            text = cell_text(value, 15)
        elif shown.decimals is None or value != value:
            text = cell_text(value, 7 if shown.kind in EDITABLE else 4)
        else:
            text = f"{value:.{shown.decimals}f}"
        if shown.kind == "response" and self.listing:
            history = self.listing.history
            return _result_text(history.result(at, history.design.response_names.index(shown.name)), text)
        return text

    def copied(self, column: int, rows: list[int]) -> Iterable[Any]:
        """A result keeps its limit, its margin or its grade."""
        if self.shown[column].kind != "response" or not self.listing:
            return super().copied(column, rows)
        history = self.listing.history
        response = history.design.response_names.index(self.shown[column].name)
        return [result_cell(history.result(row, response)) for row in rows]

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (EDIT, FOREGROUND, BACKGROUND, ICON, TIP) or not index.isValid() or not self.listing:
            return super().data(index, role)
        history = self.listing.history
        column = self.shown[index.column()]
        row = self.rows[index.row()]
        kind = column.kind
        state = self.shown[1].values[row]
        colours = theme.colours()
        if role == EDIT:
            return self.text(index.row(), index.column(), in_full=True)
        if role == FOREGROUND:
            if state in ("withdrawn", "excluded") or (kind == "factor" and column.values[row] == 0):
                return QColor(theme.GREY)
            return QColor(colours.warning) if kind == "predicted" else None
        hint = self.hints.get((history.ids[row], column.name)) if kind == "response" else None
        if role == BACKGROUND:
            return QColor(colours.warning_soft) if kind == "response" and state == "pending" else None
        if role == ICON:
            if kind == "state":
                return theme.icon(*STATES[state][:2])
            return hint and theme.icon("warning", "warning")
        if kind == "predicted" and column.values[row] == column.values[row]:
            _, low, high = history.predictions[column.name]
            return tooltip(f"90% interval: {cell_text(low[row])} to {cell_text(high[row])}")
        return tooltip(STATES[state][2] if kind == "state" else hint or "") or super().data(index, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.NoItemFlags
        return _EDITABLE_FLAGS if self.shown[index.column()].kind in EDITABLE else _READ_ONLY

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if not self.flags(index) & Qt.ItemFlag.ItemIsEditable or role != EDIT:
            return False
        if value != self.data(index, EDIT):
            self.entered.emit({(index.row(), index.column()): str(value)}, "")
        return True


def _result_text(result: Result, number: str) -> str:
    """A result as it would be typed. `number` is its value, as the column shows numbers."""
    if isinstance(result, WithMargin):
        return f"{number} ± {result.margin:.7g}"
    if isinstance(result, Below | Above):
        return ("<" if isinstance(result, Below) else "≥") + number
    return result if isinstance(result, str) else number
