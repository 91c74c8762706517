"""A dialog that stays open until what it asks for has been done, so that a mistake can be mended in place."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QWidget

from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import MARGIN, STRETCH, button, column, label, row
from softcombi_gui.ui.runtime.tasks import Task


class Prompt(QDialog):
    """Show it with `open`. A subclass fills `body`, and its `submit` calls `accept` once all is well."""

    def __init__(self, parent: QWidget, title: str, purpose: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(500)
        self.notices = Notices()
        self.body = column()
        self.agree = button(verb, self._submit, role="primary")
        self.agree.setDefault(True)
        heading = column(label(title, "heading"), label(purpose, "muted", wrap=True), gap=2)
        buttons = row(STRETCH, button("Cancel", self.reject), self.agree)
        self.setLayout(column(heading, (self.body, 1), self.notices, buttons, gap=14, margin=MARGIN))

    def submit(self) -> None:
        self.accept()

    def wait_for(self, task: Task) -> None:
        self.agree.setEnabled(False)
        task.ended.connect(self._ready)

    def event(self, event: QEvent) -> bool:
        """Grow to make room for a notice."""
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest and (layout := self.layout()):
            self.resize(self.width(), max(self.height(), layout.totalMinimumHeightForWidth(self.width())))
        return handled

    def _submit(self) -> None:
        self.notices.clear()
        self.submit()

    def _ready(self) -> None:
        self.agree.setEnabled(True)
