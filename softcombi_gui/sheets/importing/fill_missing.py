"""Whole recipes, from the cells that a sheet has of them."""

import math

import numpy as np

from softcombi_gui.arrays import Flags
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Choice, Design, Element, Factor, Group
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.history import History
from softcombi_gui.models.features import may_be_absent
from softcombi_gui.sheets.importing.entries import NEW, Entries
from softcombi_gui.sheets.importing.headers import Match
from softcombi_gui.sheets.importing.questions import BLANK, KEEP, MOST_OF_A_KIND, ImportContext, Question
from softcombi_gui.sheets.numbers import alike, parse, without_dust
from softcombi_gui.sheets.units import units_agree
from softcombi_gui.wording import listed

OFF_TOTAL = 0.15
SCALE = "scale"


def complete_known(enquiry: ImportContext, history: History, entries: Entries, has_results: bool) -> None:
    """Fill in what rows with an id leave unsaid: from another row with that id, or else as it is stored."""
    known = entries.experiments >= 0
    given = entries.recipes[known]
    rows = entries.experiments[known]
    said = ~np.isnan(given)
    made = history.recipes.copy()
    if has_results:
        # Here a planned amount is just what the sheet came with. But replicates may differ in how they were tested.
        printed = alike(given, history.planned[rows])
        is_test = ~np.isin(np.arange(given.shape[1]), history.design.sample_columns)
        printed &= ~np.outer(np.bincount(rows, minlength=1)[rows] > 1, is_test)
        said &= ~printed
        if (kept := (printed & ~alike(given, made[rows])).any(axis=1)).any():
            ids = listed(list(dict.fromkeys(history.ids[rows[kept]])))
            enquiry.remarks.append(f"The sheet has the planned amounts of {ids}. Those as made are kept.")
    at, columns = np.nonzero(said)
    cells, first = np.unique(rows[at] * given.shape[1] + columns, return_index=True)
    made.flat[cells] = given[said][first]
    entries.recipes[known] = np.where(said, given, made[rows])


def complete_new(enquiry: ImportContext, design: Design, entries: Entries, matches: dict[str, Match]) -> Flags:
    """Fill in what the new rows leave unsaid. Returns those of them that have a recipe."""
    new = entries.experiments == NEW
    if not new.any():
        return new
    # A cell in question counts as empty, and is not to be asked about twice.
    troubled = np.isin(enquiry.table.rows, list(enquiry.troubled))
    bare = new & np.isnan(entries.recipes).all(axis=1)
    if not enquiry.has_open_column:
        for row in np.flatnonzero(bare & entries.has_outcome & ~troubled)[:MOST_OF_A_KIND].tolist():
            column = matches["id"].column if "id" in matches else min(match.column for match in matches.values())
            enquiry.refuse(column, [row], "The row has a result, but no id and no recipe.", "Give it either.", {})
    new &= ~bare
    if not new.any() or enquiry.has_open_column:
        return new
    absent = [
        factor.name
        for factor in design.factors
        if factor.name not in matches and not _supply(enquiry, design, factor, entries, new)
    ]
    for group in design.groups:
        if group.tag == "compound":
            _complete_compound(enquiry, design, group, entries, new, ~troubled, matches)
    for name, column in design.columns.items():
        if name in matches and not may_be_absent(compile_design(design))[column]:
            rows = np.flatnonzero(new & ~troubled & np.isnan(entries.recipes[:, column]))
            causes = ((row, f"It is empty, and every recipe of the design has a {name}.") for row in rows)
            enquiry.doubt(matches[name].column, causes, "Fill it in, or confirm that it is unknown.")
    if absent:
        enquiry.remarks.append(f"With no column, and so taken as absent from new recipes: {listed(absent)}.")
    return new


def _supply(enquiry: ImportContext, design: Design, factor: Factor, entries: Entries, new: Flags) -> bool:
    """Give a factor with no column the value that the user states. False if it is simply taken as absent."""
    key = f"value {factor.name}"
    options = factor.option_names if isinstance(factor, Choice) else []
    answer = enquiry.options.answer(key)
    if answer is None:
        if isinstance(factor, Element) and factor.balance:
            return True
        if may_be_absent(compile_design(design))[design.columns[factor.name]]:
            return False
        choices = {option: option for option in options} | {BLANK: "It is unknown"}
        cause = f"No column holds {factor.name}."
        remedy = "Say which does, or give the value that all new rows had."
        enquiry.ask(Question(key, "", cause, remedy, choices, "" if options else "its value"))
    elif answer != BLANK:
        written = parse(answer)
        if options and answer not in options:
            raise SoftCombiError(f"{factor.name} has no option '{answer}'.", suggest(answer, options))
        if not options and (math.isnan(written.value) or written.either == "," or written.below):
            raise SoftCombiError(f"'{answer}' is no value for {factor.name}.", "Give a number, with a decimal point.")
        if not options and not units_agree(written.unit, unit := design.unit_of(factor.name)):
            raise SoftCombiError(f"{factor.name} is in {unit}, not {written.unit}.", f"Give its value in {unit}.")
        entries.recipes[new, design.columns[factor.name]] = options.index(answer) if options else written.value
    return True


def _complete_compound(
    enquiry: ImportContext,
    design: Design,
    group: Group,
    entries: Entries,
    new: Flags,
    sound: Flags,
    matches: dict[str, Match],
) -> None:
    elements = [member for member in group.walk() if isinstance(member, Element)]
    cells = np.flatnonzero(new)[:, None], np.array([design.columns[element.name] for element in elements])
    given = entries.recipes[cells]
    total = float(group.total)
    amounts = np.nan_to_num(given)
    for place, element in enumerate(elements):
        if element.balance:
            rest = np.round(total - amounts.sum(axis=1), 10).clip(0)
            amounts[:, place] = np.where(np.isnan(given[:, place]), rest, amounts[:, place])
    sums = amounts.sum(axis=1)
    off = (np.abs(sums - total) > OFF_TOTAL * total) & sound[new]
    shown = [matches[element.name].column for element in elements if element.name in matches]
    if any(question.key == f"value {element.name}" for question in enquiry.questions for element in elements):
        off[:] = False
    if off.any() and (not shown or (off[sound[new]].all() and len(off) > 1 and sums.min() > 0)):
        cause = f"The amounts of {group.name} add up to about {np.median(sums):.4g}, not {total:g}."
        choices = ({SCALE: f"Scale each row to {total:g}"} if shown else {}) | {KEEP: "Take them as written"}
        question = Question(
            f"total {group.name}", "", cause, "See whether a column is missing, or scale them.", choices
        )
        if (enquiry.options.answer(question.key) or not enquiry.options.accept) and enquiry.ask(question) == SCALE:
            amounts = without_dust(amounts * (total / sums[:, None]))
    else:
        for row, amount, parts in zip(np.flatnonzero(new)[off], sums[off], amounts[off], strict=True):
            largest = matches.get(elements[parts.argmax()].name)
            cause = f"The amounts of {group.name} in this row add up to {amount:.6g}, not {total:g}."
            enquiry.doubt(largest.column if largest else shown[0], [(row, cause)], "Correct the row, or confirm it.")
    entries.recipes[cells] = amounts
