"""Drop-down lists that together pick different names from one family."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from softcombi_gui.ui.kit.widgets import drop_down, label, row


class Pickers(QWidget):
    """A row of drop-down lists that never show the same name twice."""

    changed = Signal()

    def __init__(self, title: str, count: int) -> None:
        super().__init__()
        self.chosen: list[str] = []  # by the user; none until they have touched it
        self.boxes = [drop_down(f"{title} {place + 1}", 33 // count) for place in range(count)]
        self._families: Sequence[Sequence[str]] = []
        self._shown: list[str] = []
        for box in self.boxes:
            box.activated.connect(self._choose)
        self.setLayout(row(label(title, "muted"), *self.boxes, gap=6))

    def offer(self, families: Sequence[Sequence[str]], shown: Sequence[str]) -> None:
        """It is hidden while there is nothing to show."""
        self._families = families
        self._shown = list(shown)
        self.setVisible(bool(shown))
        for box, name in zip(self.boxes, shown, strict=False):
            box.clear()
            box.addItems([member for family in families for member in family])
            box.setCurrentText(name)

    def _choose(self) -> None:
        """A name that is in use swaps places, and one of another family brings the other lists with it."""
        wanted = [box.currentText() for box in self.boxes]
        for place, (name, old) in enumerate(zip(wanted, self._shown, strict=True)):
            if name != old:
                family = next(family for family in self._families if name in family)
                others = [old if other == name else other for other in self._shown[:place] + self._shown[place + 1 :]]
                if old not in family:
                    others = [member for member in family if member != name][: len(others)]
                self.chosen = [*others[:place], name, *others[place:]]
                self.offer(self._families, self.chosen)
                self.changed.emit()
                return
