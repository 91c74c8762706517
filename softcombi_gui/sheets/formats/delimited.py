"""Text files of separated values: detecting the encoding and the separator, and escaping formulas."""

import csv
import io
import re
from itertools import islice
from statistics import mode

from charset_normalizer import from_bytes

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.formats.worksheet import HEADER_ROWS, MAX_ROWS, Worksheet, check_size

# Of separators that fit equally well the first wins: a comma or a space is the likeliest to stand within cells.
SEPARATORS = "\t;,| "
_FORMULA = re.compile(r"'*(?:[=@]|[-+](?![\d.]*$))")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE | re.MULTILINE)  # Excel's convention


def shielded(text: str) -> str:
    """The text, with an apostrophe in front if a spreadsheet would run it as a formula (CSV injection)."""
    return "'" + text if _FORMULA.match(text) else text


def _unshielded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def read_delimited(data: bytes) -> Worksheet:
    """The cells of a text file, all as text."""
    text = _decode(data)
    separator = _detect_separator(text)
    rows = _split_rows(text, separator)
    if "'" in text:
        rows = [[_unshielded(cell) for cell in row] for row in rows]
    return Worksheet("", rows, separator)


def _decode(data: bytes) -> str:
    candidates = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # Valid UTF-8 is hardly ever an accident, but in a short file the library ranks "â‰¤" above "≤".
    best = max(candidates, key=lambda each: each.encoding == "utf_8" and not str(each).isascii(), default=None)
    if best is None or "\0" in str(best):
        raise SoftCombiError("It is neither a workbook nor a text file.", "Save it as .xlsx or .csv.")
    return str(best).lstrip("\ufeff")


def _detect_separator(text: str) -> str:
    if declared := _SEPARATOR_LINE.match(text):
        return declared[1]
    return max(SEPARATORS, key=lambda separator: _longest_table(text[:100_000], separator))


def _longest_table(text: str, separator: str) -> int:
    """The longest run of rows that this separator splits, starting at one that is wide enough to be a header."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    widths = [len(row) for row in islice(reader, 2 * HEADER_ROWS) if row]
    if separator == " " and len(set(widths)) > 1:
        return 0  # these are spaces between words
    usual_width = mode([width for width in widths if width > 1] or [2])
    header_width = max(2, usual_width - 1)
    longest = 0
    run = 0
    for width in widths:
        needed = 2 if run else header_width
        run = run + 1 if width >= needed else 0
        longest = max(longest, run)
    return longest


def _split_rows(text: str, separator: str) -> list[list[str]]:
    """The size is checked along the way, so that a file over the limits is refused before it fills the memory."""
    rows: list[list[str]] = []
    width = 0
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in islice(reader, MAX_ROWS + HEADER_ROWS + 1):
            rows.append(row)
            if len(row) > width or len(rows) % 1000 == 0:
                width = max(width, len(row))
                check_size(len(rows), width, len(rows) * width)
    except csv.Error as error:
        cause = f"Row {len(rows) + 1} cannot be split into cells ({error})."
        raise SoftCombiError(cause, "Look there for a quotation mark that is not closed.") from None
    check_size(len(rows), width, len(rows) * width)
    return rows
