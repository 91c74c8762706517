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
    # The outlet is the matrix exponential of the rates. A tridiagonal matrix is similar to a symmetric one, whose
    # eigendecomposition is quick and stable for a whole population.
    upper = np.diagonal(rates, 1, 1, 2)
    lower = np.diagonal(rates, -1, 1, 2)
    scale = np.cumprod(np.column_stack([np.ones(len(rates)), np.sqrt(lower / upper)]), axis=1)
    symmetric = rates * scale[:, None, :] / scale[:, :, None]
    finite = np.isfinite(symmetric).all(axis=(1, 2))  # an edited design may ask for no hydrogen at all
    eigenvalues, eigenvectors = np.linalg.eigh(np.where(finite[:, None, None], symmetric, 0))
    eigenvalues[~finite] = np.nan
    linear, mono, di = (
        100 * (scale * np.einsum("nik,nk,nk->ni", eigenvectors, np.exp(eigenvalues), eigenvectors[:, 0])).T
    )
    return {"Conversion": 100 - linear, "Monobranched": mono, "Dibranched": di}


def rate_matrix(recipes: Columns, paraffin: Paraffin) -> Floats:
    """(recipes, 3, 3): K in dx/dt = K x, per hour, where x is the linear, mono- and dibranched fractions."""
    adsorption, branching, mono_ratio, di_ratio, cracking = _PARAFFINS[paraffin]
    feed = recipes["Paraffin pressure"]
    hydrogen = recipes["Hydrogen pressure"]
    arrhenius = (1 / _REFERENCE - 1 / recipes["Temperature"]) / _GAS_CONSTANT  # times an energy in kJ/mol
    # Hydrogen suppresses the alkenes that isomerise, but keeps coke off the acid sites.
    uncoked = 1 / (1 + 25 * (feed / hydrogen) ** 2 * np.exp(60 * arrhenius))
    to_mono = branching * np.exp(135 * arrhenius) * uncoked * (12 / hydrogen) * adsorption / (1 + adsorption * feed)
    to_di = 0.45 * to_mono * np.exp(25 * arrhenius) * min(di_ratio, 1)
    from_mono = to_mono / (mono_ratio * np.exp(-6 * arrhenius))
    from_di = to_di / (di_ratio * np.exp(-8 * arrhenius))
    cracking_rate = cracking * to_mono * np.exp(45 * arrhenius) * (12 / hydrogen) ** 0.7
    hydrogenolysis = 0.006 * np.exp(70 * arrhenius) * (hydrogen / 12) ** 2 / np.sqrt(feed)
    rates = np.zeros((len(to_mono), 3, 3))
    rates[:, 1, 0] = to_mono
    rates[:, 0, 1] = from_mono
    rates[:, 2, 1] = to_di
    rates[:, 1, 2] = from_di
    cracked = hydrogenolysis[:, None] + np.outer(cracking_rate, [0, 0.15, 1])
    rates[:, range(3), range(3)] = -rates.sum(axis=1) - cracked
    return rates
