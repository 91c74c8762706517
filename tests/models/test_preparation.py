import numpy as np
import pytest
from scipy import integrate, stats
from scipy.special import logit

from softcombi_gui.models.failure import IDENTITY, Sites, expectation_propagation
from softcombi_gui.models.gp.covariance import Covariance, KernelStructure
from softcombi_gui.models.gp.marginal_likelihood import Hyperparameters
from softcombi_gui.models.gp.process import exact_posterior
from softcombi_gui.models.link import Link, choose_link
from softcombi_gui.models.wild_values import gross, screen
from softcombi_gui.tuning import TUNING, Tuning

RNG = np.random.default_rng(0)
POINTS = RNG.random((40, 2))
SMOOTH = np.sin(3 * POINTS[:, 0]) + POINTS[:, 1] + RNG.normal(0, 0.03, 40)


def test_a_link_is_a_logit_with_its_inverse_and_slope():
    values = np.array([1.0, 30, 99])
    assert Link(0, 100)(values) == pytest.approx(logit(values / 100))
    for link in (Link(), Link(low=-1), Link(high=100), Link(0, 100)):
        assert link.inverse(link(values)) == pytest.approx(values)
        assert link.slope(values) == pytest.approx((link(values + 1e-6) - link(values)) / 1e-6, rel=1e-4)


@pytest.mark.parametrize(
    ("values", "bounds", "poles"),
    [
        (50 + 20 * SMOOTH, (0, 100), [False, False]),
        (10 ** (2 * SMOOTH), (-np.inf, np.inf), [True, False]),
        (100 - 10 ** (2 * SMOOTH - 2.2), (-np.inf, 100), [False, True]),
        (np.clip(100 * SMOOTH - 60, 0, 100), (0, 100), [False, False]),
    ],
)
def test_the_link_that_made_the_data_is_found(values, bounds, poles):
    link = choose_link(POINTS, values, bounds, (0, 0))
    assert list(np.isfinite([link.low, link.high])) == poles
    assert np.isfinite(link(values)).all()


def test_honest_results_are_seldom_gross():
    rng = np.random.default_rng(1)
    for count in (4, 8, 24, 96):
        assert np.mean([gross(rng.normal(size=count), TUNING).any() for _ in range(200)]) <= 0.05


def test_gross_values_at_both_ends_are_found():
    assert list(np.flatnonzero(gross(np.array([9999, 9999, -999, *range(12)], float), TUNING))) == [0, 1, 2]


def test_a_result_that_its_replicates_contradict_is_passed_over():
    points = np.vstack([POINTS, POINTS[[0, 0]]]) * 7
    values = np.append(SMOOTH, [SMOOTH[0] + 0.02, SMOOTH[0] + 1.5])
    screened = screen(points, points[:, :0], values, np.zeros(42, bool), 1, TUNING)
    assert list(np.flatnonzero(screened.extra_sds)) == [41]
    assert screened.values[41] == pytest.approx(SMOOTH[0], abs=0.1)
    assert not screened.possible_discoveries.any()


@pytest.mark.parametrize("is_bound", [False, True])
def test_equal_gross_values_confirm_each_other_only_on_a_bound(is_bound):
    points = np.vstack([POINTS, POINTS[0] + 0.01]) * 7
    values = np.array([100, *SMOOTH[1:], 100])
    screened = screen(points, points[:, :0], values, np.full(41, is_bound), 1, TUNING)
    assert list(np.flatnonzero(screened.extra_sds)) == ([] if is_bound else [0, 40])


def test_expectation_propagation_agrees_with_numerical_integration():
    """Five runs of one recipe share one latent value, whose posterior is an integral in one dimension."""
    failed = np.array([True, True, True, True, False])
    covariance = Covariance(KernelStructure.plain(1), np.ones(1), np.array([4.0, 0.0]), 0.0)
    hyperparameters = Hyperparameters(covariance, 0.0, IDENTITY)
    points = np.zeros((5, 1))
    sites = Sites(np.full(5, 1e-7), np.zeros(5), 0.0)
    for _ in range(3):
        sites = expectation_propagation(hyperparameters, points, failed, sites, Tuning(mishap_prior=(0, 10)))
    ours = exact_posterior(hyperparameters, points, sites.shifts / sites.precisions, 1 / sites.precisions)

    def moment(power):
        return integrate.quad(
            lambda f: f**power * stats.norm.pdf(f, 0, 2) * stats.norm.cdf(f) ** 4 * stats.norm.sf(f), -10, 10
        )[0]

    mean = moment(1) / moment(0)
    posterior = ours.posterior(points[:1])
    assert posterior.mean == pytest.approx(mean, abs=0.02)
    assert posterior.variance == pytest.approx(moment(2) / moment(0) - mean**2, rel=0.1)
