"""Expected improvement in closed form, for normal variables. All arguments broadcast."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from softcombi_gui.arrays import Floats

TAIL = -8.0  # below this z a slower tail takes over, which does not underflow and so still guides a search


def expected_improvement(mean: Floats, sd: Floats) -> Floats:
    """The mean of max(0, x)."""
    probability, excess = _exceedance(mean, sd)
    return probability * excess


def improvement_towards_target(miss: Floats, sd: Floats, incumbent_miss: Floats) -> Floats:
    """The mean of max(0, incumbent_miss - |x|), where x has the mean `miss`."""
    centre = -np.abs(miss)
    # The triangle is a sum of three ramps. Where it is narrow they cancel, and its area times the density serves.
    ramps = (
        expected_improvement(centre + incumbent_miss, sd)
        - 2 * expected_improvement(centre, sd)
        + expected_improvement(centre - incumbent_miss, sd)
    )
    z = np.fmax(centre / sd, -1e6)
    near = np.maximum(z, TAIL)
    density = np.exp(-near * near / 2) / np.sqrt(2 * np.pi) / sd / (1 + near - z) ** 2
    is_narrow = (incumbent_miss < 0.01 * sd) | (centre + incumbent_miss < TAIL * sd)
    return np.where(is_narrow, np.minimum(incumbent_miss, sd) ** 2 * density, ramps)


def improvement_of_least(means: Sequence[Floats], sds: Sequence[Floats], incumbent: Floats) -> Floats:
    """About the mean of max(0, least ** k - incumbent ** k), for the least of k independent variables.

    All must exceed the incumbent. Their excesses are then taken as exponential, so that the rates add.
    """
    probability = np.ones(1)
    rate = np.zeros(1)
    for mean, sd in zip(means, sds, strict=True):
        chance, excess = _exceedance(mean - incumbent, sd)
        probability = probability * chance
        rate = rate + 1 / excess
    return np.asarray(probability * ((incumbent + 1 / rate) ** len(means) - incumbent ** len(means)))


def _exceedance(mean: Floats, sd: Floats) -> tuple[Floats, Floats]:
    """The probability that x > 0, and the mean of x given that."""
    z = np.fmax(mean / sd, -1e6)
    near = np.maximum(z, TAIL)
    probability = ndtr(near)
    excess = sd * (np.exp(-near * near / 2) / np.sqrt(2 * np.pi) / probability + near)
    return probability / (1 + near - z) ** 2, excess
