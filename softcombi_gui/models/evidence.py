"""Choosing a Gaussian process's hyperparameters: the most probable ones, given the data."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from softcombi_gui.arrays import Floats
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.covariance import Covariance, Structure, distances, matern, squares
from softcombi_gui.models.knobs import K
from softcombi_gui.models.warp import Warp

# Centre and spread of the priors of: log Matérn variance, log weight of pairs, log noise variance (all on the
# standardised scale), and the warp's pivot and log width (in standard deviations of the response).
PRIORS = np.array(
    [
        K.get("local", (-0.3, 1.2)),
        K.get("pairs", (-1.5, 1.2)),
        K.get("noise", (-4.0, 2.0)),
        K.get("pivot", (0.0, 1.5)),
        K.get("width", (1.0, 1.0)),
    ]
).T
LEAST_NOISE = 1e-6
NARROWEST = K.get("narrowest", 0.15)
STEPS = K.get("steps", 25)


class Setting(NamedTuple):
    covariance: Covariance
    noise: float  # a variance
    warp: Warp


class Evidence:
    """The negative log posterior of the hyperparameters, each of which is standard normal beforehand."""

    def __init__(self, structure: Structure, points: Floats, values: Floats) -> None:
        self.structure, self.points, self.values = structure, points, values
        self.size = len(structure.families) + len(structure.family_of) + PRIORS.shape[1]
        self._middle, self._spread = float(values.mean()), float(values.std()) or abs(float(values.mean())) / 10 or 1.0

    def setting(self, theta: Floats) -> Setting:
        structure, families = self.structure, len(self.structure.families)
        typical, doubt, variety = structure.priors
        logs = typical + doubt * theta[structure.family_of] + variety * theta[families:-5]
        local, pairs, noise = np.exp(PRIORS[0, :3] + PRIORS[1, :3] * theta[-5:-2])
        covariance = Covariance(structure, np.exp(logs / 2)[structure.block_of], local, pairs)
        return Setting(covariance, noise + LEAST_NOISE, self._warp(theta[-2:]))

    def __call__(self, theta: Floats) -> tuple[float, Floats]:
        """The value and its gradient."""
        structure, (covariance, noise, warp) = self.structure, self.setting(theta)
        points, latent = self.points * covariance.scales, warp.latent(self.values)
        far, effects, nuisance = (points[:, part] for part in structure.parts)
        reach = distances(far, far)
        correlation, decay = matern(reach)
        main = effects @ effects.T
        paired = main * main
        matrix = covariance.local * correlation + main + covariance.pairs * paired + covariance.LEVEL
        if nuisance.size:
            matrix += nuisance @ nuisance.T
        matrix.flat[:: len(matrix) + 1] += noise
        root, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
        if failed:
            return np.inf, theta
        half_log_determinant = np.log(root.diagonal()).sum()
        unmixing = lapack.dtrtri(root, lower=True, overwrite_c=True)[0]
        pull = unmixing.T @ unmixing
        alpha = pull @ latent
        pull -= np.outer(alpha, alpha)  # twice the slope of the value in each entry of the matrix

        reach += 1
        reach *= decay
        reach *= pull
        main *= 2 * covariance.pairs
        main += 1
        main *= pull
        by_column = np.concatenate(
            [
                5 / 6 * covariance.local * (_quadratic(reach, far) - reach.sum(axis=0) @ far**2),
                _quadratic(main, effects) / 2,
                _quadratic(pull, nuisance) / 2,
            ]
        )
        by_block = np.bincount(structure.block_of, by_column, len(structure.family_of))
        _, doubt, variety = structure.priors
        variances = [
            covariance.local * np.vdot(pull, correlation),
            covariance.pairs * np.vdot(pull, paired),
            (noise - LEAST_NOISE) * pull.trace(),
        ]
        log_slope, bending = warp.log_slope(self.values), []
        for nudge in 1e-6 * np.eye(2):
            other = self._warp(theta[-2:] + nudge)
            bending.append(
                (alpha @ (other.latent(self.values) - latent) - other.log_slope(self.values) + log_slope) / 1e-6
            )
        by_family = np.bincount(structure.family_of, by_block * doubt, len(structure.families))
        gradient = np.concatenate([by_family, by_block * variety, PRIORS[1, :3] * variances / 2, bending])
        return float(alpha @ latent / 2 + half_log_determinant - log_slope + theta @ theta / 2), gradient + theta

    def _warp(self, theta: Floats) -> Warp:
        pivot, log_width = PRIORS[0, 3:] + PRIORS[1, 3:] * theta
        width = self._spread * (np.exp(log_width) + NARROWEST)
        return Warp.standardising(self.values, self._middle + self._spread * pivot, width)


def _quadratic(matrix: Floats, columns: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", matrix @ columns, columns))


def most_probable(evidence: Evidence) -> Job[Floats]:
    """L-BFGS from the prior's centre. It is SciPy's method, but a job, and with a cap on each stride."""
    theta = np.zeros(evidence.size)
    value, gradient = evidence(theta)
    memory: list[tuple[Floats, Floats]] = []
    for step in range(STEPS):
        direction = _direction(gradient, memory)
        stride = min(1.0, 1 / (np.abs(direction).max() + 1e-12))
        for _ in range(8):
            new_value, new_gradient = evidence(theta + stride * direction)
            if new_value <= value + 1e-4 * stride * (gradient @ direction):
                break
            stride /= 3
        else:
            break
        if (new_gradient - gradient) @ direction > 0:
            memory.append((stride * direction, new_gradient - gradient))
        gained, theta, value, gradient = value - new_value, theta + stride * direction, new_value, new_gradient
        yield Progress("Training the model", step + 1, STEPS)
        if gained < K.get("tol", 0.02) and step > 2:
            break
    return theta


def _direction(gradient: Floats, memory: list[tuple[Floats, Floats]]) -> Floats:
    direction, shares = -gradient, []
    for moved, turned in reversed(memory):
        shares.append(moved @ direction / (moved @ turned))
        direction = direction - shares[-1] * turned
    if memory:
        direction = direction * (memory[-1][0] @ memory[-1][1]) / squares(memory[-1][1][None])[0]
    for (moved, turned), share in zip(memory, reversed(shares), strict=True):
        direction = direction + moved * (share - turned @ direction / (moved @ turned))
    return direction
