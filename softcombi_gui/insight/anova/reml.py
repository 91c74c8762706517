"""The variances between whole plots, by restricted maximum likelihood (REML) on Henderson's mixed-model equations.

The stratum with most plots is absorbed: its block of the equations is diagonal. So the cost is linear in the number of
those plots, and cubic only in the coefficients and the other plots.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.insight.anova.groups import centred, group_sums, indicators

LARGEST_RATIO = 1e8  # of a variance between whole plots to that within them


class Solution(NamedTuple):
    """The equations at given variance ratios. W is the inverse covariance of the absorbed stratum alone.

    The plots come in the order of `MixedModelEquations.stratum_of`.
    """

    root: Floats  # the lower Cholesky factor of the equations
    log_determinant: float  # of the covariance and of the coefficients' information, together
    diagonal: Floats  # (plots): each plot's indicator times itself, under W
    with_others: Floats  # (plots, plots not absorbed): the same for pairs
    whitened: Floats  # (equations, plots): each plot's right-hand side, solved by `root`
    whitened_residuals: Floats  # (equations): the same for the residuals
    with_residuals: Floats  # (plots): each plot's indicator times the residuals, under the REML projection
    squares: float  # the generalised residual sum of squares


class MixedModelEquations:
    """`basis` is an orthonormal basis of the model matrix, and `residuals` are those of ordinary least squares.

    Each of the `strata`, of which there is at least one, numbers each result's plot from 0.
    """

    def __init__(self, basis: Floats, residuals: Floats, strata: Sequence[Ints]) -> None:
        self._dof = len(basis) - basis.shape[1]
        self._ordinary_squares = float(residuals @ residuals)
        self._stratum_count = len(strata)
        self.absorbed = int(np.argmax([plots.max() for plots in strata]))
        others = {number: indicators(plots) for number, plots in enumerate(strata) if number != self.absorbed}
        # For each column of the equations, its stratum; -1 for a coefficient.
        self._column_strata = np.repeat([-1, *others], [part.shape[1] for part in (basis, *others.values())])
        self._is_plot = self._column_strata >= 0
        columns = np.column_stack([basis, *others.values(), residuals])
        plots = strata[self.absorbed]
        self._counts = np.bincount(plots)
        self._sums = group_sums(columns, plots)
        deviations = centred(columns, plots)
        self._within = deviations.T @ deviations
        # For each plot, its stratum. The absorbed plots come first.
        self.stratum_of = np.append(np.full(len(self._counts), self.absorbed), self._column_strata[self._is_plot])

    def solve(self, ratios: Floats) -> Solution:
        """`ratios` has each stratum's variance over that within plots."""
        is_plot = self._is_plot
        inflations = 1 + ratios[self.absorbed] * self._counts
        # Cross-products under W: of the absorbed plots with the columns, and of the columns with each other.
        sums = self._sums / inflations[:, None]
        products = self._within + sums.T @ (self._sums / self._counts[:, None])
        scales = np.where(is_plot, np.sqrt(ratios[self._column_strata]), 1)
        root = linalg.cholesky(products[:-1, :-1] * np.outer(scales, scales) + np.diag(is_plot), lower=True)

        # The rows are the absorbed plots, the other plots and the residuals.
        rows = np.vstack([sums, products[np.append(is_plot, True)]])
        whitened = linalg.solve_triangular(root, (rows[:, :-1] * scales).T, lower=True)
        with_residuals = rows[:, -1] - whitened[:, -1] @ whitened
        return Solution(
            root=root,
            log_determinant=float(np.log(inflations).sum() + 2 * np.log(root.diagonal()).sum()),
            diagonal=np.append(self._counts / inflations, products.diagonal()[:-1][is_plot]),
            with_others=rows[:-1, :-1][:, is_plot],
            whitened=whitened[:, :-1],
            whitened_residuals=whitened[:, -1],
            with_residuals=with_residuals[:-1],
            squares=max(float(with_residuals[-1]), 1e-14 * self._ordinary_squares),
        )

    def deviance(self, logs: Floats) -> tuple[float, Floats]:
        """-2 times the profiled restricted log-likelihood, and its gradient, at each stratum's log(1 + ratio)."""
        found = self.solve(np.expm1(logs))
        slopes = found.diagonal - (found.whitened**2).sum(axis=0) - self._dof * found.with_residuals**2 / found.squares
        deviance = self._dof * np.log(found.squares / self._ordinary_squares) + found.log_determinant
        return float(deviance), np.exp(logs) * np.bincount(self.stratum_of, slopes)

    def estimated_ratios(self) -> Floats:
        start = np.full(self._stratum_count, 0.5)
        bounds = [(0, np.log(LARGEST_RATIO))] * self._stratum_count
        found = optimize.minimize(self.deviance, start, jac=True, bounds=bounds, options={"ftol": 1e-14, "gtol": 1e-9})
        return np.asarray(np.expm1(found.x))

    def expected_information(self, ratios: Floats, found: Solution) -> Floats:
        """Of the log variance, and of each stratum's log(1 + ratio)."""
        scaled = np.equal.outer(np.arange(len(ratios)), self.stratum_of) * (1 + ratios[:, None])
        explained = (found.whitened**2).sum(axis=0)
        traces = scaled @ (found.diagonal - explained)

        # The sums of the squared elements of the plots' projected cross-products, for each pair of strata.
        count = len(self._counts)
        projected = found.with_others - found.whitened.T @ found.whitened[:, count:]
        among = scaled @ projected**2 @ scaled[:, count:].T
        among[:, self.absorbed] = among[self.absorbed]
        # The absorbed plots' own block is a diagonal less a low rank, and is never formed.
        diagonal = found.diagonal[:count]
        low_rank = found.whitened[:, :count] @ found.whitened[:, :count].T
        own = diagonal @ diagonal - 2 * diagonal @ explained[:count] + (low_rank**2).sum()
        among[self.absorbed, self.absorbed] = own * (1 + ratios[self.absorbed]) ** 2
        return np.block([[self._dof, traces], [traces[:, None], among]]) / 2
