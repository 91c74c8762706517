"""Related sources: what the model is handed, whatever the source's names, units and layout."""

import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from numpy import nan
from numpy.testing import assert_allclose

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.design.files import parse_design
from tests.campaign.lab import RECIPES, RESPONSES, design, measured, started

PAPER = pd.DataFrame(
    {
        "Cu": [50, 20, 70],
        "Zn": [50, 60, 0],
        "Ga": [0, 20, 30],
        "Method": ["wet", "Milling", "Gel"],
        "Temperature (K)": [523.15, 673.15, 473.15],
        "Conversion": [91, 99, 12],
    }
)
PLACED = [[50, 50, 0, 0, 250], [20, 60, 0, 3, 400], [70, 0, 0, 2, 200]]
SUPPORTED = """<design><compound name="Catalyst" unit="wt%">
  <element name="Pd" min="0" max="2" step="0.1"/><element name="Au" min="0" max="2" step="0.1"/>
  <element name="TiO2" balance="true"/></compound>
  <response name="Yield"/><objective goal="maximize" formula="Yield"/></design>"""


@pytest.fixture
def campaign(tmp_path):
    return started(tmp_path / "ours.softcombi")


def only_source(campaign):
    (source,) = Campaign.open(campaign.path).history().related.values()
    return source


def test_rows_are_placed_under_the_design_and_the_rest_is_told(campaign):
    told = campaign.learn_from(PAPER, name="Paper")
    source = only_source(campaign)
    assert source.name == "Paper"
    assert_allclose(source.recipes, PLACED)
    assert_allclose(source.responses, [[91, nan], [99, nan], [12, nan]])
    for words in ("3 rows", "left out: 'Ga'", "no 'Milling'", "nothing for 'Al' and 'Selectivity'", "from K to °C"):
        assert words in told


def test_they_are_never_results_and_one_undo_takes_them_back(campaign):
    experiments = campaign.experiments()
    status = campaign.status()
    campaign.learn_from(PAPER)
    pd.testing.assert_frame_equal(campaign.experiments(), experiments)
    assert campaign.status() == status
    with closing(sqlite3.connect(campaign.path)) as connection:
        assert connection.execute("SELECT format FROM softcombi_campaigns").fetchone() == (2,)
    campaign.undo()
    assert not campaign.history().related
    campaign.redo()
    assert campaign.related()[["source", "rows"]].to_numpy().tolist() == [["Table 1", 3]]
    campaign.remove_related("Table 1")
    assert campaign.related().empty


def test_a_campaign_gives_its_usable_results_and_is_not_needed_afterwards(campaign, tmp_path):
    other = started(tmp_path / "last year.softcombi")
    other.exclude("G0-02")
    campaign.learn_from(other.path)
    other.path.unlink()
    source = only_source(campaign)
    assert source.name == "last year"
    assert_allclose(source.recipes, RECIPES[[0, 2, 3]])
    assert_allclose(source.responses, RESPONSES[[0, 2, 3]])


def test_an_export_reads_as_its_campaign_does(campaign, tmp_path):
    other = started(tmp_path / "other.softcombi")
    other.exclude("G0-02")
    other.export(tmp_path / "other.xlsx")
    campaign.learn_from(tmp_path / "other.xlsx")
    assert_allclose(only_source(campaign).recipes, RECIPES[[0, 2, 3]])


def test_a_sheet_with_decimal_commas_and_fractions(campaign, tmp_path):
    sheet = PAPER.assign(Cu=PAPER["Cu"] / 100, Zn=PAPER["Zn"] / 100, Ga=PAPER["Ga"] / 100)
    sheet.to_csv(tmp_path / "paper.csv", sep=";", decimal=",", index=False, encoding="cp1252")
    assert "multiplied by 100" in campaign.learn_from(tmp_path / "paper.csv")
    assert_allclose(only_source(campaign).recipes, PLACED)


def test_a_doubtful_number_is_asked_about(campaign, tmp_path):
    (tmp_path / "paper.csv").write_text("Cu\tConversion\n50\t1,234\n60\t2,345\n")
    with pytest.raises(SoftCombiError, match="1,234"):
        campaign.learn_from(tmp_path / "paper.csv")
    campaign.learn_from(tmp_path / "paper.csv", decimal=".")
    assert only_source(campaign).responses[:, 0].tolist() == [1234, 2345]


