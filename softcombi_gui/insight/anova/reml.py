"""The variances between whole plots, by restricted maximum likelihood (REML).

The stratum with most plots is absorbed: its block of Henderson's mixed-model equations is diagonal. So the cost of a
step is linear in the number of those plots, and cubic only in the coefficients and the other plots.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, optimize

from softcombi_gui.arrays import Floats

LARGEST_RATIO = 1e8  # of a variance between whole plots to that within them


def variance_ratios(basis: Floats, residuals: Floats, strata: Sequence[Floats]) -> Floats:
    """Each stratum's variance over that within plots. The arguments are as for `RestrictedDeviance`."""
    bounds = [(0, np.log(LARGEST_RATIO))] * len(strata)
    options = {"ftol": 1e-14, "gtol": 1e-9}
    deviance = RestrictedDeviance(basis, residuals, strata)
    found = optimize.minimize(deviance, np.full(len(strata), 0.5), jac=True, bounds=bounds, options=options)
    return np.asarray(np.expm1(found.x))


class RestrictedDeviance:
    """-2 times the profiled restricted log-likelihood, up to a constant.

    `basis` is an orthonormal basis of the model matrix, and `residuals` are those of ordinary least squares. Each of
    the `strata` is (results, plots): 1 where a result is in a plot.
    """

    def __init__(self, basis: Floats, residuals: Floats, strata: Sequence[Floats]) -> None:
        self._dof = len(basis) - basis.shape[1]
        self._absorbed = int(np.argmax([plots.shape[1] for plots in strata]))
        others = {number: plots for number, plots in enumerate(strata) if number != self._absorbed}
        # For each column of the equations, its stratum; -1 for a coefficient.
        self._stratum_of = np.repeat([-1, *others], [part.shape[1] for part in (basis, *others.values())])
        columns = np.column_stack([basis, *others.values(), residuals / np.linalg.norm(residuals)])
        plots = strata[self._absorbed]
        self._counts = plots.sum(axis=0)
        self._sums = plots.T @ columns
        centred = columns - (self._sums / self._counts[:, None])[plots.argmax(axis=1)]
        self._within = centred.T @ centred

    def __call__(self, logs: Floats) -> tuple[float, Floats]:
        """The deviance and its gradient, at each stratum's log(1 + ratio)."""
        ratios = np.expm1(logs)
        is_plot = self._stratum_of >= 0
        inflations = 1 + ratios[self._absorbed] * self._counts
        # Cross-products under the inverse covariance of the absorbed stratum: of its plots, and of the columns.
        sums = self._sums / inflations[:, None]
        products = self._within + sums.T @ (self._sums / self._counts[:, None])
        scales = np.where(is_plot, np.sqrt(ratios[self._stratum_of]), 1)
        root = linalg.cholesky(products[:-1, :-1] * np.outer(scales, scales) + np.diag(is_plot), lower=True)

        # The rows are the absorbed plots, the other plots and the residuals.
        rows = np.vstack([sums, products[np.append(is_plot, True)]])
        whitened = linalg.solve_triangular(root, (rows[:, :-1] * scales).T, lower=True)
        with_residuals = rows[:, -1] - whitened[:, -1] @ whitened
        squares = max(with_residuals[-1], 1e-14)
        diagonal = np.append(self._counts / inflations, products.diagonal()[:-1][is_plot])
        slopes = diagonal - (whitened[:, :-1] ** 2).sum(axis=0) - self._dof * with_residuals[:-1] ** 2 / squares
        strata = np.append(np.full(len(sums), self._absorbed), self._stratum_of[is_plot])
        deviance = self._dof * np.log(squares) + np.log(inflations).sum() + 2 * np.log(root.diagonal()).sum()
        return float(deviance), np.exp(logs) * np.bincount(strata, slopes)
