"""Checks: the results that look wrong, and the reason for each recipe of the latest generation."""

import numpy as np
import pandas as pd

from softcombi_gui.charts.axes import Axis
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.marks import Line, Mark, Points
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.formatting import short_list
from softcombi_gui.insight.outliers import FEWEST_RESULTS
from softcombi_gui.insight.views.view import TitledTable, View
from softcombi_gui.jobs import Job
from softcombi_gui.wording import counted

MOST_PLOTS = 3


def reasons_view(insight: Insight) -> View:
    title = "Why these recipes"
    table = insight.reasons()
    if not len(table):
        return View(title, ["No generation has been proposed yet."])
    number = insight.history.last_generation
    text = f"Why each recipe of generation {number} was proposed, as stated at the time. It is blank where none was."
    return View(title, [text], [], [TitledTable(f"Generation {number}", table)])


def outliers_view(insight: Insight) -> Job[View]:
    title = "Outliers"
    hints = yield from insight.finding_outliers()
    history = insight.history
    surrogate = yield from insight.model.surrogate()
    if surrogate is None or history.usable.sum() < FEWEST_RESULTS:
        return View(title, [f"It takes {FEWEST_RESULTS} results to tell that one is out of line."])
    left_out = surrogate.leave_one_out()
    names = [name for name in dict.fromkeys([*hints["response"], *history.design.response_names]) if name in left_out]
    charts = [
        _against_the_rest(
            insight.analysis(name), left_out[name].value, list(hints.loc[hints["response"] == name, "id"])
        )
        for name in names[:MOST_PLOTS]
    ]
    ids = list(dict.fromkeys(hints["id"]))
    text = (
        f"{counted(len(ids), 'result')} to check: {short_list(ids, 8)}."
        if ids
        else "No result is out of line with the others."
    )
    if excluded := list(history.ids[history.excluded]):
        text += f" Excluded already: {short_list(excluded, 8)}."
    return View(title, [text], charts, [TitledTable("Doubtful results", hints)] if ids else [])


def _against_the_rest(analysis: Analysis, expected: np.ndarray, doubted: list[str]) -> Chart:
    observations = analysis.observations
    aim = analysis.aim
    rows = observations.rows[~np.isnan(expected[observations.rows])]
    ids = observations.history.ids[rows]
    x = expected[rows]
    y = observations.values[rows]
    odd = np.isin(ids, doubted)
    span = Axis.around("Expected from the other results", x)
    marks: list[Mark] = [
        Line(np.array([span.low, span.high]), np.array([span.low, span.high]), "faint", width=1, dashed=True),
        Points(x[~odd], y[~odd], "measured", "In line", rows[~odd], 7 if len(x) < 500 else 4),
        Points(x[odd], y[odd], "bad", "Doubtful", rows[odd], 10),
    ]
    caption = "Each result against what the model predicts for it from all the others."
    data = pd.DataFrame({"id": ids, "expected": x, "measured": y, "doubtful": odd})
    return Chart(aim.name, caption, span, Axis.around(f"Measured {aim.label}", x, y), marks, data)