@pytest.mark.parametrize(
    ("columns", "recipes"),
    [
        ({"Pd": [0.2, 0.5, 1], "Au": [0.8, 0.5, 0]}, [[0.2, 0.8, 99], [0.5, 0.5, 99], [1, 0, 99]]),
        ({"Pd": [1, 2, 1], "Pt": [0, 3, 1]}, [[1, 0, 99], [2, 0, 95], [1, 0, 98]]),
        ({"Pd": [1, 2, 1], "Support": ["TiO2", "SiO2", "TiO2"]}, [[1, 0, 99], [2, 0, 0], [1, 0, 99]]),
        (
            {"M1": ["Pd", "Au", "Pt"], "M1 wt%": [1, 2, 3], "M2": ["Au", "", "Pd"], "M2 wt%": [0.5, nan, 1]},
            [[1, 0.5, 98.5], [0, 2, 98], [1, 0, 96]],
        ),
    ],
)
def test_loadings_supports_and_slots(tmp_path, columns, recipes):
    campaign = Campaign.create(tmp_path / "a.softcombi", parse_design(SUPPORTED))
    campaign.learn_from(pd.DataFrame(columns | {"Yield": [5, 6, 7]}))
    assert_allclose(only_source(campaign).recipes, recipes)


def test_other_names_are_suggested_and_matched_only_when_asked(campaign):
    table = PAPER.rename(columns={"Conversion": "CO2 conversion", "Method": "Route", "Temperature (K)": "T (K)"})
    with pytest.raises(SoftCombiError, match="likely 'CO2 conversion' as 'Conversion'"):
        campaign.learn_from(table)
    assert "'Route' as 'Method'" in campaign.learn_from(table, "Paper", match={"CO2 conversion": "Conversion"})
    assert np.isnan(only_source(campaign).recipes[:, 3:]).all()
    campaign.match_related("Paper", {"Route": "Method", "Route:Milling": "Dry", "wet": "", "Ga": "Al"})
    assert_allclose(only_source(campaign).recipes[:, 2:4], [[0, 3], [20, 1], [30, 2]])
    campaign.learn_from(table, "Paper", accept=True, replace=True)
    assert_allclose(only_source(campaign).recipes, PLACED)


def test_cells_are_read_as_people_write_them_and_no_amount_is_invented(campaign):
    table = pd.DataFrame(
        {
            "Cu": ["50", "some", "-", "-5", "70"],
            "Method": ["Dry (2)", "Wet", "Wet", "Wet", "Wet"],
            "Conversion": ["<1", "5", "70 ± 2", "6", "failed"],
        }
    )
    assert "'Cu' is negative or not a number in 2 rows" in campaign.learn_from(table)
    assert only_source(campaign).recipes[:, [0, 3]].tolist() == [[50, 1], [0, 0]]
    assert only_source(campaign).responses[:, 0].tolist() == [0.5, 70]


def test_a_result_that_runs_the_other_way(campaign):
    campaign.learn_from(PAPER.rename(columns={"Conversion": "Barrier"}), match={"Barrier": "-Conversion"})
    assert only_source(campaign).responses[:, 0].tolist() == [20, 12, 99]


def test_carbon_monoxide_is_not_cobalt_and_an_unknown_unit_is_not_guessed(tmp_path):
    campaign = Campaign.create(tmp_path / "a.softcombi", design(('"Al"', '"Co"')))
    table = PAPER.rename(columns={"Ga": "CO", "Temperature (K)": "Temperature (°F)"})
    assert "in °F there and °C here" in campaign.learn_from(table)
    assert_allclose(only_source(campaign).recipes[:, [2, 4]], [[0, nan]] * 3)


def test_sources_share_the_index_of_an_option_and_keep_clear_of_retired_ones(campaign):
    campaign.revise(design(('<option name="Gel"/>', "")))
    campaign.learn_from(PAPER, "A")
    campaign.learn_from(PAPER.assign(Method=["Spray", "Wet", "Milling"]), "B")
    related = campaign.history().related
    assert [related[name].recipes[:, 3].tolist() for name in "AB"] == [[0, 3, 2], [4, 0, 3]]


