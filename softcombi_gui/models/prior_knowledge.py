"""What hunches and related sources say of the fitness, before a campaign has results of its own."""

from collections.abc import Callable

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job
from softcombi_gui.models.gp.encoding import KernelEncoding
from softcombi_gui.models.related import fit_sources
from softcombi_gui.tuning import Tuning


def fit_prior_fitness(history: History, encoding: KernelEncoding, tuning: Tuning) -> Job[Callable[[Recipes], Floats] | None]:
    """A function from recipes to their prior mean fitness, in standard deviations; None if nothing is known."""
    fitness = {}
    for name, source in history.related.items():
        # A response that the source lacks altogether is taken as constant.
        responses = np.where(np.isnan(source.responses).all(axis=0), 1.0, source.responses)
        fitness[name] = source.recipes, History.of(history.design, source.recipes, responses).fitness
    sources = yield from fit_sources(encoding, fitness, tuning)
    if not sources and encoding.hunch_column is None:
        return None

    def prior_fitness(recipes: Recipes) -> Floats:
        points = encoding(recipes)
        related = tuning.related_slope * sources(points)[:, 0] if sources else 0
        hunches = 0 if encoding.hunch_column is None else tuning.hunch_slope * points[:, encoding.hunch_column]
        return np.asarray(related + hunches)

    return prior_fitness
