"""A made-up kinetic model of n-paraffins on a bifunctional catalyst: linear ⇌ monobranched ⇌ dibranched → cracked."""

from typing import Literal, TypeAlias

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.rehearsal.equations import Columns

Paraffin: TypeAlias = Literal["pentane", "hexane", "heptane", "octane"]

# Longer chains adsorb more strongly, branch faster, have more isomers and crack more easily. The figures are
# adsorption (1/bar), branching (1/h), mono : linear and di : mono at equilibrium, and cracking relative to branching.
_PARAFFINS = {
    "pentane": (0.3, 0.5, 2.4, 0.02, 0.005),
    "hexane": (0.5, 1.0, 3.0, 0.55, 0.02),
    "heptane": (0.8, 1.7, 3.6, 0.9, 0.08),
    "octane": (1.2, 2.6, 4.2, 1.2, 0.13),
}
_GAS_CONSTANT = 8.314e-3  # kJ/(mol K)
_REFERENCE = 523.0  # K


def isomerisation(recipes: Columns, paraffin: Paraffin = "octane") -> dict[str, Floats]:
    """Conversion and yields at the outlet of a plug-flow reactor."""
    rates = rate_matrix(recipes, paraffin) * np.asarray(recipes["Contact time"])[:, None, None]
    # A chain's matrix is similar to a symmetric one, whose exponential is quick and stable for a whole population.
    upper = np.diagonal(rates, 1, 1, 2)
    lower = np.diagonal(rates, -1, 1, 2)
    scale = np.cumprod(np.column_stack([np.ones(len(rates)), np.sqrt(lower / upper)]), axis=1)
    symmetric = rates * scale[:, None, :] / scale[:, :, None]
    sound = np.isfinite(symmetric).all(axis=(1, 2))  # an edited design may ask for no hydrogen at all
    values, vectors = np.linalg.eigh(np.where(sound[:, None, None], symmetric, 0))
    values[~sound] = np.nan
    linear, mono, di = 100 * (scale * np.einsum("nik,nk,nk->ni", vectors, np.exp(values), vectors[:, 0])).T
    return {"Conversion": 100 - linear, "Monobranched": mono, "Dibranched": di}


def rate_matrix(recipes: Columns, paraffin: Paraffin) -> Floats:
    """(recipes, 3, 3): the rate of change, per hour, of the linear, mono- and dibranched fractions with each."""
    adsorption, branching, mono_ratio, di_ratio, cracking = _PARAFFINS[paraffin]
    feed = recipes["Paraffin pressure"]
    hydrogen = recipes["Hydrogen pressure"]
    warmth = (1 / _REFERENCE - 1 / recipes["Temperature"]) / _GAS_CONSTANT
    # Hydrogen suppresses the alkenes that isomerise, but keeps coke off the acid sites.
    uncoked = 1 / (1 + 25 * (feed / hydrogen) ** 2 * np.exp(60 * warmth))
    first = branching * np.exp(135 * warmth) * uncoked * (12 / hydrogen) * adsorption / (1 + adsorption * feed)
    second = 0.45 * first * np.exp(25 * warmth) * min(di_ratio, 1)
    first_back = first / (mono_ratio * np.exp(-6 * warmth))
    second_back = second / (di_ratio * np.exp(-8 * warmth))
    scission = cracking * first * np.exp(45 * warmth) * (12 / hydrogen) ** 0.7
    on_metal = 0.006 * np.exp(70 * warmth) * (hydrogen / 12) ** 2 / np.sqrt(feed)
    rates = np.zeros((len(first), 3, 3))
    rates[:, 1, 0] = first
    rates[:, 0, 1] = first_back
    rates[:, 2, 1] = second
    rates[:, 1, 2] = second_back
    cracked = on_metal[:, None] + np.outer(scission, [0, 0.15, 1])
    rates[:, range(3), range(3)] = -rates.sum(axis=1) - cracked
    return rates
