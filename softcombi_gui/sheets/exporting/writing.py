"""Writing experiments to a sheet, .xlsx or .csv."""

import csv
import io
import math
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.notation import number_text, recipe_text
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Choice
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.changes import Below
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.exporting.bench import SheetColumn, bench_workbook
from softcombi_gui.sheets.exporting.guide import guide_to
from softcombi_gui.sheets.exporting.overwriting import refuse_to_lose
from softcombi_gui.sheets.exporting.weighing import masses
from softcombi_gui.sheets.formats.delimited import shielded
from softcombi_gui.sheets.formats.files import replace_file
from softcombi_gui.sheets.layout import (
    EXCLUDED,
    REASON,
    below_name,
    computed_names,
    experiment_frame,
    mass_name,
)
from softcombi_gui.wording import with_unit

WRITTEN = (".xlsx", ".csv")


def check_destination(path: str | PathLike[str], history: History, batch_mass: float | None = None) -> None:
    """Raise now what `write_sheet` would raise. With no rows in `history`, any result in the file is in the way."""
    path = Path(path)
    if path.suffix.lower() not in WRITTEN:
        raise SoftCombiError("Sheets are written as .xlsx or .csv.", "End the name with one of them.", str(path))
    if not path.parent.is_dir():
        raise SoftCombiError(f"There is no folder '{path.parent}'.", "Create it, or choose another.", str(path))
    if batch_mass is not None:
        masses(history.design, history.recipes[:0], batch_mass)
    if path.exists():
        refuse_to_lose(path, history)


def write_sheet(
    path: str | PathLike[str],
    history: History,
    campaign_id: str,
    title: str,
    batch_mass: float | None = None,
    reasons: Sequence[str] | None = None,
) -> None:
    """Write these experiments in their order, whole or not at all. `batch_mass` is in grams."""
    path = Path(path)
    check_destination(path, history, batch_mass)
    columns = _columns(history, batch_mass, reasons)
    if path.suffix.lower() == ".csv":
        replace_file(path, _csv(columns))
    else:
        replace_file(path, bench_workbook(columns, title, campaign_id, guide_to(history, batch_mass)))


def _columns(history: History, batch_mass: float | None, reasons: Sequence[str] | None) -> list[SheetColumn]:
    design = history.design
    frame = experiment_frame(history)
    cells: dict[str, list[Any]] = frame.astype(object).where(frame.notna() & (frame != ""), None).to_dict("list")
    columns = [SheetColumn("id", cells.pop("id"), "plan", is_text=True)]
    for factor, values, decimals in zip(
        design.factors, history.recipes.T, compile_design(design).decimals, strict=True
    ):
        header = with_unit(factor.name, design.unit_of(factor.name))
        is_text = isinstance(factor, Choice)
        fits = np.array_equal(values, values.round(decimals), equal_nan=True)
        shown = decimals if fits else None
        is_amount = design.in_compound(factor.name)
        columns.append(SheetColumn(header, cells.pop(factor.name), "plan", is_text, shown, is_amount))
    for response, below in zip(design.responses, history.below_detection.T, strict=True):
        cells.pop(below_name(response.name), None)
        results = [str(Below(cell)) if low else cell for cell, low in zip(cells.pop(response.name), below, strict=True)]
        columns.append(SheetColumn(with_unit(response.name, response.unit), results, "result"))
    columns += [
        SheetColumn(with_unit(item.name, item.unit), cells.pop(item.name), "entry") for item in design.covariates
    ]
    columns += [SheetColumn(name, cells.pop(name), "entry", is_text=True) for name in ("state", "note")]
    if EXCLUDED in cells:
        columns.append(SheetColumn(EXCLUDED, ["yes" if cell else None for cell in cells.pop(EXCLUDED)], "entry", True))
    columns += [SheetColumn(name, cells.pop(name), "information") for name in history.retired]
    columns.append(SheetColumn("sample", cells.pop("sample"), "information", is_text=True))
    columns.append(
        SheetColumn("recipe", [recipe_text(design, recipe) for recipe in history.recipes], "information", True)
    )
    if batch_mass is not None:
        columns += _mass_columns(masses(design, history.recipes, batch_mass))
    columns.append(SheetColumn("generation", cells.pop("generation"), "information"))
    units = computed_names(design)
    for name in [name for name in cells if frame[name].notna().any()]:
        values = frame[name].to_numpy(float)
        shown = _decimals(np.abs(values[np.isfinite(values)]).max(initial=0), digits=4)
        columns.append(SheetColumn(with_unit(name, units.get(name, "")), _rounded(values), "information", False, shown))
    if reasons is not None and any(reasons):
        columns.append(SheetColumn(REASON, [reason or None for reason in reasons], "information", is_text=True))
    return columns


def _mass_columns(grams: dict[str, Floats]) -> list[SheetColumn]:
    """To a tenth of a milligram, as a balance shows them, or finer where the least would lose its digits."""
    columns = []
    for name, values in grams.items():
        decimals = max(4, _decimals(values[values > 0].min(initial=1), digits=2) or 9)
        columns.append(
            SheetColumn(with_unit(mass_name(name), "g"), _rounded(values), "information", False, decimals, True)
        )
    return columns


def _decimals(value: float, digits: int) -> int | None:
    """How many show this value to so many significant digits; None where a fixed number would not do."""
    decimals = digits - 1 - math.floor(math.log10(value or 1))
    return decimals if 0 < decimals < 10 else None


def _rounded(values: Floats) -> list[float | None]:
    return [float(f"{value:.6g}") if math.isfinite(value) else None for value in values.tolist()]


def _csv(columns: list[SheetColumn]) -> bytes:
    def text(cell: Any) -> str:
        if cell is None or isinstance(cell, str):
            return shielded(cell or "")
        # With a German locale a spreadsheet opens 97.875 as 97875, but leaves 97.8750 alone.
        digits = number_text(cell)
        return digits + "0" * (digits[-4:-3] == ".")

    lines = io.StringIO()
    csv.writer(lines).writerows(zip(*(map(text, [column.header, *column.cells]) for column in columns), strict=True))
    return lines.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads "°C"
