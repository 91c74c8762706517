"""What loading a sheet would do, to be looked at before anything is stored."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd

from softcombi_gui.design.notation import recipe_text
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.changes import Additions, Changes
from softcombi_gui.experiments.history import History
from softcombi_gui.experiments.results import as_result
from softcombi_gui.sheets.cells import cell_text
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.questions import Question
from softcombi_gui.sheets.table import SheetTable
from softcombi_gui.wording import counted, listed

SHOWN = 10  # questions in one message
_NOTHING = (None, "", "pending")
Hint: TypeAlias = Callable[[Question], str]  # how to answer it from where the user is


def python_hint(question: Question) -> str:
    """How a script answers a question."""
    if question.suggested:
        likely = f"The likely answer is answers={{{question.key!r}: {question.suggested!r}}}"
        others = [repr(answer) for answer in list(question.choices)[:5] if answer != question.suggested]
        accept = " accept=True takes it as written." if question.is_doubt else ""
        return f"{likely}{'; others are ' + listed(others) if others else ''}.{accept}"
    if question.is_doubt:
        return "accept=True confirms it."
    answers = " or ".join(map(repr, list(question.choices)[:4])) or question.typed
    return f"Or pass answers={{{question.key!r}: {answers}}}." if answers else "Or pass columns={header: name}."


def raise_questions(questions: list[Question], hint: Hint, source: str) -> None:
    """Raise one error that tells the first questions, if there are any."""
    told = [f"{question} {hint(question)}".strip() for question in questions[:SHOWN]]
    if len(questions) > SHOWN:
        told.append(f"There are at least {len(questions) - SHOWN:,} more questions.")
    if len(told) == 1:
        raise SoftCombiError(f"{told[0]} Nothing was loaded.", place=source)
    if told:
        cause = "\n  ".join(["Some things are in question.", *told])
        raise SoftCombiError(f"{cause}\nNothing was loaded.", place=source)


def _outcome_text(design: Design, added: Additions, row: int) -> str:
    assert added.responses is not None and added.below_detection is not None and added.states is not None
    told = [] if added.states[row] == "measured" else [added.states[row]]
    for response, value, below in zip(design.responses, added.responses[row], added.below_detection[row], strict=True):
        detail = added.details[response.name][row] if response.name in added.details else None
        if (result := as_result(response.grade_names, value, below, detail)) is not None:
            told.append(f"{response.name} {cell_text(result)}")
    return ", ".join(told)


@dataclass(frozen=True, eq=False)
class MappedTable:
    """A table, and what each of its columns is read as."""

    table: SheetTable
    matches: list[ColumnMatch]
    prefix: str  # of the keys of its questions


@dataclass(frozen=True, eq=False)
class ImportPlan:
    """What an import would change, and what it asks. While there are questions, `changes` is only a preview."""

    history: History
    source: str  # the file, if there is one
    worksheets: list[str]  # all that the file has
    mapped: list[MappedTable]  # those that are read
    targets: list[str]  # what a column can be read as
    changes: Changes
    questions: list[Question]
    remarks: list[str]

    def settled(self, hint: Hint = python_hint) -> Changes:
        """The changes, once nothing is in question."""
        raise_questions(self.questions, hint, self.source)
        return self.changes

    @property
    def summary(self) -> str:
        updates = self.changes.updates
        added = self.changes.additions
        results = [update for update in updates if update.kind == "response"]
        kinds = Counter(update.kind for update in updates if update.kind != "state")
        states = Counter(update.new for update in updates if update.kind == "state" and update.old != update.new)
        new = Counter(() if added is None or added.states is None else added.states.tolist())
        parts = [
            (count := len({update.id for update in results if update.old is None}), counted(count, "result")),
            *((count, f"{count:,} {state}") for state, count in states.items()),
            (count := sum(update.old is not None for update in results), counted(count, "corrected value")),
            (kinds["factor"], f"{counted(kinds['factor'], 'amount')} as made"),
            *((count, counted(count, f"new {state} experiment")) for state, count in new.items()),
            (kinds["covariate"], counted(kinds["covariate"], "covariate value")),
            (kinds["note"], counted(kinds["note"], "note")),
            (kinds["excluded"], counted(kinds["excluded"], "exclusion")),
            (self.changes.design is not None, "an addition to the design"),
        ]
        return ", ".join(text for count, text in parts if count) or "Nothing new"

    def change_frame(self, only_corrections: bool = False) -> pd.DataFrame:
        """Every change as text, with those that replace a value first."""
        design = self.history.design
        added = self.changes.additions
        rows = [
            (experiment, name or kind, cell_text(old), cell_text(new))
            for experiment, kind, name, old, new in self.changes.updates
            if old != new and (old not in _NOTHING or not only_corrections)
        ]
        rows.sort(key=lambda row: row[2] in _NOTHING)
        if added and not only_corrections:
            rows += [
                ("new", recipe_text(design, recipe), "", _outcome_text(design, added, row))
                for row, recipe in enumerate(added.recipes)
            ]
        return pd.DataFrame(rows, columns=["id", "what", "was", "becomes"])

    def mapping_frame(self) -> pd.DataFrame:
        rows = [
            (one.table.name, match.letter, match.header, match.name if match.name in self.targets else match.part_of)
            for one in self.mapped
            for match in one.matches
            if match.header
        ]
        frame = pd.DataFrame(rows, columns=["worksheet", "column", "header", "read as"])
        return frame.drop_duplicates(["header", "read as", "column"]).iloc[:, int(len(self.mapped) < 2) :]
