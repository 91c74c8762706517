"""The chart of results by generation, which Insight, the report and the Optimise panel all show."""

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.charts.axes import Axis, nice_ticks
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.marks import Line, Mark, Points, dot_size
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.aims import Aim

GENERATION_WIDTH = 0.7  # of one generation's cloud of points, along the axis


def by_generation_chart(
    results: pd.DataFrame,
    aim: Aim,
    proposed: History | None = None,
    generation_range: tuple[int, int] | None = None,
    max_points: int | None = None,
) -> Chart:
    """A strip plot of the table that `results_by_generation` gives, with the best so far as a step line.

    `proposed` adds the predictions for a generation that has not been run. `generation_range` is the first and last
    generation on the axis, by default those of the results. With `max_points`, only so many results are drawn, evenly
    spaced in rank, so that the best and the worst are among them.
    """
    generations = results["generation"].to_numpy()
    first, last = generation_range or (generations[0], generations[-1])
    x = _strip_positions(generations)
    marks = [*_measured_points(results, x, max_points), *([] if aim.is_mapped else [_best_so_far_line(results, x)])]
    y_values = [results["measured"].to_numpy()]
    x_axis = _generation_axis(first, last)
    if aim.objective.goal == "target":
        target = np.full(2, float(aim.objective.value or 0))
        marks.append(Line(np.array([x_axis.low, x_axis.high]), target, "ink", "Target", width=1, dashed=True))
        y_values.append(target)
    if proposed and (prediction := proposed.predictions.get(aim.name)):
        proposed_x = _strip_positions(proposed.generations)
        intervals = np.column_stack([prediction.low, prediction.high])
        marks.append(Line.from_rows(proposed_x[:, None], intervals, "predicted", width=1.2, opacity=0.6))
        marks.append(Points(proposed_x, prediction.value, "predicted", "Predicted", hollow=True))
        y_values += prediction
    caption = f"Every result, in run order within its generation{'' if aim.is_mapped else f'; {aim.direction}'}."
    return Chart("Results by generation", caption, x_axis, Axis.around(aim.label, *y_values), marks, results, wide=True)


def _strip_positions(generations: Ints) -> Floats:
    """An x for each experiment: those of one generation stand side by side around its number, in run order."""
    x = generations.astype(float)
    for number in np.unique(generations):
        members = generations == number
        count = members.sum()
        x[members] += GENERATION_WIDTH * ((np.arange(count) + 0.5) / count - 0.5)
    return x


def _measured_points(results: pd.DataFrame, x: Floats, max_points: int | None) -> list[Mark]:
    y = results["measured"].to_numpy()
    rows = results.index.to_numpy()
    drawn = np.ones(len(y), bool)
    if max_points is not None and len(y) > max_points:
        ranks = np.linspace(0, len(y) - 1, max_points).astype(int)
        drawn = np.isin(np.arange(len(y)), np.argsort(y)[ranks])
    feasible = results["meets limits"].to_numpy() if "meets limits" in results else np.ones(len(y), bool)
    missing = drawn & ~feasible
    meeting = drawn & feasible
    size = dot_size(len(y))
    return [
        Points(x[missing], y[missing], "faint", "Misses a limit", rows[missing], size, hollow=True),
        Points(x[meeting], y[meeting], "measured", "Measured", rows[meeting], size),
    ]


def _best_so_far_line(results: pd.DataFrame, x: Floats) -> Line:
    """Level from each new best to the next, and then to the end of the last generation."""
    best = results["best so far"].to_numpy()
    previous = np.r_[np.nan, best][:-1]
    steps = np.flatnonzero(~np.isnan(best) & (best != previous))
    edges = np.r_[x[steps], results["generation"].max() + 0.45]
    return Line(np.repeat(edges, 2)[1:-1], np.repeat(best[steps], 2), "good", "Best so far")


def _generation_axis(first: int, last: int) -> Axis:
    low = first - 0.5
    high = last + 0.5
    ticks = [(at, text if at else "Earlier") for at, text in nice_ticks(low, high, 10) if at % 1 == 0]
    return Axis("Generation", low, high, ticks)
