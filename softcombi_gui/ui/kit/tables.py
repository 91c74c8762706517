"""A pandas table on screen. It sorts and filters as arrays, so its size hardly matters."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRect,
    Qt,
)
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from softcombi_gui.arrays import Flags, Floats, Ints
from softcombi_gui.ui.kit.clipboard import copy_rows
from softcombi_gui.ui.kit.widgets import tooltip

if TYPE_CHECKING:
    import pandas as pd

Index: TypeAlias = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
# Looked up once: `data` runs for every role of every cell that is painted.
DISPLAY = int(Qt.ItemDataRole.DisplayRole)
TIP = int(Qt.ItemDataRole.ToolTipRole)
ALIGNMENT = int(Qt.ItemDataRole.TextAlignmentRole)
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_HORIZONTAL = Qt.Orientation.Horizontal
WIDEST = 400


def cell_text(value: Any, digits: int = 4) -> str:
    """A value as a cell shows it: blank when missing, and a number to so many significant digits."""
    if value is None or value != value:
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.0f}" if 10**digits <= abs(value) < 1e12 else f"{value:.{digits}g}"
    return str(value)


def decimals_for(sizes: Floats, digits: int) -> int | None:
    """The decimals that show `digits` significant digits of the median size; None where an exponent reads better."""
    known = sizes[np.isfinite(sizes) & (sizes > 0)]
    places = digits - 1 - int(np.floor(np.log10(np.median(known)))) if len(known) else None
    return max(places, 0) if places is not None and -7 < places < 7 else None


class FrameModel(QAbstractTableModel):
    """A read-only Qt table model over NumPy columns. `rows` holds the frame's row for each row on screen."""

    def __init__(self, parent: QObject | None = None, digits: int = 4) -> None:
        super().__init__(parent)
        self.digits = digits
        self.headers: list[str] = []
        self.tips: dict[str, str] = {}  # by header
        self.decimals: dict[str, int] = {}  # by header, in place of `digits`
        self.columns: list[np.ndarray] = []
        self.rows: Ints = np.arange(0)
        self.numeric: list[bool] = []
        self._sort_column = -1
        self._descending = False

    def set_frame(self, frame: "pd.DataFrame", shown: Flags | None = None) -> None:
        """Show a frame: all its rows, or those that the mask `shown` selects."""
        columns = [
            values.to_numpy() if values.dtype.kind == "f" else values.to_numpy(object, na_value=None)
            for _, values in frame.items()
        ]
        numeric = [kind.kind in "fiu" for kind in frame.dtypes]
        self.set_columns([str(name) for name in frame.columns], columns, numeric, shown)

    def set_columns(
        self, headers: list[str], columns: list[np.ndarray], numeric: list[bool], shown: Flags | None = None
    ) -> None:
        self.beginResetModel()
        self.headers = headers
        self.columns = columns
        self.numeric = numeric
        count = len(columns[0]) if columns else 0
        self.rows = self._sorted(np.arange(count) if shown is None else np.flatnonzero(shown))
        self.endResetModel()

    def value(self, row: int, column: int) -> Any:
        return self.columns[column][self.rows[row]]

    def text(self, row: int, column: int) -> str:
        value = self.value(row, column)
        decimals = self.decimals.get(self.headers[column])
        return cell_text(value, self.digits) if decimals is None or value != value else f"{value:.{decimals}f}"

    def copied(self, column: int, rows: list[int]) -> Iterable[Any]:
        """What these rows of the frame put on the clipboard."""
        return self.columns[column][rows]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, ALIGNMENT, TIP) or not index.isValid():
            return None
        if role == ALIGNMENT:
            return _RIGHT if self.numeric[index.column()] else _LEFT
        text = self.text(index.row(), index.column())
        if role == DISPLAY:
            return text
        return tooltip(text) if len(text) > 24 else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != _HORIZONTAL or not 0 <= section < len(self.headers):
            return None
        if role == ALIGNMENT:
            return _RIGHT if self.numeric[section] else _LEFT
        if role == TIP:
            return tooltip(self.tips.get(self.headers[section], ""))
        return self.headers[section] if role == DISPLAY else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.layoutAboutToBeChanged.emit()
        self._sort_column = column
        self._descending = order == Qt.SortOrder.DescendingOrder
        persistent = self.persistentIndexList()
        before = self.rows
        self.rows = self._sorted(np.sort(before))
        new_position = np.empty(before.max(initial=-1) + 1, int)
        new_position[self.rows] = np.arange(len(self.rows))
        self.changePersistentIndexList(
            persistent, [self.index(new_position[before[at.row()]], at.column()) for at in persistent]
        )
        self.layoutChanged.emit()

    def _sorted(self, rows: Ints) -> Ints:
        """Blanks come last in either direction."""
        if not 0 <= self._sort_column < len(self.columns):
            return rows
        keys = self.sort_keys(self._sort_column)[rows]
        return rows[np.argsort(-keys if self._descending else keys, kind="stable")]

    def sort_keys(self, column: int) -> Floats:
        """A number for each row of the frame, NaN for a blank."""
        if self.numeric[column]:
            return self.columns[column].astype(float)
        texts = [(value if isinstance(value, str) else cell_text(value)).casefold() for value in self.columns[column]]
        ranks = {text: rank if text else np.nan for rank, text in enumerate(sorted(dict.fromkeys(texts)))}
        return np.array([ranks[text] for text in texts], float)


