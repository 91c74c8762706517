"""The restricted likelihood against its definition, with the whole covariance matrix."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from softcombi_gui.insight.anova.linear_model import indicators
from softcombi_gui.insight.anova.reml import RestrictedDeviance


@pytest.mark.parametrize("logs", [(0.3, 1.2, 0.1), (0, 2.5, 0.7), (1, 0, 0)])
def test_three_crossed_strata(logs):
    rng = np.random.default_rng(0)
    basis = np.linalg.qr(np.column_stack([np.ones(50), rng.random((50, 3))]))[0]
    values = rng.standard_normal(50)
    residuals = values - basis @ (basis.T @ values)
    strata = [indicators(rng.integers(count, size=50)) for count in (4, 15, 7)]

    def by_definition(logs):
        covariance = np.eye(50) + sum(np.expm1(log) * plots @ plots.T for log, plots in zip(logs, strata, strict=True))
        precision = np.linalg.inv(covariance)
        information = basis.T @ precision @ basis
        rest = values - basis @ np.linalg.solve(information, basis.T @ precision @ values)
        determinants = np.linalg.slogdet(covariance)[1] + np.linalg.slogdet(information)[1]
        return 46 * np.log(rest @ precision @ rest / (residuals @ residuals)) + determinants

    deviance, gradient = RestrictedDeviance(basis, residuals, strata)(np.array(logs, float))
    assert deviance == pytest.approx(by_definition(logs))
    assert gradient == pytest.approx(approx_fprime(np.array(logs, float), by_definition, 1e-7), abs=1e-3)
