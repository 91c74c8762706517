"""A campaign with no objective, and one that starts with an optimal design, in Python and on the command line."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from softcombi_gui import Campaign, SoftCombiError, optimise
from softcombi_gui.cli.app import run_command
from softcombi_gui.design.xml import to_xml
from tests.design.designs import YIELD, design_of, elements, mixture
from tests.store.test_version_2 import FIXTURE, format_of

BODY = mixture("ABC") + f'<condition name="Process">{elements("T", 300, 500, 10)}</condition>'
RESPONSES = '<response name="Yield"/><response name="Coke"/>'


def run_in_lab(campaign, table):
    results = {"id": table["id"], "Yield": table.A * table.B / 50 + table["T"] / 20, "Coke": table.C / 10}
    campaign.record(pd.DataFrame(results)[["id", *campaign.design.response_names]])


def mapped(path, aims=RESPONSES):
    campaign = Campaign.create(path, design_of(BODY, aims), seed=1)
    run_in_lab(campaign, campaign.propose(16, strategy="optimal", purpose="map"))
    run_in_lab(campaign, campaign.propose(6))
    return campaign


@pytest.fixture
def campaign(tmp_path):
    return mapped(tmp_path / "a.softcombi")


def test_the_guided_strategy_takes_over_from_an_optimal_design(tmp_path):
    campaign = Campaign.create(tmp_path / "a.softcombi", design_of(BODY, YIELD), seed=1)
    assert format_of(campaign.path) == 1
    with pytest.warns(UserWarning, match="cannot estimate"):
        run_in_lab(campaign, campaign.propose(6, strategy="optimal", terms="quadratic"))
    assert format_of(campaign.path) == 2
    run_in_lab(campaign, campaign.propose(8, strategy="optimal", terms="quadratic"))
    guided = campaign.propose(4)
    assert guided["predicted Yield"].notna().all()
    run_in_lab(campaign, guided)
    assert campaign.experiments()["Yield"][-4:].max() > 70  # of 75 at most


def test_what_needs_no_objective_works(campaign, tmp_path):
    assert format_of(Campaign.create(tmp_path / "b.softcombi", campaign.design).path) == 2
    assert campaign.status().best is None
    assert {"predicted Yield", "predicted Coke"} <= set(campaign.propose(4, out=tmp_path / "g3.xlsx", near="G1-01"))
    insight = campaign.insight()
    assert insight.importance("Coke")["factor"][0] == "C"
    assert insight.outlook()["advice"].str.contains("maps its responses").tolist() == [True, True]
    for table in (insight.progress(), insight.generations(), insight.elements(), insight.effect("T")):
        assert len(table)
    assert len(insight.ternary("A", "B", "C"))
    assert len(insight.what_if({"T": 400})) == 1
    campaign.learn_from(campaign.experiments()[["A", "B", "C", "T", "Yield", "Coke"]].dropna(), name="Again")
    assert len(campaign.propose(3)) == 3
    campaign.revise(design_of(BODY, YIELD + '<response name="Coke"/>'))
    assert campaign.status().best


def test_what_needs_an_objective_says_so(campaign):
    insight = campaign.insight()
    for ask in (
        insight.best,
        insight.best_recipe,
        insight.pareto,
        lambda: campaign.propose(4, strategy="classic"),
        lambda: campaign.propose(4, repeat_best=True),
        lambda: campaign.propose(4, near="best"),
        lambda: optimise(campaign.design, len),
    ):
        with pytest.raises(SoftCombiError, match="needs an objective"):
            ask()


def test_the_commands(campaign, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("d.xml").write_text(to_xml(campaign.design), "utf-8")
    for line, status, words in (
        ("check d.xml", 0, "maps its responses"),
        ("status a.softcombi", 0, "optimal"),
        ("report a.softcombi --out r.html", 0, "maps its responses"),
        ("export a.softcombi --out all.xlsx", 0, "22"),
        ("import a.softcombi all.xlsx", 0, ""),
        ("propose a.softcombi --size 8 --strategy optimal --terms interactions", 0, "power (%)"),
        ("rehearse d.xml", 1, "needs an objective"),
    ):
        assert run_command(line.split()) == status, capsys.readouterr()
        assert words in "".join(capsys.readouterr())


def test_a_stored_mapping_campaign_opens(tmp_path):
    campaign = Campaign.open(shutil.copy(FIXTURE.with_name("version-2-mapping.softcombi"), tmp_path))
    assert not campaign.design.objectives
    assert [made.request["strategy"] for made in campaign.generations()] == ["optimal", "guided"]
    assert campaign.history().usable.sum() == 22
