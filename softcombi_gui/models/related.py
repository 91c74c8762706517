"""What is already known: how far each related source is trusted, and what to expect before there are any results."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job
from softcombi_gui.models.gp.encoding import KernelEncoding
from softcombi_gui.models.gp.sources import fit_sources
from softcombi_gui.models.gp.trend import TrendModel
from softcombi_gui.models.surrogate import Surrogate
from softcombi_gui.tuning import Tuning


def trust(surrogate: Surrogate) -> dict[str, float]:
    """By source, from 0 for ignored to 1: the mean of its standardised coefficients in the responses that decide.

    Only the automatic model uses related sources, so under any other it is 0.
    """
    history = surrogate.history
    coefficients = defaultdict(list)
    for response in history.design.decisive_responses:
        if isinstance(model := surrogate.models[response], TrendModel):
            for name, coefficient in model.source_coefficients().items():
                coefficients[name].append(coefficient)
    return {name: float(np.clip(np.mean(coefficients[name] or 0), 0, 1)) for name in history.related}


def fit_prior_fitness(
    history: History, encoding: KernelEncoding, tuning: Tuning
) -> Job[Callable[[Recipes], Floats] | None]:
    """From recipes to their prior mean fitness in standard deviations; None with no hunch and no related source."""
    fitness = {}
    for name, source in history.related.items():
        # A response that the source lacks altogether is taken as constant.
        responses = np.where(np.isnan(source.responses).all(axis=0), 1.0, source.responses)
        results = History.of(history.design, source.recipes, responses)
        fitness[name] = source.recipes, results.fitness
    sources = yield from fit_sources(encoding, fitness, tuning)
    if not sources and encoding.hunch_column is None:
        return None

    def prior_fitness(recipes: Recipes) -> Floats:
        points = encoding(recipes)
        related = tuning.related_slope * sources(points)[:, 0] if sources else 0
        hunches = 0 if encoding.hunch_column is None else tuning.hunch_slope * points[:, encoding.hunch_column]
        return np.asarray(related + hunches)

    return prior_fitness
