"""The measured curves of a response, such as conversion against time on stream."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from softcombi_gui.charts.axes import Axis
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.colours import CATEGORICAL
from softcombi_gui.charts.marks import Line, Mark, Points
from softcombi_gui.experiments.history import History
from softcombi_gui.wording import with_unit


def curve_chart(history: History, response: str, rows: Sequence[int] = ()) -> Chart:
    """All curves in grey, and in colour the first few of these `rows` or, with none, those of the best experiments."""
    design = history.design
    axis = design.responses[design.response_names.index(response)].against
    curves = {row: np.array(curve.points) for row, curve in history.curves(response).items()}
    gap = np.full((1, 2), np.nan)
    x, y = np.vstack([gap, *(part for points in curves.values() for part in (points, gap))]).T
    marks: list[Mark] = [Line(x, y, "faint", width=1)]
    picked = [row for row in rows or history.ranking.tolist() if row in curves]
    for row, role in zip(picked, CATEGORICAL, strict=False):
        own_x, own_y = curves[row].T
        marks += [Line(own_x, own_y, role, history.ids[row]), Points(own_x, own_y, role)]
    points = [(history.ids[row], *point) for row, curve in curves.items() for point in curve.tolist()]
    return Chart(
        f"{response} against {axis}",
        "The selected experiments are in colour." if rows else "The best experiments are in colour.",
        Axis.around(with_unit(axis, design.unit_of(axis)), x),
        Axis.around(with_unit(response, design.unit_of(response)), y),
        marks,
        pd.DataFrame(points, columns=["id", axis, response]),
    )
