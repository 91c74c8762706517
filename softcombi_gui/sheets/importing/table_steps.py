"""The steps of an import that read one table: from its cells to `Entries` with whole recipes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.formats.worksheet import Sheet
from softcombi_gui.sheets.importing import plausibility, replacing
from softcombi_gui.sheets.importing.context import MOST_OF_A_KIND, ImportContext
from softcombi_gui.sheets.importing.curves import join_curves, question_curves
from softcombi_gui.sheets.importing.entries import Entries, read_entries
from softcombi_gui.sheets.importing.fill_missing import complete_known, complete_new
from softcombi_gui.sheets.importing.headers import ColumnMatch, match_columns
from softcombi_gui.sheets.importing.identities import identify
from softcombi_gui.sheets.importing.plan import MappedTable
from softcombi_gui.sheets.importing.questions import SKIP, Question
from softcombi_gui.sheets.importing.rearranging import fill_down, gather_columns
from softcombi_gui.sheets.importing.unread import report_unread
from softcombi_gui.sheets.importing.vocabulary import Vocabulary
from softcombi_gui.wording import listed


@dataclass(frozen=True, eq=False)
class CampaignPast:
    """What a campaign knows besides its history, by which a foreign or an outdated sheet is told."""

    id: str = ""
    former_names: Mapping[str, str] = field(default_factory=dict)
    superseded: Collection[tuple[str, str, str]] = ()  # as `Superseded`
    conversions: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by column, the oldest first


def map_table(context: ImportContext, vocabulary: Vocabulary) -> tuple[MappedTable, list[ColumnMatch]]:
    """What the sheet's own columns are read as, and the matches of all columns, also those put together from them."""
    table = context.table
    mapping = gather_columns(context, vocabulary.design, match_columns(context, vocabulary))
    report_unread(context, vocabulary, mapping)
    return MappedTable(table, mapping[: len(table.columns)], context.prefix), mapping


def read_table_entries(
    context: ImportContext,
    history: History,
    vocabulary: Vocabulary,
    mapping: list[ColumnMatch],
    past: CampaignPast,
    sheet: Sheet | None,
) -> Entries:
    """The rows that say something. `sheet` is None for a DataFrame."""
    matches = {match.name: match for match in mapping if match.name}
    if _check_columns(context, vocabulary, matches, sheet is not None):
        context.table = fill_down(context, history.design, matches)
    context.table = context.table.only(slice(0) if context.questions else ~context.skipped)
    entries = read_entries(context, history, vocabulary, matches)
    if "id" in matches:
        is_ours = sheet.campaign_id == past.id if sheet and sheet.campaign_id else None
        identified = identify(context, history, entries, matches, is_ours)
        if isinstance(identified, Question):
            context.questions = [identified]  # the others are moot if the sheet is another campaign's
            return entries.rows(slice(0))
        entries = replace(entries, experiments=identified)
    if sheet:
        replacing.question_old_units(context, history, entries, matches, past.conversions)
    entries, new = complete_new(context, history.design, entries, matches)
    plausibility.question_amounts_as_made(context, history, entries, matches)
    if not context.has_open_column:
        plausibility.question_new_recipes(context, history, entries, new, matches)
    plausibility.question_results(context, history, entries, matches)
    if sheet:
        plausibility.question_fractions(context, history, entries, matches)
    if past.superseded:
        replacing.question_old_copy(context, history, entries, matches, past.superseded)
    if sheet and "id" in matches:  # whoever types a result beside an id means that id
        replacing.question_reruns(context, history, entries, matches["id"].column)
    question_curves(context, history, entries, mapping)
    has_results = any(name in matches for name in history.design.response_names)
    entries = complete_known(context, history, entries, has_results)
    return join_curves(history, entries.rows((entries.experiments >= 0) | new))


def _check_columns(
    context: ImportContext, vocabulary: Vocabulary, matches: dict[str, ColumnMatch], is_file: bool
) -> bool:
    """Question a table that lacks the columns that an import needs. Returns whether its cells can be read."""
    table = context.table
    design = vocabulary.design
    roles = {vocabulary.roles[name] for name in matches}
    context.remarks += table.remarks
    if table.passed_over:
        context.remarks.append(f"Passed over as totals or remarks: row {listed(list(map(str, table.passed_over)))}.")
    for number in [number for number in table.overfull if number in table.rows[~context.skipped]][:MOST_OF_A_KIND]:
        cause = f"It has more cells than the header, as when a number or a note holds '{table.separator}'."
        remedy = "Put quotation marks around that cell, or save the sheet as .xlsx."
        context.ask(Question(f"A{number}", f"row {number}", cause, remedy, {SKIP: "Leave the row out"}, suggested=SKIP))
    if context.questions or not (len(table) or is_file):
        return not context.questions
    found = f"Its headers are: {listed([header for header in table.headers if header]) or 'none'}."
    derived = [response.name for response in design.responses if response.of]
    lacking = [name for name in design.response_names if name not in matches and name not in derived]
    if not roles & {"id", "factor"}:
        cause = f"No column holds the ids or the recipes. {found}"
        context.ask(Question("columns", "", cause, "Head a column 'id', or say what the columns hold."))
    elif "response" not in roles and (context.unread or (is_file and not roles & {"state", "note", "factor"})):
        cause = f"No column holds {' or '.join(lacking[:5])}. {found}"
        context.ask(Question("columns", "", cause, "Rename the column of results, or say which it is."))
    elif lacking and is_file:
        context.remarks.append(f"No column holds {listed(lacking)}.")
    return not context.questions
