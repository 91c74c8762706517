"""Slots, such as M1 and M2, that name an element in each row. They become a column for each element."""

import math
from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np

from softcombi_gui.design.nodes.factors import Element
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.numerals import is_blank
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.extending import with_element
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.questions import BLANK, SKIP, Doubt, Question
from softcombi_gui.sheets.importing.words import read_names
from softcombi_gui.sheets.numbers import parse
from softcombi_gui.sheets.patterns import Slot, is_empty_slot, pair_slots
from softcombi_gui.sheets.table import SheetTable
from softcombi_gui.wording import listed

REMAINDER = "balance"


def find_slots(table: SheetTable, design: Design, free: list[int], matched: Collection[str]) -> list[Slot]:
    """The slots among the `free` columns: those in which at least half the names are elements that have no column."""
    known = {name.casefold() for name in _elements(design, matched)}
    name_columns = []
    for column in free if known else ():
        names = [text.casefold() for text in table.texts(column) if not is_empty_slot(text)]
        if names and 2 * sum(name in known for name in names) >= len(names):
            name_columns.append(column)
    # In a short sheet a further slot may hold nothing but "none", or an element that is new.
    stems = {_stem(table.headers[column]) for column in name_columns} - {""}
    name_columns += [column for column in free if column not in name_columns and _stem(table.headers[column]) in stems]
    return pair_slots(table.headers, sorted(name_columns), [column for column in free if column not in name_columns])


def _stem(header: str) -> str:
    """M for M2; empty if the header does not end in a number."""
    stem = header.rstrip("0123456789")
    return stem if stem != header else ""


def _elements(design: Design, matched: Collection[str]) -> list[str]:
    return [factor.name for factor in design.factors if isinstance(factor, Element) and factor.name not in matched]


def spread_slots(
    context: ImportContext, design: Design, slots: list[Slot], matched: Collection[str]
) -> tuple[SheetTable, list[ColumnMatch]]:
    """The table with a column for each element that the slots may hold, and the matches of those columns."""
    table = context.table
    named = [_named_elements(context, design, slot, _elements(design, matched)) for slot in slots]
    parents = {design.parents[name].name for names in named for name in names if name}
    elements = [name for name in _elements(design, matched) if design.parents[name].name in parents]
    elements = [name for name in elements if any(name in names for names in named) or not _is_balance(design, name)]
    # A row in which all slots are empty says nothing, unlike one that says "none".
    is_written = np.any([table.filled(slot.names) for slot in slots], axis=0)
    zeros = np.where(is_written, np.array(0.0, object), "")
    cells = {name: zeros.copy() if design.in_compound(name) else np.full(len(table), "", object) for name in elements}
    sources = {name: np.full(len(table), slots[0].amounts or slots[0].names) for name in elements}
    units: dict[str, set[str]] = {name: set() for name in elements}
    for slot, names in zip(slots, named, strict=True):
        amounts = _amounts(context, design, slots, slot, names)
        for row, name in enumerate(names):
            if name:
                cells[name][row] = _sum(cells[name][row], amounts[row])
                sources[name][row] = slot.names if slot.amounts is None else slot.amounts
                units[name].add(slot.unit)
    matches = []
    for name in elements:
        stated = sorted(units[name] - {""})
        if len(stated) > 1:
            raise SoftCombiError(f"The slots give {name} in {listed(stated)}.", "Give all their amounts in one unit.")
        matches.append(ColumnMatch(len(table.columns), name, name, "".join(stated)))
        table = table.with_column(name, cells[name], sources[name])
    return table, matches


def _is_balance(design: Design, name: str) -> bool:
    return bool(getattr(design.members[name], "balance", False))


def _named_elements(context: ImportContext, design: Design, slot: Slot, elements: list[str]) -> list[str]:
    """The element that each cell of a slot names, or ""."""
    texts = context.table.texts(slot.names)
    sibling = next((text for text in texts if text in elements and not _is_balance(design, text)), elements[0])

    def extension(name: str) -> Any:
        return partial(with_element, name=name, sibling=sibling)

    indices = read_names(context, slot.names, elements, "elements", extension, is_empty=is_empty_slot)
    indices[[is_empty_slot(text) and text not in elements for text in texts]] = np.nan  # "NA" is no spelling of Na
    return ["" if math.isnan(index) else elements[int(index)] for index in indices.tolist()]


def _amounts(context: ImportContext, design: Design, slots: list[Slot], slot: Slot, names: list[str]) -> list[Any]:
    """The cell with the amount of each row's element."""
    if slot.amounts is None:
        implied = {name: _implied_amount(context, design, slots, name) for name in dict.fromkeys(names) if name}
        return [implied.get(name, "") for name in names]
    amounts = context.table.columns[slot.amounts].tolist()
    texts = context.table.texts(slot.amounts)
    lacking = []
    stray = []
    for row, (name, written) in enumerate(zip(names, context.table.texts(slot.names), strict=True)):
        is_empty = is_blank(texts[row])
        if name and is_empty and _is_balance(design, name):
            amounts[row] = REMAINDER
        elif name and is_empty:
            lacking.append([Doubt(row, slot.amounts, f"The slot names {name}, but gives no amount.")])
        elif is_empty_slot(written) and parse(amounts[row]).value > 0:
            stray.append([Doubt(row, slot.amounts, "The slot has an amount, but names no element.")])
    context.refuse("no amount", lacking, "Write the amount.", {}, SKIP)
    context.refuse("no element", stray, "Name the element, or empty the amount.", {BLANK: "The slot is empty"}, SKIP)
    return list(amounts)


def _implied_amount(context: ImportContext, design: Design, slots: list[Slot], name: str) -> Any:
    """What a slot with no amounts holds: one part, the element's only level, the rest, or what the user says."""
    space = compile_design(design)
    column = design.columns[name]
    bare = sum(slot.amounts is None for slot in slots)
    total = float(design.tops[name].total) if design.in_compound(name) else math.nan
    if total == bare == len(slots):
        return 1.0
    if _is_balance(design, name) or (bare == 1 and space.high[column] > total / 2):
        return REMAINDER
    if space.low[column] == space.high[column]:
        return float(space.low[column])
    headers = listed([context.table.headers[slot.names] for slot in slots if slot.amounts is None])
    has_balance = any(_is_balance(design, member.name) for member in design.tops[name].walk())
    share = "" if has_balance or math.isnan(total) else f"{total / bare:.6g}"
    question = Question(
        "slot amount",
        "",
        f"{headers} name elements, but no column has their amounts.",
        "Say how much each slot holds. An element that is named twice gets twice that.",
        {share: f"An equal share, {share}"} if share else {},
        "the amount",
        share,
    )
    answer = context.ask(question)
    if answer is not None and not parse(answer).is_plain:
        raise SoftCombiError(f"'{answer}' is no amount for a slot.", "Give a number, with a decimal point.")
    return "" if answer is None else parse(answer).value


def _sum(earlier: Any, amount: Any) -> Any:
    """For an element that is named twice. What is no plain number stays as it is, to be questioned."""
    if earlier in ("", 0):
        return amount
    parts = [parse(earlier), parse(amount)]
    units = {part.unit for part in parts} - {""}
    if any(math.isnan(part.value) or part.either == "," for part in parts) or len(units) > 1:
        return f"{earlier} + {amount}"
    total = float(f"{parts[0].value + parts[1].value:.14g}")
    return f"{total} {units.pop()}" if units else total
