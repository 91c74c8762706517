"""The parts of a rule's form that are not a list of terms: a ratio, and a table of allowed pairs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from softcombi_gui.design.formula import TOKEN, quoted
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.fields import ComboField
from softcombi_gui.ui.editor.items import GROUP_TAGS, Item
from softcombi_gui.ui.kit.widgets import STRETCH, column, drop_down, label, row

IS_RATIO = "ratio"  # in a new rule's texts: it was added as a ratio, and has no formula yet


def ratio_names(rule: Item) -> tuple[str, str] | None:
    """The names above and below the line, if the rule is a plain ratio."""
    if not rule["formula"]:
        return ("", "") if rule[IS_RATIO] else None
    tokens = list(TOKEN.finditer(rule["formula"]))
    names = [(token["name"] or token["bracketed"] or "").strip() for token in tokens]
    return (names[0], names[2]) if len(tokens) == 3 and tokens[1][0] == "/" and names[0] and names[2] else None


class RatioRow(QWidget):
    """Two elements or groups, which make the rule's formula once both are chosen."""

    def __init__(self, document: Document, rule: Item) -> None:
        super().__init__()
        self._document = document
        self._rule = rule
        self.boxes = [drop_down("above", 18), drop_down("below", 18)]
        for box in self.boxes:
            box.setPlaceholderText("choose…")
            box.activated.connect(self._picked)
        self.setLayout(row(self.boxes[0], label("to"), self.boxes[1], STRETCH, gap=6))
        document.text_changed.connect(self._show)
        self._show(rule)

    def _show(self, changed: Item) -> None:
        if changed is self._rule and (chosen := ratio_names(changed)):
            names = [member.name for member in self._document.root.find(*GROUP_TAGS, "element")]
            for box, name in zip(self.boxes, chosen, strict=True):
                name = name or box.currentText()
                box.clear()
                box.addItems(list(filter(None, dict.fromkeys([*names, name]))))
                box.setCurrentIndex(box.findText(name))

    def _picked(self) -> None:
        names = [box.currentText() for box in self.boxes]
        if all(names):
            with self._document.change("Change ratio"):
                self._document.set(self._rule, "formula", " / ".join(map(quoted, names)))


class PairTable(QWidget):
    """Two choices or groups, and a tick for each pair of their options or members that is allowed."""

    def __init__(self, document: Document, rule: Item) -> None:
        super().__init__()
        self._document = document
        self._rule = rule
        self.sides = [ComboField(document, side) for side in ("first", "second")]
        for side in self.sides:
            side.bound.to(rule)
        self.table = QTableWidget()
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setAccessibleName("Allowed pairs")
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.table.itemChanged.connect(self._ticked)
        self._names: list[list[str]] = []
        self.setLayout(column(row(self.sides[0], label("with"), self.sides[1], STRETCH, gap=6), self.table, gap=6))
        document.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        members = {member.name: member for member in self._document.root.find(*GROUP_TAGS, "choice")}
        sides = [members.get(self._rule[side]) for side in ("first", "second")]
        firsts, seconds = ([child.name for child in side.children] if side else [] for side in sides)
        # A pair whose name is gone keeps its line, so that it can be unticked.
        firsts = list(dict.fromkeys([*firsts, *(pair["first"] for pair in self._rule.children)]))
        seconds = list(dict.fromkeys([*seconds, *(pair["second"] for pair in self._rule.children)]))
        self._names = [firsts, seconds]
        table = self.table
        table.blockSignals(True)
        table.setRowCount(len(firsts))
        table.setColumnCount(len(seconds))
        table.setVerticalHeaderLabels(firsts)
        table.setHorizontalHeaderLabels(seconds)
        for down, first in enumerate(firsts):
            for across, second in enumerate(seconds):
                if (cell := table.item(down, across)) is None:
                    table.setItem(down, across, cell := QTableWidgetItem())
                cell.setCheckState(Qt.CheckState.Checked if self._pairs(first, second) else Qt.CheckState.Unchecked)
        table.blockSignals(False)
        table.setHidden(not (firsts and seconds))
        table.setFixedHeight((len(firsts) + 2) * table.verticalHeader().defaultSectionSize())

    def _pairs(self, first: str, second: str) -> list[Item]:
        """Those of the rule that allow this cell. Within one group, the order does not matter."""
        wanted = [(first, second), *[(second, first)] * (self._rule["first"] == self._rule["second"])]
        return [pair for pair in self._rule.children if (pair["first"], pair["second"]) in wanted]

    def _ticked(self, cell: QTableWidgetItem) -> None:
        first = self._names[0][cell.row()]
        second = self._names[1][cell.column()]
        with self._document.change("Change allowed pairs"):
            if pairs := self._pairs(first, second):
                self._document.remove(pairs)
            else:
                pair = Item("pair", {"first": first, "second": second})
                self._document.insert(self._rule, len(self._rule.children), [pair])