def test_a_revision_matches_the_source_afresh(campaign):
    campaign.learn_from(PAPER.assign(Temperature=[250, 400, 200]).drop(columns="Temperature (K)"))
    revised = design(
        ('<element name="Cu"', '<element name="Ga" min="0" max="40" step="5"/><element name="Copper"'),
        ('"Wet"/>', '"Impregnation"/><option name="Milling"/>'),
        ('min="200" max="300" step="10" unit="°C"', 'min="400" max="600" step="10" unit="°F"'),
        ("Conversion", "X"),
    )
    renames = {"Cu": "Copper", "Wet": "Impregnation", "Conversion": "X"}
    campaign.revise(revised, renames, conversions={"Temperature": "x * 1.8 + 32"})
    source = only_source(campaign)
    assert_allclose(source.recipes, [[0, 50, 50, 0, 0, 482], [20, 20, 60, 0, 1, 752], [30, 70, 0, 0, 3, 392]])
    assert source.responses[:, 0].tolist() == [91, 99, 12]


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (PAPER, {"name": "Paper"}, "already"),
        (PAPER, {"name": " "}, "no name"),
        (PAPER, {"match": {"Gaa": "Al"}}, "Did you mean 'Ga'"),
        (PAPER, {"match": {"Ga": "Aluminium"}}, "no factor or response"),
        (PAPER, {"match": {"Method": "Al"}}, "holds words"),
        (PAPER, {"match": {"Milling": "Moist"}}, "has no 'Moist'"),
        (PAPER, {"match": {"Ga": "Al", "Zn": "Al"}}, "Several columns"),
        (PAPER[["Ga", "Conversion"]], {}, "matched to a factor"),
        (PAPER.assign(Conversion=nan), {}, "No row has both"),
        (PAPER[:0], {}, "empty"),
        ([1, 2], {}, "cannot be a list"),
        ("missing.softcombi", {}, "missing.softcombi"),
        ("missing.xlsx", {}, "cannot be read"),
    ],
)
def test_mistakes_are_explained_and_store_nothing(campaign, source, options, words):
    campaign.learn_from(PAPER, "Paper")
    with pytest.raises(SoftCombiError, match=words):
        campaign.learn_from(source, **options)
    assert len(campaign.log()) == 3


def test_a_campaign_cannot_learn_from_itself(campaign):
    with pytest.raises(SoftCombiError, match="count twice"):
        campaign.learn_from(campaign)


def test_the_same_molecule_under_another_name_is_suggested_and_a_near_name_is_not(tmp_path):
    options = '<option name="THF"/><option name="L1" smiles="CP(C)C"/><option name="XPhos"/>'
    campaign = Campaign.create(tmp_path / "a.softcombi", design(('<option name="Wet"/>', options)))
    table = PAPER.assign(Method=["Tetrahydrofuran", "Ours", "SPhos"], SMILES=["", "P(C)(C)C", ""])
    assert campaign.preview_related(table).likely == {"Method:Tetrahydrofuran": "THF", "Method:Ours": "L1"}


def test_trust_waits_for_results_and_then_tells_a_good_source_from_a_misleading_one(tmp_path):
    campaign = Campaign.create(tmp_path / "a.softcombi", design(), seed=1)
    recipes = campaign.propose(20)
    elsewhere = Campaign.create(tmp_path / "b.softcombi", design(), seed=2).propose(40)
    good = elsewhere[list(campaign.design.columns)].join(measured(elsewhere).drop(columns="id"))
    campaign.learn_from(good, "Good")
    campaign.learn_from(good.assign(Conversion=100 - good["Conversion"], Selectivity=160 - good["Selectivity"]), "Bad")
    assert campaign.related()["verdict"].tolist() == ["not yet tested"] * 2
    campaign.record(measured(recipes))
    trust = campaign.related().set_index("source")["trust"]
    assert 0 <= trust["Bad"] < trust["Good"] <= 1
    assert campaign.related()["verdict"][1] == "ignored"
    campaign.remove_related("Bad")
    assert campaign.related()["verdict"].tolist() == ["trusted"]
    campaign.set_model("trees")
    assert campaign.related()["verdict"].tolist() == ["not used"]


def test_the_report_names_sources_hunches_and_structures(tmp_path):
    known = design(('"Wet"/>', '"Wet" hunch="promising" smiles="O"/>'), ('name="Al"', 'name="Al" hunch="unlikely"'))
    campaign = Campaign.create(tmp_path / "a.softcombi", known)
    campaign.learn_from(PAPER, "Smith <2019>")
    campaign.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for words in ("Smith &lt;2019&gt;", "not yet tested", "overrule: Wet (Method).", "overrule: Al.", "Structures"):
        assert words in page
