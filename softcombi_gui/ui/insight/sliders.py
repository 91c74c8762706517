"""A control for each factor of a recipe."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from softcombi_gui.arrays import Floats
from softcombi_gui.charts.labels import shortened
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.space import Space
from softcombi_gui.insight.perturbation import levels
from softcombi_gui.insight.whatif import STOPS
from softcombi_gui.ui.insight.pickers import drop_down
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.spin_boxes import NumberBox
from softcombi_gui.ui.kit.widgets import STRETCH, column, label, row, tool_button

MOST_AT_ONCE = 24  # a larger design shows only the factors that are present, and those asked for
NAME_WIDTH = 170
NUMBER_WIDTH = 84
UNIT_WIDTH = 56


class FactorRow(QWidget):
    """One factor's slider and number box, or its list of options, with a lock."""

    moved = Signal(int, float)  # the column, and the value that is wished for

    def __init__(self, space: Space, place: int) -> None:
        super().__init__()
        factor = space.design.factors[place]
        self.place = place
        self.stops = levels(space, place, STOPS)
        name = label(shortened(factor.name, 24), tip=factor.name)
        name.setFixedWidth(NAME_WIDTH)
        self.lock = tool_button("unlocked", f"Keep {factor.name} as it is while others change")
        self.lock.setCheckable(True)
        self.lock.toggled.connect(self._show_lock)
        self.lock.setFixedWidth(28)
        self.is_choice = isinstance(factor, Choice)
        if isinstance(factor, Choice):
            self.options = drop_down(factor.name, 10)
            self.options.addItems(["none" if np.isnan(stop) else factor.option_names[int(stop)] for stop in self.stops])
            self._leave_wheel(self.options)
            self.options.activated.connect(self._stop_at)
            self.setLayout(row(name, (self.options, 1), self.lock, gap=8))
            return
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(self.stops) - 1)
        self.slider.valueChanged.connect(self._stop_at)
        self.number = NumberBox(decimals=space.decimals[place])
        self.number.setKeyboardTracking(False)
        self.number.setButtonSymbols(NumberBox.ButtonSymbols.NoButtons)
        self.number.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.number.setFixedWidth(NUMBER_WIDTH)
        # A condition that may be left out has one more value, below all the real ones.
        self._none = np.nanmin(self.stops) - 1 if np.isnan(self.stops[0]) else None
        self.number.setRange(self.stops[0] if self._none is None else self._none, self.stops[-1])
        self.number.setSpecialValueText("" if self._none is None else "none")
        self.number.setSingleStep(np.nan_to_num(np.diff(self.stops), nan=np.inf).min(initial=np.inf) or 1)
        self.number.valueChanged.connect(self._typed)
        unit = label(shortened(space.design.unit_of(factor.name), 8), "muted")
        unit.setFixedWidth(UNIT_WIDTH)
        self.setLayout(row(name, (self.slider, 1), self.number, unit, self.lock, gap=8))
        self._leave_wheel(self.slider, self.number)
        for control in (self.slider, self.number):
            control.setAccessibleName(factor.name)
        self.slider.sliderReleased.connect(lambda: self._stop_at(self.slider.value()))

    def show_value(self, value: float) -> None:
        stop = 0 if np.isnan(value) else int(np.nanargmin(np.abs(self.stops - value)))
        if self.is_choice:
            self.options.setCurrentIndex(stop)
            return
        with QSignalBlocker(self.slider), QSignalBlocker(self.number):
            self.number.setValue(self.number.minimum() if np.isnan(value) else value)
            if not self.slider.isSliderDown():
                self.slider.setValue(stop)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Wheel:
            return False
        event.ignore()
        return True

    def _leave_wheel(self, *controls: QWidget) -> None:
        """The wheel scrolls the list, and does not change whichever factor passes under the mouse."""
        for control in controls:
            control.installEventFilter(self)

    def _stop_at(self, stop: int) -> None:
        self.moved.emit(self.place, self.stops[stop])

    def _typed(self, value: float) -> None:
        self.moved.emit(self.place, np.nan if value == self._none else value)

    def _show_lock(self, locked: bool) -> None:
        theme.set_icon(self.lock, *("lock", "accent") if locked else ("unlocked", "muted"))


class Sliders(QWidget):
    """The column of `FactorRow`s for a recipe."""

    moved = Signal(int, float)

    def __init__(self, space: Space) -> None:
        super().__init__()
        self.space = space
        self.rows: dict[int, FactorRow] = {}
        self._recipe = np.zeros(space.width)
        self.more = drop_down("Add a factor", 10)
        self.more.setPlaceholderText("Add a factor…")
        self.more.addItems(list(space.design.columns))
        self.more.activated.connect(self._ask_for)
        self._column = column(self.more, STRETCH, gap=2)
        self.setLayout(self._column)
        self.more.setVisible(space.width > MOST_AT_ONCE)

    @property
    def locked(self) -> list[int]:
        return [place for place, each in self.rows.items() if each.lock.isChecked()]

    def show_recipe(self, recipe: Floats) -> None:
        self._recipe = recipe
        for place in np.flatnonzero(self.space.present(recipe) | (self.space.width <= MOST_AT_ONCE)).tolist():
            self._add(place)
        for place, each in self.rows.items():
            each.show_value(recipe[place])

    def _ask_for(self, place: int) -> None:
        self._add(place)
        self.rows[place].show_value(self._recipe[place])
        self.more.setCurrentIndex(-1)

    def _add(self, place: int) -> None:
        if place not in self.rows:
            self.rows[place] = FactorRow(self.space, place)
            self.rows[place].moved.connect(self.moved)
            self._column.insertWidget(sorted(self.rows).index(place), self.rows[place])
