from decimal import Decimal

from softcombi_gui.ui.editor.tabs import AIMS
from tests.ui.editor.driving import DOSING_COLUMN as COLUMN


def test_a_salt_is_picked_and_priced_and_cost_is_then_offered(user):
    user.paste("Name\tMax (wt%)\tBalance\nCr\t10\t\nAl2O3\t\tyes")
    user.set("Composition", 4, "wt%")
    assert user.tree.isColumnHidden(COLUMN["precursor"])
    user.press(user.factors.dosing_action)
    box = user.open_cell(user.tree, user.item("Cr"), COLUMN["precursor"])
    user.enter(box.itemText(0))
    user.set("Cr", COLUMN["purity"], "98,5 %")
    user.set("Cr", COLUMN["precursor-price"], "0.2")
    user.turn(AIMS)
    tables = user.panel.tabs.aims.tables
    tables["response"].add.click()
    user.enter("Yield", tables["response"].view)
    tables["objective"].add.click()
    view = tables["objective"].view
    user.enter("Cost", view)
    design = user.checked()
    precursor = design.members["Cr"].precursor
    assert (precursor.formula, precursor.purity, precursor.price) == ("Cr(NO3)3·9H2O", Decimal("98.5"), Decimal("0.2"))
    assert [(aim.goal, aim.formula) for aim in design.objectives] == [("maximize", "Yield"), ("minimize", "Cost")]


def test_precursors_are_pasted_and_a_wrong_one_marks_its_row(user):
    user.paste("Name\tPrecursor\tMolarity (mol/L)\tPrice\nPt\tPd(NO3)2\t0,1\t3\nSiO2\t\t\t0.1")
    user.set("Composition", 4, "wt%")
    user.checked()
    assert "holds no Pt" in user.panel.document.problems[user.item("Pt")][0].cause
    assert (user.item("Pt")["precursor-price"], user.item("SiO2")["price"]) == ("3", "0.1")


def test_a_number_in_a_condition_is_called_a_setting(user):
    user.add("condition", "Test")
    action = user.factors.add_actions["element"]
    assert action.text() == "Setting"
    user.add("element", "Temperature")
    user.detail("optional")
    assert user.factors.details.title.text() == "Setting"
    user.add("compound", "Catalyst")
    assert action.text() == "Element"
