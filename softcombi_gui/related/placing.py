"""A source's rows as recipes and responses of the design, and how they stay so when the design is revised."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.formula import Formula
from softcombi_gui.design.grid import grid_of
from softcombi_gui.design.nodes.factors import Choice, Element, Group
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.related import RelatedSource
from softcombi_gui.related.matching import REVERSED, Matching, label_key, labels_of, matching_of
from softcombi_gui.related.table import RelatedColumn, RelatedTable
from softcombi_gui.sheets.units import usual_conversion


def related_sources(
    tables: Mapping[str, RelatedTable], design: Design, retired_options: Mapping[str, Sequence[str]]
) -> dict[str, RelatedSource]:
    """Those that have something to teach. An option that the design lacks has the same index in all of them."""
    options = {
        choice.name: [*choice.option_names, *retired_options.get(choice.name, ())]
        for choice in design.factors
        if isinstance(choice, Choice)
    }
    sources = {name: _placed(name, table, design, options) for name, table in tables.items()}
    return {name: source for name, source in sources.items() if len(source.recipes)}


def _placed(name: str, table: RelatedTable, design: Design, options: dict[str, list[str]]) -> RelatedSource:
    """Adds the source's own options to `options`."""
    matching = matching_of(table, design)
    recipes = np.full((table.rows, len(design.factors)), np.nan)
    responses = np.full((table.rows, len(design.responses)), np.nan)
    for theirs, ours in matching.columns.items():
        column = table.columns[theirs]
        if isinstance(choice := design.members.get(ours), Choice):
            recipes[:, design.columns[ours]] = _option_indices(column, matching.labels[theirs], choice, options[ours])
        elif ours in design.columns:
            recipes[:, design.columns[ours]] = _numbers(column, design, ours)
        else:
            responses[:, design.response_names.index(ours)] = _results(column, design, matching)
    is_of_use = ~np.isnan(responses).all(axis=1) & ~np.isnan(recipes).all(axis=1)
    for rows in spoilt_rows(table, design, matching).values():
        is_of_use[rows] = False
    for compound in (group for group in design.groups if group.tag == "compound"):
        columns = [design.columns[element.name] for element in _elements(compound)]
        scale = amount_scale(table, matching, compound)
        recipes[:, columns] = np.nan_to_num(recipes[:, columns]) * scale
        if balance := missing_balance(matching, compound):
            foreign = _foreign_amounts(table, matching, compound) * scale
            rest = float(compound.total) - recipes[:, columns].sum(axis=1) - foreign
            recipes[:, design.columns[balance]] = rest.clip(0)
        recipes[:, columns] = recipes[:, columns].round(10)
    return RelatedSource(name, recipes[is_of_use], responses[is_of_use])


def spoilt_rows(table: RelatedTable, design: Design, matching: Matching) -> dict[str, list[int]]:
    """By column, the rows whose amount is negative or cannot be read. To take it as 0 would be to invent a recipe."""
    amounts = [
        table.columns[theirs]
        for theirs, ours in matching.columns.items()
        if ours in design.columns and design.in_compound(ours)
    ]
    return {
        column.name: rows
        for column in amounts
        if column.numbers is not None and (rows := [*column.unread, *np.flatnonzero(column.numbers < 0).tolist()])
    }


def _numbers(column: RelatedColumn, design: Design, ours: str) -> Floats:
    """In the design's unit, where that is known. The amounts of a whole mixture go by their shares instead."""
    assert column.numbers is not None
    formula = usual_conversion(column.unit, design.unit_of(ours))
    is_share = column.total and ours in design.columns and design.in_compound(ours)
    return Formula(formula)({"x": column.numbers}).round(10) if formula and not is_share else column.numbers


def _looked_up(codes: Floats, values: Sequence[float]) -> Floats:
    return np.array([*values, np.nan])[np.fmin(codes, len(values)).astype(int)]


def _option_indices(column: RelatedColumn, matched: Mapping[str, str], choice: Choice, options: list[str]) -> Floats:
    labels, codes = labels_of(column)
    indices = {option: index for index, option in enumerate(options)}
    names = []
    for label in labels:
        # A label that was kept apart from its namesake needs a name of its own.
        names.append(matched.get(label) or (f"{label} (elsewhere)" if label in choice.option_names else label))
        if names[-1] not in indices:
            indices[names[-1]] = len(options)
            options.append(names[-1])
    return _looked_up(codes, [indices[name] for name in names])


