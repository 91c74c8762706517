"""The columns of the sheet that is written: their order, their cells, and how their numbers are shown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.checks import PREDICTION_WORDS
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.experiments.places import place_columns
from softcombi_gui.sheets.cells import result_cell
from softcombi_gui.sheets.exporting.weighing import Dose, doses
from softcombi_gui.sheets.layout import (
    EXCLUDED,
    REASON,
    at_least_header,
    below_detection_header,
    computed_columns,
    dose_header,
    experiment_columns,
    margin_header,
)
from softcombi_gui.wording import with_unit

# What the lab does with a column: follows it, fills it in, may fill it in, or only reads it.
Purpose: TypeAlias = Literal["plan", "result", "entry", "information"]
Cells: TypeAlias = list[Any]  # numbers, results such as <0.1, text, or None where empty


@dataclass(frozen=True)
class SheetColumn:
    """A column to be written, in either format."""

    header: str
    cells: Cells
    purpose: Purpose
    is_text: bool = False
    decimals: int | None = None  # to show at least, so that the points line up
    is_amount: bool = False  # of which 0 means none, and is greyed
    is_detail: bool = False  # a workbook folds it away


def sheet_columns(history: History, batch_mass: float | None, reasons: Sequence[str] | None) -> list[SheetColumn]:
    """The plan, then what the lab fills in, then what is for information. `reasons` has one for each experiment."""
    design = history.design
    # Each column is popped as it is placed, which leaves the objectives and the predictions.
    unplaced: dict[str, Cells] = {name: _cells(values) for name, values in experiment_columns(history).items()}

    columns = [SheetColumn("id", unplaced.pop("id"), "plan", is_text=True)]
    columns += [SheetColumn(name, unplaced.pop(name), "plan", name == "well") for name in place_columns(history)]
    for index, factor in enumerate(design.factors):
        columns.append(_factor_column(history, index, unplaced.pop(factor.name)))

    for index, response in enumerate(design.responses):
        for header in (below_detection_header, at_least_header, margin_header):
            if header(response.name) not in [*design.response_names, *history.covariates]:
                unplaced.pop(header(response.name), None)
        unplaced.pop(response.name)
        results = [result_cell(history.result(row, index)) for row in range(len(history))]
        purpose: Purpose = "information" if response.of else "result"
        columns.append(SheetColumn(with_unit(response.name, response.unit), results, purpose, bool(response.grades)))
    for covariate in design.covariates:
        columns.append(SheetColumn(with_unit(covariate.name, covariate.unit), unplaced.pop(covariate.name), "entry"))
    for name in ("state", "note"):
        columns.append(SheetColumn(name, unplaced.pop(name), "entry", is_text=True))
    if EXCLUDED in unplaced:
        marks = ["yes" if excluded else None for excluded in unplaced.pop(EXCLUDED)]
        columns.append(SheetColumn(EXCLUDED, marks, "entry", is_text=True))

    for name in history.retired:
        columns.append(SheetColumn(name, unplaced.pop(name), "information"))
    columns.append(SheetColumn("sample", unplaced.pop("sample"), "information", is_text=True))
    recipes = [recipe_text(design, recipe) for recipe in history.recipes]
    columns.append(SheetColumn("recipe", recipes, "information", is_text=True))
    if batch_mass is not None:
        columns += map(_dose_column, doses(design, history.recipes, batch_mass))
    is_one_generation = len(set(history.generations.tolist())) == 1
    columns.append(SheetColumn("generation", unplaced.pop("generation"), "information", is_detail=is_one_generation))
    units = computed_columns(design)
    aims = design.objective_names or design.response_names
    main = {*design.objective_names, *design.known_names, *(f"predicted {name}" for name in aims)}
    certain = {f"{word} {name}" for word in PREDICTION_WORDS for name in design.known_names}
    for name, cells in unplaced.items():
        values = np.array(cells, float)
        if not np.isnan(values).all() and name not in certain:
            digits = 12 if name in design.objective_names else 6
            column = _computed_column(with_unit(name, units.get(name, "")), values, digits)
            columns.append(replace(column, is_detail=name not in main))
    if reasons is not None and any(reasons):
        columns.append(SheetColumn(REASON, [reason or None for reason in reasons], "information", is_text=True))
    return columns


def _cells(values: Any) -> Cells:
    """Python's own numbers and text, with None for NaN and for empty text."""
    cells = values.tolist() if isinstance(values, np.ndarray) else values
    cells = [cell.item() if isinstance(cell, np.generic) else cell for cell in cells]
    return [None if cell != cell or cell == "" else cell for cell in cells]


def _factor_column(history: History, index: int, cells: Cells) -> SheetColumn:
    """It shows the decimals of the factor's steps, unless an amount as made has more."""
    design = history.design
    factor = design.factors[index]
    values = history.recipes[:, index]
    decimals = compile_design(design).decimals[index]
    has_no_more_decimals = np.array_equal(values, values.round(decimals), equal_nan=True)
    return SheetColumn(
        with_unit(factor.name, design.unit_of(factor.name)),
        cells,
        "plan",
        is_text=isinstance(factor, Choice),
        decimals=decimals if has_no_more_decimals else None,
        is_amount=design.in_compound(factor.name),
        is_detail=design.in_compound(factor.name) and len(values) > 0 and not values.any(),
    )


def _dose_column(dose: Dose) -> SheetColumn:
    """To a tenth of a milligram, as a balance shows them, or finer where the least would lose its digits."""
    values = dose.amounts
    least = values[values > 0].min(initial=1)
    decimals = max(4, _decimals_for(least, significant_digits=2) or 9)
    header = with_unit(dose_header(dose.element), dose.unit)
    return SheetColumn(header, _rounded(values), "information", decimals=decimals, is_amount=True, is_detail=True)


def _computed_column(header: str, values: Floats, digits: int) -> SheetColumn:
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    return SheetColumn(
        header, _rounded(values, digits), "information", decimals=_decimals_for(largest, significant_digits=4)
    )


def _decimals_for(value: float, significant_digits: int) -> int | None:
    """The decimals that show so many digits of this value; None if it is too large or too small for that."""
    decimals = significant_digits - 1 - math.floor(math.log10(value or 1))
    return decimals if 0 < decimals < 10 else None


def _rounded(values: Floats, digits: int = 6) -> Cells:
    return [float(f"{value:.{digits}g}") if math.isfinite(value) else None for value in values.tolist()]
