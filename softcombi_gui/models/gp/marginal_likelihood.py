"""How probable a Gaussian process's hyperparameters are, given the data."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from softcombi_gui.arrays import Floats
from softcombi_gui.models.gp.covariance import Covariance, Structure, nearness
from softcombi_gui.models.warp import Warp

# The typical variance, and the doubt about its log, of the broad kernel, the fine one and the noise. A response has
# variance 1 here.
VARIANCES = np.array([(3.0, 1.0), (0.1, 1.2), (0.01, 2.0)]).T
# The warp's pivot and width, in standard deviations of the response. It is all but straight unless the data insists.
PIVOT_DOUBT = 0.8
WIDTH = 20.0
NARROWEST = 0.15
LEAST_NOISE = 1e-6


class Hyperparameters(NamedTuple):
    covariance: Covariance
    noise: float  # a variance
    warp: Warp


def covariance_at(structure: Structure, theta: Floats | None = None, level: float = 1.0) -> Covariance:
    """`theta` is as in `NegativeLogPosterior`. Without it, the covariance that is expected before any data."""
    families = len(structure.families)
    blocks = len(structure.family_of)
    theta = np.zeros(families + blocks + 2) if theta is None else theta
    typical, doubt, variety = structure.priors
    logs = typical + doubt * theta[structure.family_of] + variety * theta[families : families + blocks]
    variances = VARIANCES[0, :2] * np.exp(VARIANCES[1, :2] * theta[families + blocks :][:2])
    return Covariance(structure, np.exp(logs / 2)[structure.block_of], variances, level)


class NegativeLogPosterior:
    """The negative log posterior of the hyperparameters, each of which is standard normal beforehand.

    They are one for each family, one for each block, three for `VARIANCES`, and the warp's pivot and width.
    """

    def __init__(self, structure: Structure, points: Floats, values: Floats, expected: float = 0.0) -> None:
        """Far from all data the response is `expected`, in standard deviations from its mean; at 0 that is learnt."""
        self.structure = structure
        self.points = points
        self.values = values
        self.expected = expected
        self.size = len(structure.families) + len(structure.family_of) + 5
        self._middle = float(values.mean())
        self._spread = float(values.std()) if np.ptp(values) else abs(self._middle) / 10 or 1.0

    def setting(self, theta: Floats) -> Hyperparameters:
        noise = LEAST_NOISE + VARIANCES[0, 2] * np.exp(VARIANCES[1, 2] * theta[-3])
        return Hyperparameters(
            covariance_at(self.structure, theta, 0.01 if self.expected else 1.0), noise, self._warp(theta[-2:])
        )

    def __call__(self, theta: Floats) -> tuple[float, Floats]:
        """The value and its gradient."""
        covariance, noise, warp = self.setting(theta)
        points = self.points * covariance.scales
        latent = warp.latent(self.values)
        matrix = covariance.between(points, points)
        matrix.flat[:: len(matrix) + 1] += noise
        root, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
        if failed:
            return np.inf, theta
        half_log_determinant = np.log(root.diagonal()).sum()
        unmixing = lapack.dtrtri(root, lower=True, overwrite_c=True)[0]
        precision = unmixing.T @ unmixing
        weights = precision @ latent
        log_slope = warp.log_slope(self.values)
        pull = (precision - np.outer(weights, weights)) / 2  # the slope of the value in each entry of the matrix
        bending = [
            (weights @ (other.latent(self.values) - latent) - other.log_slope(self.values) + log_slope) / 1e-6
            for other in map(self._warp, theta[-2:] + 1e-6 * np.eye(2))
        ]
        gradient = np.append(_slopes(covariance, noise, points, pull), bending)
        return float(weights @ latent / 2 + half_log_determinant - log_slope + theta @ theta / 2), gradient + theta

    def _warp(self, theta: Floats) -> Warp:
        pivot = self._middle + self._spread * PIVOT_DOUBT * theta[0]
        warp = Warp.standardising(self.values, pivot, self._spread * (WIDTH * np.exp(theta[1]) + NARROWEST))
        return replace(warp, centre=warp.centre + self.expected * warp.spread)


def _slopes(covariance: Covariance, noise: float, points: Floats, pull: Floats) -> Floats:
    """The slope of sum(pull × covariance matrix) in each hyperparameter but the warp's."""
    structure = covariance.structure
    *kernels, nuisance = (points[:, part] for part in structure.parts)
    by_column = []
    by_variance = []
    for columns, height in zip(kernels, covariance.heights, strict=True):
        near = nearness(columns, columns)
        weighted = near * near * pull
        by_variance.append(height * weighted.sum())
        weighted *= near
        by_column.append(4 * height * (_quadratic(weighted, columns) - weighted.sum(axis=0) @ columns**2))
    by_column.append(_quadratic(pull, nuisance))
    by_variance.append((noise - LEAST_NOISE) * pull.trace())
    by_block = np.bincount(structure.block_of, np.concatenate(by_column), len(structure.family_of))
    _, doubt, variety = structure.priors
    by_family = np.bincount(structure.family_of, by_block * doubt, len(structure.families))
    return np.concatenate([by_family, by_block * variety, VARIANCES[1] * by_variance])


def _quadratic(matrix: Floats, columns: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", matrix @ columns, columns))
