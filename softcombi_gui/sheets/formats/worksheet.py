"""The cells of a worksheet as they were saved, and how large a sheet may be."""

import math
from dataclasses import dataclass
from typing import Any

from python_calamine import CellError
from xlsxwriter.utility import xl_col_to_name

from softcombi_gui.design.notation import number_text
from softcombi_gui.errors import SoftCombiError

MOST_BYTES = 50_000_000
MOST_UNPACKED_BYTES = 500_000_000
MOST_ROWS = 200_000
MOST_COLUMNS = 5_000
MOST_CELLS = 20_000_000
HEADER_ROWS = 100  # the header stands within these
STAMP = "SoftCombi campaign"  # a document property, which Excel and LibreOffice keep in every workbook format
GUIDE = "What to do"


class Percent(float):
    """A number that is shown with a percent sign, as it is shown: 85 for a stored 0.85."""


@dataclass(frozen=True)
class Unreadable:
    """A cell that holds no value, though it is not empty."""

    shown: str
    cause: str

    def __str__(self) -> str:
        return self.shown


@dataclass(frozen=True, eq=False)
class Worksheet:
    name: str  # empty for a text file
    rows: list[list[Any]]  # from A1 on; an empty cell is ""
    separator: str = ""  # of a text file, whose rows may differ in length
    hidden: bool = False

    def texts(self, row: int) -> list[str]:
        """The row with this number, counted from 1, with each cell on one line."""
        cells = self.rows[row - 1] if 0 < row <= len(self.rows) else []
        return [" ".join(text_of(cell).split()) for cell in cells]


@dataclass(frozen=True, eq=False)
class Sheet:
    """A whole file."""

    worksheets: list[Worksheet]
    campaign_id: str = ""  # of the campaign that wrote it, where it says


def text_of(cell: Any) -> str:
    """A cell as a person would read it out."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float):
        return "" if math.isnan(cell) else number_text(cell) + "%" * isinstance(cell, Percent)
    return str(cell.value if isinstance(cell, CellError) else cell)


def letters(column: int) -> str:
    """What a spreadsheet calls the column with this index."""
    return str(xl_col_to_name(column))


def check_size(rows: int, columns: int, cells: int) -> None:
    limits = (
        (rows - HEADER_ROWS, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (cells, MOST_CELLS, "cells"),
    )
    for count, most, what in limits:
        if count > most:
            remedy = "Split it, or delete what stands far below or beside the table."
            raise SoftCombiError(f"It has more than {most:,} {what}, which is the limit for a sheet.", remedy)
