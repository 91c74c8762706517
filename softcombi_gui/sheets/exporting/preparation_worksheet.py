"""The worksheets from which the samples are made: Preparation for a chemist, and Dispensing for a robot."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from softcombi_gui.design.notation import number_text
from softcombi_gui.sheets.exporting import styles
from softcombi_gui.sheets.exporting.preparation import DISPENSING_HEADER, LEAST, PORES, WATER, Preparation
from softcombi_gui.sheets.exporting.preparation_notes import notes, substance_table
from softcombi_gui.sheets.exporting.seal import seal
from softcombi_gui.sheets.formats.worksheet import DISPENSING_WORKSHEET, PREPARATION_WORKSHEET

MOST_SUBSTANCE_COLUMNS = 9  # beyond this, each line names its own substances
_SAMPLE_WIDTH = 10
_RECIPE_WIDTH = 42
_NUMBER_WIDTH = 11
_CHECK_WIDTH = 32
_MOST_ON_ONE_PAGE = 700  # points of height, which shrink to about 70% on A4
_FLAGGED = {"font_color": "#B3261E", "bold": True}
_DECIMALS = {"(g)": "0.0000", "(µL)": "0.0", "(g/mol)": "0.00"}


@dataclass(frozen=True)
class _LineColumn:
    """A column of the table of samples."""

    header: str
    cells: list[Any]
    width: float
    units: list[str] | None = None  # for each cell, where the header has none


class _Writer:
    """Writes cells in the worksheet's styles."""

    def __init__(self, workbook: Any, name: str) -> None:
        self.workbook = workbook
        self.sheet = workbook.add_worksheet(name)
        self.written: list[Any] = []
        self.height = 0.0
        self._formats: dict[str, Any] = {}

    def set_height(self, row: int, points: float) -> None:
        self.sheet.set_row(row, points)
        self.height += points

    def write(self, row: int, index: int, cell: Any, style: dict[str, Any]) -> None:
        style = (styles.LEFT | {"text_wrap": True} if isinstance(cell, str) else styles.RIGHT) | style
        if (key := repr(style)) not in self._formats:
            self._formats[key] = self.workbook.add_format(style)
        if isinstance(cell, str) and cell:
            styles.write_text(self.sheet, row, index, cell, self._formats[key])
            self.written.append(cell)
        elif cell is None or cell == "" or math.isnan(cell):
            self.sheet.write_blank(row, index, None, self._formats[key])
        else:
            self.sheet.write_number(row, index, float(f"{cell:.7g}"), self._formats[key])
            self.written.append(cell)

    def header(self, row: int, index: int, text: str, cells: list[Any], colours: dict[str, Any]) -> None:
        is_text = any(isinstance(cell, str) for cell in cells)
        self.write(row, index, text, styles.HEADER | colours | ({} if is_text else styles.RIGHT | {"indent": 0}))


def add_preparation(workbook: Any, preparation: Preparation, title: str) -> None:
    writer = _Writer(workbook, PREPARATION_WORKSHEET)
    columns = _line_columns(preparation)
    table = substance_table(preparation)
    widths = [column.width for column in columns] + [_NUMBER_WIDTH] * (len(table) - len(columns))
    for index, width in enumerate(widths):
        writer.sheet.set_column(index, index, width)
    _write_samples(writer, columns)
    totals_row = len(preparation.samples) + 2
    _write_totals(writer, totals_row, table)
    row = totals_row + len(preparation.doses) + 1
    for note in notes(preparation):
        row += 1
        writer.sheet.merge_range(row, 0, row, len(widths) - 1, "", None)
        writer.write(row, 0, note, {"valign": "top"})
        writer.set_height(row, styles.height_for(note, sum(widths)))
    writer.sheet.print_area(0, 0, row, len(widths) - 1)
    writer.write(row + 2, 0, seal(writer.written), {"font_color": "#A6ADB5", "font_size": 8, "text_wrap": False})
    writer.sheet.hide_gridlines(2)
    writer.sheet.freeze_panes(1, 1)
    writer.sheet.repeat_rows(0)
    styles.set_page(writer.sheet, f"{number_text(preparation.batch_mass)} g each: {title}")
    # The totals must not run on to a page that has only the samples' header.
    if writer.height <= _MOST_ON_ONE_PAGE:
        writer.sheet.fit_to_pages(1, 1)
    else:
        writer.sheet.set_h_pagebreaks([totals_row - 1])
    if dispensing := preparation.dispensing():
        _add_dispensing(workbook, dispensing, title)


