"""The .xlsx workbook that goes to the bench: its styles, column widths and print layout, written with XlsxWriter."""

import io
from typing import Any, get_args

import xlsxwriter

from softcombi_gui.design.notation import number_text
from softcombi_gui.experiments.history import State
from softcombi_gui.sheets.exporting.columns import Purpose, SheetColumn
from softcombi_gui.sheets.formats.worksheet import CAMPAIGN_ID_PROPERTY, GUIDE_WORKSHEET

MAX_TEXT_LENGTH = 32_767  # Excel's limit for a cell
A4 = 9  # Excel's code for the paper size
PAGE_WIDTH = 220  # in characters, beyond which a printout would be too small to read

_HEADER_STYLE = {"bold": True, "text_wrap": True, "valign": "vcenter", "border": 1, "border_color": "#FFFFFF"}
_HEADER_COLOURS: dict[Purpose, dict[str, Any]] = {
    "plan": {"bg_color": "#1F4E79", "font_color": "#FFFFFF"},
    "result": {"bg_color": "#F2C14E"},
    "entry": {"bg_color": "#FBE8B2"},
    "information": {"bg_color": "#DDE3EA"},
}
_CELL_STYLES: dict[Purpose, dict[str, Any]] = {
    "plan": {},
    "result": {"bg_color": "#FFF2CC", "border": 1, "border_color": "#D9B44A"},
    "entry": {"bg_color": "#FFFBEF"},
    "information": {"font_color": "#444B54"},
}


def bench_workbook(columns: list[SheetColumn], title: str, campaign_id: str, guide: list[tuple[str, str]]) -> bytes:
    """The table on the first worksheet, and on the second the `guide`: pairs of a topic and what to know."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as workbook:
        workbook.set_properties({"title": title})
        workbook.set_custom_property(CAMPAIGN_ID_PROPERTY, campaign_id)
        sheet = workbook.add_worksheet("Experiments")
        for index, column in enumerate(columns):
            _write_column(workbook, sheet, index, column)
        sheet.set_default_row(18)
        sheet.set_row(0, 48)
        sheet.freeze_panes(1, 1)
        sheet.set_landscape()
        sheet.set_paper(A4)
        sheet.set_margins(0.4, 0.4, 0.8, 0.6)
        sheet.repeat_rows(0)
        sheet.repeat_columns(0)
        sheet.fit_to_pages(1 + int(sum(map(_width, columns)) // PAGE_WIDTH), 0)
        sheet.set_header(f"&L {title[:100].replace('&', '&&')}&R&P / &N")  # the title, and the page number
        _write_guide(workbook, title, guide)
    return data.getvalue()


def _write_column(workbook: Any, sheet: Any, index: int, column: SheetColumn) -> None:
    align = {"align": "left", "indent": 1} if column.is_text else {"align": "right"}
    style = {"valign": "vcenter", "bottom": 1, "bottom_color": "#D0D5DB"} | align | _CELL_STYLES[column.purpose]
    if column.is_text:
        style["num_format"] = "@"  # so that "007" or "=CH2" typed later stays text too
    elif column.decimals:
        # Further digits show when they are typed. A .csv is saved as shown, and would lose them otherwise.
        optional_digits = "####" if column.purpose == "plan" else ""
        style["num_format"] = "0." + "0" * column.decimals + optional_digits
    plain = workbook.add_format(style)
    faint = workbook.add_format(style | {"font_color": "#A6ADB5"})
    sheet.set_column(index, index, _width(column))
    sheet.write_string(
        0, index, column.header, workbook.add_format(_HEADER_STYLE | align | _HEADER_COLOURS[column.purpose])
    )
    for row, cell in enumerate(column.cells, 1):
        if cell is None:
            sheet.write_blank(row, index, None, plain)
        elif isinstance(cell, str):
            _write_text(sheet, row, index, cell, plain)
        else:
            sheet.write_number(row, index, cell, faint if cell == 0 and column.is_amount else plain)
    if column.header == "state" and column.cells:
        sheet.data_validation(1, index, len(column.cells), index, {"validate": "list", "source": [*get_args(State)]})


def _width(column: SheetColumn) -> float:
    """In characters: room for each cell, for the header on two lines, and for what the lab will type."""
    room_to_type = 24 if column.header == "note" else 12 if column.purpose in ("result", "entry") else 6
    header = column.header
    header_width = max(min(len(header), 14), len(header) / 2 + 2, *map(len, header.split()))
    cell_widths = [len(_as_shown(cell, column.decimals)) for cell in column.cells[:500] if cell is not None]
    return min(max(room_to_type, header_width, *cell_widths) + 2, 80)


def _as_shown(cell: Any, decimals: int | None) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:.{decimals}f}" if decimals else number_text(cell)[:11]


def _write_text(sheet: Any, row: int, index: int, text: str, style: Any) -> None:
    # XlsxWriter takes text between <r> and </r> for its own markup. The space is dropped again on reading.
    padding = " " if text.endswith("</r>") else ""
    sheet.write_string(row, index, text[:MAX_TEXT_LENGTH] + padding, style)


def _write_guide(workbook: Any, title: str, guide: list[tuple[str, str]]) -> None:
    sheet = workbook.add_worksheet(GUIDE_WORKSHEET)
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 24)
    sheet.set_column(1, 1, 95)
    sheet.fit_to_pages(1, 0)
    _write_text(sheet, 0, 0, title, workbook.add_format({"bold": True, "font_size": 15, "font_color": "#1F4E79"}))
    style = {"text_wrap": True, "valign": "vcenter", "top": 1, "top_color": "#D0D5DB"}
    for row, (topic, text) in enumerate(guide, 2):
        _write_text(sheet, row, 0, topic, workbook.add_format(style | {"bold": True}))
        _write_text(sheet, row, 1, text, workbook.add_format(style))
        sheet.set_row(row, 25 + 15 * (len(text) // 95))
