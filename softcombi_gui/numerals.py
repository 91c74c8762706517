"""The one parser of numbers as people type them: 12.5, 12,5, 1 234,5, 12.5 %, <0.1, ≥90, 70 ± 4, failed."""

import math
import re
from typing import NamedTuple

from softcombi_gui.regional import punctuation

BLANKS = {"", "-", "--", "–", "—", "?", "na", "n/a", "n.a.", "nan", "none", "null", "pending", "not measured", "tbd"}
FAILURES = {"failed", "fail", "failure"}
REMAINDERS = {"bal", "balance", "rest", "remainder"}
_SPACES = str.maketrans(
    {"\xa0": " ", "\u202f": " ", "\u2009": " ", "’": "'", "−": "-", "–": "-", "％": "%", "．": ".", "\u200b": ""}
)
_NUMBER = re.compile(
    r"'?(?:(?P<below><=?|≤)|(?P<above>>=?|≥))? *(?P<sign>[-+]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,]|[ '](?=\d{3}))*)(?P<power>[eE][-+]?\d+)?"
    r"(?: *%? *(?:±|\+/?-) *(?P<margin>[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?))? *(?P<unit>(?:[^\W\d]|[%°]).*)?"
)
_PLAIN = re.compile(r"\d*(?:(?P<mark>[.,])\d*)?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<group>[., '])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))(?P<mark>[.,])\d*)?")


class ParsedCell(NamedTuple):
    """What one cell or field says."""

    value: float = math.nan  # where `either` is set, with that mark read as the decimal mark
    either: str = ""  # the mark in a number such as 1,234, which may also set off thousands
    mark: str = ""  # what is certainly its decimal mark
    group: str = ""  # what certainly sets off its thousands
    unit: str = ""
    below: bool = False
    above: bool = False
    margin: str = ""  # as it is written after ±
    failed: bool = False
    remainder: bool = False  # as in "bal.": what the rest of a mixture leaves
    fault: str = ""  # why it is no number

    @property
    def is_plain(self) -> bool:
        """Whether it is a number and nothing more. 1.250 is one, but 1,250 could be either of two."""
        return not (
            math.isnan(self.value) or self.unit or self.below or self.above or self.margin or self.either == ","
        )


def is_blank(text: str) -> bool:
    """Whether it stands for an empty cell. "NA" does, but Na is sodium."""
    return text != "Na" and text.casefold() in BLANKS


def parse_text(text: str) -> ParsedCell:
    """Never raises: text that is no number has a `fault`."""
    text = text.translate(_SPACES).strip()
    if text.casefold() in BLANKS:
        return ParsedCell()
    if text.casefold().strip(".!") in FAILURES:
        return ParsedCell(failed=True)
    if text.casefold().strip(".") in REMAINDERS:
        return ParsedCell(remainder=True)
    number = _NUMBER.fullmatch(text) if len(text) < 100 else None
    digits = number["digits"] if number else "none"
    plain = _PLAIN.fullmatch(digits)
    grouped = _GROUPED.fullmatch(digits)
    margin = (number["margin"] or "") if number else ""
    if not number or not (form := plain or grouped) or (margin and parse_text(margin).fault):
        return ParsedCell(fault=f"'{text[:60]}' is not a number.")
    mark = form["mark"] or ""
    group = "" if plain else form["group"]
    value = float(number["sign"] + digits.replace(group, "").replace(",", ".") + (number["power"] or ""))
    if math.isinf(value):
        return ParsedCell(fault=f"'{text}' is too large.")
    either = mark if plain and grouped and not number["power"] else ""
    unit = number["unit"] or "%" * ("%" in text)
    return ParsedCell(
        value, either, "" if either else mark, group, unit, bool(number["below"]), bool(number["above"]), margin
    )


def with_point(text: str) -> str:
    """The text with a decimal point for its decimal comma. What is no plain number is left for a check to refuse.

    1,125 is a plain number only on a system whose decimal mark is the comma.
    """
    text = text.replace("−", "-")
    parsed = parse_text(text)
    if parsed.either == "," == punctuation().decimal_mark:
        parsed = parsed._replace(either="", mark=",")
    if parsed.is_plain and parsed.mark == "," and not parsed.group:
        return text.replace(",", ".")
    return text


def parse_numbers(text: str) -> list[float]:
    """The numbers among the words of a text, such as "300 to 500 °C, step 10"."""
    words = (parse_text(word.rstrip(",;")) for word in re.sub(r"(?<=\d)[-–](?=[\d.])", " ", text).split())
    return [word.value for word in words if not math.isnan(word.value)]
