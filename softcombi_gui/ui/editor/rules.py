"""The page of rules: each reads as a sentence, and the selected one is put together from the design's own names."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QMenu, QScrollArea, QStackedWidget, QWidget

from softcombi_gui.ui.editor import arranging
from softcombi_gui.ui.editor.columns import RULES
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.fields import ComboField, TextField
from softcombi_gui.ui.editor.items import Item
from softcombi_gui.ui.editor.model import ICONS
from softcombi_gui.ui.editor.rule_parts import IS_RATIO, PairTable, RatioRow, ratio_names
from softcombi_gui.ui.editor.view import DesignItemView, action_button, make_action
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.widgets import (
    STRETCH,
    Empty,
    Part,
    button,
    card,
    column,
    holding,
    label,
    row,
    scrolling,
    tool_button,
)

KINDS = {  # tag -> its button, an example, and the opening of its sentence
    "forbid": ("Never together", "Never Charcoal with Co-precipitation", "Never a recipe…"),
    "linear": ("Bound a sum", "Keep Fe + Ni + 2 × Na at most 45", "Keep the sum of…"),
    "count": ("Bound a count", "Use at most 4 of Promoters, Supports", "Count the elements present among…"),
    IS_RATIO: ("Bound a ratio", "Keep Cu / Zn from 1.5 to 3", "Keep the ratio of…"),
    "rule": ("Bound a formula", "Keep Pt * Temperature at most 900", "Keep the value of…"),
    "allow": (
        "Allowed pairs",
        "Of Metal and Support, only Pt with Al2O3, Pd with C",
        "Allow only the ticked pairs of…",
    ),
}
_IN_MENU = (IS_RATIO, "rule", "allow")
_ICONS = ICONS | {IS_RATIO: ("division", ICONS["rule"][1])}


class RulesPage(QWidget):
    """The list of rules, above a `RuleForm` for the selected one."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.view = DesignItemView(document, "rules", RULES)
        self.view.setHeaderHidden(True)
        self.add_actions = {
            tag: make_action(self, text, _ICONS[tag][0], partial(self._add, tag), tip=f"Such as: {example}")
            for tag, (text, example, _) in KINDS.items()
        }
        for tag, action in self.add_actions.items():
            theme.set_icon(action, *_ICONS[tag])
        self.form: RuleForm | None = None
        self._area: QScrollArea = scrolling(QWidget())
        examples = "\n".join(example for _, example, _ in KINDS.values())
        self._stack = QStackedWidget()
        self._stack.addWidget(card(Empty("balance", "No rules. Many designs need none.", examples)))
        self._stack.addWidget(holding(column((self.view, 2), (card(self._area), 3), gap=8)))
        more = button("Ratio, formula, pairs", role="menu")
        more.setMenu(menu := QMenu(more, toolTipsVisible=True))
        menu.addActions([self.add_actions[tag] for tag in _IN_MENU])
        bar = row(
            label("Add", "muted"),
            *(action_button(action, worded=True) for tag, action in self.add_actions.items() if tag not in _IN_MENU),
            more,
            STRETCH,
            *map(action_button, self.view.actions()),
            gap=2,
        )
        self.setLayout(column(bar, (self._stack, 1), gap=6))
        self.setContentsMargins(0, 6, 0, 0)
        # The form is replaced later, because one of its own widgets may be asking for it.
        self._rebuild_timer = QTimer(self, singleShot=True, interval=0)
        self._rebuild_timer.timeout.connect(self._rebuild_form)
        self.view.selection_changed.connect(self._schedule_rebuild)
        for signal in (document.inserted, document.removed):
            signal.connect(self._children_changed)

    def showEvent(self, event: QShowEvent) -> None:
        self._rebuild_form()

    def _children_changed(self, parent: Item) -> None:
        if parent.tag != "allow":  # its table follows by itself, and so keeps its place
            self._schedule_rebuild()

    def _schedule_rebuild(self) -> None:
        if self.isVisible():
            self._rebuild_timer.start()

    def _add(self, tag: str) -> None:
        term = {"forbid": "present", "linear": "term", "count": "term"}.get(tag)
        rule = Item(tag, children=[Item(term), Item(term)] if term else [])
        if tag == IS_RATIO:
            rule = Item("rule", {IS_RATIO: "true"})
        with self.document.change("Add rule"):
            added = arranging.add(self.document, [rule], self.view.current)
        self.view.select(added)

    def _rebuild_form(self) -> None:
        folder = self.view.items.folder
        self._stack.setCurrentIndex(bool(folder.children))
        if self.view.current is folder:
            self.view.select(folder.children[:1])
        self._rebuild_timer.stop()
        had_focus = self._area.isAncestorOf(self.focusWidget())
        self.form = None if self.view.current is folder else RuleForm(self.document, self.view.current)
        content = self.form or QWidget()
        content.setProperty("role", "scrolled")
        self._area.setWidget(content)
        if self.form and had_focus:
            self.form.focus_first_blank()


