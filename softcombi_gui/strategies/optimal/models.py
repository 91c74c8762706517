"""The model that a design can support, and how many runs it takes."""

import math

import numpy as np

from softcombi_gui.arrays import Recipes
from softcombi_gui.design.reactor import series_of
from softcombi_gui.design.space import Space
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.models.terms import ModelMatrix, Terms
from softcombi_gui.search.moves import sample
from softcombi_gui.strategies.extremes import extreme_recipes

N_TYPICAL = 3000
MOST_COLUMNS = 500
SPARE_RUNS = 4  # to estimate the noise from
SPARE_SHARE = 0.2


def estimable_model(space: Space, terms: Terms, legal: Recipes) -> ModelMatrix:
    """The model, without the columns that all these many `legal` recipes together cannot estimate."""
    if (count := len(ModelMatrix(space, terms).labels)) > MOST_COLUMNS:
        cause = f"The equation would have {count:,} coefficients, and an optimal design takes {MOST_COLUMNS} at most."
        raise SoftCombiError(cause, "Choose fewer terms, hold some factors, or use the guided strategy.")
    return ModelMatrix(space, terms, legal)


def without_series(space: Space, terms: Terms, legal: Recipes) -> ModelMatrix:
    """The model that samples are planned by. Each is tested at every value of a series, so that takes no term."""
    if series := series_of(space.design):
        legal = legal.copy()
        legal[:, series.column] = series.values[0]
    return estimable_model(space, terms, legal)


def suggested_runs(space: Space, terms: Terms) -> tuple[int, int]:
    """The fewest runs that estimate the terms, and a number that also shows the noise.

    The second is a multiple of four, at which two-level designs can be orthogonal.
    """
    rng = np.random.default_rng(0)
    typical = sample(space, N_TYPICAL, rng)
    fewest = len(without_series(space, terms, np.vstack([extreme_recipes(space, typical, rng), typical])).labels)
    return fewest, 4 * math.ceil((fewest + max(SPARE_RUNS, SPARE_SHARE * fewest)) / 4)
