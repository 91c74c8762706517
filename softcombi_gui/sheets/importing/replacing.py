"""Rows that would replace stored results: an old copy of a sheet, a re-run under its old id, or another campaign's."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np

from softcombi_gui.arrays import Flags, Floats
from softcombi_gui.design.formula import Formula
from softcombi_gui.experiments.changes import Cell, Update
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.sheets.cells import Superseded, are_verdicts, cell_text
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.entries import Entries
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.match_rows import restates
from softcombi_gui.sheets.importing.questions import BLANK, KEEP, Doubt, Question
from softcombi_gui.sheets.numbers import nearly_equal
from softcombi_gui.wording import counted, listed

REPLICATES = "replicates"
FEW_CORRECTIONS = 2  # so many are never questioned
MANY_CORRECTIONS = 10  # so many always are


def _differing(history: History, entries: Entries) -> Flags:
    """Like `entries.responses`: the results of rows with an id that are not the stored ones."""
    known = entries.experiments >= 0
    differs = np.zeros(entries.responses.shape, bool)
    stored = history.responses[entries.experiments[known]]
    differs[known] = ~np.isnan(entries.responses[known]) & ~nearly_equal(entries.responses[known], stored)
    return differs


def _is_lone(entries: Entries) -> Flags:
    """The rows with an id that no other row has."""
    rows = entries.experiments.clip(-1) + 1
    return np.asarray((rows > 0) & (np.bincount(rows, minlength=1)[rows] == 1))


def question_old_copy(
    context: ImportContext, history: History, entries: Entries, matches: dict[str, ColumnMatch], superseded: Superseded
) -> None:
    """Question values that were corrected in the campaign, and that an old copy of the sheet would bring back."""
    found: dict[str, list[Doubt]] = defaultdict(list)

    def look(row: int, name: str, cell: Cell, stored: Cell) -> None:
        experiment = history.ids[entries.experiments[row]]
        text = cell_text(cell)
        if (experiment, name, text) in superseded:
            cause = f"It is {text}, which was changed to {cell_text(stored) or 'nothing'} for {experiment}."
            found[name].append(Doubt(row, _column_saying(context, matches, name, row), cause))

    design = history.design
    for row, column in np.argwhere(_differing(history, entries)).tolist():
        stored = history.result(entries.experiments[row], column)
        look(row, design.response_names[column], entries.result(design, row, column), stored)
    for row in np.flatnonzero(_is_lone(entries) & are_verdicts(entries.states)).tolist():
        if entries.states[row] != (state := history.states[entries.experiments[row]]):
            look(row, "state", entries.states[row], state)
    for doubts in found.values():
        remedy = "This may be an old copy of the sheet. Correct the cell, or confirm it."
        context.doubt("old copy", doubts, remedy, BLANK, blank="Leave it as stored")


def _column_saying(context: ImportContext, matches: dict[str, ColumnMatch], name: str, row: int) -> int:
    """The state "failed" may stand in a response's column."""
    columns = [match.column for match in matches.values()] if name == "state" else []
    failed = (column for column in columns if str(context.table.columns[column][row]).casefold().strip()[:4] == "fail")
    return next(failed, matches[name].column if name in matches else 0)


def question_reruns(context: ImportContext, history: History, entries: Entries, id_column: int) -> None:
    """Question a new result under the id of a measured experiment, while a replicate of that one awaits its own."""
    rows = np.flatnonzero(_is_lone(entries))
    has_result = ~np.isnan(history.responses[entries.experiments[rows]])
    is_curve = np.array([bool(response.curve) for response in history.design.responses])
    rows = rows[(_differing(history, entries)[rows] & has_result & ~is_curve).any(axis=1)]
    if not len(rows):
        return
    filled_in = set(entries.experiments[entries.has_outcome].tolist())
    waiting = defaultdict(list)
    pending = [row for row in np.flatnonzero(history.states == "pending").tolist() if row not in filled_in]
    for experiment, key in zip(pending, recipe_keys(history.planned[pending]), strict=True):
        waiting[key].append(history.ids[experiment])
    doubts = []
    for row, key in zip(rows.tolist(), recipe_keys(history.recipes[entries.experiments[rows]]), strict=True):
        if waiting[key]:
            replicate = waiting[key].pop(0)
            cause = f"{history.ids[entries.experiments[row]]} has a result, and its replicate {replicate} awaits one."
            doubts.append(Doubt(row, id_column, cause, replicate))
    context.doubt("rerun", doubts, "Say whose result this is.", keep="It corrects the earlier result")


