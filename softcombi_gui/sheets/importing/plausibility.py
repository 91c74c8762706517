"""Numbers that can be read, but are probably slips of the hand."""

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.changes import Cell
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.cells import Superseded, are_verdicts, cell_text, factor_cell, response_cell
from softcombi_gui.sheets.importing.entries import Entries
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.questions import BLANK, KEEP, ImportContext, Question
from softcombi_gui.sheets.numbers import nearly_equal, round_significant

OFF_PLAN = 0.15  # of the planned amount
OFF_PLAN_RANGE = 0.02  # or of the factor's range, for values near 0
OUTSIDE_RANGES = 3  # earlier data may lie this many ranges outside the bounds


def far_off_plan(history: History, rows: Ints, recipes: Recipes) -> Flags:
    """Which of the cells are more than a little off both the plan and what is stored as made."""
    space = compile_design(history.design)
    far = ~np.isnan(recipes)
    for planned in (history.planned[rows], history.recipes[rows]):
        gap = np.abs(recipes - planned)
        size = np.abs(planned)
        slight = (gap <= OFF_PLAN_RANGE * (space.high - space.low)) & ((gap < size) | (~space.mixed & (size == 0)))
        far &= ~np.where(space.is_choice, gap == 0, (gap <= OFF_PLAN * size) | (slight & (recipes != 0)))
    return np.asarray(far)


def question_recipes(
    context: ImportContext, history: History, entries: Entries, matches: dict[str, ColumnMatch]
) -> None:
    """Question amounts that are far off their plan or, in new rows, far outside the design."""
    design = history.design
    space = compile_design(history.design)
    known = np.flatnonzero(entries.experiments >= 0)
    far = far_off_plan(history, entries.experiments[known], entries.recipes[known])
    for column in np.flatnonzero(far.any(axis=0)).tolist():
        causes = []
        for row in known[far[:, column]].tolist():
            experiment = entries.experiments[row]
            made = cell_text(factor_cell(history, column, entries.recipes[row, column])) or "none"
            planned = cell_text(factor_cell(history, column, history.planned[experiment, column])) or "none"
            causes.append((row, f"It is {made}, where {history.ids[experiment]} was planned with {planned}."))
        remedy = "Correct it, or confirm that it was made so."
        context.doubt(matches[design.factors[column].name].column, causes, remedy, **{BLANK: "It was made as planned"})
    if len(known) == len(entries):
        return
    room = OUTSIDE_RANGES * np.maximum(space.high - space.low, np.abs(space.high) / 2)
    beyond = (entries.recipes < space.low - room) | (entries.recipes > space.high + room)
    outside = np.where(space.mixed, entries.recipes < 0, beyond & ~space.is_choice) & (entries.experiments < 0)[:, None]
    for column in np.flatnonzero(outside.any(axis=0)).tolist():
        if match := matches.get(design.factors[column].name):
            bounds = f"far outside the design's {space.low[column]:g} to {space.high[column]:g}"
            values = entries.recipes[:, column]
            doubts = ((row, f"It is {values[row]:g}, {bounds}.") for row in np.flatnonzero(outside[:, column]))
            context.doubt(match.column, doubts, "Correct it, or confirm it.")


def question_results(
    context: ImportContext, history: History, entries: Entries, matches: dict[str, ColumnMatch]
) -> None:
    """Question results beyond their bounds, and new results in rows that still say failed or withdrawn."""
    known = entries.experiments >= 0
    stored = np.full_like(entries.responses, np.nan)
    stored[known] = history.responses[entries.experiments[known]]
    fresh = ~np.isnan(entries.responses) & ~nearly_equal(entries.responses, stored)
    for response, values, is_fresh in zip(history.design.responses, entries.responses.T, fresh.T, strict=True):
        for bound, sign, word in ((response.min, -1, "below its minimum"), (response.max, 1, "above its maximum")):
            if bound is not None and (beyond := is_fresh & (sign * values > sign * float(bound))).any():
                causes = ((row, f"It is {values[row]:g}, {word} of {bound:f}.") for row in np.flatnonzero(beyond))
                context.doubt(matches[response.name].column, causes, "Correct it, or confirm it.", blank="Not measured")
    revived = np.flatnonzero(known & fresh.any(axis=1) & are_verdicts(entries.states))
    revived = revived[entries.states[revived] == history.states[entries.experiments[revived]]]
    if len(revived) and "state" in matches:
        causes = ((row, f"It still says {entries.states[row]}, but the row has a new result.") for row in revived)
        context.doubt(matches["state"].column, causes, "Change the state, or confirm it.", measured="It is measured")


