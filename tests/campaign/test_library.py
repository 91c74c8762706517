import json
import shutil

import numpy as np
import pandas as pd
import pytest

from softcombi_gui import Campaign, SoftCombiError
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.changes import Additions, Changes
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.jobs import drain
from softcombi_gui.library.folder import Library
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import fit_surrogate
from softcombi_gui.rehearsal.labs import lab_for
from softcombi_gui.search.moves import sample
from tests.campaign.lab import design, measured

DESIGN = lab_for("isomerisation").design


def recipes(count, seed):
    return sample(compile_design(DESIGN), count, np.random.default_rng(seed))


def campaign_on(path, paraffin, count):
    campaign, made = Campaign.create(path, DESIGN, seed=1), recipes(count, count)
    results = lab_for("isomerisation", paraffin=paraffin).measure(made, np.random.default_rng(0))
    campaign.apply(Changes(additions=Additions(made, results)))
    return campaign


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    Library(folder).save("octane", campaign_on(folder / "c8.softcombi", "octane", 850))
    return folder


@pytest.fixture
def library(shelf, tmp_path):
    return Library(shutil.copytree(shelf, tmp_path / "library"))


def test_a_saved_model_is_plain_data_that_says_what_it_is(library):
    stored = json.loads((library.folder / "octane.model.json").read_text("utf-8"))
    assert (stored["version"], stored["rows"], stored["logarithmic"]) == (1, 850, ["Contact time"])
    assert stored["inputs"]["Temperature"] == "K"
    assert list(stored["outputs"]) == DESIGN.response_names
    assert library.table().loc[0, ["Name", "Origin"]].tolist() == ["octane", f"the campaign c8 ({DESIGN.name})"]
    predicted = library.predict("OCTANE", recipe_frame(DESIGN, recipes(100, 0))).filter(like="predicted")
    assert np.abs(predicted.to_numpy() - lab_for("isomerisation").truth(recipes(100, 0))).mean() < 0.5


def test_850_samples_of_one_reaction_and_20_of_another_beat_85_from_nothing(library, tmp_path):
    few, many = (campaign_on(tmp_path / f"{count}.softcombi", "heptane", count) for count in (20, 85))
    trial = few.transfer(library.load("octane"))
    assert trial.used and "It is used" in str(trial)
    assert (trial.table["RMSE with transfer"] < trial.table["RMSE without"]).all()
    library.remove("octane")
    many.set_model(ModelSpec(kind="ensemble"))

    def error(campaign):
        made = drain(fit_surrogate(campaign.history(), Campaign.open(campaign.path).model)).predict(recipes(300, 0))
        truth = lab_for("isomerisation", paraffin="heptane").truth(recipes(300, 0))
        return np.mean((np.column_stack([made[name].value for name in DESIGN.response_names]) - truth) ** 2)

    assert error(few) < error(many)


def test_a_transfer_that_hurts_is_not_used(library, tmp_path):
    campaign = Campaign.create(tmp_path / "c.softcombi", design(), seed=1)
    campaign.record(measured(campaign.propose(20, strategy="classic")))
    campaign.set_model(ModelSpec(kind="linear", penalty=0))
    trial = campaign.transfer(library.load("octane"), {"Dibranched": "Selectivity", "Conversion": ""})
    assert not trial.used and campaign.model.kind == "linear"
    assert "Temperature is in K in that model, and in °C here" in str(trial)
    assert "held average: Paraffin pressure, Hydrogen pressure and Contact time" in str(trial)


def test_a_new_campaign_starts_from_it_and_outlives_a_revision(library, tmp_path):
    campaign = Campaign.create(tmp_path / "c.softcombi", design(), seed=1)
    assert campaign.transfer(library.load("octane")).used
    campaign.record(measured(campaign.propose(10, strategy="classic")))
    campaign.revise(design(('name="Al"', 'name="Ga"')), renames={"Al": "Ga"})
    assert campaign.model.origin == "octane"
    assert campaign.propose(4, strategy="classic", preset="thesis")["predicted Yield"].notna().all()


def test_a_model_is_not_tested_on_what_it_learnt_from(library):
    with pytest.raises(SoftCombiError, match="own results"):
        Campaign.open(library.folder / "c8.softcombi").transfer(library.load("octane"))


@pytest.mark.parametrize("name", ["Octane", "", "../up", "a:b", "NUL", "dot.", "x" * 200])
def test_a_name_that_is_taken_or_unfit_for_a_file_is_refused(library, name):
    with pytest.raises(SoftCombiError, match=r"already has|cannot be the name"):
        library.add(library.load("octane").model_copy(update={"name": name}))
    assert library.names() == ["octane"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:500], "not JSON"),
        (lambda text: "[" * 100_000, "not JSON"),
        (lambda text: "[]", "not a whole SoftCombi model"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer SoftCombi"),
        (lambda text: text.replace('"weights": [', '"weights": [1,'), "need 243 weights, and it has 244"),
    ],
)
def test_a_damaged_file_is_told_and_does_not_hide_the_others(library, spoil, message):
    text = (library.folder / "octane.model.json").read_text("utf-8")
    (library.folder / "spoilt.model.json").write_text(spoil(text), "utf-8")
    with pytest.raises(SoftCombiError, match=message):
        library.load("spoilt")
    assert library.table()["Name"].tolist() == ["octane", "spoilt"]


def test_a_model_of_a_sheet_knows_its_texts(library):
    sheet = pd.DataFrame({"x": np.arange(12.0), "Gas": ["H2", "CO"] * 6})
    library.save_sheet("gases", sheet.assign(y=sheet["x"] + 20 * (sheet["Gas"] == "CO")), ["x", "Gas"], ["y"])
    assert library.predict("gases", sheet[5:6])["predicted y"].item() == pytest.approx(25, abs=0.5)
    for wrong, message in ((sheet.assign(Gas="Ar"), "never seen Gas = Ar"), (sheet.assign(x=np.nan), "has a blank")):
        with pytest.raises(SoftCombiError, match=message):
            library.predict("gases", wrong)