def _write_samples(writer: _Writer, columns: list[_LineColumn]) -> None:
    writer.set_height(0, max(styles.height_for(column.header, column.width - 3) for column in columns) + 4)
    for index, column in enumerate(columns):
        writer.header(0, index, column.header, column.cells, styles.DARK)
        for line, cell in enumerate(column.cells):
            style = styles.CELL | _number_format(column.header)
            unit = column.units[line] if column.units else column.header.rpartition(" (")[2].removesuffix(")")
            if column.units and unit:
                style["num_format"] = f'{_DECIMALS[f"({unit})"]} "{unit}"'
            is_too_little = isinstance(cell, float) and column.header != WATER and 0 < cell < LEAST.get(unit, 0)
            if is_too_little:
                style |= _FLAGGED | {"num_format": str(style["num_format"]).replace("0.0", "0.000", 1)}
            elif column.header == "check":
                style["font_color"] = _FLAGGED["font_color"]
            writer.write(line + 1, index, cell, style)
    for line in range(len(columns[0].cells)):
        texts = [(one.cells[line], one.width) for one in columns if isinstance(one.cells[line], str)]
        writer.set_height(line + 1, max(styles.height_for(*text) for text in texts))


def _write_totals(writer: _Writer, row: int, table: dict[str, list[Any]]) -> None:
    writer.set_height(row, 33)
    for index, (header, cells) in enumerate(table.items()):
        writer.header(row, index, header, cells, styles.PALE)
        for below, cell in enumerate(cells, row + 1):
            writer.write(below, index, cell, styles.CELL | _number_format(header))
    writer.height += styles.LINE_HEIGHT * len(table.get("for", ()))


def _number_format(header: str) -> dict[str, Any]:
    return {"num_format": _DECIMALS.get(header.rpartition(" ")[2], "General")}


def _line_columns(preparation: Preparation) -> list[_LineColumn]:
    longest = max(map(len, preparation.recipes), default=0)
    columns = [
        _LineColumn("sample", preparation.samples, _SAMPLE_WIDTH),
        _LineColumn("recipe", preparation.recipes, min(max(longest + 2, 32), _RECIPE_WIDTH)),
    ]
    columns += [_LineColumn(name, cells, _NUMBER_WIDTH) for name, cells in preparation.places.items()]
    # With many substances, those that only some samples have share columns.
    is_many = len(preparation.doses) > MOST_SUBSTANCE_COLUMNS
    sharing = [dose for dose in preparation.doses if is_many and not dose.grams.all()]
    for header, dose in zip(preparation.headers, preparation.doses, strict=True):
        if dose not in sharing:
            width = max(_NUMBER_WIDTH, max(map(len, header.split())) + 2)
            columns.append(_LineColumn(header, [amount or None for amount in dose.amounts.tolist()], width))
    labels = [(dose.substance, dose.amounts.tolist(), dose.unit) for dose in sharing]
    lines = [
        [(name, amounts[line], unit) for name, amounts, unit in labels if amounts[line]]
        for line in range(len(preparation.samples))
    ]
    for slot in range(max(map(len, lines), default=0)):
        names, amounts, units = zip(
            *(line[slot] if slot < len(line) else ("", None, "") for line in lines), strict=True
        )
        columns.append(_LineColumn(f"substance {slot + 1}", list(names), min(max(12, *map(len, names)) + 2, 26)))
        columns.append(_LineColumn(f"amount {slot + 1}", list(amounts), _NUMBER_WIDTH, list(units)))
    if not np.isnan(preparation.pores).all():
        columns.append(_LineColumn(PORES, preparation.pores.tolist(), _NUMBER_WIDTH))
        columns.append(_LineColumn(WATER, preparation.water.tolist(), _NUMBER_WIDTH))
    if any(preparation.flags):
        columns.append(_LineColumn("check", preparation.flags, _CHECK_WIDTH))
    return columns


def _add_dispensing(workbook: Any, rows: list[tuple[str, str, str, float]], title: str) -> None:
    writer = _Writer(workbook, DISPENSING_WORKSHEET)
    writer.sheet.set_column(0, len(DISPENSING_HEADER) - 1, 16)
    for row, cells in enumerate([DISPENSING_HEADER, *rows]):
        for index, cell in enumerate(cells):
            writer.write(
                row,
                index,
                cell,
                {"bold": not row} | ({"num_format": "0.00", "indent": 0} | styles.RIGHT if index == 3 else {}),
            )
    writer.sheet.repeat_rows(0)
    styles.set_page(writer.sheet, title)
    writer.sheet.set_portrait()
