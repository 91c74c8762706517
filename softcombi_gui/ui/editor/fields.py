"""Widgets that each edit one attribute of whichever items they are bound to."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.items import Item
from softcombi_gui.ui.editor.typed import enter, offers
from softcombi_gui.ui.editor.words import help_for
from softcombi_gui.ui.kit.widgets import tooltip


class Binding:
    """Shows the first item's attribute in a widget, and gives what the user enters to all the items."""

    def __init__(self, document: Document, attribute: str, widget: "Field") -> None:
        self.document = document
        self.attribute = attribute
        self._widget = widget
        self.items: list[Item] = []
        self._entering = False
        widget.setObjectName(attribute)
        widget.setAccessibleName(attribute)

    def to(self, *items: Item) -> None:
        self.items = list(items)
        self._widget.setToolTip(tooltip(help_for(items[0].tag, self.attribute)) if items else "")
        self.refresh(*items[:1])

    def refresh(self, changed: Item | None = None) -> None:
        if self.items and changed is self.items[0] and not self._entering:
            self._widget.display(changed[self.attribute])

    def type_in(self, text: str) -> None:
        self._entering = True
        with self.document.typing(f"Change {self.attribute}", self):
            for item in self.items:
                enter(self.document, item, self.attribute, text)
        self._entering = False

    def choose(self, text: str) -> None:
        self.type_in(text)
        self.document.settle()


class TextField(QLineEdit):
    def __init__(self, document: Document, attribute: str, blank: str = "", letters: int = 0) -> None:
        super().__init__()
        self.bound = Binding(document, attribute, self)
        self.setPlaceholderText(blank)
        if letters:
            self.setFixedWidth(letters * self.fontMetrics().horizontalAdvance("0") + 16)
        self.textEdited.connect(self.bound.type_in)
        self.editingFinished.connect(document.settle)
        document.text_changed.connect(self._follow)

    def display(self, text: str) -> None:
        self.setText(text)
        self.setCursorPosition(0)  # a long text shows its start

    def _follow(self, item: Item) -> None:
        self.bound.refresh(item)


class TickField(QCheckBox):
    """Ticked, the attribute is `value`; otherwise it is left out."""

    def __init__(self, document: Document, attribute: str, text: str, value: str = "true") -> None:
        super().__init__(text)
        self.bound = Binding(document, attribute, self)
        self._value = value
        self.clicked.connect(self._ticked)
        document.text_changed.connect(self._follow)

    def display(self, text: str) -> None:
        self.setChecked(text == self._value)

    def _ticked(self) -> None:
        self.bound.choose(self._value if self.isChecked() else "")

    def _follow(self, item: Item) -> None:
        self.bound.refresh(item)


class PickField(QComboBox):
    """One of the design's own names. A name that the design no longer has stays in view until another is picked."""

    def __init__(self, document: Document, attribute: str) -> None:
        super().__init__()
        self.bound = Binding(document, attribute, self)
        self._values: list[str] = []
        self.setPlaceholderText("choose…")
        self.setMaxVisibleItems(20)
        self.setMinimumContentsLength(18)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(self._picked)
        document.text_changed.connect(self._follow)

    def display(self, text: str) -> None:
        choices = dict(offers(self.bound.document.root, self.bound.items[0], self.bound.attribute) or {})
        if text:
            choices.setdefault(text, text)
        self._values = list(choices)
        self.clear()
        self.addItems(list(choices.values()))
        self.setCurrentIndex(self._values.index(text) if text in choices else -1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a rule must not change it

    def _picked(self, row: int) -> None:
        self.bound.choose(self._values[row])

    def _follow(self, item: Item) -> None:
        self.bound.refresh(item)


Field = TextField | TickField | PickField
