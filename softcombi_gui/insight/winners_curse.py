"""Intervals that hold for a recipe that was picked for looking best.

Without repeats, scatter can be noise or fine structure, and the fit settles on one. Where it takes noise for
structure, it believes a lucky result, and the ranking then picks just that one. So a second model is fitted under a
prior that expects much noise, and the interval is the envelope of both, as in robust Bayesian analysis. Where repeats
or close neighbours show that there is little noise, the two agree.
"""

from dataclasses import replace

import numpy as np

from softcombi_gui.experiments.history import Prediction
from softcombi_gui.jobs import Job
from softcombi_gui.models.surrogate import Surrogate, fit_response_models
from softcombi_gui.tuning import LogNormal

MUCH_NOISE = LogNormal(0.3, 0.55)  # the prior on the noise, as a share of the response's variance
MOST_OVER_ERROR = 3  # its median is at most so many times the leave-one-out error, of which noise is only a part


def fit_noisy_model(surrogate: Surrogate, seed: int) -> Job[Surrogate]:
    """The automatic model of the same results, under a prior that expects as much noise as there could be."""
    median = min(MUCH_NOISE.median, MOST_OVER_ERROR * max(_error(surrogate, name) for name in surrogate.models))
    tuning = replace(surrogate.tuning, noise_variance=replace(MUCH_NOISE, median=median))
    return fit_response_models(surrogate.history, None, seed, tuning)


def _error(surrogate: Surrogate, response: str) -> float:
    """The mean squared leave-one-out error, as a share of the variance."""
    history = surrogate.results.trusted
    latent = surrogate.latent(response, history.outcomes[response][history.has_result(response)])
    errors = latent - surrogate.models[response].leave_one_out[0]
    return float(np.mean(errors**2) / latent.var()) if np.ptp(latent) else 1.0


def envelope(fitted: Prediction, noisy: Prediction) -> Prediction:
    """The mean of two estimates, and the smallest interval that holds both of theirs."""
    return Prediction(
        (fitted.value + noisy.value) / 2, np.fmin(fitted.low, noisy.low), np.fmax(fitted.high, noisy.high)
    )
