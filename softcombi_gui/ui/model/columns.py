"""Saying which columns of a plain sheet are inputs, and which are outputs."""

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from softcombi_gui.ui.kit.widgets import column, drop_down, label

NO_SAMPLE = "Equal inputs"


class ColumnPicker(QWidget):
    """Lists of a sheet's columns from which to pick the inputs and outputs, and the column that names the sample."""

    def __init__(self) -> None:
        super().__init__()
        self.inputs = QListWidget()
        self.outputs = QListWidget()
        self.sample = drop_down("Sample", 0)
        parts: list[QWidget] = []
        for title, tip, editor in (
            ("Inputs: click or drag to choose", "What was varied.", self.inputs),
            ("Outputs", "What was measured, and is to be predicted.", self.outputs),
            ("One sample is marked by", "The rows of one sample are always tested together.", self.sample),
        ):
            editor.setAccessibleName(title)
            parts += [label(title, tip=tip), editor]
        for listed in (self.inputs, self.outputs):
            listed.setSelectionMode(QListWidget.SelectionMode.MultiSelection)
            listed.setFixedHeight(100)
        self.setLayout(column(*parts, gap=4))

    def set_table(self, table: pd.DataFrame) -> None:
        numeric = [name for name in table if pd.api.types.is_numeric_dtype(table[name])]
        for listed, names in ((self.inputs, table.columns), (self.outputs, numeric)):
            listed.clear()
            listed.addItems(list(names))
        self.sample.clear()
        self.sample.addItems([NO_SAMPLE, *table.columns])
        self.sample.setCurrentIndex(max(self.sample.findText("sample", Qt.MatchFlag.MatchFixedString), 0))

    def chosen(self) -> tuple[list[str], list[str], str]:
        """The inputs, the outputs, and the sample's column or ""."""
        inputs, outputs = (
            [item.text() for item in sorted(listed.selectedItems(), key=listed.row)]
            for listed in (self.inputs, self.outputs)
        )
        return inputs, outputs, self.sample.currentText() if self.sample.currentIndex() else ""
