"""One mark of every kind, each inside the square from 0 to 10, for the tests of both renderers."""

import numpy as np

from softcombi_gui.charts.axes import Axis
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.marks import Band, Bars, Image, Line, Points, SelectableLines, Text


def marks_in(role):
    """Those that have a role cover the point (5, 5)."""
    x = np.array([2.0, 5, 8])
    level = np.full(3, 5.0)
    return [
        Points(x, level, role, "Some points", size=14),
        Line(x, level, role, "A line", width=6),
        Band(x, level - 2, level + 2, role),
        Bars(np.array([5.0]), np.array([2.0]), np.array([8.0]), role, "A bar", thickness=2),
    ]


RED = (255, 0, 0)
BLUE = (0, 0, 255)
RED_UNDER_BLUE = Image(np.array([[(*RED, 255)]] * 8 + [[(*BLUE, 255)]] * 8, np.uint8), 2, 2, 6, 6)
WORDS = Text(5, 5, "<b> & co", bold=True)
ONLY_WHEN_SELECTED = SelectableLines(np.array([[1.0, 9, 1], [9, 1, 9]]), np.array([0, 1]))
EVERY_KIND = [*marks_in("good"), RED_UNDER_BLUE, WORDS, ONLY_WHEN_SELECTED]


def chart_of(*marks):
    """With no ticks, so that only the marks are drawn."""
    return Chart("Title", "Caption", Axis("", 0, 10, []), Axis("", 0, 10, []), marks)
