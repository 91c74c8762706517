"""The results as flat tables: a row for each experiment, or for each catalyst."""

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Ints, Recipes
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.design.space import Space, compile_design
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.observations import Observations
from softcombi_gui.insight.repeats import group_equal, intended_recipes
from softcombi_gui.wording import with_unit


def catalyst_names(space: Space, recipes: Recipes) -> list[str]:
    """The recipes without their test conditions."""
    design = space.design
    made = np.isin(np.arange(space.width), design.sample_columns or range(space.width))
    return [recipe_text(design, recipe) for recipe in np.where(made, recipes, np.where(space.mixed, 0, np.nan))]


def results_table(history: History) -> pd.DataFrame:
    """Every column that can be plotted, for the results that are not excluded. The index is the history's row."""
    design = history.design
    space = compile_design(design)
    rows = np.flatnonzero(history.usable)
    intended = intended_recipes(space, history.recipes[rows], history.planned[rows])
    table = recipe_frame(design, history.recipes[rows], history.retired_options).set_axis(rows)
    columns = {name: values[rows] for name, values in history.outcomes.items()}
    columns |= {name: pd.Series(values[rows], rows).infer_objects() for name, values in history.covariates.items()}
    general = {"catalyst": catalyst_names(space, intended), "generation": history.generations[rows]}
    return pd.DataFrame(general | dict(table.items()) | columns, index=rows)


def catalyst_table(observations: Observations) -> pd.DataFrame:
    """A row for each catalyst, best measured first, with its mean results under the best conditions that it had."""
    history = observations.history
    design = observations.design
    order = observations.order
    if not len(order):
        return pd.DataFrame(columns=["id", "catalyst", "runs"])
    made = design.sample_columns or list(range(observations.space.width))
    catalysts, firsts = group_equal(observations.intended[order][:, made])
    firsts = np.sort(firsts)
    places = order[firsts]
    recipes = observations.intended[places]
    columns = {"id": history.ids[observations.firsts[places]], "catalyst": catalyst_names(observations.space, recipes)}
    if tested := [name for name, column in design.columns.items() if column not in made]:
        columns |= dict(recipe_frame(design, recipes, history.retired_options)[tested].items())
        columns["conditions tested"] = np.bincount(catalysts)[catalysts[firsts]]
    columns["runs"] = observations.counts[places]
    for name in design.outcome_names:
        columns |= _outcome_columns(observations, name, places)
    if design.limits:
        columns["meets limits"] = observations.meets_limits[places]
    return pd.DataFrame(columns)


def _outcome_columns(observations: Observations, name: str, places: Ints) -> dict[str, np.ndarray]:
    """The mean, with the standard deviation if there are replicates, and a flag if it rests on a detection limit."""
    history = observations.history
    values = history.outcomes[name]
    columns: dict[str, np.ndarray] = {name: observations.mean(values)[places]}
    spread = pd.Series(values[observations.rows]).groupby(observations.groups).std().to_numpy()[places]
    if np.isfinite(spread).any():
        columns[f"{name} SD"] = spread
    if name in (responses := history.design.response_names):
        below = observations.mean(history.below_detection[:, responses.index(name)].astype(float))[places] > 0
        if below.any():
            columns[f"{name} below detection"] = below
    return columns


def with_units(table: pd.DataFrame, history: History) -> pd.DataFrame:
    """The table with the unit in each header that has one."""
    return table.rename(columns=lambda name: column_label(history, name))


def column_label(history: History, name: str) -> str:
    design = history.design
    units = {covariate.name: covariate.unit for covariate in design.covariates}
    units |= {known: design.unit_of(known) for known in (*design.columns, *history.outcomes)}
    return with_unit(name, units.get(name, ""))
