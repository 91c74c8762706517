import numpy as np
import pandas as pd
import pytest

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.design.cost import cost_of, within_budget
from softcombi_gui.design.files import parse_design
from softcombi_gui.design.space import compile_design
from softcombi_gui.search.moves import is_legal, sample

MOST_YIELD = '<objective goal="maximize" formula="Yield"/>'
LIMIT = '<limit response="Cost" max="0.5"/>'


def design(aims=MOST_YIELD, unit="wt%", platinum='price="40"'):
    return parse_design(f"""<design><compound name="Catalyst" unit="{unit}">
        <element name="Pt" max="4" step="0.05" {platinum}/>
        <element name="Cr" max="10" step="0.5"><precursor formula="Cr(NO3)3.9H2O" price="0.2"/></element>
        <element name="Al2O3" balance="true" price="0.1"/></compound>
        <response name="Yield"/>{aims}</design>""")


def measure(campaign, rows):
    campaign.record(rows[["id"]].assign(Yield=20 * np.sqrt(rows.Pt) + rows.Cr))


def test_the_cost_of_a_gram():
    # 10 mg of Pt at 40, 0.6157 g of the nitrate at 0.2, and 0.91 g of alumina at 0.1.
    assert cost_of(design(), np.array([[1.0, 8, 91]])) == pytest.approx([0.4 + 0.12313 + 0.091], abs=1e-4)
    # By moles, 195.08 g of Pt go with 10,094 g of alumina.
    assert cost_of(design(unit="mol%"), np.array([[1.0, 0, 99]])) == pytest.approx([0.8565], abs=1e-4)


@pytest.mark.parametrize("unit", ["wt%", "mol%", "at%"])
def test_the_limit_as_a_rule_allows_exactly_what_is_affordable(unit):
    priced = design(MOST_YIELD + '<limit response="Cost" min="0.2" max="0.499"/>', unit)
    recipes = np.vstack([sample(compile_design(priced), 2000, np.random.default_rng(0)), [1, 0, 99]])
    cost = cost_of(priced, recipes)
    assert (
        is_legal(compile_design(within_budget(priced)), recipes).tolist() == ((cost >= 0.2) & (cost <= 0.499)).tolist()
    )


@pytest.mark.parametrize("strategy", ["guided", "classic"])
def test_no_generation_breaks_a_limit_on_cost(tmp_path, strategy):
    campaign = Campaign.create(tmp_path / "c.softcombi", design(MOST_YIELD + LIMIT), seed=1)
    campaign.add({"Pt": 4, "Cr": 10, "Al2O3": 86})
    measure(campaign, campaign.experiments())
    for _ in range(2):
        rows = campaign.propose(8, strategy=strategy)
        assert rows.Cost.max() <= 0.5
        measure(campaign, rows)
    assert campaign.experiments().Cost[0] > 1.6
    best = campaign.insight().best()
    assert best["meets limits"].tolist() == [True] * 16 + [False]
    # Of all that costs 0.5 or less, 0.65 Pt with 9.5 Cr gives most.
    assert campaign.insight().best_recipe().Pt[0] == pytest.approx(0.65, abs=0.051)


def test_a_first_generation_from_a_list_keeps_the_limit(tmp_path):
    campaign = Campaign.create(tmp_path / "c.softcombi", design(MOST_YIELD + LIMIT), seed=1)
    rows = campaign.propose(4, candidates=pd.DataFrame({"Pt": np.linspace(0.01, 4, 50), "Cr": 1}))
    assert len(rows) == 4 and rows.Cost.max() <= 0.5


def test_cost_as_an_objective(tmp_path):
    aims = MOST_YIELD + '<objective goal="minimize" formula="Cost"/>'
    campaign = Campaign.create(tmp_path / "c.softcombi", design(aims), seed=1)
    measure(campaign, campaign.propose(8))
    rows = campaign.propose(4, out=tmp_path / "g2.xlsx")
    np.testing.assert_allclose(rows.Cost, rows.Pt * 0.4 + rows.Cr * 0.015391 + rows.Al2O3 * 0.001, rtol=1e-4)
    assert {"Yield", "Cost"} <= set(campaign.insight().pareto())
    campaign.report(tmp_path / "report.html")
    assert "Cost" in (tmp_path / "report.html").read_text("utf-8")
    assert not campaign.preview(tmp_path / "g2.xlsx").questions


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"unit": ""}, "It has no unit"),
        ({"unit": "vol%"}, "Only what is weighed"),
        ({"aims": MOST_YIELD + '<limit response="Cost" max="0.01"/>'}, "No recipe of the design has such a cost"),
        ({"aims": MOST_YIELD + '<response name="Cost"/>'}, "worked out from them"),
        ({"platinum": 'price="-1"'}, "price is '-1'"),
        ({"unit": "mol%", "platinum": 'symbol="P25"'}, "not a chemical formula"),
    ],
)
def test_prices_that_make_no_sense(options, cause):
    with pytest.raises(SoftCombiError, match=cause):
        design(**options)
