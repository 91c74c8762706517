import numpy as np
import pytest
from PySide6.QtWidgets import QPushButton

from softcombi_gui import Campaign
from softcombi_gui.library.folder import Library
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.ui.model.panel import ModelPanel
from tests.campaign.lab import design, measured

QUICK = {"widths": "2 3", "trainers": "l-bfgs", "activations": "tanh", "penalties": "0.1"}


def campaign_with(path, count, noise=False):
    campaign = Campaign.create(path, design(), seed=count)
    if count:
        results = measured(campaign.propose(count, strategy="classic", first_generations=1))
        campaign.record(results.assign(Selectivity=np.random.default_rng(0).random(count)) if noise else results)
    return campaign


@pytest.fixture
def panel(qtbot, session, settle, tmp_path, monkeypatch):
    monkeypatch.setenv("SOFTCOMBI_LIBRARY", str(tmp_path / "shelf"))
    session.set_campaign(campaign_with(tmp_path / "c.softcombi", 24, noise=True))
    made = ModelPanel(session, *filter(None, ModelPanel.parts(session)))
    qtbot.addWidget(made)
    made.show()
    settle()
    return made


def quick_search(panel):
    tab = panel.show_tab("Search")
    for name, text in QUICK.items():
        tab.form.editors[name].setText(text)
    tab.form.editors["rivals"].setChecked(False)
    return tab


def test_a_perceptron_is_built_trained_and_chosen(panel, session, settle):
    tab = panel.show_tab("Build")
    editors = tab.form.editors
    assert not editors["layers"].isVisible()
    editors["kind"].setCurrentText("Perceptron (MLP)")
    editors["trainer"].setCurrentText("With momentum")
    editors["layers"].setText("3 2")
    tab.train.click()
    assert tab.stop.isVisible() and not tab.train.isVisible()
    settle()
    assert tab.loss.isVisible()
    assert [tab.errors.table.text(row, 0) for row in range(2)] == ["Conversion", "Selectivity"]
    assert len(tab.fit.parity.item.items[-1].getData()[0]) == 24
    assert tab.notices["guessing"].startswith("For Selectivity this model is no better than guessing")

    assert session.campaign.model == ModelSpec()
    tab.use.click()
    settle()
    assert session.campaign.model == ModelSpec(kind="perceptron", layers=(3, 2), trainer="momentum")
    assert panel.in_use.text() == "Proposals come from: Perceptron (MLP)"
    assert "stale" not in tab.notices
    session.change(lambda: session.campaign.exclude("G1-01"))
    settle()
    assert "stale" in tab.notices
    panel.automatic.click()
    settle()
    assert session.campaign.model == ModelSpec()


def test_a_wrong_setting_and_a_diverging_network_are_told_in_place(panel, settle):
    tab = panel.show_tab("Build")
    tab.show_spec(ModelSpec(kind="perceptron", trainer="momentum", rate=2))
    tab.train.click()
    settle()
    assert "Lower the rate" in tab.notices["failure"]
    assert tab.empty.title.text() == "See how well a model predicts"
    tab.form.editors["layers"].setText("many")
    tab.train.click()
    assert "layers" in tab.notices["failure"]


def test_stopping_a_search_changes_nothing(panel, session, settle):
    tab = panel.show_tab("Search")
    tab.search.click()
    tab.stop.click()
    assert tab.search.isVisible() and tab.search.isEnabled()
    settle()
    assert tab.found is None and not tab.use.isEnabled()
    assert session.campaign.model == ModelSpec()


def test_any_row_of_the_leaderboard_can_be_tested_and_chosen(panel, session, settle):
    tab = quick_search(panel)
    tab.search.click()
    settle()
    assert tab.notices["best"].startswith("Best of 6: Perceptron")
    tab.ranking.select_rows([2])
    tab.use.click()
    settle()
    assert "Nothing has been changed" in tab.notices["comparison"]
    assert session.campaign.model == ModelSpec()
    next(each for each in tab.notices.findChildren(QPushButton) if each.text() == "Use it anyway").click()
    settle()
    assert session.campaign.model == tab.found.leaderboard.standings[2].spec
    tab.inspect.click()
    settle()
    assert panel.show_tab("Build").tested.text().startswith(str(session.campaign.model))


def test_a_plain_sheet_is_searched_with_no_campaign(panel, session, settle, answers, tmp_path):
    session.campaign.export(tmp_path / "plain.xlsx")
    session.set_campaign(None)
    tab = quick_search(panel)
    answers.append(tmp_path / "plain.xlsx")
    tab.open_sheet.click()
    settle()
    tab.search.click()
    settle()
    assert "needs its input and output columns named" in tab.notices["failure"]
    for listed, wanted in ((tab.columns.inputs, ("Cu", "Temperature")), (tab.columns.outputs, ("Conversion",))):
        for item in map(listed.item, range(listed.count())):
            item.setSelected(item.text().startswith(wanted))
    tab.search.click()
    settle()
    assert not tab.use.isEnabled()
    tab.name.setText("plain")
    tab.save.click()
    settle()
    assert Library().load("plain").inputs == {"Cu": "wt%", "Temperature": "°C"}


def test_a_saved_model_starts_another_campaign_and_is_removed(panel, session, settle, answers, tmp_path):
    door = panel.show_tab("Related work")
    door.library_way.click()
    tab = door.library
    tab.name.setText("first")
    tab.save.click()
    settle()
    session.set_campaign(campaign_with(tmp_path / "new.softcombi", 0))
    assert not panel.show_tab("Build").train.isEnabled()
    panel.show_tab("Related work").library_way.click()
    settle()
    tab.models.select_rows([0])
    settle()
    tab.matching["Selectivity"].setCurrentIndex(0)
    tab.transfer.click()
    settle()
    assert session.campaign.model.start.outputs == ("Conversion", "")
    assert "Training will start from 'first'" in tab.notices["transfer"]
    answers.append(True)
    tab.remove.click()
    settle()
    assert not Library().names() and not tab.transfer.isEnabled()
