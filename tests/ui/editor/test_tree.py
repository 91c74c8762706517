"""Building and rearranging the tree of what varies."""

import random
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QAbstractItemModelTester, QTest
from PySide6.QtWidgets import QApplication

from softcombi_gui.design.grammar import GRAMMAR
from softcombi_gui.design.xml import from_xml
from softcombi_gui.ui.editor.items import serialise
from softcombi_gui.ui.editor.model import DesignItemModel
from softcombi_gui.ui.editor.rule_parts import PairTable
from softcombi_gui.ui.editor.tabs import FACTORS, REACTOR
from tests.ui.editor.driving import (
    ALT,
    CTRL,
    DOSING_COLUMN,
    LEFT,
    MAX,
    MIN,
    NAME,
    REACH,
    SHIFT,
    STEP,
    Key,
    build_gold,
    fill,
    pick,
    type_into,
)


def xml(user):
    return serialise(user.panel.document.root)[0]


def drag(user, name, target, offset=0, modifier=Qt.KeyboardModifier.NoModifier):
    """Drop a row on another, so many pixels from its middle. Returns whether the tree took it."""
    user.click(name)
    data, point = user.tree.dragged(), user.point(user.tree, user.item(target)) + QPoint(0, offset)
    drop = QDropEvent(QPointF(point), Qt.DropAction.MoveAction, data, LEFT, modifier)
    user.tree.dropEvent(drop)
    return drop.isAccepted()


def test_the_gold_design_is_built_from_nothing_and_undone_to_nothing(qtbot, user):
    empty = xml(user)
    design = build_gold(qtbot, user.panel)
    assert [factor.name for factor in design.factors][:9] == ["Au", "Fe", "Ni", "Rh", "Pt", "Pd", "Ru", "Na", "Li"]
    assert (design.members["Noble metal"].select, str(design.members["Pt"].max)) == (1, "0.03")
    assert str(design.members["γ-Al2O3"].step) == "0.005"
    assert design.parents["Calcination temperature"].tag == "subtype"
    assert design.members["Method"].option_names == ["Impregnation", "Co-precipitation", "Deposition"]
    assert [(term.name, term.factor) for term in design.rules[1].terms] == [("Fe", 1), ("Ni", 1), ("Na", 2), ("Li", 2)]
    assert [objective.formula for objective in design.objectives] == ["Conversion * Selectivity / 100"]
    with qtbot.waitSignal(user.panel.start_requested) as started:
        QTest.mouseClick(user.panel.finish_button, LEFT)
    assert started.args == [design]

    full, document = xml(user), user.panel.document
    while document.stack.canUndo():
        user.panel.undo_action.trigger()
    assert xml(user) == empty
    while document.stack.canRedo():
        document.redo()
    assert xml(user) == full


def attributes_written(user):
    written = ElementTree.fromstring(serialise(user.panel.document.root)[0])
    return {(node.tag, attribute) for node in written.iter() for attribute in node.attrib}


def enter_formulas_pairs_and_reactor(user):
    """Returns what was written while the reactor was a plate, since it cannot have channels as well."""
    line_edit = type(user.panel.name)
    form = user.add_rule("rule")
    for attribute, text in {"formula": "Au * Li", "min": "0", "max": "900", "name": "my formula"}.items():
        fill(form.findChild(line_edit, attribute), text)
    form = user.add_rule("allow")
    fill(form.findChild(line_edit, "name"), "my pairs")
    pairs = form.findChild(PairTable)
    pick(pairs.sides[0], "Noble metal")
    pick(pairs.sides[1], "Method")
    pairs.table.item(0, 0).setCheckState(Qt.CheckState.Checked)

    user.turn(FACTORS)
    user.add("choice", "Furnace", near="Preparation")
    user.add("option", "Muffle")
    user.add("compound", "Feed")
    user.detail("stage").click()
    user.add("element", "Air")
    user.turn(REACTOR)
    page = user.panel.tabs.reactor
    pick(page.kind, "A plate")
    fill(page.findChild(line_edit, "block"), "4")
    for name in ("Furnace", "Feed", "Calcination temperature"):
        pick(page.roles[name], "The same in a block")
    as_plate = attributes_written(user)
    pick(page.kind, "Channels")
    return as_plate


