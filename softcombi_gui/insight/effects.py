"""What the model expects as one factor changes and the recipe stays legal."""

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.insight.changing import legalised
from softcombi_gui.insight.findings import Findings
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.ingredients import ingredients_of
from softcombi_gui.insight.levers import Dial, Slot, levers_of
from softcombi_gui.jobs import Job, Progress

BACKGROUNDS = 40
MOST_POINTS = 180
DRAWS = 200
MOST_PATHS = 2400  # over all factors, so that a design with hundreds stays quick
# effects, as shares of the span of the results
CLEAR = 0.08
SLIGHT = 0.15


def importance(forecast: Forecast, findings: Findings) -> Job[pd.DataFrame]:
    """A row for each factor, and for each group that takes one member; the most important first.

    `importance` is the change from the worst setting to the best, within the usual range of the experiments,
    averaged over recipes like those that were made.
    """
    evidence = forecast.evidence
    rng = forecast.rng()
    space = evidence.space
    backgrounds = _backgrounds(forecast)
    ingredients = ingredients_of(space)
    levers = levers_of(space)
    paired = [index for pair in findings.pairs if pair.sign for index in pair[:2]]
    chosen = {ingredients[index].column for index in [*findings.presence, *paired]}
    proven = {*findings.factors, *chosen, *(ingredients[index].column for index in findings.amount)}
    backgrounds = backgrounds[: max(MOST_PATHS // len(levers), 5)]
    rows = []
    for done, lever in enumerate(levers.values()):
        yield Progress("Weighing the factors", done, len(levers))
        swing, low, high = _swing(forecast, backgrounds, lever, rng)
        if np.isnan(swing):
            finding = "not varied"
        elif isinstance(lever, Dial) and lever.rivals and swing < CLEAR * evidence.span:
            finding = ""  # it is seldom there, and its group's row tells whether it should be
        elif (chosen if isinstance(lever, Slot) else proven) & set(lever.columns):
            finding = "matters"
        elif not findings.is_pattern:
            finding = ""
        elif not _is_amount(lever) and low > max(0.6 * swing, CLEAR * evidence.span):
            # Not for an amount: there an inert component has an effect too, by crowding out the others.
            finding = "matters"
        else:
            finding = "little effect" if high < SLIGHT * evidence.span else ""
        rows.append((lever.name, finding, swing, low, high))
    table = pd.DataFrame(rows, columns=["factor", "finding", "importance", "low", "high"])
    return table.sort_values("importance", ascending=False, kind="stable", ignore_index=True)


def _backgrounds(forecast: Forecast) -> Recipes:
    """Legal recipes like those tried, from all along the ranking, in random order."""
    evidence = forecast.evidence
    rng = forecast.rng()
    places = np.unique(np.linspace(0, len(evidence) - 1, BACKGROUNDS).astype(int))
    return legalised(evidence.space, evidence.recipes[rng.permutation(evidence.order[places])], rng)


def _is_amount(lever: Dial | Slot) -> bool:
    return isinstance(lever, Dial) and bool(lever.space.mixed[lever.column])


def _some(backgrounds: Recipes, settings: Floats) -> Recipes:
    return backgrounds[: max(MOST_POINTS // len(settings), 3)]


def _swing(forecast: Forecast, backgrounds: Recipes, lever: Dial | Slot, rng: np.random.Generator) -> Floats:
    """The importance and its interval. A lever counts for nothing in the recipes to which it does not apply."""
    # Late generations crowd around the best recipe, and would make the usual amounts seem a narrow range.
    tried = forecast.evidence.spread_out if _is_amount(lever) else forecast.evidence.recipes
    settings = lever.settings(6, tried)
    applies = lever.applies(backgrounds)
    if len(settings) < 2:
        settings = lever.settings(6, forecast.evidence.recipes)
    if len(settings) < 2:
        return np.full(3, np.nan)
    if not applies.any():
        return np.zeros(3)
    recipes, reached = lever.paths(_some(backgrounds[applies], settings), settings, rng)
    movable = reached.sum(axis=1) > 1
    if not movable.any():
        return np.full(3, np.nan)
    recipes = recipes[movable]
    reached = reached[movable]
    curves = np.full(reached.shape, np.nan)
    draws = np.full((DRAWS, *reached.shape), np.nan)
    curves[reached] = forecast.interval(recipes[reached]).value
    draws[:, reached] = forecast.draws(recipes[reached], DRAWS, rng)
    each = np.arange(len(curves))
    tops = np.nanargmax(curves, axis=1)
    bottoms = np.nanargmin(curves, axis=1)
    swing = (curves[each, tops] - curves[each, bottoms]).mean()
    # The low end asks whether the expected pattern is there at all; the high end allows for any other pattern too.
    low = np.quantile((draws[:, each, tops] - draws[:, each, bottoms]).mean(axis=1), 0.05)
    high = np.quantile((np.fmax.reduce(draws, axis=2) - np.fmin.reduce(draws, axis=2)).mean(axis=1), 0.95)
    return np.array([swing, np.clip(low, 0, swing), max(high, swing)]) * applies.mean()


def effect(forecast: Forecast, reference: Floats, lever: Dial | Slot) -> pd.DataFrame:
    """A row for each setting that the reference recipe can legally be changed to.

    `predicted`, `low` and `high` are for the reference so changed; `average` is over recipes like those tried.
    """
    settings = lever.settings(21)
    starts = np.vstack([reference, _some(_backgrounds(forecast), settings)])
    recipes, reached = lever.paths(starts, settings, forecast.rng())
    curves = np.full((3, *reached.shape), np.nan)
    curves[:, reached] = forecast.interval(recipes[reached])
    others = pd.DataFrame(curves[0, 1:])
    # Each recipe's own level is taken out first, or the average would jump where one of them cannot follow.
    average = others.sub(others.mean(axis=1), axis=0).mean() + others.mean(axis=1).mean()
    table = pd.DataFrame({"factor": lever.name, "value": settings})
    if lever.options:
        table["value"] = [None if np.isnan(place) else lever.options[int(place)] for place in settings]
    table["predicted"], table["low"], table["high"] = curves[:, 0]
    table["average"] = average
    return table[reached[0]].reset_index(drop=True)
