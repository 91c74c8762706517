import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, RationalQuadratic
from sklearn.model_selection import cross_val_score

from softcombi_gui.jobs import drain
from softcombi_gui.models.estimators.gaussian_process import GaussianProcessEstimator
from softcombi_gui.models.gp import process
from softcombi_gui.models.gp.covariance import Family, Role, Structure
from softcombi_gui.models.gp.lbfgs import descend
from softcombi_gui.models.gp.marginal_likelihood import NegativeLogPosterior
from softcombi_gui.models.gp.process import fit_gaussian_process


def data(rows, noise=0.05):
    rng = np.random.default_rng(0)
    points = rng.random((rows, 3))
    return points, np.sin(5 * points[:, 0]) + points[:, 1] ** 2 + rng.normal(0, noise, rows)


def fitted(points, values):
    return drain(fit_gaussian_process(Structure.plain(3), points, values, values, np.random.default_rng(0)))


def test_the_posterior_is_scikit_learns_for_the_same_hyperparameters():
    points, values = data(50)
    ours = fitted(points[:40], values[:40])
    covariance, latent = ours.setting.covariance, ours.warp.latent(values)
    kernel = covariance.heights[0] * RationalQuadratic(0.5, alpha=2) + ConstantKernel(
        covariance.level + covariance.heights[1]
    )

    def theirs(known, asked):
        model = GaussianProcessRegressor(kernel, alpha=ours.noise, optimizer=None)
        return model.fit(points[known] * covariance.scales, latent[known]).predict(
            points[asked] * covariance.scales, return_cov=True
        )

    view, (mean, joint) = ours.view(points[40:]), theirs(slice(40), slice(40, 50))
    np.testing.assert_allclose(view.mean, mean, atol=1e-7)
    np.testing.assert_allclose(view.variance, joint.diagonal(), atol=1e-7)
    np.testing.assert_allclose(ours.covariance(view, view), joint, atol=1e-7)
    mean, joint = theirs(slice(1, 40), slice(1))
    assert [part[0] for part in ours.left_out] == pytest.approx([mean.item(), joint.item() + ours.noise])


def test_the_gradient_matches_finite_differences_and_the_optimum_scipys():
    rng = np.random.default_rng(1)
    families = tuple(Family(role, 0.3, 1, 1) for role in Role)
    structure = Structure.of(families, [[1, 2, 1], [1, 1], [1]])
    points = rng.random((30, 7))
    evidence = NegativeLogPosterior(
        structure, points, np.exp(points[:, 0] + points[:, 3] * points[:, 4]) + rng.normal(0, 0.1, 30)
    )
    theta = rng.normal(0, 0.5, evidence.size)
    np.testing.assert_allclose(evidence(theta)[1], approx_fprime(theta, lambda at: evidence(at)[0], 1e-6), atol=1e-3)
    best = minimize(evidence, np.zeros(evidence.size), jac=True, method="L-BFGS-B").fun
    assert evidence(drain(descend(evidence, evidence.size)))[0] == pytest.approx(best, abs=0.5)


def test_the_sparse_form_agrees_with_the_exact_one(monkeypatch):
    points, values = data(420)
    exact = fitted(points[:400], values[:400])
    monkeypatch.setattr(process, "MOST_EXACT", 150)
    sparse = fitted(points[:400], values[:400])
    assert len(sparse.support) == 150
    np.testing.assert_allclose(sparse.view(points[400:]).mean, exact.view(points[400:]).mean, atol=0.03)
    np.testing.assert_allclose(sparse.left_out[0], exact.left_out[0], atol=0.1)


def test_the_estimator_learns_the_function_its_noise_and_its_own_ignorance():
    points, values = data(120)
    assert cross_val_score(GaussianProcessEstimator(), 1000 * points, values, cv=3).min() > 0.95
    model = GaussianProcessEstimator().fit(points, values)
    assert model.noise_ == pytest.approx(0.05, rel=0.3)
    near, far = model.predict([[0.5, 0.5, 0.5], [3, 3, 0.5]], return_std=True)[1]
    assert far > 10 * near


def test_equal_values_are_predicted_as_they_are():
    points, _ = data(10)
    assert GaussianProcessEstimator().fit(points, np.full(10, 7.0)).predict(points[:2] + 0.1) == pytest.approx(7)
