"""Widgets that each edit one attribute of whichever items they are bound to."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.entry import choices_for, enter_value
from softcombi_gui.ui.editor.help_text import help_for
from softcombi_gui.ui.editor.items import Item
from softcombi_gui.ui.kit.widgets import tooltip


class AttributeBinding:
    """A two-way binding: a widget shows the first item's attribute, and what is entered goes to all the items."""

    def __init__(self, document: Document, attribute: str, widget: "BoundField") -> None:
        self.document = document
        self.attribute = attribute
        self._widget = widget
        self.items: list[Item] = []
        self._entering = False
        widget.setObjectName(attribute)
        widget.setAccessibleName(attribute)

    def to(self, *items: Item) -> None:
        """Bind to these items, or to none."""
        self.items = list(items)
        self._widget.setToolTip(tooltip(help_for(items[0].tag, self.attribute)) if items else "")
        self.refresh(*items[:1])

    def refresh(self, changed: Item | None = None) -> None:
        """Show the attribute again if `changed` is the first item, unless the change came from this widget."""
        if self.items and changed is self.items[0] and not self._entering:
            self._widget.display(changed[self.attribute])

    def enter_text(self, text: str) -> None:
        self._entering = True
        with self.document.typing(f"Change {self.attribute}", self):
            for item in self.items:
                enter_value(self.document, item, self.attribute, text)
        self._entering = False

    def choose(self, text: str) -> None:
        self.enter_text(text)
        self.document.commit()


class TextField(QLineEdit):
    """A line edit bound to an attribute. `blank` is its placeholder, and `letters` its width."""

    def __init__(self, document: Document, attribute: str, blank: str = "", letters: int = 0) -> None:
        super().__init__()
        self.bound = AttributeBinding(document, attribute, self)
        self.setPlaceholderText(blank)
        if letters:
            self.setFixedWidth(letters * self.fontMetrics().horizontalAdvance("0") + 16)
        self.textEdited.connect(self.bound.enter_text)
        self.editingFinished.connect(document.commit)
        document.text_changed.connect(self._refresh)

    def display(self, text: str) -> None:
        self.setText(text)
        self.setCursorPosition(0)  # a long text shows its start

    def _refresh(self, item: Item) -> None:
        self.bound.refresh(item)


class CheckField(QCheckBox):
    """A check box bound to an attribute, which is `value` when it is checked, and otherwise left out."""

    def __init__(self, document: Document, attribute: str, text: str, value: str = "true") -> None:
        super().__init__(text)
        self.bound = AttributeBinding(document, attribute, self)
        self._value = value
        self.clicked.connect(self._clicked)
        document.text_changed.connect(self._refresh)

    def display(self, text: str) -> None:
        self.setChecked(text == self._value)

    def _clicked(self) -> None:
        self.bound.choose(self._value if self.isChecked() else "")

    def _refresh(self, item: Item) -> None:
        self.bound.refresh(item)


class ComboField(QComboBox):
    """A combo box of the design's own names. A name that the design no longer has stays until another is picked."""

    def __init__(self, document: Document, attribute: str) -> None:
        super().__init__()
        self.bound = AttributeBinding(document, attribute, self)
        self._values: list[str] = []
        self.setPlaceholderText("choose…")
        self.setMaxVisibleItems(20)
        self.setMinimumContentsLength(18)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(self._picked)
        document.text_changed.connect(self._refresh)

    def display(self, text: str) -> None:
        choices = dict(choices_for(self.bound.document.root, self.bound.items[0], self.bound.attribute) or {})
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

    def _refresh(self, item: Item) -> None:
        self.bound.refresh(item)


BoundField = TextField | CheckField | ComboField
