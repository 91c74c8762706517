"""What a workbook knows of a cell besides its value: that it shows as a percentage, or was never calculated."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import join, normpath
from typing import Any
from zipfile import ZipFile

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol

from softcombi_gui.sheets.formats.worksheet import check_size

Place = tuple[int, int]
_SAFE: dict[str, Any] = {"resolve_entities": False, "no_network": True}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')  # a % in here is mere decoration, and multiplies nothing
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_FILLED = re.compile(rb"""r=["']([A-Za-z]+)(\d+)["'][^>]*+(?<!/)>(?!</)""")


@dataclass
class Markings:
    percent: list[Place] = field(default_factory=list)
    uncalculated: list[Place] = field(default_factory=list)


def _is_percent(number_format: str) -> bool:
    return "%" in _LITERAL.sub("", number_format)


def _root(archive: ZipFile, name: str) -> Any:
    return etree.fromstring(archive.read(name) if name in archive.namelist() else b"<none/>", etree.XMLParser(**_SAFE))


def _attributes(node: Any) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in node.items()}


def _rows(xml: bytes, tag: str) -> Iterator[Any]:
    for _, row in etree.iterparse(io.BytesIO(xml), tag=f"{{*}}{tag}", **_SAFE):
        yield row
        row.clear()


def xlsx_markings(archive: ZipFile) -> dict[str, Markings]:
    """By worksheet. Refuses one that is too large, before any room is set aside for its cells."""
    book = _root(archive, "xl/workbook.xml")
    styles = _root(archive, "xl/styles.xml")
    parts = {link.get("Id"): link.get("Target") for link in _root(archive, "xl/_rels/workbook.xml.rels")}
    formats = {"9": "0%", "10": "0.00%"}
    formats |= {node.get("numFmtId"): node.get("formatCode", "") for node in styles.iterfind("{*}numFmts/*")}
    used = enumerate(styles.iterfind("{*}cellXfs/*"))
    percent = {str(index) for index, style in used if _is_percent(formats.get(style.get("numFmtId"), ""))}
    # A program that cannot calculate stores 0 for each formula, and asks for a calculation on opening.
    deferred = any(node.get("fullCalcOnLoad") in ("1", "true") for node in book.iterfind("{*}calcPr"))
    found = {}
    cells = 0
    for sheet in book.iterfind("{*}sheets/*"):
        part = normpath(join("/xl", parts.get(_attributes(sheet).get("id"), ""))).lstrip("/")
        xml = archive.read(part) if part in archive.namelist() else b"<none/>"
        height, width = _extent(xml)
        check_size(height, width, cells := cells + height * width)
        found[sheet.get("name")] = (
            _xlsx_cells(xml, percent, deferred) if percent or _FORMULA.search(xml) else Markings()
        )
    return found


def _extent(xml: bytes) -> tuple[int, int]:
    """The rows and columns up to the last cell that holds something, whatever the worksheet declares."""
    height = 0
    columns = {b"A"}
    check_size(xml.count(b"</v></c></row>"), 0, xml.count(b"</v>"))
    for filled in _FILLED.finditer(xml):
        columns.add(filled[1])
        height = max(height, int(filled[2]))
    return height, 1 + max(xl_cell_to_rowcol(f"{column.decode().upper()}1")[1] for column in columns)


def _xlsx_cells(xml: bytes, percent: set[str], deferred: bool) -> Markings:
    found = Markings()
    row = -1
    for cells in _rows(xml, "row"):
        row = int(cells.get("r", row + 2)) - 1
        column = -1
        for cell in cells.iterchildren("{*}c"):
            column += 1
            is_percent = cell.get("s", "0") in percent
            is_formula = len(cell) and str(cell[0].tag).endswith("}f")
            if not (is_percent or is_formula):
                continue
            place = xl_cell_to_rowcol(cell.get("r")) if cell.get("r") else (row, column)
            value = cell.findtext("{*}v")
            if is_formula and ((not value and cell.get("t") != "str") or (value == "0" and deferred)):
                found.uncalculated.append(place)
            elif is_percent:
                found.percent.append(place)
    return found


def ods_markings(archive: ZipFile) -> dict[str, Markings]:
    """As `xlsx_markings`. This format writes equal rows and cells once, with a count."""
    found: dict[str, Markings] = {}
    next_rows: dict[str, int] = {}
    areas: dict[str, Place] = {}
    for cells in _rows(archive.read("content.xml"), "table-row"):
        name = _attributes(next(cells.iterancestors("{*}table")))["name"]
        marks = found.setdefault(name, Markings())
        first = next_rows.get(name, 0)
        rows = range(first, first + int(_attributes(cells).get("number-rows-repeated", 1)))
        next_rows[name] = rows.stop
        columns = range(0)
        for node in cells.iterchildren("{*}*"):
            cell = _attributes(node)
            columns = range(columns.stop, columns.stop + int(cell.get("number-columns-repeated", 1)))
            kind = cell.get("value-type")
            if not kind and "formula" not in cell:
                continue
            height, width = areas.get(name, (0, 0))
            if rows.stop > height or columns.stop > width:
                areas[name] = (rows.stop, max(width, columns.stop))
                check_size(*areas[name], sum(height * width for height, width in areas.values()))
            # A formula whose result is empty text has no type either, but it has a paragraph.
            if kind == "percentage" or (not kind and not len(node)):
                places = marks.percent if kind else marks.uncalculated
                places += [(row, column) for row in rows for column in columns]
    return found


def xls_markings(data: bytes) -> dict[str, Markings]:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    percent = {xf.xf_index for xf in book.xf_list if _is_percent(book.format_map[xf.format_key].format_str or "")}
    found = {}
    for sheet in book.sheets():
        places = ((row, column) for row in range(sheet.nrows) for column in range(sheet.row_len(row)))
        found[sheet.name] = Markings([place for place in places if sheet.cell_xf_index(*place) in percent])
    return found
