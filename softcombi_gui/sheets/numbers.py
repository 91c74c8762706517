"""The numbers in cells of any type and in whole columns, and which decimal mark a table uses."""

import datetime
import math
import numbers
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray
from python_calamine import CellError

from softcombi_gui.arrays import Flags, Floats
from softcombi_gui.numerals import ParsedCell, parse_text
from softcombi_gui.sheets.formats.worksheet import Percent, Unreadable, text_of

# A column that a program wrote is checked as a whole, which is ten times as fast.
_PLAIN_LINES = {
    mark: re.compile(rf"(?:(?:-?[0-9]{{1,30}}+(?:[{mark}][0-9]++)?(?:[eE][-+]?[0-9]{{1,2}}+)?)?\n)*+") for mark in ".,"
}
_CERTAIN_MARK = re.compile(r"[.,](?![0-9]{3}\n)|(?<![0-9])0[.,]")
_SAYS_MORE = ParsedCell._fields.index("unit")  # this field and those after it are empty for a plain number


def parse(cell: Any) -> ParsedCell:
    """What a cell says, whether it holds text, a number, a date or an error."""
    if isinstance(cell, str):
        return parse_text(cell)
    if isinstance(cell, Unreadable):
        return ParsedCell(fault=cell.cause)
    if isinstance(cell, CellError):
        return ParsedCell(fault=f"It holds the error {cell.value}.")
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return ParsedCell(
            fault=f"It holds a date or time, {cell}, which a spreadsheet may have made of a typed number."
        )
    if isinstance(cell, bool) or not isinstance(cell, numbers.Real | Decimal):
        return parse_text(text_of(cell))
    if math.isinf(cell):
        return ParsedCell(fault="It is infinite.")
    return ParsedCell(float(cell), unit="%" * isinstance(cell, Percent))


@dataclass(eq=False)
class NumberColumn:
    """A column read as numbers. `odd` has, by row, the cells that are anything but empty or a plain number."""

    values: Floats
    odd: dict[int, ParsedCell] = field(default_factory=dict)
    marks: set[str] = field(default_factory=set)  # the decimal marks that it certainly uses
    groups: set[str] = field(default_factory=set)
    margins: dict[int, float] = field(default_factory=dict)  # by row, once the decimal mark is settled

    @classmethod
    def of(cls, cells: NDArray[Any]) -> "NumberColumn":
        if cells.dtype.kind == "f" and not np.isinf(cells).any():
            return cls(cells.copy())
        values = cells.tolist()
        odd = {}
        types = set(map(type, values))
        if types == {float} and not np.isinf(floats := np.array(values)).any():
            return cls(floats)
        if types == {str}:
            lines = "\n".join(values) + "\n"
            mark = "," if "," in lines else "."
            is_plain = _PLAIN_LINES[mark].fullmatch(lines) and lines.count("\n") == len(values)
            if is_plain and (mark not in lines or _CERTAIN_MARK.search(lines)):
                plain = lines[:-1].replace(",", ".").split("\n")
                return cls(np.array([float(text or "nan") for text in plain]), marks={mark} if mark in lines else set())
        texts: dict[str, ParsedCell] = {}
        for row, cell in enumerate(values):
            if type(cell) is float and not math.isinf(cell):
                continue
            if type(cell) is not str:
                parsed = parse(cell)
            elif (known := texts.get(cell)) is None:
                parsed = texts[cell] = parse(cell)
            else:
                parsed = known
            values[row] = parsed.value
            if parsed.either or any(parsed[_SAYS_MORE:]):
                odd[row] = parsed
        marks = {parsed.mark for parsed in texts.values()} - {""}
        groups = {parsed.group for parsed in texts.values()} - {""}
        return cls(np.array(values, float), odd, marks, groups)

    def convert(self, formula: Callable[[Floats], Floats], rows: Flags | slice = slice(None)) -> None:
        """Change the unit of these rows, and of their margins."""
        converted = self.values.copy()
        converted[rows] = round_significant(formula(self.values[rows]))
        for row, margin in self.margins.items():
            if isinstance(rows, slice) or rows[row]:
                ends = formula(self.values[row] + np.array([0, margin]))
                self.margins[row] = float(f"{np.ptp(ends):.10g}")
        self.values = converted

    def where(self, **said: object) -> Flags:
        """The rows whose cell says this, such as `below=True`."""
        [(part, value)] = said.items()
        flags = np.zeros(len(self.values), bool)
        flags[[row for row, parsed in self.odd.items() if getattr(parsed, part) == value]] = True
        return flags


@dataclass(frozen=True)
class Notation:
    """What a table as a whole shows of the way that it writes numbers."""

    marks: set[str]
    groups: set[str]
    separator: str

    @classmethod
    def of(cls, columns: list[NumberColumn], separator: str) -> "Notation":
        marks = {mark for column in columns for mark in column.marks}
        return cls(marks, {group for column in columns for group in column.groups}, separator)

    def is_decimal(
        self, mark: str, column: NumberColumn, low: float = -math.inf, high: float = math.inf
    ) -> bool | None:
        """Whether the mark in this column's numbers such as 1,234 is the decimal mark; None when nothing tells."""
        if mark in self.groups:
            return None if mark in self.marks else False
        # Where the comma is the decimal mark, a spreadsheet separates by semicolons or tabs. One column counts as tabs.
        is_point_usual = not self.marks and self.separator not in (";", "\t")
        if {mark} in (self.marks, column.marks) or (mark == "." and is_point_usual):
            return True
        small = column.values[column.where(either=mark)]
        fits = [bool(((low <= values) & (values <= high)).all()) for values in (small, 1000 * small)]
        return fits[0] if fits[0] != fits[1] else None


def round_significant(values: Floats) -> Floats:
    """Round to 14 significant digits, so that arithmetic gives 0.3 and not 0.30000000000000004."""
    return np.array([float(f"{value:.14g}") for value in values.ravel().tolist()]).reshape(values.shape)


def nearly_equal(one: Floats, other: Floats) -> Flags:
    """Equal but for the digits that saving a sheet may drop."""
    return np.asarray(np.abs(one - other) <= 1e-8 * np.abs(other))
