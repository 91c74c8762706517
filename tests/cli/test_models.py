from pathlib import Path

import pytest

from softcombi_gui import Campaign, ModelSpec
from tests.campaign.lab import measured
from tests.cli.test_commands import softcombi  # noqa: F401

QUICK = "--set widths=2,3 --set most_layers=1 --set trainers=l-bfgs --set epochs=40 --set rivals=no"


@pytest.fixture
def run(softcombi, monkeypatch):  # noqa: F811
    monkeypatch.setenv("SOFTCOMBI_LIBRARY", "shelf")
    campaign = Campaign.open("c.softcombi")
    campaign.exclude(list(campaign.history().ids))
    campaign.record(measured(campaign.propose(24, strategy="classic")))
    return softcombi


def test_train_prints_the_ranking_and_uses_the_winner_only_if_it_is_better(run, monkeypatch):
    printed = run(f"train c.softcombi {QUICK.replace('epochs=40', 'epochs=1')} --use")
    assert "It is no better" in printed and "still come from: Automatic" in printed
    assert Campaign.open("c.softcombi").model == ModelSpec()
    # The automatic model is hard to beat, so a network that is hardly trained stands in for it.
    monkeypatch.setattr(
        "softcombi_gui.models.selection.comparison.ModelSpec", lambda: ModelSpec(kind="perceptron", epochs=1)
    )
    printed = run(f"train c.softcombi {QUICK} --top 3 --use")
    assert [line.split()[0] for line in printed.splitlines()[:4]] == ["Rank", "1", "2", "3"]
    assert f"Best of 12: {Campaign.open('c.softcombi').model}" in printed
    assert "Expected error on new samples: Conversion ±" in printed


def test_a_sheet_gives_a_model_that_another_campaign_starts_from(run):
    run("export c.softcombi --generation 1 --out all.csv")
    assert "all.csv: A plain sheet needs its input and output columns named" in run("train all.csv", 1)
    assert "library is empty" in run("library")
    run(f"train all.csv --inputs Cu,Al,Temperature --outputs Selectivity {QUICK} --save 'γ [old]'")
    assert "γ [old]  the sheet all.csv" in run("library")
    assert "predicted Selectivity" in run("predict 'γ [old]' all.csv")
    run("new n.softcombi --design d.xml")
    assert "Did you mean 'Zn'" in run("transfer n.softcombi 'γ [old]' --match Cu=Znn", 1)
    run("transfer n.softcombi 'γ [old]' --dry-run")
    assert not Campaign.open("n.softcombi").model.start
    run("transfer n.softcombi 'γ [old]' --match Cu=Zn")
    assert Campaign.open("n.softcombi").model.origin == "γ [old]"


def test_a_model_is_saved_sent_and_removed(run):
    assert "trained on 24 results" in run("save-model c.softcombi mine")
    assert "already has a model 'mine'" in run("save-model c.softcombi Mine", 1)
    Path("sent.json").write_bytes(Path("shelf/mine.model.json").read_bytes())
    assert [line.split()[0] for line in run("library --add sent.json --remove mine").splitlines()[1:-2]] == ["sent"]


def test_one_model_is_tested_and_chosen(run):
    assert "predicts" in run("model c.softcombi perceptron --set layers=3,2 --set epochs=50")
    assert Campaign.open("c.softcombi").model.kind == "automatic"
    assert "'rate' has no effect" in run("model c.softcombi trees --set rate=0.1", 1)
    run("model c.softcombi linear --use")
    assert Campaign.open("c.softcombi").model.kind == "linear"
