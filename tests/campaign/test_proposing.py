import shutil

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.design.files import parse_design
from softcombi_gui.jobs import drain
from softcombi_gui.strategies.request import Request
from tests.campaign.lab import RECIPES, design, measured, started

FACTORS = ["Cu", "Zn", "Al", "Method", "Temperature"]
TINY = """<design><condition name="C"><element name="T" levels="1 2 3"/></condition>
<response name="Y"/><objective goal="maximize" formula="Y"/></design>"""


@pytest.fixture(scope="module")
def one_generation(tmp_path_factory):
    campaign = started(tmp_path_factory.mktemp("made") / "c.softcombi")
    campaign.record(measured(campaign.propose(8)))
    return campaign.path


@pytest.fixture
def campaign(one_generation, tmp_path):
    return Campaign.open(shutil.copy(one_generation, tmp_path))


def test_a_proposal_is_stored_with_its_predictions_and_settings(campaign):
    recipes = campaign.propose(4, shuffle=True)
    assert list(recipes.columns[:6]) == ["id", *FACTORS]
    assert list(recipes["id"]) == ["G2-01", "G2-02", "G2-03", "G2-04"]
    assert (recipes["low Yield"] <= recipes["high Yield"]).all()
    again = Campaign.open(campaign.path)
    assert_frame_equal(again.experiments().tail(4)[recipes.columns].reset_index(drop=True), recipes)
    assert [(made.number, made.request["shuffle"]) for made in again.generations()] == [(1, False), (2, True)]
    assert again.generations()[1].settings["searcher"] == "both"
    assert again.status().headline == "Generation 2: 4 awaiting results"


@pytest.mark.parametrize("strategy", ["guided", "classic"])
def test_the_same_seed_and_history_give_the_same_proposal_after_a_restart(tmp_path, strategy):
    def played(path, restart):
        campaign = Campaign.create(path, design(), seed=3)
        for _ in range(3):
            campaign = Campaign.open(path) if restart else campaign
            campaign.record(measured(campaign.propose(6, strategy=strategy)))
        return campaign.experiments()

    assert_frame_equal(played(tmp_path / "a", False), played(tmp_path / "b", True), check_exact=True)


def test_another_seed_gives_other_recipes(tmp_path):
    first, second = (Campaign.create(tmp_path / str(seed), design(), seed).propose(6) for seed in (1, 2))
    assert not first[FACTORS].equals(second[FACTORS])


def test_a_cancelled_or_unaccepted_proposal_leaves_no_trace(campaign):
    before = campaign.path.read_bytes()
    job = campaign.proposing(Request(size=4))
    next(job)
    job.close()
    assert len(drain(campaign.proposing(Request(size=4))).history) == 4
    assert campaign.path.read_bytes() == before


def test_a_draft_survives_a_note_but_not_another_windows_generation(campaign):
    other = Campaign.open(campaign.path)
    mine, theirs = (drain(each.proposing(Request(size=3))) for each in (campaign, other))
    campaign.note("G1-01", "cloudy")
    other.accept(theirs)
    with pytest.raises(SoftCombiError, match="has changed since"):
        campaign.accept(mine, campaign.path.with_name("g2.csv"))
    assert campaign.status().pending == 3
    assert not campaign.path.with_name("g2.csv").exists()


@pytest.mark.parametrize("out", ["missing/g.xlsx", "g.pdf", "full.csv"])
def test_a_sheet_that_cannot_be_written_stops_the_proposal(campaign, tmp_path, out):
    draft = drain(campaign.proposing(Request(size=2)))
    campaign.export(tmp_path / "full.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(SoftCombiError):
        campaign.propose(2, out=tmp_path / out)
    with pytest.raises(SoftCombiError):
        campaign.accept(draft, tmp_path / out)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_own_recipes_join_the_generation_in_the_lab_or_the_next_sheet(campaign, tmp_path):
    assert campaign.add(RECIPES[0]) == "G2-01"
    assert campaign.status().next_step == "propose"
    assert list(campaign.propose(2, out=tmp_path / "g2.csv")["id"]) == ["G2-02", "G2-03"]
    assert list(pd.read_csv(tmp_path / "g2.csv")["id"]) == ["G2-02", "G2-03", "G2-01"]
    assert campaign.add(RECIPES[1], upcoming=True) == "G3-01"
    assert campaign.add(RECIPES[2]) == "G2-04"


def test_a_design_that_runs_out_says_so(tmp_path):
    campaign = Campaign.create(tmp_path / "c", parse_design(TINY))
    with pytest.warns(UserWarning, match="untried"):
        assert sorted(campaign.propose(5)["T"]) == [1, 2, 3]
    with pytest.raises(SoftCombiError, match="no untried"):
        campaign.propose(5)
    assert len(campaign.generations()) == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"size": 0}, "size = 0"),
        ({"size": 4, "strategy": "best"}, "'guided', 'classic' or 'optimal'"),
        ({"size": 4, "sercher": "ga"}, "Did you mean 'searcher'"),
        ({"size": 4, "sample": 2}, "Did you mean 'samples'"),
        ({"size": 4, "reference": "G7-01"}, "G7-01"),
    ],
)
def test_a_wrong_setting_is_named(campaign, settings, message):
    with pytest.raises(SoftCombiError, match=message):
        campaign.propose(**settings)


@pytest.mark.parametrize("strategy", ["guided", "classic"])
def test_proposals_obey_a_revised_design_and_use_the_old_data(campaign, strategy):
    campaign.record(measured(campaign.propose(4, strategy=strategy)))
    edits = ('name="Al"', 'name="Zr"'), ('<option name="Wet"/>', ""), ('max="300"', 'max="220"')
    campaign.revise(design(*edits))
    recipes = campaign.propose(6, strategy=strategy)
    assert (recipes[["Cu", "Zn", "Zr"]].sum(axis=1) == 100).all()
    assert set(recipes["Method"]) <= {"Dry", "Gel"}
    assert recipes["Temperature"].max() <= 220
    assert recipes["predicted Yield"].notna().all()


def test_predictions_follow_a_rename_and_a_unit_and_go_with_their_formula(campaign):
    before = campaign.propose(3)
    campaign.revise(design(("Selectivity", "S")), renames={"Selectivity": "S"})
    now = campaign.experiments().tail(3)
    np.testing.assert_array_equal(now[["low S", "low Yield"]], before[["low Selectivity", "low Yield"]])
    campaign.revise(design(("Selectivity", "S"), ('"S" unit="%"', '"S" unit="loss"')), conversions={"S": "100 - x"})
    now = campaign.experiments().tail(3)
    np.testing.assert_allclose(now["low S"], 100 - before["high Selectivity"], atol=1e-9)
    assert "predicted Yield" not in now


def test_a_sheet_written_before_a_rename_still_loads(campaign, tmp_path):
    campaign.propose(2, out=tmp_path / "g2.csv")
    renames = {"Conversion": "X", "Cu": "Copper"}
    campaign.revise(design(*renames.items()), renames=renames)
    campaign.record(pd.read_csv(tmp_path / "g2.csv").assign(**{"Conversion (%)": [11, 12]}))
    assert list(campaign.experiments()["X"].tail(2)) == [11, 12]
