"""The best catalysts made, and the best that the model can think of."""

from functools import partial

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.experiments.history import Prediction, recipe_keys
from softcombi_gui.insight.changing import legalised, random_recipes
from softcombi_gui.insight.evidence import Evidence, alike
from softcombi_gui.insight.forecast import Forecast
from softcombi_gui.jobs import Job, Progress, map_progress
from softcombi_gui.search.genetic import GeneticSettings, evolve
from softcombi_gui.search.steps import Population

MOST_RANKED = 1000  # the model is asked about so many of the best measured
SCREENED = 800
SEARCHERS = 32
SEARCH = GeneticSettings.model_validate({"generations": 40, "mutation_probability": 0.6})


def ranking(evidence: Evidence, forecast: Forecast | None) -> pd.DataFrame:
    """The catalysts, best first. The index is the place of each in `evidence.recipes`.

    They are ranked by the cautious end of the interval for their true value, so a result counts for more when
    replicates or neighbours bear it out. A sample tested under several conditions appears once, at its best.
    """
    history = evidence.history
    aim = evidence.aim
    places = evidence.order[:MOST_RANKED]
    recipes = evidence.recipes[places]
    unknown = np.full(len(places), np.nan)
    estimate = forecast.interval(recipes) if forecast else Prediction(unknown, unknown, unknown)
    table = pd.DataFrame(
        {
            "id": history.ids[evidence.firsts[places]],
            "recipe": evidence.texts[evidence.firsts[places]],
            **dict(zip(("estimate", "low", "high"), estimate, strict=True)),
            "measured": evidence.means[places],
            "runs": evidence.counts[places],
        },
        index=places,
    )
    if evidence.design.limits:
        table["meets limits"] = evidence.meets_limits[places]
    if forecast:
        cautious = np.minimum(aim.gain(estimate.low), aim.gain(estimate.high))
        table = table.iloc[np.lexsort((-evidence.gains[places], -cautious, ~evidence.meets_limits[places]))]
    table = table.iloc[_one_per_sample(evidence, table.index.to_numpy())].copy()
    table.insert(0, "rank", np.arange(1, len(table) + 1))
    return table


def _one_per_sample(evidence: Evidence, places: Ints) -> Ints:
    made = evidence.design.sample_columns
    return alike(evidence.recipes[places][:, made])[1] if made else np.arange(len(places))


def peaks(forecast: Forecast, optimism: float = 0.0) -> Job[Population]:
    """Legal recipes that the model rates highly, found from the best experiments and from afar."""
    evidence = forecast.evidence
    rng = forecast.rng()
    score = partial(forecast.worth, optimism=optimism)
    far = random_recipes(evidence.space)[:SCREENED]
    near = legalised(evidence.space, evidence.recipes[evidence.order[:SEARCHERS]], rng)
    start = np.vstack([near, far[np.argsort(-score(far), kind="stable")[:SEARCHERS]]])
    search = evolve(evidence.space, score, start, rng, SEARCH)
    return (yield from map_progress(search, lambda step: Progress("Searching the model", step.done, step.total)))


def described(forecast: Forecast, recipes: Floats) -> pd.DataFrame:
    """Recipes, tried or not, with what a measurement of each outcome is expected to show."""
    history = forecast.evidence.history
    table = recipe_frame(history.design, recipes)
    columns: dict[str, object] = {"recipe": [recipe_text(history.design, recipe) for recipe in recipes]}
    for name, prediction in forecast.surrogate.predict(recipes).items():
        columns |= prediction.columns(name)
    ids = dict(zip(recipe_keys(history.planned[::-1]), history.ids[::-1], strict=True))
    table.insert(0, "id", [ids.get(key, "") for key in recipe_keys(recipes)])
    return pd.concat([table, pd.DataFrame(columns)], axis=1)
