"""The table within a worksheet or a DataFrame: its headers, and its cells by column."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from softcombi_gui.arrays import Flags, Ints
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.formats.worksheet import HEADER_ROWS, Worksheet, check_size, column_letters, text_of
from softcombi_gui.sheets.numbers import parse
from softcombi_gui.sheets.units import looks_like_unit, plain_unit
from softcombi_gui.wording import with_unit

_TOTAL = r"(?:grand )?(?:totals?|sum|mean|average|avg|median|std|sd|st\.? ?dev|min|max)[.:]?"
_COMMENT = r"#(?!N/A$|\S+[!?]$)\D.*"  # but not a spreadsheet's error, such as #DIV/0!
_SUMMARY = re.compile(f"{_TOTAL}|{_COMMENT}", re.I)


@dataclass(frozen=True, eq=False)
class SheetTable:
    """Headers, and the cells under them as they were saved."""

    name: str  # of the worksheet
    headers: list[str]
    columns: list[NDArray[Any]]  # floats with NaN for an empty cell, or objects with ""
    rows: Ints  # the number that a spreadsheet shows beside each row
    header_row: int = 1
    separator: str = ""
    overfull: list[int] = field(default_factory=list)  # numbers of the rows of a text file that have too many cells
    passed_over: list[int] = field(default_factory=list)  # likewise, of totals and remarks
    remarks: tuple[str, ...] = ()  # on how its file was read
    frame: pd.DataFrame | None = None  # that it was made from
    # For each column that was put together from others, the column that each of its cells comes from.
    sources: dict[int, Ints] = field(default_factory=dict)
    # For each column that was filled down, the number of the row in which each of its cells is written.
    written_in: dict[int, Ints] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def only(self, which: Any) -> "SheetTable":
        """The rows that a mask or a slice picks."""
        return replace(
            self,
            columns=[cells[which] for cells in self.columns],
            rows=self.rows[which],
            sources={column: origins[which] for column, origins in self.sources.items()},
            written_in={column: numbers[which] for column, numbers in self.written_in.items()},
        )

    def filled_down(self, column: int, from_rows: Ints) -> "SheetTable":
        """With each cell of a column taken from that row."""
        sources = {column: self.sources[column][from_rows]} if column in self.sources else {}
        return replace(
            self,
            columns=[cells[from_rows] if at == column else cells for at, cells in enumerate(self.columns)],
            sources=self.sources | sources,
            written_in=self.written_in | {column: self.rows[from_rows]},
        )

    def address(self, column: int, row: int) -> tuple[int, int]:
        """The number of the row, and the column, in which the sheet has a cell."""
        return int(self.written_in.get(column, self.rows)[row]), self.source(column, row)

    def with_column(self, header: str, cells: NDArray[Any], sources: Ints) -> "SheetTable":
        """With one more column, whose cells come from those columns."""
        return replace(
            self,
            headers=[*self.headers, header],
            columns=[*self.columns, cells],
            sources=self.sources | {len(self.columns): sources},
        )

    def source(self, column: int, row: int | None = None) -> int:
        """The column of the sheet in which a cell stands or, with no row, the first that its column comes from."""
        if column not in self.sources:
            return column
        return int(self.sources[column].min(initial=column) if row is None else self.sources[column][row])

    def filled(self, column: int) -> Flags:
        """The cells that are not empty."""
        cells = self.columns[column]
        return np.asarray(~np.isnan(cells) if cells.dtype.kind == "f" else (cells != "") & (cells != " "))

    def column_named(self, label: str) -> int | None:
        """The column with this header or, if there is none, with this letter."""
        for labels in (self.headers, [column_letters(column) for column in range(len(self.headers))]):
            if label in labels:
                return labels.index(label)
        return None

    def texts(self, column: int) -> list[str]:
        return [text_of(cell) for cell in self.columns[column].tolist()]


def frame_table(frame: pd.DataFrame) -> SheetTable:
    """Its rows are numbered as a spreadsheet would show them, from 2."""
    if not isinstance(frame, pd.DataFrame):
        raise SoftCombiError(f"Results must be a pandas DataFrame, not a {type(frame).__name__}.", "Convert them.")
    check_size(len(frame), len(frame.columns), frame.size)
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    columns = []
    for _, cells in frame.items():
        if cells.dtype.kind in "fiu":
            # Through its shortest text, a 32-bit 0.3 stays 0.3.
            exact = cells.astype(str) if cells.dtype == np.float32 else cells
            columns.append(exact.to_numpy(float, na_value=np.nan))
        else:
            columns.append(np.where(cells.isna(), "", cells.to_numpy(object)))
    return SheetTable(
        "", [str(name).strip() for name in frame.columns], columns, np.arange(len(frame)) + 2, frame=frame
    )


def find_header(worksheet: Worksheet, score: Callable[[list[str]], int] = lambda headers: 0) -> int:
    """The number of the row that scores best or, failing that, of the first that is about as full as any."""
    rows = [worksheet.texts(row) for row in range(1, HEADER_ROWS + 1)]
    scores = [score(row) for row in rows]
    if any(scores):
        return 1 + scores.index(max(scores))
    filled = [len(row) - row.count("") for row in rows]
    return 1 + next(index for index, count in enumerate(filled) if count >= 0.75 * max(filled))


def table_under(
    worksheet: Worksheet, header_row: int, words: Container[str] = (), units: Container[str] = ()
) -> SheetTable:
    """The rows under a header, without empty ones, totals, remarks and repeats of the header.

    `words` are texts that are known to be data, and `units` the plain units that are known to be in use.
    """
    header = worksheet.rows[header_row - 1] if 0 < header_row <= len(worksheet.rows) else []
    headers = worksheet.texts(header_row)
    body = {}
    passed_over = []
    for number, row in enumerate(worksheet.rows[header_row:], header_row + 1):
        first = next((cell for cell in row if not isinstance(cell, str) or cell.strip()), None)
        if first is None or row == header:
            continue
        if isinstance(first, str) and first.strip() not in words and _is_aside(first.strip(), row, headers):
            passed_over.append(number)
        else:
            body[number] = row
    if body and _is_unit_row(list(body.values())[:10], words, units):
        for column, cell in enumerate(body.pop(min(body))[: len(headers)]):
            if plain_unit(unit := text_of(cell)) and unit != headers[column] and not headers[column].endswith(")"):
                headers[column] = with_unit(headers[column], unit[1:-1] if unit[0] in "([" else unit)
    columns = [np.array(cells, object) for cells in zip_longest(*body.values(), fillvalue="")]
    columns += [np.full(len(body), "", object) for _ in headers[len(columns) :]]
    overfull = _overfull(body, len(header)) if worksheet.separator else []
    headers += [""] * (len(columns) - len(headers))
    rows = np.array(list(body), np.int64)
    return SheetTable(
        worksheet.name,
        headers,
        columns,
        rows,
        header_row,
        worksheet.separator,
        overfull,
        passed_over,
        worksheet.remarks,
    )


def _is_aside(first: str, row: list[Any], headers: list[str]) -> bool:
    """Whether a row that begins with this text is a total, or a remark that stands alone under the first header."""
    if _SUMMARY.fullmatch(first) and text_of(row[0]) == first:
        return True
    if len(row) - row.count("") > 1 or len(headers) - headers.count("") < 2:
        return False
    start = next(column for column, header in enumerate(headers) if header)
    return first in map(text_of, row[: start + 1]) and bool(parse(first).fault)


def _is_unit_row(rows: list[list[Any]], words: Container[str], units: Container[str]) -> bool:
    """Whether the first row has no data, and a unit above a column that has no words."""
    texts = [text_of(cell) for cell in rows[0]]
    for text, parsed in zip(texts, map(parse, texts), strict=True):
        is_number = not np.isnan(parsed.value) and "/" not in text
        if is_number or parsed.failed or (text in words and not looks_like_unit(text)):
            return False
    return any(
        (plain_unit(text) in units or (looks_like_unit(text) and text not in words))
        and not any(parse(row[column]).fault for row in rows[1:2] if column < len(row))
        for column, text in enumerate(texts)
    )


def _overfull(body: dict[int, list[Any]], width: int) -> list[int]:
    """A separator within a cell, such as a decimal comma, shifts all the cells after it."""
    uniform = len({len(row) for row in body.values()}) == 1
    return [number for number, row in body.items() if len(row) > width and (not uniform or any(row[width:]))]
