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
