"""Whole recipes, from the cells that a sheet has of them."""

import math
from dataclasses import replace

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Choice, Design, Element, Factor, Group
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.history import History
from softcombi_gui.models.features import may_be_absent
from softcombi_gui.sheets.importing.entries import NEW, Entries
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.questions import BLANK, KEEP, MOST_OF_A_KIND, ImportContext, Question
from softcombi_gui.sheets.numbers import nearly_equal, parse, round_significant
from softcombi_gui.sheets.units import units_agree
from softcombi_gui.wording import listed

OFF_TOTAL = 0.15
SCALE = "scale"


def complete_known(context: ImportContext, history: History, entries: Entries, has_results: bool) -> Entries:
    """The entries, with the empty amounts of rows with an id taken from another row with that id, or as stored."""
    known = entries.experiments >= 0
    given = entries.recipes[known]
    rows = entries.experiments[known]
    said = ~np.isnan(given)
    made = history.recipes.copy()
    if has_results:
        # Here a planned amount is just what the sheet came with. But replicates may differ in how they were tested.
        printed = nearly_equal(given, history.planned[rows])
        is_test = ~np.isin(np.arange(given.shape[1]), history.design.sample_columns)
        printed &= ~np.outer(np.bincount(rows, minlength=1)[rows] > 1, is_test)
        said &= ~printed
        if (kept := (printed & ~nearly_equal(given, made[rows])).any(axis=1)).any():
            ids = listed(list(dict.fromkeys(history.ids[rows[kept]])))
            context.remarks.append(f"The sheet has the planned amounts of {ids}. Those as made are kept.")
    at, columns = np.nonzero(said)
    cells, first = np.unique(rows[at] * given.shape[1] + columns, return_index=True)
    made.flat[cells] = given[said][first]
    recipes = entries.recipes.copy()
    recipes[known] = np.where(said, given, made[rows])
    return replace(entries, recipes=recipes)


def complete_new(
    context: ImportContext, design: Design, entries: Entries, matches: dict[str, ColumnMatch]
) -> tuple[Entries, Flags]:
    """The entries with the new rows' recipes made whole, and which rows are new and have a recipe."""
    new = entries.experiments == NEW
    if not new.any():
        return entries, new
    # A cell in question counts as empty, and is not to be asked about twice.
    unreadable_rows = np.isin(context.table.rows, list(context.unreadable_rows))
    bare = new & np.isnan(entries.recipes).all(axis=1)
    if not context.has_open_column:
        for row in np.flatnonzero(bare & entries.has_outcome & ~unreadable_rows)[:MOST_OF_A_KIND].tolist():
            column = matches["id"].column if "id" in matches else min(match.column for match in matches.values())
            context.refuse(column, [row], "The row has a result, but no id and no recipe.", "Give it either.", {})
    new &= ~bare
    if not new.any() or context.has_open_column:
        return entries, new
    recipes = entries.recipes.copy()
    absent = []
    for column, factor in enumerate(design.factors):
        if factor.name in matches:
            continue
        value = _stated_value(context, design, factor)
        if value is None:
            absent.append(factor.name)
        else:
            recipes[new, column] = value
    for group in design.groups:
        if group.tag == "compound":
            columns = [design.columns[member.name] for member in group.walk() if isinstance(member, Element)]
            amounts = _compound_amounts(context, design, group, recipes, new, ~unreadable_rows, matches)
            recipes[np.ix_(new, columns)] = amounts
    for name, column in design.columns.items():
        if name in matches and not may_be_absent(compile_design(design))[column]:
            rows = np.flatnonzero(new & ~unreadable_rows & np.isnan(recipes[:, column]))
            causes = ((row, f"It is empty, and every recipe of the design has a {name}.") for row in rows)
            context.doubt(matches[name].column, causes, "Fill it in, or confirm that it is unknown.")
    if absent:
        context.remarks.append(f"With no column, and so taken as absent from new recipes: {listed(absent)}.")
    return replace(entries, recipes=recipes), new


def _stated_value(context: ImportContext, design: Design, factor: Factor) -> float | None:
    """The value that the user gives a factor with no column: NaN if unknown, and None if it is taken as absent."""
    key = f"value {factor.name}"
    options = factor.option_names if isinstance(factor, Choice) else []
    answer = context.options.answer(key)
    if answer is None:
        if isinstance(factor, Element) and factor.balance:
            return math.nan
        if may_be_absent(compile_design(design))[design.columns[factor.name]]:
            return None
        choices = {option: option for option in options} | {BLANK: "It is unknown"}
        cause = f"No column holds {factor.name}."
        remedy = "Say which does, or give the value that all new rows had."
        context.ask(Question(key, "", cause, remedy, choices, "" if options else "its value"))
    elif answer != BLANK:
        parsed = parse(answer)
        if options and answer not in options:
            raise SoftCombiError(f"{factor.name} has no option '{answer}'.", suggest(answer, options))
        if not options and (math.isnan(parsed.value) or parsed.either == "," or parsed.below):
            raise SoftCombiError(f"'{answer}' is no value for {factor.name}.", "Give a number, with a decimal point.")
        if not options and not units_agree(parsed.unit, unit := design.unit_of(factor.name)):
            raise SoftCombiError(f"{factor.name} is in {unit}, not {parsed.unit}.", f"Give its value in {unit}.")
        return options.index(answer) if options else parsed.value
    return math.nan


def _compound_amounts(
    context: ImportContext,
    design: Design,
    group: Group,
    recipes: Recipes,
    new: Flags,
    sound: Flags,
    matches: dict[str, ColumnMatch],
) -> Floats:
    """(new rows, elements), with the balance filled in. `sound` rows that miss the total are questioned."""
    elements = [member for member in group.walk() if isinstance(member, Element)]
    cells = np.flatnonzero(new)[:, None], np.array([design.columns[element.name] for element in elements])
    given = recipes[cells]
    total = float(group.total)
    amounts = np.nan_to_num(given)
    for place, element in enumerate(elements):
        if element.balance:
            rest = np.round(total - amounts.sum(axis=1), 10).clip(0)
            amounts[:, place] = np.where(np.isnan(given[:, place]), rest, amounts[:, place])
    sums = amounts.sum(axis=1)
    off = (np.abs(sums - total) > OFF_TOTAL * total) & sound[new]
    shown = [matches[element.name].column for element in elements if element.name in matches]
    if any(question.key == f"value {element.name}" for question in context.questions for element in elements):
        off[:] = False
    if off.any() and (not shown or (off[sound[new]].all() and len(off) > 1 and sums.min() > 0)):
        cause = f"The amounts of {group.name} add up to about {np.median(sums):.4g}, not {total:g}."
        choices = ({SCALE: f"Scale each row to {total:g}"} if shown else {}) | {KEEP: "Take them as written"}
        question = Question(
            f"total {group.name}", "", cause, "See whether a column is missing, or scale them.", choices
        )
        if (context.options.answer(question.key) or not context.options.accept) and context.ask(question) == SCALE:
            amounts = round_significant(amounts * (total / sums[:, None]))
    else:
        for row, amount, parts in zip(np.flatnonzero(new)[off], sums[off], amounts[off], strict=True):
            largest = matches.get(elements[parts.argmax()].name)
            cause = f"The amounts of {group.name} in this row add up to {amount:.6g}, not {total:g}."
            context.doubt(largest.column if largest else shown[0], [(row, cause)], "Correct the row, or confirm it.")
    return amounts
