"""What would be misread is questioned, once for each doubt, and honest data is not."""

import numpy as np
import pandas as pd
import pytest

from softcombi_gui import Campaign
from softcombi_gui.design.rules import breaks
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.xml import from_xml
from softcombi_gui.search.moves import is_legal
from softcombi_gui.sheets.units import units_agree, usual_conversion
from tests.sheets.lab import asked, saved

MIXTURE = "".join(f'<element name="{name}" min="10" max="60" step="1"/>' for name in ("Cu", "Zn", "Al"))
FACTORS = f"""<compound name="Oxide">{MIXTURE}</compound>
<condition name="Test"><element name="T" min="700" max="800" step="5" unit="°C"/></condition>"""


def design(factors=FACTORS, response='<response name="Y"/>'):
    return from_xml(f'<design>{factors}{response}<objective goal="maximize" formula="Y"/></design>')


@pytest.fixture
def campaign(tmp_path):
    return Campaign.create(tmp_path / "lab.softcombi", design(), seed=1)


@pytest.fixture
def preview(campaign, tmp_path):
    return lambda text, **options: campaign.preview(saved(tmp_path, text), **options)


@pytest.fixture
def measured(campaign):
    campaign.record(campaign.propose(6)[["id"]].assign(Y=[10, 12, 14, 16, 18, 20]))
    return campaign


def test_thousands_of_rows_with_two_doubts_ask_two_questions(campaign, preview):
    rows = [f"30,{300 if row % 20 == 5 else 30},40,{0 if row % 30 == 1 else 750},{row}" for row in range(4000)]
    text = "Cu,Zn,Al,T,Y\n" + "\n".join(rows)
    total, zero = preview(text).questions
    assert (total.place, total.suggested) == ("cell B7 (Zn) and 199 more like it", "likely")
    assert (zero.key, zero.suggested, len(zero.cells)) == ("placeholder D", "blank", 134)
    campaign.apply(preview(text, answers={total.key: "likely", zero.key: "blank", "D3": 700}).settled())
    stored = campaign.experiments()
    assert set(stored["Zn"]) == {30}
    assert (stored["T"][1], stored["T"].isna().sum()) == (700, 133)


def test_a_shared_doubt_can_be_taken_cell_by_cell_or_answered_beside_accept(preview):
    text = "Cu,Zn,Al,T,Y\n" + "30,30,40,0,1\n" * 3
    assert asked(preview(text, answers={"placeholder D": "each"})) == ["D2", "D3", "D4"]
    assert preview(text, accept=True).settled().additions.recipes[:, 3].tolist() == [0, 0, 0]
    assert not preview(text, accept=True, answers={"placeholder D": "skip"}).settled()


def test_a_wrong_sum_points_at_the_amount_that_is_out_of_range_and_not_at_the_largest(preview):
    assert asked(preview("Cu,Zn,Al,T,Y\n55,3,20,750,1\n30,30,40,750,2\n")) == ["B2"]


@pytest.mark.parametrize("value", [9999, -999, 999.9])
def test_a_placeholder_is_questioned(preview, value):
    text = "Cu,Zn,Al,T,Y\n" + "".join(f"30,30,40,750,{y}\n" for y in (31, 35, value, 40))
    assert [(one.key, one.suggested) for one in preview(text).questions] == [("E4", "blank")]


@pytest.mark.parametrize("seed", range(5))
def test_honest_results_with_heavy_tails_ask_nothing(campaign, seed):
    rng = np.random.default_rng(seed)
    for values in (rng.standard_cauchy(300), rng.lognormal(3, 3, 300).round(), [*rng.uniform(0, 2000, 299), 999]):
        campaign.record(pd.DataFrame({"Cu": 30, "Zn": 30, "Al": 40, "T": rng.uniform(650, 850, 300), "Y": values}))
    assert len(campaign.history()) == 900


@pytest.mark.parametrize(
    ("one", "other", "formula"),
    [
        ("mΩ", "MΩ", "x / 1000000000"),
        ("MPa", "mPa", "x * 1000000000"),
        ("kPa", "bar", "x / 100"),
        ("K", "°C", "x - 273.15"),
    ],
)
def test_units_that_differ_and_how_they_convert(one, other, formula):
    assert not units_agree(one, other)
    assert usual_conversion(one, other) == formula


def test_case_alone_is_no_other_unit():
    assert units_agree("ML/MIN", "mL/min") and units_agree("MPA", "MPa")