def test_every_tag_and_attribute_of_the_file_can_be_entered(qtbot, user):
    build_gold(qtbot, user.panel)
    user.set("Composition", MAX, "100.5")
    user.click("Composition")
    fill(user.detail("select"), "4")
    fill(user.detail("select-min"), "1")
    user.add("element", "Ceria")
    fill(user.detail("symbol"), "CeO2")
    fill(user.detail("tolerance"), "0,5")
    user.detail("balance").click()
    user.set("Composition", 4, "g")
    user.press(user.factors.dosing_action)
    for name, texts in {
        "Au": {"precursor": "HAuCl4.xH2O", "content": "49", "precursor-price": "90"},
        "Fe": {"precursor": "Fe(NO3)3.9H2O", "purity": "98", "molarity": "1"},
        "Ceria": {"price": "0.4", "pore-volume": "0.2", "molar-mass": "172.1"},
    }.items():
        for attribute, text in texts.items():
            user.set(name, DOSING_COLUMN[attribute], text)
    user.press(user.factors.dosing_action)
    for group in ("Second promoter", "Alkali", "Heat treatment", "Calcination", "Preparation"):
        user.click(group)
        fill(user.detail("select-min"), "1")
        fill(user.detail("select"), "2")
        if group != "Preparation":
            user.detail("optional").click()
            user.set(group, MIN, "1")
            user.set(group, MAX, "900")
    user.detail("stage").click()
    for name in ("Charcoal", "Deposition"):
        user.click(name)
        fill(user.detail("smiles"), "C")
        pick(user.detail("hunch"), "Promising")
    user.add("element", "Pressure", near="Preparation")
    user.set("Pressure", STEP, "1, 10, 100")
    fill(user.detail("shared-by"), "4")
    user.detail("scale").click()
    user.detail("optional").click()
    user.click("Method")
    fill(user.detail("shared-by"), "8")
    user.detail("optional").click()
    user.add("descriptor", "Effort")
    for number, option in enumerate(user.item("Method").children):
        user.set_cell(user.tree, option.children[0], MIN, str(number))

    for tag, names in {"forbid": ("Fe", "Method", "Ni", "Na"), "linear": ("Fe",), "count": ("Promoter",)}.items():
        form = user.add_rule(tag, *names)
        fill(form.findChild(type(user.panel.name), "name"), f"my {tag}")
        for field in form.findChildren(type(user.panel.name)):
            if field.isVisible() and field.objectName() in ("min", "max"):
                fill(field, {"min": "0", "max": "30"}[field.objectName()])
        if tag == "forbid":
            pick(form.terms[1].option, "Deposition")
            for number in (1, 2):
                pick(user.panel.tabs.rules.form.terms[number].sense, "without")
        else:
            form.terms[1].remove.click()
    rows = {
        "response": ("Yield", "%", "0", "100"),
        "objective": ("Aim at a target", "Yield", "50", "2", "Half"),
        "limit": ("Selectivity", "80", "99", "Clean"),
        "covariate": ("Area", "m²/g"),
    }
    for tag, texts in rows.items():
        view, item = user.add_aim(tag)
        QTest.keyClick(user.editor(view), Key.Key_Escape)
        for column, text in enumerate(texts):
            user.set_cell(view, item, column, text)
    view = user.panel.tabs.aims.tables["objective"].view
    user.set_cell(view, view.items.folder.children[0], 3, "1")
    user.add_aim("covariate", "TOS")
    user.panel.tabs.aims.tables["response"].switch.click()
    for name, texts in {
        "Look": {4: "cloudy; clear"},
        "Run": {5: "TOS"},
        "Late": {6: "Run", 7: "Value at", 8: "20"},
    }.items():
        view, item = user.add_aim("response", name)
        for column, text in texts.items():
            user.set_cell(view, item, column, text)

    said = enter_formulas_pairs_and_reactor(user) | attributes_written(user)
    assert said == {(tag, attribute) for tag, rule in GRAMMAR.items() for attribute in rule.attributes}
    assert user.checked(), user.panel.validator.result.problems


