from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.anova import anova_lm

from softcombi_gui import Campaign
from softcombi_gui.cli.app import run_command
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.frames import frame_recipes, recipe_frame
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.anova.plots import half_normal
from softcombi_gui.insight.anova.whole_plots import whole_plots
from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.views.anova import anova_view
from tests.insight.planted import KINDS, YIELD, choice, design_of, history_of, sloping

# NIST/SEMATECH e-Handbook of Statistical Methods, 5.4.7.1: the strength of a ceramic, in standard order.
CERAMIC = [
    *(680.45, 722.48, 702.14, 666.93, 703.67, 642.14, 692.98, 669.26),
    *(491.58, 475.52, 478.76, 568.23, 444.72, 410.37, 428.51, 491.47),
    *(607.34, 620.80, 610.55, 638.04, 585.19, 586.17, 601.67, 608.31),
    *(442.90, 434.41, 417.66, 510.84, 392.11, 343.22, 385.52, 446.73),
]
# 5.4.7.3: the uniformity of a tungsten layer, in a central composite design.
TUNGSTEN = {
    "Pressure": [80, 42, 68.87, 15.13, 4, 42, 15.13, 42, 68.87, 42, 42],
    "Ratio": [6, 6, 3.17, 8.83, 6, 6, 3.17, 2, 8.83, 10, 6],
    "Yield": [4.6, 6.2, 3.4, 6.9, 7.3, 6.4, 8.6, 6.3, 5.1, 5.4, 5.0],
}


def ranged(name, low=-1, high=1, more=""):
    return f'<element name="{name}" min="{low}" max="{high}" step="0.01" {more}/>'


def conditions(*factors):
    return design_of('<condition name="Conditions">', *factors, "</condition>", YIELD)


def insight_of(design, table, **changes):
    return Insight(replace(History.of(design, frame_recipes(design, table), table["Yield"].to_numpy()), **changes))


def factorial(names):
    return pd.DataFrame([row[::-1] for row in product((-1.0, 1.0), repeat=len(names))], columns=list(names))


def by_term(frame):
    return frame.set_index("term")


@pytest.fixture
def tungsten(tmp_path):
    design = conditions(ranged("Pressure", 4, 80), ranged("Ratio", 2, 10))
    campaign = Campaign.create(tmp_path / "tungsten.softcombi", design)
    campaign.record(pd.DataFrame(TUNGSTEN))
    return campaign


def test_the_handbooks_full_factorial():
    insight = insight_of(conditions(*map(ranged, "ABCDE")), factorial("ABCDE").assign(Yield=CERAMIC))
    squares = by_term(insight.anova("interactions"))["sum of squares"]
    published = {"A": 894.33, "B": 3497.20, "C": 12663.96, "D": 315132.65, "E": 33653.91}
    published |= {"A × B": 4872.57, "A × C": 1838.76, "A × D": 1637.21, "A × E": 465.05, "B × C": 307.46}
    published |= {"B × D": 1972.71, "B × E": 199.15, "C × D": 3158.34, "C × E": 29.36, "D × E": 1328.83}
    assert squares[list(published)].to_dict() == pytest.approx(published, abs=0.006)
    # The handbook also fits the products of three factors, which here are part of the residual.
    triples = [357.05, 5895.62, 2.12, 44.49, 144.71, 30.36, 25.58, 544.58, 167.31, 32.46]
    assert squares["Residual"] == pytest.approx(sum(triples) + 6 * 17.81632**2, abs=0.05)


