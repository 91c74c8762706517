"""Virtual labs for a user's own design: a table of measurements, the present model, or an invented landscape."""

import numpy as np
from scipy.special import expit

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.cores import row_blocks
from softcombi_gui.design.nodes.results import Response
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.jobs import Job
from softcombi_gui.models.estimators.base import squared_distances
from softcombi_gui.models.features import Features
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import fit_surrogate
from softcombi_gui.rehearsal.labs import MADE_UP_NOISE, Lab
from softcombi_gui.search.moves import sample

FOURIER_FEATURES = 60  # the cosines that add up to an invented landscape


def table_lab(table: History) -> Lab:
    """A nearest-neighbour look-up in a table of measurements, with replicates averaged."""
    design = table.design
    table = table.rows(~table.excluded)
    if len(table.ranking) < 2:
        remedy = f"Give a sheet with a column for each factor, and for {', '.join(design.response_names)}."
        raise SoftCombiError("The table has fewer than two results.", remedy)
    space = compile_design(design)
    keys = np.array(recipe_keys(table.recipes), object)
    _, first_rows, groups = np.unique(keys, return_index=True, return_inverse=True)
    measured = np.column_stack([table.outcomes[name] for name in design.response_names])
    sums = np.zeros((len(first_rows), measured.shape[1]))
    counts = np.zeros_like(sums)
    np.add.at(sums, groups, np.nan_to_num(measured))
    np.add.at(counts, groups, ~np.isnan(measured))
    means = sums / np.where(counts, counts, np.nan)
    rows = {key: row for row, key in enumerate(keys[first_rows])}
    features = Features(space)
    encoded = features(table.recipes[first_rows])

    def truth(recipes: Recipes) -> Floats:
        nearest = np.array([rows.get(key, -1) for key in recipe_keys(recipes)], int)
        missing = np.flatnonzero(nearest < 0)
        for block in row_blocks(len(missing), 256):
            nearest[missing[block]] = squared_distances(features(recipes[missing[block]]), encoded).argmin(axis=1)
        return np.asarray(means[nearest])

    covered = np.mean([key in rows for key in recipe_keys(sample(space, 2_000, np.random.default_rng(0)))])
    remark = f"The table holds {covered:.0%} of random recipes; any other gets the result of the nearest one."
    return Lab(design, truth, known=table.recipes[first_rows], remarks=(remark,) if covered < 0.995 else ())


def model_lab(history: History, spec: ModelSpec, seed: int) -> Job[Lab]:
    """A lab that answers with the posterior mean of a model fitted to `history`, and with its estimated noise."""
    surrogate = yield from fit_surrogate(history, spec, seed)
    design = history.design

    def truth(recipes: Recipes) -> Floats:
        means = {name: surrogate.median_and_sd(recipes, name)[0] for name in surrogate.models}
        values = np.column_stack([means.get(name, np.full(len(recipes), np.nan)) for name in design.response_names])
        if surrogate.failure_probability is None:
            return values
        return np.where(surrogate.failure_probability(recipes)[:, None] > 0.5, np.nan, values)

    # The model's noise is on its own warped scale, so it is read off at typical results.
    noise = np.zeros(len(design.responses))
    for name, posterior in surrogate.posteriors(history.recipes[history.usable][-200:]).items():
        sd = np.sqrt(surrogate.models[name].noise_variance)
        low, high = surrogate.responses({name: posterior.mean + np.array([[-sd], [sd]])})[name]
        noise[design.response_names.index(name)] = np.median(np.abs(high - low)) / 2
    remark = (
        f"The lab is a model of {history.usable.sum():,} results. It is smoother than nature, "
        "so a real campaign will need more experiments."
    )
    return Lab(design, truth, noise=noise, remarks=(remark,))


def invented_lab(design: Design, seed: int) -> Lab:
    """A random smooth landscape for each response: the logistic of a sum of random Fourier features.

    Each cosine depends on two inputs, drawn with log-normal weights, so a few factors matter most and act in pairs.
    """
    space = compile_design(design)
    rng = np.random.default_rng(seed)
    features = Features(space)
    encoded = features(sample(space, 1_000, rng))
    width = encoded.shape[1]
    shape = (len(design.responses), FOURIER_FEATURES)
    importance = np.exp(rng.standard_normal(int(width)))
    pairs = rng.choice(width, (*shape, 2), p=importance / importance.sum())
    frequencies = rng.normal(0, 3, (*shape, 2))
    phases = rng.uniform(0, 2 * np.pi, shape)
    low, high = np.transpose([_usual_range(response) for response in design.responses])

    def landscape(points: Floats) -> Floats:
        return np.asarray(np.cos((points[:, pairs] * frequencies).sum(axis=-1) + phases).sum(axis=-1))

    mean = landscape(encoded).mean(axis=0)
    deviation = np.maximum(landscape(encoded).std(axis=0), 1e-9)

    def truth(recipes: Recipes) -> Floats:
        return np.asarray(low + (high - low) * expit(0.6 * (landscape(features(recipes)) - mean) / deviation - 1))

    remark = (
        "With no measurements the lab is a made-up landscape: it compares plans, and says nothing of your chemistry."
    )
    limits_remark = (
        ("The design's limits are set aside, as made-up values need not reach them.",) if design.limits else ()
    )
    unlimited = Design(**{name: getattr(design, name) for name in Design.model_fields if name != "limits"})
    return Lab(unlimited, truth, MADE_UP_NOISE, remarks=(remark, *limits_remark))


def _usual_range(response: Response) -> tuple[float, float]:
    """The response's own bounds, or a range of 100 where the design does not give both."""
    high = float(response.max) if response.max is not None else max(float(response.min or 0), 0) + 100
    if response.min is not None:
        return float(response.min), high
    return (0 if high > 0 else high - 100), high