def question_fractions(
    context: ImportContext, history: History, entries: Entries, matches: dict[str, ColumnMatch]
) -> None:
    """Question percentages that are all at most 1: a text file loses the format that showed 0.85 as 85%."""
    for column, response in enumerate(history.design.responses):
        values = _numbers(entries.responses[:, column])
        earlier = _numbers(history.responses[:, column])
        if "%" not in response.unit or len(values) < 3 or not 0 < values.max() <= 1:
            continue
        key = context.column_key(matches[response.name].column)
        place = context.column_place(matches[response.name].column)
        cause = f"{response.name} is in %, and none of these values is above 1."
        if context.options.answer(key) or context.options.accept or np.isin(round_significant(values), earlier).all():
            continue
        if len(earlier) and np.quantile(earlier, 0.25) > 2:
            choices = {"x * 100": f"{values[0]:g} is {100 * values[0]:g}%", KEEP: f"{values[0]:g} is {values[0]:g}%"}
            context.ask(Question(key, place, cause, "Earlier results are far higher: say which is meant.", choices))
        elif not len(earlier):
            context.remarks.append(f"{cause} {values[0]:g} is taken as {values[0]:g}%, not {100 * values[0]:g}%.")


def _numbers(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def question_old_copy(
    context: ImportContext, history: History, entries: Entries, matches: dict[str, ColumnMatch], superseded: Superseded
) -> None:
    """Question values that were corrected in the campaign, and that an old copy of the sheet would bring back."""
    known = np.flatnonzero(entries.experiments >= 0)
    rows = entries.experiments[known]
    differs = ~np.isnan(entries.responses[known]) & ~nearly_equal(entries.responses[known], history.responses[rows])
    found: dict[str, list[tuple[int, str]]] = {}

    def look(at: int, name: str, cell: Cell, stored: Cell) -> None:
        experiment = history.ids[rows[at]]
        text = cell_text(cell)
        if (experiment, name, text) in superseded:
            cause = f"It is {text}, which was changed to {cell_text(stored) or 'nothing'} for {experiment}."
            found.setdefault(name, []).append((known[at], cause))

    for at, column in np.argwhere(differs).tolist():
        cell = response_cell(entries.responses[known[at], column], entries.below_detection[known[at], column])
        stored = response_cell(history.responses[rows[at], column], history.below_detection[rows[at], column])
        look(at, history.design.response_names[column], cell, stored)
    lone = np.bincount(rows, minlength=len(history))[rows] == 1
    verdicts = are_verdicts(entries.states[known])
    for at in np.flatnonzero(lone & verdicts & (entries.states[known] != history.states[rows])).tolist():
        look(at, "state", entries.states[known[at]], history.states[rows[at]])
    for name, causes in found.items():
        for row, cause in causes:
            remedy = "This may be an old copy of the sheet. Correct the cell, or confirm it."
            context.doubt(
                _column_saying(context, matches, name, row), [(row, cause)], remedy, blank="Leave it as stored"
            )


def _column_saying(context: ImportContext, matches: dict[str, ColumnMatch], name: str, row: int) -> int:
    """The state "failed" may stand in a response's column."""
    columns = [match.column for match in matches.values()] if name == "state" else []
    failed = (column for column in columns if str(context.table.columns[column][row]).casefold().strip()[:4] == "fail")
    return next(failed, matches[name].column if name in matches else 0)
