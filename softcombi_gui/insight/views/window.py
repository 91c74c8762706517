"""The safe operating window: the robust recipe, and maps around it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.marks import Line, Mark, Points
from softcombi_gui.design.nodes.results import Objective
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.insight import maps
from softcombi_gui.insight.aims import Aim
from softcombi_gui.insight.analysis import Analysis
from softcombi_gui.insight.formatting import probability_text
from softcombi_gui.insight.ingredients import along
from softcombi_gui.insight.robustness import (
    CHANCE,
    RobustForecast,
    Tolerances,
    robust_forecast,
    robust_recipe,
    tolerance_texts,
)
from softcombi_gui.insight.views.common import NO_MODEL, noise_warning
from softcombi_gui.insight.views.maps import square_layers, usual_factors
from softcombi_gui.insight.views.raster import ColourScale
from softcombi_gui.insight.views.view import TitledTable, View
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.wording import listed

TITLE = "Safe operating window"
NO_TOLERANCES = "No tolerance is stated, so the settings are taken as exact."
CHANCE_SCALE = ColourScale(Aim("Chance", "%", Objective(goal="maximize", formula="")), 0, 100)


def window_factors(analysis: Analysis, given: Tolerances | None = None) -> Job[list[int]]:
    """The two factors that are most worth a map: first those that stray, and that the robust recipe has."""
    if (robust := (yield from robust_forecast(analysis, given))) is None:
        return []
    space = analysis.observations.space
    recipe = yield from robust_recipe(analysis, robust)
    _, usual = yield from usual_factors(analysis)
    candidates = [column for column in dict.fromkeys([*usual, *range(space.width)]) if space.present(recipe)[column]]
    candidates = [column for column in candidates if space.low[column] < space.high[column]]
    candidates.sort(key=lambda column: not robust.tolerances[column])
    return candidates[:2] if len(candidates) > 1 else usual


def window_view(analysis: Analysis, two: Sequence[int], given: Tolerances | None = None) -> Job[View]:
    if (robust := (yield from robust_forecast(analysis, given))) is None:
        return View(TITLE, [NO_MODEL])
    design = analysis.observations.design
    recipe = yield from robust_recipe(analysis, robust)
    recipes = np.vstack([recipe, (yield from analysis.predicted_best(robust.forecast))])
    table = robust.summary(recipes)
    table.insert(0, "recipe", [recipe_text(design, each) for each in recipes])
    table.insert(0, "which", ["Most robust", "The model's best as set"])
    yield Progress("Drawing the maps")
    charts = _charts(robust, recipe, list(two)) if two else []
    caption = "Estimates of the true values while the settings stray. Confirm them before you rely on them."
    findings = _findings(robust, table.iloc[0]) + noise_warning(analysis)
    return View(TITLE, findings, charts, [TitledTable("Robust recipe", table, caption)])


def _findings(robust: RobustForecast, best: pd.Series) -> list[str]:
    observations = robust.forecast.observations
    aim = observations.aim
    text = f"Most robust: {best['recipe']}. Expect {aim.name} of {aim.text(best[f'average {aim.name}'])}"
    if stated := tolerance_texts(observations.design, robust.tolerances):
        text += f" on average, and {aim.text(best[f'worst {aim.name}'])} at the worst settings"
    if CHANCE in best:
        text += f". Its chance of meeting every limit is {probability_text(best[CHANCE] / 100)}"
    return [f"{text}.", f"Allowing for {listed(stated)}." if stated else NO_TOLERANCES]


def _charts(robust: RobustForecast, recipe: Floats, two: list[int]) -> list[Chart]:
    observations = robust.forecast.observations
    design = observations.design
    aim = observations.aim
    plane = maps.contour(robust.forecast, recipe, two)
    if not len(plane.recipes):
        return []
    summary = robust.summary(plane.recipes)
    data = pd.concat([recipe_frame(design, plane.recipes), summary], axis=1)
    average = summary[f"average {aim.name}"].to_numpy()
    layers = [(f"Average {aim.label} as settings stray", ColourScale(aim, average.min(), average.max()), average)]
    if design.limits:
        layers.insert(0, ("Chance of meeting every limit (%)", CHANCE_SCALE, summary[CHANCE].to_numpy()))
    caption = (
        f"The rest is as in {recipe_text(design, recipe)}, as far as the design allows. Bright is better, and the map"
        " fades where there is little data. The box shows the tolerances."
    )
    charts = []
    for title, scale, shown in layers:
        (x, y), marks = square_layers(observations.space, plane, scale, shown)
        charts.append(Chart(title, caption, x, y, [*marks, *_marker(robust, recipe, two)], data))
    return charts


def _marker(robust: RobustForecast, recipe: Floats, two: list[int]) -> list[Mark]:
    """The recipe, in the box of its tolerances."""
    space = robust.forecast.observations.space
    places = []
    for column in two:
        ends = recipe[column] + robust.tolerances[column] * np.array([0, -1, 1])
        lowest = min(space.low[column], recipe[column])
        places.append(along(space, column, np.clip(ends, lowest, space.high[column])))
    x, y = places
    return [Line(x[[1, 2, 2, 1, 1]], y[[1, 1, 2, 2, 1]], "bad"), Points(x[:1], y[:1], "bad", "Most robust", size=9)]
