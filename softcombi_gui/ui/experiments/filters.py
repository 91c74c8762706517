"""The bar that narrows the table."""

import numpy as np
from PySide6.QtCore import QSettings, QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from softcombi_gui.arrays import Flags
from softcombi_gui.ui.experiments.exporting import generation_name
from softcombi_gui.ui.experiments.listing import ExperimentListing
from softcombi_gui.ui.experiments.model import STATES
from softcombi_gui.ui.kit.widgets import row, tooltip


class FilterBar(QWidget):
    """Filters by generation, state and text, and the switch that hides unused factors."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.generation = QComboBox()
        self.state = QComboBox()
        self.generation.setAccessibleName("Generation")
        self.state.setAccessibleName("State")
        self.generation.setMinimumContentsLength(12)
        self.generation.addItem("All generations")
        self.state.addItem("Any state", "")
        for state in STATES:
            self.state.addItem(state.capitalize(), state)
        self.search = QLineEdit(placeholderText="Find an id, element or note", clearButtonEnabled=True)
        self.search.setFixedWidth(215)
        self.hide_unused = QCheckBox("Hide all-zero columns")
        self.hide_unused.setChecked(bool(QSettings().value("hide unused", True, bool)))
        self.hide_unused.setToolTip(tooltip("Leave out the elements that none of the rows on show contains."))
        self.hide_unused.toggled.connect(lambda hidden: QSettings().setValue("hide unused", hidden))
        for signal in (self.generation.currentIndexChanged, self.state.currentIndexChanged, self.search.textChanged):
            signal.connect(self.changed)
        self.hide_unused.toggled.connect(self.changed)
        self.setLayout(row(self.generation, self.state, self.search, self.hide_unused, gap=8))

    def list_generations(self, listing: ExperimentListing) -> None:
        """List the generations that exist."""
        numbers = np.unique(listing.history.generations)[::-1].tolist()
        offered = [self.generation.itemData(place) for place in range(1, self.generation.count())]
        if numbers != offered:
            chosen = self.generation.currentData()
            with QSignalBlocker(self):
                self.generation.clear()
                self.generation.addItem("All generations")
                for number in numbers:
                    self.generation.addItem(generation_name(number), number)
                self.generation.setCurrentIndex(numbers.index(chosen) + 1 if chosen in numbers else 0)

    def rows(self, listing: ExperimentListing) -> Flags:
        """A mask of the experiments that pass the filters."""
        return listing.matching(self.generation.currentData(), self.state.currentData(), self.search.text())

    def reset(self) -> None:
        with QSignalBlocker(self):
            self.generation.setCurrentIndex(0)
            self.state.setCurrentIndex(0)
            self.search.clear()
        self.changed.emit()
