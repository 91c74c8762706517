from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.regression import LeastSquares, normal_scores
from softcombi_gui.search.moves import sample
from tests.insight.planted import MIXTURE, OXIDES, REACTOR, YIELD, design_of, history_of, truth


def claims(insight):
    elements, pairs = insight.elements(), insight.pairs()
    named = [*zip(elements["element"], elements["finding"], strict=True)]
    named += [(f"{row.first}+{row.second}", row.finding) for row in pairs.itertuples()]
    return {name: finding for name, finding in named if finding}


def test_the_planted_element_pair_and_optimum_are_found_and_little_else():
    found = [claims(Insight(history_of(OXIDES, truth, 120, seed))) for seed in range(20)]
    for each in found:
        assert each["La"].startswith("helps")
        assert each["Mn+W"] == "go well together"
        assert each["Temperature"] == "has an optimum"
    assert sum(bool(set(each) - {"La", "Mn", "W", "Mn+W", "Temperature"}) for each in found) <= 2


def test_importance_tells_the_real_factors_from_the_irrelevant_one():
    table = Insight(history_of(OXIDES, truth, 200, noise=0.5)).importance().set_index("factor")
    assert set(table.index[:4]) == {"La", "Temperature", "Mn", "W"}
    assert set(table["finding"][:4]) == {"matters"}
    assert table.loc["Stirring", "finding"] == "little effect"
    assert table.loc["Temperature", "importance"] == pytest.approx(7, abs=1.2)
    assert (table["low"] <= table["importance"]).all() and (table["importance"] <= table["high"]).all()


@pytest.mark.parametrize(
    "noise",
    [
        lambda rng, n: rng.standard_normal(n),
        lambda rng, n: rng.standard_t(2, n),
        lambda rng, n: rng.exponential(size=n) * (rng.random(n) < 0.2),
    ],
    ids=["normal", "heavy tails", "mostly zero"],
)
def test_pure_noise_seldom_yields_any_finding(noise):
    rng = np.random.default_rng(1)
    histories = [
        history_of(OXIDES, lambda table: noise(rng, len(table)), count, seed, noise=0)
        for seed in range(20)
        for count in (15, 80)
    ]
    # 2 in 100 are expected.
    assert sum(bool(claims(Insight(history))) for history in histories) <= 2


def test_pure_noise_has_no_important_factor_and_no_advice_to_stop():
    for seed in range(3):
        insight = Insight(history_of(OXIDES, lambda table: np.full(len(table), 20), 100, seed))
        assert set(insight.importance()["finding"]) == {""}
        assert insight.outlook()["verdict"][0] == "go on"
        assert "noise" in insight.outlook()["advice"][0]


def test_an_element_is_not_credited_for_the_company_it_kept():
    history = history_of(OXIDES, lambda table: 10 * (table["La"] > 0), 3000)
    la, ca = (history.recipes[:, OXIDES.columns[name]] > 0 for name in ("La", "Ca"))
    # As after a few generations that refined a recipe with both.
    rows = np.r_[np.flatnonzero(la & ca)[:60], np.flatnonzero(la != ca)[:20], np.flatnonzero(~la & ~ca)[:60]]
    insight = Insight(history.rows(rows))
    ca_row = insight.elements().set_index("element").loc["Ca"]
    assert ca_row["% of best"] > 1.5 * ca_row["% of all"]
    assert claims(insight) == {"La": "helps"}


def test_an_element_is_not_credited_for_the_channel_that_it_ran_in():
    history = history_of(OXIDES, lambda table: 5 * (table["La"] > 0), 150)
    left = (history.recipes[:, OXIDES.columns["Ca"]] > 0) ^ (np.arange(150) % 8 == 0)
    biased = replace(history, responses=history.responses + 5 * left[:, None])
    assert claims(Insight(biased))["Ca"] == "helps"
    recorded = replace(biased, covariates={"Channel": np.where(left, "left", "right").astype(object)})
    assert claims(Insight(recorded)) == {"La": "helps"}


def test_a_sample_tested_many_times_has_one_vote():
    design = design_of(MIXTURE, REACTOR.replace('name="Reactor"', 'name="Reactor" stage="test"'), YIELD)
    false = 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        recipes = sample(compile_design(design), 200, rng)
        recipes[:, design.sample_columns] = np.repeat(recipes[:20, design.sample_columns], 10, axis=0)
        luck = np.repeat(3 * rng.standard_normal(20), 10) + rng.standard_normal(200)
        found = claims(Insight(History.of(design, recipes, luck + recipes[:, design.columns["Temperature"]] / 20)))
        assert found.pop("Temperature") == "higher is better"
        false += bool(found)
    assert false <= 2


def test_minimising_turns_the_findings_round():
    design = design_of(MIXTURE, REACTOR, YIELD.replace("maximize", "minimize"))
    found = claims(Insight(history_of(design, truth, 150)))
    assert (found["La"], found["Mn+W"]) == ("hurts", "go badly together")


def test_frequencies_and_amounts_agree_with_a_direct_count():
    history = history_of(OXIDES, truth, 50)
    la = history.recipes[np.argsort(-history.responses[:, 0]), OXIDES.columns["La"]]
    row = Insight(history).elements().set_index("element").loc["La"]
    assert (row["% of best"], row["% of all"]) == (10 * (la[:10] > 0).sum(), 2 * (la > 0).sum())
    assert row["low in best"] <= np.median(la[:10][la[:10] > 0]) <= row["high in best"]


def test_what_has_hardly_been_tried():
    history = history_of(OXIDES, lambda table: 10 * (table["La"] > 0) + 10 * (table["Ca"] > 0), 600)
    zr, la, ca, heat = (history.recipes[:, OXIDES.columns[name]] for name in ("Zr", "La", "Ca", "Temperature"))
    kept = (zr == 0) & (la * ca == 0) & (heat <= 500)
    untried = list(Insight(history.rows(kept)).untried()["what"])
    assert {"Zr", "La with Ca", "Temperature from 510 to 600 °C"} <= set(untried)
    assert not [what for what in untried if "Stirring" in what]
    failed = replace(history, states=np.where(kept, "measured", "failed").astype(object))
    assert Insight(failed).untried().empty


def test_the_tests_agree_with_scipy():
    rng = np.random.default_rng(0)
    groups, values = np.repeat([0, 1, 2], 12), rng.standard_normal(36)
    expected = stats.f_oneway(*values.reshape(3, 12)).pvalue
    assert LeastSquares.mean(36).f_test(np.eye(3)[groups], values) == pytest.approx(expected)
    # Between two groups of one size, the ordinary and the robust error are the same.
    slope = LeastSquares.mean(24).t_test(groups[:24] * 1.0, values[:24])
    assert slope.p_value == pytest.approx(stats.ttest_ind(values[12:24], values[:12]).pvalue)
    assert normal_scores(values.round()) == pytest.approx(stats.norm.ppf((stats.rankdata(values.round()) - 0.5) / 36))
