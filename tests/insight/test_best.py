from dataclasses import replace

import numpy as np
import pytest

from softcombi_gui.experiments.history import History, Prediction
from softcombi_gui.insight.api import Insight
from tests.insight.planted import OXIDES, YIELD, design_of, history_of, truth

OVEN = '<condition name="Oven"><element name="T" min="0" max="100" step="1"/></condition>'
TWO = '<response name="X"/><response name="S"/>'
GRID = np.arange(0.0, 101, 4)[:, None]


def test_one_lucky_run_does_not_win():
    rng = np.random.default_rng(0)
    heat = np.r_[rng.integers(0, 101, 50), [30] * 5, 75.0]
    values = 10 - ((heat - 30) / 25) ** 2 + rng.standard_normal(56)
    values[-1] = values.max() + 0.3
    best = Insight(History.of(design_of(OVEN, YIELD), heat[:, None], values)).best()
    assert abs(float(best["recipe"][0].split()[1]) - 30) <= 12
    assert "T 75" not in list(best["recipe"][:10])
    assert best["low"].is_monotonic_decreasing


def test_a_channel_bias_does_not_change_the_best_catalyst():
    options = "".join(f'<option name="{name}"/>' for name in "ABCDEF")
    design = design_of(
        f'<condition name="C"><choice name="Catalyst">{options}</choice></condition><covariate name="Channel"/>', YIELD
    )
    catalysts = np.repeat(np.arange(6.0), 6)
    # B is second best, but it ran mostly in the channel that reads high.
    high = np.tile([1, 0, 0, 0, 0, 0], 6) ^ (catalysts == 1)
    values = 20 - 2 * catalysts + 6 * high + 0.2 * np.random.default_rng(0).standard_normal(36)
    history = History.of(design, catalysts[:, None], values)
    best = Insight(replace(history, covariates={"Channel": np.where(high, "left", "right").astype(object)})).best()
    assert best["measured"][1] > best["measured"][0]
    assert list(best["recipe"]) == list("ABCDEF")


@pytest.mark.parametrize(
    ("aim", "wanted"),
    [
        ('<objective goal="maximize" formula="X"/>', 100),
        ('<objective goal="minimize" formula="X"/>', 0),
        ('<objective goal="target" value="41" formula="X"/>', 41),
        ('<objective goal="maximize" formula="X * S"/>', 50),
        ('<objective goal="maximize" formula="X"/><limit response="S" min="30"/>', 69),
        ('<objective goal="maximize" formula="X" weight="1"/><objective goal="maximize" formula="S" weight="3"/>', 0),
    ],
)
def test_the_best_follows_the_goal(aim, wanted):
    insight = Insight(History.of(design_of(OVEN, TWO, aim), GRID, np.hstack([GRID, 100 - GRID])))
    assert float(insight.best()["recipe"][0].split()[1]) == pytest.approx(wanted, abs=2)
    assert insight.best_recipe()["T"][0] == pytest.approx(wanted, abs=2)


def test_the_models_best_recipe_has_what_was_planted():
    recipe = Insight(history_of(OXIDES, truth, 150)).best_recipe()
    assert truth(recipe)[0] > 33
    assert recipe["low Yield"][0] < recipe["predicted Yield"][0] < recipe["high Yield"][0]


def test_progress_by_hand():
    design = design_of(OVEN, TWO, '<objective goal="minimize" formula="X"/><limit response="S" min="1"/>')
    history = History.of(design, GRID[:3], [[5, 0], [7, 1], [np.nan, np.nan]]).followed_by(
        GRID[3:6], [[8, 1], [4, 1], [1, 1]]
    )
    made = np.array([np.nan] * 3 + [8, 8, 8])
    history = replace(history, excluded=np.arange(6) == 5, predictions={"X": Prediction(made, made - 1, made + 1)})
    insight = Insight(history)
    np.testing.assert_array_equal(insight.progress()["best so far"], [np.nan, 7, 7, 4])
    np.testing.assert_array_equal(insight.generations(), [[1, 2, 1, 0, 7, 6, 7, np.nan], [2, 3, 0, 0, 4, 6, 4, 50]])


