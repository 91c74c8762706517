"""Working out a new campaign from a spreadsheet: the suggested design, and the import of the rows into it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from softcombi_gui.design.files import sound_design
from softcombi_gui.design.problems import DesignError
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.changes import Changes
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.formats.worksheet import Sheet, column_letters
from softcombi_gui.sheets.importing.options import ImportOptions
from softcombi_gui.sheets.importing.plan import Hint, ImportPlan, python_hint, raise_questions
from softcombi_gui.sheets.importing.planning import Importer
from softcombi_gui.sheets.importing.questions import KEEP, SKIP, Question
from softcombi_gui.sheets.profiling.profiles import clean_name
from softcombi_gui.sheets.reading import read_sheet
from softcombi_gui.sheets.suggesting.describing import column_text, group_lines
from softcombi_gui.sheets.suggesting.options import SheetOptions
from softcombi_gui.sheets.suggesting.suggestion import DesignSuggestion, suggest_design
from softcombi_gui.sheets.suggesting.tables import choose_tables, joined
from softcombi_gui.sheets.table import SheetTable, frame_table

MOST_ROUNDS = 10  # of questions that follow from the answers to others
SheetSource: TypeAlias = str | PathLike[str] | pd.DataFrame


@dataclass(frozen=True, eq=False)
class CampaignSuggestion:
    """The campaign that a sheet would become. Nothing is stored yet."""

    source: str  # the file, if there is one
    worksheets: list[str]  # all that the file has
    suggestion: DesignSuggestion
    plan: ImportPlan | None  # None while there is a `problem`
    problem: SoftCombiError | None
    questions: list[Question]  # those that are open
    assumed: list[Question]  # those that were given their suggested answer

    @property
    def design(self) -> Design | None:
        return self.plan.history.design if self.plan else self.suggestion.design

    def column_frame(self) -> pd.DataFrame:
        """A row for each column: its letter, header and role, and what was found in it."""
        rows = [
            (column_letters(one.column), one.header, one.role, column_text(self.design, one))
            for one in self.suggestion.columns
        ]
        return pd.DataFrame(rows, columns=["column", "header", "role", "found"])

    @property
    def remarks(self) -> list[str]:
        """The compounds in sentences, and what the import has to tell."""
        groups = group_lines(self.design) if self.design else ()
        return [*self.suggestion.remarks, *groups, *(self.plan.remarks if self.plan else ())]

    def settled(self, hint: Hint = python_hint) -> tuple[Design, Changes]:
        """The design and its first experiments, once nothing is in question."""
        if self.problem or not self.plan:
            raise self.problem or SoftCombiError("There is no design.")
        raise_questions(self.questions, hint, self.source)
        return self.plan.history.design, replace(self.plan.changes, basis=None, design=None)


def suggest_campaign(source: SheetSource, options: SheetOptions, sheet: Sheet | None = None) -> CampaignSuggestion:
    """`sheet` is the file's content, if it has been read already."""
    if not isinstance(source, str | PathLike):
        return _suggest([frame_table(source)], [], options, None, "")
    sheet = sheet or read_sheet(source)
    try:
        tables, question = choose_tables(sheet, options)
        return _suggest(tables, [question] if question else [], options, sheet, str(source))
    except SoftCombiError as error:
        raise _placed(error, str(source)) from None


def _suggest(
    tables: list[SheetTable], asked: list[Question], options: SheetOptions, sheet: Sheet | None, source: str
) -> CampaignSuggestion:
    if not len(tables[0].columns) or not any(map(len, tables)):
        raise SoftCombiError(
            "The table is empty.", "Give it a column for each factor and result, and a row for each run."
        )
    worksheets = [one.name for one in sheet.worksheets if one.rows] if sheet else []
    suggestion = suggest_design(joined(tables), options, clean_name(Path(source).stem))
    asked = [*asked, *suggestion.questions]
    try:
        if suggestion.problem or not suggestion.design:
            raise suggestion.problem or SoftCombiError("There is no design.")
        plan, assumed = _plan(tables, suggestion, sound_design(suggestion.design), asked, options, sheet)
    except SoftCombiError as error:
        return CampaignSuggestion(source, worksheets, suggestion, None, _placed(error, source), [], [])
    plan = replace(plan, source=source, changes=replace(plan.changes, source=Path(source).name))
    if options.accept:
        return CampaignSuggestion(source, worksheets, suggestion, plan, None, plan.questions, [*asked, *assumed])
    return CampaignSuggestion(source, worksheets, suggestion, plan, None, [*asked, *plan.questions], [])


def _plan(
    tables: list[SheetTable],
    suggestion: DesignSuggestion,
    design: Design,
    asked: list[Question],
    options: SheetOptions,
    sheet: Sheet | None,
) -> tuple[ImportPlan, list[Question]]:
    """The import into the empty campaign and, with `accept`, the questions that were given their suggested answer."""
    answers = {question.key: question.suggested for question in asked} | dict(options.answers)
    columns = {one.label: one.name for one in suggestion.columns if not one.part_of}
    assumed: dict[str, Question] = {}
    for _ in range(MOST_ROUNDS):
        import_options = ImportOptions(
            worksheets=[table.name for table in tables], columns=columns, decimal=options.decimal, answers=answers
        )
        importer = Importer(History.of(design), import_options, history_under=lambda one: History.of(sound_design(one)))
        plan = importer.plan_tables(tables, sheet)
        likely = [
            one
            for one in _with_suggestions(plan.questions)
            if one.key not in options.answers and answers.get(one.key) != one.suggested
        ]
        if not (options.accept and likely):
            break
        assumed |= {question.key: question for question in likely}
        answers |= {question.key: question.suggested for question in likely}
    return plan, list(assumed.values())


def _with_suggestions(questions: list[Question]) -> Iterator[Question]:
    """Where no answer is likelier than another, a cell is taken as written, or else its row is left out."""
    for question in questions:
        fallbacks = [answer for answer in (KEEP, SKIP) if answer in question.choices] or list(question.choices)
        suggested = question.suggested or next(iter(fallbacks), "")
        if suggested:
            yield replace(question, suggested=suggested)


def _placed(error: SoftCombiError, source: str) -> SoftCombiError:
    """The error, placed in the sheet: a suggested design has no lines that the user could look at."""
    place = error.problems[0].item if isinstance(error, DesignError) else error.place
    return SoftCombiError(error.cause, error.remedy, ", ".join(filter(None, [source, place])))
