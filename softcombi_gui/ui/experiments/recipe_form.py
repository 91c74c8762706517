"""The fields in which one recipe is typed."""

import math
from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QComboBox, QFormLayout, QLabel, QLineEdit, QWidget

from softcombi_gui.arrays import Floats
from softcombi_gui.design.nodes.factors import Choice, Element, Group
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.reactor import series_of
from softcombi_gui.design.tree import Design
from softcombi_gui.numerals import with_point
from softcombi_gui.ui.kit.widgets import label
from softcombi_gui.wording import with_unit


class RecipeForm(QWidget):
    """A field for each factor, and each compound's running total. `start` is a recipe to fill them from.

    A balance follows the other amounts as they are typed. The condition of a series has no field.
    """

    def __init__(self, design: Design, start: Floats | None) -> None:
        super().__init__()
        self.editors: dict[str, QLineEdit | QComboBox] = {}
        self._totals: list[tuple[Group, QLabel]] = []
        series = series_of(design)
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 8, 0)
        for group in design.groups:
            factors = [member for member in group.walk() if not isinstance(member, Group)]
            factors = [factor for factor in factors if not series or design.columns[factor.name] != series.column]
            total = label(role="muted")
            if factors:
                form.addRow(label(with_unit(group.name, group.unit), "strong"), total)
            if group.tag == "compound":
                self._totals.append((group, total))
            for factor in factors:
                value = math.nan if start is None else float(start[design.columns[factor.name]])
                absent = math.isnan(value) or (group.tag == "compound" and not value)
                editor = self.editors[factor.name] = self._editor(factor, None if absent else value)
                form.addRow(label(with_unit(factor.name, getattr(factor, "unit", ""))), editor)
                if isinstance(editor, QLineEdit) and group.tag == "compound" and not getattr(factor, "balance", False):
                    editor.textEdited.connect(partial(self._fill_balance, group))
        self.dialog_height = min(620, 220 + 40 * form.rowCount())
        self._show_totals()

    def values(self) -> dict[str, str]:
        """What is typed, by factor."""
        return {name: self._entered_text(name) for name in self.editors}

    def _fill_balance(self, compound: Group, _: str) -> None:
        for balance in (element for element in compound.elements if element.balance):
            others = [self._entered_text(element.name) for element in compound.elements if element is not balance]
            editor = self.editors[balance.name]
            assert isinstance(editor, QLineEdit)
            with suppress(ValueError):  # the total then says that one is not a number
                editor.setText(number_text(round(float(compound.total) - sum(map(float, filter(None, others))), 10)))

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
