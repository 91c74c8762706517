"""What loading a sheet would do, to be looked at before anything is stored."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from softcombi_gui.design.notation import recipe_text
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.changes import Changes
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.cells import cell_text, response_cell
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.questions import Question
from softcombi_gui.sheets.table import SheetTable
from softcombi_gui.wording import counted

SHOWN = 10  # questions in one message
_NOTHING = (None, "", "pending")
Hint: TypeAlias = Callable[[Question], str]  # how to answer it from where the user is


def _in_python(question: Question) -> str:
    if question.is_doubt:
        return "accept=True confirms it."
    answers = " or ".join(map(repr, list(question.choices)[:4]))
    return f"Or pass answers={{{question.key!r}: {answers}}}." if answers else "Or pass columns={header: name}."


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

    def settled(self, hint: Hint = _in_python) -> Changes:
        """The changes, once nothing is in question."""
        if not self.questions:
            return self.changes
        told = [f"{question} {hint(question)}".strip() for question in self.questions[:SHOWN]]
        if len(self.questions) > SHOWN:
            told.append(f"There are at least {len(self.questions) - SHOWN:,} more questions.")
        cause = told[0] if len(told) == 1 else "\n  ".join(["Some things are in question.", *told])
        raise SoftCombiError(
            cause + "\n" * (len(told) > 1) + " " * (len(told) == 1) + "Nothing was loaded.", place=self.source
        )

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
        if (
            not only_corrections
            and added
            and added.responses is not None
            and added.below_detection is not None
            and added.states is not None
        ):
            for recipe, values, below, state in zip(
                added.recipes, added.responses, added.below_detection, added.states, strict=True
            ):
                told = [state] * (state != "measured") + [
                    f"{name} {cell_text(response_cell(value, low))}"
                    for name, value, low in zip(design.response_names, values, below, strict=True)
                    if not np.isnan(value)
                ]
                rows.append(("new", recipe_text(design, recipe), "", ", ".join(told)))
        return pd.DataFrame(rows, columns=["id", "what", "was", "becomes"])

    def mapping_frame(self) -> pd.DataFrame:
        rows = [
            (one.table.name, match.letter, match.header, match.name if match.name in self.targets else "")
            for one in self.mapped
            for match in one.matches
            if match.header
        ]
        frame = pd.DataFrame(rows, columns=["worksheet", "column", "header", "read as"])
        return frame.drop_duplicates(["header", "read as", "column"]).iloc[:, int(len(self.mapped) < 2) :]