def test_the_handbooks_response_surface():
    # The handbook fits its coded columns, which are rounded to 0.71.
    runs = pd.DataFrame(TUNGSTEN)
    runs = runs.assign(Pressure=((runs["Pressure"] - 42) / 38).round(2), Ratio=((runs["Ratio"] - 6) / 4).round(2))
    insight = insight_of(conditions(ranged("Pressure"), ranged("Ratio")), runs)
    table = by_term(insight.anova("interactions"))
    rows = ["Model", "Residual", "Lack of fit", "Pure error"]
    assert list(table.loc[rows, "df"]) == [3, 7, 5, 2]
    assert list(table.loc[rows, "sum of squares"]) == pytest.approx([17.739, 2.643, 1.4963, 1.1467], abs=6e-4)
    assert list(table.loc[["Model", "Lack of fit"], "F"]) == pytest.approx([15.66, 0.52], abs=0.006)
    assert table.loc["Lack of fit", "p"] == pytest.approx(0.7588, abs=0.001)
    published = [0.000433, 0.488607, 0.027829]
    assert list(table.loc[["Pressure", "Ratio", "Pressure × Ratio"], "p"]) == pytest.approx(published, rel=0.005)
    fit = insight.fit_statistics("quadratic").iloc[0]
    assert list(fit[["R²", "adjusted R²", "residual SD"]]) == pytest.approx([0.8716, 0.7431, 0.7235], abs=1e-4)
    found = insight.coefficients("quadratic")
    estimates = [5.86613, -1.90967, -0.22408, 1.68617, 0.13373, 0.03373]
    errors = [0.41773, 0.36103, 0.36103, 0.71766, 0.60733, 0.60733]
    assert list(found["coefficient"]) == pytest.approx(estimates, abs=1e-5)
    assert list(found["standard error"]) == pytest.approx(errors, abs=1e-5)


def test_unbalanced_results_with_a_choice_and_blocks_agree_with_statsmodels():
    rng = np.random.default_rng(1)
    table = pd.DataFrame({name: rng.choice([-1, 0, 1.0], 60, p=[0.5, 0.2, 0.3]) for name in "AB"})
    table["K"] = rng.permutation(list("x" * 26 + "y" * 19 + "z" * 15))
    table["day"] = rng.integers(1, 4, 60)
    table["Yield"] = table["A"] * (1 + (table["K"] == "x")) + table["B"] ** 2 + table["day"] + rng.normal(size=60)
    design = conditions(ranged("A"), ranged("B"), choice("K", *"xyz"))
    insight = insight_of(design, table, generations=table["day"].to_numpy())
    theirs = smf.ols("Yield ~ C(day, Sum) + (A + B + C(K, Sum))**2 + I(A**2) + I(B**2)", table).fit()
    names = {"A": "A", "K": "C(K, Sum)", "A × B": "A:B", "B × K": "B:C(K, Sum)", "B²": "I(B ** 2)"}
    names |= {"Blocks (generation)": "C(day, Sum)", "Residual": "Residual"}
    ours = by_term(insight.anova("quadratic", blocks="generation"))
    expected = anova_lm(theirs, typ=3).loc[list(names.values())]
    np.testing.assert_allclose(ours.loc[list(names), ["sum of squares", "df", "F", "p"]], expected, rtol=1e-7)
    assert ours.loc["Model", "p"] == pytest.approx(theirs.f_pvalue)

    cells = smf.ols("Yield ~ C(day) + C(cell)", table.assign(cell=table.groupby(["A", "B", "K"]).ngroup())).fit()
    assert ours.loc["Lack of fit", "p"] == pytest.approx(anova_lm(theirs, cells)["Pr(>F)"][1])
    intervals = by_term(insight.coefficients("quadratic", blocks="generation", confidence=0.95))[["low", "high"]]
    np.testing.assert_allclose(intervals.loc[["A", "K: x"]], theirs.conf_int().loc[["A", "C(K, Sum)[S.x]"]])
    assert theirs.get_influence().hat_matrix_diag.max() < 0.99
    press = (theirs.get_influence().resid_press ** 2).sum()
    fit = insight.fit_statistics("quadratic", blocks="generation").iloc[0]
    expected = [theirs.rsquared, theirs.rsquared_adj, 1 - press / theirs.centered_tss]
    assert list(fit[["R²", "adjusted R²", "predicted R²"]]) == pytest.approx(expected)
    np.testing.assert_allclose(insight.residuals("quadratic", blocks="generation")["residual"], theirs.resid)


