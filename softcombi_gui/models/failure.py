"""The risk that a run fails because of its recipe: Gaussian process classification by expectation propagation.

A run fails where a latent function is above 0 (a probit likelihood), or by mishap, at a rate that is the same for all
recipes. Rasmussen and Williams (2006), sections 3.6 and 5.5.2; the mishaps are as in Kim and Ghahramani (2006).
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job
from softcombi_gui.models.gp.encoding import KernelEncoding
from softcombi_gui.models.gp.lbfgs import minimise
from softcombi_gui.models.gp.marginal_likelihood import Hyperparameters, NegativeLogPosterior
from softcombi_gui.models.gp.process import exact_posterior, priority_subset
from softcombi_gui.models.warp import Warp
from softcombi_gui.tuning import Tuning

ROUNDS = 3  # of fitting the hyperparameters, with the sites held
LBFGS_STEPS = 6
SWEEPS = 8
DAMPING = 0.5
LEAST_PRECISION = 1e-7  # of a site; a mishap's would be negative
IDENTITY = Warp(width=1e12, spread=1e-12)


class Sites(NamedTuple):
    """The Gaussian that stands in for each run's likelihood, in natural parameters, and the rate of mishaps."""

    precisions: Floats
    shifts: Floats  # precision times mean
    mishap_rate: float


class _SiteLoss(NegativeLogPosterior):
    """With the sites held, the gradient of the evidence is that of regression on their means."""

    def _warp(self, theta: Floats) -> Warp:
        return IDENTITY


def fit_failure_model(
    space: Space, history: History, rng: np.random.Generator, tuning: Tuning
) -> Job[Callable[[Recipes], Floats] | None]:
    """A function from recipes to their risk, mishaps aside; None while no run has failed."""
    is_failed = (history.states == "failed") & ~history.excluded
    if not is_failed.any():
        return None
    rows = np.flatnonzero(is_failed | history.usable)
    # On a large campaign, the latest runs are those that trace the edge.
    rows = rows[priority_subset(rows.astype(float), tuning.max_hyperparameter_rows, rng)]
    failed = is_failed[rows]
    encode = KernelEncoding(space, tuning=tuning)
    points = encode(history.recipes[rows])
    prior = replace(
        tuning,
        broad_variance=tuning.failure_variance,
        fine_variance=tuning.failure_fine_variance,
        free_mean_variance=tuning.failure_variance.median,
    )

    def loss_at(sites: Sites) -> _SiteLoss:
        return _SiteLoss(encode.structure, points, sites.shifts / sites.precisions, 0.0, prior, 1 / sites.precisions)

    prior_mishaps, prior_runs = tuning.mishap_prior
    sites = Sites(np.full(len(rows), LEAST_PRECISION), np.zeros(len(rows)), prior_mishaps / prior_runs)
    theta = np.zeros(loss_at(sites).size)
    for remaining in range(ROUNDS, -1, -1):
        hyperparameters = loss_at(sites).hyperparameters(theta)
        scaled = points * hyperparameters.covariance.inverse_lengthscales
        sites = expectation_propagation(hyperparameters, scaled, failed, sites, tuning)
        if remaining:
            theta = yield from minimise(loss_at(sites), theta, LBFGS_STEPS, tuning.lbfgs_tolerance)
    process = exact_posterior(hyperparameters, scaled, sites.shifts / sites.precisions, 1 / sites.precisions)

    def risk(recipes: Recipes) -> Floats:
        posterior = process.posterior(encode(recipes))
        return np.asarray(ndtr(posterior.mean / np.sqrt(1 + posterior.variance)))

    return risk


def expectation_propagation(
    hyperparameters: Hyperparameters, points: Floats, failed: Flags, sites: Sites, tuning: Tuning
) -> Sites:
    """Damped parallel updates of the sites. A run's cavity distribution is its leave-one-out posterior."""
    signs = np.where(failed, 1.0, -1.0)
    precisions, shifts, rate = sites
    prior_mishaps, prior_runs = tuning.mishap_prior
    for _ in range(SWEEPS):
        mean, variance = exact_posterior(hyperparameters, points, shifts / precisions, 1 / precisions).leave_one_out
        scale = np.sqrt(1 + variance)
        z = np.maximum(signs * mean / scale, -30)
        # The mean and variance of cavity × likelihood follow from the derivatives of the log of its integral.
        mishaps = failed * rate / (1 - rate)
        ratio = np.exp(-z * z / 2) / np.sqrt(2 * np.pi) / (ndtr(z) + mishaps)
        slope = signs * ratio / scale
        curvature = np.maximum(ratio * (z + ratio), 0) / scale**2
        new_precisions = np.maximum(curvature / np.maximum(1 - curvature * variance, 1e-6), LEAST_PRECISION)
        new_shifts = new_precisions * (mean + variance * slope) + slope
        precisions = precisions + DAMPING * (new_precisions - precisions)
        shifts = shifts + DAMPING * (new_shifts - shifts)
        by_mishap = mishaps * ndtr(-z) / (ndtr(z) + mishaps) * (1 - rate)
        rate = (prior_mishaps + by_mishap.sum()) / (prior_runs + by_mishap.sum() + (~failed).sum())
    return Sites(precisions, shifts, float(rate))
