"""A recipe that the chemist changes by hand, kept legal, with what is expected of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.design.space import Space
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import Prediction, recipe_keys
from softcombi_gui.experiments.typed import column_of, recipe_value
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.observations import Observations
from softcombi_gui.insight.perturbation import legalised, levels, nearest_steps, with_values
from softcombi_gui.insight.reasons import comparisons

STOPS = 101  # of a slider


@dataclass(frozen=True, eq=False)
class WhatIf:
    """A recipe that is being tried out, with its predictions."""

    recipe: Floats
    text: str
    predictions: Mapping[str, Prediction]  # of a measurement, by outcome; none without a model
    probability_feasible: float
    reason: str
    known_as: str  # the id of an experiment with this recipe, if there is one


def trial(observations: Observations, forecast: Forecast | None, recipe: Floats) -> WhatIf:
    history = observations.history
    recipes = recipe[None]
    keys = recipe_keys(history.planned)
    key = recipe_keys(recipes)[0]
    return WhatIf(
        recipe,
        recipe_text(history.design, recipe),
        forecast.surrogate.predict(recipes) if forecast else {},
        float(forecast.probability_feasible(recipes)[0]) if forecast else np.nan,
        comparisons(history, recipes)[0],
        history.ids[keys.index(key)] if key in keys else "",
    )


def nearest_legal(space: Space, recipe: Floats, column: int, wish: float, locked: list[int]) -> Floats:
    """The recipe with a factor as near to the wish as the design allows while the `locked` factors stay."""
    if np.isnan(wish) or space.is_choice[column]:
        values = np.array([wish])
    else:
        values = np.r_[nearest_steps(space, column, np.array([wish])), levels(space, column, STOPS)]
        values = values[~np.isnan(values)]
        values = values[np.argsort(np.abs(values - wish), kind="stable")]
    settings: dict[int, Floats | float] = {held: recipe[held] for held in locked}
    starts = np.tile(recipe, (len(values), 1))
    recipes, reached = with_values(space, starts, settings | {column: values}, np.random.default_rng(0))
    return np.asarray(recipes[reached.argmax()])


def recipe_with(space: Space, recipe: Floats, changes: Mapping[str, Any]) -> Floats:
    """The recipe with these factors set, by name, and the others giving way. None leaves a factor out."""
    design = space.design
    rng = np.random.default_rng(0)
    settings = {column_of(design, name): recipe_value(design, name, value) for name, value in changes.items()}
    recipes, reached = with_values(space, legalised(space, recipe[None], rng), settings, rng)
    if not reached[0]:
        wished = ", ".join(f"{name} = {value}" for name, value in changes.items())
        raise SoftCombiError(f"No legal recipe has {wished}.", "Check the design's steps, bounds and rules.")
    return np.asarray(recipes[0])
