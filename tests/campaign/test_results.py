import numpy as np
import pytest

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.campaign import rows
from softcombi_gui.experiments.changes import Additions, Changes, Update
from softcombi_gui.experiments.results import Below
from tests.campaign.lab import RECIPES, RESPONSES, result, row, started

IDEA = {"Cu": 70, "Zn": 30, "Method": "Dry", "Temperature": 240}


@pytest.fixture
def campaign(tmp_path):
    return started(tmp_path / "c.softcombi")


def test_earlier_data_comes_back_exactly_after_a_restart(campaign):
    awkward = np.array([[0.1 + 0.2, 1e-300, 99.7, 1, np.nan]])
    campaign.apply(Changes(additions=Additions(awkward, np.array([[1 / 3, np.nan]]), notes=np.array(["γ\0'\"; --"]))))
    history = Campaign.open(campaign.path).history()
    np.testing.assert_array_equal(history.recipes, np.vstack([RECIPES, awkward]))
    np.testing.assert_array_equal(history.responses, [*RESPONSES, [1 / 3, np.nan]])
    assert list(history.ids) == ["G0-01", "G0-02", "G0-03", "G0-04", "G0-05"]
    assert list(history.covariates["Channel"]) == [1, 2, "spare", None, None]
    assert history.notes[-1] == "γ\0'\"; --"


def test_experiments_that_differ_only_at_the_test_share_a_sample(campaign):
    campaign.add({"Cu": 20, "Zn": 80, "Method": "Dry", "Temperature": 290})
    assert list(campaign.history().samples) == ["S0-01", "S0-01", "S0-03", "S0-04", "S0-03"]


def test_the_state_follows_the_responses(campaign):
    name = campaign.add(IDEA)
    assert row(campaign, name).state == "pending"
    assert campaign.apply(Changes([result(name, 12.0)], source="a.csv")) == "Recorded 1 result from a.csv"
    assert row(campaign, name).state == "measured"
    campaign.apply(Changes([result(name, None, old=12.0)]))
    assert row(campaign, name).state == "pending"


def test_a_failed_run_stays_failed_only_if_the_results_say_so(campaign):
    name = campaign.add(IDEA)
    campaign.fail(name)
    campaign.apply(Changes([result(name, 1.0), Update(name, "state", "", "failed", "failed")]))
    assert row(campaign, name).state == "failed"
    campaign.apply(Changes([result(name, 30.0, old=1.0)]))
    assert row(campaign, name).state == "measured"


def test_a_detection_limit_is_kept_until_a_number_replaces_it(campaign):
    campaign.apply(Changes([result("G0-03", Below(0.1), old=5.0)]))
    history = Campaign.open(campaign.path).history()
    assert history.responses[2, 0] == 0.1
    assert np.argwhere(history.below_detection).tolist() == [[2, 0]]
    campaign.apply(Changes([result("G0-03", 0.1, old=Below(0.1))]))
    assert not campaign.history().below_detection.any()


def test_a_recipe_made_off_plan_keeps_its_plan(campaign):
    name = campaign.add(IDEA)
    campaign.apply(Changes([Update(name, "factor", "Cu", 70.0, 70.3), Update(name, "factor", "Method", "Dry", "Gel")]))
    campaign.apply(Changes([Update(name, "factor", "Cu", 70.3, 70.4)]))
    campaign.add(IDEA | {"Cu": 65, "Al": 5})
    history = Campaign.open(campaign.path).history()
    assert history.recipes[-2:].tolist() == [[70.4, 30, 0, 2, 240], [65, 30, 5, 1, 240]]
    assert history.planned[-2:].tolist() == [[70, 30, 0, 1, 240], [65, 30, 5, 1, 240]]


def test_corrections_keep_every_replaced_value(campaign):
    campaign.apply(Changes([result("G0-01", 21.0, old=20.0), Update("G0-04", "covariate", "Channel", None, 4.0)]))
    campaign.apply(Changes([result("G0-01", Below(2), old=21.0)]))
    campaign.undo()
    found = campaign.corrections()[["id", "name", "old", "new", "undone"]].to_numpy().tolist()
    assert found == [["G0-01", "Conversion", 20, 21, False], ["G0-01", "Conversion", 21, "<2", True]]


def test_applying_the_same_changes_twice_stores_nothing(campaign):
    changes = Changes([result("G0-01", 21.0, old=20.0), Update("G0-01", "note", "", "", "checked")])
    campaign.apply(changes)
    before = campaign.path.read_bytes()
    assert campaign.apply(changes) == "Nothing changed"
    assert campaign.path.read_bytes() == before


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (result("G9-01", 1.0), "no experiment 'G9-01'"),
        (result("G0-02", 1.0, name="Conversoin"), "Did you mean 'Conversion'"),
        (result("G0-02", float("inf"), old=40.0), "not a number"),
        (Update("G0-02", "factor", "Method", "Wet", "Damp"), "no option 'Damp'"),
        (Update("G0-02", "state", "", "measured", "done"), "not a state"),
    ],
)
def test_one_bad_cell_stops_all_the_changes(campaign, bad, message):
    before = campaign.path.read_bytes()
    with pytest.raises(SoftCombiError, match=message):
        campaign.apply(Changes([result("G0-01", 21.0, old=20.0), bad], Additions(RECIPES, RESPONSES)))
    assert campaign.path.read_bytes() == before


def test_an_excluded_result_is_kept_but_is_no_longer_the_best(campaign):
    assert campaign.status().best == "G0-02"
    campaign.exclude("g0-02")
    status = campaign.status()
    assert (status.best, status.best_values["Yield"], status.excluded) == ("G0-01", 16, 1)
    assert row(campaign, "G0-02").Conversion == 40
    campaign.exclude(["G0-02"], False)
    assert campaign.status().best == "G0-02"


def test_only_what_is_pending_can_be_withdrawn(campaign):
    name = campaign.add(IDEA)
    with pytest.raises(SoftCombiError, match="exclude"):
        campaign.withdraw([name, "G0-01"])
    assert row(campaign, name).state == "pending"
    campaign.withdraw(name)
    assert row(campaign, name).state == "withdrawn"
    campaign.restore(name)
    assert row(campaign, name).state == "pending"


def test_a_replicate_repeats_the_recipe_on_the_same_sample(campaign):
    (name,) = campaign.replicate("G0-04")
    repeat = row(campaign, name)
    assert (repeat.Al, repeat.Method, repeat["sample"], repeat.state) == (40, "Gel", "S0-04", "pending")


@pytest.mark.parametrize(
    ("change", "message"),
    [({"Zn": 25}, "does not allow"), ({"cu": 70}, "Did you mean 'Cu'"), ({"Zn": "lots"}, "not a number")],
)
def test_an_own_recipe_must_be_legal(campaign, change, message):
    with pytest.raises(SoftCombiError, match=message):
        campaign.add(IDEA | change)


def test_gaps_in_earlier_data_are_not_sent_to_the_lab(campaign):
    campaign.apply(Changes(additions=Additions(RECIPES[:2] + 1, np.array([[3, 4], [np.nan, np.nan]]))))
    status = campaign.status()
    assert (status.pending, status.generation, status.next_step) == (1, 0, "propose")
    assert row(campaign, "G0-06").generation == 0


def test_the_limit_on_experiments_is_refused_whole(campaign, monkeypatch):
    monkeypatch.setattr(rows, "MOST_EXPERIMENTS", 7)
    with pytest.raises(SoftCombiError, match="8 experiments"):
        campaign.apply(Changes(additions=Additions(RECIPES, RESPONSES)))
    assert len(campaign.history()) == 4
