import pandas as pd
import pytest
from PySide6.QtTest import QTest

from tests.ui.editor.driving import LEFT, fill, pick


@pytest.fixture
def solvents(user):
    user.add("condition", "Reaction")
    user.add("choice", "Solvent")
    user.paste("THF\nToluene\nOurs\n")
    return user


def structures(user):
    return {option.name: option["smiles"] for option in user.item("Solvent").children if option["smiles"]}


def test_a_typed_smiles_is_drawn_and_a_wrong_one_is_explained(solvents, settle, qtbot):
    details = solvents.factors.details
    solvents.click("Ours")
    fill(solvents.detail("smiles"), "OCC(F)(F)F")
    solvents.checked()
    settle()
    assert details.molecule.picture.isVisible() and details.molecule.picture.formula == "C2H3F3O"
    fill(solvents.detail("smiles"), "C1CC")
    qtbot.waitUntil(details.problem.isVisible)
    settle()
    assert "not complete" in details.problem.text() and not details.molecule.picture.isVisible()


def test_names_become_structures(solvents):
    solvents.click("Ours")
    fill(solvents.detail("smiles"), "dmso")
    assert structures(solvents) == {"Ours": "CS(C)=O"} and solvents.detail("smiles").text() == "CS(C)=O"
    solvents.click("Solvent")
    known = solvents.factors.details.molecule.known
    assert known.text() == "Fill in 2 known structures"
    QTest.mouseClick(known, LEFT)
    assert structures(solvents) == {"THF": "C1CCOC1", "Toluene": "Cc1ccccc1", "Ours": "CS(C)=O"}
    solvents.panel.document.undo()
    assert list(structures(solvents)) == ["Ours"]


def test_structures_come_from_a_catalogue(solvents, answers, settle, tmp_path):
    rows = [("Oxolane", "THF", "C1CCOC1"), ("Toluene", "Tol", "Cc1ccccc"), ("Our own", "ours", "CCO"), ("X", "Y", "?")]
    pd.DataFrame(rows, columns=["Name", "Short", "SMILES"]).to_excel(tmp_path / "shelf.xlsx", index=False)
    solvents.click("Solvent")
    answers.append(tmp_path / "shelf.xlsx")
    QTest.mouseClick(solvents.factors.details.molecule.from_sheet, LEFT)
    settle()
    assert structures(solvents) == {"THF": "C1CCOC1", "Ours": "CCO"}
    assert "Cell C3" in solvents.panel.notices["failure"] and "C5" not in solvents.panel.notices["failure"]


def test_pasted_options_bring_their_smiles_and_hunches(solvents):
    solvents.paste("Solvent\tSMILES\tPolarity\tHunch\nA\tCCO\t5\tPromising\nB\t\t1\t\n")
    solvents.paste("C\tCC#N\nD\n")
    assert structures(solvents) == {"A": "CCO", "C": "CC#N"}
    assert solvents.item("A")["hunch"] == "promising" and solvents.names("A") == ["Polarity"]


def test_a_hunch_is_offered_for_ingredients_and_reaches_the_design(gold):
    gold.click("Calcination")
    assert not gold.detail("hunch").isVisible()
    gold.click("Ni")
    pick(gold.detail("hunch"), "Unlikely")
    assert gold.checked().members["Ni"].hunch == "unlikely"
    pick(gold.detail("hunch"), "None")
    assert gold.checked().members["Ni"].hunch == ""
