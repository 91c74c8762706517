"""Writing experiments to a sheet, .xlsx or .csv."""

import csv
import io
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from softcombi_gui.design.notation import number_text
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.exporting.bench import bench_workbook
from softcombi_gui.sheets.exporting.columns import SheetColumn, sheet_columns
from softcombi_gui.sheets.exporting.guide import guide_entries
from softcombi_gui.sheets.exporting.overwriting import check_replaceable
from softcombi_gui.sheets.exporting.weighing import masses
from softcombi_gui.sheets.formats.delimited import shielded
from softcombi_gui.sheets.formats.files import replace_file

WRITABLE_SUFFIXES = (".xlsx", ".csv")


def check_destination(path: str | PathLike[str], history: History, batch_mass: float | None = None) -> None:
    """Raise now what `write_sheet` would raise. With no rows in `history`, any result in the file is in the way."""
    path = Path(path)
    if path.suffix.lower() not in WRITABLE_SUFFIXES:
        raise SoftCombiError("Sheets are written as .xlsx or .csv.", "End the name with one of them.", str(path))
    if not path.parent.is_dir():
        raise SoftCombiError(f"There is no folder '{path.parent}'.", "Create it, or choose another.", str(path))
    if batch_mass is not None:
        masses(history.design, history.recipes[:0], batch_mass)  # raises if the design cannot be weighed out
    if path.exists():
        check_replaceable(path, history)


def write_sheet(
    path: str | PathLike[str],
    history: History,
    campaign_id: str,
    title: str,
    batch_mass: float | None = None,
    reasons: Sequence[str] | None = None,
) -> None:
    """Write these experiments in their order, whole or not at all.

    With a `batch_mass`, in grams, the sheet says how much to weigh. `reasons` says why to run each experiment.
    """
    path = Path(path)
    check_destination(path, history, batch_mass)
    columns = sheet_columns(history, batch_mass, reasons)
    if path.suffix.lower() == ".csv":
        replace_file(path, _csv(columns))
    else:
        replace_file(path, bench_workbook(columns, title, campaign_id, guide_entries(history, batch_mass)))


def _csv(columns: list[SheetColumn]) -> bytes:
    texts = [map(_csv_text, [column.header, *column.cells]) for column in columns]
    lines = io.StringIO()
    csv.writer(lines).writerows(zip(*texts, strict=True))
    return lines.getvalue().encode("utf-8-sig")  # without the byte-order mark, Excel misreads "°C"


def _csv_text(cell: Any) -> str:
    if cell is None or isinstance(cell, str):
        return shielded(cell or "")
    # With a German locale a spreadsheet opens 97.875 as 97875, but leaves 97.8750 alone.
    text = number_text(cell)
    has_three_decimals = text[-4:-3] == "."
    return f"{text}0" if has_three_decimals else text
