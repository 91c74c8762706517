"""The numbers of a table's columns, in the design's units."""

import math
from collections.abc import Iterator

import numpy as np

from softcombi_gui.design.formula import Formula
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.formats.worksheet import text_of
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.questions import BLANK, KEEP, MOST_OF_A_KIND, ImportContext, Question
from softcombi_gui.sheets.numbers import Notation, NumberColumn, round_significant
from softcombi_gui.sheets.units import plain_unit, units_agree

FRACTION = "fraction"
_CONVERSIONS = {("k", "c"): "x - 273.15", ("c", "k"): "x + 273.15", ("h", "min"): "x * 60", ("min", "h"): "x / 60"}
_CONVERSIONS |= {("mv", "v"): "x / 1000", ("v", "mv"): "x * 1000", ("mpa", "bar"): "x * 10", ("bar", "mpa"): "x / 10"}


def read_quantities(context: ImportContext, design: Design, matches: list[ColumnMatch]) -> dict[str, NumberColumn]:
    """By name. A cell that cannot be read is questioned, and counts as empty for now. A covariate may be text."""
    columns = {match.name: NumberColumn.of(context.table.columns[match.column]) for match in matches}
    covariates = {covariate.name for covariate in design.covariates}
    notation = Notation.of([columns[name] for name in columns if name not in covariates], context.table.separator)
    for match in matches:
        numbers = columns[match.name]
        if numbers.odd:
            _resolve_decimal_marks(context, design, match, numbers, notation)
            if match.name not in covariates:
                _refuse_non_numbers(context, design, match, numbers)
                _resolve_percentages(context, design, match, numbers)
        if match.unit or context.options.answers:
            _convert(context, design.unit_of(match.name), match, numbers)
    return columns


def _bounds(design: Design, name: str) -> tuple[float, float]:
    """A response's possible values, or a factor's range."""
    if name in design.columns:
        space = compile_design(design)
        column = design.columns[name]
        return 0 if space.mixed[column] else space.low[column], space.high[column]
    low, high = next(((item.min, item.max) for item in design.responses if item.name == name), (None, None))
    return -math.inf if low is None else float(low), math.inf if high is None else float(high)


def _resolve_decimal_marks(
    context: ImportContext, design: Design, match: ColumnMatch, numbers: NumberColumn, notation: Notation
) -> None:
    for mark in sorted({parsed.either for parsed in numbers.odd.values()} - {""}):
        rows = numbers.where(either=mark)
        stated = context.options.answer("decimal")
        is_decimal = stated == mark if stated else notation.is_decimal(mark, numbers, *_bounds(design, match.name))
        if is_decimal is None:
            row = int(rows.argmax())
            text = text_of(context.table.columns[match.column][row])
            value = numbers.values[row]
            meanings = {mark: f"It is {value:g}", "." if mark == "," else ",": f"It is {1000 * value:g}"}
            cause = f"'{text}' may be {value:g} or {1000 * value:g}, and nothing in the sheet tells which."
            place = context.cell_place(match.column, row)
            context.ask(Question("decimal", place, cause, "Say which decimal mark the sheet uses.", meanings))
            numbers.values[rows] = np.nan
        elif not is_decimal:
            numbers.values[rows] = round_significant(1000 * numbers.values[rows])


def _refuse_non_numbers(context: ImportContext, design: Design, match: ColumnMatch, numbers: NumberColumn) -> None:
    is_response = match.name in design.response_names
    equal_cells: dict[str, list[int]] = {}
    for row, cause in _non_numbers(numbers, match.unit or design.unit_of(match.name), is_response):
        numbers.values[row] = np.nan
        equal_cells.setdefault(text_of(context.table.columns[match.column][row]) + "\0" + cause, []).append(row)
    remedy = "Write a number, 'failed' or a limit such as <0.1, or empty it." if is_response else "Write the amount."
    choices = {BLANK: "Not measured", "failed": "It failed"} if is_response else {BLANK: "Take it as empty"}
    for key, rows in list(equal_cells.items())[:MOST_OF_A_KIND]:
        context.refuse(match.column, rows, key.rpartition("\0")[2], remedy, choices)


def _non_numbers(numbers: NumberColumn, unit: str, is_response: bool) -> Iterator[tuple[int, str]]:
    for row, parsed in numbers.odd.items():
        if parsed.fault:
            yield row, parsed.fault
        elif parsed.unit not in ("", "%") and not (unit and units_agree(parsed.unit, unit)):
            yield row, f"The number is followed by '{parsed.unit}'" + (f", but the unit is {unit}." if unit else ".")
        elif not is_response and (parsed.below or parsed.failed):
            yield row, "Only a result can fail or be below detection."


def _resolve_percentages(context: ImportContext, design: Design, match: ColumnMatch, numbers: NumberColumn) -> None:
    """85% is 85 in a column of percentages, and 0.85 in one that cannot go above 1."""
    rows = numbers.where(unit="%")
    unit = design.unit_of(match.name)
    high = _bounds(design, match.name)[1]
    if match.name in design.columns and design.in_compound(match.name):
        high = float(design.tops[match.name].total)
    if not rows.any():
        return
    answer = context.options.answer(context.column_key(match.column))
    if answer is None and "%" not in plain_unit(unit or match.unit) and (unit or high != 100):
        shown = numbers.values[rows][0]
        choices = {KEEP: f"{shown:g}% is {shown:g}", FRACTION: f"{shown:g}% is {shown / 100:g}"}
        cause = f"It holds percentages, but the design does not measure {match.name} in %."
        place = context.column_place(match.column)
        key = context.column_key(match.column)
        question = Question(key, place, cause, "Say how to read them, or give it the unit % in the design.", choices)
        answer = FRACTION if not unit and 0 < high <= 1 else context.ask(question)
    if answer == FRACTION:
        numbers.values[rows] = round_significant(numbers.values[rows] / 100)
    elif high == math.inf:
        large = np.flatnonzero(rows & (numbers.values > 200))
        causes = ((row, f"It is {numbers.values[row]:g}%.") for row in large)
        context.doubt(match.column, causes, "See whether a percentage was typed into a cell formatted as one.")


def _convert(context: ImportContext, unit: str, match: ColumnMatch, numbers: NumberColumn) -> None:
    key = context.column_key(match.column)
    place = context.column_place(match.column)
    answer = context.options.answer(key)
    if answer is None and not units_agree(match.unit, unit) and not np.isnan(numbers.values).all():
        usual = _CONVERSIONS.get((plain_unit(match.unit), plain_unit(unit)))
        choices = ({usual: f"Convert: {usual}"} if usual else {}) | {KEEP: f"The numbers are in {unit} already"}
        cause = f"Its unit is {match.unit}, and the design's is {unit}."
        context.ask(Question(key, place, cause, "Say how to convert it.", choices, "a formula such as x / 1000"))
        numbers.values[:] = np.nan
    elif answer not in (None, KEEP, FRACTION):
        try:
            formula = Formula(answer or "")
        except SoftCombiError as error:
            raise SoftCombiError(error.cause, error.remedy, place) from None
        if formula.names != ["x"]:
            raise SoftCombiError(f"'{answer}' is not a conversion.", "Write a formula of x, such as x * 100.", place)
        numbers.values[:] = round_significant(formula({"x": numbers.values}))
