"""What the model expects as one factor changes and the recipe stays legal."""

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.tree import Choice
from softcombi_gui.insight.changing import legalised, levels, swept
from softcombi_gui.insight.findings import Findings
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.ingredients import ingredients_of
from softcombi_gui.jobs import Job, Progress

BACKGROUNDS, MOST_POINTS, DRAWS = 20, 300, 200
SLIGHT = 0.15  # as a share of the span of the results


def importance(forecast: Forecast, findings: Findings) -> Job[pd.DataFrame]:
    """A row for each factor, the most important first.

    `importance` is the change from the factor's worst setting to its best, within the range that was tried, averaged
    over recipes like those that were made.
    """
    evidence, rng = forecast.evidence, forecast.rng()
    space, backgrounds = evidence.space, _backgrounds(forecast)
    ingredients = ingredients_of(space)
    paired = [index for pair in findings.pairs if pair.sign for index in pair[:2]]
    proven = {*findings.factors, *(ingredients[n].column for n in [*findings.presence, *findings.amount, *paired])}
    rows = []
    for column, factor in enumerate(space.design.factors):
        yield Progress("Weighing the factors", column, space.width)
        tried = evidence.recipes[:, column]
        swing, low, high = _swing(forecast, backgrounds, column, levels(space, column, 7, tried), rng)
        if np.isnan(swing):
            finding = "not varied"
        elif column in proven:
            finding = "matters"
        elif not findings.is_pattern:
            finding = ""
        elif high < SLIGHT * evidence.span:
            finding = "little effect"
        else:
            # An inert component of a mixture has an effect too, by crowding out the others: the model alone can't tell.
            clear = not space.mixed[column] and low > swing / 2 and low > SLIGHT * evidence.span
            finding = "matters" if clear else ""
        rows.append((factor.name, finding, swing, low, high))
    table = pd.DataFrame(rows, columns=["factor", "finding", "importance", "low", "high"])
    return table.sort_values("importance", ascending=False, kind="stable", ignore_index=True)


def _backgrounds(forecast: Forecast) -> Recipes:
    """Legal recipes like those tried, from all along the ranking."""
    evidence, rng = forecast.evidence, forecast.rng()
    places = np.unique(np.linspace(0, len(evidence) - 1, BACKGROUNDS).astype(int))
    return legalised(evidence.space, evidence.recipes[rng.permutation(evidence.order[places])], rng)


def _swing(
    forecast: Forecast, backgrounds: Recipes, column: int, values: Floats, rng: np.random.Generator
) -> tuple[float, float, float]:
    if len(values) < 2:
        return np.nan, np.nan, np.nan
    recipes, reached = swept(
        forecast.evidence.space, backgrounds[: max(MOST_POINTS // len(values), 3)], column, values, rng
    )
    movable = reached.sum(axis=1) > 1
    if not movable.any():
        return np.nan, np.nan, np.nan
    recipes, reached = recipes[movable], reached[movable]
    curves, draws = np.full(reached.shape, np.nan), np.full((DRAWS, *reached.shape), np.nan)
    curves[reached] = forecast.interval(recipes[reached]).value
    draws[:, reached] = forecast.draws(recipes[reached], DRAWS, rng)
    each, tops, bottoms = np.arange(len(curves)), np.nanargmax(curves, axis=1), np.nanargmin(curves, axis=1)
    swing = (curves[each, tops] - curves[each, bottoms]).mean()
    # The low end asks whether the expected pattern is there at all; the high end allows for any other pattern too.
    low = np.quantile((draws[:, each, tops] - draws[:, each, bottoms]).mean(axis=1), 0.05)
    high = np.quantile((np.nanmax(draws, axis=2) - np.nanmin(draws, axis=2)).mean(axis=1), 0.95)
    return swing, float(np.clip(low, 0, swing)), max(high, swing)


def effect(forecast: Forecast, reference: Floats, column: int) -> pd.DataFrame:
    """A row for each setting of a factor that the reference recipe can legally be changed to.

    `predicted`, `low` and `high` are for the reference so changed; `average` is over recipes like those tried.
    """
    space, rng = forecast.evidence.space, forecast.rng()
    factor, values = space.design.factors[column], levels(space, column, 25)
    starts = np.vstack([reference, _backgrounds(forecast)[: max(MOST_POINTS // len(values), 3)]])
    recipes, reached = swept(space, starts, column, values, rng)
    curves = np.full((3, *reached.shape), np.nan)
    curves[:, reached] = forecast.interval(recipes[reached])
    others = pd.DataFrame(curves[0, 1:])
    # Each recipe's own level is taken out first, or the average would jump where one of them cannot follow.
    average = others.sub(others.mean(axis=1), axis=0).mean() + others.mean(axis=1).mean()
    table = pd.DataFrame({"factor": factor.name, "value": values})
    if isinstance(factor, Choice):
        table["value"] = [None if np.isnan(value) else factor.option_names[int(value)] for value in values]
    table["predicted"], table["low"], table["high"] = curves[:, 0]
    table["average"] = average
    return table[reached[0]].reset_index(drop=True)
