"""The link: the scale on which a bounded or many-decade response is modelled.

It is the identity, a shifted logarithm towards one bound, or a logit between two. As in Box and Cox (1964), the choice
goes by profile likelihood, here under a Gaussian process with the prior's lengthscales.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.models.gp.covariance import inverse_quadratic

SHIFTS = 10.0 ** -np.arange(1, 9)  # from a bound to its pole, as shares of the furthest value's distance from it
DISTANCE_SCALES = (0.7, 1.5, 3.5)  # of the prior's distances
NOISE_RATIOS = np.logspace(-4, 1, 11)  # noise variance over signal variance
FEWEST_VALUES = 6
MOST_VALUES = 150


@dataclass(frozen=True)
class Link:
    """log(y - low) - log(high - y), without the term of a pole that is infinite; with no pole, the identity."""

    low: float = -np.inf
    high: float = np.inf

    @property
    def is_identity(self) -> bool:
        return self.low == -np.inf and self.high == np.inf

    def __call__(self, values: Floats) -> Floats:
        if self.is_identity:
            return values
        above = np.log(np.maximum(values - self.low, 1e-300)) if self.low > -np.inf else 0
        below = np.log(np.maximum(self.high - values, 1e-300)) if self.high < np.inf else 0
        return np.asarray(above - below)

    def inverse(self, linked: Floats) -> Floats:
        if self.is_identity:
            return linked
        if self.high == np.inf:
            return np.asarray(self.low + np.exp(np.minimum(linked, 700)))
        if self.low == -np.inf:
            return np.asarray(self.high - np.exp(np.minimum(-linked, 700)))
        from scipy.special import expit

        return np.asarray(self.low + (self.high - self.low) * expit(linked))

    def slope(self, values: Floats) -> Floats:
        return np.ones_like(values) if self.is_identity else 1 / (values - self.low) + 1 / (self.high - values)


def choose_link(points: Floats, values: Floats, bounds: tuple[float, float], costs: tuple[float, float]) -> Link:
    """The likeliest link for `values` at (measurements, features) `points`, which are divided by the lengthscales.

    Values that are all of one sign are taken to be bounded by 0. `costs` are for a low and for a high pole: the log
    likelihood that it must gain for each value.
    """
    low = min(bounds[0], values.min()) if np.isfinite(bounds[0]) else 0.0 if values.min() >= 0 else -np.inf
    high = max(bounds[1], values.max()) if np.isfinite(bounds[1]) else 0.0 if values.max() <= 0 else np.inf
    # A value on a bound is censored. Its density would reward a pole without limit.
    inside = np.flatnonzero((low < values) & (values < high))
    if len(np.unique(values[inside])) < FEWEST_VALUES:
        return Link()
    lows = [low - shift for shift in _shifts(values - low)]
    highs = [high + shift for shift in _shifts(high - values)]
    links = [Link(*poles) for poles in product([-np.inf, *lows], [np.inf, *highs])]
    if len(links) == 1:
        return links[0]
    rows = inside[np.unique(np.linspace(0, len(inside) - 1, MOST_VALUES).astype(int))]
    likelihoods = _profile_likelihoods(points[rows], values[rows], links)
    # Each pole also costs one parameter, as in Akaike's criterion.
    penalties = np.isfinite([(link.low, link.high) for link in links]) @ (1 + len(rows) * np.array(costs))
    return links[int(np.argmax(np.nan_to_num(likelihoods - penalties, nan=-np.inf)))]


def _shifts(gaps: Floats) -> list[float]:
    """The shifts to try for a bound, from the values' distances to it. None is much below the least of those."""
    if not np.isfinite(gaps).all():
        return []
    least = gaps[gaps > 0].min() / (1 if (gaps == 0).any() else 10)
    return list(np.unique(np.maximum(gaps.max() * SHIFTS, least))) if least < gaps.max() / 20 else []


def _profile_likelihoods(points: Floats, values: Floats, links: list[Link]) -> Floats:
    """The log likelihood under each link, at the best signal variance, noise and lengthscale of a grid."""
    linked = np.array([link(values) for link in links])
    linked -= linked.mean(axis=1, keepdims=True)
    units = np.abs(linked).max(axis=1, keepdims=True)
    log_jacobians = np.log(np.array([link.slope(values) for link in links]) / units).sum(axis=1)
    best = np.full(len(links), -np.inf)
    for scale in DISTANCE_SCALES:
        eigenvalues, eigenvectors = np.linalg.eigh(inverse_quadratic(scale * points, scale * points) ** 2)
        spectra = np.maximum(eigenvalues, 0)[:, None] + NOISE_RATIOS
        variances = (linked / units @ eigenvectors) ** 2 @ (1 / spectra)
        best = np.maximum(best, -(len(values) * np.log(variances) + np.log(spectra).sum(axis=0)).min(axis=1) / 2)
    return np.asarray(best + log_jacobians)
