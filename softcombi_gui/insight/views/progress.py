"""Progress: the results by generation, and predicted against measured."""

import numpy as np
import pandas as pd

from softcombi_gui.charts.axes import Axis
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.marks import Line, Mark, Points
from softcombi_gui.insight.aims import Aim
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.progress import generations, progress
from softcombi_gui.insight.views.by_generation import by_generation_chart
from softcombi_gui.insight.views.common import NO_RESULTS
from softcombi_gui.insight.views.view import TitledTable, View
from softcombi_gui.wording import counted

TITLE = "Progress"
OVERALL = "The overall score runs from 0, the worst measured on every objective at once, to 100, the best."
MOST_WHISKERS = 120


def progress_view(analysis: Analysis) -> View:
    observations = analysis.observations
    aim = analysis.aim
    if not len(observations):
        return View(TITLE, [NO_RESULTS])
    results = progress(observations)
    predicted = results[results["predicted"].notna()]
    charts = [by_generation_chart(results, aim), *([_parity(predicted, aim)] if len(predicted) else [])]
    tables = [
        TitledTable(
            "Generations",
            generations(observations).dropna(axis=1, how="all"),
            "Within interval is the percentage of the predictions that held. Generation 0 is earlier data.",
        ),
        TitledTable("Results", results.dropna(axis=1, how="all")),
    ]
    findings = [_standing(results, aim), *_coverage(predicted), *([OVERALL] if aim.outcome is None else [])]
    return View(TITLE, findings, charts, tables)


def _standing(results: pd.DataFrame, aim: Aim) -> str:
    if aim.is_mapped:
        span = f"{aim.text(results['measured'].min())} to {aim.text(results['measured'].max())}"
        return f"The measured {aim.name} runs from {span}, in {counted(len(results), 'result')}."
    best = results["best so far"].iloc[-1]
    if np.isnan(best):
        return f"None of the {counted(len(results), 'result')} meets the limits."
    leader = results[results["best so far"] == best].iloc[0]
    first = results["generation"].iloc[0]
    text = f"The best measured {aim.name} is {aim.text(best)} ({leader['id']}), of {counted(len(results), 'result')}."
    start = results.loc[results["generation"] == first, "best so far"].iloc[-1]
    if leader["generation"] == first or np.isnan(start):
        return text
    return f"{text} {f'Generation {first}' if first else 'The earlier data'} reached {aim.text(start)}."


def _coverage(predicted: pd.DataFrame) -> list[str]:
    if len(predicted) < 8:
        return []
    held = predicted["measured"].between(predicted["low"], predicted["high"]).mean()
    text = f"{held:.0%} of the {len(predicted):,} predicted results fell within their 90% intervals"
    too_sure = held < 0.85 - 2 * np.sqrt(0.09 / len(predicted))
    return [f"{text}, so the model has been too sure of itself." if too_sure else f"{text}."]


def _parity(predicted: pd.DataFrame, aim: Aim) -> Chart:
    x, y, low, high = (predicted[name].to_numpy() for name in ("predicted", "measured", "low", "high"))
    span = Axis.around("", x, y)
    shown = slice(-MOST_WHISKERS, None)
    ends = np.array([span.low, span.high])
    held = (low <= y) & (y <= high)
    rows = predicted.index.to_numpy()
    marks: list[Mark] = [
        Line.from_rows(np.column_stack([low, high])[shown], y[shown, None], "predicted", "90% interval", 1, 0.3),
        Line(ends, ends, "faint", width=1, dashed=True),
        Points(x[held], y[held], "measured", "Within", rows[held], 6),
        Points(x[~held], y[~held], "measured", "Outside", rows[~held], 6, hollow=True),
    ]
    caption = "Each prediction was made before its experiment was run. A perfect model would keep to the diagonal."
    across, up = (Axis(f"{word} {aim.label}", span.low, span.high) for word in ("Predicted", "Measured"))
    return Chart("Predicted against measured", caption, across, up, marks, predicted)
