"""HeaderReading a sheet of any of the formats."""

from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.sheets.formats.delimited import read_delimited
from softcombi_gui.sheets.formats.workbooks import OLE_MAGIC, ZIP_MAGIC, read_workbook
from softcombi_gui.sheets.formats.worksheet import MAX_BYTES, Sheet, Worksheet, column_letters
from softcombi_gui.sheets.numbers import Notation, NumberColumn, round_significant
from softcombi_gui.sheets.table import find_header, table_under

READ = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt")


def read_sheet(path: str | PathLike[str]) -> Sheet:
    """The cells of a file, whose content and not its name tells the format."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise SoftCombiError(f"It is larger than {MAX_BYTES // 10**6} MB, the limit for a sheet.", "Split it.")
        sheet = read_workbook(data) if data.startswith((ZIP_MAGIC, OLE_MAGIC)) else Sheet([read_delimited(data)])
    except OSError as error:
        remedy = "Check its name and folder, and close it if it is open in Excel."
        raise SoftCombiError(f"It cannot be read ({error.strerror}).", remedy, str(path)) from None
    except SoftCombiError as error:
        raise SoftCombiError(error.cause, error.remedy, str(path)) from None
    if not any(worksheet.rows for worksheet in sheet.worksheets):
        raise SoftCombiError("It is empty.", "Check that it was saved.", str(path))
    return sheet


def is_open_elsewhere(path: Path) -> bool:
    """Whether Excel's or LibreOffice's lock file stands beside it."""
    return any(path.with_name(name).exists() for name in (f"~${path.name}", f".~lock.{path.name}#"))


def worksheet_named(sheet: Sheet, name: str) -> Worksheet:
    by_name = {worksheet.name: worksheet for worksheet in sheet.worksheets}
    found = by_name.get(name) or {other.casefold().strip(): one for other, one in by_name.items()}.get(name.casefold())
    if found is None:
        raise SoftCombiError(f"The sheet has no worksheet '{name}'.", suggest(name, filter(None, by_name)))
    return found


def read_table(path: str | PathLike[str], worksheet: str | None = None) -> pd.DataFrame:
    """A plain sheet with no design to go by: a worksheet, by default the first, with its headers as written.

    A column is of numbers when most of its cells are. There 85% is 85, ≥90 is 90, <0.1 is half its limit,
    and "failed" is NaN.
    """
    sheet = read_sheet(path)
    shown = sorted((one for one in sheet.worksheets if one.rows), key=lambda one: one.hidden)
    chosen = worksheet_named(sheet, worksheet) if worksheet else shown[0]
    table = table_under(chosen, find_header(chosen))
    if table.overfull:
        cause = f"Row {table.overfull[0]} has more cells than the header."
        raise SoftCombiError(cause, f"Put quotation marks around a cell that holds '{table.separator}'.", str(path))
    as_numbers = [NumberColumn.of(cells) for cells in table.columns]
    numeric = {column: numbers for column, numbers in enumerate(as_numbers) if _is_numeric(numbers)}
    notation = Notation.of(list(numeric.values()), table.separator)
    columns: dict[str, object] = {}
    for column, header in enumerate(table.headers):
        name = header if header and header not in columns else f"{header or 'column'} {column_letters(column)}"
        texts = table.texts(column)
        if column not in numeric:
            if header or any(texts):
                columns[name] = [text or None for text in texts]
            continue
        numbers = numeric[column]
        decimals = {mark: notation.is_decimal(mark, numbers) for mark in ".,"}
        for row, parsed in numbers.odd.items():
            if parsed.remainder:
                parsed = parsed._replace(fault=f"'{texts[row]}' is not a number.")
            if parsed.fault or (parsed.either and decimals[parsed.either] is None):
                cause = parsed.fault or f"In '{texts[row]}' the mark may set off decimals or thousands."
                place = f"{path}, cell {column_letters(column)}{table.rows[row]}"
                raise SoftCombiError(cause, "Write a plain number there, or empty the cell.", place)
            if parsed.either and not decimals[parsed.either]:
                numbers.values[row] = round_significant(1000 * numbers.values[[row]])[0]
        columns[name] = np.where(numbers.where(below=True), numbers.values / 2, numbers.values)
    return pd.DataFrame(columns)


def _is_numeric(numbers: NumberColumn) -> bool:
    units = {parsed.unit for parsed in numbers.odd.values()} - {""}
    faults = sum(bool(parsed.fault) for parsed in numbers.odd.values())
    return len(units) < 2 and int(np.count_nonzero(~np.isnan(numbers.values))) > faults
