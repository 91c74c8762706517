"""Working the design editor as a user does: by its buttons, cells, keys and dialogs."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QToolButton, QWidget

from softcombi_gui.ui.editor.columns import DOSING
from softcombi_gui.ui.editor.columns import FACTORS as RANGES
from softcombi_gui.ui.editor.periodic import PeriodicTable
from softcombi_gui.ui.editor.tabs import AIMS, FACTORS, RULES

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
CTRL, SHIFT, ALT = (Qt.KeyboardModifier[f"{name}Modifier"] for name in ("Control", "Shift", "Alt"))
NAME, MIN, MAX, STEP, UNIT, MEMBERS, REACH = range(7)
DOSING_COLUMN = {column.attribute: len(RANGES) + index for index, column in enumerate(DOSING)}


def type_into(widget, text):
    """QTest.keyClicks knows only ASCII."""
    for letter in text:
        press = QKeyEvent(QEvent.Type.KeyPress, Key.Key_unknown, Qt.KeyboardModifier.NoModifier, letter)
        QApplication.sendEvent(widget, press)


def fill(field, text):
    field.selectAll()
    QTest.keyClick(field, Key.Key_Backspace)
    type_into(field, text)
    QTest.keyClick(field, Key.Key_Return)
    QApplication.processEvents()


def pick(box, text):
    assert box.findText(text) >= 0, f"{text} is not offered"
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())
    QApplication.processEvents()


class Driver:
    def __init__(self, qtbot, panel):
        self.qtbot, self.panel = qtbot, panel
        self.factors, self.tree = panel.tabs.factors, panel.tabs.factors.tree

    def item(self, name):
        return next(item for item in self.panel.document.folder("groups").walk() if item.name == name)

    def names(self, parent):
        return [child.name for child in self.item(parent).children]

    def text(self, name, column):
        return self.tree.items.index_of(self.item(name), column).data()

    def checked(self):
        """Wait for the validation of what the editor shows, and return its design: None if it has problems."""
        self.qtbot.waitUntil(lambda: self.panel.validator.result is not None, timeout=60_000)
        return self.panel.validator.result.design

    def turn(self, page):
        bar = self.panel.tabs.tabBar()
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(page).center())
        QApplication.processEvents()

    def press(self, action):
        """Click the action's button, or choose it from its menu."""
        assert action.isEnabled(), action.text()
        buttons = [each for each in action.associatedObjects() if isinstance(each, QToolButton)]
        QTest.mouseClick(buttons[0], LEFT) if buttons else action.trigger()
        QApplication.processEvents()

    def point(self, view, item, column=NAME):
        assert view.isVisible()
        index = view.items.index_of(item, column)
        view.scrollTo(index)
        return view.visualRect(index).center()

    def click(self, name, column=NAME, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(self.tree.viewport(), LEFT, modifier, self.point(self.tree, self.item(name), column))
        QApplication.processEvents()

    def editor(self, view=None):
        view = view or self.tree
        return view.indexWidget(view.currentIndex())

    def open_cell(self, view, item, column):
        QTest.mouseClick(view.viewport(), LEFT, pos=self.point(view, item, column))
        if not self.editor(view):
            QTest.keyClick(view, Key.Key_F2)
        return self.editor(view)

    def enter(self, text, view=None):
        """Answer the cell that is open."""
        editor = self.editor(view)
        if isinstance(editor, QComboBox) and not editor.isEditable():
            pick(editor, text)
        else:
            fill(editor, text) if isinstance(editor, QLineEdit) else self._fill_box(editor, text)

    def set_cell(self, view, item, column, text):
        self.open_cell(view, item, column)
        self.enter(text, view)

    def set(self, name, column, text):
        self.set_cell(self.tree, self.item(name), column, text)

    def set_selected(self, column, text):
        """Walk to the column with the arrow keys, and type for all the selected rows."""
        while (at := self.tree.currentIndex().column()) != column:
            QTest.keyClick(self.tree, Key.Key_Right if at < column else Key.Key_Left)
        QTest.keyClick(self.tree, Key.Key_F2)
        self.enter(text)

    def add(self, tag, name, near=None):
        if near:
            self.click(near)
        self.press(self.factors.add_actions[tag])
        self.enter(name)

    def pick_elements(self, *symbols):
        self.press(self.factors.periodic_action)
        table = next(table for table in self.panel.findChildren(PeriodicTable) if table.isVisible())
        for symbol in symbols:
            QTest.mouseClick((table.buttons | table.families)[symbol], LEFT)
        QTest.mouseClick(table.add, LEFT)
        QApplication.processEvents()

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press(self.tree.paste_action)

    def detail(self, attribute):
        QApplication.processEvents()
        return self.factors.details.findChild(QWidget, attribute)

    def add_rule(self, tag, *names):
        self.turn(RULES)
        rules = self.panel.tabs.rules
        self.press(rules.add_actions[tag])
        for number, name in enumerate(names):
            if number == len(rules.form.terms):
                QTest.mouseClick(rules.form.more, LEFT)
                QApplication.processEvents()
            pick(rules.form.terms[number].member, name)
        return rules.form

    def add_aim(self, tag, text=None):
        """Add a row to a table of the last page, and answer the cell that opens."""
        self.turn(AIMS)
        table = self.panel.tabs.aims.tables[tag]
        QTest.mouseClick(table.add, LEFT)
        if text is not None:
            self.enter(text, table.view)
        return table.view, table.view.items.folder.children[-1]

    def _fill_box(self, box, text):
        box.lineEdit().selectAll()
        type_into(box, text)
        QTest.keyClick(box, Key.Key_Return)
        QApplication.processEvents()


def build_gold(qtbot, panel):
    """Build the gold example's design in an empty, visible `DesignPanel`. Returns the checked `Design`."""
    user = Driver(qtbot, panel)
    fill(panel.name, "Gold-based catalyst")
    _gold_composition(user)

    user.add("condition", "Preparation")
    user.add("type", "Heat treatment")
    user.add("subtype", "Calcination")
    user.add("element", "Calcination temperature")
    for column, text in {MIN: "200", MAX: "600", STEP: "25", UNIT: "°C"}.items():
        user.set("Calcination temperature", column, text)
    user.add("choice", "Method", near="Preparation")
    for option in ("Impregnation", "Co-precipitation", "Deposition"):
        user.add("option", option)

    form = user.add_rule("forbid", "Charcoal", "Method")
    pick(form.terms[1].option, "Co-precipitation")
    form = user.add_rule("linear", "Fe", "Ni", "Na", "Li")
    for term in form.terms[2:]:
        fill(term.findChild(QLineEdit, "factor"), "2")
    fill(form.findChild(QLineEdit, "max"), "45")

    for name in ("Conversion", "Selectivity"):
        view, response = user.add_aim("response", name)
        user.set_cell(view, response, 1, "%")
    view = panel.tabs.aims.tables["objective"].view
    user.set_cell(view, view.items.folder.children[0], 1, "Conversion * Selectivity / 100")
    user.turn(FACTORS)
    return user.checked()


def _gold_composition(user):
    def pick_alike(symbols, low, high):
        user.pick_elements(*symbols.split())
        for column, text in {MIN: low, MAX: high, STEP: "0.005"}.items():
            user.set_selected(column, text)

    user.add("compound", "Composition")
    user.set("Composition", UNIT, "wt%")
    user.add("section", "Gold")
    user.set("Gold", MIN, "40")
    user.set("Gold", MAX, "100")
    user.add("subsection", "Active metal")
    pick_alike("Au", "40", "100")
    user.add("section", "Promoter")
    user.set("Promoter", MEMBERS, "1")
    for name, symbols, most in (("Metal", "Fe Ni", "40"), ("Noble metal", "Rh Pt Pd Ru", "0.03")):
        user.add("subsection", name)
        user.set(name, MAX, most)
        user.set(name, MEMBERS, "1")
        pick_alike(symbols, "0", most)
    user.add("section", "Second promoter")
    user.add("subsection", "Alkali")
    user.set("Alkali", MEMBERS, "1")
    pick_alike("Na Li", "0", "15")
    user.add("section", "Support")
    user.add("subsection", "Carrier")
    user.set("Carrier", MEMBERS, "1")
    user.paste("".join(f"{name}\t0\t60\t0,005\n" for name in ["CeO2", "γ-Al2O3", "Charcoal", "SiO2", "ZrO2", "TiO2"]))
