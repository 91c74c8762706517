"""Progress: the results by generation, and predicted against measured."""

import numpy as np
import pandas as pd

from softcombi_gui.insight.aims import Aim
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.charts import Axis, Chart, Line, Mark, Points, TitledTable, View, round_ticks
from softcombi_gui.insight.progress import generations, progress
from softcombi_gui.insight.views.common import NO_RESULTS
from softcombi_gui.wording import counted

TITLE = "Progress"
OVERALL = "The overall score runs from 0, the worst measured on every objective at once, to 100, the best."
MOST_WHISKERS = 120


def progress_view(analysis: Analysis) -> View:
    evidence = analysis.evidence
    aim = analysis.aim
    if not len(evidence):
        return View(TITLE, [NO_RESULTS])
    results = progress(evidence)
    foreseen = results[results["predicted"].notna()]
    charts = [_by_generation(results, aim), *([_parity(foreseen, aim)] if len(foreseen) else [])]
    tables = [
        TitledTable(
            "Generations",
            generations(evidence).dropna(axis=1, how="all"),
            "Within interval is the percentage of the predictions that held. Generation 0 is earlier data.",
        ),
        TitledTable("Results", results.dropna(axis=1, how="all")),
    ]
    findings = [_standing(results, aim), *_foresight(foreseen), *([OVERALL] if aim.outcome is None else [])]
    return View(TITLE, findings, charts, tables)


def _standing(results: pd.DataFrame, aim: Aim) -> str:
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


def _foresight(foreseen: pd.DataFrame) -> list[str]:
    if len(foreseen) < 8:
        return []
    held = foreseen["measured"].between(foreseen["low"], foreseen["high"]).mean()
    text = f"{held:.0%} of the {len(foreseen):,} predicted results fell within their 90% intervals"
    too_sure = held < 0.85 - 2 * np.sqrt(0.09 / len(foreseen))
    return [f"{text}, so the model has been too sure of itself." if too_sure else f"{text}."]


def _by_generation(results: pd.DataFrame, aim: Aim) -> Chart:
    each = results.groupby("generation")["id"]
    numbers = results["generation"].to_numpy()
    values = results["measured"].to_numpy()
    x = numbers + 0.7 * ((each.cumcount() + 0.5) / each.transform("size") - 0.5).to_numpy()
    useful = results["meets limits"].to_numpy() if "meets limits" in results else np.ones(len(x), bool)
    rows = results.index.to_numpy()
    size = 7 if len(x) < 500 else 4
    best = results["best so far"].to_numpy()
    steps = np.flatnonzero(~np.isnan(best) & (best != np.r_[np.nan, best[:-1]]))
    marks: list[Mark] = [
        Points(x[~useful], values[~useful], "faint", "Misses a limit", rows[~useful], size, hollow=True),
        Points(x[useful], values[useful], "measured", "Measured", rows[useful], size),
        Line(np.repeat(np.r_[x[steps], numbers[-1] + 0.45], 2)[1:-1], np.repeat(best[steps], 2), "good", "Best so far"),
    ]
    target = [] if aim.objective.goal != "target" else [float(aim.objective.value or 0)]
    ends = np.array([numbers[0] - 0.5, numbers[-1] + 0.5])
    marks += [Line(ends, np.full(2, value), "ink", "Target", 1, dashed=True) for value in target]
    ticks = [(at, text if at else "Earlier") for at, text in round_ticks(ends[0], ends[1], 10) if at % 1 == 0]
    caption = f"Every result, in run order within its generation; {aim.direction}."
    axes = Axis("Generation", ends[0], ends[1], ticks), Axis.around(aim.label, values, target)
    return Chart("Results by generation", caption, *axes, marks, results, wide=True)


def _parity(foreseen: pd.DataFrame, aim: Aim) -> Chart:
    x, y, low, high = (foreseen[name].to_numpy() for name in ("predicted", "measured", "low", "high"))
    span = Axis.around("", x, y)
    shown = slice(-MOST_WHISKERS, None)
    ends = np.array([span.low, span.high])
    held = (low <= y) & (y <= high)
    rows = foreseen.index.to_numpy()
    marks: list[Mark] = [
        Line.through(np.column_stack([low, high])[shown], y[shown, None], "predicted", "90% interval", 1, 0.3),
        Line(ends, ends, "faint", width=1, dashed=True),
        Points(x[held], y[held], "measured", "Within", rows[held], 6),
        Points(x[~held], y[~held], "measured", "Outside", rows[~held], 6, hollow=True),
    ]
    caption = "Each prediction was made before its experiment was run. A perfect model would keep to the diagonal."
    across, up = (Axis(f"{word} {aim.label}", span.low, span.high) for word in ("Predicted", "Measured"))
    return Chart("Predicted against measured", caption, across, up, marks, foreseen)
