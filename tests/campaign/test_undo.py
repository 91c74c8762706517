import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.experiments.changes import Additions, Changes
from softcombi_gui.models.spec import ModelSpec
from tests.campaign.lab import RECIPES, RESPONSES, design, result, started

ACTIONS = [
    lambda c, n: c.apply(Changes([result("G0-01", n + 0.5)], basis=c.history())),
    lambda c, n: c.apply(Changes(additions=Additions(RECIPES[:2], RESPONSES[:2] + n))),
    lambda c, n: c.note("G0-02", f"note {n}"),
    lambda c, n: c.exclude("G0-03", not c.history().excluded[2]),
    lambda c, n: c.set_model(ModelSpec(kind="perceptron", epochs=n + 1)),
    lambda c, n: c.revise(design(('max="300"', f'max="{310 + 10 * n}"'))),
]


def snapshot(campaign):
    return campaign.experiments().to_csv(), campaign.design, campaign.model


@settings(max_examples=15)
@given(st.lists(st.sampled_from([*ACTIONS, "undo", "undo", "redo"]), min_size=4, max_size=10))
def test_undo_and_redo_walk_through_the_states_that_were(steps):
    with tempfile.TemporaryDirectory() as folder:
        campaign = started(Path(folder, "c.softcombi"))
        onlooker = Campaign.open(campaign.path)
        states, place = [snapshot(campaign)], 0
        for number, step in enumerate(steps):
            if step == "undo" and place:
                campaign.undo()
                place -= 1
            elif step == "redo" and place + 1 < len(states):
                campaign.redo()
                place += 1
            elif callable(step):
                step(campaign, number)
                place += 1
                states[place:] = [snapshot(campaign)]
            assert snapshot(campaign) == snapshot(onlooker) == states[place]
        assert snapshot(Campaign.open(campaign.path)) == states[place]


def test_undo_says_what_it_takes_back_and_stops_at_the_start(tmp_path):
    campaign = started(tmp_path / "c.softcombi")
    before = campaign.experiments()
    assert (campaign.undoable, campaign.redoable) == ("Recorded 4 new experiments from old.xlsx", None)
    assert campaign.undo() == "Undid: Recorded 4 new experiments from old.xlsx"
    assert campaign.experiments().empty
    with pytest.raises(SoftCombiError, match="nothing to undo"):
        campaign.undo()
    assert list(campaign.log()["undone"]) == [False, True, False]
    campaign.redo()
    assert_frame_equal(campaign.experiments(), before)


def test_an_id_that_may_be_on_paper_never_means_another_recipe(tmp_path):
    campaign = started(tmp_path / "c.softcombi")
    assert campaign.add(RECIPES[0]) == "G1-01"
    campaign.undo()
    assert campaign.add(RECIPES[1]) == "G1-02"
    campaign.undo()
    assert Campaign.open(campaign.path).add(RECIPES[0]) == "G1-01"
