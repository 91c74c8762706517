"""Writing experiments to a sheet, .xlsx or .csv."""

from collections.abc import Collection, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History
from softcombi_gui.file_names import check_new_name
from softcombi_gui.regional import PLAIN, Punctuation, punctuation
from softcombi_gui.sheets.exporting.columns import sheet_columns
from softcombi_gui.sheets.exporting.guide import guide_entries
from softcombi_gui.sheets.exporting.preparation import DISPENSING_HEADER, Preparation
from softcombi_gui.sheets.exporting.weighing import doses
from softcombi_gui.sheets.formats.delimited import delimited_text
from softcombi_gui.sheets.formats.files import ELSEWHERE, replace_file

WRITABLE_SUFFIXES = (".xlsx", ".csv")


def check_destination(path: str | PathLike[str], history: History, batch_mass: float | None = None) -> None:
    """Raise now what `write_sheet` would raise. With no rows in `history`, any result in the file is in the way."""
    path = Path(path)
    if path.suffix.lower() not in WRITABLE_SUFFIXES:
        raise SoftCombiError("Sheets are written as .xlsx or .csv.", "End the name with one of them.", str(path))
    check_new_name(path)
    if not path.parent.is_dir():
        raise SoftCombiError(f"There is no folder '{path.parent}'.", "Create it, or choose another.", str(path))
    if batch_mass is not None:
        doses(history.design, history.recipes[:0], batch_mass)  # raises if the design cannot be weighed out
    if path.suffix.lower() == ".csv":
        punctuation()  # raises if the environment asks for an unknown one
    if path.exists():
        from softcombi_gui.sheets.exporting.overwriting import check_replaceable

        check_replaceable(path, history)


def write_sheet(
    path: str | PathLike[str],
    history: History,
    campaign_id: str,
    title: str,
    batch_mass: float | None = None,
    reasons: Sequence[str] | None = None,
    made: Collection[str] = (),
) -> None:
    """Write these experiments in their order, whole or not at all.

    With a `batch_mass`, in grams, the sheet says how to make each sample that is not among those `made`. `reasons`
    says why to run each experiment.
    """
    path = Path(path)
    check_destination(path, history, batch_mass)
    if path.suffix.lower() == ".csv":
        columns = sheet_columns(history, batch_mass, reasons)
        rows = zip(*([column.header, *column.cells] for column in columns), strict=True)
        replace_file(path, _csv(rows, punctuation()))
        return
    from softcombi_gui.sheets.exporting.bench import bench_workbook

    # Doses of precursors belong to a sample, and stand in Preparation alone. Plain masses only restate the plan.
    has_precursors = any(element.precursor for group in history.design.groups for element in group.elements)
    columns = sheet_columns(history, None if has_precursors else batch_mass, reasons)
    preparation = None if batch_mass is None else Preparation(history, batch_mass, made)
    replace_file(path, bench_workbook(columns, title, campaign_id, guide_entries(history, batch_mass), preparation))


def write_dispensing(path: Path, preparation: Preparation) -> int:
    """Write the dispensing list as a .csv, and return how many volumes it has. A robot reads it, so it is plain."""
    if path.suffix.lower() != ".csv":
        raise SoftCombiError("A dispensing list is written as .csv.", "End the name with that.", str(path))
    if path.exists() and not _is_dispensing_list(path):
        raise SoftCombiError("It exists, and is not a dispensing list.", ELSEWHERE, str(path))
    if not (rows := preparation.dispensing()):
        raise SoftCombiError(
            "There is nothing to pipette.", "Give a precursor a molarity, to make it a stock solution."
        )
    replace_file(path, _csv([DISPENSING_HEADER, *rows], PLAIN))
    return len(rows)


def write_table(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    """Write a .csv. It replaces no file, since that might hold results."""
    if path.suffix.lower() != ".csv":
        raise SoftCombiError("This table is written as .csv.", "End the name with that.", str(path))
    if path.exists():
        raise SoftCombiError("It exists already.", "Delete it, or choose another name.", str(path))
    cells = ([str(cell) if isinstance(cell, bool) else cell for cell in row] for row in rows)
    replace_file(path, _csv(cells, punctuation()))


def _is_dispensing_list(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.readline() == _csv([DISPENSING_HEADER], PLAIN)
    except OSError:
        return False


def _csv(rows: Iterable[Sequence[Any]], marks: Punctuation) -> bytes:
    return delimited_text(rows, marks).encode("utf-8-sig")  # without the byte-order mark, Excel misreads "°C"
