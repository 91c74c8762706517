"""A fitted Gaussian process: exact on a small campaign, and linear in the data on a large one."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.cores import in_parallel, row_blocks
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.gp.covariance import Structure, squares
from softcombi_gui.models.gp.lbfgs import descend
from softcombi_gui.models.gp.marginal_likelihood import Hyperparameters, NegativeLogPosterior
from softcombi_gui.models.warp import Warp

MOST_FOR_SETTING = 256  # rows that the hyperparameters are chosen on
MOST_EXACT = 600  # beyond it, this many rows carry a sparse approximation (FITC) that uses every row
BLOCK = 256


class Posterior(NamedTuple):
    """What is believed of some points, on the latent scale. Each array has a row for each point."""

    mean: Floats
    variance: Floats
    points: Floats
    explained: Floats  # the products of two rows are the covariance that the data has removed

    def rows(self, which: Ints | slice) -> "Posterior":
        return Posterior(*(part[which] for part in self))

    @staticmethod
    def joined(views: "list[Posterior]") -> "Posterior":
        return views[0] if len(views) == 1 else Posterior(*map(np.concatenate, zip(*views, strict=True)))


@dataclass(frozen=True, eq=False)
class GaussianProcess:
    setting: Hyperparameters
    support: Floats  # scaled points
    weights: Floats
    unmixing: Floats
    left_out: tuple[Floats, Floats]  # the latent mean and variance of each measurement, given all the others

    @property
    def warp(self) -> Warp:
        return self.setting.warp

    @property
    def noise(self) -> float:
        return self.setting.noise

    def view(self, points: Floats) -> Posterior:
        return Posterior.joined(
            in_parallel(lambda rows: self._view(points[rows]), row_blocks(len(points), BLOCK) or [slice(0)])
        )

    def covariance(self, left: Posterior, right: Posterior) -> Floats:
        return self.setting.covariance.between(left.points, right.points) - left.explained @ right.explained.T

    def _view(self, points: Floats) -> Posterior:
        covariance = self.setting.covariance
        points = points * covariance.scales
        cross = covariance.between(points, self.support)
        explained = cross @ self.unmixing.T
        variance = np.maximum(covariance.variance(points) - squares(explained), 1e-12)
        return Posterior(cross @ self.weights, variance, points, explained)


def fit_gaussian_process(
    structure: Structure,
    points: Floats,
    values: Floats,
    priority: Floats,
    rng: np.random.Generator,
    expected: float = 0.0,
) -> Job[GaussianProcess]:
    """Above 256 rows the hyperparameters are fitted on a subset: a third by `priority`, the rest at random."""
    rows = _some(priority, MOST_FOR_SETTING, rng)
    evidence = NegativeLogPosterior(structure, points[rows], values[rows], expected)
    setting = evidence.setting((yield from descend(evidence, evidence.size)))
    points = points * setting.covariance.scales
    latent = setting.warp.latent(values)
    if len(points) > MOST_EXACT:
        return (yield from _sparse(setting, points, latent, points[_some(priority, MOST_EXACT, rng)]))
    unmixing = inverse_root(setting.covariance.between(points, points), setting.noise)
    weights = unmixing.T @ (unmixing @ latent)
    precision = squares(unmixing.T)
    return GaussianProcess(setting, points, weights, unmixing, (latent - weights / precision, 1 / precision))


def inverse_root(matrix: Floats, noise: float) -> Floats:
    """The inverse of the Cholesky factor of matrix + noise·I, with more noise if rounding demands it."""
    for extra in (0, *np.logspace(-8, 0, 9) * (matrix.diagonal().max() + noise)):
        root, failed = lapack.dpotrf(matrix + (noise + extra) * np.eye(len(matrix)), lower=True)
        if not failed:
            break
    return np.asarray(lapack.dtrtri(root, lower=True)[0])


def _some(priority: Floats, most: int, rng: np.random.Generator) -> Ints:
    """A third by priority and the rest at random."""
    if len(priority) <= most:
        return np.arange(len(priority))
    order = np.argsort(-np.fmax(priority, -np.inf), kind="stable")
    return np.append(order[: most // 3], rng.choice(order[most // 3 :], most - most // 3, replace=False))


def _sparse(setting: Hyperparameters, points: Floats, latent: Floats, support: Floats) -> Job[GaussianProcess]:
    covariance = setting.covariance
    whitening = inverse_root(covariance.between(support, support), 1e-6)

    def projected(rows: slice) -> tuple[Floats, Floats]:
        """The rows in terms of the support, and their noise, which includes what the support cannot express."""
        terms = covariance.between(points[rows], support) @ whitening.T
        return terms, setting.noise + np.maximum(covariance.variance(points[rows]) - squares(terms), 0)

    def sums(rows: slice) -> tuple[Floats, Floats]:
        terms, noise = projected(rows)
        terms /= np.sqrt(noise)[:, None]
        return terms.T @ terms, terms.T @ (latent[rows] / np.sqrt(noise))

    def left_out(rows: slice) -> Floats:
        terms, noise = projected(rows)
        rest = np.maximum(1 - squares(terms @ axes / np.sqrt(1 + strengths)) / noise, 1e-9)
        return np.array([latent[rows] - (latent[rows] - terms @ mean) / rest, noise / rest])

    blocks = row_blocks(len(points), 2 * BLOCK)
    rounds = [blocks[part] for part in row_blocks(len(blocks), 4)]
    information = np.zeros((len(support),) * 2)
    pull = np.zeros(len(support))
    checks = []
    for done, some in enumerate(rounds):
        yield Progress("Learning from every result", done, 2 * len(rounds))
        for square, line in in_parallel(sums, some):
            information = information + square
            pull = pull + line
    strengths, axes = np.linalg.eigh(information)
    strengths = np.maximum(strengths, 0)
    mean = axes @ (axes.T @ pull / (1 + strengths))
    for done, some in enumerate(rounds, len(rounds)):
        yield Progress("Learning from every result", done, 2 * len(rounds))
        checks += in_parallel(left_out, some)
    unmixing = (axes * np.sqrt(strengths / (1 + strengths))).T @ whitening
    means, variances = np.hstack(checks)
    return GaussianProcess(setting, support, whitening.T @ mean, unmixing, (means, variances))
