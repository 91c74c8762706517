"""A chart as SVG, plain enough for a browser and for Qt's renderer."""

import base64
import re
import struct
import zlib

import numpy as np
from markupsafe import Markup

from softcombi_gui.arrays import Floats
from softcombi_gui.insight.charts import (
    COLOURS,
    Axis,
    Band,
    Bars,
    Chart,
    Line,
    Mark,
    Picture,
    Points,
    Text,
    Ticks,
    is_keyed,
    round_ticks,
    shortened,
)

INK = "#1B2430"
MUTED = "#5D6979"
RULE = "#D8DEE7"
LETTER = 7.4  # its usual width in pixels
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def chart_svg(chart: Chart, width: int) -> Markup:
    return _Drawing(chart, width).whole()


def _tag(name: str, text: str = "", /, **attributes: object) -> Markup:
    """Everything is escaped here, and only here."""
    if attributes.get("d") == "":
        return Markup()
    pairs = (
        Markup(' {}="{}"').format(
            key.rstrip("_").replace("_", "-"), f"{value:.2f}" if isinstance(value, float) else value
        )
        for key, value in attributes.items()
    )
    body = text if isinstance(text, Markup) else _NOT_XML.sub(" ", text)
    return Markup("<{0}{1}>{2}</{0}>").format(name, Markup().join(pairs), body)


def _text(x: float, y: float, text: str, across: float = 0.5, strong: bool = False, **more: object) -> Markup:
    anchor = {0: "start", 0.5: "middle", 1: "end"}[across]
    style = {"fill": INK, "class_": "ink", "font_weight": "bold"} if strong else {"fill": MUTED}
    return _tag("text", text, x=float(x), y=float(y + 4), text_anchor=anchor, **style, **more)


def _path(x: Floats, y: Floats) -> str:
    drawn = np.isfinite(x + y)
    steps = np.where(np.r_[False, drawn[:-1]], "L", "M")
    return "".join(f"{step}{a:.1f} {b:.1f}" for step, a, b in zip(steps[drawn], x[drawn], y[drawn], strict=True))


def _ticks(axis: Axis, count: int) -> Ticks:
    return round_ticks(axis.low, axis.high, count) if axis.ticks is None else axis.ticks


