"""The restricted likelihood against its definition, with the whole covariance matrix."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from softcombi_gui.insight.anova.groups import indicators
from softcombi_gui.insight.anova.reml import MixedModelEquations


@pytest.mark.parametrize("logs", [(0.3, 1.2, 0.1), (0, 2.5, 0.7), (1, 0, 0)])
def test_three_crossed_strata(logs):
    rng = np.random.default_rng(0)
    basis = np.linalg.qr(np.column_stack([np.ones(50), rng.random((50, 3))]))[0]
    values = rng.standard_normal(50)
    residuals = values - basis @ (basis.T @ values)
    groups = [rng.permutation(50) % count for count in (4, 15, 7)]
    strata = [indicators(plots) for plots in groups]

    def by_definition(logs):
        covariance = np.eye(50) + sum(np.expm1(log) * plots @ plots.T for log, plots in zip(logs, strata, strict=True))
        precision = np.linalg.inv(covariance)
        information = basis.T @ precision @ basis
        rest = values - basis @ np.linalg.solve(information, basis.T @ precision @ values)
        determinants = np.linalg.slogdet(covariance)[1] + np.linalg.slogdet(information)[1]
        return 46 * np.log(rest @ precision @ rest / (residuals @ residuals)) + determinants

    equations = MixedModelEquations(basis, residuals, groups)
    deviance, gradient = equations.deviance(np.array(logs, float))
    assert deviance == pytest.approx(by_definition(logs))
    assert gradient == pytest.approx(approx_fprime(np.array(logs, float), by_definition, 1e-7), abs=1e-3)

    ratios = np.expm1(np.array(logs, float))
    covariance = np.eye(50) + sum(ratio * plots @ plots.T for ratio, plots in zip(ratios, strata, strict=True))
    precision = np.linalg.inv(covariance)
    projection = precision - precision @ basis @ np.linalg.solve(basis.T @ precision @ basis, basis.T @ precision)
    slopes = [covariance, *((1 + ratio) * plots @ plots.T for ratio, plots in zip(ratios, strata, strict=True))]
    expected = [[np.trace(projection @ one @ projection @ other) / 2 for one in slopes] for other in slopes]
    assert equations.expected_information(ratios, equations.solve(ratios)) == pytest.approx(np.array(expected))
