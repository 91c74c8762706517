"""Trade-offs: the Pareto front, and every experiment as a line across its factors and results."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats
from softcombi_gui.charts.axes import Axis
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.labels import shortened
from softcombi_gui.charts.marks import Line, Mark, Points, SelectableLines, Text
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.objectives import on_front
from softcombi_gui.insight.aims import Aim
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.formatting import short_list, significant_text
from softcombi_gui.insight.tradeoffs import competing_aims, trade_offs
from softcombi_gui.insight.views.common import NO_OBJECTIVE, NO_RESULTS
from softcombi_gui.insight.views.view import TitledTable, View
from softcombi_gui.wording import counted

TITLE = "Trade-offs"
MOST_FACTORS = 6
MOST_AIMS = 3
MOST_LINES = 150


def trade_offs_view(analysis: Analysis, pair: Sequence[str] = ()) -> View:
    """The front is drawn over `pair`, by default the first two of the rival aims."""
    observations = analysis.observations
    if not len(observations):
        return View(TITLE, [NO_RESULTS])
    if not analysis.observations.design.objectives:
        return View(TITLE, [NO_OBJECTIVE])
    aims = competing_aims(observations)
    table = trade_offs(observations)
    parallel = _parallel(analysis, aims)
    if len(aims) < 2 or not len(table):
        text = "With one result to judge by there is nothing to trade. Each line below is an experiment."
        return View(
            TITLE, [text], [parallel], [TitledTable("Experiments", table.drop(columns="on front"), ranked=True)]
        )
    front = table[table["on front"]]
    names = short_list([aim.name for aim in aims])
    text = f"The Pareto front of {names} has {counted(len(front), 'experiment')}, which no other beats on every count."
    ends = [front.iloc[aim.gain(front[aim.name].to_numpy()).argmax()] for aim in aims if len(front) > 1]
    bests = [f"{aim.name} {aim.text(end[aim.name])} ({end['id']})" for aim, end in zip(aims, ends, strict=False)]
    findings = (
        [f"{text} Its ends: {short_list(bests)}." if bests else text]
        if len(front)
        else ["No result meets the limits yet."]
    )
    named = {aim.name: aim for aim in aims}
    first, second = [named[name] for name in pair] or aims[:2]
    return View(
        TITLE,
        findings,
        [_front(analysis, table, first, second), parallel],
        [TitledTable("Experiments", table, "The front comes first.", ranked=True)],
    )


def _front(analysis: Analysis, table: pd.DataFrame, first: Aim, second: Aim) -> Chart:
    x, y, front, rows = (
        part.to_numpy() for part in (table[first.name], table[second.name], table["on front"], table.index)
    )
    useful = analysis.observations.history.meets_limits[rows]
    size = 7 if len(x) < 500 else 4
    # Of a front in more than two aims, the line joins only those that lead in these two.
    edge = np.flatnonzero(front)[on_front(np.column_stack([first.gain(x[front]), second.gain(y[front])]))]
    edge = edge[np.argsort(first.gain(x[edge]))]
    rest = useful & ~front
    across = Axis.around(first.label, x)
    up = Axis.around(second.label, y)
    marks: list[Mark] = [
        Points(x[~useful], y[~useful], "faint", "Misses a limit", rows[~useful], size, hollow=True),
        Points(x[rest], y[rest], "measured", "Beaten", rows[rest], size),
        Line(x[edge], y[edge], "good", width=1.5),
        Points(x[front], y[front], "good", "Front", rows[front], 9),
    ]
    for limit in analysis.observations.design.limits:
        for end in (np.full(2, float(end)) for end in (limit.min, limit.max) if end is not None):
            if limit.response == first.name:
                marks.append(Line(end, np.array([up.low, up.high]), "bad", width=1, dashed=True))
            if limit.response == second.name:
                marks.append(Line(np.array([across.low, across.high]), end, "bad", width=1, dashed=True))
    caption = f"{first.name}: {first.direction}. {second.name}: {second.direction}."
    return Chart("Pareto front", caption, across, up, marks, table)


def _parallel(analysis: Analysis, aims: list[Aim]) -> Chart:
    observations = analysis.observations
    rows = analysis.observations.rows
    space = observations.space
    recipes = observations.history.recipes[rows]
    usual = space.present(observations.recipes[observations.best]).mean(axis=0)
    ranked = dict.fromkeys([*analysis.findings.factors, *np.argsort(-usual, kind="stable").tolist()])
    aims = [*[aim for aim in aims if aim.name != analysis.aim.name][: MOST_AIMS - 1], analysis.aim]
    axes: dict[str, tuple[Floats, Floats, str, str]] = {}
    for column in sorted(list(ranked)[:MOST_FACTORS]):
        factor = space.design.factors[column]
        values = recipes[:, column]
        if isinstance(factor, Choice):
            # Options have no order of their own, so they stand in the order of their results.
            order = (
                pd.Series(observations.aim.gain(observations.values[rows])).groupby(values).mean().sort_values().index
            )
            names = np.array([*factor.option_names, "retired"], object)[
                np.fmin(values, len(factor.options)).astype(int)
            ]
            places = pd.Series(np.arange(len(order)), order).reindex(values).to_numpy(float)
            axes[factor.name] = names, places, *_ends(places, names, lambda name: shortened(name, 16))
        else:
            axes[factor.name] = values, values, *_ends(values, values, number_text)
    for aim in aims:
        values = aim.measured(observations.history)[rows]
        axes[aim.name] = values, values, *_ends(values, values, significant_text)
    y = np.column_stack([_stretched(places) for _, places, _, _ in axes.values()])
    x = np.arange(len(axes), dtype=float)
    best = np.isin(rows, observations.rows_of(observations.best[: MOST_LINES // 3]))
    others = y[~best][:: max(1, -(-(~best).sum() // MOST_LINES))]
    marks: list[Mark] = [
        Line.from_rows(x, others, "faint", "Others", 1, 0.3),
        Line.from_rows(x, y[best][:MOST_LINES], "measured", "Best", 1, 0.8),
        Line.from_rows(x[:, None], [0, 1], "ink", width=1, opacity=0.6),
        SelectableLines(y, rows),
        *(
            Text(at, y, text)
            for at, axis in zip(x, axes.values(), strict=True)
            for y, text in zip((-0.06, 1.06), axis[2:], strict=True)
        ),
    ]
    ticks = [(at, shortened(name, 100 // len(axes))) for at, name in zip(x, axes, strict=True)]
    data = pd.DataFrame({"id": observations.history.ids[rows]} | {name: axis[0] for name, axis in axes.items()})
    caption = "A line for each experiment, across the factors that matter most and the results."
    return Chart(
        "Parallel coordinates",
        caption,
        Axis("", -0.6, len(axes) - 0.55, ticks),
        Axis("", -0.12, 1.12, []),
        marks,
        data,
        wide=True,
    )


def _stretched(values: Floats) -> Floats:
    """From 0 to 1. What is missing goes to the foot."""
    low = np.fmin.reduce(values)
    high = np.fmax.reduce(values)
    return np.nan_to_num((values - low) / (high - low) if high > low else values * 0 + 0.5)


def _ends(places: Floats, values: np.ndarray, worded: Callable[[Any], str]) -> tuple[str, str]:
    if np.isnan(places).all():
        return "", ""
    return worded(values[np.nanargmin(places)]), worded(values[np.nanargmax(places)])
