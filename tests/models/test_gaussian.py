import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, RationalQuadratic
from sklearn.model_selection import cross_val_score

from softcombi_gui.jobs import drain
from softcombi_gui.models.estimators.gaussian_process import GaussianProcessEstimator
from softcombi_gui.models.gp.covariance import KernelStructure, KernelTerm, LengthscalePrior
from softcombi_gui.models.gp.lbfgs import minimise
from softcombi_gui.models.gp.marginal_likelihood import NegativeLogPosterior
from softcombi_gui.models.gp.process import fit_gaussian_process
from softcombi_gui.tuning import TUNING


def data(rows, noise=0.05):
    rng = np.random.default_rng(0)
    points = rng.random((rows, 3))
    return points, np.sin(5 * points[:, 0]) + points[:, 1] ** 2 + rng.normal(0, noise, rows)


def fitted(points, values, tuning=TUNING):
    return drain(
        fit_gaussian_process(KernelStructure.plain(3), points, values, values, np.random.default_rng(0), tuning=tuning)
    )


def test_the_posterior_is_scikit_learns_for_the_same_hyperparameters():
    points, values = data(50)
    ours = fitted(points[:40], values[:40])
    covariance, latent = ours.hyperparameters.covariance, ours.warp.latent(values)
    kernel = covariance.output_variances[0] * RationalQuadratic(0.5, alpha=2) + ConstantKernel(
        covariance.constant_variance + covariance.output_variances[1]
    )

    def theirs(known, asked):
        model = GaussianProcessRegressor(kernel, alpha=ours.noise_variance, optimizer=None)
        return model.fit(points[known] * covariance.inverse_lengthscales, latent[known]).predict(
            points[asked] * covariance.inverse_lengthscales, return_cov=True
        )

    posterior, (mean, joint) = ours.posterior(points[40:]), theirs(slice(40), slice(40, 50))
    np.testing.assert_allclose(posterior.mean, mean, atol=1e-7)
    np.testing.assert_allclose(posterior.variance, joint.diagonal(), atol=1e-7)
    np.testing.assert_allclose(ours.covariance(posterior, posterior), joint, atol=1e-7)
    mean, joint = theirs(slice(1, 40), slice(1))
    assert [part[0] for part in ours.leave_one_out] == pytest.approx([mean.item(), joint.item() + ours.noise_variance])


def test_the_gradient_matches_finite_differences_and_the_optimum_scipys():
    rng = np.random.default_rng(1)
    groups = tuple(LengthscalePrior(term, 0.3, 1, 1) for term in KernelTerm)
    structure = KernelStructure.of(groups, [[1, 2, 1], [1, 1], [1]])
    points = rng.random((30, 7))
    loss = NegativeLogPosterior(
        structure, points, np.exp(points[:, 0] + points[:, 3] * points[:, 4]) + rng.normal(0, 0.1, 30)
    )
    theta = rng.normal(0, 0.5, loss.size)
    np.testing.assert_allclose(loss(theta)[1], approx_fprime(theta, lambda at: loss(at)[0], 1e-6), atol=1e-3)
    best = minimize(loss, np.zeros(loss.size), jac=True, method="L-BFGS-B").fun
    assert loss(drain(minimise(loss, np.zeros(loss.size), TUNING.lbfgs_steps, TUNING.lbfgs_tolerance)))[
        0
    ] == pytest.approx(best, abs=0.5)


def test_the_sparse_form_agrees_with_the_exact_one():
    points, values = data(420)
    exact = fitted(points[:400], values[:400])
    sparse = fitted(points[:400], values[:400], replace(TUNING, max_exact_rows=150))
    assert len(sparse.inducing_points) == 150
    np.testing.assert_allclose(sparse.posterior(points[400:]).mean, exact.posterior(points[400:]).mean, atol=0.03)
    np.testing.assert_allclose(sparse.leave_one_out[0], exact.leave_one_out[0], atol=0.1)
    np.testing.assert_allclose(sparse.mean(points), sparse.posterior(points).mean)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(sparse)).held_out(), sparse.leave_one_out)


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
