"""The options of an import, the questions that it asks, and the context that collects them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_cell_to_rowcol

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.formats.worksheet import column_letters
from softcombi_gui.sheets.importing.options import ImportOptions
from softcombi_gui.sheets.table import SheetTable

KEEP = "keep"
SKIP = "skip"
BLANK = "blank"
MOST_OF_A_KIND = 100  # the rest are asked once these are answered
_ADDRESS = re.compile(r"([A-Z]{1,3}[1-9]\d*)(\+?)")


@dataclass(frozen=True)
class Question:
    """A doubt that the user must settle before anything is loaded.

    The key is a cell (C5), a cell and those like it in its column (C5+), a column (C), or a word.
    """

    key: str
    place: str
    cause: str
    remedy: str
    choices: Mapping[str, str] = field(default_factory=dict)  # an answer -> what it means
    typed: str = ""  # what may be typed instead of a choice, such as "a value"

    @property
    def is_about_cell(self) -> bool:
        return SKIP in self.choices

    @property
    def is_doubt(self) -> bool:
        """Whether it is about a cell that `ImportOptions.accept` would take as written."""
        return self.is_about_cell and KEEP in self.choices

    def __str__(self) -> str:
        return str(SoftCombiError(self.cause, self.remedy, self.place))


@dataclass(eq=False)
class ImportContext:
    """A table being read, with the answers given for its cells, and the questions and remarks that it raises."""

    table: SheetTable
    options: ImportOptions
    prefix: str = ""  # sets the worksheet's cells apart, where there are several
    questions: list[Question] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # columns that hold something, but nothing that the design knows
    unreadable_rows: set[int] = field(default_factory=set)  # numbers of the rows with a cell that could not be read
    has_open_column: bool = False  # whether a whole column is in question

    def __post_init__(self) -> None:
        for key, answer in self.options.answers.items():
            if answer != KEEP and key.startswith(self.prefix) and (cell := _ADDRESS.fullmatch(key[len(self.prefix) :])):
                row, column = xl_cell_to_rowcol(cell[1])
                self._amend(row, column, bool(cell[2]), answer)

    def _amend(self, row: int, column: int, and_alike: bool, answer: Any) -> None:
        table = self.table
        chosen = table.rows == row + 1
        if column >= len(table.columns) or not chosen.any():
            return
        if and_alike:
            texts = np.array(table.texts(column), object)
            chosen = texts == texts[chosen][0]
        if answer == SKIP:
            self.table = table.only(~chosen)
        else:
            cells = table.columns[column].astype(object)
            cells[chosen] = "" if answer == BLANK else answer
            self.table = replace(table, columns=[*table.columns[:column], cells, *table.columns[column + 1 :]])

    def column_key(self, column: int) -> str:
        return self.prefix + column_letters(column)

    def column_place(self, column: int) -> str:
        return f"column {self.column_key(column)} ({self.table.headers[column]})"

    def cell_place(self, column: int, row: int) -> str:
        if (frame := self.table.frame) is not None:
            label = frame["id"].iloc[self.table.rows[row] - 2] if list(frame.columns).count("id") == 1 else None
            label = label if isinstance(label, str) and label else f"row {frame.index[self.table.rows[row] - 2]}"
            return f"{label}, {self.table.headers[column]}"
        return f"cell {self.column_key(column)}{self.table.rows[row]} ({self.table.headers[column]})"

    def ask(self, question: Question) -> str | None:
        """The answer, or None while the question is open."""
        answer = self.options.answer(question.key)
        if answer is not None and (answer in question.choices or question.typed):
            return answer
        self.questions.append(question)
        self.has_open_column = True
        return None

    def doubt(self, column: int, causes: Iterable[tuple[Any, str]], remedy: str, **choices: str) -> None:
        """Question cells of a column, given as (row, cause), that can be taken as they are if that is meant."""
        if self.options.accept:
            return
        asked = (
            self._about(column, row, cause, remedy, {KEEP: "Take it as written"} | choices) for row, cause in causes
        )
        unanswered = (question for question in asked if self.options.answers.get(question.key) != KEEP)
        self.questions += [question for _, question in zip(range(MOST_OF_A_KIND), unanswered, strict=False)]

    def refuse(self, column: int, rows: list[int], cause: str, remedy: str, choices: Mapping[str, str]) -> None:
        """Question, as one, equal cells of a column that cannot be taken as they are."""
        self.unreadable_rows.update(self.table.rows[rows].tolist())
        question = self._about(column, rows[0], cause, remedy, choices)
        if len(rows) > 1:
            place = f"{question.place} and {len(rows) - 1} more like it"
            question = replace(question, key=question.key + "+", place=place)
        self.questions.append(question)

    def _about(self, column: int, row: int, cause: str, remedy: str, choices: Mapping[str, str]) -> Question:
        key = f"{self.column_key(column)}{self.table.rows[row]}"
        return Question(
            key, self.cell_place(column, row), cause, remedy, {**choices, SKIP: "Leave the row out"}, "a value"
        )
