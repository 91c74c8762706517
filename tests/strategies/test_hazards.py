"""Ordinary situations in which the default strategy must waste no generation and say nothing untrue."""

from dataclasses import replace

import numpy as np
import pytest

from softcombi_gui import Campaign
from softcombi_gui.cli.app import run_command
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.api import Insight
from tests.design.designs import choice, design_of, elements, mixture
from tests.strategies.test_guided import HEAT, measured, played, propose

BOX = f'<condition name="Box">{elements("abc")}</condition>'


def aims(goal="maximize", bounds="", formula="Y"):
    return f'<response name="Y" {bounds}/><objective goal="{goal}" formula="{formula}"/>'


def peak(recipes, width=45):
    """From near 0 to 1."""
    return np.exp(-(((recipes[:, :3] - [60, 30, 45]) / width) ** 2).sum(axis=1))


def decades(recipes):
    return 10 ** (4 * (1 - peak(recipes)))


@pytest.mark.parametrize(("bounds", "formula"), [('min="0"', "Y"), ("", "Y"), ('min="0"', "3 * Y")])
def test_a_response_of_four_decades_is_minimised(bounds, formula):
    assert played(design_of(BOX, aims("minimize", bounds, formula)), decades, 10, 4).responses.min() < 1.5


def test_a_response_is_maximised_close_to_its_bound():
    history = played(design_of(BOX, aims(bounds='min="0" max="100"')), lambda x: 100 - decades(x) / 100, 10, 4)
    assert history.responses.max() > 99.985


def test_a_target_among_decades_is_met():
    design = design_of(BOX, '<response name="Y" min="0"/><objective goal="target" value="20" formula="Y"/>')
    assert np.abs(played(design, decades, 8, 4).responses / 20 - 1).min() < 0.03


def test_where_many_results_are_on_a_bound_the_proposals_are_too_and_no_interval_is_a_point():
    def lab(recipes):
        return np.clip(300 * peak(recipes) - 30, 0, 100)

    proposal = propose(measured(design_of(BOX, aims(bounds='min="0" max="100"')), lab, 150), 10)
    assert np.median(lab(proposal.recipes)) > 95
    _, low, high = proposal.predictions["Y"]
    assert (high > low).all()


def test_a_computed_cost_does_not_draw_a_front_to_the_cheapest_corner():
    responses = '<response name="Y"/><response name="Decay"/><objective goal="maximize" formula="Y"/>'
    others = '<objective goal="minimize" formula="Decay"/><objective name="Cost" goal="minimize" formula="a + 9 * b"/>'
    history = measured(design_of(BOX, responses + others), lambda x: np.column_stack([peak(x), x[:, 0] + x[:, 2]]), 24)
    activity = peak(propose(history, 16).recipes)
    assert np.mean(activity > np.median(history.responses[:, 0])) >= 0.5
    assert np.ptp(activity) > 0.4
    assert "Cost" in list(Insight(history).outlook().objective)


@pytest.mark.parametrize("body", [BOX, mixture("abcd")], ids=["ranges", "mixture"])
def test_an_edge_of_failure_is_found_and_kept_to(body):
    def lab(recipes):
        return np.where(recipes[:, 0] + recipes[:, 1] / 2 > 55, np.nan, recipes[:, 0] - (recipes[:, 2] - 20) ** 2 / 50)

    history = played(design_of(body, aims()), lab, 10, 6)
    assert np.mean(history.states[20:] == "failed") <= 0.2
    assert np.nanmax(history.responses) > 51


def with_first(history, value):
    responses = history.responses.copy()
    responses[0] = value
    return replace(history, responses=responses)


@pytest.mark.parametrize(
    ("goal", "sign", "wild"), [("maximize", 1, 9999), ("maximize", 1, -9999), ("minimize", -1, 1e200)]
)
def test_a_wild_value_costs_no_generation_and_is_named(goal, sign, wild):
    def lab(recipes):
        return sign * (5 + 85 * peak(recipes))

    history = with_first(played(design_of(BOX, aims(goal)), lab, 12, 1), wild)
    for seed in range(2):
        proposal = propose(history, 12, seed)
        assert f"{wild:g} in G1-01" in proposal.remarks[0]
        history = history.followed_by(proposal.recipes, lab(proposal.recipes))
    assert peak(history.recipes).max() > 0.95


def test_a_true_discovery_is_followed_up_and_then_believed():
    design = design_of(f'<condition name="C">{choice("Metal", "abcdefghijkl")}{elements("TP")}</condition>', aims())

    def lab(recipes):
        return np.where(recipes[:, 0] == 7, 200 + recipes[:, 1], 1 + recipes[:, 2] / 50)

    first = np.column_stack([np.arange(12), np.linspace(5, 60, 12).round(), np.resize([20, 50, 80], 12)])
    history = History.of(design, first, lab(first))
    second = propose(history, 8)
    assert second.reasons[0].startswith("Checks whether the wild value of G1-08")
    third = propose(history.followed_by(second.recipes, lab(second.recipes)), 8)
    assert not third.remarks
    assert lab(third.recipes).max() > 285


def test_the_status_names_a_wild_value(tmp_path, capsys):
    campaign = Campaign.create(tmp_path / "c.softcombi", design_of(BOX, aims()), seed=0)
    recipes = campaign.propose(10)
    campaign.record(recipes[["id"]].assign(Y=recipes["a"]))
    assert not campaign.status().remarks
    campaign.record(recipes[["id"]][3:4].assign(Y=9999), accept=True)
    assert "9999 in G1-04" in campaign.status().remarks[0]
    assert run_command(["status", str(campaign.path)]) == 0
    assert "9999 in G1-04" in capsys.readouterr().out


def test_repeats_of_one_recipe_give_no_prediction():
    history = History.of(design_of(BOX, aims()), np.full((30, 3), 40.0), np.random.default_rng(0).normal(70, 0.3, 30))
    assert not propose(history, 4).predictions


@pytest.mark.parametrize("bounds", ["", 'min="0" max="100"'])
def test_results_that_are_all_zero_give_no_interval_of_one_point(bounds):
    _, low, high = propose(
        measured(design_of(BOX, aims(bounds=bounds)), lambda x: np.zeros(len(x)), 40), 6
    ).predictions["Y"]
    assert (high - low > 0.1).all()


def test_results_from_one_corner_give_wide_intervals_elsewhere():
    rng = np.random.default_rng(0)
    history = History.of(design_of(BOX, aims()), rng.integers(40, 43, (30, 3)), rng.normal(70, 0.3, 30))
    _, low, high = propose(history, 6).predictions["Y"]
    assert 14 < np.median(high - low) < 140


@pytest.mark.parametrize("strategy", ["guided", "classic"])
def test_the_sheet_and_what_if_predict_the_same(strategy, tmp_path):
    design = design_of(mixture("ABC") + HEAT + '<covariate name="Channel"/>', aims())
    campaign = Campaign.create(tmp_path / "c.softcombi", design, seed=3)
    first = campaign.propose(12)
    campaign.record(first[["id"]].assign(Y=first["A"] + first["T"] ** 0.5, Channel=np.arange(12) % 3))
    for _, row in campaign.propose(3, strategy=strategy).iterrows():
        again = campaign.insight().what_if(dict(row[list(design.columns)])).iloc[0]
        assert again["predicted Y"] == pytest.approx(row["predicted Y"], rel=1e-9)
