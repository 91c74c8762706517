"""What the steps of an import share: the table with the user's answers in it, and the questions that they raise."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_cell_to_rowcol

from softcombi_gui.arrays import Flags
from softcombi_gui.design.tree import Design
from softcombi_gui.sheets.formats.worksheet import column_letters, text_of
from softcombi_gui.sheets.importing.options import ImportOptions
from softcombi_gui.sheets.importing.questions import ADD, BLANK, EACH, KEEP, LIKELY, SKIP, Doubt, Question
from softcombi_gui.sheets.table import SheetTable

MOST_OF_A_KIND = 100  # when each cell is asked about, the rest follow once these are answered
GROUPED_FROM = 3  # so many questions of one kind become one
_ADDRESS = re.compile(r"([A-Z]{1,3}[1-9]\d*)(\+?)")
_LEAVE_OUT = "Leave the row out"


@dataclass(eq=False)
class ImportContext:
    """A table being read, with the answers given for its cells, and the questions and remarks that it raises."""

    table: SheetTable
    options: ImportOptions
    prefix: str = ""  # sets the worksheet's cells apart, where there are several
    can_extend: bool = False  # whether the design may be added to
    questions: list[Question] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    extensions: list[Callable[[Design], Design]] = field(default_factory=list)  # that the user has asked for
    unread: list[str] = field(default_factory=list)  # columns that hold something, but nothing that the design knows
    unreadable_rows: set[int] = field(default_factory=set)  # numbers of the rows with a cell that could not be read
    has_open_column: bool = False  # whether a whole column is in question
    _answers: dict[tuple[int, int], Any] = field(default_factory=dict)  # by the row's number and the column
    _skipped: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        """Write the answers for cells into the table."""
        cells = [
            (cell, answer)
            for key, answer in self.options.answers.items()
            if key.startswith(self.prefix) and (cell := _ADDRESS.fullmatch(key[len(self.prefix) :]))
        ]
        table = self.table
        rows = {number: row for row, number in enumerate(table.rows.tolist())} if cells else {}
        amended: dict[int, Any] = {}
        for cell, answer in cells:
            index, column = xl_cell_to_rowcol(cell[1])
            if column >= len(table.columns) or index + 1 not in rows:
                continue
            chosen = [rows[index + 1]]
            if cell[2]:
                texts = table.texts(column)
                chosen = [row for row, text in enumerate(texts) if text == texts[chosen[0]]]
            self._answers |= {(number, column): answer for number in table.rows[chosen].tolist()}
            if answer == SKIP:
                self._skipped.update(table.rows[chosen].tolist())
            elif answer not in (KEEP, ADD):
                if column not in amended:
                    amended[column] = table.columns[column].astype(object)
                amended[column][chosen] = "" if answer == BLANK else answer
        self.table = replace(table, columns=[amended.get(at, values) for at, values in enumerate(table.columns)])

    @property
    def skipped(self) -> Flags:
        """The rows that the user has left out, and those into which a cell that was left out is filled down."""
        skipped = np.isin(self.table.rows, list(self._skipped))
        for column in self.table.written_in if self._skipped else ():
            skipped |= [self.answer_for(column, row) == SKIP for row in range(len(skipped))]
        return skipped

    def answer_for(self, column: int, row: int) -> Any:
        """What the user has said of this cell, or None."""
        return self._answers.get(self.table.address(column, row)) if self._answers else None

    def column_key(self, column: int) -> str:
        return self.prefix + column_letters(self.table.source(column))

    def column_place(self, column: int) -> str:
        return f"column {self.column_key(column)} ({self.table.headers[self.table.source(column)]})"

    def cell_key(self, column: int, row: int) -> str:
        number, source = self.table.address(column, row)
        return f"{self.prefix}{column_letters(source)}{number}"

    def cell_place(self, column: int, row: int) -> str:
        header = self.table.headers[self.table.source(column, row)]
        if (frame := self.table.frame) is not None:
            label = frame["id"].iloc[self.table.rows[row] - 2] if list(frame.columns).count("id") == 1 else None
            label = label if isinstance(label, str) and label else f"row {frame.index[self.table.rows[row] - 2]}"
            return f"{label}, {header}"
        return f"cell {self.cell_key(column, row)} ({header})"

    def ask(self, question: Question, accepted: str | None = None) -> str | None:
        """The answer, or None while the question is open. `accepted` is the answer that `accept` stands for."""
        answer = self.options.answer(question.key)
        if answer is not None and (answer in question.choices or question.typed):
            return answer
        if accepted and self.options.accept:
            return accepted
        self.questions.append(question)
        self.has_open_column = True
        return None

    def doubt(
        self, kind: str, doubts: Iterable[Doubt], remedy: str, suggested: str = "", key: str = "", **meanings: str
    ) -> None:
        """Question cells that can be taken as they are, if that is meant. Several are one question.

        Its key is `kind` and the column, unless one is given. `meanings` are further answers.
        """
        if self.options.accept and not self.options.answers:
            return
        choices = {KEEP: "Take it as written"} | meanings
        unanswered = []
        for doubt in doubts:
            answer = self.answer_for(doubt.column, doubt.row)
            if answer is None and self.table.rows[doubt.row] not in self._skipped:
                unanswered.append(doubt)
            elif answer not in (None, KEEP, BLANK, SKIP) and not self.options.accept:  # the answer is doubtful too
                self.questions.append(self._about(doubt, remedy, choices, suggested))
        if unanswered:
            unanswered = list({self.table.address(one.column, one.row): one for one in unanswered}.values())
            key = key or f"{kind} {self.column_key(unanswered[0].column)}"
            if not self.options.accept or self.options.answer(key):
                self._ask_together(key, [[doubt] for doubt in unanswered], remedy, choices, suggested)

    def refuse(
        self, kind: str, alike: Iterable[list[Doubt]], remedy: str, choices: Mapping[str, str], suggested: str = ""
    ) -> None:
        """Question cells that cannot be taken as they are. Each list of `alike` has equal cells of one column."""
        groups = [[one for one in cells if self.table.rows[one.row] not in self._skipped] for cells in alike]
        groups = [cells for cells in groups if cells]
        self.unreadable_rows.update(self.table.rows[one.row] for cells in groups for one in cells)
        if groups:
            self._ask_together(f"{kind} {self.column_key(groups[0][0].column)}", groups, remedy, choices, suggested)

    def _ask_together(
        self, key: str, groups: list[list[Doubt]], remedy: str, choices: Mapping[str, str], suggested: str
    ) -> None:
        first = groups[0][0]
        answer = self.options.answer(key)
        if answer == EACH or (answer is None and len(groups) < GROUPED_FROM):
            for cells in groups[:MOST_OF_A_KIND]:
                self.questions.append(self._about(cells[0], remedy, choices, suggested, len(cells) - 1))
            return
        likely = {self.cell_key(one.column, one.row): one.likely for cells in groups for one in cells}
        if None not in likely.values():
            choices = {LIKELY: f"Take the likely value of each: {text_of(first.likely)} for the first", **choices}
            suggested = suggested or LIKELY
        choices = {**choices, SKIP: "Leave these rows out", EACH: "Ask about each"}
        place = f"{self.cell_place(first.column, first.row)} and {len(likely) - 1:,} more like it"
        self.questions.append(Question(key, place, first.cause, remedy, choices, "", suggested, likely))

    def _about(self, doubt: Doubt, remedy: str, choices: Mapping[str, str], suggested: str, more: int = 0) -> Question:
        key = self.cell_key(doubt.column, doubt.row)
        place = self.cell_place(doubt.column, doubt.row)
        if more:
            key += "+"
            place += f" and {more:,} more like it"
        if doubt.likely is not None:
            likely = text_of(doubt.likely)
            choices = {likely: f"It is {likely}", **choices}
            suggested = suggested or likely
        return Question(key, place, doubt.cause, remedy, {**choices, SKIP: _LEAVE_OUT}, "a value", suggested)


def cell_answers(questions: Iterable[Question], options: ImportOptions) -> dict[str, Any]:
    """What the answers to shared doubts say of each cell that has no answer of its own."""
    found: dict[str, Any] = {}
    for question in questions:
        if question.cells and (answer := options.answer(question.key)) in question.choices:
            found |= {key: likely if answer == LIKELY else answer for key, likely in question.cells.items()}
    return {key: answer for key, answer in found.items() if key not in options.answers}
