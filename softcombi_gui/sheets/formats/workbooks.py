"""Reading .xlsx, .xls and .ods workbooks: the values with calamine, and the rest with `cell_formats`."""

import io
from collections.abc import Iterable
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.formats.cell_formats import CellFormats, Position, ods_formats, xls_formats, xlsx_formats
from softcombi_gui.sheets.formats.worksheet import (
    CAMPAIGN_ID_PROPERTY,
    MAX_UNPACKED_BYTES,
    Percent,
    Sheet,
    Unreadable,
    Worksheet,
)

ZIP_MAGIC = b"PK\x03\x04"  # how .xlsx and .ods begin
OLE_MAGIC = b"\xd0\xcf\x11\xe0"  # how .xls begins, and an encrypted .xlsx
UNCALCULATED = Unreadable("=…", "Its formula has no stored value: the file was not saved by a spreadsheet program.")


def read_workbook(data: bytes) -> Sheet:
    """The cells of every worksheet, hidden ones too."""
    try:
        return _read(data)
    except SoftCombiError:
        raise
    except Exception as error:  # each of the readers has errors of its own for a damaged file
        if isinstance(error, PasswordError) or "EncryptedPackage".encode("utf-16-le") in data:
            raise SoftCombiError("It is protected by a password.", "Save a copy without one.") from None
        remedy = "Open it in a spreadsheet program and save it again as .xlsx."
        raise SoftCombiError(f"It is damaged, or not a workbook ({error}).", remedy) from None


def _read(data: bytes) -> Sheet:
    formats = _zipped_formats(data) if data.startswith(ZIP_MAGIC) else {}
    is_ods = b"opendocument" in data[:200]
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        formats = formats or xls_formats(data)
        worksheets = []
        for metadata in book.sheets_metadata:
            if metadata.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_name(metadata.name, load_merged_cells=not is_ods)
            rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            found = formats.get(metadata.name, CellFormats())
            _apply_formats(rows, found)
            _fill_merged_down(rows, found.merged if is_ods else sheet.merged_cell_ranges)
            worksheets.append(Worksheet(metadata.name, rows, hidden=metadata.visible != SheetVisibleEnum.Visible))
        return Sheet(worksheets, book.workbook_properties.custom_properties.get(CAMPAIGN_ID_PROPERTY, ""))


def _zipped_formats(data: bytes) -> dict[str, CellFormats]:
    """The formats of an .xlsx or .ods, once it is known to be no zip bomb."""
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            cause = f"It unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB, which is the limit for a sheet."
            raise SoftCombiError(cause, "Copy the table into a new workbook.")
        # This also catches a part that is larger than it declares.
        if damaged := archive.testzip():
            raise ValueError(f"{damaged} fails its checksum")
        return ods_formats(archive) if "content.xml" in archive.namelist() else xlsx_formats(archive)


def _apply_formats(rows: list[list[Any]], formats: CellFormats) -> None:
    """Turn cells into `Percent` and `UNCALCULATED`, in place."""
    for row, column in formats.percent:
        if row < len(rows) and column < len(rows[row]) and type(rows[row][column]) in (int, float):
            rows[row][column] = Percent(f"{rows[row][column] * 100:.15g}")
    for row, column in formats.uncalculated:
        # To calamine such a cell is empty, so the rows may stop short of it.
        rows += [[] for _ in range(len(rows), row + 1)]
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = UNCALCULATED


def _fill_merged_down(rows: list[list[Any]], merged_ranges: Iterable[tuple[Position, Position]]) -> None:
    """A cell that is merged down several rows, such as a furnace's temperature, holds for each of them."""
    for (top, left), (bottom, _) in merged_ranges:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
