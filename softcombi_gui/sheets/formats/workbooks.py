"""Workbooks: .xlsx, .xls and .ods."""

import io
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.formats.cell_formats import Markings, ods_markings, xls_markings, xlsx_markings
from softcombi_gui.sheets.formats.worksheet import MOST_UNPACKED_BYTES, STAMP, Percent, Sheet, Unreadable, Worksheet

ZIPPED = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
UNCALCULATED = Unreadable("=…", "Its formula has no stored value: the file was not saved by a spreadsheet program.")


def read_workbook(data: bytes) -> Sheet:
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
    markings = _zipped_markings(data) if data.startswith(ZIPPED) else {}
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        is_ods = b"opendocument" in data[:200]
        markings = markings or xls_markings(data)
        worksheets = []
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
                rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                _mark(rows, markings.get(about.name, Markings()))
                for (top, left), (bottom, _) in [] if is_ods else sheet.merged_cell_ranges:
                    # What is merged down several rows, such as a furnace's temperature, holds for each.
                    for row in rows[top + 1 : bottom + 1]:
                        row[left : left + 1] = rows[top][left : left + 1]
                worksheets.append(Worksheet(about.name, rows, hidden=about.visible != SheetVisibleEnum.Visible))
        return Sheet(worksheets, book.workbook_properties.custom_properties.get(STAMP, ""))


def _zipped_markings(data: bytes) -> dict[str, Markings]:
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            cause = f"It unpacks to more than {MOST_UNPACKED_BYTES // 10**6} MB, which is the limit for a sheet."
            raise SoftCombiError(cause, "Copy the table into a new workbook.")
        # This also catches a part that is larger than it declares.
        if damaged := archive.testzip():
            raise ValueError(f"{damaged} fails its checksum")
        return ods_markings(archive) if "content.xml" in archive.namelist() else xlsx_markings(archive)


def _mark(rows: list[list[Any]], markings: Markings) -> None:
    for row, column in markings.percent:
        if row < len(rows) and column < len(rows[row]) and type(rows[row][column]) in (int, float):
            rows[row][column] = Percent(f"{rows[row][column] * 100:.15g}")
    for row, column in markings.uncalculated:
        rows += [[] for _ in range(len(rows), row + 1)]
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = UNCALCULATED
