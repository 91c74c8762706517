"""A chart as a figure for print, drawn by Matplotlib: black on white, at its final size."""

import io
import textwrap
import threading
import warnings
from os import PathLike
from pathlib import Path
from typing import Any, assert_never

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.colours import role_colour
from softcombi_gui.charts.marks import (
    BAND_OPACITY,
    POINT_OPACITY,
    Band,
    Bars,
    Image,
    Line,
    Mark,
    Points,
    SelectableLines,
    Text,
    in_legend,
)
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.insight.paper.settings import COLUMN_WIDTHS, DPI, FigureSettings
from softcombi_gui.sheets.formats.files import replace_file

FORMATS = {".pdf": "pdf", ".svg": "svg", ".png": "png", ".tif": "tiff", ".tiff": "tiff"}
INK = "#000000"
MM_PER_INCH = 25.4
POINTS_PER_PIXEL = 0.55  # of the marks, which are sized for a screen
# Text stays text that can be edited, and a user's "$" is no mathematics.
STYLE = {"svg.fonttype": "none", "pdf.fonttype": 42, "text.parse_math": False, "axes.linewidth": 0.6}
_drawing = threading.Lock()  # Matplotlib's settings are global


def save_figure(chart: Chart, out: str | PathLike[str], settings: FigureSettings) -> None:
    """Write a vector .pdf or .svg, or a .png or .tif at 600 dpi."""
    path = Path(out)
    if path.suffix.lower() not in FORMATS:
        raise SoftCombiError(
            "A figure is a .pdf, .svg, .png or .tif file.", "End its name with one of them.", str(path)
        )
    replace_file(path, figure_bytes(chart, settings, FORMATS[path.suffix.lower()]))


def figure_bytes(chart: Chart, settings: FigureSettings, kind: str, dpi: int = DPI) -> bytes:
    """The contents of the figure's file."""
    contents = io.BytesIO()
    options: dict[str, Any] = {"pil_kwargs": {"compression": "tiff_lzw"}} if kind == "tiff" else {}
    style: Any = STYLE | {"font.size": settings.font_size}
    with _drawing, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("error", "constrained_layout not applied")
        try:
            _figure(chart, settings).savefig(contents, format=kind, dpi=dpi, **options)
        except UserWarning:
            remedy = "Choose a wider column, a greater height or a smaller font."
            raise SoftCombiError("The labels leave no room for the plot.", remedy) from None
    return contents.getvalue()


def _figure(chart: Chart, settings: FigureSettings) -> Figure:
    width = (settings.width or COLUMN_WIDTHS[settings.column]) / MM_PER_INCH
    longest = max((len(text) for _, text in chart.y.ticks or ()), default=0)
    lines = 1 + longest * settings.font_size // (60 * width)
    listed = len(chart.y.ticks or ()) * lines * settings.font_size / 50 + 0.5
    height = settings.height / MM_PER_INCH if settings.height else max(min(0.8 * width, 4.5), listed)
    figure = Figure((width, height), layout="constrained")
    FigureCanvasAgg(figure)
    axes = figure.add_subplot()
    drawn = [(mark, _draw(axes, mark)) for mark in chart.marks]
    _set_axes(axes, chart, settings)
    entries = [(artist, mark.label) for mark, artist in drawn if in_legend(mark) and artist is not None]
    if settings.legend and entries:
        legend_height = _add_legend(figure, entries)
        figure.set_figheight(height if settings.height else height + legend_height)
    return figure


