"""The .xlsx workbook that goes to the bench: its styles, column widths and print layout, written with XlsxWriter."""

import io
from typing import Any, get_args

import xlsxwriter

from softcombi_gui.design.notation import number_text
from softcombi_gui.experiments.history import State
from softcombi_gui.experiments.results import Qualified
from softcombi_gui.sheets.exporting import styles
from softcombi_gui.sheets.exporting.columns import Purpose, SheetColumn
from softcombi_gui.sheets.exporting.preparation import Preparation
from softcombi_gui.sheets.exporting.preparation_worksheet import add_preparation
from softcombi_gui.sheets.formats.worksheet import CAMPAIGN_ID_PROPERTY, GUIDE_WORKSHEET

PAGE_WIDTH = 200  # in characters, beyond which a printout would be too small to read
MOST_WIDTH = 90  # of a column

_HEADER_COLOURS: dict[Purpose, dict[str, Any]] = {
    "plan": styles.DARK,
    "result": {"bg_color": "#F2C14E"},
    "entry": {"bg_color": "#FBE8B2"},
    "information": styles.PALE,
}
_CELL_STYLES: dict[Purpose, dict[str, Any]] = {
    "plan": {},
    "result": {"bg_color": "#FFF2CC", "border": 1, "border_color": "#D9B44A"},
    "entry": {"bg_color": "#FFFBEF"},
    "information": {"font_color": "#444B54"},
}


def bench_workbook(
    columns: list[SheetColumn],
    title: str,
    campaign_id: str,
    guide: list[tuple[str, str]],
    preparation: Preparation | None = None,
) -> bytes:
    """The table, then how to make its samples, and last the `guide`: pairs of a topic and what to know."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as workbook:
        workbook.set_properties({"title": title})
        workbook.set_custom_property(CAMPAIGN_ID_PROPERTY, campaign_id)
        _write_experiments(workbook, columns, title)
        if preparation:
            add_preparation(workbook, preparation, title)
        _write_guide(workbook, title, guide)
    return data.getvalue()


def _write_experiments(workbook: Any, columns: list[SheetColumn], title: str) -> None:
    """The plan, the cells to fill and the sample are printed. Where amounts do not fit, the recipe replaces them."""
    sheet = workbook.add_worksheet("Experiments")
    recipe = [column.header for column in columns].index("recipe")
    is_too_wide = sum(_width(column) for column in columns[:recipe] if not column.is_detail) > PAGE_WIDTH
    prints_recipe = is_too_wide and any(column.is_amount for column in columns[:recipe])
    folded = [column.is_detail or (prints_recipe and column.is_amount) for column in columns]
    for index, column in enumerate(columns):
        _write_column(workbook, sheet, index, column, wraps=prints_recipe and index == recipe)
        outline = {"level": 1, "hidden": True} if folded[index] else {"collapsed": index > 0 and folded[index - 1]}
        sheet.set_column(index, index, _width(column), None, outline)
    sheet.set_default_row(18)
    sheet.set_row(0, 48)
    for row, text in enumerate(columns[recipe].cells if prints_recipe else (), 1):
        sheet.set_row(row, styles.height_for(text, MOST_WIDTH))
    sheet.freeze_panes(1, 1)
    sheet.repeat_rows(0)
    sheet.print_area(0, 0, len(columns[0].cells), recipe if prints_recipe else recipe - 1)
    styles.set_page(sheet, title)


def _write_column(workbook: Any, sheet: Any, index: int, column: SheetColumn, wraps: bool) -> None:
    align = styles.LEFT if column.is_text else styles.RIGHT
    style = styles.CELL | align | _CELL_STYLES[column.purpose] | {"text_wrap": wraps}
    if column.is_text:
        style["num_format"] = "@"  # so that "007" or "=CH2" typed later stays text too
    elif column.decimals:
        # Further digits show when they are typed. A .csv is saved as shown, and would lose them otherwise.
        optional_digits = "####" if column.purpose == "plan" else ""
        style["num_format"] = "0." + "0" * column.decimals + optional_digits
    plain = workbook.add_format(style)
    faint = workbook.add_format(style | {"font_color": "#A6ADB5"})
    sheet.write_string(
        0, index, column.header, workbook.add_format(styles.HEADER | align | _HEADER_COLOURS[column.purpose])
    )
    for row, cell in enumerate(column.cells, 1):
        if cell is None:
            sheet.write_blank(row, index, None, plain)
        elif isinstance(cell, str | Qualified):
            styles.write_text(sheet, row, index, str(cell), plain)
        else:
            sheet.write_number(row, index, cell, faint if cell == 0 and column.is_amount else plain)
    if column.header == "state" and column.cells:
        sheet.data_validation(1, index, len(column.cells), index, {"validate": "list", "source": [*get_args(State)]})


def _width(column: SheetColumn) -> float:
    """In characters: room for each cell, for the header on two lines, and for what the lab will type."""
    room_to_type = 18 if column.header == "note" else 10 if column.purpose in ("result", "entry") else 4
    header = column.header
    header_width = max(min(len(header), 9), len(header) / 2, *(1.1 * len(word) for word in header.split()))
    cell_widths = [len(_as_shown(cell, column.decimals)) for cell in column.cells[:500] if cell is not None]
    return min(max(room_to_type, header_width, *cell_widths) + 2, MOST_WIDTH)


def _as_shown(cell: Any, decimals: int | None) -> str:
    if isinstance(cell, str | Qualified):
        return str(cell)
    return f"{cell:.{decimals}f}" if decimals else number_text(cell)[:11]


def _write_guide(workbook: Any, title: str, guide: list[tuple[str, str]]) -> None:
    sheet = workbook.add_worksheet(GUIDE_WORKSHEET)
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 24)
    sheet.set_column(1, 1, 95)
    sheet.fit_to_pages(1, 0)
    styles.write_text(sheet, 0, 0, title, workbook.add_format({"bold": True, "font_size": 15, "font_color": "#1F4E79"}))
    style = {"text_wrap": True, "valign": "vcenter", "top": 1, "top_color": "#D0D5DB"}
    for row, (topic, text) in enumerate(guide, 2):
        styles.write_text(sheet, row, 0, topic, workbook.add_format(style | {"bold": True}))
        styles.write_text(sheet, row, 1, text, workbook.add_format(style))
        sheet.set_row(row, 25 + 15 * (len(text) // 95))
