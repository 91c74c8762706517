"""The objective of the hyperparameter fit: the negative log marginal likelihood plus the negative log prior.

Minimising it is type-II maximum a posteriori estimation. Rasmussen and Williams (2006), equations 5.8 and 5.9.

The hyperparameters are a vector theta that is standard normal under the prior, so 0 is the prior's median:

    one for each group | one for each block | broad variance, fine variance, noise | the warp's pivot and width
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from softcombi_gui.arrays import Floats
from softcombi_gui.models.gp.covariance import Covariance, KernelStructure, inverse_quadratic
from softcombi_gui.models.warp import Warp
from softcombi_gui.tuning import TUNING, Tuning

MIN_NOISE_VARIANCE = 1e-6
WARP_STEP = 1e-6  # of the finite differences in the warp's two hyperparameters


class Hyperparameters(NamedTuple):
    """What a value of theta stands for."""

    covariance: Covariance
    noise_variance: float
    warp: Warp


def prior_covariance(structure: KernelStructure, tuning: Tuning) -> Covariance:
    """The kernel at the prior's median, for when there is no data."""
    theta = np.zeros(len(structure.groups) + len(structure.group_of) + 2)
    return _covariance_at(structure, theta, tuning.free_mean_variance, tuning)


def _covariance_at(structure: KernelStructure, theta: Floats, constant_variance: float, tuning: Tuning) -> Covariance:
    n_groups = len(structure.groups)
    n_weights = n_groups + len(structure.group_of)
    log_medians, group_sds, within_sds = structure.block_priors
    log_weights = log_medians + group_sds * theta[structure.group_of] + within_sds * theta[n_groups:n_weights]
    medians, sds = np.array([(prior.median, prior.sd) for prior in (tuning.broad_variance, tuning.fine_variance)]).T
    output_variances = medians * np.exp(sds * theta[n_weights : n_weights + 2])
    return Covariance(structure, np.exp(log_weights / 2)[structure.block_of], output_variances, constant_variance)


class NegativeLogPosterior:
    """Of the hyperparameters, given (measurements, features) `points` and their `values`.

    `prior_mean` is the latent value far from all data, in standard deviations from the mean of the values. At 0 the
    constant kernel is wide, so that the data sets the mean. `known_variances` are latent, and add to the noise.
    `trend` is the latent mean function at the points.
    """

    def __init__(
        self,
        structure: KernelStructure,
        points: Floats,
        values: Floats,
        prior_mean: float = 0.0,
        tuning: Tuning = TUNING,
        known_variances: Floats | float = 0.0,
        trend: Floats | float = 0.0,
    ) -> None:
        self.known_variances = known_variances
        self.trend = trend
        self.structure = structure
        self.points = points
        self.values = values
        self.prior_mean = prior_mean
        self.tuning = tuning
        self.size = len(structure.groups) + len(structure.group_of) + 5  # of theta
        self._mean = float(values.mean())
        self._sd = float(values.std()) if np.ptp(values) else abs(self._mean) / 10 or 1.0

    def hyperparameters(self, theta: Floats) -> Hyperparameters:
        tuning = self.tuning
        constant_variance = tuning.pinned_mean_variance if self.prior_mean else tuning.free_mean_variance
        noise = tuning.noise_variance.median * np.exp(tuning.noise_variance.sd * theta[-3])
        covariance = _covariance_at(self.structure, theta, constant_variance, tuning)
        return Hyperparameters(covariance, MIN_NOISE_VARIANCE + noise, self._warp(theta[-2:]))

    def __call__(self, theta: Floats) -> tuple[float, Floats]:
        """The loss, up to a constant, and its gradient in theta."""
        covariance, noise_variance, warp = self.hyperparameters(theta)
        points = self.points * covariance.inverse_lengthscales
        latent = warp.latent(self.values)

        K = covariance.between(points, points)
        K.flat[:: len(K) + 1] += noise_variance + self.known_variances
        cholesky, failed = lapack.dpotrf(K.T, lower=True, overwrite_a=True)
        if failed:
            return np.inf, theta
        half_log_determinant = np.log(cholesky.diagonal()).sum()
        inverse_cholesky = lapack.dtrtri(cholesky, lower=True, overwrite_c=True)[0]
        precision = inverse_cholesky.T @ inverse_cholesky
        residuals = latent - self.trend
        alpha = precision @ residuals
        log_jacobian = warp.log_jacobian(self.values)
        loss = alpha @ residuals / 2 + half_log_determinant - log_jacobian + theta @ theta / 2

        dloss_dK = (precision - np.outer(alpha, alpha)) / 2
        warp_gradient = [
            (alpha @ (moved.latent(self.values) - latent) - moved.log_jacobian(self.values) + log_jacobian) / WARP_STEP
            for moved in map(self._warp, theta[-2:] + WARP_STEP * np.eye(2))
        ]
        gradient = np.append(self._kernel_gradient(covariance, noise_variance, points, dloss_dK), warp_gradient)
        return float(loss), gradient + theta

    def _warp(self, theta: Floats) -> Warp:
        """The Gaussian process has a mean of 0, so the prior mean is applied by shifting the latent scale."""
        tuning = self.tuning
        pivot = self._mean + self._sd * tuning.warp_pivot_sd * theta[0]
        width = self._sd * (tuning.warp_median_width * np.exp(theta[1]) + tuning.warp_min_width)
        warp = Warp.standardising(self.values, pivot, width)
        if not np.ptp(self.values):
            warp = replace(warp, spread=self._sd / width)
        return replace(warp, centre=warp.centre + self.prior_mean * warp.spread)

    def _kernel_gradient(
        self, covariance: Covariance, noise_variance: float, points: Floats, dloss_dK: Floats
    ) -> Floats:
        """The chain rule from K to all of theta but the warp's, by way of log weights and log variances."""
        structure = self.structure
        *stationary, linear = (points[:, columns] for columns in structure.term_columns)
        by_column = []
        by_variance = []
        for columns, variance in zip(stationary, covariance.output_variances, strict=True):
            root = inverse_quadratic(columns, columns)
            weighted = root * root * dloss_dK
            by_variance.append(variance * weighted.sum())
            weighted *= root
            by_column.append(4 * variance * (_quadratic_forms(weighted, columns) - weighted.sum(axis=0) @ columns**2))
        by_column.append(_quadratic_forms(dloss_dK, linear))
        by_variance.append((noise_variance - MIN_NOISE_VARIANCE) * dloss_dK.trace())

        by_block = np.bincount(structure.block_of, np.concatenate(by_column), len(structure.group_of))
        _, group_sds, within_sds = structure.block_priors
        by_group = np.bincount(structure.group_of, by_block * group_sds, len(structure.groups))
        priors = (self.tuning.broad_variance, self.tuning.fine_variance, self.tuning.noise_variance)
        variance_sds = np.array([prior.sd for prior in priors])
        return np.concatenate([by_group, by_block * within_sds, variance_sds * by_variance])


def _quadratic_forms(matrix: Floats, columns: Floats) -> Floats:
    """xᵀ · matrix · x for each column x."""
    return np.asarray(np.einsum("ij,ij->j", matrix @ columns, columns))
