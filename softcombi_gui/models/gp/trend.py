"""A Gaussian process about a trend: a linear function of hunches and of related sources' predictions."""

from dataclasses import dataclass

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.models.gp.process import GaussianProcess
from softcombi_gui.models.gp.sources import SourceModels
from softcombi_gui.models.response_model import Posterior
from softcombi_gui.models.warp import Warp


@dataclass(frozen=True, eq=False)
class TrendModel:
    """A `ResponseModel`. Its process sees the points followed by the sources' columns, and learns what is left."""

    process: GaussianProcess
    sources: SourceModels | None
    prior_slopes: Floats  # for each of those columns
    trend: Floats  # at the training points

    @property
    def leave_one_out(self) -> tuple[Floats, Floats]:
        means, variances = self.process.leave_one_out
        return means + self.trend, variances

    @property
    def warp(self) -> Warp:
        return self.process.warp

    @property
    def noise_variance(self) -> float:
        return self.process.noise_variance

    def posterior(self, points: Floats) -> Posterior:
        points = with_sources(points, self.sources)
        posterior = self.process.posterior(points)
        return posterior._replace(mean=posterior.mean + points @ self.prior_slopes)

    def mean(self, points: Floats) -> Floats:
        points = with_sources(points, self.sources)
        return np.asarray(self.process.mean(points) + points @ self.prior_slopes)

    def covariance(self, left: Posterior, right: Posterior) -> Floats:
        return self.process.covariance(left, right)

    def source_coefficients(self) -> dict[str, float]:
        """By how many standard deviations the trend rises with one standard deviation of each source's prediction."""
        if not self.sources:
            return {}
        process = self.process
        columns = self.sources.typical - self.sources.typical.mean(axis=0)
        learnt = process.alpha @ process.inducing_points * process.hyperparameters.covariance.inverse_lengthscales
        trend = columns @ (self.prior_slopes + learnt)[-columns.shape[1] :]
        own = columns[:, -len(self.sources.names) :]
        coefficients = trend @ own / len(own) / np.maximum(own.std(axis=0), 1e-9)
        return dict(zip(self.sources.names, coefficients.tolist(), strict=True))


def with_sources(points: Floats, sources: SourceModels | None) -> Floats:
    return np.hstack([points, sources(points)]) if sources else points
