"""Steering a generation and working on its rows, in the Optimise panel."""

import pandas as pd
import pytest
from PySide6.QtWidgets import QLabel

from tests.campaign.test_steering import started
from tests.ui.editor.driving import fill, pick


@pytest.fixture
def panel(user, tmp_path):
    started(tmp_path / "a.softcombi")
    user.open(tmp_path / "a.softcombi")
    panel = user.go("Optimise")
    panel.settings.count.setValue(5)
    return panel


def said(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def test_rows_are_kept_and_edited_and_the_rest_proposed_again(user, panel):
    user.click("Propose")
    assert not user.button("Keep")
    first, predicted = user.column("Recipe"), user.column("Predicted Y")
    user.click_cell(0, "Recipe")
    user.click("Keep")
    user.click_cell(3, "Recipe")
    user.click("Edit…")
    user.dialog.form.editors["Cu"].setText("21.5")
    user.click("Apply")
    assert "Cu is 21.5" in said(user.dialog) and user.column("Recipe") == first
    fill(user.dialog.form.editors["Cu"], "20")  # Enter applies it
    user.settle()
    assert not user.dialog and float(user.column("Predicted Y")[3]) < float(predicted[3])
    edited = user.column("Recipe")

    user.click("Propose again")
    again = user.column("Recipe")
    assert [recipe in edited for recipe in again] == [True, False, False, True, False]
    assert user.column("Kept") == ["kept", "", "", "kept", ""]
    user.click("Accept")
    assert user.session.campaign.experiments().set_index("id").Cu["G2-04"] == 20


def test_a_list_and_a_stock_are_checked_and_last_one_generation(user, panel, answers, tmp_path):
    shelf = pd.DataFrame({"Cu": [30.5 + n for n in range(20)], "Pd": [0, 3] * 10, "Method": "Deposition", "T": 250})
    shelf.to_excel(tmp_path / "shelf.xlsx", index=False)
    answers.append(tmp_path / "shelf.xlsx")
    user.click("Steer this generation…")
    dialog = user.dialog
    user.click("Browse…")
    user.click("Apply")
    assert "No column holds Calcination" in said(dialog)
    for table, verb, name, value in (
        (dialog.holds, "Add a hold", "Calcination", "410"),
        (dialog.stock, "Add a cap", "Pd", "0,13"),
    ):
        user.click(verb)
        pick(table.lines[0][0], name)
        table.lines[0][1].setEditText(value)
    dialog.batch_mass.setText("2")
    user.click("Apply")
    assert "at most 0.13 g of Pd, in samples of 2 g; from 20 rows of shelf.xlsx" in said(panel.settings)
    user.click("Propose")
    user.click("Accept")
    rows = user.session.campaign.experiments()[16:]
    assert len(rows.merge(shelf)) == 5 and (rows.Calcination == 410).all() and (rows.Pd / 100 * 2).sum() <= 0.13
    assert "shelf" not in said(panel.settings) and panel.settings.request().candidates is None


def test_the_proposal_in_sight_follows_the_steering(user, panel):
    user.click("Propose")
    user.click("Steer this generation…")
    user.click("Add a hold")
    for box, text in zip(user.dialog.holds.lines[0], ("Promoters", "left out"), strict=True):
        pick(box, text)
    user.click("Apply")
    assert not panel.controller.review.draft.table[["Zr", "Pd"]].any(axis=None)
    user.click("Stop steering")
    assert panel.controller.review.draft.table.Pd.any()
