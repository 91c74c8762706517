"""The README's three steps, from an untidy spreadsheet to what to weigh, with the slips that a new user makes."""

import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from softcombi_gui import EXAMPLES, Campaign
from softcombi_gui.ui.kit.spin_boxes import NumberBox
from tests.ui.editor.driving import DOSING_COLUMN, Driver
from tests.ui.user import words_on_screen

# The amounts have no unit, and the last catalyst was never tested.
OURS = pd.DataFrame(
    {
        "Ni": [5, 10, 15, 20, 10, 5, 15],
        "Co": [1, 3, 2, 1, 2, 3, 1],
        "Support": "Al2O3",
        "Temperature of the second calcination (°C)": [400, 450, 500, 400, 500, 450, 450],
        "Yield (%)": [12.5, 33.1, 41.7, 22.4, 37.9, 18.2, None],
    }
)


def click_and_type(box, text):
    box.window().activateWindow()
    QTest.qWaitForWindowActive(box.window())
    box.clearFocus()
    QTest.mouseClick(box.lineEdit(), Qt.MouseButton.LeftButton)
    box.setFocus()
    QTest.qWait(20)
    QTest.keyClicks(box, text)
    box.interpretText()


def says(user, words):
    return any(words in text for text in words_on_screen(user.window))


def test_a_spreadsheet_becomes_a_preparation_worksheet(user, answers, tmp_path):
    OURS.to_excel(tmp_path / "ours.xlsx", index=False)
    answers.append(tmp_path / "ours.xlsx")
    user.click("New from a spreadsheet…")
    assert says(user, "Al2O3 as the balance, at least 79")
    answers.append(tmp_path / "ours.softcombi")
    user.click("Start campaign")

    editor = Driver(user, user.go("Design"))
    user.click("Precursors and prices")
    editor.set("Ni", DOSING_COLUMN["precursor"], "Ni(NO3)2.6H2O")
    editor.checked()
    user.click("Apply changes")
    assert says(user, "It has no unit")
    unit = user.page.findChild(QLineEdit, "unit")
    assert unit.isVisible()
    QTest.keyClicks(unit, "wt%")
    QTest.keyClick(unit, Qt.Key.Key_Return)
    editor.checked()
    user.click("Apply changes")
    user.click("Apply changes")

    panel = user.go("Optimise")
    panel.settings.count.setValue(4)
    user.click("Propose")
    table = panel.results.table
    assert table.wordWrap() and table.rowHeight(0) > 2 * table.fontMetrics().height()
    user.click("Accept and export…")
    assert says(user, "grams of the metal itself for Co")
    click_and_type(user.dialog.batch_mass, "2")
    answers.append(tmp_path / "bench.xlsx")
    user.click("Export…")
    assert says(user, "Wrote 4 experiments, for samples of 2 g,")

    bench, preparation = pd.read_excel(tmp_path / "bench.xlsx", [0, "Preparation"], engine="openpyxl").values()
    nickel = 2 * bench["Ni (wt%)"] / 100
    assert preparation["Ni(NO₃)₂·6H₂O (g)"][:4].tolist() == pytest.approx(nickel * 290.79 / 58.693, rel=1e-3)
    assert preparation["sample"].str.startswith("The batch mass counts Ni as metal").any()


@pytest.mark.parametrize(("typed", "value"), [("2", 2), ("0.5", 0.5), ("0,5", 0.5), ("10", 10)])
def test_a_number_is_typed_over_with_either_decimal_mark(qtbot, typed, value):
    box = NumberBox(decimals=4, maximum=1e6, suffix=" g", value=1)
    qtbot.addWidget(box)
    box.show()
    click_and_type(box, typed)
    assert box.value() == value and box.text() == f"{value} g"


@pytest.mark.parametrize(("size", "pages_tall", "breaks"), [(8, 1, []), (60, 0, [61])])
def test_the_totals_never_print_under_the_samples_header_alone(tmp_path, size, pages_tall, breaks):
    campaign = Campaign.create(tmp_path / "ours.softcombi", EXAMPLES["odhe"].design_path, seed=1)
    campaign.propose(size, out=tmp_path / "bench.xlsx", batch_mass=2)
    sheet = openpyxl.load_workbook(tmp_path / "bench.xlsx")["Preparation"]
    assert (1 if sheet.page_setup.fitToHeight is None else sheet.page_setup.fitToHeight) == pages_tall
    assert [each.id for each in sheet.row_breaks.brk] == breaks
    assert "2 g each" in sheet.oddHeader.left.text
