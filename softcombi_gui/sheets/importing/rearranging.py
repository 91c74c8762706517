"""From a laboratory's own layout to one column for each name of the design, with a value in each row."""

import numpy as np

from softcombi_gui.arrays import Flags
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.models.features import may_be_absent
from softcombi_gui.sheets.cells import folded
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.questions import KEEP, Question
from softcombi_gui.sheets.importing.slots import find_slots, spread_slots
from softcombi_gui.sheets.patterns import NO_TICKS, TICKS, is_written_once, rows_above
from softcombi_gui.sheets.table import SheetTable
from softcombi_gui.wording import counted, listed

ABOVE = "above"


def gather_columns(context: ImportContext, design: Design, matches: list[ColumnMatch]) -> list[ColumnMatch]:
    """The matches, and after them those of the columns that are put together from slots, ticks or several notes.

    The context's table gets those columns, and the ones that they come from are marked as parts.
    """
    matches = list(matches)
    if notes := [match for match in matches if match.part_of == "note"]:
        matches.append(ColumnMatch(len(context.table.columns), "note", "note"))
        context.table = _with_joined_notes(context.table, notes)
    matched = {match.name for match in matches}
    for choice in design.factors:
        if isinstance(choice, Choice) and choice.name not in matched:
            options = _ticked_options(context.table, choice, [match.column for match in matches if match.is_free])
            if options:
                matches = [
                    match._replace(part_of=choice.name) if match.column in options else match for match in matches
                ]
                matches.append(ColumnMatch(len(context.table.columns), choice.name, choice.name))
                context.table = _with_choice(context.table, choice, options)
    slots = find_slots(context.table, design, [match.column for match in matches if match.is_free], matched)
    ids = [match.column for match in matches if match.name == "id"]
    is_remark = bool(ids) and context.table.filled(ids[0]).all() and all(slot.amounts is None for slot in slots)
    if slots and not is_remark:
        parts = {slot.names: "a slot" for slot in slots} | {slot.amounts: "a slot's amount" for slot in slots}
        matches = [match._replace(part_of=parts.get(match.column, match.part_of)) for match in matches]
        context.table, elements = spread_slots(context, design, slots, matched)
        matches += elements
    return matches


def _with_joined_notes(table: SheetTable, notes: list[ColumnMatch]) -> SheetTable:
    labelled = [[text and f"{note.header}: {text}".lstrip(": ") for text in table.texts(note.column)] for note in notes]
    joined = ["; ".join(filter(None, texts)) for texts in zip(*labelled, strict=True)]
    return table.with_column("note", np.array(joined, object), np.full(len(table), notes[0].column))


def _ticked_options(table: SheetTable, choice: Choice, free: list[int]) -> dict[int, str]:
    """By column, the option that its header names, alone or after the choice's name."""
    spellings = {
        folded(f"{start}{option}"): option
        for option in choice.option_names
        for start in ("", choice.name, *(choice.name + mark for mark in ":=."))
    }
    found = {column: spellings[key] for column in free if (key := folded(table.headers[column])) in spellings}
    texts = [text.casefold() for column in found for text in table.texts(column)]
    return found if 2 * sum(text in TICKS or text in NO_TICKS for text in texts) > len(texts) else {}


def _with_choice(table: SheetTable, choice: Choice, options: dict[int, str]) -> SheetTable:
    """Two ticks in a row, or a cell that is no tick, give a text that is no option, and is questioned as such."""
    said: list[list[str]] = [[] for _ in range(len(table))]
    sources = np.full(len(table), min(options))
    for column, option in options.items():
        for row, text in enumerate(table.texts(column)):
            if text.casefold() not in NO_TICKS:
                said[row].append(option if text.casefold() in TICKS else text)
                sources[row] = column
    cells = [" and ".join(dict.fromkeys(texts)) for texts in said]
    return table.with_column(choice.name, np.array(cells, object), sources)


def fill_down(context: ImportContext, design: Design, matches: dict[str, ColumnMatch]) -> SheetTable:
    """The table with the values that were written once copied into the rows below, if the user says so.

    Without asking, a row with no amounts would be taken for the bare support.
    """
    table = context.table
    factors = {name: match.column for name, match in matches.items() if name in design.columns}
    has_no_id = ~table.filled(matches["id"].column) if "id" in matches else np.ones(len(table), bool)
    results = [table.filled(matches[name].column) for name in design.response_names if name in matches]
    is_new = has_no_id & np.any([*results, *map(table.filled, factors.values()), np.zeros(len(table))], axis=0)
    if not is_new.any():
        return table
    gaps = _gaps(context, design, factors, is_new)
    if "id" in matches and results and not has_no_id[0]:
        # Replicates, or the points of a curve, under one id.
        bare = is_new & ~np.any([*map(table.filled, factors.values()), np.zeros(len(table))], axis=0)
        if bare.sum() > 1 and not has_no_id[rows_above(~bare)[bare]].any():
            gaps = [([matches["id"].column], bare)]
    in_question = np.any([rows for _, rows in gaps], axis=0) if gaps else np.zeros(len(table), bool)
    if not (in_question & ~context.skipped).any() or _ask_about_gaps(context, gaps, in_question) != ABOVE:
        return table
    # What is optional, and empty in every such row, was written once too.
    labels = [matches[name].column for name in ("sample",) if name in matches]
    listed_columns = {column for columns, _ in gaps for column in columns}
    others = [column for column in [*factors.values(), *labels] if column not in listed_columns]
    gaps.append(([column for column in others if not table.filled(column)[in_question].any()], in_question))
    for group, rows in gaps:
        for column in group:
            table = table.filled_down(column, rows_above(~rows))
    return table


def _gaps(
    context: ImportContext, design: Design, factors: dict[str, int], is_new: Flags
) -> list[tuple[list[int], Flags]]:
    """Columns that are written together, each with the rows in which they are all empty."""
    table = context.table
    gaps = []
    for group in design.groups:
        columns = [factors[member.name] for member in group.walk() if member.name in factors]
        if group.tag == "compound" and columns:
            gaps.append((columns, is_new & ~np.any([table.filled(column) for column in columns], axis=0)))
    is_optional = may_be_absent(compile_design(design))
    for name, column in factors.items():
        is_needed = not (is_optional[design.columns[name]] or design.in_compound(name))
        if is_needed and not table.filled(column).all() and is_written_once(table.texts(column)):
            gaps.append(([column], is_new & ~table.filled(column)))
    for columns, rows in gaps:
        for row in np.flatnonzero(rows).tolist():
            rows[row] = all(context.answer_for(column, row) is None for column in columns)
    return [(columns, rows) for columns, rows in gaps if rows.any()]


def _ask_about_gaps(context: ImportContext, gaps: list[tuple[list[int], Flags]], in_question: Flags) -> str | None:
    table = context.table
    columns, rows = gaps[0]
    headers = list(dict.fromkeys(table.headers[table.source(column)] for group, _ in gaps for column in group))
    has_row_above = not in_question[0]
    choices = {ABOVE: "As in the row above"} if has_row_above else {}
    choices[KEEP] = "As written: an empty amount is none, and an empty condition is unknown"
    question = Question(
        f"{context.prefix}ditto",
        context.cell_place(columns[0], int(rows.argmax())),
        f"In {counted(int(in_question.sum()), 'row')} there is nothing under {listed(headers)}.",
        "Say what that means, or fill in the cells.",
        choices,
        # One bare row among many full ones is more likely a blank test than a habit of writing.
        suggested=ABOVE if has_row_above and in_question.mean() >= 0.2 else KEEP,
    )
    return context.ask(question, accepted=KEEP)
