"""All that can be set for the next generation."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLabel, QLineEdit, QWidget

from softcombi_gui.design.reactor import series_of
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.history import History
from softcombi_gui.strategies.registry import STRATEGIES
from softcombi_gui.strategies.request import MOST_RECIPES, Request
from softcombi_gui.strategies.series import held_series
from softcombi_gui.strategies.steering.holds import read_holds
from softcombi_gui.strategies.strategy import strategy_named
from softcombi_gui.ui.kit.forms import Form
from softcombi_gui.ui.kit.spin_boxes import CountBox
from softcombi_gui.ui.kit.widgets import STRETCH, Disclosure, button, column, holding, label, row, tool_button, tooltip
from softcombi_gui.ui.optimise.steering import Steering
from softcombi_gui.wording import counted

USUAL_SIZE = 12
STEER_TIP = "Hold a value, leave something out, stay near a recipe, cap the stock, or choose from a list."
TITLES = {"optimal": "Optimal design"}
IN_FRONT = ("searcher", "preset", "purpose")  # the strategies' settings that are not under Advanced


class StrategyForms:
    """A strategy's own settings. A choice in front, such as a preset, may change what the rest start from."""

    def __init__(self, model: type[BaseModel]) -> None:
        self._model = model
        self.front = Form(model, only=[name for name in IN_FRONT if name in model.model_fields])
        self.rest = Form(model, skip=IN_FRONT)
        self._implied = model().model_dump(mode="json")
        self.front.changed.connect(self._follow_front)

    def settings(self) -> dict[str, Any]:
        """Only what the user chose, so that the rest follow the strategy's defaults."""
        usual = self._model().model_dump(mode="json")
        now = self.rest.value().model_dump(mode="json")
        front = {name: value for name, value in self.front.values().items() if value != usual[name]}
        return front | {name: now[name] for name in self.rest.values() if now[name] != self._implied[name]}

    def set_settings(self, settings: Mapping[str, Any]) -> None:
        value = self._model.model_validate(settings)
        self.front.set_value(value)
        self.rest.set_value(value)
        self._implied = self._model.model_validate(self.front.values()).model_dump(mode="json")

    def _follow_front(self) -> None:
        before = self._implied
        self._implied = self._model.model_validate(self.front.values()).model_dump(mode="json")
        self.rest.set_values({name: value for name, value in self._implied.items() if value != before[name]})


