"""Gaussian process regression: exact on a small campaign, and sparse on a large one.

The exact posterior and its leave-one-out form are from Rasmussen and Williams (2006), algorithm 2.1 and section 5.4.2.
The sparse one is FITC, of Snelson and Ghahramani (2006), whose cost is linear in the number of measurements.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.linalg import lapack

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.cores import in_parallel, row_blocks, single_threaded_blas
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.gp.covariance import Covariance, KernelStructure, squared_norms
from softcombi_gui.models.gp.lbfgs import minimise
from softcombi_gui.models.gp.marginal_likelihood import Hyperparameters, NegativeLogPosterior
from softcombi_gui.models.response_model import Posterior
from softcombi_gui.models.warp import Warp
from softcombi_gui.tuning import TUNING, Tuning

BLOCK = 256  # rows in one piece of parallel work


@dataclass(frozen=True, eq=False)
class GaussianProcess:
    """A `ResponseModel`. With k = k(inducing_points, x), the mean is k·alpha and the variance k(x, x) - |L⁻¹k|²."""

    hyperparameters: Hyperparameters
    inducing_points: Floats  # divided by the lengthscales; all the training points, where the posterior is exact
    alpha: Floats
    inverse_cholesky: Floats  # L⁻¹; for FITC, the matrix that plays its part
    held_out: Callable[[], Iterable[Floats]]  # gives `leave_one_out`, which a proposal does not need

    @cached_property
    def leave_one_out(self) -> tuple[Floats, Floats]:
        means, variances = self.held_out()
        return means, variances

    @property
    def warp(self) -> Warp:
        return self.hyperparameters.warp

    @property
    def noise_variance(self) -> float:
        return self.hyperparameters.noise_variance

    def posterior(self, points: Floats) -> Posterior:
        blocks = row_blocks(len(points), BLOCK) or [slice(0)]
        return Posterior.joined(in_parallel(lambda rows: self._posterior(points[rows]), blocks))

    def mean(self, points: Floats) -> Floats:
        """The posterior mean alone, which costs far less."""
        covariance = self.hyperparameters.covariance
        points = points * covariance.inverse_lengthscales
        blocks = row_blocks(len(points), BLOCK) or [slice(0)]
        return np.concatenate(
            in_parallel(lambda rows: covariance.between(points[rows], self.inducing_points) @ self.alpha, blocks)
        )

    def covariance(self, left: Posterior, right: Posterior) -> Floats:
        return self.hyperparameters.covariance.between(left.points, right.points) - left.whitened @ right.whitened.T

    def _posterior(self, points: Floats) -> Posterior:
        covariance = self.hyperparameters.covariance
        points = points * covariance.inverse_lengthscales
        cross = covariance.between(points, self.inducing_points)
        whitened = cross @ self.inverse_cholesky.T
        variance = np.maximum(covariance.variance(points) - squared_norms(whitened), 1e-12)
        return Posterior(cross @ self.alpha, variance, points, whitened)


def fit_gaussian_process(
    structure: KernelStructure,
    points: Floats,
    values: Floats,
    priority: Floats,
    rng: np.random.Generator,
    prior_mean: float = 0.0,
    tuning: Tuning = TUNING,
    known_sds: Floats | None = None,
    trend: Floats | None = None,
) -> Job[GaussianProcess]:
    """Fit the hyperparameters, then condition on all the (measurements, features) `points` and their `values`.

    On a large campaign the hyperparameters are fitted on a subset, and the inducing points are another. A third of
    each is the rows of highest `priority`, and the rest is random. `NegativeLogPosterior` explains `prior_mean`.
    `known_sds` are each value's own noise, in its units, on top of the noise that is fitted.
    The process is of the latent values less their `trend`.
    """
    known = np.zeros(len(values)) if known_sds is None else (known_sds / (values.std() or 1)) ** 2
    trend = np.zeros(len(values)) if trend is None else trend
    rows = priority_subset(priority, tuning.max_hyperparameter_rows, rng)
    loss = NegativeLogPosterior(structure, points[rows], values[rows], prior_mean, tuning, known[rows], trend[rows])
    theta = np.zeros(loss.size)
    # Equal values would be fitted as a certainty that all recipes give that value.
    if np.ptp(values[rows]):
        theta = yield from minimise(loss, theta, tuning.lbfgs_steps, tuning.lbfgs_tolerance)
    hyperparameters = loss.hyperparameters(theta)
    scales = hyperparameters.covariance.inverse_lengthscales
    latent = hyperparameters.warp.latent(values) - trend
    if len(points) <= tuning.max_exact_rows:
        return exact_posterior(hyperparameters, points * scales, latent, known)
    inducing_points = points[priority_subset(priority, tuning.max_exact_rows, rng)] * scales
    return (yield from _fitc(hyperparameters, points, latent, known, inducing_points))


def priority_subset(priority: Floats, most: int, rng: np.random.Generator) -> Ints:
    """At most `most` rows: a third of them those of highest priority, and the rest at random."""
    if len(priority) <= most:
        return np.arange(len(priority))
    order = np.argsort(-np.fmax(priority, -np.inf), kind="stable")
    return np.append(order[: most // 3], rng.choice(order[most // 3 :], most - most // 3, replace=False))


def _inverse_cholesky(matrix: Floats, noise_variance: float) -> Floats:
    """L⁻¹, where L·Lᵀ = matrix + noise_variance·I, with as much jitter as rounding demands."""
    for jitter in (0, *np.logspace(-8, 0, 9) * (matrix.diagonal().max() + noise_variance)):
        cholesky, failed = lapack.dpotrf(matrix + (noise_variance + jitter) * np.eye(len(matrix)), lower=True)
        if not failed:
            break
    return np.asarray(lapack.dtrtri(cholesky, lower=True)[0])


def exact_posterior(
    hyperparameters: Hyperparameters, points: Floats, latent: Floats, known_variances: Floats
) -> GaussianProcess:
    """The process conditioned on latent values at points that are already divided by the lengthscales."""
    K = hyperparameters.covariance.between(points, points) + np.diag(known_variances)
    inverse_cholesky = _inverse_cholesky(K, hyperparameters.noise_variance)
    alpha = inverse_cholesky.T @ (inverse_cholesky @ latent)
    precisions = squared_norms(inverse_cholesky.T)  # the diagonal of K⁻¹
    leave_one_out = (latent - alpha / precisions, np.maximum(1 / precisions - known_variances, 1e-12))
    return GaussianProcess(hyperparameters, points, alpha, inverse_cholesky, partial(tuple, leave_one_out))


def _fitc(
    hyperparameters: Hyperparameters, points: Floats, latent: Floats, known_variances: Floats, inducing_points: Floats
) -> Job[GaussianProcess]:
    """Bayesian linear regression on the Nyström features of the inducing points, whose weights are standard normal.

    The `points` are many, so they are divided by the lengthscales only a block at a time.
    """
    covariance = hyperparameters.covariance
    whitening = _inverse_cholesky(covariance.between(inducing_points, inducing_points), 1e-6)
    noise = np.empty(len(points))  # with the variance that the features cannot express

    def sufficient_statistics(rows: slice) -> tuple[Floats, Floats]:
        scaled = points[rows] * covariance.inverse_lengthscales
        features = covariance.between(scaled, inducing_points) @ whitening.T
        unexplained = np.maximum(covariance.variance(scaled) - squared_norms(features), 0)
        noise[rows] = hyperparameters.noise_variance + known_variances[rows] + unexplained
        features /= np.sqrt(noise[rows])[:, None]
        return features.T @ features, features.T @ (latent[rows] / np.sqrt(noise[rows]))

    blocks = row_blocks(len(points), 2 * BLOCK)
    rounds = [blocks[part] for part in row_blocks(len(blocks), 4)]
    gram = np.zeros((len(inducing_points),) * 2)
    moment = np.zeros(len(inducing_points))
    for done, some in enumerate(rounds):
        yield Progress("Learning from every result", done, len(rounds))
        for block_gram, block_moment in in_parallel(sufficient_statistics, some):
            gram += block_gram
            moment += block_moment
    eigenvalues, eigenvectors = np.linalg.eigh(gram)
    eigenvalues = np.maximum(eigenvalues, 0)
    # Times its own transpose, this gives the posterior covariance of alpha.
    root = whitening.T @ (eigenvectors / np.sqrt(1 + eigenvalues))
    alpha = root @ (eigenvectors.T @ moment / np.sqrt(1 + eigenvalues))
    variance_reduction = np.ascontiguousarray((root * np.sqrt(eigenvalues)).T)
    held_out = partial(
        _fitc_leave_one_out, covariance, points, latent, noise, known_variances, inducing_points, alpha, root
    )
    return GaussianProcess(hyperparameters, inducing_points, alpha, variance_reduction, held_out)


def _fitc_leave_one_out(
    covariance: Covariance,
    points: Floats,
    latent: Floats,
    noise: Floats,
    known_variances: Floats,
    inducing_points: Floats,
    alpha: Floats,
    root: Floats,
) -> Floats:
    """(2, points): the means and variances, by each point's leverage in the regression of `_fitc`."""

    def held_out(rows: slice) -> Floats:
        cross = covariance.between(points[rows] * covariance.inverse_lengthscales, inducing_points)
        remainder = np.maximum(1 - squared_norms(cross @ root) / noise[rows], 1e-9)
        means = latent[rows] - (latent[rows] - cross @ alpha) / remainder
        return np.array([means, noise[rows] / remainder - known_variances[rows]])

    with single_threaded_blas():
        return np.hstack(in_parallel(held_out, row_blocks(len(points), 2 * BLOCK)))
