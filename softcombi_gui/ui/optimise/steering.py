"""The dialog that steers one generation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from softcombi_gui.campaign.listing import allowed_candidates
from softcombi_gui.campaign.steering import steering_record
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.precursors import solid_precursors
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History
from softcombi_gui.experiments.typed import factor_value
from softcombi_gui.strategies.request import MOST_RECIPES, Request
from softcombi_gui.strategies.steering.holds import narrowed, read_holds
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.form_dialog import FormDialog
from softcombi_gui.ui.kit.spin_boxes import CountBox
from softcombi_gui.ui.kit.widgets import STRETCH, button, column, drop_down, holding, label, row, scrolling, tool_button
from softcombi_gui.ui.runtime.session import Session

LEFT_OUT = "left out"
THE_BEST = "the best so far"
MOST_OFFERED = 30  # of the best experiments to stay near; any other id can be typed


@dataclass(frozen=True)
class Steering:
    """The steering fields of a `Request`, and what they say in words."""

    fields: Mapping[str, Any] = field(default_factory=dict)
    summary: str = ""


class NamedValues(QWidget):
    """Lines of a name and a typed value. `offers` has the names, each with some values to pick from."""

    def __init__(self, offers: Mapping[str, list[str]], verb: str, hint: str, given: Mapping[str, Any]) -> None:
        super().__init__()
        self._offers = offers
        self._hint = hint
        self.lines: list[tuple[QComboBox, QComboBox]] = []
        self._rows = column(gap=4)
        self.setLayout(column(self._rows, row(button(verb, self._add, "plus", "link"), STRETCH), gap=2))
        for name, value in given.items():
            self._add(name, LEFT_OUT if value is None else str(value))

    def values(self) -> dict[str, str]:
        """Those of the lines that have a name."""
        found = {}
        for name, value in ((names.currentText(), values.currentText().strip()) for names, values in self.lines):
            if name in found or (name and not value):
                raise SoftCombiError(f"{name} {'is given twice' if value else 'has no value'}.", "Correct its line.")
            if name:
                found[name] = value
        return found

    def _add(self, name: str = "", value: str = "") -> None:
        names = drop_down("Name", 18)
        names.setPlaceholderText("choose…")
        names.addItems(list(self._offers))
        values = drop_down("Value", 22)
        values.setEditable(True)
        values.setCompleter(None)  # type: ignore[arg-type]
        values.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if editor := values.lineEdit():
            editor.setPlaceholderText(self._hint)
        names.currentTextChanged.connect(partial(self._offer, values))
        names.setCurrentIndex(names.findText(name))
        values.setEditText(value)
        line = QWidget()
        remove = tool_button("close", "Remove this line", partial(self._remove, line, (names, values)))
        line.setLayout(row(names, (values, 1), remove, gap=6))
        self._rows.addWidget(line)
        self.lines.append((names, values))

    def _offer(self, values: QComboBox, name: str) -> None:
        values.clear()
        values.addItems(self._offers.get(name, []))
        values.setEditText("")

    def _remove(self, line: QWidget, boxes: tuple[QComboBox, QComboBox]) -> None:
        self.lines.remove(boxes)
        line.deleteLater()


class SteeringDialog(FormDialog):
    """Holds, nearness, new catalysts only, the stock and a list. `on_done` gets them once they have been checked."""

    def __init__(
        self, session: Session, steering: Steering, on_done: Callable[[Steering], None], parent: QWidget
    ) -> None:
        purpose = "For this generation only. The design stays as it is, and the next generation is free again."
        super().__init__(parent, "Steer this generation", purpose, "Apply")
        assert session.history is not None
        self._session = session
        self._history = history = session.history
        self._on_done = on_done
        design = history.design
        given = steering.fields
        self.holds = NamedValues(_hold_offers(design), "Add a hold", "350, or 50 to 60, or A; B", given.get("hold", {}))

        self.near_count = CountBox(maximum=MOST_RECIPES, value=given.get("near_count", 0))
        self.near_count.setSpecialValueText("None")
        self.near_count.setAccessibleName("Recipes near")
        self.near = drop_down("Near", 16)
        self.near.setEditable(True)
        self.near.addItems(
            [THE_BEST] * bool(len(history.ranking)) + history.ids[history.ranking[:MOST_OFFERED]].tolist()
        )
        if given.get("near", "best") != "best":
            self.near.setEditText(given["near"])
        self.new_only = QCheckBox("New catalysts only: test none that has been made before")
        self.new_only.setChecked(given.get("new_only", False))
        self.new_only.setHidden(len(design.sample_columns) == len(design.factors))
        near = holding(column(label("Stay near", "strong"), row(self.near_count, label("near"), self.near, STRETCH)))
        near.setHidden(not len(history))

        weighed: dict[str, list[str]] = {name: [] for name in design.columns if design.in_compound(name)}
        weighed |= {formula: [] for formula in solid_precursors(design)}
        self.stock = NamedValues(weighed, "Add a cap", "grams, for the whole generation", given.get("stock", {}))
        self.batch_mass = QLineEdit(str(given.get("batch_mass", "")), placeholderText="grams")
        self.batch_mass.setFixedWidth(80)
        self.batch_mass.setAccessibleName("Grams in one sample")
        title = row(label("Cap the stock", "strong"), STRETCH, label("One sample weighs"), self.batch_mass)
        meaning = label("An element counts as itself. For the salt in the bottle, choose its formula.", "small")
        stock = holding(column(title, meaning, self.stock, gap=4))
        meaning.setHidden(not solid_precursors(design))
        stock.setHidden(not weighed)

        self.list = QLineEdit(given.get("candidates", ""), placeholderText="A sheet with a column for each factor")
        self.list.setClearButtonEnabled(True)
        listed = column(
            label("Choose only from a list", "strong"), row((self.list, 1), button("Browse…", self._browse))
        )
        holds = column(label("Hold or leave out", "strong"), self.holds, gap=4)
        self.body.addWidget(scrolling(holding(column(holds, near, self.new_only, stock, listed, STRETCH, gap=14))), 1)
        self.resize(580, 600)

    def submit(self) -> None:
        try:
            fields = self._fields()
        except SoftCombiError as error:
            self.notices.failure(error)
            return
        checking = partial(_checked, self._history, fields)
        self.wait_for(self._session.quick(checking, self._take, self.notices.failure))

    def _take(self, steering: Steering) -> None:
        self._on_done(steering)
        self.accept()

    def _browse(self) -> None:
        if path := dialogs.open_path(self, "Choose from a list", dialogs.SHEETS):
            self.list.setText(str(path))

    def _fields(self) -> dict[str, Any]:
        design = self._history.design
        fields: dict[str, Any] = {
            "hold": {name: None if value == LEFT_OUT else value for name, value in self.holds.values().items()},
            "new_only": self.new_only.isChecked(),
            "stock": {name: factor_value(design, name, grams) for name, grams in self.stock.values().items()},
        }
        if self.near_count.value():
            near = self.near.currentText().strip()
            fields |= {"near": "best" if near in (THE_BEST, "") else near, "near_count": self.near_count.value()}
        if fields["stock"]:
            fields["batch_mass"] = factor_value(design, "The mass of a sample", self.batch_mass.text())
            if not fields["batch_mass"]:
                raise SoftCombiError("The stock is counted by the mass of one sample.", "Say what one sample weighs.")
        if path := self.list.text().strip():
            fields["candidates"] = str(Path(path))
        return fields


def _checked(history: History, fields: Mapping[str, Any]) -> Steering:
    request = Request(size=1, **fields)
    listed = None if request.candidates is None else allowed_candidates(history.design, request)
    if not listed:
        narrowed(history.design, read_holds(history.design, request.hold))
    return Steering(fields, "; ".join(steering_record(history, request, listed).values()))


def _hold_offers(design: Design) -> dict[str, list[str]]:
    """For each factor, and each group within a compound or condition, the holds that can be picked."""
    offers = {}
    for (name, member), record in zip(design.members.items(), compile_design(design).layout.members, strict=True):
        if name not in design.parents:
            continue
        values = [number_text(float(level)) for level in getattr(member, "levels", None) or ()]
        if isinstance(member, Choice):
            values = [*member.option_names, *(f"not {option}" for option in member.option_names)]
        offers[name] = [LEFT_OUT] * bool(record["optional"]) + values
    return offers
