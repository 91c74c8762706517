"""An estimator with `predict(X, return_std=True)` as a `ResponseModel`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.jobs import Job
from softcombi_gui.models.gp.covariance import inverse_quadratic
from softcombi_gui.models.response_model import Posterior
from softcombi_gui.models.warp import Warp


@dataclass(frozen=True, eq=False)
class EstimatorModel:
    """An estimator gives only marginal variances, so errors are given a rational-quadratic correlation."""

    estimator: Any
    warp: Warp
    lengthscale: float  # of that correlation
    leave_one_out: tuple[Floats, Floats]

    @property
    def noise_variance(self) -> float:
        return float(self.estimator.noise_) ** 2

    def posterior(self, points: Floats) -> Posterior:
        mean, sd = self.estimator.predict(points, return_std=True) if len(points) else np.empty((2, 0))
        return Posterior(mean, np.maximum(sd**2, 1e-12), points / self.lengthscale, np.empty((len(points), 0)))

    def covariance(self, left: Posterior, right: Posterior) -> Floats:
        return inverse_quadratic(left.points, right.points) ** 2 * np.sqrt(np.outer(left.variance, right.variance))


def fit_estimator(estimator: Any, points: Floats, values: Floats) -> Job[EstimatorModel]:
    """Fit it to the standardised values."""
    width = 1e3 * (float(values.std()) or 1e-3)  # so wide that the warp is linear
    warp = Warp.standardising(values, float(values.mean()), width)
    latent = warp.latent(values)
    yield from estimator.fitting(points, latent)
    mse = float(np.nanmean((estimator.held_out_ - latent) ** 2))
    lengthscale = 1.5 * float(np.sqrt(points.var(axis=0).sum())) or 1.0
    return EstimatorModel(estimator, warp, lengthscale, (estimator.held_out_, np.full(len(latent), mse)))