class FrameView(QTableView):
    """A sortable table whose selection can be copied. Rows are counted as in the frame, however it is sorted."""

    def __init__(self, model: FrameModel | None = None) -> None:
        super().__init__()
        self.table = model or FrameModel()
        self.table.setParent(self)
        self.setModel(self.table)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        # Given the real selection, the header would ask every cell of a selected column for its flags at each repaint.
        header.setSelectionModel(QItemSelectionModel(self.table, header))
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)

    def set_frame(self, frame: "pd.DataFrame") -> None:
        self.table.set_frame(frame)
        self.fit_columns()

    def fit_columns(self) -> None:
        """Size each column for its header and a sample of its rows."""
        table = self.table
        width = self.fontMetrics().horizontalAdvance
        sample = range(0, len(table.rows), max(1, len(table.rows) // 12))
        for column, header in enumerate(table.headers):
            longest = max((table.text(row, column) for row in sample), key=len, default="")
            self.setColumnWidth(column, min(WIDEST, max(width(header) + 8, width(longest), 24) + 22))
        # A last column of text stretches to fill the view. What does not fit shows as a tooltip.
        ends_in_text = bool(table.numeric) and not table.numeric[-1]
        self.horizontalHeader().setStretchLastSection(False)
        if ends_in_text:
            self.setColumnWidth(column, min(self.columnWidth(column), WIDEST // 2))
        self.horizontalHeader().setStretchLastSection(ends_in_text)

    def wrap(self, columns: Iterable[int], most_lines: int = 3) -> None:
        """Make the rows high enough for the longest text of these columns."""
        metrics = self.fontMetrics()
        lines = 1
        for column in columns:
            longest = max((self.table.text(row, column) for row in range(len(self.table.rows))), key=len, default="")
            room = QRect(0, 0, self.columnWidth(column) - 16, 0)
            height = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, longest).height()
            lines = max(lines, min(round(height / metrics.lineSpacing()), most_lines))
        self.setWordWrap(lines > 1)
        self.verticalHeader().setDefaultSectionSize(lines * metrics.height() + 10)

    def fit_height(self, most_rows: int) -> None:
        rows = min(self.table.rowCount(), most_rows) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth() + 2)

    def selected_rows(self) -> list[int]:
        spans = self.selectionModel().selection()
        chosen = np.zeros(len(self.table.rows), bool)
        for span in (spans.at(each) for each in range(spans.count())):
            chosen[span.top() : span.bottom() + 1] = True
        return list(self.table.rows[chosen].tolist())

    def select_rows(self, rows: Iterable[int]) -> None:
        chosen = np.isin(self.table.rows, list(rows))
        runs = np.flatnonzero(np.diff(np.r_[False, chosen, False])).reshape(-1, 2).tolist()
        selection = QItemSelection()
        for first, after in runs:
            selection.select(self.table.index(first, 0), self.table.index(after - 1, len(self.table.columns) - 1))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if runs:
            scroll_x = self.horizontalScrollBar().value()
            self.scrollTo(self.table.index(runs[0][0], 0))
            self.horizontalScrollBar().setValue(scroll_x)

    def copy(self) -> None:
        """The selected cells, under their headers when whole rows are selected."""
        spans = self.selectionModel().selection()
        covered = {at for n in range(spans.count()) for at in range(spans.at(n).left(), spans.at(n).right() + 1)}
        columns = sorted(covered)
        rows = self.selected_rows()
        headers = [self.table.headers] if len(columns) == len(self.table.headers) else []
        if rows:
            copy_rows([*headers, *zip(*(self.table.copied(column, rows) for column in columns), strict=True)])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)
