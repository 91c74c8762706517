"""From a sheet or a DataFrame to what it would change. Typed cells, Python and files all come this way."""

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
from softcombi_gui.sheets.importing.headers import Match, match_columns
from softcombi_gui.sheets.importing.identities import identify
from softcombi_gui.sheets.importing.match_rows import pair, without_copies
from softcombi_gui.sheets.importing.plan import ImportPlan, Mapped
from softcombi_gui.sheets.importing.questions import MOST_OF_A_KIND, ImportContext, ImportOptions, Question
from softcombi_gui.sheets.importing.vocabulary import Vocabulary
from softcombi_gui.sheets.reading import is_open_elsewhere, read_sheet, worksheet_named
from softcombi_gui.sheets.table import Table, find_header, frame_table, table_under
from softcombi_gui.sheets.units import plain_unit
from softcombi_gui.wording import counted, listed

ALL = "all"


@dataclass(frozen=True, eq=False)
class Importer:
    """Reads results for a history. The other fields are what a campaign knows besides."""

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

    def tables(self, sheet: Sheet) -> list[Table]:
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

    def plan_tables(self, tables: list[Table], sheet: Sheet | None = None) -> ImportPlan:
        vocabulary = self.vocabulary()
        options = self.options
        self._check_options(tables)
        enquiries = [ImportContext(table, options, f"{table.name}!" * (len(tables) > 1)) for table in tables]
        mapped = [Mapped(enquiry.table, match_columns(enquiry, vocabulary), enquiry.prefix) for enquiry in enquiries]
        parts = [
            self._read(enquiry, vocabulary, one.matches, sheet) for enquiry, one in zip(enquiries, mapped, strict=True)
        ]
        questions = [question for enquiry in enquiries for question in enquiry.questions]
        remarks = [remark for enquiry in enquiries for remark in enquiry.remarks]
        entries = parts[0]
        if len(parts) > 1:
            names = [table.name for table in tables]
            (entries, in_accord) = without_copies(parts)
            remarks.insert(0, f"Read the worksheets {listed(names)}. A row that stands in several counts once.")
            if not (in_accord or options.worksheets or options.answer("worksheet")):
                choices = {name: f"Only {name}" for name in names} | {ALL: "All of them"}
                cause = f"{len(names)} worksheets fit the design, with different results: {listed(names)}."
                questions = [Question("worksheet", "", cause, "Say which to read.", choices)]
        changes = self._changes(entries, remarks)
        return ImportPlan(
            self.history,
            "",
            [one.name for one in sheet.worksheets if one.rows] if sheet else [],
            mapped,
            vocabulary.targets,
            changes,
            list({question.key: question for question in reversed(questions)}.values())[::-1],
            list(dict.fromkeys(remarks)),
        )

    def _check_options(self, tables: list[Table]) -> None:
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
        self, enquiry: ImportContext, vocabulary: Vocabulary, mapping: list[Match], sheet: Sheet | None
    ) -> Entries:
        """The rows that say something, with whole recipes."""
        history = self.history
        matches = {match.name: match for match in mapping if match.name}
        if not self._is_readable(enquiry, vocabulary, matches, sheet is not None):
            enquiry.table = enquiry.table.only(slice(0))
        entries = read_entries(enquiry, history, vocabulary, matches)
        if "id" in matches:
            is_ours = sheet.campaign_id == self.campaign_id if sheet and sheet.campaign_id else None
            if not identify(enquiry, history, entries, matches, is_ours):
                enquiry.questions = enquiry.questions[-1:]
                return entries.rows(slice(0))
        new = complete_new(enquiry, history.design, entries, matches)
        plausibility.question_recipes(enquiry, history, entries, matches)
        plausibility.question_results(enquiry, history, entries, matches)
        if sheet:
            plausibility.question_fractions(enquiry, history, entries, matches)
        if self.superseded:
            plausibility.question_old_copy(enquiry, history, entries, matches, self.superseded)
        complete_known(enquiry, history, entries, any(name in matches for name in history.design.response_names))
        return entries.rows((entries.experiments >= 0) | new)

    def _is_readable(
        self, enquiry: ImportContext, vocabulary: Vocabulary, matches: dict[str, Match], is_file: bool
    ) -> bool:
        table = enquiry.table
        design = self.history.design
        roles = {vocabulary.roles[name] for name in matches}
        if table.passed_over:
            enquiry.remarks.append(
                f"Passed over as totals or remarks: row {listed(list(map(str, table.passed_over)))}."
            )
        for number in [number for number in table.overfull if number in table.rows][:MOST_OF_A_KIND]:
            cause = f"It has more cells than the header, as when a number or a note holds '{table.separator}'."
            remedy = "Put quotation marks around that cell, or save the sheet as .xlsx."
            enquiry.ask(Question(f"A{number}", f"row {number}", cause, remedy, {"skip": "Leave the row out"}))
        if enquiry.questions or not (len(table) or is_file):
            return not enquiry.questions
        found = f"Its headers are: {listed([header for header in table.headers if header]) or 'none'}."
        lacking = [name for name in design.response_names if name not in matches]
        if not roles & {"id", "factor"}:
            cause = f"No column holds the ids or the recipes. {found}"
            enquiry.ask(Question("columns", "", cause, "Head a column 'id', or say what the columns hold."))
        elif "response" not in roles and (enquiry.unread or (is_file and not roles & {"state", "note", "factor"})):
            cause = f"No column holds {' or '.join(lacking[:5])}. {found}"
            enquiry.ask(Question("columns", "", cause, "Rename the column of results, or say which it is."))
        elif lacking and is_file:
            enquiry.remarks.append(f"No column holds {listed(lacking)}.")
        return not enquiry.questions

    def _is_outdated(self, update: Update) -> bool:
        """Whether it would bring back a replaced value. For a result or a failure, the user has been asked."""
        if update.kind == "response" or (update.kind == "state" and update.new != "measured"):
            return False
        return (update.id, update.name or update.kind, cell_text(update.new)) in self.superseded

    def _changes(self, entries: Entries, remarks: list[str]) -> Changes:
        history = self.history
        targets = pair(history, entries, self.superseded)
        paired = targets >= 0
        new = entries.rows(targets == NEW)
        # A row with no id is known by its recipe, be it as planned or as made.
        unnamed = paired & (entries.experiments == NEW)
        entries.recipes[unnamed] = history.recipes[targets[unnamed]]
        if replicates := list(dict.fromkeys(history.ids[new.experiments[new.experiments >= 0]])):
            remarks.append(f"Further rows with the same id are added as replicates: {listed(replicates)}.")
        if count := int((entries.has_values & (entries.states == "failed")).sum()):
            remarks.append(f"The numbers in {counted(count, 'failed row')} are kept, but not learnt from.")
        found = list(updates(history.rows(targets[paired]), entries.rows(paired)))
        if outdated := set() if self.options.accept else set(filter(self._is_outdated, found)):
            cells = listed([f"{update.name or update.kind} of {update.id}" for update in found if update in outdated])
            remarks.append(f"Changed in the campaign since the sheet was written, and left as stored: {cells}.")
            found = [update for update in found if update not in outdated]
        return Changes(found, additions(history, new), basis=history)


def earlier_data(
    design: Design, source: str | PathLike[str] | pd.DataFrame, options: ImportOptions | None = None
) -> History:
    """The measured and failed rows of a sheet or a DataFrame, with no campaign."""
    options = options or ImportOptions()
    importer = Importer(History.of(design), replace(options, answers={"campaign": "earlier", **options.answers}))
    plan = importer.plan_frame(source) if isinstance(source, pd.DataFrame) else importer.plan_sheet(Path(source))
    added = plan.settled(lambda question: "").additions
    if added is None or added.states is None or added.below_detection is None or added.excluded is None:
        return History.of(design)
    history = History.of(design, added.recipes, added.responses)
    history = replace(history, states=added.states, below_detection=added.below_detection, excluded=added.excluded)
    return replace(history, covariates=added.covariates).rows(np.isin(added.states, ["measured", "failed"]))
