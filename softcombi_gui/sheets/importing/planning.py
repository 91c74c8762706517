"""The import pipeline: from a sheet, a DataFrame or typed cells to what they would change.

Each step returns its result and leaves its input alone. Its questions and remarks go to the `ImportContext`.

1. `Importer.tables` finds the tables in the file.
2. `match_columns` says what each column holds.
3. `read_entries` parses the cells.
4. `identify` looks up the ids.
5. `complete_new` and `complete_known` make the recipes whole, and `plausibility` questions likely slips.
6. `match_rows` finds the stored experiment of each row, and `keep_corrections` drops what is out of date.
7. `updates` and `additions` give the changes.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from softcombi_gui.design.tree import Choice, Design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.changes import Changes, Update
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.cells import cell_text
from softcombi_gui.sheets.formats.worksheet import Sheet, Worksheet, column_letters
from softcombi_gui.sheets.importing import plausibility
from softcombi_gui.sheets.importing.differences import additions, updates
from softcombi_gui.sheets.importing.entries import NEW, Entries, read_entries
from softcombi_gui.sheets.importing.fill_missing import complete_known, complete_new
from softcombi_gui.sheets.importing.headers import ColumnMatch, match_columns
from softcombi_gui.sheets.importing.identities import identify
from softcombi_gui.sheets.importing.match_rows import keep_corrections, match_rows, without_copies
from softcombi_gui.sheets.importing.options import ImportOptions
from softcombi_gui.sheets.importing.plan import ImportPlan, MappedTable
from softcombi_gui.sheets.importing.questions import MOST_OF_A_KIND, ImportContext, Question
from softcombi_gui.sheets.importing.vocabulary import Vocabulary
from softcombi_gui.sheets.reading import is_open_elsewhere, read_sheet, worksheet_named
from softcombi_gui.sheets.table import SheetTable, find_header, frame_table, table_under
from softcombi_gui.sheets.units import plain_unit
from softcombi_gui.wording import counted, listed

ALL = "all"


@dataclass(frozen=True, eq=False)
class Importer:
    """Plans imports into a history. The campaign's id, renames and corrections tell foreign and outdated sheets."""

    history: History
    options: ImportOptions = field(default_factory=ImportOptions)
    campaign_id: str = ""
    former_names: Mapping[str, str] = field(default_factory=dict)
    superseded: Collection[tuple[str, str, str]] = ()

    def plan_frame(self, frame: pd.DataFrame) -> ImportPlan:
        return self.plan_tables([frame_table(frame)])

    def plan_sheet(self, path: Path, sheet: Sheet | None = None) -> ImportPlan:
        """`sheet` is the file's content, if it has been read already."""
        sheet = sheet or read_sheet(path)
        try:
            plan = self.plan_tables(self.tables(sheet), sheet)
        except SoftCombiError as error:
            raise SoftCombiError(error.cause, error.remedy, ", ".join(filter(None, [str(path), error.place]))) from None
        if is_open_elsewhere(path):
            plan.remarks.append("The sheet seems to be open in another program. What is not saved there is not read.")
        return replace(plan, source=str(path), changes=replace(plan.changes, source=path.name))

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.history, self.former_names, self.options.columns)

    def tables(self, sheet: Sheet) -> list[SheetTable]:
        """The worksheets that were asked for, or else those whose headers fit the design best."""
        design = self.history.design
        vocabulary = self.vocabulary()
        options = self.options
        answer = options.worksheets if isinstance(options.worksheets, str) else options.answer("worksheet")
        named = [
            worksheet_named(sheet, name) for name in ([answer] if answer not in (None, ALL) else options.worksheets)
        ]
        shown = named or [one for one in sheet.worksheets if one.rows and not one.hidden] or sheet.worksheets
        rows = {one: options.header_row or find_header(one, lambda row: len(vocabulary.roles_in(row))) for one in shown}

        def fit(worksheet: Worksheet) -> int:
            roles = set(vocabulary.roles_in(worksheet.texts(rows[worksheet])))
            return bool(roles & {"id", "factor"}) * (1 + bool(roles & {"response", "state"}))

        best = max(map(fit, shown))
        chosen = named or [one for one in shown if fit(one) == best][: None if best == 2 else 1]
        words = {*self.history.ids.tolist()}
        words |= {option for factor in design.factors if isinstance(factor, Choice) for option in factor.option_names}
        units = {plain_unit(design.unit_of(name)) for name in [*design.columns, *design.response_names]} - {""}
        return [table_under(one, rows[one], words, units) for one in dict.fromkeys(chosen)]

    def plan_tables(self, tables: list[SheetTable], sheet: Sheet | None = None) -> ImportPlan:
        vocabulary = self.vocabulary()
        options = self.options
        self._check_options(tables)
        contexts = [ImportContext(table, options, f"{table.name}!" * (len(tables) > 1)) for table in tables]
        mapped = [
            MappedTable(context.table, match_columns(context, vocabulary), context.prefix) for context in contexts
        ]
        parts = [
            self._read(context, vocabulary, one.matches, sheet) for context, one in zip(contexts, mapped, strict=True)
        ]
        questions = [question for context in contexts for question in context.questions]
        remarks = [remark for context in contexts for remark in context.remarks]
        entries = parts[0]
        if len(parts) > 1:
            names = [table.name for table in tables]
            entries, agree = without_copies(parts)
            remarks.insert(0, f"Read the worksheets {listed(names)}. A row that stands in several counts once.")
            if not (agree or options.worksheets or options.answer("worksheet")):
                choices = {name: f"Only {name}" for name in names} | {ALL: "All of them"}
                cause = f"{len(names)} worksheets fit the design, with different results: {listed(names)}."
                questions = [Question("worksheet", "", cause, "Say which to read.", choices)]
        changes, change_remarks = self._changes(entries)
        return ImportPlan(
            self.history,
            "",
            [one.name for one in sheet.worksheets if one.rows] if sheet else [],
            mapped,
            vocabulary.targets,
            changes,
            list({question.key: question for question in reversed(questions)}.values())[::-1],
            list(dict.fromkeys(remarks + change_remarks)),
        )

    def _check_options(self, tables: list[SheetTable]) -> None:
        options = self.options
        factors = self.history.design.columns
        headers = [header for table in tables for header in table.headers]
        for header in options.columns:
            if header not in headers and header not in map(
                column_letters, range(max(len(one.headers) for one in tables))
            ):
                raise SoftCombiError(f"There is no column '{header}'.", suggest(header, filter(None, headers)))
        for name in options.values:
            if name not in factors:
                raise SoftCombiError(f"The design has no factor '{name}'.", suggest(name, factors))
        if options.answer("decimal") not in (None, ".", ","):
            raise SoftCombiError(f"'{options.answer('decimal')}' is not a decimal mark.", "Give '.' or ','.")

    def _read(
        self, context: ImportContext, vocabulary: Vocabulary, mapping: list[ColumnMatch], sheet: Sheet | None
    ) -> Entries:
        """The rows that say something, with whole recipes."""
        history = self.history
        matches = {match.name: match for match in mapping if match.name}
        if not self._check_columns(context, vocabulary, matches, sheet is not None):
            context.table = context.table.only(slice(0))
        entries = read_entries(context, history, vocabulary, matches)
        if "id" in matches:
            is_ours = sheet.campaign_id == self.campaign_id if sheet and sheet.campaign_id else None
            identified = identify(context, history, entries, matches, is_ours)
            if isinstance(identified, Question):
                context.questions = [identified]  # the others are moot if the sheet is another campaign's
                return entries.rows(slice(0))
            entries = replace(entries, experiments=identified)
        entries, new = complete_new(context, history.design, entries, matches)
        plausibility.question_recipes(context, history, entries, matches)
        plausibility.question_results(context, history, entries, matches)
        if sheet:
            plausibility.question_fractions(context, history, entries, matches)
        if self.superseded:
            plausibility.question_old_copy(context, history, entries, matches, self.superseded)
        has_results = any(name in matches for name in history.design.response_names)
        entries = complete_known(context, history, entries, has_results)
        return entries.rows((entries.experiments >= 0) | new)

    def _check_columns(
        self, context: ImportContext, vocabulary: Vocabulary, matches: dict[str, ColumnMatch], is_file: bool
    ) -> bool:
        """Question a table that lacks the columns that an import needs. Returns whether its cells can be read."""
        table = context.table
        design = self.history.design
        roles = {vocabulary.roles[name] for name in matches}
        if table.passed_over:
            context.remarks.append(
                f"Passed over as totals or remarks: row {listed(list(map(str, table.passed_over)))}."
            )
        for number in [number for number in table.overfull if number in table.rows][:MOST_OF_A_KIND]:
            cause = f"It has more cells than the header, as when a number or a note holds '{table.separator}'."
            remedy = "Put quotation marks around that cell, or save the sheet as .xlsx."
            context.ask(Question(f"A{number}", f"row {number}", cause, remedy, {"skip": "Leave the row out"}))
        if context.questions or not (len(table) or is_file):
            return not context.questions
        found = f"Its headers are: {listed([header for header in table.headers if header]) or 'none'}."
        lacking = [name for name in design.response_names if name not in matches]
        if not roles & {"id", "factor"}:
            cause = f"No column holds the ids or the recipes. {found}"
            context.ask(Question("columns", "", cause, "Head a column 'id', or say what the columns hold."))
        elif "response" not in roles and (context.unread or (is_file and not roles & {"state", "note", "factor"})):
            cause = f"No column holds {' or '.join(lacking[:5])}. {found}"
            context.ask(Question("columns", "", cause, "Rename the column of results, or say which it is."))
        elif lacking and is_file:
            context.remarks.append(f"No column holds {listed(lacking)}.")
        return not context.questions

    def _is_outdated(self, update: Update) -> bool:
        """Whether it would bring back a replaced value. For a result or a failure, the user has been asked."""
        if update.kind == "response" or (update.kind == "state" and update.new != "measured"):
            return False
        return (update.id, update.name or update.kind, cell_text(update.new)) in self.superseded

    def _changes(self, entries: Entries) -> tuple[Changes, list[str]]:
        """What the rows change, and remarks on it."""
        history = self.history
        remarks = []
        targets = match_rows(history, entries, self.superseded)
        paired = targets >= 0
        new = entries.rows(targets == NEW)
        entries = keep_corrections(history, entries, targets, self.superseded)
        if replicates := list(dict.fromkeys(history.ids[new.experiments[new.experiments >= 0]])):
            remarks.append(f"Further rows with the same id are added as replicates: {listed(replicates)}.")
        if count := int((entries.has_values & (entries.states == "failed")).sum()):
            remarks.append(f"The numbers in {counted(count, 'failed row')} are kept, but not learnt from.")
        found = list(updates(history.rows(targets[paired]), entries.rows(paired)))
        if outdated := set() if self.options.accept else set(filter(self._is_outdated, found)):
            cells = listed([f"{update.name or update.kind} of {update.id}" for update in found if update in outdated])
            remarks.append(f"Changed in the campaign since the sheet was written, and left as stored: {cells}.")
            found = [update for update in found if update not in outdated]
        return Changes(found, additions(history, new), basis=history), remarks


def earlier_data(
    design: Design, source: str | PathLike[str] | pd.DataFrame, options: ImportOptions | None = None
) -> History:
    """The measured and failed rows of a sheet or a DataFrame, with no campaign."""
    options = options or ImportOptions()
    answers = {"campaign": "earlier", **options.answers}
    importer = Importer(History.of(design), options.model_copy(update={"answers": answers}))
    plan = importer.plan_frame(source) if isinstance(source, pd.DataFrame) else importer.plan_sheet(Path(source))
    added = plan.settled(lambda question: "").additions
    if added is None or added.states is None or added.below_detection is None or added.excluded is None:
        return History.of(design)
    history = History.of(design, added.recipes, added.responses)
    history = replace(history, states=added.states, below_detection=added.below_detection, excluded=added.excluded)
    return replace(history, covariates=added.covariates).rows(np.isin(added.states, ["measured", "failed"]))
