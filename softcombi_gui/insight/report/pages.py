"""A report as HTML."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from softcombi_gui.bundled import bundled
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.svg import chart_svg
from softcombi_gui.insight.report.contents import Report


def screen_html(report: Report) -> str:
    """A page for a browser, with its plots inside it."""
    return _templates().get_template("screen.html").render(report=report, drawn=chart_svg)


def paper_html(report: Report, drawn: Callable[[Chart, int], str]) -> str:
    """The same in the little HTML that Qt can print. `drawn` gives the markup that stands for a chart so wide."""
    return _templates().get_template("paper.html").render(report=report, drawn=drawn)


def laid_out(charts: Sequence[Chart]) -> list[tuple[Chart, int]]:
    """A width for each plot, such that they fill their rows."""
    if len(charts) == 2 and charts[0].wide != charts[1].wide:
        widths = [580 if chart.wide else 360 for chart in charts]
    elif len(charts) > 3:
        widths = [960] + [306] * (len(charts) - 1)
    else:
        widths = [960 if chart.wide or place == 2 else 470 for place, chart in enumerate(charts)]
    return list(zip(charts, widths, strict=True))


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(bundled("resources") / "report")
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters |= {"cell": _cell, "laid_out": laid_out}
    return templates


def _cell(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"
    return "" if value is None else str(value)