def test_a_mistake_shows_on_its_row_while_it_is_typed_and_escape_takes_it_back(gold):
    before = xml(gold)
    editor = gold.open_cell(gold.tree, gold.item("Fe"), MIN)
    type_into(editor, "55")
    assert gold.checked() is None
    assert list(gold.panel.document.problems) == [gold.item("Fe")]
    assert gold.text("Fe", REACH) == "Its min, 55, is above its max, 40."
    assert gold.panel.document.has_problems(gold.item("Promoter"))
    assert editor.isVisible()
    QTest.keyClick(editor, Key.Key_Escape)
    assert xml(gold) == before
    assert gold.checked()
    assert not gold.panel.document.problems


def test_a_faulty_design_is_not_started_and_its_problem_is_shown(gold, qtbot):
    gold.set("TiO2", MAX, "1,250")
    gold.click("Au")
    with qtbot.assertNotEmitted(gold.panel.start_requested):
        QTest.mouseClick(gold.panel.finish_button, LEFT)
        gold.checked()
    assert "TiO2: max is '1,250', which is not a number." in gold.panel.notices["unsound"]
    assert gold.tree.current is gold.item("TiO2")


def test_the_preview_needs_no_response_and_shows_what_can_be_reached(user, settle):
    user.paste("Ni\t70\t100\t10\nFe\t0\t100\t10\nCo\t40\t60\t10\n")
    user.checked()
    assert "minimums add up to 110" in user.text("Composition", REACH)
    user.click("Co")
    user.detail("optional").click()
    user.checked()
    settle()
    assert [user.text(name, REACH) for name in ("Ni", "Fe", "Co")] == ["70 to 100", "10 to 30", "never present"]
    assert user.panel.preview.size_text.text() == "The design allows 4 recipes."
    shown = {formula.text().replace("\u200b", "") for formula, _ in user.panel.preview.recipes if formula.text()}
    assert {"Ni₇₀Fe₃₀"} < shown <= {"Ni₁₀₀", "Ni₉₀Fe₁₀", "Ni₈₀Fe₂₀", "Ni₇₀Fe₃₀"}
    assert user.panel.preview.status.text() == "1 thing still to do"


def test_one_value_goes_to_all_selected_rows_in_one_step(gold):
    gold.click("Rh")
    gold.click("Ru", modifier=SHIFT)
    gold.set_selected(MAX, "0,02")
    assert [gold.text(name, MAX) for name in ("Ni", "Rh", "Pt", "Pd", "Ru")] == ["40", *["0.02"] * 4]
    gold.panel.document.undo()
    assert [gold.text(name, MAX) for name in ("Rh", "Ru")] == ["0.03", "0.03"]


def test_levels_and_a_range_replace_each_other(gold):
    gold.set("Calcination", STEP, "300; 400; 500")
    assert gold.item("Calcination").texts == {"name": "Calcination", "unit": "°C", "levels": "300 400 500"}
    gold.set("Calcination", MIN, "200")
    assert gold.item("Calcination").texts == {"name": "Calcination", "unit": "°C", "min": "200"}


def test_a_row_is_added_and_filled_by_keyboard_alone(gold):
    gold.click("Calcination")
    QTest.keyClick(gold.tree, Key.Key_Return, CTRL)
    for text in ("Time", "1", "8", "0.5", "h"):
        type_into(gold.editor(), text)
        QTest.keyClick(gold.editor(), Key.Key_Return if text == "h" else Key.Key_Tab)
    QApplication.processEvents()
    assert gold.item("Time").texts == {"name": "Time", "min": "1", "max": "8", "step": "0.5", "unit": "h"}
    QTest.keyClick(gold.tree, Key.Key_Up, ALT)
    assert gold.names("Preparation") == ["Method", "Time", "Calcination"]
    QTest.keyClick(gold.tree, Key.Key_Delete)
    assert gold.names("Preparation") == ["Method", "Calcination"]