def test_the_blocks_that_were_planned_are_fitted_unasked():
    table = factorial("ABCDE").assign(Yield=CERAMIC)
    reasons = {f"G1-{row + 1:02}": f"Block {row // 16 + 1}. Centre point" for row in range(32)}
    found = by_term(insight_of(conditions(*map(ranged, "ABCD")), table, reasons=reasons).anova("main"))
    assert found.loc["Blocks (plan)", "sum of squares"] == pytest.approx(33653.91, abs=0.006)


def test_a_mixture_is_in_scheffes_form_and_its_components_are_tested_against_each_other():
    elements = (f'<element name="{name}" min="0" max="100" step="5"/>' for name in "ABD")
    design = design_of('<compound name="Mix">', *elements, "</compound>", YIELD)
    history = history_of(design, lambda table: 50 + table["A"] / 20 + table["B"] * table["D"] / 300, 25)
    table = (recipe_frame(design, history.recipes) / 100).assign(Yield=history.responses[:, 0])
    theirs = smf.ols("Yield ~ 0 + (A + B + D)**2", table).fit()
    np.testing.assert_allclose(Insight(history).coefficients("quadratic")["coefficient"], theirs.params)
    ours = by_term(Insight(history).anova("quadratic"))
    assert ours.loc["Linear mixture", "p"] == pytest.approx(theirs.f_test("A = B, B = D").pvalue)
    assert ours.loc["Model", "F"] == pytest.approx(theirs.fvalue)


def split_plot(heats):
    rng = np.random.default_rng(3)
    table = pd.DataFrame([(plot, *row) for plot in range(len(heats)) for row in factorial("AB").to_numpy()])
    table.columns = ["plot", "A", "B"]
    table["Heat"] = np.array(heats, float)[table["plot"]]
    furnace = 3 * rng.normal(size=len(heats))[table["plot"]]
    table["Yield"] = table["Heat"] + table["A"] + furnace + rng.normal(size=len(table))
    return conditions(ranged("Heat", more='shared-by="4"'), ranged("A"), ranged("B")), table


def test_a_shared_value_is_tested_against_the_scatter_between_its_groups():
    design, table = split_plot([-1, -1, 1, -1, 1, 1])
    ours = by_term(insight_of(design, table).anova("interactions"))
    means = table.groupby("plot").mean()
    between = stats.f_oneway(*(group for _, group in means.groupby("Heat")["Yield"]))
    assert list(ours.loc["Heat", ["F", "error df", "p"]]) == pytest.approx([between.statistic, 4, between.pvalue], 1e-5)
    within = smf.ols("Yield ~ C(plot) + A * B + Heat:A + Heat:B", table).fit()
    assert list(ours.loc[["A", "Heat × B"], "p"]) == pytest.approx(list(within.pvalues[["A", "Heat:B"]]), 1e-5)
    assert list(ours.loc[["Whole-plot error (Heat)", "Residual"], "df"]) == [4, within.df_resid]
    assert ours.loc["Heat":"Residual", "sum of squares"].sum() == pytest.approx(ours.loc["Total", "sum of squares"])


def test_an_unbalanced_split_plot_agrees_with_the_mixed_model_of_statsmodels():
    design, table = split_plot([-1, -1, 1, 0, 1, 1, 0, -1])
    table.loc[[0, 5, 6, 19], "Yield"] = np.nan
    insight = insight_of(design, table)
    theirs = smf.mixedlm("Yield ~ Heat + A + B", table.dropna(), groups="plot").fit(gtol=1e-9)
    ours = insight.coefficients("main")
    np.testing.assert_allclose(ours["coefficient"], theirs.fe_params, rtol=1e-4)
    np.testing.assert_allclose(ours["standard error"], theirs.bse_fe, rtol=0.01)
    deviations = insight.fit_statistics("main").iloc[0][["residual SD", "whole-plot SD (Heat)"]]
    assert list(deviations**2) == pytest.approx([theirs.scale, theirs.cov_re.iloc[0, 0]], 1e-3)


def test_a_value_that_was_set_once_at_each_level_is_not_tested():
    insight = insight_of(*split_plot([-1, 1]))
    p = by_term(insight.anova("main"))["p"]
    assert np.isnan(p["Heat"]) and 0 < p["A"] < 1
    assert "to test Heat" in anova_view(insight.analysis(), "main").findings[1]


