"""The numbers of a table's columns, in the design's units."""

import math
from collections.abc import Iterator, Mapping
from string import digits

import numpy as np

from softcombi_gui.design.formula import Formula
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.numerals import parse_text
from softcombi_gui.sheets.formats.worksheet import text_of
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.questions import BLANK, KEEP, SKIP, Doubt, Question, decimal_question
from softcombi_gui.sheets.layout import margin_header
from softcombi_gui.sheets.numbers import Notation, NumberColumn, round_significant
from softcombi_gui.sheets.units import plain_unit, units_agree, usual_conversion

FRACTION = "fraction"


def read_quantities(
    context: ImportContext, design: Design, matches: list[ColumnMatch], margins: Mapping[str, ColumnMatch]
) -> dict[str, NumberColumn]:
    """By name. A cell that cannot be read is questioned, and counts as empty for now. A covariate may be text.

    `margins` has the columns of error margins, by their own names.
    """
    columns = {match.name: NumberColumn.of(context.table.columns[match.column]) for match in matches}
    axes = {response.against for response in design.responses}
    may_be_text = {covariate.name for covariate in design.covariates} - axes
    notation = Notation.of([columns[name] for name in columns if name not in may_be_text], context.table.separator)
    for match in matches:
        numbers = columns[match.name]
        if numbers.odd:
            _resolve_decimal_marks(context, design, match, numbers, notation)
            if match.name not in may_be_text:
                _refuse_non_numbers(context, design, match, numbers)
        if match.name in design.response_names:
            numbers.margins = _margins(
                context, design, match, numbers, margins.get(margin_header(match.name)), notation
            )
        if numbers.odd and match.name not in may_be_text:
            _resolve_percentages(context, design, match, numbers)
        if match.unit or context.options.answers:
            _convert(context, _wanted_unit(design, match), match, numbers)
    return columns


def _margins(
    context: ImportContext,
    design: Design,
    match: ColumnMatch,
    numbers: NumberColumn,
    beside: ColumnMatch | None,
    notation: Notation,
) -> dict[int, float]:
    """By row, a response's error margins: those after a ± in its cells, and those in the column `beside` it."""
    margins = {}
    if beside and not units_agree(beside.unit, match.unit or design.unit_of(match.name)):
        context.remarks.append(f"'{beside.header}' is not read: an error margin must have its result's unit.")
    elif beside:
        cells = [
            cell.lstrip("±+/- ") if isinstance(cell, str) else cell for cell in context.table.columns[beside.column]
        ]
        column = NumberColumn.of(np.array(cells, object))
        as_result = beside._replace(name=match.name, unit=match.unit)
        _resolve_decimal_marks(context, design, as_result, column, notation)
        _refuse_non_numbers(context, design, as_result, column)
        if "%" not in (match.unit or design.unit_of(match.name)):  # then a percentage is relative
            column.values = np.where(column.where(unit="%"), column.values * numbers.values / 100, column.values)
        margins = {row: abs(margin) for row, margin in enumerate(column.values.tolist()) if not math.isnan(margin)}
    for row, parsed in numbers.odd.items():
        if parsed.margin:
            margin = parse_text(parsed.margin)
            stated = context.options.answer("decimal")
            has_thousands = margin.either and (margin.either != stated if stated else margin.either in notation.groups)
            margins[row] = margin.value * (1000 if has_thousands else 1)
    return margins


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
            context.ask(decimal_question(context.cell_place(match.column, row), text))
            numbers.values[rows] = np.nan
        elif not is_decimal:
            numbers.values[rows] = round_significant(1000 * numbers.values[rows])


def _refuse_non_numbers(context: ImportContext, design: Design, match: ColumnMatch, numbers: NumberColumn) -> None:
    is_response = match.name in design.response_names
    equal_cells: dict[tuple[str, str], list[Doubt]] = {}
    is_amount = match.name in design.columns and design.in_compound(match.name)
    for row, cause in _non_numbers(numbers, match.unit or design.unit_of(match.name), is_response, is_amount):
        numbers.values[row] = np.nan
        key = (text_of(context.table.columns[match.column][row]), context.cell_key(match.column, row).rstrip(digits))
        equal_cells.setdefault(key, []).append(Doubt(row, match.column, cause))
    remedy = "Write a number, 'failed' or a limit such as <0.1, or empty it." if is_response else "Write the amount."
    choices = {BLANK: "Not measured", "failed": "It failed"} if is_response else {BLANK: "Take it as empty"}
    # An empty amount means none, so it is no likely answer for one that is unknown.
    context.refuse("text", equal_cells.values(), remedy, choices, SKIP if is_amount else BLANK)


def _non_numbers(numbers: NumberColumn, unit: str, is_response: bool, is_amount: bool) -> Iterator[tuple[int, str]]:
    for row, parsed in numbers.odd.items():
        if parsed.fault:
            yield row, parsed.fault
        elif parsed.unit not in ("", "%") and not (unit and units_agree(parsed.unit, unit)):
            yield row, f"The number is followed by '{parsed.unit}'" + (f", but the unit is {unit}." if unit else ".")
        elif not is_response and (parsed.below or parsed.above or parsed.failed):
            yield row, "Only a result can fail, or be below or above a limit."
        elif parsed.remainder and not is_amount:
            yield row, "Only an amount in a compound can be the rest."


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
        question = Question(
            key, place, cause, "Say how to read them, or give it the unit % in the design.", choices, suggested=KEEP
        )
        answer = FRACTION if not unit and 0 < high <= 1 else context.ask(question)
    if answer == FRACTION:
        numbers.convert(lambda values: values / 100, rows)
    elif high == math.inf:
        large = np.flatnonzero(rows & (numbers.values > 200))
        doubts = (Doubt(row, match.column, f"It is {numbers.values[row]:g}%.") for row in large)
        context.doubt("percent", doubts, "See whether a percentage was typed into a cell formatted as one.")


def _wanted_unit(design: Design, match: ColumnMatch) -> str:
    """The fractions of a compound that says % may be headed either way."""
    top = design.tops.get(match.name)
    return top.unit if top and top.is_in_fractions and "%" in match.unit else design.unit_of(match.name)


def _convert(context: ImportContext, unit: str, match: ColumnMatch, numbers: NumberColumn) -> None:
    key = context.column_key(match.column)
    place = context.column_place(match.column)
    answer = context.options.answer(key)
    if answer is None and not units_agree(match.unit, unit) and not np.isnan(numbers.values).all():
        usual = usual_conversion(match.unit, unit)
        choices = ({usual: f"Convert: {usual}"} if usual else {}) | {KEEP: f"The numbers are in {unit} already"}
        cause = f"Its unit is {match.unit}, and the design's is {unit}."
        context.ask(Question(key, place, cause, "Say how to convert it.", choices, "a formula such as x / 1000", usual))
        numbers.values[:] = np.nan
    elif answer not in (None, KEEP, FRACTION):
        try:
            formula = Formula(answer or "")
        except SoftCombiError as error:
            raise SoftCombiError(error.cause, error.remedy, place) from None
        if formula.names != ["x"]:
            raise SoftCombiError(f"'{answer}' is not a conversion.", "Write a formula of x, such as x * 100.", place)
        numbers.convert(lambda values: formula({"x": values}))