def _results(column: RelatedColumn, design: Design, matching: Matching) -> Floats:
    ours = matching.columns[column.name]
    if column.numbers is None:
        grades = design.responses[design.response_names.index(ours)].grade_names
        matched = matching.labels[column.name]
        labels, codes = labels_of(column)
        values = _looked_up(codes, [grades.index(matched[label]) if label in matched else np.nan for label in labels])
    else:
        values = _numbers(column, design, ours)
    if column.name in matching.reversed and not np.isnan(values).all():
        return np.asarray(np.nanmax(values) + np.nanmin(values) - values)
    return values


def _elements(compound: Group) -> list[Element]:
    return [member for member in compound.walk() if isinstance(member, Element)]


def _amounts(table: RelatedTable, matching: Matching, compound: Group) -> list[RelatedColumn]:
    """The columns that are matched to the compound's elements."""
    names = {element.name for element in _elements(compound)}
    return [table.columns[theirs] for theirs, ours in matching.columns.items() if ours in names]


def _foreign_amounts(table: RelatedTable, matching: Matching, compound: Group) -> Floats:
    """Each row's sum of the elements that the source has in the same mixture, and the design lacks."""
    mixtures = {column.compound for column in _amounts(table, matching, compound)} - {""}
    foreign = [one for one in table.columns.values() if one.compound in mixtures and one.name not in matching.columns]
    return sum((np.nan_to_num(one.numbers) for one in foreign if one.numbers is not None), np.zeros(table.rows))


def missing_balance(matching: Matching, compound: Group) -> str:
    """The compound's balance, if the source has others of its elements but not that."""
    matched = set(matching.columns.values())
    elements = _elements(compound)
    if matched.isdisjoint(element.name for element in elements):
        return ""
    return next((element.name for element in elements if element.balance and element.name not in matched), "")


def amount_scale(table: RelatedTable, matching: Matching, compound: Group) -> float:
    """What brings the source's mixture to the compound's total, as when it has fractions and the design percentages."""
    amounts = _amounts(table, matching, compound)
    totals = {column.total for column in amounts}
    if len(totals) == 1 and (total := totals.pop()):
        return float(compound.total) / total
    return 1.0


def can_fill(compound: Group, names: set[str]) -> bool:
    """Whether these elements could make up the whole compound, as mere loadings on a support cannot."""
    elements = _elements(compound)
    reach = sum(grid_of(element, compound).high for element in elements if element.name in names)
    return reach >= compound.total and all(element.name in names for element in elements if element.balance)


def revised(
    table: RelatedTable,
    old: Design,
    new: Design,
    renames: Mapping[str, str],
    options: Mapping[str, Mapping[str, str]],
    conversions: Mapping[str, Formula],
) -> RelatedTable:
    """The table with its matches following the renames, and its numbers the conversions. Those go by the new names."""
    matching = matching_of(table, old)
    match = dict(table.match)
    columns = dict(table.columns)
    for theirs, was in matching.columns.items():
        ours = renames.get(was, was)
        if ours != was:
            match[theirs] = REVERSED * (theirs in matching.reversed) + ours
        renamed = options.get(ours, {})
        labels = matching.labels.get(theirs, {})
        match |= {label_key(theirs, label): renamed[option] for label, option in labels.items() if option in renamed}
        column = columns[theirs]
        if column.numbers is None or theirs in matching.labels:
            continue
        if ours in conversions:
            is_amount = was in old.columns and old.in_compound(was)
            scale = amount_scale(table, matching, old.tops[was]) if is_amount else 1
            before = _numbers(column, old, was) * scale
            numbers = np.where(is_amount & (before == 0), 0, conversions[ours]({"x": before}).round(10))
            total = float(new.tops[ours].total) if is_amount and ours in new.columns else None
            columns[theirs] = replace(column, numbers=numbers, unit=new.unit_of(ours), total=total)
        else:
            # Numbers with no unit were taken to be in the old design's.
            columns[theirs] = replace(column, unit=column.unit or old.unit_of(was))
    return replace(table, columns=columns, match=match)
