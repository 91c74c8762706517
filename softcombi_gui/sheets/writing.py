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
from softcombi_gui.sheets.bench import Column, bench_workbook
from softcombi_gui.sheets.delimited import shielded
from softcombi_gui.sheets.files import replace_file
from softcombi_gui.sheets.guide import guide_to
from softcombi_gui.sheets.layout import (
    EXCLUDED,
    REASON,
    below_name,
    computed_names,
    experiment_frame,
    mass_name,
    with_unit,
)
from softcombi_gui.sheets.overwriting import refuse_to_lose
from softcombi_gui.sheets.weighing import masses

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


def _columns(history: History, batch_mass: float | None, reasons: Sequence[str] | None) -> list[Column]:
    design, frame = history.design, experiment_frame(history)
    cells: dict[str, list[Any]] = frame.astype(object).where(frame.notna() & (frame != ""), None).to_dict("list")
    columns = [Column("id", cells.pop("id"), "plan", is_text=True)]
    for factor, values, decimals in zip(
        design.factors, history.recipes.T, compile_design(design).decimals, strict=True
    ):
        header, is_text = with_unit(factor.name, design.unit_of(factor.name)), isinstance(factor, Choice)
        fits = np.array_equal(values, values.round(decimals), equal_nan=True)
        columns.append(Column(header, cells.pop(factor.name), "plan", is_text, decimals if fits else None))
    for response, below in zip(design.responses, history.below_detection.T, strict=True):
        cells.pop(below_name(response.name), None)
        results = [str(Below(cell)) if low else cell for cell, low in zip(cells.pop(response.name), below, strict=True)]
        columns.append(Column(with_unit(response.name, response.unit), results, "result"))
    columns += [Column(with_unit(item.name, item.unit), cells.pop(item.name), "entry") for item in design.covariates]
    columns += [Column(name, cells.pop(name), "entry", is_text=True) for name in ("state", "note")]
    if EXCLUDED in cells:
        columns.append(Column(EXCLUDED, ["yes" if cell else None for cell in cells.pop(EXCLUDED)], "entry", True))
    columns += [Column(name, cells.pop(name), "information") for name in history.retired]
    columns.append(Column("sample", cells.pop("sample"), "information", is_text=True))
    columns.append(Column("generation", cells.pop("generation"), "information"))
    columns.append(Column("recipe", [recipe_text(design, recipe) for recipe in history.recipes], "information", True))
    if batch_mass is not None:
        for name, grams in masses(design, history.recipes, batch_mass).items():
            columns.append(_rounded(with_unit(mass_name(name), "g"), grams, digits=6))
    units = computed_names(design)
    columns += [_rounded(with_unit(name, units.get(name, "")), frame[name].to_numpy(float), digits=4) for name in cells]
    if reasons is not None and any(reasons):
        columns.append(Column(REASON, [reason or None for reason in reasons], "information", is_text=True))
    return columns


def _rounded(header: str, values: Floats, digits: int) -> Column:
    """A computed column, with so many significant digits in its largest value."""
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    decimals = max(0, digits - 1 - math.floor(math.log10(largest))) if largest else 0
    cells = [round(value, decimals) if math.isfinite(value) else None for value in values.tolist()]
    return Column(header, cells, "information", decimals=decimals if decimals < 10 else None)


def _csv(columns: list[Column]) -> bytes:
    def text(cell: Any) -> str:
        return "" if cell is None else shielded(cell) if isinstance(cell, str) else number_text(cell)

    lines = io.StringIO()
    csv.writer(lines).writerows(zip(*(map(text, [column.header, *column.cells]) for column in columns), strict=True))
    return lines.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads "°C"
