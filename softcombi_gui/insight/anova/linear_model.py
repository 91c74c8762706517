"""A linear model on a plain matrix, with random effects for whole plots.

Variance components are estimated by REML, coefficients by generalised least squares, and denominator degrees of freedom
by Satterthwaite's approximation (Fai and Cornelius, 1996). With no whole plots this is ordinary least squares, and with
balanced ones it is the textbook's split-plot analysis.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, special

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.insight.anova.reml import MixedModelEquations

ROUNDING = 1e-20  # a sum of squares below this share of that of the values is rounding error


class WaldTest(NamedTuple):
    """An F test. It is all NaN where no degrees of freedom are left for its error."""

    f: float = np.nan
    error_dof: float = np.nan
    p: float = np.nan


def f_test(f: float, dof: float, error_dof: float) -> WaldTest:
    return WaldTest(f, error_dof, float(special.fdtrc(dof, error_dof, f)))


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

        # With no whole plots, one that holds every result and has no variance stands in.
        equations = MixedModelEquations(basis, self.ordinary_residuals, strata or [np.zeros(len(values), np.int64)])
        ratios = equations.estimated_ratios() if strata and not self.is_exact else np.zeros(len(strata) or 1)
        found = equations.solve(ratios)
        self.ratios = ratios[: len(strata)]  # of each stratum's variance to `variance`
        self._in_stratum = np.equal.outer(np.arange(len(strata)), equations.stratum_of)

        # From a whitened right-hand side to the coefficients.
        leading = np.eye(len(found.root), len(inverse))
        to_coefficients = inverse @ linalg.solve_triangular(found.root, leading, lower=True).T
        self.coefficients: Floats = self._ordinary + to_coefficients @ found.whitened_residuals
        self.unscaled_covariance: Floats = to_coefficients @ to_coefficients.T
        self._sensitivities = to_coefficients @ found.whitened
        self.variance = np.nan if self.is_exact else found.squares / self.residual_dof
        size = len(strata) + 1
        self._information = equations.expected_information(ratios, found)[:size, :size]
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
