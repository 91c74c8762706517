"""Factor importance and effect curves, from the model's individual conditional expectation (ICE) curves.

An ICE curve is the prediction for one background recipe as one factor changes; their average is the partial
dependence (Friedman, 2001). In a mixture the others give way in proportion (Cox's direction), within their bounds.
"""

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.insight.adjustable import AdjustableFactor, AdjustableGroup, adjustables_of
from softcombi_gui.insight.findings import Findings
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.ingredients import ingredients_of
from softcombi_gui.insight.observations import Observations
from softcombi_gui.insight.perturbation import legalised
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
    observations = forecast.observations
    rng = forecast.rng()
    space = observations.space
    backgrounds = _backgrounds(forecast)
    ingredients = ingredients_of(space)
    adjustables = adjustables_of(space)
    paired = [index for pair in findings.pairs if pair.sign for index in pair[:2]]
    chosen = {ingredients[index].column for index in [*findings.presence, *paired]}
    proven = {*findings.factors, *chosen, *(ingredients[index].column for index in findings.amount)}
    backgrounds = backgrounds[: max(MOST_PATHS // len(adjustables), 5)]
    rows = []
    for done, adjustable in enumerate(adjustables.values()):
        yield Progress("Weighing the factors", done, len(adjustables))
        size, low, high = _effect_range(forecast, backgrounds, adjustable, rng)
        is_proven = bool((chosen if isinstance(adjustable, AdjustableGroup) else proven) & set(adjustable.columns))
        is_clear = findings.is_pattern and low > max(0.6 * size, SLIGHT * observations.span)
        if np.isnan(size):
            finding = "matters" if is_proven else _why_unknown(observations, adjustable)
        elif isinstance(adjustable, AdjustableFactor) and adjustable.excluded_by and size < CLEAR * observations.span:
            finding = ""  # it is seldom there, and its group's row tells whether it should be
        elif is_proven or (is_clear and not _is_amount(adjustable)):
            finding = "matters"
        else:
            finding = "little effect" if findings.is_pattern and high < SLIGHT * observations.span else ""
        compound = space.factors["top"][adjustable.columns[0]] if _is_amount(adjustable) else np.nan
        rows.append((adjustable.name, finding, size, low, high, compound))
    table = pd.DataFrame(rows, columns=["factor", "finding", "importance", "low", "high", "compound"])
    table.loc[_outweighs_proven(table, observations.span), "finding"] = "matters"
    return table.drop(columns="compound").sort_values("importance", ascending=False, kind="stable", ignore_index=True)


def _outweighs_proven(table: pd.DataFrame, span: float) -> pd.Series:
    """The components whose effect is clear to the model, and comparable to the largest proven in their compound.

    A regression needs all the amounts but one, and which it leaves out is arbitrary. The model alone cannot decide
    either, since an inert component has an effect too, by crowding out the others.
    """
    proven = table["importance"].where(table["finding"] == "matters")
    largest = proven.groupby(table["compound"]).transform("max")
    return (table["importance"] >= largest / 2) & (table["low"] > np.maximum(0.5 * table["importance"], CLEAR * span))


def _why_unknown(observations: Observations, adjustable: AdjustableFactor | AdjustableGroup) -> str:
    if isinstance(adjustable, AdjustableGroup):
        is_varied = len(adjustable.settings(0, observations.recipes)) > 1
    else:
        is_varied = len(np.unique(observations.recipes[:, adjustable.column])) > 1
    return "fixed by the design" if is_varied else "not varied"


def _backgrounds(forecast: Forecast) -> Recipes:
    """Legal recipes like those tried, from all along the ranking, in random order."""
    observations = forecast.observations
    rng = forecast.rng()
    places = np.unique(np.linspace(0, len(observations) - 1, BACKGROUNDS).astype(int))
    return legalised(observations.space, observations.recipes[rng.permutation(observations.order[places])], rng)


def _is_amount(adjustable: AdjustableFactor | AdjustableGroup) -> bool:
    return isinstance(adjustable, AdjustableFactor) and bool(adjustable.space.mixed[adjustable.column])


def _some(backgrounds: Recipes, settings: Floats) -> Recipes:
    return backgrounds[: max(MOST_POINTS // len(settings), 3)]


def _effect_range(
    forecast: Forecast, backgrounds: Recipes, adjustable: AdjustableFactor | AdjustableGroup, rng: np.random.Generator
) -> Floats:
    """The mean range of the ICE curves, and its interval. A background to which the factor does not apply counts 0."""
    # Late generations crowd around the best recipe, and would make the usual amounts seem a narrow range.
    tried = forecast.observations.thinned if _is_amount(adjustable) else forecast.observations.recipes
    settings = adjustable.settings(6, tried)
    applies = adjustable.applies(backgrounds)
    if len(settings) < 2:
        # A component that is rare, or nearly always at one amount, has no usual range.
        settings = adjustable.settings(6, forecast.observations.recipes, usual=False)
    if len(settings) < 2:
        return np.full(3, np.nan)
    if not applies.any():
        return np.zeros(3)
    recipes, reached = adjustable.paths(_some(backgrounds[applies], settings), settings, rng)
    movable = reached.sum(axis=1) > 1
    if not movable.any():
        return np.full(3, np.nan)
    recipes = recipes[movable]
    reached = reached[movable]
    curves = np.full(reached.shape, np.nan)
    draws = np.full((DRAWS, *reached.shape), np.nan)
    curves[reached] = forecast.mean(recipes[reached])
    draws[:, reached] = forecast.draws(recipes[reached], DRAWS, rng)
    each = np.arange(len(curves))
    tops = np.nanargmax(curves, axis=1)
    bottoms = np.nanargmin(curves, axis=1)
    size = (curves[each, tops] - curves[each, bottoms]).mean()
    # The low end asks whether the expected pattern is there at all; the high end allows for any other pattern too.
    low = np.quantile((draws[:, each, tops] - draws[:, each, bottoms]).mean(axis=1), 0.05)
    high = np.quantile((np.fmax.reduce(draws, axis=2) - np.fmin.reduce(draws, axis=2)).mean(axis=1), 0.95)
    return np.array([size, np.clip(low, 0, size), max(high, size)]) * applies.mean()


def effect(forecast: Forecast, reference: Floats, adjustable: AdjustableFactor | AdjustableGroup) -> pd.DataFrame:
    """A row for each setting that the reference recipe can legally be changed to.

    `predicted`, `low` and `high` are for the reference so changed; `average` is over recipes like those tried.
    """
    settings = adjustable.settings(21)
    starts = np.vstack([reference, _some(_backgrounds(forecast), settings)])
    recipes, reached = adjustable.paths(starts, settings, forecast.rng())
    curves = np.full((3, *reached.shape), np.nan)
    curves[:, reached] = forecast.interval(recipes[reached])
    others = pd.DataFrame(curves[0, 1:])
    # Each recipe's own level is taken out first, or the average would jump where one of them cannot follow.
    average = others.sub(others.mean(axis=1), axis=0).mean() + others.mean(axis=1).mean()
    table = pd.DataFrame({"factor": adjustable.name, "value": settings})
    if adjustable.options:
        table["value"] = [None if np.isnan(place) else adjustable.options[int(place)] for place in settings]
    table["predicted"], table["low"], table["high"] = curves[:, 0]
    table["average"] = average
    return table[reached[0]].reset_index(drop=True)
