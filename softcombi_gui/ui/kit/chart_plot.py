"""The window's renderer of charts."""

import pyqtgraph as pg
from PySide6.QtCore import Qt

from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.marks import in_legend
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.chart_items import mark_item
from softcombi_gui.ui.kit.plots import Plot


class ChartPlot(Plot):
    """A plot that shows a `Chart`, with its caption as the title's tooltip, and redraws it when the theme changes."""

    def __init__(self, legend_columns: int = 6) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.legend.setColumnCount(legend_columns)
        # Long names leave little width under the plot itself, so the legend may run under them too.
        self.item.layout.removeItem(self.legend)
        self.item.layout.addItem(self.legend, 4, 0, 1, 2, Qt.AlignmentFlag.AlignHCenter)
        self.item.setContentsMargins(0, 4, 14, 0)
        self.item.getAxis("bottom").setStyle(hideOverlappingLabels=False)
        self.view_box = self.item.getViewBox()
        self.view_box.setDefaultPadding(0)
        theme.changed.connect(self.redraw)

    def set_chart(self, chart: Chart) -> None:
        self.chart = chart
        self.set_title(chart.title, f"{chart.title}\n{chart.caption}".strip())
        self.setAccessibleName(chart.title)
        self.redraw()

    def as_chart(self) -> Chart:
        return self.chart or super().as_chart()

    def redraw(self) -> None:
        if (chart := self.chart) is None:
            return
        self.clear()
        self.set_data(chart.data)
        self._set_axes(chart)
        for mark in chart.marks:
            if (item := mark_item(mark, self.font())) is not None:
                self.add(item, mark.label if in_legend(mark) else "", ignore_bounds=True)

    def _set_axes(self, chart: Chart) -> None:
        self.set_labels(chart.x.label, chart.y.label)
        self.view_box.setAspectLocked(chart.equal_aspect)
        for side, axis in (("bottom", chart.x), ("left", chart.y)):
            self.item.showAxis(side, axis.ticks != [] or bool(axis.label))
            self.item.getAxis(side).setTicks(None if axis.ticks is None else [list(axis.ticks)])
        # Qt sizes an axis only once it has painted it, and meanwhile leaves out the names that do not fit.
        tick_widths = [self.fontMetrics().horizontalAdvance(text) for _, text in chart.y.ticks or ()]
        label_width = 20 if chart.y.label else 0
        self.item.getAxis("left").setWidth(max(tick_widths) + 14 + label_width if tick_widths else None)
        # Only this invisible diagonal counts for the range, so "Reset zoom" comes back to the chart's own.
        self.item.addItem(pg.PlotCurveItem([chart.x.low, chart.x.high], [chart.y.low, chart.y.high], pen=None))