def test_the_periodic_table_adds_a_family_like_its_neighbour_and_none_twice(gold):
    gold.click("Li")
    gold.pick_elements("Alkali", "Cs", "Mg")
    assert gold.names("Alkali") == ["Na", "Li", "K", "Rb", "Mg"]
    assert gold.item("Mg").texts == {"name": "Mg", "max": "15", "step": "0.005"}


def test_dragging_regroups_and_refuses_what_a_file_could_not_say(gold):
    assert drag(gold, "Fe", "Alkali")
    assert gold.names("Alkali") == ["Na", "Li", "Fe"]
    assert drag(gold, "Fe", "Na", offset=-10)
    assert gold.names("Alkali") == ["Fe", "Na", "Li"]
    assert drag(gold, "Alkali", "Promoter")
    assert (gold.item("Alkali").tag, gold.item("Alkali").parent.name) == ("subsection", "Promoter")
    assert drag(gold, "Ni", "Support", modifier=CTRL)
    assert (gold.names("Base metal"), gold.names("Support")[-1]) == (["Ni"], "Ni 2")
    before = xml(gold)
    assert not drag(gold, "Method", "Support")
    assert not drag(gold, "Promoter", "Alkali")
    assert xml(gold) == before


def test_duplicate_group_cut_and_paste(gold):
    gold.click("Alkali")
    gold.press(gold.tree.duplicate_action)
    assert gold.names("Alkali 2") == ["Na 2", "Li 2"]
    gold.press(gold.tree.cut_action)
    gold.click("Preparation")
    gold.press(gold.tree.paste_action)
    assert (gold.item("Alkali 2").tag, gold.item("Alkali 2").parent.name) == ("type", "Preparation")
    gold.click("SiO2")
    gold.click("TiO2", modifier=CTRL)
    gold.press(gold.factors.wrap_action)
    gold.enter("Oxides")
    assert gold.names("Support") == ["CeO2", "γ-Al2O3", "Charcoal", "Oxides", "ZrO2"]
    assert gold.names("Oxides") == ["SiO2", "TiO2"]


@pytest.mark.parametrize("name", ['<b>"Au" & co</b>', "Au\u2028x", "[Au] 5%"])
def test_any_name_stays_text(gold, name):
    gold.set("Au", NAME, name)
    assert gold.checked().factors[0].name == name


def test_the_models_obey_qt_through_random_commands(gold, qtlog):
    panel, rng, before = gold.panel, random.Random(0), xml(gold)
    views = [gold.tree, panel.tabs.rules.view, *(table.view for table in panel.tabs.aims.tables.values())]
    warn = QAbstractItemModelTester.FailureReportingMode.Warning
    testers = [QAbstractItemModelTester(model, warn) for model in panel.findChildren(DesignItemModel)]
    assert len(testers) == len(views)
    undo, redo = panel.document.undo, panel.document.redo
    for _ in range(60):
        view = rng.choice([gold.tree, rng.choice(views)])
        rows = [item for item in view.items.folder.walk() if view.items.row_of(item) is item]
        view.select(rng.sample(rows, min(len(rows), rng.choice([1, 1, 3]))))
        actions = view.actions() + (list(gold.factors.add_actions.values()) if view is gold.tree else [])
        rng.choice([undo, redo, *(action.trigger for action in actions)])()
        from_xml(xml(gold).replace("<descriptor ", '<descriptor value="1" '))  # each tag is where it may be
    while panel.document.stack.index() > 1:
        undo()
    assert xml(gold) == before
    assert not [record.message for record in qtlog.records if "FAIL" in record.message]
