"""The rows of an ANOVA below its terms: the residual, split into whole-plot errors, lack of fit and pure error."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.insight.anova.groups import centred, indicators
from softcombi_gui.insight.anova.linear_model import ROUNDING, WaldTest, f_test
from softcombi_gui.insight.regression import LeastSquares


class AnovaRow(NamedTuple):
    """A row of an ANOVA table."""

    name: str
    dof: int
    squares: float
    test: WaldTest = WaldTest()
    note: str = ""

    @property
    def mean_square(self) -> float:
        return self.squares / self.dof if self.dof else np.nan


def error_sources(matrix: Floats, values: Floats, strata: Mapping[str, Ints]) -> list[AnovaRow]:
    """Each stratum's error, given the terms and the larger plots, and then the residual within the plots."""
    basis = np.linalg.qr(matrix)[0]
    sources = []
    left = _residual("Residual", LeastSquares(basis), values)
    groupings = list(strata.values())
    for number, (name, plots) in enumerate(strata.items()):
        within = _within("Residual", values, plots, np.hstack([basis, *map(indicators, groupings[:number])]))
        note = f"Between the {plots.max() + 1} groups that shared {name}"
        sources.append(_difference(f"Whole-plot error ({name})", left, within)._replace(note=note))
        left = within
    return [*sources, left]


def lack_of_fit(residual: AnovaRow, values: Floats, repeats: Ints, groupings: list[Ints]) -> list[AnovaRow]:
    """Lack of fit and pure error, or nothing if either has no degrees of freedom.

    Pure error is the scatter among `repeats` of one recipe that the `groupings`, blocks and whole plots, leave.
    """
    repeated = np.bincount(repeats)[repeats] > 1  # the others say nothing of it
    terms = np.hstack([np.empty((repeated.sum(), 0)), *(indicators(groups[repeated]) for groups in groupings)])
    pure = _within("Pure error", values[repeated], repeats[repeated], terms)
    lack = _difference("Lack of fit", residual, pure)
    if pure.dof < 1 or lack.dof < 1:
        return []
    if pure.squares > ROUNDING * (values @ values):
        lack = lack._replace(test=f_test(lack.mean_square / pure.mean_square, lack.dof, pure.dof))
    return [lack, pure]


def _within(name: str, values: Floats, groups: Ints, terms: Floats) -> AnovaRow:
    """The residual of a model with these terms and a mean for each group. Centring saves a column for each group."""
    model = LeastSquares(np.empty((len(values), 0))).plus(centred(terms, groups))
    squares = _residual(name, model, centred(values[:, None], groups)[:, 0]).squares
    is_rounding = squares <= ROUNDING * (values @ values)
    return AnovaRow(name, model.residual_dof - len(np.unique(groups)), 0.0 if is_rounding else squares)


def _residual(name: str, model: LeastSquares, values: Floats) -> AnovaRow:
    squares = float((model.residuals(values) ** 2).sum())
    return AnovaRow(name, model.residual_dof, squares if squares > ROUNDING * (values @ values) else 0.0)


def _difference(name: str, whole: AnovaRow, part: AnovaRow) -> AnovaRow:
    return AnovaRow(name, whole.dof - part.dof, max(whole.squares - part.squares, 0.0))
