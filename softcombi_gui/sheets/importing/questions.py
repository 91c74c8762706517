"""The questions that an import asks, and the answers that many of them share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.numerals import parse_text
from softcombi_gui.wording import listed

KEEP = "keep"
SKIP = "skip"
BLANK = "blank"
ADD = "add"
ALL = "all"
EACH = "each"
LIKELY = "likely"


@dataclass(frozen=True)
class Question:
    """A doubt that the user must settle before anything is loaded.

    The key is a cell (C5), a cell and those equal to it in its column (C5+), a column (C), a kind of doubt with the
    column whose cells share it (empty C), or a word.
    """

    key: str
    place: str
    cause: str
    remedy: str
    choices: Mapping[str, str] = field(default_factory=dict)  # an answer -> what it means
    typed: str = ""  # what may be typed instead of a choice, such as "a value"
    suggested: str = ""  # the likely answer, if there is one
    cells: Mapping[str, Any] = field(default_factory=dict)  # for a shared doubt: each cell's key -> its likely value

    @property
    def is_about_cell(self) -> bool:
        return SKIP in self.choices

    @property
    def is_doubt(self) -> bool:
        """Whether it is about cells that `ImportOptions.accept` would take as written."""
        return self.is_about_cell and KEEP in self.choices

    def __str__(self) -> str:
        return str(SoftCombiError(self.cause, self.remedy, self.place))


class Doubt(NamedTuple):
    """One cell in question, by its place in the table."""

    row: Any  # an int, be it NumPy's
    column: int
    cause: str
    likely: Any = None  # the value that was probably meant


def worksheet_question(names: list[str], suggested: str = "") -> Question:
    """Which to read, of several worksheets that have the same columns."""
    choices = {name: f"Only {name}" for name in names} | {ALL: "All of them"}
    cause = f"{len(names)} worksheets fit, with different results: {listed(names)}."
    return Question("worksheet", "", cause, "Say which to read.", choices, suggested=suggested)


def decimal_question(place: str, text: str) -> Question:
    """Which decimal mark a sheet uses, asked about one of its numbers such as 1,234."""
    parsed = parse_text(text)
    other = "." if parsed.either == "," else ","
    meanings = {parsed.either: f"It is {parsed.value:g}", other: f"It is {1000 * parsed.value:g}"}
    cause = f"'{text}' may be {parsed.value:g} or {1000 * parsed.value:g}, and nothing in the sheet tells which."
    return Question(
        "decimal", place, cause, "Say which decimal mark the sheet uses.", meanings, suggested=parsed.either
    )