def _set_axes(axes: Axes, chart: Chart, settings: FigureSettings) -> None:
    axes.set(xlim=(chart.x.low, chart.x.high), ylim=(chart.y.low, chart.y.high))
    axes.set_aspect("equal" if chart.equal_aspect else "auto")
    axes.set_title(settings.title, fontsize="medium", wrap=True)
    axes.tick_params(width=0.6, length=2.5)
    axes.spines[["top", "right"]].set_visible(False)
    sides = ((chart.x, axes.xaxis, "bottom", settings.x_label), (chart.y, axes.yaxis, "left", settings.y_label))
    for axis, drawn, side, label in sides:
        drawn.set_label_text(axis.label if label is None else label)
        axes.spines[side].set_visible(axis.ticks != [] or bool(axis.label))
        if axis.ticks is not None:
            inside = [(place, text) for place, text in axis.ticks if axis.low <= place <= axis.high]
            drawn.set_ticks([place for place, _ in inside], [text for _, text in inside])
    # A recipe as a label would otherwise take the whole column.
    room = max(int(60 * axes.figure.bbox.width / axes.figure.dpi / settings.font_size), 8)
    if chart.y.ticks:
        axes.set_yticklabels([textwrap.fill(text.get_text(), room) for text in axes.get_yticklabels()])
    letters = sum(len(text) + 1 for _, text in chart.x.ticks or ())
    if letters * settings.font_size / 72 > 1.4 * axes.figure.bbox.width / axes.figure.dpi:
        for text in axes.get_xticklabels():
            text.set(rotation=45, horizontalalignment="right", rotation_mode="anchor")


def _add_legend(figure: Figure, entries: list[tuple[Any, str]]) -> float:
    """Under the plot, in as many columns as fit. Returns its height in inches."""
    artists, labels = zip(*entries, strict=True)
    for count in range(min(len(entries), 4), 0, -1):
        spacing = {"handletextpad": 0.3, "columnspacing": 1, "handlelength": 1.4, "labelspacing": 0.3}
        legend = figure.legend(artists, labels, loc="outside lower center", ncols=count, frameon=False, **spacing)
        extent = legend.get_window_extent()
        if extent.width <= figure.bbox.width:
            return float(extent.height / figure.dpi)
        legend.remove()
    raise SoftCombiError("The legend is wider than the figure.", "Choose a wider column, a smaller font or no legend.")


def _draw(axes: Axes, mark: Mark) -> Any:
    """Returns the artist. All are on one level, so that the last is on top."""
    match mark:
        case Points():
            return _points(axes, mark) if mark.size else None
        case Line():
            colour = mark.colour or role_colour(mark.role, INK)
            style: dict[str, Any] = {"linewidth": mark.width * POINTS_PER_PIXEL, "alpha": mark.opacity, "zorder": 1}
            return axes.plot(mark.x, mark.y, "--" if mark.dashed else "-", color=colour, **style)[0]
        case SelectableLines():
            return None  # a figure has no selection
        case Band():
            colour = role_colour(mark.role, INK)
            return axes.fill_between(mark.x, mark.low, mark.high, color=colour, alpha=BAND_OPACITY, linewidth=0)
        case Bars():
            return axes.barh(
                mark.y, mark.end - mark.start, mark.thickness, mark.start, color=role_colour(mark.role, INK)
            )
        case Image():
            extent = (mark.left, mark.left + mark.width, mark.bottom, mark.bottom + mark.height)
            return axes.imshow(mark.pixels, origin="lower", extent=extent, interpolation="none", zorder=1)
        case Text():
            across = {0: "left", 0.5: "center", 1: "right"}[mark.anchor]
            return axes.text(
                mark.x, mark.y, mark.text, ha=across, va="center", weight="bold" if mark.bold else "normal"
            )
        case _:
            assert_never(mark)


def _points(axes: Axes, mark: Points) -> Any:
    colour = mark.colour or role_colour(mark.role, INK)
    style: dict[str, Any] = {"facecolors": colour, "edgecolors": "none", "alpha": POINT_OPACITY}
    if mark.colour:
        style = {"facecolors": colour, "edgecolors": mark.edge_colour}
    elif mark.hollow:
        style = {"facecolors": "none", "edgecolors": colour}
    return axes.scatter(mark.x, mark.y, (mark.size * POINTS_PER_PIXEL) ** 2, linewidths=0.4, **style)
