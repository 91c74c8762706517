"""The .xlsx workbook that goes to the bench."""

import io
from dataclasses import dataclass
from typing import Any, Literal, get_args

import xlsxwriter

from softcombi_gui.design.notation import number_text
from softcombi_gui.experiments.history import State
from softcombi_gui.sheets.formats.worksheet import GUIDE, STAMP

LONGEST_TEXT = 32_767  # Excel's limit for a cell
Purpose = Literal["plan", "result", "entry", "information"]

_HEADER = {"bold": True, "text_wrap": True, "valign": "vcenter", "border": 1, "border_color": "#FFFFFF"}
_HEADERS: dict[Purpose, dict[str, Any]] = {
    "plan": {"bg_color": "#1F4E79", "font_color": "#FFFFFF"},
    "result": {"bg_color": "#F2C14E"},
    "entry": {"bg_color": "#FBE8B2"},
    "information": {"bg_color": "#DDE3EA"},
}
_CELLS: dict[Purpose, dict[str, Any]] = {
    "plan": {},
    "result": {"bg_color": "#FFF2CC", "border": 1, "border_color": "#D9B44A"},
    "entry": {"bg_color": "#FFFBEF"},
    "information": {"font_color": "#444B54"},
}


@dataclass(frozen=True)
class SheetColumn:
    header: str
    cells: list[Any]  # numbers, text, or None where empty
    purpose: Purpose
    is_text: bool = False
    decimals: int | None = None  # to show at least, so that the points line up
    is_amount: bool = False  # of which 0 means none, and is greyed

    @property
    def width(self) -> float:
        shown = (self._shown(cell) for cell in self.cells[:500] if cell is not None)
        words = [*self.header.split(), *shown]
        room = 24 if self.header == "note" else 12 if self.purpose in ("result", "entry") else 6
        return min(max(room, min(len(self.header), 14), len(self.header) / 2 + 2, *map(len, words)) + 2, 80)

    def _shown(self, cell: Any) -> str:
        if isinstance(cell, str):
            return cell
        return f"{cell:.{self.decimals}f}" if self.decimals else number_text(cell)[:11]


def bench_workbook(columns: list[SheetColumn], title: str, campaign_id: str, guide: list[tuple[str, str]]) -> bytes:
    """The table on the first worksheet, and on the second the `guide`: pairs of a topic and what to know."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as workbook:
        workbook.set_properties({"title": title})
        workbook.set_custom_property(STAMP, campaign_id)
        sheet = workbook.add_worksheet("Experiments")
        for place, column in enumerate(columns):
            _write_column(workbook, sheet, place, column)
        sheet.set_default_row(18)
        sheet.set_row(0, 48)
        sheet.freeze_panes(1, 1)
        sheet.set_landscape()
        sheet.set_paper(9)
        sheet.set_margins(0.4, 0.4, 0.8, 0.6)
        sheet.repeat_rows(0)
        sheet.repeat_columns(0)
        sheet.fit_to_pages(1 + int(sum(column.width for column in columns) // 220), 0)
        sheet.set_header(f"&L {title[:100].replace('&', '&&')}&R&P / &N")
        _write_guide(workbook, title, guide)
    return data.getvalue()


def _write_column(workbook: Any, sheet: Any, place: int, column: SheetColumn) -> None:
    align = {"align": "left", "indent": 1} if column.is_text else {"align": "right"}
    style = {"valign": "vcenter", "bottom": 1, "bottom_color": "#D0D5DB"} | align | _CELLS[column.purpose]
    if column.is_text:
        style["num_format"] = "@"  # so that "007" or "=CH2" typed later stays text too
    elif column.decimals:
        # Further digits show when they are typed. A .csv is saved as shown, and would lose them otherwise.
        style["num_format"] = "0." + "0" * column.decimals + "####" * (column.purpose == "plan")
    plain = workbook.add_format(style)
    faint = workbook.add_format(style | {"font_color": "#A6ADB5"})
    sheet.set_column(place, place, column.width)
    sheet.write_string(0, place, column.header, workbook.add_format(_HEADER | align | _HEADERS[column.purpose]))
    for row, cell in enumerate(column.cells, 1):
        if cell is None:
            sheet.write_blank(row, place, None, plain)
        elif isinstance(cell, str):
            _write_text(sheet, row, place, cell, plain)
        else:
            sheet.write_number(row, place, cell, faint if cell == 0 and column.is_amount else plain)
    if column.header == "state" and column.cells:
        sheet.data_validation(1, place, len(column.cells), place, {"validate": "list", "source": [*get_args(State)]})


def _write_text(sheet: Any, row: int, place: int, text: str, style: Any) -> None:
    # XlsxWriter takes text between <r> and </r> for its own markup. The space is dropped again on reading.
    sheet.write_string(row, place, text[:LONGEST_TEXT] + " " * text.endswith("</r>"), style)


def _write_guide(workbook: Any, title: str, guide: list[tuple[str, str]]) -> None:
    sheet = workbook.add_worksheet(GUIDE)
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
