"""The reactor: runs, blocks, channels and wells, a series for each catalyst, and the chemist's own recipes in it."""

import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.design.files import parse_design

CATALYST = ["Cu", "Zr", "Al2O3"]
SERIES = '<element name="T" levels="220 240 260" reactor="each"/>'
BLOCKS = '<element name="T" min="200" max="300" step="10" reactor="block"/>'
FEED = """<compound name="Feed" unit="vol%" stage="test" reactor="run">
  <element name="CO2" min="5" max="30" step="5"/><element name="H2" balance="true"/></compound>"""


def design(test=SERIES, reactor='<reactor channels="16" block="4"/>', more=""):
    return parse_design(f"""<design>
      <compound name="Catalyst" unit="wt%"><element name="Cu" min="10" max="60" step="1"/>
        <element name="Zr" min="0" max="10" step="1"/><element name="Al2O3" balance="true"/></compound>
      <condition name="Test" stage="test">{test}</condition>{more}{reactor}
      <response name="Y"/><objective goal="maximize" formula="Y"/></design>""")


def start(tmp_path, *parts, **named):
    return Campaign.create(tmp_path / "a.softcombi", design(*parts, **named), seed=1)


def measure(campaign, rows):
    campaign.record(rows[["id"]].assign(Y=rows["T"] / 10 - (rows.Cu - 40) ** 2 / 50 + rows.Zr))


@pytest.mark.parametrize("strategy", ["guided", "classic"])
def test_sixteen_catalysts_each_at_three_temperatures(tmp_path, strategy):
    campaign = start(tmp_path)
    for generation in range(2):
        rows = campaign.propose(48, strategy=strategy)
        assert rows.run.tolist() == [1] * 16 + [2] * 16 + [3] * 16
        assert rows["T"].tolist() == [220] * 16 + [240] * 16 + [260] * 16
        assert rows.channel.tolist() == list(range(1, 17)) * 3
        assert rows.block.tolist() == [block for block in (1, 2, 3, 4) for _ in range(4)] * 3
        assert len(rows.drop_duplicates(CATALYST)) == len(rows.drop_duplicates([*CATALYST, "channel", "sample"])) == 16
        if generation:
            assert rows.groupby("channel")["predicted Y"].nunique().eq(3).all()
        measure(campaign, rows)
    with closing(sqlite3.connect(tmp_path / "a.softcombi")) as database:
        assert database.execute("select format from softcombi_campaigns").fetchone() == (2,)


def test_a_recipe_of_ones_own_takes_a_place(tmp_path):
    campaign = start(tmp_path)
    campaign.propose(48)
    own = campaign.add({"Cu": 33, "Zr": 3, "Al2O3": 64})
    campaign.propose(48, out=tmp_path / "g2.xlsx")
    sheet = pd.read_excel(tmp_path / "g2.xlsx", engine="openpyxl")
    assert (len(sheet), sheet["sample"].nunique()) == (48, 16)
    mine = sheet[(sheet["Cu (wt%)"] == 33) & (sheet["Zr (wt%)"] == 3)]
    assert own in mine.id.tolist() and mine["T"].tolist() == [220, 240, 260] and mine.channel.nunique() == 1
    assert list(sheet.columns[:4]) == ["id", "run", "block", "channel"]
    assert sheet.channel.tolist() == list(range(1, 17)) * 3
    sheet.assign(Y=range(48)).to_excel(tmp_path / "filled.xlsx", index=False)
    assert "48 results" in campaign.load(tmp_path / "filled.xlsx")


def test_blocks_share_a_temperature_and_runs_a_feed(tmp_path):
    campaign = start(tmp_path, BLOCKS, '<reactor rows="2" columns="4" block="4"/>', FEED)
    for cu, temperature in ((20, 210), (21, 290)):
        campaign.add({"Cu": cu, "Al2O3": 100 - cu, "T": temperature, "CO2": 15, "H2": 85})
    for _ in range(2):
        rows = campaign.propose(16, shuffle=True)
        assert rows.well.tolist() == ["A1", "A2", "A3", "A4", "B1", "B2", "B3", "B4"] * 2
        assert rows.groupby(["run", "block"])["T"].nunique().eq(1).all()
        assert rows.groupby("run").CO2.nunique().eq(1).all()
        measure(campaign, rows)
    assert len(campaign.experiments()) == 32


def test_a_feed_needs_no_new_sample(tmp_path):
    campaign = start(tmp_path, '<element name="T" levels="250"/>', "", FEED.replace(' reactor="run"', ""))
    rows = campaign.propose(6, samples=2)
    assert rows["sample"].nunique() == 2 and rows.CO2.nunique() > 1


def test_a_series_is_shortened_by_a_hold_and_by_a_rule(tmp_path):
    rule = '<forbid><present name="Zr"/><present name="T" min="250"/></forbid>'
    campaign = start(tmp_path, more=rule)
    assert campaign.draft(8, hold={"T": [220, 240]}).table["T"].tolist() == [220] * 4 + [240] * 4
    draft = campaign.draft(12, hold={"Zr": 5})
    assert len(draft.table) == 8 and "skips 4 tests" in " ".join(draft.remarks)
    with pytest.raises(SoftCombiError, match="For 16 catalysts, ask for 48"):
        campaign.propose(16)


def test_a_catalyst_is_rejected_with_all_its_tests(tmp_path):
    campaign = start(tmp_path)
    draft = campaign.draft(12)
    before = draft.table
    after = campaign.rework(draft, reject="G1-06").table
    assert after.channel[(after[CATALYST] != before[CATALYST]).any(axis=1)].tolist() == [2, 2, 2]


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ((SERIES, ""), "the design has none"),
        ((BLOCKS, '<reactor channels="16"/>'), "no blocks"),
        ((SERIES, '<reactor channels="16" block="5"/>'), "do not divide"),
        ((SERIES, '<reactor rows="8"/>'), "size is not clear"),
        (('<element name="T" min="200" max="300" reactor="each"/>',), "more than 24 values"),
    ],
)
def test_a_reactor_that_makes_no_sense_is_refused(parts, words):
    with pytest.raises(SoftCombiError, match=words):
        design(*parts)
