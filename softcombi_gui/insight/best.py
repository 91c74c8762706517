"""The ranking of the recipes made, by lower confidence bound, and a genetic search for the model's optimum."""

from functools import partial

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.design.cost import known_values
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.experiments.history import Prediction, recipe_keys
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.insight.observations import Observations
from softcombi_gui.insight.perturbation import legalised, random_recipes
from softcombi_gui.insight.repeats import group_equal
from softcombi_gui.jobs import Job, Progress, map_progress
from softcombi_gui.search.genetic import GeneticSettings, evolve
from softcombi_gui.search.steps import Population

MOST_RANKED = 1000  # the model is asked about so many of the best measured
SCREENED = 800
SEARCHERS = 32
SEARCH = GeneticSettings.model_validate({"generations": 40, "mutation_probability": 0.6})


def ranking(observations: Observations, places: Ints, estimate: Prediction | None) -> pd.DataFrame:
    """The catalysts at these `places` in `observations.recipes`, which are also its index, best first.

    They are ranked by the cautious end of the interval for their true value, so a result counts for more when
    replicates or neighbours bear it out. A sample tested under several conditions appears once, at its best.
    """
    history = observations.history
    aim = observations.aim
    unknown = np.full((3, len(places)), np.nan)
    table = pd.DataFrame(
        {
            "id": history.ids[observations.firsts[places]],
            "recipe": observations.texts[observations.firsts[places]],
            **dict(zip(("estimate", "low", "high"), estimate or unknown, strict=True)),
            "measured": observations.means[places],
            "runs": observations.counts[places],
        },
        index=places,
    )
    for name in observations.design.outcome_names:
        if name != aim.name:
            table[f"mean {name}"] = observations.mean(history.outcomes[name])[places]
    if observations.design.limits:
        table["meets limits"] = observations.meets_limits[places]
    if estimate:
        cautious = np.minimum(aim.gain(estimate.low), aim.gain(estimate.high))
        table = table.iloc[np.lexsort((-observations.gains[places], -cautious, ~observations.meets_limits[places]))]
    table = table.iloc[_one_per_sample(observations, table.index.to_numpy())].copy()
    table.insert(0, "rank", np.arange(1, len(table) + 1))
    return table


def _one_per_sample(observations: Observations, places: Ints) -> Ints:
    made = observations.design.sample_columns
    return group_equal(observations.intended[places][:, made])[1] if made else np.arange(len(places))


def search_model(forecast: Forecast, kappa: float = 0.0) -> Job[Population]:
    """Legal recipes with a high upper confidence bound, evolved from the best measured and the best random ones."""
    observations = forecast.observations
    rng = forecast.rng()
    score = partial(forecast.upper_confidence_bound, kappa=kappa)
    far = random_recipes(observations.space)[:SCREENED]
    near = legalised(observations.space, observations.recipes[observations.order[:SEARCHERS]], rng)
    start = np.vstack([near, far[np.argsort(-score(far), kind="stable")[:SEARCHERS]]])
    search = evolve(observations.space, score, start, rng, SEARCH)
    return (yield from map_progress(search, lambda step: Progress("Searching the model", step.done, step.total)))


def described(forecast: Forecast, recipes: Floats) -> pd.DataFrame:
    """Recipes, tried or not, with what a measurement of each outcome is expected to show."""
    history = forecast.observations.history
    table = recipe_frame(history.design, recipes)
    columns: dict[str, object] = {"recipe": [recipe_text(history.design, recipe) for recipe in recipes]}
    columns |= known_values(history.design, recipes)
    for name, prediction in forecast.surrogate.predict(recipes).items():
        columns |= prediction.columns(name)
    ids = dict(zip(recipe_keys(history.planned[::-1]), history.ids[::-1], strict=True))
    table.insert(0, "id", [ids.get(key, "") for key in recipe_keys(recipes)])
    return pd.concat([table, pd.DataFrame(columns)], axis=1)
