"""Adding a recipe of the chemist's own."""

import math

from PySide6.QtWidgets import QComboBox, QFormLayout, QLabel, QLineEdit, QWidget

from softcombi_gui.arrays import Floats
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.tree import Choice, Element, Group
from softcombi_gui.numerals import with_point
from softcombi_gui.ui.kit.form_dialog import FormDialog
from softcombi_gui.ui.kit.widgets import holding, label, scrolling
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.wording import with_unit


class AddRecipeDialog(FormDialog):
    """A field for each factor, and each compound's running total. `start` is a recipe to fill them from."""

    def __init__(self, session: Session, parent: QWidget, start: Floats | None = None) -> None:
        purpose = "It joins the experiments that await results. Leave blank whatever is absent."
        super().__init__(parent, "Add a recipe", purpose, "Add")
        assert session.campaign and session.history is not None
        self._session = session
        self._campaign = session.campaign
        design = session.history.design
        self.editors: dict[str, QLineEdit | QComboBox] = {}
        self._totals: list[tuple[Group, QLabel]] = []
        form = QFormLayout()
        form.setContentsMargins(0, 0, 8, 0)
        for group in design.groups:
            total = label(role="muted")
            form.addRow(label(with_unit(group.name, group.unit), "strong"), total)
            if group.tag == "compound":
                self._totals.append((group, total))
            for factor in (member for member in group.walk() if not isinstance(member, Group)):
                value = math.nan if start is None else float(start[design.columns[factor.name]])
                absent = math.isnan(value) or (group.tag == "compound" and not value)
                editor = self.editors[factor.name] = self._editor(factor, None if absent else value)
                form.addRow(label(with_unit(factor.name, getattr(factor, "unit", ""))), editor)
        self.note = QLineEdit(placeholderText="Note (optional)")
        self.body.addWidget(scrolling(holding(form)), 1)
        self.body.addWidget(self.note)
        self.resize(520, min(620, 220 + 40 * form.rowCount()))
        self._show_totals()

    def submit(self) -> None:
        campaign = self._campaign
        note = self.note.text()
        recipe = {name: self._entered_text(name) for name in self.editors}
        self.wait_for(self._session.change(lambda: campaign.add(recipe, note), self._added, self.notices.failure))

    def _added(self, name: str) -> None:
        self._session.select([name])
        self._session.say(f"Added {name}")
        self.accept()

    def _editor(self, factor: Element | Choice, value: float | None) -> QLineEdit | QComboBox:
        if isinstance(factor, Choice):
            options = QComboBox()
            options.addItems(["", *factor.option_names])
            if value is None:
                options.setCurrentIndex(0 if factor.optional else 1)
            else:
                options.setCurrentIndex(int(value) + 1)
            return options
        amount = QLineEdit("" if value is None else number_text(value), placeholderText=_range_hint(factor))
        amount.textChanged.connect(self._show_totals)
        return amount

    def _entered_text(self, name: str) -> str:
        editor = self.editors[name]
        return editor.currentText() if isinstance(editor, QComboBox) else with_point(editor.text().strip())

    def _show_totals(self) -> None:
        for group, total in self._totals:
            amounts = [self._entered_text(member.name) for member in group.walk() if isinstance(member, Element)]
            try:
                total.setText(f"Adds up to {sum(map(float, filter(None, amounts))):.10g} of {group.total:f}")
            except ValueError:
                total.setText("One of the amounts is not a number")


def _range_hint(element: Element) -> str:
    if element.levels:
        return ", ".join(f"{level:f}" for level in element.levels)
    limits = (("from", element.min), ("up to", element.max), ("in steps of", element.step))
    return " ".join(f"{words} {value:f}" for words, value in limits if value is not None)
