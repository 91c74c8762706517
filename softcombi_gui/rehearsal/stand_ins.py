"""Virtual labs for a user's own design: a table of measurements, the present model, or an invented landscape."""

import numpy as np
from scipy.special import expit

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.cores import row_blocks
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design, Response
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.jobs import Job
from softcombi_gui.models.estimators.base import squared_distances
from softcombi_gui.models.features import Features
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import fit_surrogate
from softcombi_gui.rehearsal.labs import MADE_UP_NOISE, Lab
from softcombi_gui.search.moves import sample

WAVES = 60  # that add up to an invented landscape


def table_lab(table: History) -> Lab:
    """Answers with the measured recipe that is nearest, and with the mean of its replicates."""
    design = table.design
    table = table.rows(~table.excluded)
    if len(table.ranking) < 2:
        remedy = f"Give a sheet with a column for each factor, and for {', '.join(design.response_names)}."
        raise SoftCombiError("The table has fewer than two results.", remedy)
    space = compile_design(design)
    keys = np.array(recipe_keys(table.recipes), object)
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    measured = np.column_stack([table.outcomes[name] for name in design.response_names])
    sums, counts = np.zeros((2, len(firsts), measured.shape[1]))
    np.add.at(sums, groups, np.nan_to_num(measured))
    np.add.at(counts, groups, ~np.isnan(measured))
    means = sums / np.where(counts, counts, np.nan)
    rows = {key: row for row, key in enumerate(keys[firsts])}
    features = Features(space)
    places = features(table.recipes[firsts])

    def truth(recipes: Recipes) -> Floats:
        found = np.array([rows.get(key, -1) for key in recipe_keys(recipes)], int)
        missing = np.flatnonzero(found < 0)
        for block in row_blocks(len(missing), 256):
            found[missing[block]] = squared_distances(features(recipes[missing[block]]), places).argmin(axis=1)
        return np.asarray(means[found])

    covered = np.mean([key in rows for key in recipe_keys(sample(space, 2_000, np.random.default_rng(0)))])
    remark = f"The table holds {covered:.0%} of random recipes; any other gets the result of the nearest one."
    return Lab(design, truth, known=table.recipes[firsts], remarks=(remark,) if covered < 0.995 else ())


def model_lab(history: History, spec: ModelSpec, seed: int) -> Job[Lab]:
    """Answers with what the model expects, and with the noise that it has estimated."""
    surrogate = yield from fit_surrogate(history, spec, seed)
    design = history.design

    def truth(recipes: Recipes) -> Floats:
        believed = {name: surrogate.belief(recipes, name)[0] for name in surrogate.beliefs}
        values = np.column_stack([believed.get(name, np.full(len(recipes), np.nan)) for name in design.response_names])
        return (
            values if surrogate.failure is None else np.where(surrogate.failure(recipes)[:, None] > 0.5, np.nan, values)
        )

    # The model's noise is on its own warped scale, so it is read off at typical results.
    noise = np.zeros(len(design.responses))
    for name, view in surrogate.views(history.recipes[history.usable][-200:]).items():
        belief = surrogate.beliefs[name]
        low, high = (belief.warp.value(view.mean + side * np.sqrt(belief.noise)) for side in (-1, 1))
        noise[design.response_names.index(name)] = np.median(np.abs(high - low)) / 2
    remark = (
        f"The lab is a model of {history.usable.sum():,} results. It is smoother than nature, "
        "so a real campaign will need more experiments."
    )
    return Lab(design, truth, noise=noise, remarks=(remark,))


def invented_lab(design: Design, seed: int) -> Lab:
    """A random smooth landscape for each response, in which a few factors matter most and they act in pairs."""
    space = compile_design(design)
    rng = np.random.default_rng(seed)
    features = Features(space)
    places = features(sample(space, 1_000, rng))
    width = places.shape[1]
    shape = (len(design.responses), WAVES)
    importance = np.exp(rng.standard_normal(int(width)))
    pairs = rng.choice(width, (*shape, 2), p=importance / importance.sum())
    turns = rng.normal(0, 3, (*shape, 2))
    phases = rng.uniform(0, 2 * np.pi, shape)
    low, high = np.transpose([_usual_range(response) for response in design.responses])

    def waves(points: Floats) -> Floats:
        return np.asarray(np.cos((points[:, pairs] * turns).sum(axis=-1) + phases).sum(axis=-1))

    middle = waves(places).mean(axis=0)
    spread = np.maximum(waves(places).std(axis=0), 1e-9)

    def truth(recipes: Recipes) -> Floats:
        return np.asarray(low + (high - low) * expit(0.6 * (waves(features(recipes)) - middle) / spread - 1))

    remark = (
        "With no measurements the lab is a made-up landscape: it compares plans, and says nothing of your chemistry."
    )
    aside = ("The design's limits are set aside, as made-up values need not reach them.",) if design.limits else ()
    unlimited = Design(**{name: getattr(design, name) for name in Design.model_fields if name != "limits"})
    return Lab(unlimited, truth, MADE_UP_NOISE, remarks=(remark, *aside))


def _usual_range(response: Response) -> tuple[float, float]:
    """0 to 100, where the design does not say."""
    high = float(response.max) if response.max is not None else max(float(response.min or 0), 0) + 100
    return float(response.min) if response.min is not None else 0 if high > 0 else high - 100, high