class RuleForm(QWidget):
    """Edits one rule: its name, what it is about, and its bounds if it has any."""

    def __init__(self, document: Document, rule: Item) -> None:
        super().__init__()
        self.document = document
        self.rule = rule
        self.problem = label(role="error", wrap=True)
        kind = IS_RATIO if rule.tag == "rule" and ratio_names(rule) else rule.tag
        self.terms = [TermRow(document, term) for term in rule.children if kind != "allow"]
        self.more = button("Add another", self._add_term, "plus", "link")
        parts: list[Part] = [*self.terms, row(self.more, STRETCH)]
        if kind in _IN_MENU:
            self.more.hide()
            editors = {IS_RATIO: RatioRow, "allow": PairTable, "rule": _formula_field}
            parts.append(editors[kind](document, rule))
        bounds: list[Part] = []
        if kind not in ("forbid", "allow"):
            low = _bound_field(document, rule, "min", "any", 8)
            high = _bound_field(document, rule, "max", "any", 8)
            bounds = [row(label("at least"), low, label("and at most"), high, STRETCH, gap=6)]
        heading = row(
            label(KINDS[kind][2], "heading"), STRETCH, _bound_field(document, rule, "name", "name (optional)", 22)
        )
        self.setLayout(column(heading, *parts, *bounds, self.problem, STRETCH, gap=6))
        document.annotated.connect(self._show_problems)
        self._show_problems()

    def focus_first_blank(self) -> None:
        next((term.member for term in self.terms if not term.term.name), self.more).setFocus()

    def _add_term(self) -> None:
        term = Item("present" if self.rule.tag == "forbid" else "term")
        with self.document.change("Add to rule"):
            self.document.insert(self.rule, len(self.rule.children), [term])

    def _show_problems(self) -> None:
        # A blank term already says "choose…", so its problem is left out.
        chosen = [item for item in self.rule.walk() if item.name or item is self.rule or item.tag == "pair"]
        problems = [problem for item in chosen for problem in self.document.problems.get(item, ())]
        self.problem.setText("\n".join(f"{problem.cause} {problem.remedy}" for problem in problems))


class TermRow(QWidget):
    """Edits one term of a rule: a member, with its coefficient or, in a forbid, its sense and its option or range."""

    def __init__(self, document: Document, term: Item) -> None:
        super().__init__()
        assert term.parent
        self.document = document
        self.term = term
        self.member = ComboField(document, "name")
        self.member.bound.to(term)
        self.remove = tool_button("close", "Take this out of the rule", self._remove)
        parts: list[Part] = [self.member]
        if term.tag != "term":
            self.sense = QComboBox()
            self.sense.setAccessibleName("with or without")
            self.sense.addItems(["with", "without"])
            self.sense.setCurrentIndex(term.tag == "absent")
            self.sense.activated.connect(self._set_sense)
            self.option = ComboField(document, "option")
            self.option.bound.to(term)
            low, high = (_bound_field(document, term, end, "any", 7) for end in ("min", "max"))
            self._range = holding(row(label("from"), low, label("to"), high, gap=6))
            parts = [self.sense, self.member, self.option, self._range]
            document.text_changed.connect(self._show_qualifiers)
        elif term.parent.tag == "linear" or term["factor"]:
            parts = [_bound_field(document, term, "factor", "1", 6), label("×"), self.member]
        self.setLayout(row(*parts, self.remove, STRETCH, gap=6))
        if term.tag != "term":
            self._show_qualifiers(term)

    def _show_qualifiers(self, changed: Item) -> None:
        """Show the option's field for a choice, and the range's fields for any other member."""
        if changed is self.term:
            is_choice = any(choice.name == changed.name for choice in self.document.root.find("choice"))
            self.option.setVisible(is_choice or bool(changed["option"]))
            self._range.setVisible(not is_choice or bool(changed["min"] or changed["max"]))

    def _set_sense(self, row: int) -> None:
        rule = self.term.parent
        place = self.term.row
        assert rule
        with self.document.change("Change rule"):
            self.document.remove([self.term])
            self.document.insert(rule, place, [Item(("present", "absent")[row], dict(self.term.texts))])

    def _remove(self) -> None:
        with self.document.change("Take out of rule"):
            self.document.remove([self.term])


def _formula_field(document: Document, rule: Item) -> TextField:
    return _bound_field(document, rule, "formula", "such as Pt * Temperature", 0)


def _bound_field(document: Document, item: Item, attribute: str, blank: str, letters: int) -> TextField:
    field = TextField(document, attribute, blank, letters)
    field.bound.to(item)
    return field
