"""Text files of separated values: reading them whatever their encoding and separator, and writing them."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from statistics import mode
from typing import Any

from softcombi_gui import regional
from softcombi_gui.design.notation import number_text
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.results import Qualified
from softcombi_gui.numerals import parse_text
from softcombi_gui.sheets.formats.worksheet import HEADER_ROWS, MAX_ROWS, Worksheet, check_size

# Of separators that fit equally well the first wins: a comma or a space is the likeliest to stand within cells.
SEPARATORS = "\t;,| "
_SAVE_AS_UTF_8 = 'Save it as .xlsx or as "CSV UTF-8".'
_SAME_IN_CODE_PAGES = str.maketrans("", "", "°µ±\xa0")
_FORMULA = re.compile(r"'*(?:[=@]|[-+](?![\d.,]*$))")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE | re.MULTILINE)  # Excel's convention


def shielded(text: str) -> str:
    """The text, with an apostrophe in front if a spreadsheet would run it as a formula (CSV injection)."""
    return "'" + text if _FORMULA.match(text) else text


def unshielded(text: str) -> str:
    """The text as it was before it was `shielded`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def delimited_text(rows: Iterable[Sequence[Any]], punctuation: regional.Punctuation, line_end: str = "\r\n") -> str:
    """Rows of numbers, results, text and None, as a spreadsheet with this punctuation reads them."""

    def written(cell: Any) -> str:
        if cell is None or isinstance(cell, str):
            return shielded(cell or "")
        if isinstance(cell, Qualified):
            return shielded(punctuation.numbers(str(cell)))
        return punctuation.numbers(number_text(cell))

    lines = io.StringIO()
    writer = csv.writer(lines, delimiter=punctuation.separator, lineterminator=line_end)
    writer.writerows(map(written, row) for row in rows)
    return lines.getvalue()


def read_delimited(data: bytes) -> Worksheet:
    """The cells of a text file, all as text."""
    text, encoding = _decode(data)
    separator = _detect_separator(text)
    rows = _split_rows(text, separator)
    if "'" in text:
        rows = [[unshielded(cell) for cell in row] for row in rows]
    is_certain = encoding.startswith("utf") or text.translate(_SAME_IN_CODE_PAGES).isascii()
    remarks = () if is_certain else (f"Its text was read as {encoding}. Are any letters wrong? {_SAVE_AS_UTF_8}",)
    return Worksheet("", rows, separator, remarks=remarks)


def _decode(data: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    from charset_normalizer import from_bytes

    own = codecs.lookup(regional.code_page()).name.replace("-", "_")
    candidates = from_bytes(data, cp_isolation=["utf_8", "utf_16", own, "cp1252"], threshold=1.0)
    # In a short file the library ranks "â‰¤" above "≤", and the Western "Sýcaklýk" above the Turkish "Sıcaklık".
    best = max(
        candidates,
        key=lambda each: (each.encoding == "utf_8" and not str(each).isascii(), own in each.could_be_from_charset),
        default=None,
    )
    if best is None or "\0" in str(best):
        raise SoftCombiError("It is neither a workbook nor text in a known encoding.", _SAVE_AS_UTF_8)
    return str(best).lstrip("\ufeff"), own if own in best.could_be_from_charset else best.encoding


def _detect_separator(text: str) -> str:
    if declared := _SEPARATOR_LINE.match(text):
        return declared[1]
    start = text[:100_000]
    separators = SEPARATORS.replace(",", "") if _has_only_decimal_commas(start) else SEPARATORS
    return max(separators, key=lambda separator: _longest_table(start, separator))


def _has_only_decimal_commas(text: str) -> bool:
    """As in a file of one column, with 12,5 under "Yield" or "Yield, %". Nothing is quoted there."""
    has_numbers = False
    for line in text.splitlines():
        if re.search(r",\S", line):
            parsed = parse_text(line)
            if parsed.fault or parsed.group == "," or "," in parsed.unit or not re.search(r",\d", line):
                return False
            has_numbers = True
    return has_numbers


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