class RequestForm(QWidget):
    """The form for a `Request`, with the settings of the strategy that is chosen."""

    strategy_changed = Signal()  # or one of its settings

    def __init__(self) -> None:
        super().__init__()
        self.count = CountBox(minimum=1, maximum=MOST_RECIPES, value=USUAL_SIZE)
        self.strategy = QComboBox()
        self.strategy.addItems([TITLES.get(name, name.capitalize()) for name in STRATEGIES])
        self.samples = CountBox(minimum=-1, maximum=MOST_RECIPES, value=-1)
        self.samples.setSpecialValueText("Any number")
        self.reference = QLineEdit(placeholderText="None", clearButtonEnabled=True)
        self.repeat_best = QCheckBox("Repeat the best so far")
        self.shuffle = QCheckBox("Shuffle the run order")
        self.forms: dict[str, StrategyForms] = {}
        self._about = label(role="small", wrap=True)
        self._label_width = self.fontMetrics().horizontalAdvance("New samples") + 4
        self._front = QFormLayout(horizontalSpacing=6, verticalSpacing=7)
        lab = QFormLayout(horizontalSpacing=6, verticalSpacing=7)
        self._add(self._front, "Experiments", self.count, "size")
        self._series_note = label(role="small", wrap=True)
        self._front.addRow(self._series_note)
        self.count.valueChanged.connect(self._show_series)
        self.steering = Steering()
        self._design = Design()
        self.steer = button("Steer this generation…", None, "steering", "link", STEER_TIP)
        self.stop_steering = tool_button("close", "Stop steering")
        self._steered = label(role="strong", wrap=True)
        self._front.addRow(row(self.steer, STRETCH, self.stop_steering))
        self._front.addRow(self._steered)
        self._add(self._front, "Strategy", self.strategy, "strategy")
        self._add(self._front, "New samples", self.samples, "samples")
        self._add(lab, "Reference", self.reference, "reference")
        self._add(lab, "", self.repeat_best, "repeat_best")
        self._add(lab, "", self.shuffle, "shuffle")
        self._own = column()
        self._own_front = column()
        self.under_strategy = column()
        self.checks = Disclosure("Checks on the lab", holding(column(lab)))
        self.advanced = Disclosure("Advanced", holding(self._own))
        front = column(self._front, self._own_front, self.under_strategy, gap=6)
        self.setLayout(column(front, self._about, self.checks, self.advanced, STRETCH, gap=6))
        self.clear_steering()
        self.strategy.currentIndexChanged.connect(self._show_strategy)
        self._show_strategy()

    @property
    def chosen(self) -> str:
        return list(STRATEGIES)[self.strategy.currentIndex()]

    def request(self) -> Request:
        """Raises `SoftCombiError` for a setting that is out of bounds."""
        return Request(
            size=self.count.value() * self._series_length(),
            strategy=self.chosen,
            samples=self.samples.value() if self.samples.value() >= 0 else None,
            reference=self.reference.text().strip() or None,
            repeat_best=self.repeat_best.isChecked(),
            shuffle=self.shuffle.isChecked(),
            settings=self.forms[self.chosen].settings(),
            **self.steering.fields,
        )

    def set_steering(self, steering: Steering) -> None:
        """Whatever is in force is in sight."""
        self.steering = steering
        self._steered.setText(steering.summary)
        self._front.setRowVisible(self._steered, bool(steering.summary))
        self.stop_steering.setVisible(bool(steering.summary))
        self._show_series()

    def clear_steering(self) -> None:
        self.set_steering(Steering())

    def set_request(self, request: Request, design: Design | None = None) -> None:
        """`design` is that of a campaign that has just been opened."""
        self._design = design or self._design
        self.clear_steering()
        self.count.setValue(request.size // self._series_length())
        self.strategy.setCurrentIndex(list(STRATEGIES).index(request.strategy))
        self.samples.setValue(-1 if request.samples is None else request.samples)
        self.reference.setText(request.reference or "")
        self.repeat_best.setChecked(request.repeat_best)
        self.shuffle.setChecked(request.shuffle)
        for name, form in self.forms.items():
            form.set_settings(request.settings if name == request.strategy else {})
        self.strategy_changed.emit()
        # Whatever is in force must be in sight.
        self.checks.set_open(bool(request.reference or request.repeat_best or request.shuffle))
        self.advanced.set_open(bool(set(request.settings) - set(IN_FRONT)))

    def suit(self, history: History) -> None:
        if history.design != self._design:
            reactors = history.design.reactors
            if reactors and reactors != self._design.reactors:
                self.count.setValue(reactors[0].capacity)
            self._design = history.design
            self.clear_steering()  # it was checked against the design as it was
        # A series alone leaves nothing more to test a sample at.
        staged = len(history.design.sample_columns) + bool(series_of(history.design)) < len(history.design.factors)
        self._front.setRowVisible(self.samples, staged)
        if not staged:
            self.samples.setValue(-1)
        if not history.design.objectives:
            self.repeat_best.setChecked(False)
        self.repeat_best.setEnabled(bool(history.design.objectives))
        if len(history.ranking):
            self.reference.setPlaceholderText(f"An id, such as {history.ids[history.ranking[0]]}")

    def _series_length(self) -> int:
        series = held_series(self._design, read_holds(self._design, self.steering.fields.get("hold", {})))
        return len(series.values) if series else 1

    def _show_series(self) -> None:
        """With a series, the chemist counts catalysts."""
        series = series_of(self._design)
        title = self._front.labelForField(self.count)
        assert isinstance(title, QLabel)
        title.setText("Catalysts" if series else "Experiments")
        self._front.setRowVisible(self._series_note, bool(series))
        if series:
            length = self._series_length()
            tests = f"{counted(length, 'value')} of {self._design.factors[series.column].name}"
            self._series_note.setText(f"Each at {tests}: {counted(length * self.count.value(), 'experiment')}.")

    def _add(self, form: QFormLayout, title: str, editor: QWidget, field: str) -> None:
        tip = Request.model_fields[field].description or ""
        editor.setToolTip(tooltip(tip))
        editor.setAccessibleName(title)
        if title:
            form.addRow(name := label(title, tip=tip), editor)
            name.setMinimumWidth(self._label_width)
        else:
            form.addRow(editor)

    def _show_strategy(self) -> None:
        name = self.chosen
        if name not in self.forms:
            self.forms[name] = StrategyForms(strategy_named(name).settings)
            self._own_front.addWidget(self.forms[name].front)
            self._own.addWidget(self.forms[name].rest)
            for part in (self.forms[name].front, self.forms[name].rest):
                part.set_label_width(self._label_width)
                part.changed.connect(self.strategy_changed)
        for each, form in self.forms.items():
            form.front.setVisible(each == name)
            form.rest.setVisible(each == name)
        self._about.setText(strategy_named(name).about)
        self.strategy_changed.emit()
