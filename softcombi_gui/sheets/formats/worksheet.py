"""The cells of a file as they were saved, whatever its format, and the limits on its size."""

import math
from dataclasses import dataclass
from typing import Any

from python_calamine import CellError

from softcombi_gui.design.notation import number_text
from softcombi_gui.errors import SoftCombiError

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 5_000
MAX_CELLS = 20_000_000
HEADER_ROWS = 100  # the header is looked for in this many rows
# A custom document property, which Excel and LibreOffice keep in every workbook format.
CAMPAIGN_ID_PROPERTY = "SoftCombi campaign"
GUIDE_WORKSHEET = "What to do"
PREPARATION_WORKSHEET = "Preparation"
DISPENSING_WORKSHEET = "Dispensing"


class Percent(float):
    """The value of a cell that is formatted as a percentage, as it is shown: 85 for a stored 0.85."""


@dataclass(frozen=True)
class Unreadable:
    """A cell that holds no value, though it is not empty."""

    shown: str
    cause: str

    def __str__(self) -> str:
        return self.shown


@dataclass(frozen=True, eq=False)
class Worksheet:
    """One tab of a workbook, or the whole of a text file."""

    name: str  # empty for a text file
    rows: list[list[Any]]  # from A1 on; an empty cell is ""
    separator: str = ""  # of a text file, whose rows may differ in length
    hidden: bool = False
    remarks: tuple[str, ...] = ()  # on how it was read

    def texts(self, row: int) -> list[str]:
        """The row with this number, counted from 1, with each cell on one line."""
        cells = self.rows[row - 1] if 0 < row <= len(self.rows) else []
        return [" ".join(text_of(cell).split()) for cell in cells]


@dataclass(frozen=True, eq=False)
class Sheet:
    """A whole file, with all its worksheets."""

    worksheets: list[Worksheet]
    campaign_id: str = ""  # of the campaign that wrote it, where it says


def text_of(cell: Any) -> str:
    """A cell of any type as text; "" if it is empty."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float):
        if math.isnan(cell):
            return ""
        return f"{number_text(cell)}%" if isinstance(cell, Percent) else number_text(cell)
    return str(cell.value if isinstance(cell, CellError) else cell)


def column_letters(column: int) -> str:
    """A for column 0, and AA for column 26."""
    from xlsxwriter.utility import xl_col_to_name

    return str(xl_col_to_name(column))


def check_size(rows: int, columns: int, cells: int) -> None:
    """Refuse a sheet that is over a limit."""
    limits = (
        (rows - HEADER_ROWS, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells, MAX_CELLS, "cells"),
    )
    for count, limit, what in limits:
        if count > limit:
            remedy = "Split it, or delete what stands far below or beside the table."
            raise SoftCombiError(f"It has more than {limit:,} {what}, which is the limit for a sheet.", remedy)
