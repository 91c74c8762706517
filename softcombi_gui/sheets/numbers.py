"""Numbers as people write them: 12.5, 12,5, 1 234,5, 12.5 %, <0.1, failed."""

import datetime
import math
import numbers
import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from python_calamine import CellError

from softcombi_gui.arrays import Flags, Floats
from softcombi_gui.sheets.formats.worksheet import Percent, Unreadable, text_of

BLANKS = {"", "-", "--", "–", "—", "?", "na", "n/a", "n.a.", "nan", "none", "null", "pending", "not measured", "tbd"}
FAILURES = {"failed", "fail", "failure"}
_SPACES = str.maketrans(
    {"\xa0": " ", "\u202f": " ", "\u2009": " ", "’": "'", "−": "-", "–": "-", "％": "%", "．": ".", "\u200b": ""}
)
_NUMBER = re.compile(
    r"'?(?P<below><=?|≤)? *(?P<sign>[-+]?)(?P<digits>[.,]?\d(?:[\d.,]|[ '](?=\d{3}))*)(?P<power>[eE][-+]?\d+)?"
    r"(?: *%? *(?:±|\+/?-) *[\d.,]+)? *(?P<unit>(?:[^\W\d]|[%°]).*)?"
)
_PLAIN = re.compile(r"\d*(?:(?P<mark>[.,])\d*)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<group>[., '])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))(?P<mark>[.,])\d*)?")
# A column that a program wrote is checked as a whole, which is ten times as fast.
_PLAIN_LINES = re.compile(r"(?:(?:-?[0-9]{1,30}+(?:\.[0-9]++)?)?\n)*+")
_CERTAIN_POINT = re.compile(r"\.(?![0-9]{3}\n)")


class Written(NamedTuple):
    """What one cell says."""

    value: float = math.nan  # where `either` is set, with that mark read as the decimal mark
    either: str = ""  # the mark in a number such as 1,234, which may also set off thousands
    mark: str = ""  # what is certainly its decimal mark
    group: str = ""  # what certainly sets off its thousands
    unit: str = ""
    below: bool = False
    failed: bool = False
    fault: str = ""  # why it is no number


def parse(cell: Any) -> Written:
    if isinstance(cell, str):
        return _parse_text(cell.translate(_SPACES).strip())
    if isinstance(cell, Unreadable):
        return Written(fault=cell.cause)
    if isinstance(cell, CellError):
        return Written(fault=f"It holds the error {cell.value}.")
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return Written(fault=f"It holds a date or time, {cell}, which a spreadsheet may have made of a typed number.")
    if isinstance(cell, bool) or not isinstance(cell, numbers.Real | Decimal):
        return _parse_text(text_of(cell))
    if math.isinf(cell):
        return Written(fault="It is infinite.")
    return Written(float(cell), unit="%" * isinstance(cell, Percent))


def _parse_text(text: str) -> Written:
    if text.casefold() in BLANKS:
        return Written()
    if text.casefold().strip(".!") in FAILURES:
        return Written(failed=True)
    number = _NUMBER.fullmatch(text) if len(text) < 100 else None
    digits = number["digits"] if number else "none"
    plain = _PLAIN.fullmatch(digits)
    grouped = _GROUPED.fullmatch(digits)
    if not number or not (form := plain or grouped):
        return Written(fault=f"'{text[:60]}' is not a number.")
    mark = form["mark"] or ""
    group = "" if plain else form["group"]
    value = float(number["sign"] + digits.replace(group, "").replace(",", ".") + (number["power"] or ""))
    if math.isinf(value):
        return Written(fault=f"'{text}' is too large.")
    either = mark if plain and grouped and not number["power"] else ""
    unit = number["unit"] or "%" * ("%" in text)
    return Written(value, either, "" if either else mark, group, unit, bool(number["below"]))


@dataclass(eq=False)
class Numbers:
    """A column of cells. `odd` has, by row, those that say more or less than a certain number."""

    values: Floats
    odd: dict[int, Written] = field(default_factory=dict)
    marks: set[str] = field(default_factory=set)  # the decimal marks that it certainly uses
    groups: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, cells: NDArray[Any]) -> "Numbers":
        if cells.dtype.kind == "f" and not np.isinf(cells).any():
            return cls(cells.copy())
        values = cells.tolist()
        odd = {}
        if set(map(type, values)) == {str} and _PLAIN_LINES.fullmatch(lines := "\n".join(values) + "\n"):
            has_point = "." in lines
            if lines.count("\n") == len(values) and (not has_point or _CERTAIN_POINT.search(lines)):
                return cls(np.array([float(text or "nan") for text in values]), marks={"."} if has_point else set())
        texts: dict[str, Written] = {}
        for row, cell in enumerate(values):
            if type(cell) is float and not math.isinf(cell):
                continue
            if type(cell) is not str:
                written = parse(cell)
            elif (known := texts.get(cell)) is None:
                written = texts[cell] = parse(cell)
            else:
                written = known
            values[row] = written.value
            if written.either or written.unit or written.below or written.failed or written.fault:
                odd[row] = written
        marks, groups = ({getattr(written, part) for written in texts.values()} - {""} for part in ("mark", "group"))
        return cls(np.array(values, float), odd, marks, groups)

    def where(self, **said: object) -> Flags:
        """The rows whose cell says this, such as `below=True`."""
        [(part, value)] = said.items()
        flags = np.zeros(len(self.values), bool)
        flags[[row for row, written in self.odd.items() if getattr(written, part) == value]] = True
        return flags


@dataclass(frozen=True)
class Notation:
    """What a table as a whole shows of the way that it writes numbers."""

    marks: set[str]
    groups: set[str]
    separator: str

    @classmethod
    def of(cls, columns: list[Numbers], separator: str) -> "Notation":
        marks = {mark for column in columns for mark in column.marks}
        return cls(marks, {group for column in columns for group in column.groups}, separator)

    def is_decimal(self, mark: str, column: Numbers, low: float = -math.inf, high: float = math.inf) -> bool | None:
        """Whether the mark in this column's numbers such as 1,234 is the decimal mark; None when nothing tells."""
        if mark in self.groups:
            return None if mark in self.marks else False
        if {mark} in (self.marks, column.marks) or (mark == "." and not self.marks and self.separator != ";"):
            return True
        small = column.values[column.where(either=mark)]
        fits = [bool(((low <= values) & (values <= high)).all()) for values in (small, 1000 * small)]
        return fits[0] if fits[0] != fits[1] else None


def without_dust(values: Floats) -> Floats:
    """After arithmetic, 0.3 again and not 0.30000000000000004."""
    return np.array([float(f"{value:.14g}") for value in values.ravel().tolist()]).reshape(values.shape)


def alike(one: Floats, other: Floats) -> Flags:
    """Equal but for the digits that saving a sheet may drop."""
    return np.asarray(np.abs(one - other) <= 1e-8 * np.abs(other))
