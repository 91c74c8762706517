"""A chart as SVG, plain enough for a browser and for Qt's renderer."""

import base64
import re
from typing import assert_never

import numpy as np
from markupsafe import Markup

from softcombi_gui.arrays import Floats
from softcombi_gui.charts.axes import Axis, Ticks, nice_ticks
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.colours import role_colour
from softcombi_gui.charts.labels import shortened
from softcombi_gui.charts.marks import (
    BAND_OPACITY,
    POINT_OPACITY,
    Band,
    Bars,
    Image,
    LabelledMark,
    Line,
    Mark,
    Points,
    SelectableLines,
    Text,
    band_outline,
    in_legend,
)
from softcombi_gui.charts.png import encode_png

INK = "#1B2430"
MUTED = "#5D6979"
GRID = "#D8DEE7"
LETTER_WIDTH = 7.4  # on average, in pixels
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def chart_svg(chart: Chart, width: int) -> Markup:
    """An <svg> element `width` pixels wide, with the axes, marks and legend. The page shows the title and caption."""
    return _SvgRenderer(chart, width).render()


class _SvgRenderer:
    """Lays a chart out. `left`, `right`, `top` and `bottom` bound the plotting area, in pixels from the top left."""

    def __init__(self, chart: Chart, width: int) -> None:
        self.chart = chart
        self.width = width
        self.x_ticks = _ticks(chart.x, width // 95)
        self.y_ticks = _ticks(chart.y, 5)
        self.legend_marks = [mark for mark in chart.marks if in_legend(mark)]
        longest_tick = max((len(text) for _, text in self.y_ticks), default=0)
        self.left = min(12 + LETTER_WIDTH * longest_tick + 22 * bool(chart.y.label), self.width / 2)
        self.right = self.width - 14
        self.top = 8
        self.bottom = self.top + self._plot_height()
        ticks_height = 18 if self.x_ticks else 0
        label_height = 20 if chart.x.label else 0
        legend_height = 24 if self.legend_marks else 0
        self.height = round(self.bottom + 8 + ticks_height + label_height + legend_height)

    def render(self) -> Markup:
        parts = [_tag("title", self.chart.title), *self._axes(), *map(self._mark, self.chart.marks), *self._legend()]
        namespaces = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
        style = {"font_family": "sans-serif", "font_size": 12, "role": "img"}
        return _tag("svg", Markup().join(parts), viewBox=f"0 0 {self.width} {self.height}", **namespaces, **style)

    def _plot_height(self) -> float:
        chart = self.chart
        if chart.equal_aspect:
            return (self.right - self.left) * (chart.y.high - chart.y.low) / (chart.x.high - chart.x.low)
        if any(isinstance(mark, Image) for mark in chart.marks):
            return 300
        return max(170 if self.width < 350 else 230, 20 * len(self.y_ticks))

    def _x(self, values: Floats | float) -> Floats:
        """From the units of the axis to pixels. What is beyond an end of the axis is put at that end."""
        return np.asarray(np.interp(values, [self.chart.x.low, self.chart.x.high], [self.left, self.right]))

    def _y(self, values: Floats | float) -> Floats:
        return np.asarray(np.interp(values, [self.chart.y.low, self.chart.y.high], [self.bottom, self.top]))

    def _axes(self) -> list[Markup]:
        x_label = shortened(self.chart.x.label, self.width // 8)
        y_label = shortened(self.chart.y.label, int(self.bottom / 6))
        upright = f"translate(10 {(self.top + self.bottom) / 2:.0f}) rotate(-90)"
        return [
            _tag("path", d=self._grid_path(), stroke=GRID, fill="none", class_="rule"),
            *(_text(float(self._x(at)), self.bottom + 15, text) for at, text in self.x_ticks),
            *(_text(self.left - 8, float(self._y(at)), text, anchor=1) for at, text in self.y_ticks),
            _text((self.left + self.right) / 2, self.bottom + 35, x_label),
            _text(0, 0, y_label, transform=upright),
        ]

    def _grid_path(self) -> str:
        """Horizontal grid lines where y has plain numbers, otherwise vertical ones; and the axes' own lines."""
        if self.chart.y.ticks is None:
            lines = [f"M{self.left - 4:.1f} {self._y(at):.1f}H{self.right}" for at, _ in self.y_ticks]
            lines += [f"M{self._x(at):.1f} {self.bottom:.1f}v4" for at, _ in self.x_ticks]
        else:
            lines = [f"M{self._x(at):.1f} {self.top}V{self.bottom + 4:.1f}" for at, _ in self.x_ticks]
        if self.x_ticks and self.y_ticks:
            lines.append(f"M{self.left:.1f} {self.top}V{self.bottom:.1f}H{self.right}")
        return "".join(lines)

    def _mark(self, mark: Mark) -> Markup:
        match mark:
            case Points():
                return self._points(mark)
            case Line():
                return _stroke(mark, _path(self._x(mark.x), self._y(mark.y)))
            case SelectableLines():
                return Markup()  # nothing is ever selected on a page
            case Band():
                return self._band(mark)
            case Bars():
                return self._bars(mark)
            case Image():
                return self._image(mark)
            case Text():
                return _text(float(self._x(mark.x)), float(self._y(mark.y)), mark.text, mark.anchor, mark.bold)
            case _:
                assert_never(mark)

    def _points(self, mark: Points) -> Markup:
        x, y = mark.decimated().T
        inside = (self.chart.x.low <= x) & (x <= self.chart.x.high)
        return _circles(mark, np.column_stack([self._x(x), self._y(y)])[inside])

    def _band(self, mark: Band) -> Markup:
        x, y = band_outline(mark.x, mark.low, mark.high)
        outline = _path(self._x(x), self._y(y))
        return _tag("path", d=outline, fill=role_colour(mark.role, INK), fill_opacity=BAND_OPACITY)

    def _bars(self, mark: Bars) -> Markup:
        tops = self._y(mark.y + mark.thickness / 2)
        bottoms = self._y(mark.y - mark.thickness / 2)
        rectangles = (
            f"M{start:.1f} {top:.1f}H{end:.1f}V{bottom:.1f}H{start:.1f}z"
            for start, end, top, bottom in zip(self._x(mark.start), self._x(mark.end), tops, bottoms, strict=True)
        )
        return _tag("path", d="".join(rectangles), fill=role_colour(mark.role, INK))

    def _image(self, mark: Image) -> Markup:
        left, right = self._x(np.array([mark.left, mark.left + mark.width]))
        bottom, top = self._y(np.array([mark.bottom, mark.bottom + mark.height]))
        png = base64.b64encode(encode_png(mark.pixels[::-1])).decode()
        size = {"width": right - left, "height": bottom - top, "preserveAspectRatio": "none"}
        return _tag("image", x=left, y=top, **size, **{"xlink:href": f"data:image/png;base64,{png}"})

    def _legend(self) -> list[Markup]:
        """One centred row along the foot."""
        widths = [34 + LETTER_WIDTH * len(mark.label) for mark in self.legend_marks]
        x = (self.width - sum(widths)) / 2
        y = self.height - 10
        parts = []
        for mark, width in zip(self.legend_marks, widths, strict=True):
            parts.append(_swatch(mark, x, y))
            parts.append(_text(x + 21, y, mark.label, anchor=0))
            x += width
        return parts


def _ticks(axis: Axis, count: int) -> Ticks:
    return nice_ticks(axis.low, axis.high, count) if axis.ticks is None else axis.ticks


def _swatch(mark: LabelledMark, x: float, y: float) -> Markup:
    """A sample of the mark for the legend, with its left edge at x."""
    match mark:
        case Points():
            return _circles(mark, np.array([[x + 10, y]]))
        case Line():
            return _stroke(mark, f"M{x:.0f} {y}h16")
        case Bars():
            return _tag("path", d=f"M{x + 5:.0f} {y - 5}h10v10h-10z", fill=role_colour(mark.role, INK))
        case _:
            assert_never(mark)


def _circles(mark: Points, centres: Floats) -> Markup:
    circles = Markup("".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{mark.size / 2:g}"/>' for x, y in centres))
    if mark.colour:
        return _tag("g", circles, fill=mark.colour, stroke=mark.edge_colour, stroke_width=0.8)
    if mark.hollow:
        return _tag("g", circles, fill="none", stroke=role_colour(mark.role, INK))
    return _tag("g", circles, fill=role_colour(mark.role, INK), fill_opacity=POINT_OPACITY)


def _stroke(mark: Line, path: str) -> Markup:
    style: dict[str, object] = {"stroke_dasharray": "5 4"} if mark.dashed else {}
    style |= {
        "stroke": mark.colour or role_colour(mark.role, INK),
        "stroke_width": mark.width,
        "stroke_opacity": mark.opacity,
    }
    return _tag("path", d=path, fill="none", class_=mark.role, **style)


def _path(x: Floats, y: Floats) -> str:
    """The path data of a polyline in pixels, which starts afresh after each NaN."""
    finite = np.isfinite(x + y)
    follows_finite = np.r_[False, finite][:-1]
    commands = np.where(follows_finite, "L", "M")
    vertices = zip(commands[finite], x[finite], y[finite], strict=True)
    return "".join(f"{command}{across:.1f} {down:.1f}" for command, across, down in vertices)


def _text(x: float, y: float, text: str, anchor: float = 0.5, bold: bool = False, **attributes: object) -> Markup:
    text_anchor = {0: "start", 0.5: "middle", 1: "end"}[anchor]
    style = {"fill": INK, "class_": "ink", "font_weight": "bold"} if bold else {"fill": MUTED}
    return _tag("text", text, x=float(x), y=float(y + 4), text_anchor=text_anchor, **style, **attributes)


def _tag(name: str, text: str = "", /, **attributes: object) -> Markup:
    """An element; nothing for an empty path. Everything is escaped here, and only here.

    Attributes are spelt as Python allows: `stroke_width` for stroke-width, and `class_` for class.
    """
    if attributes.get("d") == "":
        return Markup()
    pairs = Markup()
    for key, value in attributes.items():
        shown = f"{value:.2f}" if isinstance(value, float) else value
        pairs += Markup(' {}="{}"').format(key.rstrip("_").replace("_", "-"), shown)
    body = text if isinstance(text, Markup) else _NOT_XML.sub(" ", text)
    return Markup("<{0}{1}>{2}</{0}>").format(name, pairs, body)
