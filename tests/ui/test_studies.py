import pytest

from softcombi_gui import Campaign
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.ui.rehearsal.dialog import RehearsalDialog
from softcombi_gui.ui.studies.page import StudiesPage


@pytest.fixture
def page(qtbot, session):
    made = StudiesPage(session)
    qtbot.addWidget(made)
    made.show()
    return made


@pytest.fixture
def dialog(qtbot, session, tmp_path):
    session.set_campaign(Campaign.create(tmp_path / "c.softcombi", EXAMPLES["odhp"].design_path, example="odhp"))
    made = RehearsalDialog(session)
    qtbot.addWidget(made)
    made.form.set_value(made.form.value().model_copy(update={"sizes": (4,), "experiments": 8, "campaigns": 1}))
    made.strategies["classic"].setChecked(False)
    made.show()
    return made


@pytest.mark.parametrize(
    ("tab", "setting", "value", "searcher", "words"),
    [(1, "trials", 1, "SA", "1 of 1 trials"), (2, "evaluations", 1000, "DE", "held-out")],
)
def test_a_study_draws_its_search_its_figures_and_its_picture(page, settle, tab, setting, value, searcher, words):
    page.tabs.setCurrentIndex(tab)
    page.form.editors[setting].setValue(value)
    page.run_button.click()
    settle()
    assert words in page.notices["findings"]
    assert {step.searcher for step in page.search.steps} == {searcher}
    assert page.figures.table.rowCount() and page.plot.isVisible() and page.plot.legend.items
    assert not page.grab().isNull()


def test_an_infeasible_network_is_drawn_as_bars(page, settle):
    page.tabs.setCurrentIndex(3)
    page.form.editors["room"].setText("0,5")
    page.run_button.click()
    settle()
    assert page.notices["findings"].startswith("Infeasible")
    assert [words.text for _, words in page.plot.legend.items] == ["Demand", "Its links can bring"]


def test_turning_to_another_study_stops_the_one_that_runs(page, settle):
    page.run_button.click()
    assert page.stop_button.isVisible()
    page.tabs.setCurrentIndex(1)
    settle()
    assert page.run_button.isVisible() and page.empty.isVisible() and not page.notices.names


def test_a_folder_without_ratings_is_explained_in_place(page, settle, answers, tmp_path):
    answers.append(tmp_path / "u.data")
    page.data_button.click()
    page.run_button.click()
    settle()
    assert "u.item" in page.notices["failure"]


def test_a_rehearsal_shows_curves_a_table_and_advice(dialog, settle, session):
    dialog.play_button.click()
    settle()
    table = dialog.view.table.table
    assert [table.text(row, 0) for row in range(table.rowCount())] == ["Guided, 4 at a time", "Random"]
    assert "way to the best" in dialog.notices["advice"]
    assert len(dialog.view.plot.legend.items) == 2
    assert not len(session.campaign.history())


def test_a_rehearsal_explains_mistakes_in_place(dialog, settle, answers, tmp_path):
    answers.append(tmp_path / "lost.csv")
    dialog.table_button.click()
    dialog.play_button.click()
    settle()
    assert "lost.csv" in dialog.notices["failure"]
    dialog.strategies["guided"].setChecked(False)
    dialog.play_button.click()
    assert "No strategy" in dialog.notices["failure"]


def test_closing_the_dialog_stops_the_rehearsal(dialog, settle):
    dialog.play_button.click()
    dialog.reject()
    settle()
    assert "advice" not in dialog.notices
