"""The report as PDF. It uses no widget, so it can run on a worker."""

from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import QImage, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument
from PySide6.QtSvg import QSvgRenderer

from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.svg import chart_svg
from softcombi_gui.insight.report.pages import laid_out, paper_html
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.sheets.formats.files import replace_file

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign

# in the units of the report's style sheet
PAGE_WIDTH = 860
FOOT = 30
TITLE = 24
SHRINK = 0.875
SHARPNESS = 3


def printing(campaign: "Campaign", path: Path) -> Job[None]:
    report = yield from campaign.compiling_report()
    document = QTextDocument()
    places = {}
    for number, (chart, width) in enumerate(each for view in report.views for each in laid_out(view.charts)):
        yield Progress("Drawing the plots")
        picture = _picture(chart, width)
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(f"plot:{number}"), picture)
        size = picture.size() * (SHRINK / SHARPNESS)
        places[chart] = Markup(f'<img src="plot:{number}" width="{size.width()}" height="{size.height()}">')
    document.setHtml(paper_html(report, lambda chart, _: places[chart]))
    pdf = QBuffer()
    pdf.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(pdf)
    writer.setTitle(report.title)
    writer.setCreator("SoftCombi")
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 14, 16, 10), QPageLayout.Unit.Millimeter)
    scale = writer.width() / PAGE_WIDTH
    height = writer.height() / scale - FOOT
    document.setPageSize(QSizeF(PAGE_WIDTH, height))
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(scale, scale)
        for page in range(document.pageCount()):
            yield Progress("Writing the report", page, document.pageCount())
            if page:
                writer.newPage()
            _paint_page(painter, document, page, height)
    replace_file(path, bytes(pdf.data().data()))


def _paint_page(painter: QPainter, document: QTextDocument, page: int, height: float) -> None:
    painter.save()
    painter.translate(0, -page * height)
    document.drawContents(painter, QRectF(0, page * height, PAGE_WIDTH, height))
    painter.restore()
    _set_font(painter, 11)
    corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
    painter.drawText(QRectF(0, height, PAGE_WIDTH, FOOT), corner, f"{page + 1} of {document.pageCount()}")


def _picture(chart: Chart, width: int) -> QImage:
    drawing = QSvgRenderer(chart_svg(chart, width).encode("utf-8"))
    height = drawing.viewBoxF().height()
    picture = QImage(width * SHARPNESS, round((height + TITLE) * SHARPNESS), QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.white)
    with QPainter(picture) as painter:
        painter.scale(SHARPNESS, SHARPNESS)
        _set_font(painter, 14)
        painter.drawText(QRectF(0, 4, width, TITLE), Qt.AlignmentFlag.AlignHCenter, chart.title)
        drawing.render(painter, QRectF(0, TITLE, width, height))
    return picture


def _set_font(painter: QPainter, pixels: int) -> None:
    font = painter.font()
    font.setPixelSize(pixels)
    painter.setFont(font)
    painter.setPen(Qt.GlobalColor.black)
