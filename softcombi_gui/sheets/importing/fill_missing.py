"""Whole recipes, from the cells that a sheet has of them."""

import math
from dataclasses import replace

import numpy as np

from softcombi_gui.arrays import Flags
from softcombi_gui.design.nodes.factors import Choice, Element, Factor
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.history import History
from softcombi_gui.models.features import may_be_absent
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.entries import NEW, Entries
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.questions import BLANK, KEEP, SKIP, Doubt, Question
from softcombi_gui.sheets.importing.totals import compound_amounts
from softcombi_gui.sheets.numbers import nearly_equal, parse
from softcombi_gui.sheets.units import units_agree
from softcombi_gui.wording import listed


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
    bare = new & np.isnan(entries.recipes).all(axis=1) & ~entries.remainders.any(axis=1)
    # Where the user has said that empty cells are meant, they are not asked about again.
    is_confirmed = context.options.answer(f"{context.prefix}ditto") == KEEP
    if is_confirmed and "id" not in matches:
        bare &= ~entries.has_outcome
    if not context.has_open_column:
        column = (
            matches["id"].column if "id" in matches else min((match.column for match in matches.values()), default=0)
        )
        rows = np.flatnonzero(bare & entries.has_outcome & ~unreadable_rows)
        cause = "The row has a result, but no id and no recipe."
        context.refuse("no recipe", ([Doubt(row, column, cause)] for row in rows), "Give it either.", {}, SKIP)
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
            amounts = compound_amounts(
                context, design, group, replace(entries, recipes=recipes), new, ~unreadable_rows, matches
            )
            recipes[np.ix_(new, columns)] = amounts
    for name, column in design.columns.items():
        if name in matches and not may_be_absent(compile_design(design))[column] and not is_confirmed:
            rows = np.flatnonzero(new & ~unreadable_rows & np.isnan(recipes[:, column]))
            cause = f"It is empty, and every recipe of the design has a {name}."
            doubts = (Doubt(row, matches[name].column, cause) for row in rows)
            context.doubt("empty", doubts, "Fill it in, or confirm that it is unknown.", KEEP, keep="It is unknown")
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
        if not options and (math.isnan(parsed.value) or parsed.either == "," or parsed.below or parsed.above):
            raise SoftCombiError(f"'{answer}' is no value for {factor.name}.", "Give a number, with a decimal point.")
        if not options and not units_agree(parsed.unit, unit := design.unit_of(factor.name)):
            raise SoftCombiError(f"{factor.name} is in {unit}, not {parsed.unit}.", f"Give its value in {unit}.")
        return options.index(answer) if options else parsed.value
    return math.nan
