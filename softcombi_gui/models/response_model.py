"""What a fitted model believes of one response, in one form for every kind of model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.jobs import Job
from softcombi_gui.models.gp.covariance import nearness
from softcombi_gui.models.gp.process import Posterior
from softcombi_gui.models.spec import ModelSpec, estimator_for
from softcombi_gui.models.warp import Warp


class ResponseModel(Protocol):
    """Gaussian on a latent scale, which `warp` turns into the response's own."""

    @property
    def warp(self) -> Warp: ...

    @property
    def noise(self) -> float:
        """The variance of a measurement about the truth."""

    @property
    def left_out(self) -> tuple[Floats, Floats]:
        """The mean and variance for each measurement learnt from, as predicted without it."""

    def view(self, points: Floats) -> Posterior: ...

    def covariance(self, left: Posterior, right: Posterior) -> Floats: ...


@dataclass(frozen=True, eq=False)
class EstimatorModel:
    """An estimator knows each point's uncertainty alone. Points are taken to err alike as far as they are near."""

    estimator: Any
    warp: Warp
    reach: float  # the distance over which errors are alike
    left_out: tuple[Floats, Floats]

    @property
    def noise(self) -> float:
        return float(self.estimator.noise_) ** 2

    def view(self, points: Floats) -> Posterior:
        mean, deviation = self.estimator.predict(points, return_std=True) if len(points) else np.empty((2, 0))
        return Posterior(mean, np.maximum(deviation**2, 1e-12), points / self.reach, np.empty((len(points), 0)))

    def covariance(self, left: Posterior, right: Posterior) -> Floats:
        return nearness(left.points, right.points) ** 2 * np.sqrt(np.outer(left.variance, right.variance))


def fit_belief(
    spec: ModelSpec, seed: int, inputs: Sequence[str], name: str, points: Floats, values: Floats
) -> Job[ResponseModel]:
    # So wide a warp only standardises.
    warp = Warp.standardising(values, float(values.mean()), 1e3 * (float(values.std()) or 1e-3))
    estimator = estimator_for(spec, seed, inputs, name)
    latent = warp.latent(values)
    yield from estimator.fitting(points, latent)
    error = float(np.nanmean((estimator.left_out_ - latent) ** 2))
    reach = 1.5 * float(np.sqrt(points.var(axis=0).sum())) or 1.0
    return EstimatorModel(estimator, warp, reach, (estimator.left_out_, np.full(len(latent), error)))
