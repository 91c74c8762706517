"""Numbers that can be read, but are probably slips of the hand."""

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes
from softcombi_gui.design.rules import breaks, rule_title
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.cells import are_verdicts, cell_text, factor_cell
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.entries import Entries
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.questions import BLANK, KEEP, Doubt, Question
from softcombi_gui.sheets.numbers import nearly_equal, round_significant
from softcombi_gui.sheets.patterns import placeholders, zero_is_stray
from softcombi_gui.wording import listed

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


def question_amounts_as_made(
    context: ImportContext, history: History, entries: Entries, matches: dict[str, ColumnMatch]
) -> None:
    """Question the amounts of rows with an id that are far off their plan."""
    known = np.flatnonzero(entries.experiments >= 0)
    far = far_off_plan(history, entries.experiments[known], entries.recipes[known])
    for column in np.flatnonzero(far.any(axis=0)).tolist():
        doubts = []
        for row in known[far[:, column]].tolist():
            experiment = entries.experiments[row]
            made = cell_text(factor_cell(history, column, entries.recipes[row, column])) or "none"
            planned = cell_text(factor_cell(history, column, history.planned[experiment, column])) or "none"
            cause = f"It is {made}, where {history.ids[experiment]} was planned with {planned}."
            doubts.append(Doubt(row, matches[history.design.factors[column].name].column, cause))
        context.doubt("off plan", doubts, "Correct it, or confirm that it was made so.", blank="It was made as planned")


def question_new_recipes(
    context: ImportContext, history: History, entries: Entries, new: Flags, matches: dict[str, ColumnMatch]
) -> None:
    """Question values that are far outside the design, and tell of the rules that these rows break."""
    if not new.any():
        return
    design = history.design
    space = compile_design(design)
    for column, factor in enumerate(design.factors):
        if factor.name not in matches or space.is_choice[column]:
            continue
        at = matches[factor.name].column
        values = np.where(new, entries.recipes[:, column], np.nan)
        low = space.low[column]
        high = space.high[column]
        if space.mixed[column]:
            outside = values < 0
        elif "%" in design.unit_of(factor.name) and _question_fractions(context, at, values, low, high):
            continue
        else:
            unknown = placeholders(values, np.array([low, high])) | ((values == 0) & zero_is_stray(low, high))
            cause = f"The design has {low:g} to {high:g}, so {{:g}} may stand for unknown or for none."
            doubts = (Doubt(row, at, cause.format(values[row])) for row in np.flatnonzero(unknown))
            context.doubt("placeholder", doubts, "Empty it, or confirm it.", BLANK, blank="Take it as empty")
            room = OUTSIDE_RANGES * max(high - low, abs(high) / 2)
            outside = ((values < low - room) | (values > high + room)) & ~unknown
        bounds = f"far outside the design's {low:g} to {high:g}"
        doubts = (Doubt(row, at, f"It is {values[row]:g}, {bounds}.") for row in np.flatnonzero(outside))
        context.doubt("outside", doubts, "Correct it, or confirm it.", blank="Take it as empty")
    for rule in design.rules:
        if len(rows := context.table.rows[new & breaks(design, rule, entries.recipes)]):
            numbers = listed([str(number) for number in rows])
            context.remarks.append(f"Against {rule_title(rule)}, but loaded all the same: row {numbers}.")


def _question_fractions(context: ImportContext, column: int, values: Floats, low: float, high: float) -> bool:
    """Question a condition in % whose values are all at most 1 and fit its range only as fractions. True if asked."""
    given = values[values > 0]
    is_answered = context.options.answer(context.column_key(column)) or context.options.accept
    if is_answered or not len(given) or given.max() > 1 or given.max() >= low or 100 * given.max() > 1.25 * high:
        return False
    cause = f"Its values are at most 1, where the design has {low:g} to {high:g}%."
    context.ask(_fractions_question(context, column, given[0], cause, "Say which is meant."))
    return True


def _fractions_question(context: ImportContext, column: int, example: float, cause: str, remedy: str) -> Question:
    choices = {"x * 100": f"{example:g} is {100 * example:g}%", KEEP: f"{example:g} is {example:g}%"}
    return Question(
        context.column_key(column), context.column_place(column), cause, remedy, choices, suggested="x * 100"
    )


def question_results(
    context: ImportContext, history: History, entries: Entries, matches: dict[str, ColumnMatch]
) -> None:
    """Question placeholders, results beyond their bounds, and new ones in rows that still say failed or withdrawn."""
    known = entries.experiments >= 0
    stored = np.full_like(entries.responses, np.nan)
    stored[known] = history.responses[entries.experiments[known]]
    fresh = ~np.isnan(entries.responses) & ~nearly_equal(entries.responses, stored)
    for column, response in enumerate(history.design.responses):
        if not fresh[:, column].any():
            continue
        at = matches[response.name].column
        values = entries.responses[:, column]
        unknown = fresh[:, column] & placeholders(values, history.responses[:, column])
        cause = "It is {:g}, far from all other results, and may stand for not measured."
        doubts = (Doubt(row, at, cause.format(values[row])) for row in np.flatnonzero(unknown))
        context.doubt("placeholder", doubts, "Empty it, or confirm it.", BLANK, blank="Not measured")
        beyond = []
        for bound, sign, word in ((response.min, -1, "below its minimum"), (response.max, 1, "above its maximum")):
            if bound is not None:
                rows = np.flatnonzero(fresh[:, column] & ~unknown & (sign * values > sign * float(bound)))
                beyond += [Doubt(row, at, f"It is {values[row]:g}, {word} of {bound:f}.") for row in rows]
        context.doubt("bounds", beyond, "Correct it, or confirm it.", blank="Not measured")
    revived = np.flatnonzero(known & fresh.any(axis=1) & are_verdicts(entries.states))
    revived = revived[entries.states[revived] == history.states[entries.experiments[revived]]]
    if len(revived) and "state" in matches:
        cause = "It still says {}, but the row has a new result."
        doubts = (Doubt(row, matches["state"].column, cause.format(entries.states[row])) for row in revived)
        context.doubt("state", doubts, "Change the state, or confirm it.", "measured", measured="It is measured")


def question_fractions(
    context: ImportContext, history: History, entries: Entries, matches: dict[str, ColumnMatch]
) -> None:
    """Question percentages that are all at most 1: a text file loses the format that showed 0.85 as 85%."""
    in_percent = ["%" in response.unit for response in history.design.responses]
    has_larger = (entries.responses[:, in_percent] > 1).any()
    for column, response in enumerate(history.design.responses):
        values = _numbers(entries.responses[:, column])
        earlier = _numbers(history.responses[:, column])
        if "%" not in response.unit or len(values) < 3 or not 0 < values.max() <= 1:
            continue
        key = context.column_key(matches[response.name].column)
        cause = f"{response.name} is in %, and none of these values is above 1."
        if context.options.answer(key) or context.options.accept or np.isin(round_significant(values), earlier).all():
            continue
        if len(earlier) and np.quantile(earlier, 0.25) > 2:
            remedy = "Earlier results are far higher: say which is meant."
            context.ask(_fractions_question(context, matches[response.name].column, values[0], cause, remedy))
        elif not (len(earlier) or has_larger):
            context.remarks.append(f"{cause} {values[0]:g} is taken as {values[0]:g}%, not {100 * values[0]:g}%.")


def _numbers(values: Floats) -> Floats:
    return values[~np.isnan(values)]
