"""Nested least-squares models: the partial F test and the t test of a term, given the terms already included."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.insight.ingredients import shares

MIN_RESIDUAL_DOF = 4  # degrees of freedom that a test needs


class Slope(NamedTuple):
    """A regression coefficient with its uncertainty."""

    value: float
    margin: float  # half of its 90% interval
    p_value: float  # two-sided


NO_SLOPE = Slope(0.0, np.nan, 1.0)


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """A linear model, held as an orthonormal `basis` (observations, terms) of its design matrix."""

    basis: Floats

    @classmethod
    def mean(cls, count: int) -> "LeastSquares":
        """The model with only an intercept."""
        return cls(np.full((count, 1), 1 / np.sqrt(max(count, 1))))

    @property
    def residual_dof(self) -> int:
        return int(self.basis.shape[0] - self.basis.shape[1])

    def residuals(self, values: Floats) -> Floats:
        return np.asarray(values - self.basis @ (self.basis.T @ values))

    def orthogonalised(self, terms: Floats) -> Floats:
        """An orthonormal basis of the part of `terms` that is orthogonal to this model."""
        residuals = self.residuals(terms)
        eigenvalues, eigenvectors = np.linalg.eigh(residuals.T @ residuals)
        return np.asarray(residuals @ (eigenvectors[:, eigenvalues > 1e-7] / np.sqrt(eigenvalues[eigenvalues > 1e-7])))

    def plus(self, terms: Floats) -> "LeastSquares":
        return LeastSquares(np.hstack([self.basis, self.orthogonalised(terms)]))

    def f_test(self, terms: Floats, values: Floats) -> float:
        """The p-value of the F test that the terms explain nothing more."""
        basis = self.orthogonalised(terms)
        residuals = self.residuals(values)
        added = basis.shape[1]
        residual_dof = self.residual_dof - basis.shape[1]
        if not added or residual_dof < MIN_RESIDUAL_DOF or residuals @ residuals < 1e-12 * (values @ values):
            return 1.0
        explained = ((basis.T @ residuals) ** 2).sum()
        variance = max((residuals @ residuals - explained) / residual_dof, 1e-300)
        return float(special.fdtrc(added, residual_dof, explained / added / variance))

    def t_test(self, term: Floats, values: Floats) -> Slope:
        """The t test of one more term, with the larger of the ordinary and the HC2 heteroscedasticity-robust error."""
        term = self.residuals(term)
        residuals = self.residuals(values)
        residual_dof = self.residual_dof - 1
        size = term @ term
        if (
            size < 1e-7
            or residual_dof < MIN_RESIDUAL_DOF
            or residuals @ residuals <= 1e-12 * np.var(values) * len(values)
        ):
            return NO_SLOPE
        value = float(term @ residuals / size)
        squares = (residuals - value * term) ** 2
        unleveraged = np.maximum(1 - (self.basis**2).sum(axis=1) - term**2 / size, 0.05)
        error = np.sqrt(max(squares.sum() / residual_dof / size, term**2 @ (squares / unleveraged) / size**2, 1e-300))
        return Slope(
            value, error * special.stdtrit(residual_dof, 0.95), 2 * special.stdtr(residual_dof, -abs(value) / error)
        )


def factor_terms(space: Space, recipes: Recipes) -> list[Floats]:
    """For each factor, the columns that describe it: its options, or its presence and a parabola in its value."""
    present = space.present(recipes)
    values = shares(space, recipes)
    return [
        (recipes[:, [column]] == np.arange(space.high[column] + 1)).astype(float)
        if space.is_choice[column]
        else np.column_stack([present[:, column], values[:, column], values[:, column] ** 2])
        for column in range(space.width)
    ]


def normal_scores(values: Floats) -> Floats:
    """Rank-based inverse normal scores, so that no wild value decides a test. Ties stay tied."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(special.ndtri((np.cumsum(counts) - counts / 2) / len(values))[which])


def robust_scores(values: Floats) -> Floats:
    """Winsorised values mixed with their ranks. Ranks alone would blow up the noise among near-equal results."""
    winsorised = winsorised_values(values)
    winsorised = winsorised / (np.abs(winsorised).max() or 1)  # or its squares could overflow
    return np.asarray(normal_scores(values) / 2 + (winsorised - winsorised.mean()) / (winsorised.std() or 1))


def winsorised_values(values: Floats) -> Floats:
    """The outer 3% at each end, and at least one value, moved in to the next."""
    ordered = np.sort(values)
    outer = min(max(round(0.03 * len(values)), 1), (len(values) - 1) // 2)
    return np.clip(values, ordered[outer], ordered[-1 - outer])
