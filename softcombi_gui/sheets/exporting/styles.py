"""What the worksheets of a written workbook share: colours, the page, and text that stays text."""

from typing import Any

MAX_TEXT_LENGTH = 32_767  # Excel's limit for a cell
A4 = 9  # Excel's code for the paper size
LINE_HEIGHT = 15  # in points
HEADER = {"bold": True, "text_wrap": True, "valign": "vcenter", "border": 1, "border_color": "#FFFFFF"}
DARK = {"bg_color": "#1F4E79", "font_color": "#FFFFFF"}
PALE = {"bg_color": "#DDE3EA"}
CELL = {"valign": "vcenter", "bottom": 1, "bottom_color": "#D0D5DB"}
LEFT = {"align": "left", "indent": 1}
RIGHT = {"align": "right"}


def set_page(sheet: Any, title: str) -> None:
    """One landscape page wide, with the title and the page number above."""
    sheet.set_landscape()
    sheet.set_paper(A4)
    sheet.set_margins(0.4, 0.4, 0.8, 0.6)
    sheet.fit_to_pages(1, 0)
    sheet.set_header(f"&L {title[:100].replace('&', '&&')}&C&A&R&P / &N")


def write_text(sheet: Any, row: int, index: int, text: str, style: Any) -> None:
    # XlsxWriter takes text between <r> and </r> for its own markup. The space is dropped again on reading.
    padding = " " if text.endswith("</r>") else ""
    sheet.write_string(row, index, text[:MAX_TEXT_LENGTH] + padding, style)


def height_for(text: str, width: float) -> float:
    """Of a row in which this text wraps at so many characters."""
    return min(3 + LINE_HEIGHT * (1 + len(text) // width), 400)