def question_old_units(
    context: ImportContext,
    history: History,
    entries: Entries,
    matches: dict[str, ColumnMatch],
    conversions: Mapping[str, Sequence[str]],
) -> None:
    """Question a column whose numbers fit the stored ones far better after a conversion that the campaign has made."""
    design = history.design
    for name in [name for name in (*design.columns, *design.response_names) if name in conversions and name in matches]:
        column = matches[name].column
        if context.options.answer(context.column_key(column)) or context.options.accept:
            continue
        if name in design.columns:
            values = entries.recipes[:, design.columns[name]]
            stored = history.recipes[:, design.columns[name]]
        else:
            values = entries.responses[:, design.response_names.index(name)]
            stored = history.responses[:, design.response_names.index(name)]
        # A sheet may be from before any of the conversions, and then needs that one and all later ones.
        formulas = accumulate(reversed(conversions[name]), lambda later, step: re.sub(r"\bx\b", f"({step})", later))
        distances = {formula: _distance(Formula(formula)({"x": values}), stored) for formula in formulas}
        formula = min(distances, key=distances.__getitem__)
        if distances[formula] < _distance(values, stored) / 3:
            choices = {formula: f"Convert it too: {formula}", KEEP: "Its numbers are converted already"}
            cause = f"The campaign's values of {name} were converted by {formula}, and these seem to be from before."
            place = context.column_place(column)
            context.ask(Question(context.column_key(column), place, cause, "Say which.", choices, suggested=formula))


def _distance(values: Floats, stored: Floats) -> float:
    """The median relative distance from a value to the nearest stored one; infinite if there is nothing to compare."""
    values = values[np.isfinite(values) & (values != 0)]
    stored = np.sort(stored[np.isfinite(stored) & (stored != 0)])
    if not len(values) or not len(stored):
        return np.inf
    after = np.searchsorted(stored, values)
    nearest = stored[np.clip([after - 1, after], 0, len(stored) - 1)]
    gaps = np.abs(nearest - values) / np.minimum(np.abs(nearest), np.abs(values))
    return float(np.median(gaps.min(axis=0)))


def replaced_results(updates: Sequence[Update], derived: Sequence[str]) -> list[Update]:
    """Those that put another result in the place of a stored one. The `derived` responses only follow their curves."""
    return [
        update
        for update in updates
        if update.kind == "response"
        and update.old is not None
        and update.name not in derived
        and not restates(update.new, update.old)
    ]


def replacement_question(replaced: Sequence[Update], measured: int) -> Question | None:
    """A question if more than a few of the `measured` experiments in the sheet would get other results."""
    ids = list(dict.fromkeys(update.id for update in replaced))
    if len(ids) <= FEW_CORRECTIONS or (len(ids) < MANY_CORRECTIONS and 2 * len(ids) <= measured):
        return None
    first = replaced[0]
    cause = (
        f"It would replace the results of {counted(len(ids), 'experiment')} ({listed(ids, 4)}). "
        f"For {first.id}, {first.name} would go from {cell_text(first.old)} to {cell_text(first.new)}."
    )
    choices = {KEEP: "They are corrections", REPLICATES: "They are new runs: add them as replicates"}
    return Question("replace", "", cause, "See whether this is the right sheet, and the right campaign.", choices)
