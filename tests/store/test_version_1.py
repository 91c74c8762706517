"""A campaign in the first format, with every kind of action. Never make it again: it must open as it is."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from softcombi_gui import Campaign
from tests.campaign.lab import design, row

FIXTURE = Path(__file__).with_name("version-1.softcombi")


@pytest.fixture
def campaign(tmp_path):
    return Campaign.open(shutil.copy(FIXTURE, tmp_path))


def test_every_experiment_is_there(campaign):
    expected = pd.read_csv(FIXTURE.with_suffix(".csv"), dtype=str, keep_default_na=False)
    found = campaign.experiments()[expected.columns]
    assert_frame_equal(found.astype(object).fillna("").astype(str), expected)
    first = row(campaign, "G0-01")[["Cu", "Al", "Zr", "T", "Pressure", "Conversion", "note"]]
    assert first.tolist() == [60.2, 10, 0, 523.15, 30, 21, "γ-Al₂O₃ lot 2"]
    assert campaign.path.read_bytes() == FIXTURE.read_bytes()


def test_its_settings_and_its_past_are_there(campaign):
    assert (campaign.seed, campaign.model.kind, campaign.history().planned[0, 0]) == (7, "trees", 60)
    requests = [(made.request["strategy"], made.request["samples"]) for made in campaign.generations()]
    assert requests == [("guided", 3), ("classic", None)]
    assert ["G0-03", "Conversion", 5, "<0.5"] in campaign.corrections().iloc[:, :4].to_numpy().tolist()
    assert campaign.redoable == "Proposed generation 3 (2 experiments)"
    while campaign.undoable:
        campaign.undo()
    assert campaign.design == design()


def test_it_can_be_carried_on(campaign):
    recipes = campaign.propose(3, strategy="classic")
    campaign.record(recipes[["id"]].assign(Conversion=30, Selectivity=60))
    assert Campaign.open(campaign.path).status().measured == 16
