"""What a column holds, as far as can be told with no design: its name and unit, and its numbers or labels."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.checks import TAKEN_NAMES
from softcombi_gui.design.periodic import PLACES
from softcombi_gui.numerals import is_blank
from softcombi_gui.sheets.formats.worksheet import column_letters
from softcombi_gui.sheets.numbers import Notation, NumberColumn
from softcombi_gui.sheets.patterns import placeholders
from softcombi_gui.sheets.table import SheetTable
from softcombi_gui.sheets.units import looks_like_unit, name_and_unit, plain_unit

LONGEST_NAME = 200
LARGEST = 1e100  # beyond this a number is no measurement, and its square would overflow
_UNIT_SIGNS = re.compile(
    r"[/%°²³⁻Ω]|-\d|^(?:-|[kMm]?(?:W|J|Hz|eV|S|ohm)|Torr|psi|ppb|equiv\.?|eq\.|d|days?|hrs?|hours|Å)$"
)
_NOT_IN_A_NAME = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """One column of a table."""

    table: SheetTable
    column: int
    name: str  # as a design would call it
    unit: str
    values: Floats  # NaN where a cell holds no number
    is_numeric: bool
    ambiguous_row: int | None = None  # of a number such as 1,234, if nothing tells how to read it

    @property
    def header(self) -> str:
        return self.table.headers[self.column]

    @cached_property
    def texts(self) -> list[str]:
        """Each cell on one line."""
        texts = self.table.texts(self.column)
        cleaned = {text: one_line(text) for text in set(texts)}
        return [cleaned[text] for text in texts]

    @cached_property
    def numbers(self) -> Floats:
        """The values, without empty cells and placeholders such as 9999."""
        return self.values[~np.isnan(self.values) & ~placeholders(self.values)]

    @cached_property
    def labels(self) -> list[str]:
        """The distinct texts, in the order of the sheet. "none" is one, but "-" and "NA" are not."""
        return [text for text in dict.fromkeys(self.texts) if text.casefold() == "none" or not is_blank(text)]

    @cached_property
    def distinct(self) -> int:
        return len(np.unique(self.numbers)) if self.is_numeric else len(self.labels)

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and bool((self.numbers == self.numbers.round()).all())

    @cached_property
    def codes(self) -> Floats:
        """A number for each row, equal for equal cells; NaN for an empty one."""
        if self.is_numeric:
            return self.values
        indices = {label: index for index, label in enumerate(self.labels)}
        return np.array([indices.get(text, np.nan) for text in self.texts], float)


def profiles_of(table: SheetTable, decimal: str = "") -> list[ColumnProfile]:
    """Every column, each under a name of its own."""
    columns = [NumberColumn.of(cells) for cells in table.columns]
    notation = Notation.of([numbers for numbers in columns if _is_numeric(numbers)], table.separator)
    profiles = [_profile(table, column, numbers, notation, decimal) for column, numbers in enumerate(columns)]
    # "Yield (g)" and "Yield (%)" are told apart by their whole headers.
    uses = Counter(profile.name for profile in profiles)
    taken = set(TAKEN_NAMES)
    for at, profile in enumerate(profiles):
        name = clean_name(profile.header) if uses[profile.name] > 1 and profile.header else profile.name
        if name in taken:
            name = name.capitalize() if name.capitalize() not in taken else f"{name} {column_letters(at)}"
        taken.add(name)
        if name != profile.name:
            profiles[at] = replace(profile, name=name, unit="" if name.endswith(")") else profile.unit)
    return profiles


def profile_of(table: SheetTable, column: int, decimal: str = "") -> ColumnProfile:
    """One column by itself."""
    numbers = NumberColumn.of(table.columns[column])
    return _profile(table, column, numbers, Notation.of([numbers], table.separator), decimal)


def one_line(text: str) -> str:
    """Text without line breaks, or any other character that a design file cannot hold."""
    return " ".join(_NOT_IN_A_NAME.sub(" ", text).split())


def clean_name(text: str) -> str:
    """Text as a design can hold it. A formula puts a name in square brackets, so it has none of its own."""
    return one_line(text).replace("[", "(").replace("]", ")")[:LONGEST_NAME].strip()


def _profile(table: SheetTable, column: int, numbers: NumberColumn, notation: Notation, decimal: str) -> ColumnProfile:
    is_numeric = _is_numeric(numbers)
    name, unit = _name_and_unit(table.headers[column], is_numeric)
    values = np.where(np.abs(numbers.values) < LARGEST, numbers.values, np.nan)
    ambiguous_row = None
    for mark in {parsed.either for parsed in numbers.odd.values()} - {""} if is_numeric else ():
        rows = numbers.where(either=mark)
        is_decimal = decimal == mark if decimal else notation.is_decimal(mark, numbers)
        if is_decimal is None:
            ambiguous_row = int(rows.argmax())
        elif not is_decimal:
            values[rows] = np.round(1000 * values[rows], 6)
    if is_numeric and not unit:
        unit = next((parsed.unit for parsed in numbers.odd.values() if parsed.unit), "")
    if re.match(r"wt|at|mass", unit, re.IGNORECASE) and name.capitalize() in PLACES:
        name = name.capitalize()  # "NI (WT%)"
    name = clean_name(name) or f"Column {column_letters(column)}"
    return ColumnProfile(table, column, name, unit, values, is_numeric, ambiguous_row)


def _is_numeric(numbers: NumberColumn) -> bool:
    """Whether most cells are numbers. "1a", "2b" and "4-Me" are labels, and not numbers with units."""
    units = Counter(
        plain_unit(parsed.unit) if looks_like_unit(parsed.unit) else "?"
        for parsed in numbers.odd.values()
        if parsed.unit
    )
    words = sum(bool(parsed.fault) for parsed in numbers.odd.values()) + units.pop("?", 0)
    words += units.total() - max(units.values(), default=0)
    count = int(np.count_nonzero(~np.isnan(numbers.values))) + sum(
        bool(parsed.fault) for parsed in numbers.odd.values()
    )
    return count > 2 * words


def _name_and_unit(header: str, is_numeric: bool) -> tuple[str, str]:
    """Only what looks like a unit is one: "Selectivity (CO)", "F/mol" and "Mol%" are names."""
    for name, unit in name_and_unit(header) if is_numeric else ():
        is_unit = looks_like_unit(unit) or _UNIT_SIGNS.search(unit)
        is_whole = name.casefold() in ("mol", "wt", "at", "vol") or header == f"{name}/mol" or unit == "CO"
        # After a mere space, a capital is more often an index, as in "Ratio A".
        is_index = re.search(r"[^/,][ _][A-Z]$", header) and not (unit in "CK" and name.casefold().startswith("t"))
        if is_unit and not is_index and not is_whole and not re.fullmatch(r"[A-Z]\w*/[A-Z]\w*\d\w*", unit):
            return name.strip(" _,"), "°C" if unit == "C" else unit.strip()
    return header, ""
