"""The import pipeline: from a sheet, a DataFrame or typed cells to what they would change.

Each step returns its result and leaves its input alone. Its questions and remarks go to the `ImportContext`.

1. `Importer.tables` finds the tables in the file.
2. `match_columns` says what each column holds. `gather_columns` and `fill_down` undo the laboratory's own layout.
3. `read_entries` parses the cells.
4. `identify` looks up the ids.
5. `complete_new` and `complete_known` make the recipes whole. `plausibility` and `replacing` question likely slips.
6. `join_curves` makes one experiment of the rows of one run.
7. `match_rows` finds the stored experiment of each row, and `keep_corrections` drops what is out of date.
8. `updates` and `additions` give the changes.

Steps 2 to 6 are in `table_steps`. If an answer holds for many cells, or adds to the design, all steps run again.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.changes import Changes, Update
from softcombi_gui.experiments.history import History
from softcombi_gui.numerals import parse_text
from softcombi_gui.sheets.cells import cell_text
from softcombi_gui.sheets.formats.worksheet import Sheet, Worksheet
from softcombi_gui.sheets.importing.context import ImportContext, cell_answers
from softcombi_gui.sheets.importing.differences import additions, updates
from softcombi_gui.sheets.importing.entries import NEW, Entries
from softcombi_gui.sheets.importing.match_rows import keep_corrections, match_rows, without_copies
from softcombi_gui.sheets.importing.options import ImportOptions
from softcombi_gui.sheets.importing.plan import ImportPlan
from softcombi_gui.sheets.importing.questions import ALL, KEEP, Question, worksheet_question
from softcombi_gui.sheets.importing.replacing import REPLICATES, replaced_results, replacement_question
from softcombi_gui.sheets.importing.table_steps import CampaignPast, map_table, read_table_entries
from softcombi_gui.sheets.importing.vocabulary import Vocabulary
from softcombi_gui.sheets.reading import is_open_elsewhere, read_sheet, worksheet_named
from softcombi_gui.sheets.table import SheetTable, find_header, frame_table, table_under
from softcombi_gui.sheets.units import plain_unit
from softcombi_gui.wording import counted, listed


@dataclass(frozen=True, eq=False)
class Importer:
    """Plans imports into a history."""

    history: History
    options: ImportOptions = field(default_factory=ImportOptions)
    past: CampaignPast = field(default_factory=CampaignPast)
    history_under: Callable[[Design], History] | None = None  # under a larger design; None if it cannot be added to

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
        return Vocabulary(self.history, self.past.former_names, self.options.columns)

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

        def header_score(row: list[str]) -> int:
            roles = vocabulary.roles_in(row)
            # The rows of a table of slots name more of the design's elements than its header does.
            is_data = set(roles) == {"factor"} and any(parse_text(text).is_plain for text in row)
            return 0 if is_data else len(roles)

        rows = {one: options.header_row or find_header(one, header_score) for one in shown}

        def fit(worksheet: Worksheet) -> int:
            roles = set(vocabulary.roles_in(worksheet.texts(rows[worksheet])))
            has_results = bool(roles & {"response", "state"})
            below = worksheet.texts(rows[worksheet] + 1)
            has_slots = has_results and "factor" in vocabulary.roles_in(below)
            return (bool(roles & {"id", "factor"}) or has_slots) * (1 + has_results)

        best = max(map(fit, shown))
        chosen = named or [one for one in shown if fit(one) == best][: None if best == 2 else 1]
        words = {*self.history.ids.tolist()}
        words |= {option for factor in design.factors if isinstance(factor, Choice) for option in factor.option_names}
        words |= {*design.columns, *(grade for response in design.responses for grade in response.grade_names)}
        units = {plain_unit(design.unit_of(name)) for name in [*design.columns, *design.response_names]} - {""}
        return [table_under(one, rows[one], words, units) for one in dict.fromkeys(chosen)]

    def plan_tables(self, tables: list[SheetTable], sheet: Sheet | None = None) -> ImportPlan:
        self._check_options(tables)
        importer = self
        while True:
            plan, design = importer._plan_once(tables, sheet)
            options = importer.options
            if design != importer.history.design and self.history_under:
                importer = replace(importer, history=self.history_under(design))
            elif answers := cell_answers(plan.questions, options):
                importer = replace(
                    importer, options=options.model_copy(update={"answers": {**options.answers, **answers}})
                )
            elif importer.history is self.history:
                return plan
            else:
                plan.remarks.insert(0, _extension_remark(self.history, design))
                return replace(plan, changes=replace(plan.changes, basis=self.history, design=design))

    def _plan_once(self, tables: list[SheetTable], sheet: Sheet | None) -> tuple[ImportPlan, Design]:
        """The plan, and the design with whatever the answers add to it."""
        vocabulary = self.vocabulary()
        options = self.options
        can_extend = self.history_under is not None
        contexts = [ImportContext(one, options, f"{one.name}!" * (len(tables) > 1), can_extend) for one in tables]
        mapped = []
        parts = []
        design = self.history.design
        for context in contexts:
            table, mapping = map_table(context, vocabulary)
            mapped.append(table)
            parts.append(read_table_entries(context, self.history, vocabulary, mapping, self.past, sheet))
            for extend in context.extensions:
                design = extend(design)
        questions = [question for context in contexts for question in context.questions]
        remarks = [remark for context in contexts for remark in context.remarks]
        entries = parts[0]
        if len(parts) > 1:
            names = [table.name for table in tables]
            entries, agree = without_copies(parts)
            remarks.insert(0, f"Read the worksheets {listed(names)}. A row that stands in several counts once.")
            if not (agree or options.worksheets or options.answer("worksheet")):
                questions = [worksheet_question(names)]
        is_all_skipped = any(map(len, tables)) and not any(len(context.table) for context in contexts)
        if sheet and not (len(entries) or questions or is_all_skipped):
            questions = _nothing_read(tables)
        changes, replacement, change_remarks = self._changes(entries)
        if replacement and not questions:
            questions = [replacement]
        plan = ImportPlan(
            self.history,
            "",
            [one.name for one in sheet.worksheets if one.rows] if sheet else [],
            mapped,
            vocabulary.targets,
            changes,
            list({question.key: question for question in reversed(questions)}.values())[::-1],
            list(dict.fromkeys(remarks + change_remarks)),
        )
        return plan, design

    def _check_options(self, tables: list[SheetTable]) -> None:
        options = self.options
        factors = self.history.design.columns
        headers = [header for table in tables for header in table.headers]
        for header in [*options.columns, *options.add]:
            if all(table.column_named(header) is None for table in tables):
                raise SoftCombiError(f"There is no column '{header}'.", suggest(str(header), filter(None, headers)))
        for name in options.values:
            if name not in factors:
                raise SoftCombiError(f"The design has no factor '{name}'.", suggest(name, factors))
        if options.answer("decimal") not in (None, ".", ","):
            raise SoftCombiError(f"'{options.answer('decimal')}' is not a decimal mark.", "Give '.' or ','.")

    def _is_outdated(self, update: Update) -> bool:
        """Whether it would bring back a replaced value. For a result or a failure, the user has been asked."""
        if update.kind == "response" or (update.kind == "state" and update.new != "measured"):
            return False
        return (update.id, update.name or update.kind, cell_text(update.new)) in self.past.superseded

    def _changes(self, entries: Entries) -> tuple[Changes, Question | None, list[str]]:
        """What the rows change, the question if they replace many results, and remarks."""
        history = self.history
        remarks = []
        targets = match_rows(history, entries, self.past.superseded)
        corrected = keep_corrections(history, entries, targets, self.past.superseded)
        found = list(updates(history.rows(targets[targets >= 0]), corrected.rows(targets >= 0)))
        replaced = replaced_results(found, [response.name for response in history.design.responses if response.of])
        question = replacement_question(replaced, int((history.states[targets[targets >= 0]] == "measured").sum()))
        answer = self.options.answer("replace")
        if question and answer == REPLICATES:
            ids = {update.id for update in replaced}
            found = [update for update in found if update.id not in ids]
            targets = np.where((targets >= 0) & np.isin(history.ids[targets.clip(0)], list(ids)), NEW, targets)
        if answer in (KEEP, REPLICATES) or self.options.accept:
            question = None
        new = entries.rows(targets == NEW)
        if replicates := list(dict.fromkeys(history.ids[new.experiments[new.experiments >= 0]])):
            remarks.append(f"Further rows with the same id are added as replicates: {listed(replicates)}.")
        if count := int((corrected.has_values & (corrected.states == "failed")).sum()):
            remarks.append(f"The numbers in {counted(count, 'failed row')} are kept, but not learnt from.")
        if outdated := set() if self.options.accept else set(filter(self._is_outdated, found)):
            cells = listed([f"{update.name or update.kind} of {update.id}" for update in found if update in outdated])
            remarks.append(f"Changed in the campaign since the sheet was written, and left as stored: {cells}.")
            found = [update for update in found if update not in outdated]
        return Changes(found, additions(history, new), basis=history), question, remarks


def _nothing_read(tables: list[SheetTable]) -> list[Question]:
    """A file that has rows, of which none could be read, must not pass for one that has nothing new."""
    if not any(len(table) or table.passed_over or table.header_row > 1 for table in tables):
        return []
    cause = f"With row {tables[0].header_row} as the header, no row has an id or a recipe."
    return [Question("columns", "", cause, "Say which row is the header, and what the columns hold.")]


def _extension_remark(history: History, design: Design) -> str:
    def parts(one: Design) -> list[str]:
        choices = [factor for factor in one.factors if isinstance(factor, Choice)]
        options = [f"{choice.name} '{option}'" for choice in choices for option in choice.option_names]
        curves = [f"the curve of {response.name}" for response in one.responses if response.against]
        return [*one.columns, *one.response_names, *(item.name for item in one.covariates), *options, *curves]

    before = set(parts(history.design))
    remark = f"Added to the design: {listed([part for part in parts(design) if part not in before], 10)}."
    conditions = [name for name in design.columns if name not in before and not design.in_compound(name)]
    if conditions and len(history):
        remark += f" In the experiments so far, {listed(conditions)} is left empty."
    return remark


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
    return replace(history, covariates=added.covariates, details=added.details).rows(
        np.isin(added.states, ["measured", "failed"])
    )
