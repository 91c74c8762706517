from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from softcombi_gui import Campaign
from softcombi_gui.cli.app import run_command
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.maps import leading_three
from softcombi_gui.insight.robustness import CHANCE
from tests.insight.planted import YIELD, design_of, history_of

PARTS = (
    '<condition name="Make"><element name="Pt" levels="1 2"/></condition>',
    '<condition name="Test" stage="test"><element name="T" min="0" max="100" step="2" tolerance="10"/></condition>',
    '<response name="Purity"/><limit response="Purity" min="20"/>',
    YIELD,
)


def peaks(folder, *more):
    """Yield has a high narrow peak at 25 and a lower broad one at 70. Purity is 20 at 80."""
    campaign = Campaign.create(folder / "a.softcombi", design_of(*PARTS, *more), seed=1)
    table = pd.DataFrame([(pt, t) for pt in (1, 2) for t in range(0, 101, 4)], columns=["Pt", "T"])
    t = table["T"]
    yields = 50 * np.exp(-(((t - 25) / 7) ** 2)) + 42 * np.exp(-(((t - 70) / 25) ** 2)) + table["Pt"] + 5
    campaign.record(table.assign(Yield=yields, Purity=100 - t))
    return campaign


def test_the_robust_recipe_leaves_a_narrow_peak_and_the_chance_follows_the_tolerance(tmp_path):
    insight = peaks(tmp_path).insight()
    assert insight.robust_recipe({"T": 0})["T"][0] == pytest.approx(25, abs=3)
    assert insight.robust_recipe()["T"][0] == pytest.approx(69, abs=4)
    window = insight.operating_window("T", "Pt")
    assert np.allclose(window[CHANCE], np.clip(5 * (90 - window["T"]), 0, 100), atol=6)
    with pytest.raises(SoftCombiError, match="tolerance"):
        insight.robust_recipe({"T": -1})


def test_each_confirmation_run_gets_a_channel_of_its_own(tmp_path):
    campaign = peaks(tmp_path, '<reactor channels="6"/>')
    ids = campaign.confirm(3)
    assert len(set(ids)) == 3 and np.isfinite(campaign.history().predictions["Yield"].value[-3:]).all()
    proposed = campaign.propose(6)["id"]
    assert proposed.is_unique and set(ids) <= set(proposed)


def test_figures_tables_and_methods(tmp_path, capsys):
    campaign = peaks(tmp_path)
    table = campaign.insight().catalysts()
    assert list(table["catalyst"]) == ["Pt 2", "Pt 1"] and list(table["Purity"]) == [76, 76]
    assert campaign.insight().best()["mean Purity"][0] == pytest.approx(76)
    command = ["figure", campaign.location, "--x", "T", "--y", "Yield", "--by", "catalyst", "--lines", "--out"]
    assert run_command([*command, str(tmp_path / "f.png")]) == 0
    with Image.open(tmp_path / "f.png") as picture:
        assert picture.width / 600 * 25.4 == pytest.approx(85, abs=0.1)
    assert run_command([*command, str(tmp_path / "f.tif")]) == 0
    with Image.open(tmp_path / "f.tif") as tiff, Image.open(tmp_path / "f.png") as picture:
        assert (tiff.format, tiff.info["dpi"], tiff.info["compression"]) == ("TIFF", (600, 600), "tiff_lzw")
        assert tiff.convert("RGB").tobytes() == picture.convert("RGB").tobytes()
        assert tiff.convert("L").getextrema() == (0, 255)
    assert run_command([*command, str(tmp_path / "f.svg"), "--set", "x_label=$a$ <b>"]) == 0
    assert {"$a$ <b>", "Pt 2"} <= set(ElementTree.parse(tmp_path / "f.svg").getroot().itertext())
    assert run_command(["robust", campaign.location, "--confirm", "2", "--out", str(tmp_path / "w.pdf")]) == 0
    assert run_command(["catalysts", campaign.location, "--out", str(tmp_path / "t.csv")]) == 0
    assert len(pd.read_csv(tmp_path / "t.csv")) == 2
    assert run_command(["methods", campaign.location]) == 0
    assert "52 experiments on 2 samples" in capsys.readouterr().out


def test_a_triangle_opens_on_components_that_can_occur_together():
    a, b, c, d = (f'<element name="{name}" min="5" max="80" step="5" optional="true"/>' for name in "ABCD")
    design = design_of(f'<compound name="M"><section name="S" select="1">{a}{b}</section>{c}{d}</compound>', YIELD)
    observations = Insight(history_of(design, lambda table: table["A"] + table["B"], 40)).analysis().observations
    assert set(leading_three(observations, np.array([80.0, 0, 20, 0]))) == {0, 2, 3}
