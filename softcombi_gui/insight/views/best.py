"""Best catalysts: the ranking, and the model's own favourite."""

import numpy as np
import pandas as pd

from softcombi_gui.charts.axes import Axis, category_positions
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.marks import Mark, Points, error_bars
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.best import described
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.formatting import probability_text
from softcombi_gui.insight.ingredients import distances, positions
from softcombi_gui.insight.views.common import NO_OBJECTIVE, NO_RESULTS, noise_warning
from softcombi_gui.insight.views.view import TitledTable, View
from softcombi_gui.jobs import Job
from softcombi_gui.wording import counted

TITLE = "Best catalysts"
MOST_ROWS = 50
MOST_LEADERS = 8
NEAR_COPY = 0.1  # a distance between recipes


def best_view(analysis: Analysis) -> Job[View]:
    if not len(analysis.observations):
        return View(TITLE, [NO_RESULTS])
    if not analysis.observations.design.objectives:
        return View(TITLE, [NO_OBJECTIVE])
    aim = analysis.aim
    forecast = yield from analysis.forecast()
    ranking = (yield from analysis.ranking()).dropna(axis=1, how="all")
    first = ranking.iloc[0]
    text = f"Best so far: {first['recipe']} ({first['id']}). It measured {aim.text(first['measured'])}"
    text += f" in {counted(first['runs'], 'run')}"
    if forecast:
        text += f"; its true {aim.name} is likely {aim.text(first['low'])} to {aim.text(first['high'])}"
    findings = [f"{text}." if first.get("meets limits", True) else f"{text}. It misses a limit, as all do so far."]
    caption = "Ranked by the cautious end of each interval, so a result counts for more when others bear it out."
    tables = [
        TitledTable(
            "Ranking", ranking.head(MOST_ROWS), caption if forecast else "Ranked by the mean measurement.", ranked=True
        )
    ]
    if forecast and analysis.findings.is_pattern:
        recipe = yield from analysis.predicted_best(forecast)
        predicted_best = described(forecast, recipe[None])
        findings.append((yield from _predicted_best(analysis, forecast, predicted_best, recipe[None])))
        parts = [(name, *(part[0] for part in made)) for name, made in forecast.surrogate.predict(recipe[None]).items()]
        outcomes = pd.DataFrame(parts, columns=["outcome", "predicted", "low", "high"])
        tables.append(
            TitledTable("The model's best recipe", outcomes, f"For one measurement of {predicted_best['recipe'][0]}.")
        )
    return View(
        TITLE,
        findings + noise_warning(analysis),
        [_leaders_chart(analysis, _without_near_copies(analysis, ranking))],
        tables,
    )


def _predicted_best(
    analysis: Analysis, forecast: Forecast, predicted_best: pd.DataFrame, recipes: np.ndarray
) -> Job[str]:
    estimate = yield from analysis.interval_after_selection(forecast, recipes)
    value, low, high = (analysis.aim.text(part[0]) for part in estimate)
    row = predicted_best.iloc[0]
    text = (
        f"The model expects most of {row['recipe']} ({row['id'] or 'not yet tried'}): {value}, likely {low} to {high}"
    )
    if analysis.observations.design.limits:
        text += f". Its chance of meeting the limits is {probability_text(forecast.probability_feasible(recipes)[0])}"
    return f"{text}."


def _without_near_copies(analysis: Analysis, ranking: pd.DataFrame) -> pd.DataFrame:
    """The top of the ranking without its near-copies, so that the real alternatives show."""
    places = positions(analysis.observations.space, analysis.observations.recipes[ranking.index])
    left = np.ones(len(places), bool)
    kept: list[int] = []
    while left.any() and len(kept) < MOST_LEADERS:
        kept.append(int(left.argmax()))
        left &= distances(places[kept[-1:]], places)[0] > NEAR_COPY
    return ranking.iloc[kept]


def _leaders_chart(analysis: Analysis, top: pd.DataFrame) -> Chart:
    observations = analysis.observations
    y = category_positions(len(top))
    runs = [observations.rows_of(place) for place in top.index]
    rows = np.concatenate(runs)
    marks: list[Mark] = []
    ends = [observations.values[rows]]
    if "estimate" in top:
        low, high, estimate = (top[name].to_numpy() for name in ("low", "high", "estimate"))
        marks += [
            error_bars(y, low, high, "predicted"),
            Points(estimate, y, "predicted", "Estimate, with 90% interval", observations.firsts[top.index], 9),
        ]
        ends += [low, high]
    marks.append(
        Points(observations.values[rows], np.repeat(y, [len(r) for r in runs]), "measured", "Measured", rows, 6)
    )
    names = Axis.categorical([f"{row.recipe}  ({row.id})" for row in top.itertuples()], 72)
    caption = "An estimate weighs a recipe's results with its neighbours'. Near-copies of a better one are left out."
    return Chart("The leaders", caption, Axis.around(analysis.aim.label, *ends), names, marks, top, wide=True)