def test_the_whole_plots_of_a_reactor_are_its_runs_blocks_and_samples(tmp_path):
    test = '<element name="T" levels="1 2" reactor="each"/><element name="Flow" levels="1 2" reactor="block"/>'
    design = design_of(
        f'<condition name="Make">{ranged("A")}</condition><condition name="Test" stage="test">{test}</condition>',
        '<reactor channels="4" block="2"/>',
        YIELD,
    )
    campaign = Campaign.create(tmp_path / "reactor.softcombi", design, seed=1)
    plan = campaign.propose(16)
    campaign.record(plan[["id"]].assign(Yield=np.random.default_rng(0).normal(size=16)))
    plots = whole_plots(campaign.insight().history, np.arange(16))
    for name, columns in {"T": ["run"], "Flow": ["run", "block"], "sample": ["sample"]}.items():
        assert list(plots[name]) == list(plan.groupby(columns, sort=False).ngroup())
    assert by_term(campaign.insight().anova("main")).loc["T", "error df"] < 8


def test_aliased_terms_are_named_on_both_sides_and_a_saturated_design_has_a_half_normal_plot():
    table = factorial("ABC").assign(D=lambda t: t["A"] * t["B"] * t["C"], E=0.5)
    table["Yield"] = 10 * table["A"] + np.random.default_rng(0).normal(size=8)
    insight = insight_of(conditions(*map(ranged, "ABCDE")), table)
    found = by_term(insight.anova("interactions"))
    assert found.loc["A × B", "note"] == "Cannot be told from C × D"
    assert found.loc["C × D", "note"] == "Not fitted: cannot be told from A × B"
    assert "does not vary" in found.loc["E", "note"]
    assert found["p"].isna().all() and len(found) == 15 + 3
    effects, _ = half_normal(insight.analysis().polynomial("interactions"))
    assert list(effects.loc[effects["p"] < 0.05, "term"]) == ["A"]
    assert effects["effect"].iloc[-1] == pytest.approx(np.ptp(table.groupby("A")["Yield"].mean()))
    assert "cannot separate E" in anova_view(insight.analysis(), "interactions").findings[2]


def test_an_interaction_plot_of_a_factorial_shows_its_cell_means():
    table = factorial("ABCDE").assign(Yield=CERAMIC)
    chart = anova_view(insight_of(conditions(*map(ranged, "ABCDE")), table).analysis(), "interactions").charts[2]
    assert chart.title == "A × B"
    np.testing.assert_allclose(chart.data.iloc[:, 1:], table.pivot_table("Yield", "A", "B"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_design_accounts_for_every_term_at_every_stage(kind):
    history = history_of(KINDS[kind], sloping(KINDS[kind]), 40, noise=0.1)
    for count, terms in product((3, 8, 40), ("main", "interactions", "quadratic")):
        view = anova_view(Insight(history.rows(slice(count))).analysis(), terms)
        coefficients = view.tables[1].frame
        assert (coefficients["coefficient"].notna() != coefficients["note"].str.startswith("Not fitted")).all()
        table = by_term(view.tables[0].frame)
        assert table.loc["Model", "df"] + table.loc["Residual", "df"] == count - 1


def test_the_command_prints_the_tables_and_mistakes_are_named(tungsten, capsys):
    assert run_command(["anova", str(tungsten.path), "--terms", "interactions"]) == 0
    out = capsys.readouterr().out
    assert "Yield = 5.927 − 1.912 [Pressure]" in out and "Lack of fit" in out and "predicted R²" in out
    for mistake in ({"terms": "cubic"}, {"blocks": "day"}, {"of": "Colour"}, {"confidence": 95}):
        with pytest.raises(SoftCombiError, match=str(*mistake.values())):
            tungsten.insight().coefficients(**mistake)
    with pytest.raises(SoftCombiError, match="too few"):
        Insight(tungsten.insight().history.rows(slice(2))).anova()
