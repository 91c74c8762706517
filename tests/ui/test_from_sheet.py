import pytest
from PySide6.QtWidgets import QComboBox

from softcombi_gui.ui.importing.roles import FOUND, ROLE
from tests.sheets.lab import saved
from tests.ui.test_importing import pick

SHEET = """No,M1,M1 wt%,T (°C),Lot,Yield (%),Stable,Cost
1,Pt,1,400,a,12 ± 2,pass,5.5
2,Pd,2,450,b,>90,fail,6.5
3,Pt,3,0,a,33,pass,7.5
4,Ru,1,500,b,20,pass,9.5
"""


@pytest.fixture
def dialog(user, answers, tmp_path):
    answers.append(saved(tmp_path, SHEET))
    user.click("New from a spreadsheet…")
    return user.dialog


def test_two_clicks_make_a_campaign_with_the_data_in_it(user, answers, dialog, tmp_path):
    assert dialog.questions.rows["D4"].choices.currentText() == "Take it as empty"
    answers.append(tmp_path / "new.softcombi")
    user.click("Start campaign")
    assert user.column("Yield (%)") == ["12 ± 2", "≥90", "33", "20"]
    assert user.column("Stable") == ["pass", "fail", "pass", "pass"]
    assert user.column("T (°C)") == ["400", "450", "", "500"]
    assert not user.button("Curves")


def test_the_suggestion_is_corrected(user, answers, dialog, tmp_path):
    dialog.roles.choose(4)
    pick(dialog.roles.findChild(QComboBox), "Factor")
    user.settle()
    assert dialog.roles.item(4, ROLE).text() == "Factor"
    pick(dialog.questions.rows["D4"].choices, "Leave the row out")
    dialog.roles.item(3, FOUND).setText("300 to 600 °C, step 25")
    user.settle()
    pick(dialog.aim, "Cost")
    user.settle()
    pick(dialog.goal, "Minimise")
    user.settle()
    answers.append(tmp_path / "new.softcombi")
    user.click("Start campaign")
    design = user.session.history.design
    assert (design.objectives[0].goal, design.objectives[0].formula) == ("minimize", "Cost")
    assert (design.members["Lot"].option_names, design.members["T"].step, len(user.session.history)) == (
        ["a", "b"],
        25,
        3,
    )


def test_a_range_that_makes_no_sense_is_told_and_can_be_mended(user, dialog):
    dialog.roles.item(3, FOUND).setText("600 to 300")
    user.settle()
    assert "above its max" in dialog.notices["failure"] and not user.button("Start campaign")
    dialog.roles.item(3, FOUND).setText("")
    user.settle()
    assert "failure" not in dialog.notices and user.button("Start campaign")
    dialog.reject()


def test_a_sheet_dropped_on_an_empty_window_and_its_curves(user, answers, tmp_path):
    user.window.open_file(saved(tmp_path, "T,TOS,Yield\n400,0,9\n400,5,7\n500,0,5\n500,5,4\n"))
    user.settle()
    answers.append(tmp_path / "new.softcombi")
    user.click("Start campaign")
    user.click("Curves")
    user.session.select(["G0-02"])
    [line] = [mark for mark in user.dialog.plot.chart.marks if mark.label]
    assert (line.label, line.y.tolist()) == ("G0-02", [5, 4])
    user.dialog.close()
