"""Steering one generation, choosing from a list, and working on a draft."""

import numpy as np
import pandas as pd
import pytest

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.design.files import parse_design

METHODS = ["Deposition", "Impregnation", "Sol-gel"]
FACTORS = ["Cu", "Zr", "Pd", "Al2O3", "Calcination", "Method", "T"]
XML = f"""<design>
  <compound name="Catalyst" unit="wt%"><element name="Cu" min="20" max="70" step="1"/>
    <section name="Promoters"><element name="Zr" min="0" max="10" step="0.5"/>
      <element name="Pd" min="0" max="5" step="0.1"/></section><element name="Al2O3" balance="true"/></compound>
  <condition name="Making"><element name="Calcination" min="300" max="500" step="25"/>
    <choice name="Method">{"".join(f'<option name="{name}"/>' for name in METHODS)}</choice></condition>
  <condition name="Test" stage="test"><element name="T" min="200" max="300" step="10"/></condition>
  <forbid><present name="Pd" min="4"/><present name="Method" option="Sol-gel"/></forbid>
  <response name="Y"/><objective goal="maximize" formula="Y"/></design>"""
both_strategies = pytest.mark.parametrize("strategy", ["guided", "classic"])


def truth(rows):
    return 50 - (rows.Cu - 45) ** 2 / 30 + rows.Zr + 4 * rows.Pd - (rows.Calcination - 425) ** 2 / 1500


def started(path, xml=XML):
    campaign = Campaign.create(path, parse_design(xml), seed=3)
    rows = campaign.propose(16)
    campaign.record(rows[["id"]].assign(Y=truth(rows)))
    return campaign


@pytest.fixture
def campaign(tmp_path):
    return started(tmp_path / "a.softcombi")


@pytest.fixture
def catalogue():
    rng, count = np.random.default_rng(0), 5000
    ranges = {"Cu": (20, 70), "Zr": (0, 10), "Pd": (0, 3.9), "Calcination": (300, 500), "T": (200, 300)}
    table = pd.DataFrame({name: rng.uniform(*ends, count).round(2) for name, ends in ranges.items()})
    return table.assign(Method=rng.choice(METHODS, count), Supplier="A & B", sample=[f"W{n}" for n in range(count)])


def recipes(rows):
    return list(rows[FACTORS].itertuples(index=False, name=None))


@both_strategies
def test_holds_last_one_generation_and_are_recorded(campaign, strategy):
    design = campaign.design
    hold = {"Calcination": 350, "Zr": 0, "Cu": (50, 60), "Method": METHODS[:2]}
    rows = campaign.propose(12, hold=hold, strategy=strategy)
    assert len(rows) == 12 and (rows.Calcination == 350).all() and (rows.Zr == 0).all()
    assert rows.Cu.between(50, 60).all() and rows.Method.isin(METHODS[:2]).all()
    assert campaign.generations()[-1].steering == {
        "hold": "Calcination 350, no Zr, Cu 50 to 60, Method Deposition or Impregnation"
    }
    campaign.record(rows[["id"]].assign(Y=truth(rows)))
    free = campaign.propose(12, strategy=strategy)
    assert free.Zr.any() and (free.Calcination != 350).any() and campaign.design == design
    assert campaign.generations()[-1].steering == {}