RULES = [
    '<linear max="80"><term name="Cu" factor="2"/><term name="Zn"/></linear>',
    '<forbid><present name="Cu" min="40"/><absent name="T" max="750"/></forbid>',
    '<count max="2"><term name="Oxide"/></count>',
]


@pytest.mark.parametrize("rule", RULES)
def test_broken_rules_are_those_that_the_search_would_refuse(rule):
    ruled = design(FACTORS.replace('min="10" max="60"', 'min="0" max="100"') + rule)
    rng = np.random.default_rng(0)
    recipes = np.column_stack([10 * rng.multinomial(10, [0.3, 0.2, 0.5], 200), rng.choice([700, 750, 800], 200)]) * 1.0
    broken = breaks(ruled, ruled.rules[0], recipes)
    assert 0 < broken.sum() < 200
    assert broken.tolist() == (~is_legal(compile_design(ruled), recipes)).tolist()


def test_earlier_data_that_breaks_a_rule_is_loaded_with_a_remark(tmp_path):
    campaign = Campaign.create(tmp_path / "ruled.softcombi", design(FACTORS + RULES[0]))
    plan = campaign.preview(saved(tmp_path, "Cu,Zn,Al,T,Y\n20,30,50,750,1\n50,30,20,750,2\n"))
    assert plan.remarks == ["Against the linear rule on Cu, Zn, but loaded all the same: row 3."]
    assert len(plan.settled().additions) == 2


def test_replacing_most_results_is_questioned_and_two_corrections_are_not(measured, preview):
    assert not preview("id,Y\nG1-01,11\nG1-02,13\n").questions
    text = "id,Y\n" + "".join(f"G1-0{row},{50 + row}\n" for row in range(1, 7))
    assert asked(preview(text)) == ["replace"]
    assert len(preview(text, accept=True).settled().updates) == 6
    measured.apply(preview(text, answers={"replace": "replicates"}).settled())
    assert measured.experiments()["Y"].tolist() == [10, 12, 14, 16, 18, 20, 51, 52, 53, 54, 55, 56]


def test_another_campaigns_sheet_is_known_however_close_its_recipes(tmp_path):
    close = design('<condition name="Test"><element name="T" min="700" max="800" step="1"/></condition>')
    ours, theirs = (Campaign.create(tmp_path / f"{seed}.softcombi", close, seed=seed) for seed in (1, 2))
    for campaign, name in ((ours, "ours.csv"), (theirs, "theirs.csv")):
        campaign.propose(6, out=tmp_path / name)
    assert asked(ours.preview(tmp_path / "theirs.csv")) == ["campaign"]
    as_made = pd.read_csv(tmp_path / "ours.csv").assign(T=lambda table: table["T"] + 2, Y=1)
    as_made.to_csv(tmp_path / "ours.csv", index=False)
    assert not ours.preview(tmp_path / "ours.csv").questions


def test_a_rerun_under_the_old_id_is_offered_to_the_replicate(measured, preview):
    [replicate] = measured.replicate("G1-01")
    [question] = preview("id,Y\nG1-01,11\n").questions
    assert (question.key, question.suggested) == ("A2", replicate)
    measured.apply(preview("id,Y\nG1-01,11\n", answers={"A2": replicate}).settled())
    assert measured.experiments().set_index("id")["Y"][["G1-01", replicate]].tolist() == [10, 11]


def test_an_old_sheet_does_not_undo_conversions(measured, preview):
    measured.revise(design(response='<response name="Y" unit="1/min"/>'), conversions={"Y": "x * 60"})
    measured.revise(design(response='<response name="Y" unit="1/h"/>'), conversions={"Y": "x * 60"})
    [question] = preview("id,Y\nG1-01,10\n").questions
    assert not preview("id,Y\nG1-01,10\n", answers={"B": question.suggested}).settled()
    assert not preview("id,Y\nG1-01,37000\n").questions


def test_an_exported_csv_has_no_digit_that_the_number_lacks(tmp_path):
    xml = f'<design>{FACTORS}<response name="Y"/><objective name="Half" goal="maximize" formula="Y / 2"/></design>'
    campaign = Campaign.create(tmp_path / "half.softcombi", from_xml(xml))
    campaign.record(campaign.propose(1)[["id"]].assign(Y=308.625))
    campaign.export(tmp_path / "all.csv")
    assert pd.read_csv(tmp_path / "all.csv", dtype=str)[["Y", "Half"]].iloc[0].tolist() == ["308.625", "154.3125"]
