"""The amounts of a compound in new rows: its balance, fractions for percentages, and sums that miss the total."""

import numpy as np

from softcombi_gui.arrays import Flags, Floats
from softcombi_gui.design.nodes.factors import Element, Group
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.entries import Entries
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.questions import KEEP, Doubt, Question
from softcombi_gui.sheets.numbers import parse, round_significant

OFF_TOTAL = 0.15
SCALE = "scale"
PERCENT = "percent"


def compound_amounts(
    context: ImportContext,
    design: Design,
    group: Group,
    entries: Entries,
    new: Flags,
    sound: Flags,
    matches: dict[str, ColumnMatch],
) -> Floats:
    """(new rows, elements), with the balance filled in. `sound` rows that miss the total are questioned."""
    elements = [member for member in group.walk() if isinstance(member, Element)]
    columns = [design.columns[element.name] for element in elements]
    space = compile_design(design)
    ranges = np.array([space.low[columns], space.high[columns]])
    total = float(group.total)
    given = entries.recipes[new][:, columns]
    takes_rest = entries.remainders[new][:, columns]
    is_balance = np.array([element.balance for element in elements])
    takes_rest |= np.isnan(given) & is_balance & ~takes_rest.any(axis=1, keepdims=True)
    amounts = np.nan_to_num(given)
    if takes_rest.any() and _are_fractions(amounts, total, ranges):
        amounts = _ask_about_fractions(context, group, amounts)
    rest = np.round(total - amounts.sum(axis=1, keepdims=True), 10).clip(0)
    amounts = np.where(takes_rest, rest, amounts)

    sums = amounts.sum(axis=1)
    off = (np.abs(sums - total) > OFF_TOTAL * total) & sound[new]
    shown = np.array([element.name in matches for element in elements])
    if not off.any() or any(question.key == f"value {one.name}" for question in context.questions for one in elements):
        return amounts
    key = f"total {group.name}"
    if not shown.any() or (off[sound[new]].all() and len(off) > 1 and sums.min() > 0):
        cause = f"The amounts of {group.name} add up to about {np.median(sums):.4g}, not {total:g}."
        choices = ({SCALE: f"Scale each row to {total:g}"} if shown.any() else {}) | {KEEP: "Take them as written"}
        remedy = "See whether a column is missing, or scale them."
        question = Question(key, "", cause, remedy, choices, suggested=next(iter(choices)))
        is_scaled = context.ask(question, accepted=KEEP) == SCALE
        return round_significant(amounts * (total / sums[:, None])) if is_scaled else amounts
    doubts = []
    for row, parts in zip(np.flatnonzero(new)[off].tolist(), amounts[off], strict=True):
        place, slip = _suspect(parts, total, ranges, shown)
        column = matches[elements[place].name].column
        likely = float(f"{parse(context.table.columns[column][row]).value * slip:.12g}") if slip else None
        cause = f"The amounts of {group.name} in this row add up to {parts.sum():.6g}, not {total:g}."
        doubts.append(Doubt(row, column, cause, likely))
    context.doubt("sum", doubts, "Correct the row, or confirm it.", key=f"{context.prefix}sum {group.name}")
    return amounts


def _are_fractions(amounts: Floats, total: float, ranges: Floats) -> bool:
    """Whether amounts that add up to at most 1 fit the elements' ranges far better as percentages."""
    if total != 100 or amounts.sum(axis=1).max() > 1.01:
        return False

    def misfits(values: Floats) -> int:
        return int(((values > 0) & ((values < 0.8 * ranges[0]) | (values > 1.25 * ranges[1]))).sum())

    return 2 * misfits(100 * amounts) < misfits(amounts)


def _ask_about_fractions(context: ImportContext, group: Group, amounts: Floats) -> Floats:
    example = amounts.max()
    question = Question(
        f"fractions {group.name}",
        "",
        f"The amounts of {group.name} are all at most 1, and below the design's ranges.",
        "Say whether they are fractions.",
        {PERCENT: f"{example:g} is {100 * example:g}%", KEEP: f"{example:g} is {example:g}%"},
        suggested=PERCENT,
    )
    return round_significant(100 * amounts) if context.ask(question, accepted=KEEP) == PERCENT else amounts


def _suspect(parts: Floats, total: float, ranges: Floats, shown: Flags) -> tuple[int, float]:
    """The amount that is most likely wrong, and the power of ten that would mend it, or 0 if none does.

    Failing a slipped decimal point, it is one that is out of its range, and would be within it if the sum were right.
    """
    needed = parts + total - parts.sum()
    for slip in (0.1, 10.0, 0.01, 100.0, 0.001):
        mended = shown & (parts > 0) & (np.abs(parts * slip - needed) <= 0.005 * total)
        if mended.sum() == 1:
            return int(mended.argmax()), slip

    def fits(values: Floats) -> Flags:
        return np.asarray((values == 0) | ((values >= ranges[0]) & (values <= ranges[1])))

    return int(np.lexsort((parts, fits(needed), ~fits(parts), shown))[-1]), 0