def test_holds_may_be_typed_and_may_be_on_a_group(campaign):
    rows = campaign.propose(8, hold={"Method": "not Sol-gel", "Cu": "30 to 35; 60", "Promoters": "1..3"})
    said = "Method Deposition or Impregnation, Cu 30 to 35 or 60, Promoters 1 to 3"
    assert campaign.generations()[-1].steering == {"hold": said}
    assert "Sol-gel" not in set(rows.Method) and (rows.Cu.between(30, 35) | (rows.Cu == 60)).all()
    assert (rows.Zr + rows.Pd).between(1, 3 + 1e-9).all()


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"hold": {"Zn": 0}}, "no 'Zn' to hold"),
        ({"hold": {"Calcination": 360}}, "Hold it at 350 or 375"),
        ({"hold": {"Calcination": 900}}, "Hold it at 500,"),
        ({"hold": {"Cu": 0}}, "No recipe of the design has no Cu"),
        ({"hold": {"Cu": (60, 50)}}, "cannot be held"),
        ({"hold": {"Cu": "lots"}}, "not a number"),
        ({"hold": {"Method": []}}, "allows nothing"),
        ({"hold": {"Method": "Solgel"}}, "Did you mean 'Sol-gel'"),
        ({"hold": {"Pd": 5, "Method": "Sol-gel"}}, "has Pd 5 and Method Sol-gel"),
        ({"near": "G9-01"}, "no experiment 'G9-01'"),
        ({"near_count": 2}, "none is named"),
        ({"stock": {"Pd": 1}}, "Give the batch mass"),
        ({"stock": {"T": 1}, "batch_mass": 2}, "no 'T' that is weighed"),
        ({"stock": {"Cu": 0.1}, "batch_mass": 2, "new_only": True}, "fit the stock"),
        ({"candidates": [1, 2]}, "Give a DataFrame"),
        ({"candidates": pd.DataFrame({"Cu": [30]})}, "No column holds Calcination"),
    ],
)
def test_what_cannot_be_done_is_told_and_nothing_is_stored(campaign, asked, words):
    with pytest.raises(SoftCombiError, match=words):
        campaign.propose(4, **asked)
    assert len(campaign.experiments()) == 16


@both_strategies
def test_some_are_near_an_experiment(campaign, strategy):
    worst = campaign.experiments().nsmallest(1, "Y").iloc[0]
    rows = campaign.propose(10, near=worst.id.lower(), near_count=4, strategy=strategy)
    spans = pd.Series({"Cu": 50, "Zr": 10, "Pd": 5, "Calcination": 200, "T": 100})
    far = ((rows[spans.index] - worst[spans.index]).abs() / spans).max(axis=1)
    assert (far[:4] <= 0.25).all() and (rows.Method[:4] == worst.Method).all() and far[4:].median() > 0.25


@both_strategies
def test_new_catalysts_only(campaign, strategy):
    best = campaign.experiments().nlargest(1, "Y").iloc[0]
    hold = {name: best[name] for name in ["Cu", "Zr", "Pd", "Method"]}
    retests = [
        (campaign.draft(8, hold=hold, near="best", new_only=only, strategy=strategy).table["sample"] == best["sample"])
        for only in (False, True)
    ]
    assert retests[0].any() and not retests[1].any() and len(retests[1]) == 8


@both_strategies
def test_the_new_samples_fit_the_stock(campaign, strategy):
    def grams(rows):
        return (rows[rows["sample"].str.startswith("S2")].drop_duplicates("sample").Pd / 100 * 2).sum()

    assert grams(campaign.draft(12, strategy=strategy).table) > 0.2
    rows = campaign.propose(12, stock={"Pd": 0.1}, batch_mass=2, strategy=strategy)
    assert len(rows) == 12 and 0.02 < grams(rows) <= 0.1 + 1e-9


@both_strategies
def test_a_list_is_chosen_from_as_it_is_written(campaign, catalogue, strategy):
    rows = campaign.propose(8, candidates=catalogue, strategy=strategy)
    assert len(rows.merge(catalogue)) == 8
    assert (rows.Cu + rows.Zr + rows.Pd + rows.Al2O3).round(8).eq(100).all()
    assert truth(rows).mean() > truth(catalogue).quantile(0.7)


