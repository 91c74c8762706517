"""Rules as sentences, responses and objectives, and how they follow a new name."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from softcombi_gui.ui.editor.entry import renamed
from softcombi_gui.ui.editor.rule_parts import PairTable
from softcombi_gui.ui.editor.tabs import FACTORS, RULES
from tests.ui.editor.driving import LEFT, NAME, fill, pick


def sentences(user):
    model = user.panel.tabs.rules.view.items
    return [model.index(row, 0).data() for row in range(model.rowCount())]


def test_rules_read_as_sentences(gold):
    form = gold.add_rule("forbid", "Charcoal", "Method", "Alkali")
    pick(form.terms[1].option, "Co-precipitation")
    pick(form.terms[2].sense, "without")
    form = gold.add_rule("linear", "Fe", "Na")
    fill(form.terms[1].findChild(QLineEdit, "factor"), "-2")
    fill(form.findChild(QLineEdit, "min"), "0")
    fill(form.findChild(QLineEdit, "max"), "30")
    form = gold.add_rule("count", "Promoter", "Alkali")
    assert form.terms[0].member.findText("Method") < 0
    fill(form.findChild(QLineEdit, "max"), "1")
    assert sentences(gold) == [
        "Charcoal burns: Never Charcoal with Calcination at least 360",
        "Never Charcoal with Co-precipitation and without Alkali",
        "Keep Fe − 2 × Na from 0 to 30",
        "Use at most 1 of Promoter, Alkali",
    ]
    assert len(gold.checked().rules) == 4


def test_rules_formulas_and_limits_follow_new_names(gold):
    pick(gold.add_rule("forbid", "Fe", "Method").terms[1].option, "Impregnation")
    gold.add_aim("limit", "80")
    view = gold.panel.tabs.aims.tables["response"].view
    gold.set_cell(view, view.items.folder.children[1], NAME, "CO2 selectivity")
    gold.turn(FACTORS)
    gold.set("Impregnation", NAME, "Wet")
    gold.set("Charcoal", NAME, "Fe on carbon")  # which is "Fe" on the way
    design = gold.checked()
    assert sentences(gold) == ["Charcoal burns: Never Fe on carbon with Calcination at least 360", "Never Fe with Wet"]
    assert design.objectives[0].formula == "Conversion * [CO2 selectivity] / 100"
    assert design.limits[0].response == "CO2 selectivity"


def test_a_rule_on_a_deleted_member_is_kept_and_its_problem_leads_to_it(gold):
    gold.click("Charcoal")
    gold.press(gold.tree.delete_action)
    assert gold.checked() is None
    problems = gold.panel.preview.problems
    assert problems.item(0).text().startswith("Rule 1: The design has no member 'Charcoal'.")
    QTest.mouseClick(problems.viewport(), LEFT, pos=problems.visualItemRect(problems.item(0)).center())
    assert gold.panel.tabs.currentIndex() == RULES
    gold.qtbot.waitUntil(lambda: "no member 'Charcoal'" in gold.panel.tabs.rules.form.problem.text())
    pick(gold.panel.tabs.rules.form.terms[0].member, "SiO2")
    assert gold.checked()


def test_typing_a_name_in_a_list_picks_that_name(gold):
    gold.add_aim("response", "STY")
    responses = gold.panel.tabs.aims.tables["response"].view
    gold.set_cell(responses, responses.items.folder.children[0], NAME, "Sum")
    view, limit = gold.add_aim("limit", "80")
    view.setCurrentIndex(view.currentIndex().siblingAtColumn(0))
    QTest.keyClicks(view, "S")
    box = gold.editor(view)
    gold.qtbot.waitUntil(box.view().isVisible)
    QTest.keyClicks(box.view(), "electivity")
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    assert limit["response"] == "Selectivity"


def test_grades_and_curves_are_typed_into_the_table_of_responses(gold):
    view, look = gold.add_aim("response", "Look")
    gold.add_aim("covariate", "TOS")
    gold.panel.tabs.aims.tables["response"].switch.click()
    gold.set_cell(view, look, 4, "cloudy, clear")
    gold.set_cell(view, view.items.folder.children[0], 5, "TOS")
    gold.add_aim("limit", "clear")
    design = gold.checked()
    assert (design.responses[-1].grade_names, design.responses[0].against) == (("cloudy", "clear"), "TOS")
    assert (design.limits[0].response, design.limits[0].end_text("min")) == ("Look", "clear")


def test_the_first_response_brings_an_objective(user):
    user.pick_elements("Ni", "Fe")
    user.add_aim("response", "Overpotential at 10 mA")
    view = user.panel.tabs.aims.tables["objective"].view
    user.set_cell(view, view.items.folder.children[0], 0, "Minimise")
    [objective] = user.checked().objectives
    assert (objective.goal, objective.formula) == ("minimize", "[Overpotential at 10 mA]")


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("e * 1e3 + Ce", "[a b] * 1e3 + Ce"), ("exp([ e ]) +", "exp([a b]) +"), ("[e 2] / e", "[e 2] / [a b]")],
)
def test_only_whole_names_are_renamed_in_a_formula(formula, expected):
    assert renamed(formula, "e", "a b") == expected


def test_formulas_and_allowed_pairs_are_entered_directly_and_follow_a_new_name(gold):
    form = gold.add_rule("rule")
    fill(form.findChild(QLineEdit, "formula"), "Fe * Au")
    fill(form.findChild(QLineEdit, "max"), "900")
    pairs = gold.add_rule("allow").findChild(PairTable)
    pick(pairs.sides[0], "Base metal")
    pick(pairs.sides[1], "Method")
    for row, column in ((0, 0), (1, 1), (1, 0), (1, 1)):
        pairs.table.setCurrentCell(row, column)
        QTest.keyClick(pairs.table, Qt.Key.Key_Space)
    gold.turn(FACTORS)
    for old, new in (("Fe", "Iron metal"), ("Impregnation", "Soaking"), ("Method", "Route")):
        gold.set(old, NAME, new)
    assert sentences(gold)[-2:] == [
        "Keep [Iron metal] * Au at most 900",
        "Of Base metal and Route, only Iron metal with Soaking, Ni with Soaking",
    ]
    assert [rule.tag for rule in gold.checked().rules].count("allow") == 1
