"""Spin boxes whose value can be typed over at once."""

from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox


class CountBox(QSpinBox):
    """A whole number. A click selects it, so that typing replaces it."""

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self.selectAll)  # after the click, which would place the cursor


class NumberBox(QDoubleSpinBox):
    """A decimal number, selected by a click. It shows no trailing zeros, and takes a comma for the point."""

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        QTimer.singleShot(0, self, self.selectAll)

    def validate(self, text: str, position: int) -> Any:
        # Qt would drop a comma as a separator of thousands, and read 0,5 as 5.
        return super().validate(text.replace(",", "."), position)

    def textFromValue(self, value: float) -> str:
        text = super().textFromValue(value)
        return text.rstrip("0").rstrip(".") if "." in text else text