def test_a_sheet_is_sifted_by_the_design_and_the_holds_until_it_runs_out(campaign, tmp_path):
    lines = ["Cu;Pd;Calcination;Method", "30,5;1;333;Sol-gel", "31;4,5;333;Sol-gel", "90;0;400;Deposition"]
    lines += ["41,2;0;412;Deposition", "41,2;0;412;Deposition", "66;0;412;Deposition"]
    (tmp_path / "shelf.csv").write_text("\n".join(lines))
    asked = {"candidates": tmp_path / "shelf.csv", "hold": {"T": 250, "Cu": (30.2, 45)}}
    with pytest.warns(UserWarning, match=r"2 rows of the list.*row 4.*row 3.*only 2 untried"):
        rows = campaign.propose(5, **asked)
    assert sorted(rows.Cu) == [30.5, 41.2] and (rows["T"] == 250).all()
    with pytest.raises(SoftCombiError, match="list has no untried recipes"):
        campaign.propose(1, **asked)


@both_strategies
def test_rows_are_rejected_edited_and_kept(campaign, strategy):
    first = campaign.draft(6, strategy=strategy)
    second = campaign.rework(first, reject="G2-02", edit={"g2-05": {"Cu": 20, "Pd": "0,5"}})
    same = [one == other for one, other in zip(recipes(first.table), recipes(second.table), strict=True)]
    assert same == [True, False, True, True, False, True]
    edited = second.table.iloc[4]
    assert (edited.Cu, edited.Pd, edited.Al2O3) == (20, 0.5, 79.5 - edited.Zr)
    assert edited["predicted Y"] < first.table["predicted Y"][4]

    third = campaign.propose_again(second, keep=["G2-01"])
    old = {*recipes(first.table), *recipes(second.table)}
    assert [recipe in old for recipe in recipes(third.table)] == [True, False, False, False, True, False]
    assert len(campaign.experiments()) == 16
    campaign.accept(third)
    assert recipes(campaign.experiments()[16:]) == recipes(third.table)
    with pytest.raises(SoftCombiError, match="has changed"):
        campaign.rework(second, reject="G2-01")


def test_an_edit_must_be_legal_and_takes_its_block_along(tmp_path):
    campaign = started(tmp_path / "b.softcombi", XML.replace('step="25"', 'step="25" shared-by="4"'))
    draft = campaign.draft(8)
    with pytest.raises(SoftCombiError, match=r"G2-01: The design does not allow this recipe\. Cu is 99"):
        campaign.rework(draft, edit={"G2-01": {"Cu": 99}})
    rows = campaign.rework(draft, reject="G2-01", edit={"G2-03": {"Calcination": 300}}).table
    assert rows.Calcination.tolist() == [300] * 4 + draft.table.Calcination[4:].tolist()


def test_ids_after_an_undone_proposal_are_new_and_consecutive(campaign):
    first = campaign.propose(6)
    campaign.undo()
    assert campaign.propose(6).equals(first)
    campaign.undo()
    draft = campaign.rework(campaign.draft(6), reject="G2-03")
    campaign.accept(draft)
    assert draft.table.id.tolist() == [f"G2-{number}" for number in range(101, 107)]
    assert campaign.replicate("G2-101") == ["G2-107"]


def test_the_stock_of_a_precursor_is_counted_as_it_is_weighed(tmp_path):
    salt = "Pd(NO3)2.2H2O"
    xml = XML.replace('step="0.1"/>', f'step="0.1"><precursor formula="{salt}" purity="95"/></element>')
    campaign = started(tmp_path / "a.softcombi", xml)

    def grams(rows):
        palladium = rows[rows["sample"].str.startswith("S2")].drop_duplicates("sample").Pd / 100 * 2
        return palladium.sum() * 266.46 / 106.42 / 0.95

    assert grams(campaign.draft(12, stock={"Pd": 0.2}, batch_mass=2).table) > 0.2
    assert 0.05 < grams(campaign.propose(12, stock={salt: 0.2}, batch_mass=2)) <= 0.2001
    assert f"0.2 g of {salt}" in campaign.generations()[-1].steering["stock"]
