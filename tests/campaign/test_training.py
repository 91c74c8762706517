import numpy as np
import pandas as pd
import pytest

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.library.sources import sheet_source
from softcombi_gui.library.training import train
from softcombi_gui.models.selection import comparison
from softcombi_gui.models.spec import ModelSpec
from tests.campaign.lab import design, measured

QUICK = {"widths": 3, "most_layers": 1, "trainers": "l-bfgs", "activations": "tanh", "epochs": 50, "rivals": False}


def table(rows=30):
    rng = np.random.default_rng(0)
    made = pd.DataFrame(
        {
            "Sample": [f"S{row // 2}" for row in range(rows)],
            "Co": rng.random(rows).round(3),
            "T (°C)": rng.integers(200, 300, rows),
            "Support": rng.choice(["SiO2", "γ-Al2O3"], rows),
            "Promoter": np.where(rng.random(rows) < 0.3, np.nan, 1 + rng.random(rows).round(2)),
        }
    )
    return made.assign(CO=(10 * made["Co"] + made["T (°C)"] / 20 + 3 * (made["Support"] == "SiO2")).round(2))


def test_a_plain_sheet_is_searched_however_it_was_saved(tmp_path):
    table().to_excel(tmp_path / "plain.xlsx", index=False)
    text = table().to_csv(index=False, sep=";", decimal=",")
    (tmp_path / "german.csv").write_text(f"Reactor 3;;;;;\n\n{text}", "utf-16")
    found = [train(sheet, ["Co", "T", "support"], ["CO"], **QUICK) for sheet in (table(), *tmp_path.iterdir())]
    assert found[0].estimate.error < 0.02
    assert found[0].ranking.equals(found[1].ranking) and found[0].ranking.equals(found[2].ranking)


def test_text_blanks_units_and_samples_are_understood():
    source = sheet_source(table(), ["T", "Support", "Promoter"], ["CO"])
    assert source.inputs == {"T": "°C", "Support": "", "Promoter": ""}
    assert source.data.input_names == ["T", "Support = SiO2", "Support = γ-Al2O3", "Promoter", "Promoter absent"]
    assert source.data.groups.tolist() == (np.arange(30) // 2).tolist()
    assert np.isfinite(source.data.inputs).all()


@pytest.mark.parametrize(
    ("inputs", "outputs", "settings", "message"),
    [
        (["Suport"], ["CO"], {}, "no column 'Suport'. Did you mean 'Support'"),
        (["co"], ["T"], {}, "may mean 'Co' or 'CO'"),
        (["Co"], ["Co"], {}, "both an input and an output"),
        (["Co"], ["Support"], {}, "not a column of numbers"),
        ([], ["CO"], {}, "needs its input and output columns named"),
        (["Support"], ["CO"], {}, "at least 8 different experiments, and there are 2"),
        (["Co"], ["CO"], {"rate": 1}, "Did you mean 'rates'"),
        (["Co"], ["CO"], {"splits": 0}, "splits = 0"),
        (["Co"], ["CO"], {"widths": range(1, 200)}, "candidates, and the most is"),
    ],
)
def test_a_mistake_is_named(inputs, outputs, settings, message):
    with pytest.raises(SoftCombiError, match=message):
        train(table(), inputs, outputs, **settings)


def test_a_winner_that_the_automatic_model_beats_is_not_installed(tmp_path):
    campaign = Campaign.create(tmp_path / "c.softcombi", design(), seed=1)
    campaign.record(measured(campaign.propose(30, strategy="classic")))
    found = campaign.train(use=True, **QUICK | {"epochs": 1})
    assert campaign.model == ModelSpec()
    assert found.comparison.error > found.comparison.automatic_error
    assert "It is no better" in str(found)


def test_a_winner_that_beats_the_automatic_model_drives_the_proposals(tmp_path, monkeypatch):
    campaign = Campaign.create(tmp_path / "c.softcombi", design(), seed=1)
    campaign.record(measured(campaign.propose(30, strategy="classic")))
    # The automatic model is hard to beat, so a network that is hardly trained stands in for it.
    monkeypatch.setattr(comparison, "ModelSpec", lambda: ModelSpec(kind="perceptron", epochs=1))
    assert campaign.train(**QUICK).best.kind == "perceptron"
    assert campaign.model == ModelSpec()
    found = campaign.train(use=True, **QUICK)
    assert Campaign.open(campaign.path).model == found.best
    assert campaign.cross_validate().table["Response"].tolist() == ["Conversion", "Selectivity"]
    proposed = campaign.propose(6, strategy="classic")
    assert np.abs(proposed["predicted Selectivity"] - measured(proposed)["Selectivity"]).mean() < 2
