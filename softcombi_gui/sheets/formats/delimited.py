"""Text files of separated values."""

import csv
import io
import re
from itertools import islice
from statistics import mode

from charset_normalizer import from_bytes

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.formats.worksheet import HEADER_ROWS, MOST_ROWS, Worksheet, check_size

_FORMULA = re.compile(r"'*(?:[=@]|[-+](?![\d.]*$))")
_DECLARED = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE | re.MULTILINE)


def shielded(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def _unshielded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def read_delimited(data: bytes) -> Worksheet:
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # Valid UTF-8 is hardly ever an accident, but in a short file the library ranks "â‰¤" above "≤".
    decoded = max(readings, key=lambda each: each.encoding == "utf_8" and not str(each).isascii(), default=None)
    if decoded is None or "\0" in (text := str(decoded).lstrip("\ufeff")):
        raise SoftCombiError("It is neither a workbook nor a text file.", "Save it as .xlsx or .csv.")
    declared = _DECLARED.match(text)
    # Of separators that fit alike, a comma or a space is the likeliest to stand within the cells.
    separator = declared[1] if declared else max("\t;,| ", key=lambda candidate: _fit(text[:100_000], candidate))
    rows: list[list[str]] = []
    width = 0
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in islice(reader, MOST_ROWS + HEADER_ROWS + 1):
            rows.append(row)
            if len(row) > width or not len(rows) % 1000:
                width = max(width, len(row))
                check_size(len(rows), width, len(rows) * width)
    except csv.Error as error:
        cause = f"Row {len(rows) + 1} cannot be split into cells ({error})."
        raise SoftCombiError(cause, "Look there for a quotation mark that is not closed.") from None
    check_size(len(rows), width, len(rows) * width)
    if "'" in text:
        rows = [[_unshielded(cell) for cell in row] for row in rows]
    return Worksheet("", rows, separator)


def _fit(text: str, separator: str) -> int:
    """The most rows on end that this separator splits, from one with the usual number of cells, as a header has."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    widths = [len(row) for row in islice(reader, 2 * HEADER_ROWS) if row]
    if separator == " " and len(set(widths)) > 1:
        return 0  # these are spaces between words
    usual = mode([width for width in widths if width > 1] or [2])
    longest = run = 0
    for width in widths:
        run = run + 1 if width >= (2 if run else max(2, usual - 1)) else 0
        longest = max(longest, run)
    return longest
