"""A drop-down in which typing a whole name picks that name."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QWidget


class TypeAheadBox(QComboBox):
    """Qt's own search starts again when the list drops down or the typist pauses, so "Selectivity" could pick STY.

    This one goes on until a key such as Backspace or Enter. Letters that spell no entry change nothing.
    """

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._typed = ""
        self.view().installEventFilter(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._search(event):
            super().keyPressEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_key = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        return (is_key and self._search(event)) or super().eventFilter(watched, event)  # type: ignore[arg-type]

    def _search(self, event: QKeyEvent) -> bool:
        """Whether the key was a letter of a name."""
        letter = event.text()
        if not letter:  # such as Shift
            return False
        if self.isEditable() or not letter.isprintable() or not (self._typed + letter).strip():
            self._typed = ""
            return False
        self._typed += letter
        for match in (Qt.MatchFlag.MatchFixedString, Qt.MatchFlag.MatchStartsWith):
            for case in (Qt.MatchFlag.MatchCaseSensitive, Qt.MatchFlag(0)):
                if (row := self.findText(self._typed, match | case)) >= 0:
                    self.setCurrentIndex(row)
                    self.view().setCurrentIndex(self.model().index(row, 0))
                    return True
        return True
