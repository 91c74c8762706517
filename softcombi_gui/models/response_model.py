"""The interface of a fitted model of one response."""

from typing import NamedTuple, Protocol

import numpy as np

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.models.warp import Warp


class Posterior(NamedTuple):
    """The noise-free latent value at some points. Each array has a row for each point."""

    mean: Floats
    variance: Floats
    # These two let `ResponseModel.covariance` work without going back to the training data.
    points: Floats  # divided by the lengthscales
    whitened: Floats  # L⁻¹ k(X, x): the product of two rows is the prior covariance that the data has removed

    def rows(self, which: Ints | slice) -> "Posterior":
        return Posterior(*(part[which] for part in self))

    @staticmethod
    def joined(parts: "list[Posterior]") -> "Posterior":
        return parts[0] if len(parts) == 1 else Posterior(*map(np.concatenate, zip(*parts, strict=True)))


class ResponseModel(Protocol):
    """A Gaussian posterior on a latent scale, which `warp` turns into the response's own."""

    @property
    def warp(self) -> Warp: ...

    @property
    def noise_variance(self) -> float:
        """Of a measurement about the true latent value."""

    @property
    def leave_one_out(self) -> tuple[Floats, Floats]:
        """The latent mean and variance of each training measurement, as predicted without it and with usual noise."""

    def posterior(self, points: Floats) -> Posterior:
        """At (points, features), as the kind's encoding gives them."""

    def covariance(self, left: Posterior, right: Posterior) -> Floats:
        """The (left, right) posterior covariance."""


def posterior_mean(model: ResponseModel, points: Floats) -> Floats:
    """A model may have a method `mean(points)`, where that costs less than the whole posterior."""
    return model.mean(points) if hasattr(model, "mean") else model.posterior(points).mean