class _Drawing:
    def __init__(self, chart: Chart, width: int) -> None:
        self.chart = chart
        self.width = width
        self.across = _ticks(chart.x, width // 95)
        self.up = _ticks(chart.y, 5)
        self.keyed = [mark for mark in chart.marks if is_keyed(mark)]
        names = max((len(text) for _, text in self.up), default=0)
        self.left = min(12 + LETTER * names + 22 * bool(chart.y.label), self.width / 2)
        self.right = self.width - 14
        self.top = 8
        if chart.square:
            tall = (self.right - self.left) * (chart.y.high - chart.y.low) / (chart.x.high - chart.x.low)
        elif any(isinstance(mark, Picture) for mark in chart.marks):
            tall = 300
        else:
            tall = max(170 if width < 350 else 230, 20 * len(self.up))
        self.bottom = self.top + tall
        self.height = round(self.bottom + 8 + 18 * bool(self.across) + 20 * bool(chart.x.label) + 24 * bool(self.keyed))

    def x(self, values: Floats | float) -> Floats:
        return np.asarray(np.interp(values, [self.chart.x.low, self.chart.x.high], [self.left, self.right]))

    def y(self, values: Floats | float) -> Floats:
        return np.asarray(np.interp(values, [self.chart.y.low, self.chart.y.high], [self.bottom, self.top]))

    def whole(self) -> Markup:
        parts = [_tag("title", self.chart.title), *self._axes(), *map(self._mark, self.chart.marks), *self._legend()]
        names = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
        style = {"font_family": "sans-serif", "font_size": 12, "role": "img"}
        return _tag("svg", Markup().join(parts), viewBox=f"0 0 {self.width} {self.height}", **names, **style)

    def _axes(self) -> list[Markup]:
        chart = self.chart
        middle = (self.top + self.bottom) / 2
        rules = [f"M{self.x(at):.1f} {self.top}V{self.bottom + 4:.1f}" for at, _ in self.across]
        if chart.y.ticks is None:
            rules = [f"M{self.left - 4:.1f} {self.y(at):.1f}H{self.right}" for at, _ in self.up]
            rules += [f"M{self.x(at):.1f} {self.bottom:.1f}v4" for at, _ in self.across]
        if self.across and self.up:
            rules.append(f"M{self.left:.1f} {self.top}V{self.bottom:.1f}H{self.right}")
        return [
            _tag("path", d="".join(rules), stroke=RULE, fill="none", class_="rule"),
            *(_text(float(self.x(at)), self.bottom + 15, text) for at, text in self.across),
            *(_text(self.left - 8, float(self.y(at)), text, 1) for at, text in self.up),
            _text((self.left + self.right) / 2, self.bottom + 35, shortened(chart.x.label, self.width // 8)),
            _text(
                0,
                0,
                shortened(chart.y.label, int(self.bottom / 6)),
                transform=f"translate(10 {middle:.0f}) rotate(-90)",
            ),
        ]

    def _mark(self, mark: Mark) -> Markup:
        if isinstance(mark, Points):
            return self._points(mark)
        if isinstance(mark, Line):
            return self._stroke(mark, _path(self.x(mark.x), self.y(mark.y)))
        if isinstance(mark, Band):
            outline = _path(self.x(np.r_[mark.x, mark.x[::-1]]), self.y(np.r_[mark.low, mark.high[::-1]]))
            return _tag("path", d=outline, fill=COLOURS[mark.role], fill_opacity=0.2)
        if isinstance(mark, Bars):
            tops = self.y(mark.y + mark.thickness / 2)
            bottoms = self.y(mark.y - mark.thickness / 2)
            corners = zip(self.x(mark.start), self.x(mark.end), tops, bottoms, strict=True)
            outlines = "".join(f"M{a:.1f} {top:.1f}H{b:.1f}V{bottom:.1f}H{a:.1f}z" for a, b, top, bottom in corners)
            return _tag("path", d=outlines, fill=COLOURS[mark.role])
        if isinstance(mark, Picture):
            left, right = self.x(np.array([mark.left, mark.left + mark.width]))
            bottom, top = self.y(np.array([mark.bottom, mark.bottom + mark.height]))
            source = {"xlink:href": f"data:image/png;base64,{base64.b64encode(_png(mark.pixels[::-1])).decode()}"}
            size = {"width": right - left, "height": bottom - top, "preserveAspectRatio": "none"}
            return _tag("image", x=left, y=top, **size, **source)
        if isinstance(mark, Text):
            return _text(float(self.x(mark.x)), float(self.y(mark.y)), mark.text, mark.across, mark.strong)
        return Markup()

    def _points(self, mark: Points) -> Markup:
        x, y = mark.distinct().T
        inside = (self.chart.x.low <= x) & (x <= self.chart.x.high)
        return self._dots(mark, np.column_stack([self.x(x), self.y(y)])[inside])

    @staticmethod
    def _dots(mark: Points, spots: Floats) -> Markup:
        circles = Markup("".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{mark.size / 2:g}"/>' for x, y in spots))
        if mark.colour:
            return _tag("g", circles, fill=mark.colour, stroke=mark.rim, stroke_width=0.8)
        if mark.hollow:
            return _tag("g", circles, fill="none", stroke=COLOURS[mark.role])
        return _tag("g", circles, fill=COLOURS[mark.role], fill_opacity=0.8)

    @staticmethod
    def _stroke(mark: Line, path: str) -> Markup:
        style: dict[str, object] = {"stroke_dasharray": "5 4"} if mark.dashed else {}
        style |= {"stroke": COLOURS.get(mark.role, INK), "stroke_width": mark.width, "stroke_opacity": mark.opacity}
        return _tag("path", d=path, fill="none", class_=mark.role, **style)

    def _legend(self) -> list[Markup]:
        widths = [34 + LETTER * len(mark.label) for mark in self.keyed]
        x = (self.width - sum(widths)) / 2
        y = self.height - 10
        parts = []
        for mark, width in zip(self.keyed, widths, strict=True):
            if isinstance(mark, Points):
                parts.append(self._dots(mark, np.array([[x + 10, y]])))
            elif isinstance(mark, Line):
                parts.append(self._stroke(mark, f"M{x:.0f} {y}h16"))
            else:
                parts.append(_tag("path", d=f"M{x + 5:.0f} {y - 5}h10v10h-10z", fill=COLOURS[mark.role]))
            parts.append(_text(x + 21, y, mark.label, 0))
            x += width
        return parts


def _png(pixels: np.ndarray) -> bytes:
    """From (rows, columns, RGBA) bytes."""
    height, width, _ = pixels.shape
    lines = np.pad(pixels.reshape(height, -1), ((0, 0), (1, 0)))  # each starts with its filter: none
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(lines.tobytes()),
        b"IEND",
    ]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
