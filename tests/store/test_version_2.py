"""Format 2, which a campaign takes on only when it holds what format 1 cannot. The fixture is never written again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from softcombi_gui import Campaign
from softcombi_gui.experiments.results import Above, Curve, WithMargin
from softcombi_gui.rehearsal.examples import EXAMPLES

FIXTURE = Path(__file__).with_name("version-2.softcombi")


def format_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT format FROM softcombi_campaigns").fetchone()[0]


def test_every_kind_of_result_is_there(tmp_path):
    campaign = Campaign.open(shutil.copy(FIXTURE, tmp_path))
    history = campaign.history()
    assert format_of(campaign.path) == 2
    assert history.design.response_names == ["Conversion", "Decay", "Purity", "Stable"]
    assert history.result(0, 0) == Curve(60, ((0, 80), (10, 40)))
    assert history.responses[0, :2].tolist() == pytest.approx([60, 0.0693147])
    assert [history.result(row, 2) for row in (0, 1)] == [WithMargin(70, 4), Above(99)]
    assert [history.result(row, 3) for row in (0, 1)] == ["fail", "pass"]
    assert history.design.members["Method"].option_names == ["Dry", "Wet", "Milling"]
    assert history.meets_limits.tolist() == [False, True]


@pytest.mark.parametrize(("result", "needed"), [("<3", 1), ("≥90", 2), ("70 ± 4", 2)])
def test_a_format_1_campaign_moves_on_only_when_it_must_and_loses_nothing(tmp_path, result, needed):
    campaign = Campaign.open(shutil.copy(FIXTURE.with_name("version-1.softcombi"), tmp_path))
    before = campaign.experiments()
    campaign.record(pd.DataFrame({"id": ["G0-01"], "Conversion": [result]}))
    assert format_of(campaign.path) == needed
    reopened = Campaign.open(campaign.path)
    assert str(reopened.history().result(0, reopened.design.response_names.index("Conversion"))) == result
    reopened.undo()
    pd.testing.assert_frame_equal(reopened.experiments(), before)


def test_a_design_needs_format_2_only_for_what_format_1_lacks(tmp_path):
    for name, example in EXAMPLES.items():
        needed = 2 if name == "methanol" else 1  # it has precursors and a reactor
        assert format_of(Campaign.create(tmp_path / f"{name}.softcombi", example.design_path).path) == needed
    graded = Campaign.open(shutil.copy(FIXTURE, tmp_path)).design
    assert format_of(Campaign.create(tmp_path / "graded.softcombi", graded).path) == 2


def test_a_related_source_a_structure_and_a_hunch_are_there(tmp_path):
    campaign = Campaign.open(shutil.copy(FIXTURE.with_name("version-2-related.softcombi"), tmp_path))
    assert format_of(campaign.path) == 2
    water = campaign.design.members["Method"].options[0]
    assert (water.smiles, water.hunch) == ("O", "promising")
    (source,) = campaign.history().related.values()
    assert source.name == "Paper"
    assert source.recipes.tolist() == [[50, 50, 0, 0, 250], [20, 60, 0, 1, 400], [70, 0, 0, 2, 200]]
    assert source.responses[:, 0].tolist() == [91, 99, 12]


def test_a_reactor_rules_precursors_and_a_tolerance_are_there(tmp_path):
    campaign = Campaign.open(shutil.copy(FIXTURE.with_name("version-2-reactor.softcombi"), tmp_path))
    design = campaign.design
    assert format_of(campaign.path) == 2
    assert [(reactor.channels, reactor.block) for reactor in design.reactors] == [(4, 2)]
    assert [design.members[name].reactor for name in ("Feed", "Temperature", "Flow")] == ["run", "each", "block"]
    assert design.members["Temperature"].tolerance == 5
    ratio, allowed = design.rules
    assert (ratio.formula, ratio.min, ratio.max) == ("Cu / Zn", 1, 3)
    assert [(pair.first, pair.second) for pair in allowed.pairs] == [("Powder", "SiC"), ("Pellet", "Quartz")]
    assert campaign.generations()[0].steering == {"hold": "CO2 25"}

    table = campaign.experiments()
    places = [[run, block, channel] for run in (1, 2) for block, channel in ((1, 1), (1, 2), (2, 3), (2, 4))]
    assert table[["run", "block", "channel"]].to_numpy().tolist() == places
    assert table["Yield"].tolist() == [1, 2, 3, 4, 5, 6, 7, 8]
    assert table.loc[1, ["Cu", "Zn", "Al2O3", "Temperature", "Flow", "Bed"]].tolist() == [25, 15, 60, 220, 20, "Powder"]
    nitrate = 0.3 / 63.546 * 241.6 / 0.99
    assert table["Cost"][0] == pytest.approx(0.2 * nitrate + 0.05 * 0.5, rel=1e-4)
    doses = campaign.preparation(1).loc[0, ["Cu(NO₃)₂·3H₂O (g)", "2 M Zn(NO₃)₂ (µL)", "pore volume (µL)"]]
    assert doses.tolist() == pytest.approx([nitrate, 0.2 / 65.38 / 2 * 1e6, 400], rel=1e-4)

    later = campaign.propose(8)
    assert (later["Cu"] / later["Zn"]).between(1, 3).all() and later["channel"].tolist() == [1, 2, 3, 4] * 2
