"""A linear model on a plain matrix, with random effects for whole plots.

Variance components are estimated by REML, coefficients by generalised least squares, and denominator degrees of freedom
by Satterthwaite's approximation (Fai and Cornelius, 1996). With no whole plots this is ordinary least squares, and with
balanced ones it is the textbook's split-plot analysis. By Woodbury's identity, no (results, results) matrix is needed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, special

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.insight.anova.reml import variance_ratios

ROUNDING = 1e-20  # a sum of squares below this share of that of the values is rounding error


class WaldTest(NamedTuple):
    """An F test. It is all NaN where no degrees of freedom are left for its error."""

    f: float = np.nan
    error_dof: float = np.nan
    p: float = np.nan


def f_test(f: float, dof: float, error_dof: float) -> WaldTest:
    return WaldTest(f, error_dof, float(special.fdtrc(dof, error_dof, f)))


def indicators(groups: Ints) -> Floats:
    """(results, groups): 1 where a result is in a group."""
    return np.equal.outer(groups, np.unique(groups)).astype(float)


class LinearModel:
    """`matrix` (results, columns) has full column rank. Each of the `strata` gives each result's whole plot."""

    def __init__(self, matrix: Floats, values: Floats, strata: Sequence[Ints] = ()) -> None:
        basis, triangle = np.linalg.qr(matrix)
        inverse = linalg.solve_triangular(triangle, np.eye(len(triangle)))
        self.residual_dof = len(values) - matrix.shape[1]
        self.leverages: Floats = (basis**2).sum(axis=1)
        self.ordinary_residuals: Floats = values - basis @ (basis.T @ values)
        self.is_exact = bool(self.ordinary_residuals @ self.ordinary_residuals <= ROUNDING * (values @ values))
        self._ordinary = inverse @ (basis.T @ values)
        self._ordinary_covariance = inverse @ inverse.T

        blocks = [indicators(groups) for groups in strata]
        plots = np.hstack([np.empty((len(values), 0)), *blocks])
        stratum_of = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
        self._in_stratum = np.equal.outer(np.arange(len(blocks)), stratum_of)
        explained = basis.T @ plots
        gram = plots.T @ plots - explained.T @ explained
        plot_residuals = plots.T @ self.ordinary_residuals
        self.ratios = np.zeros(len(blocks))  # of each stratum's variance to `variance`
        if blocks and not self.is_exact:
            self.ratios = variance_ratios(basis, self.ordinary_residuals, blocks)

        ratios = self.ratios[stratum_of]
        shrinkage = np.linalg.inv(np.eye(len(ratios)) + ratios[:, None] * gram)
        plot_effects = shrinkage @ (ratios * plot_residuals)
        loadings = inverse @ explained
        self._sensitivities = loadings @ shrinkage
        self.coefficients: Floats = self._ordinary - loadings @ plot_effects
        self.unscaled_covariance: Floats = self._ordinary_covariance + (self._sensitivities * ratios) @ loadings.T
        squares = self.ordinary_residuals @ self.ordinary_residuals - plot_residuals @ plot_effects
        self.variance = np.nan if self.is_exact else float(squares / self.residual_dof)
        self._information = self._expected_information(gram @ shrinkage)
        self._inverse_information = np.linalg.pinv(self._information, 1e-13, hermitian=True)

    def sum_of_squares(self, contrasts: Floats) -> float:
        """What the residual sum of squares gains if these (contrasts, columns) of the coefficients must be 0."""
        estimates = contrasts @ self._ordinary
        return float(estimates @ np.linalg.solve(contrasts @ self._ordinary_covariance @ contrasts.T, estimates))

    def test(self, contrasts: Floats) -> WaldTest:
        """The test that these (contrasts, columns) of the coefficients are all 0."""
        variances, axes = np.linalg.eigh(contrasts @ self.unscaled_covariance @ contrasts.T)
        independent = axes.T @ contrasts
        dofs = self.error_dofs(independent)
        if np.isnan(dofs).any():
            return WaldTest()
        f = np.mean((independent @ self.coefficients) ** 2 / variances) / self.variance
        dof = dofs.min()
        if dof > 2 + 1e-9:
            expected = np.mean(dofs / (dofs - 2))
            dof = 2 * expected / (expected - 1)
        return f_test(float(f), len(contrasts), round(float(dof), 6))

    def error_dofs(self, contrasts: Floats) -> Floats:
        """Satterthwaite's degrees of freedom for each contrast; NaN where the results say nothing of its error."""
        if self.is_exact:
            return np.full(len(contrasts), np.nan)
        variances = ((contrasts @ self.unscaled_covariance) * contrasts).sum(axis=1)
        by_ratio = (contrasts @ self._sensitivities) ** 2 @ self._in_stratum.T * (1 + self.ratios)
        gradients = np.column_stack([variances, by_ratio]) / variances[:, None]
        solved = gradients @ self._inverse_information
        is_estimable = np.abs(solved @ self._information - gradients).max(axis=1) < 1e-5
        dofs = 2 / np.where(is_estimable, (solved * gradients).sum(axis=1), np.nan)
        return np.asarray(np.minimum(dofs, self.residual_dof))

    def _expected_information(self, projected: Floats) -> Floats:
        """Of the log variance, and of each stratum's log(1 + ratio)."""
        scaled = self._in_stratum * (1 + self.ratios[:, None])
        traces = scaled @ np.diag(projected)
        among = scaled @ projected**2 @ scaled.T
        return np.block([[self.residual_dof, traces], [traces[:, None], among]]) / 2
