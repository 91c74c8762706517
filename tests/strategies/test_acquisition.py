"""The acquisition function against plain Monte Carlo estimates."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, stats

from softcombi_gui.design.space import compile_design
from softcombi_gui.jobs import drain
from softcombi_gui.models.surrogate import fit_surrogate
from softcombi_gui.search.moves import sample
from softcombi_gui.strategies.guided.acquisition import Acquisition
from softcombi_gui.strategies.guided.improvement import (
    expected_improvement,
    improvement_of_least,
    improvement_towards_target,
)
from softcombi_gui.tuning import TUNING
from tests.design.designs import design_of, mixture
from tests.strategies.test_guided import RESPONSES, hill, measured

UNBIASED = replace(TUNING, n_fantasies=4000, fantasy_scale=1.0)
DRAWS = 200_000


@pytest.mark.parametrize(("mean", "sd"), [(0, 1), (2, 0.5), (-3, 2), (-5, 1)])
def test_expected_improvement_is_the_integral(mean, sd):
    expected = integrate.quad(lambda x: x * stats.norm.pdf(x, mean, sd), 0, np.inf)[0]
    assert expected_improvement(np.array(mean), np.array(sd)) == pytest.approx(expected, rel=1e-4)


def test_expected_improvement_still_rises_far_below_the_incumbent():
    assert (np.diff(expected_improvement(-np.logspace(5, 0, 30), np.ones(30))) > 0).all()


@pytest.mark.parametrize(("miss", "sd", "incumbent"), [(0, 1, 0.5), (2, 1, 1), (-3, 4, 0.01), (0.1, 0.01, 1)])
def test_the_improvement_towards_a_target_is_the_integral(miss, sd, incumbent):
    grid = np.linspace(-incumbent, incumbent, 20_001)
    expected = integrate.trapezoid((incumbent - np.abs(grid)) * stats.norm.pdf(grid, miss, sd), grid)
    assert improvement_towards_target(*np.array([miss, sd, incumbent], float)) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("means", [(1.0, 1.0), (0.2, 3.0), (0.3, 0.6, 0.9)])
def test_the_improvement_of_a_front_is_within_a_factor_of_two(means):
    least = np.random.default_rng(0).normal(means, 0.3, (DRAWS, len(means))).min(axis=1)
    expected = np.where(least > 0.8, least ** len(means) - 0.8 ** len(means), 0).mean()
    assert 0.5 < improvement_of_least(np.array(means), np.full(len(means), 0.3), np.array(0.8)) / expected < 2


def scored(history, picks):
    """The EI of the 12 best of some random recipes, after `picks` others; all that went before them; and the model."""
    rng = np.random.default_rng(0)
    surrogate = drain(fit_surrogate(history, tuning=UNBIASED))
    acquisition = Acquisition(surrogate, rng)
    before = history.recipes[acquisition.best_rows(TUNING.n_incumbents)]
    recipes = sample(compile_design(history.design), 100, rng)
    for _ in range(picks + 1):
        values = np.exp(acquisition(recipes, acquisition.posteriors(recipes)))
        order = np.argsort(-values)
        if len(before) < TUNING.n_incumbents + picks:
            acquisition.add(recipes[order[:1]])
            before = np.vstack([before, recipes[order[:1]]])
    return recipes[order[:12]], values[order[:12]] * np.ptp(history.fitness), before, surrogate


@pytest.mark.parametrize("picks", [0, 3])
def test_it_is_what_a_recipe_adds_to_the_expected_best_of_the_batch(picks):
    recipes, ours, before, surrogate = scored(measured(design_of(mixture("ABCD")), hill, 10), picks)
    draws = surrogate.draws(np.vstack([before, recipes]), DRAWS, np.random.default_rng(1))
    gains = draws[:, len(before) :] - draws[:, : len(before)].max(axis=1, keepdims=True)
    assert ours == pytest.approx(np.maximum(gains, 0).mean(axis=0), rel=0.1)


def test_only_what_meets_a_limit_counts():
    aims = RESPONSES + '<objective goal="maximize" formula="Conversion"/><limit response="Selectivity" min="45"/>'
    history = measured(design_of(mixture("ABCD"), aims), lambda x: np.column_stack([hill(x), 90 - x[:, 0]]), 10)
    recipes, ours, before, surrogate = scored(history, 2)
    rng = np.random.default_rng(1)
    both = np.vstack([before, recipes])
    feasible = surrogate.draws(both, DRAWS, rng, "Selectivity") >= 45
    useful = np.where(feasible, surrogate.draws(both, DRAWS, rng), -1e9)
    gains = useful[:, len(before) :] - useful[:, : len(before)].max(axis=1, keepdims=True)
    assert ours == pytest.approx(np.maximum(gains, 0).mean(axis=0), rel=0.15)
