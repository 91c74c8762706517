"""What calamine does not report of a workbook's cells: which are formatted as percentages, and which hold a formula
with no stored value. It is read from the XML of .xlsx and .ods, and with xlrd from .xls.

The XML readers also refuse a worksheet that is over the size limits, before calamine sets memory aside for it.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from posixpath import join, normpath
from typing import Any, TypeAlias
from zipfile import ZipFile

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol

from softcombi_gui.sheets.formats.worksheet import check_size

Position: TypeAlias = tuple[int, int]  # (row, column), from 0
_SAFE_PARSING: dict[str, Any] = {"resolve_entities": False, "no_network": True}
_BUILT_IN_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}
_FORMAT_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')  # a % in here is only shown, and multiplies nothing
_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[ >/]")
_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]+)(\d+)["'][^>]*+(?<!/)>(?!</)""")  # its column letters and row number


@dataclass
class CellFormats:
    """The cells of one worksheet whose stored value is not what a spreadsheet program shows."""

    percent: list[Position] = field(default_factory=list)
    uncalculated: list[Position] = field(default_factory=list)
    merged: list[tuple[Position, Position]] = field(default_factory=list)  # the first and last cell; of .ods only


def xlsx_formats(archive: ZipFile) -> dict[str, CellFormats]:
    """The formats of each worksheet, by its name."""
    book = _parse_part(archive, "xl/workbook.xml")
    percent_styles = _percent_styles(_parse_part(archive, "xl/styles.xml"))
    part_names = {link.get("Id"): link.get("Target") for link in _parse_part(archive, "xl/_rels/workbook.xml.rels")}
    # A program that cannot calculate stores 0 for each formula, and asks for a calculation on opening.
    calculates_on_load = any(node.get("fullCalcOnLoad") in ("1", "true") for node in book.iterfind("{*}calcPr"))
    formats = {}
    total_cells = 0
    for sheet in book.iterfind("{*}sheets/*"):
        part_name = part_names.get(_attributes(sheet).get("id"), "")
        xml = _read_part(archive, normpath(join("/xl", part_name)).lstrip("/"))
        height, width = _xlsx_extent(xml)
        total_cells += height * width
        check_size(height, width, total_cells)
        if percent_styles or _FORMULA_TAG.search(xml):
            formats[sheet.get("name")] = _xlsx_worksheet_formats(xml, percent_styles, calculates_on_load)
        else:
            formats[sheet.get("name")] = CellFormats()
    return formats


def _percent_styles(styles: Any) -> set[str]:
    """The indices of the cell styles that show a percentage, as a cell's `s` attribute spells them."""
    custom = {node.get("numFmtId"): node.get("formatCode", "") for node in styles.iterfind("{*}numFmts/*")}
    number_formats = _BUILT_IN_PERCENT_FORMATS | custom
    return {
        str(index)
        for index, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if _is_percent(number_formats.get(style.get("numFmtId"), ""))
    }


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    """The rows and columns up to the last cell that holds something, whatever the worksheet declares."""
    # Counting tags is quick, and also covers cells that give no address.
    check_size(xml.count(b"</v></c></row>"), 0, xml.count(b"</v>"))
    rows = {b"0"}
    columns = {b"A"}
    for cell in _FILLED_CELL.finditer(xml):
        columns.add(cell[1])
        rows.add(cell[2])
    last_column = max(xl_cell_to_rowcol(f"{letters.decode().upper()}1")[1] for letters in columns)
    return max(map(int, rows)), last_column + 1


def _xlsx_worksheet_formats(xml: bytes, percent_styles: set[str], calculates_on_load: bool) -> CellFormats:
    formats = CellFormats()
    row_number = 0
    for row in _stream_rows(xml, "row"):
        row_number = int(row.get("r", row_number + 1))
        for column, cell in enumerate(row.iterchildren("{*}c")):
            is_percent = cell.get("s", "0") in percent_styles
            is_formula = len(cell) and str(cell[0].tag).endswith("}f")
            if not (is_percent or is_formula):
                continue
            position = xl_cell_to_rowcol(cell.get("r")) if cell.get("r") else (row_number - 1, column)
            value = cell.findtext("{*}v")
            has_no_value = not value and cell.get("t") != "str"
            has_placeholder = value == "0" and calculates_on_load
            if is_formula and (has_no_value or has_placeholder):
                formats.uncalculated.append(position)
            elif is_percent:
                formats.percent.append(position)
    return formats


def ods_formats(archive: ZipFile) -> dict[str, CellFormats]:
    """The formats of each worksheet, by its name. Rows and cells are run-length encoded in this format."""
    formats: dict[str, CellFormats] = {}
    next_rows: dict[str, int] = {}
    extents: dict[str, tuple[int, int]] = {}
    for row in _stream_rows(archive.read("content.xml"), "table-row"):
        name = _attributes(next(row.iterancestors("{*}table")))["name"]
        found = formats.setdefault(name, CellFormats())
        first_row = next_rows.get(name, 0)
        rows = range(first_row, first_row + int(_attributes(row).get("number-rows-repeated", 1)))
        next_rows[name] = rows.stop
        columns = range(0)
        for node in row.iterchildren("{*}*"):
            cell = _attributes(node)
            columns = range(columns.stop, columns.stop + int(cell.get("number-columns-repeated", 1)))
            value_type = cell.get("value-type")
            if not value_type and "formula" not in cell:
                continue
            height, width = extents.get(name, (0, 0))
            if rows.stop > height or columns.stop > width:
                extents[name] = (rows.stop, max(width, columns.stop))
                check_size(*extents[name], sum(height * width for height, width in extents.values()))
            if (spanned := int(cell.get("number-rows-spanned", 1))) > 1:
                found.merged.append(((rows.start, columns.start), (rows.start + spanned - 1, columns.start)))
            if value_type == "percentage":
                found.percent += product(rows, columns)
            elif not value_type and not len(node):  # a result of empty text has no type either, but has a paragraph
                found.uncalculated += product(rows, columns)
    return formats


def xls_formats(data: bytes) -> dict[str, CellFormats]:
    """The formats of each worksheet, by its name. Only percentages are looked for."""
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    percent_styles = {
        style.xf_index for style in book.xf_list if _is_percent(book.format_map[style.format_key].format_str or "")
    }
    formats = {}
    for sheet in book.sheets():
        cells = ((row, column) for row in range(sheet.nrows) for column in range(sheet.row_len(row)))
        formats[sheet.name] = CellFormats([cell for cell in cells if sheet.cell_xf_index(*cell) in percent_styles])
    return formats


def _is_percent(number_format: str) -> bool:
    return "%" in _FORMAT_LITERAL.sub("", number_format)


def _read_part(archive: ZipFile, name: str) -> bytes:
    """A part that is missing counts as an empty document."""
    return archive.read(name) if name in archive.namelist() else b"<none/>"


def _parse_part(archive: ZipFile, name: str) -> Any:
    return etree.fromstring(_read_part(archive, name), etree.XMLParser(**_SAFE_PARSING))


def _attributes(node: Any) -> dict[str, str]:
    """A node's attributes, without their namespaces."""
    return {name.rpartition("}")[2]: value for name, value in node.items()}


def _stream_rows(xml: bytes, tag: str) -> Iterator[Any]:
    """Each row is freed once the next is asked for."""
    for _, row in etree.iterparse(io.BytesIO(xml), tag=f"{{*}}{tag}", **_SAFE_PARSING):
        yield row
        row.clear()
