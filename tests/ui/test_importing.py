import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from softcombi_gui import Campaign
from softcombi_gui.ui.importing.dialog import ImportDialog
from softcombi_gui.ui.importing.flow import enter_cells, load_results
from tests.sheets.lab import DESIGN, RECIPES, saved
from tests.sheets.test_workbooks import HEADER, workbook


@pytest.fixture
def parent(session, tmp_path):
    campaign = Campaign.create(tmp_path / "lab.softcombi", DESIGN)
    for recipe in RECIPES:
        campaign.add(recipe)
    session.set_campaign(campaign)
    widget = QWidget()
    yield widget
    widget.deleteLater()


@pytest.fixture
def preview(session, parent, settle):
    def preview(path):
        load_results(session, parent, path)
        settle()
        return parent.findChild(ImportDialog)

    return preview


def pick(box, text):
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())


def yields(session):
    return pd.Series(session.history.responses[:, 0]).fillna(0).tolist()


def test_the_mapping_is_corrected_and_questions_are_answered(qtbot, session, settle, preview, tmp_path):
    dialog = preview(saved(tmp_path, "id,Co,Ausbeute\nG1-01,203,5\nG1-02,0,n.d.\n"))
    assert list(dialog.questions.rows) == ["columns"] and not dialog.submit_button.isEnabled()
    dialog.mapping.choose(2)
    pick(dialog.mapping.findChild(QComboBox), "Yield")
    settle()
    assert set(dialog.questions.rows) == {"B2", "C3"}
    pick(dialog.questions.rows["C3"].choices, "It failed")
    qtbot.keyClicks(dialog.questions.rows["B2"].typed, "2,03")
    qtbot.keyClick(dialog.questions.rows["B2"].typed, Qt.Key.Key_Return)
    settle()
    assert dialog.summary.text() == "1 result, 1 failed, 1 amount as made"
    assert [dialog.changes.table.text(0, column) for column in range(4)] == ["G1-01", "Co", "2", "2.03"]
    assert yields(session) == [0, 0, 0]
    dialog.submit_button.click()
    settle()
    assert (yields(session), session.history.states[1], session.history.recipes[0, 0]) == ([5, 0, 0], "failed", 2.03)


def test_a_worksheet_is_chosen(session, settle, preview, tmp_path):
    dialog = preview(workbook(tmp_path, Raw=[HEADER, ["G1-01", 5]], Corrected=[["Title"], HEADER, ["G1-01", 6]]))
    pick(dialog.questions.rows["worksheet"].choices, "Only Corrected")
    settle()
    assert (dialog.worksheet.currentText(), dialog.header_row.value()) == ("Corrected", 2)
    dialog.submit_button.click()
    settle()
    assert yields(session) == [6, 0, 0]


def test_a_bad_answer_is_told_in_place_and_cancelling_stores_nothing(qtbot, session, settle, preview, tmp_path):
    dialog = preview(saved(tmp_path, "id,Yield (g)\nG1-01,5\n"))
    qtbot.keyClicks(dialog.questions.rows["B"].typed, "y * 2")
    qtbot.keyClick(dialog.questions.rows["B"].typed, Qt.Key.Key_Return)
    settle()
    assert "not a conversion" in dialog.notices["failure"] and not dialog.submit_button.isEnabled()
    dialog.reject()
    assert session.campaign.status().measured == 0


def test_a_result_that_came_in_meanwhile_is_not_overwritten_unseen(session, settle, preview, tmp_path):
    dialog = preview(saved(tmp_path, "id,Yield\nG1-01,5\n"))
    Campaign.open(session.campaign.path).record(pd.DataFrame({"id": ["G1-01"], "Yield": [9]}))
    dialog.submit_button.click()
    settle()
    assert "meantime" in dialog.notices["failure"] and dialog.summary.text() == "1 corrected value"


def test_typed_cells_are_stored_cleared_or_questioned(session, parent, settle):
    def enter(*cells):
        enter_cells(
            session, parent, pd.DataFrame({"id": ["G1-01", "G1-02", "G1-03"], "Yield": cells}, dtype=object), ""
        )

    enter("12,5", "failed", "7 %")
    enter(None, "", "")
    settle()
    assert (yields(session), session.history.states.tolist()) == ([12.5, 0, 0], ["measured", "pending", "pending"])
    assert parent.findChild(ImportDialog) is None
    enter(None, "140", "150")
    settle()
    dialog = parent.findChild(ImportDialog)
    dialog.accept_all.click()
    settle()
    dialog.submit_button.click()
    settle()
    assert yields(session) == [12.5, 140, 150]


def test_a_column_is_added_and_a_likely_answer_takes_one_click(session, settle, preview, tmp_path):
    dialog = preview(saved(tmp_path, "id,Yield,BET\nG1-01,5,120\nG1-02,n.d.,80\n"))
    dialog.mapping.choose(2)
    pick(dialog.mapping.findChild(QComboBox), "Add to the design as a response")
    settle()
    dialog.questions.rows["B3"].likely.click()
    settle()
    dialog.submit_button.click()
    settle()
    assert session.campaign.experiments()["BET"].tolist()[:2] == [120, 80]
    assert yields(session) == [5, 0, 0]
