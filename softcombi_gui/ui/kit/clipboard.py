"""Tables on the clipboard, with the decimal mark that the system's spreadsheet uses."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from PySide6.QtGui import QGuiApplication

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.results import Qualified
from softcombi_gui.numerals import ParsedCell, parse_text
from softcombi_gui.regional import punctuation
from softcombi_gui.sheets.formats.delimited import delimited_text


def copy_rows(rows: Iterable[Sequence[Any]]) -> None:
    """Put a table on the clipboard, as a spreadsheet takes it."""
    cells = ([_copied(value) for value in row] for row in rows)
    QGuiApplication.clipboard().setText(delimited_text(cells, punctuation()._replace(separator="\t"), "\n"))


def _copied(value: Any) -> Any:
    if value is None or value != value:
        return None
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return value if isinstance(value, float | np.floating | Qualified) else str(value)


def pasted_decimal_mark(rows: Iterable[Sequence[str]]) -> str:
    """The comma, if it is the system's and these cells do not contradict it; otherwise nothing is known.

    On such a system 1.200 is refused: its spreadsheet copies 1200 like that, and any other source means 1.2.
    """
    if punctuation().decimal_mark != ",":
        return ""
    numbers = _numbers(rows)
    if any(cell.mark == "." or cell.group == "," for cell in numbers.values()):
        return ""
    _refuse_thousands(numbers, ".")
    return ","


def check_pasted_numbers(rows: Sequence[Sequence[str]]) -> None:
    """For cells that are then read one by one, as typed: 1,200 is refused too where others show decimal points."""
    if punctuation().decimal_mark == "," and not pasted_decimal_mark(rows):
        _refuse_thousands(_numbers(rows), ",")


def _numbers(rows: Iterable[Sequence[str]]) -> dict[str, ParsedCell]:
    """The cells and their error margins, by their text."""
    parsed = {text: parse_text(text) for row in rows for text in row}
    numbers = {text: cell for text, cell in parsed.items() if " " not in cell.unit}  # "5.8 wt% Co" is a recipe
    return numbers | {cell.margin: parse_text(cell.margin) for cell in numbers.values() if cell.margin}


def _refuse_thousands(numbers: dict[str, ParsedCell], mark: str) -> None:
    for text, cell in numbers.items():
        if cell.either == mark:
            cause = f"The pasted '{text}' may be {cell.value:g} or {1000 * cell.value:g}."
            raise SoftCombiError(cause, "Copy it with a decimal comma and no thousands separator, or type it.")