def test_the_front_by_hand():
    aims = (
        '<objective goal="maximize" formula="X"/><objective goal="minimize" formula="S"/><limit response="X" min="1"/>'
    )
    results = [[1, 1], [2, 3], [3, 2], [5, 9], [0, 0], [9, np.nan]]
    table = Insight(History.of(design_of(OVEN, TWO, aims), GRID[:6], results)).pareto()
    assert list(table["id"][table["on front"]]) == ["G1-04", "G1-03", "G1-01"]
    assert len(table) == 5


def test_a_response_is_better_the_way_that_raises_the_objective():
    design = design_of(OVEN, TWO, '<objective goal="maximize" formula="X / S"/>')
    aims = Insight(History.of(design, GRID[:2], [[1, 2], [3, 4]])).aims
    assert (aims["X"].direction, aims["S"].direction) == ("higher is better", "lower is better")


@pytest.mark.parametrize("step", ["5", "0.01"])
def test_repeats_that_differ_a_little_as_run_are_one_recipe(step):
    design = design_of(OVEN.replace('step="1"', f'step="{step}"'), YIELD)
    heat = np.array([80, 80.04, 79.9, 80.11, 20, 40, 60, 75])
    best = Insight(History.of(design, heat[:, None], [9, 9.2, 8.8, 9, 2, 4, 6, 8])).best()
    assert list(best["runs"]) == [4, 1, 1, 1, 1]
    assert best["measured"][0] == pytest.approx(9)


def test_a_slip_from_the_plan_is_a_repeat_but_neighbouring_steps_and_traces_are_not():
    history = History.of(design_of(OVEN, YIELD), [[50], [51], [60], [70], [71]], [1, 2, 3, 4, 5])
    assert sorted(Insight(replace(history, planned=np.array([[50.0], [50], [50], [70], [71]]))).best()["runs"]) == [
        1,
        1,
        1,
        2,
    ]
    doped = design_of(
        '<compound name="C"><element name="Pt" step="0.1"/><element name="Al" step="0.1"/></compound>', YIELD
    )
    assert len(Insight(History.of(doped, [[0, 100], [0.1, 99.9], [0.3, 99.7]], [1, 2, 3])).best()) == 3


def test_a_formula_is_estimated_well_where_the_errors_of_its_responses_cancel():
    design = design_of(OVEN, TWO, '<objective name="Product" goal="maximize" formula="X * S"/>')
    x = np.array([8, 1, 2, 1.2, 6, 1.1, 1, 1, 1, 1])
    product = np.array([12] * 6 + [2, 4, 6, 8])
    heat = np.array([90.0] * 6 + [10, 30, 50, 70])
    first = Insight(History.of(design, heat[:, None], np.column_stack([x, product / x]))).best().iloc[0]
    assert first["runs"] == 6
    assert 11 < first["low"] <= first["estimate"] <= first["high"] < 13


def test_the_interval_of_the_first_ranked_recipe_holds_in_much_noise():
    factors = "".join(f'<element name="{name}" min="0" max="1" step="0.01"/>' for name in "ABCD")
    design = design_of(f'<condition name="Box">{factors}</condition>', YIELD)

    def hill(recipes):
        return 80 * np.exp(-6 * ((np.asarray(recipes) - 0.5) ** 2).sum(axis=1))

    held = 0
    for seed in range(20):
        history = history_of(design, hill, 48, seed, noise=15)
        first = Insight(history).best(1).iloc[0]
        held += first["low"] <= hill(history.recipes[history.ids == first["id"]])[0] <= first["high"]
    assert held >= 16


def test_an_interval_at_a_bound_has_a_width():
    design = design_of(OVEN, '<response name="Slip" min="0"/><objective goal="minimize" formula="Slip"/>')
    noise = np.random.default_rng(0).normal(0, 3, len(GRID))
    best = Insight(History.of(design, GRID, np.maximum(GRID[:, 0] - 40 + noise, 0))).best()
    assert (best["low"] >= 0).all() and (best["high"] > best["low"]).all()


def test_a_target_within_four_decades_is_ranked_by_nearness():
    design = design_of(OVEN, '<response name="Size" min="0"/><objective goal="target" value="20" formula="Size"/>')
    best = Insight(History.of(design, GRID, 10 ** (GRID / 25))).best()
    assert best["recipe"][0] == "T 32"
    assert 15 < best["low"][0] < 10 ** (32 / 25) < best["high"][0] < 24
