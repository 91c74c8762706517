"""The chance that a run fails, by least-squares classification: Gaussian process regression on labels of 0 and 1."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job
from softcombi_gui.models.gp.encoding import KernelEncoding
from softcombi_gui.models.gp.process import fit_gaussian_process
from softcombi_gui.tuning import Tuning


def fit_failure_model(
    space: Space, history: History, rng: np.random.Generator, tuning: Tuning
) -> Job[Callable[[Recipes], Floats] | None]:
    """A function from recipes to their chance of failing; None while no run has failed."""
    failed = (history.states == "failed") & ~history.excluded
    if not failed.any():
        return None
    rows = failed | history.usable
    encode = KernelEncoding(space, tuning=tuning)
    labels = failed[rows].astype(float)
    points = encode(history.recipes[rows])
    process = yield from fit_gaussian_process(encode.structure, points, labels, labels, rng, tuning=tuning)

    def failure_probability(recipes: Recipes) -> Floats:
        posterior = process.posterior(encode(recipes))
        threshold = process.warp.latent(np.array([0.0, 1.0])).mean()
        above_threshold = ndtr((posterior.mean - threshold) / np.sqrt(posterior.variance + process.noise_variance))
        # Between a success and a failure the process is too sure where the edge is, and its mean is the fairer chance.
        return np.asarray(np.clip(process.warp.value(posterior.mean), above_threshold, 1))

    return failure_probability
