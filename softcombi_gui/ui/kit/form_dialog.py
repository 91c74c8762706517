"""The base of dialogs that stay open until their action has succeeded, so that a mistake can be corrected in place."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QWidget

from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import MARGIN, STRETCH, button, column, label, row
from softcombi_gui.ui.runtime.tasks import Task


class FormDialog(QDialog):
    """A heading, a `body`, notices, Cancel and a submit button that says `verb`. Show it with `open`.

    A subclass fills `body` and overrides `submit`, which calls `accept` once it has succeeded.
    """

    def __init__(self, parent: QWidget, title: str, purpose: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(500)
        self.notices = Notices()
        self.body = column()
        self.submit_button = button(verb, self._submit, role="primary")
        self.submit_button.setDefault(True)
        heading = column(label(title, "heading"), label(purpose, "muted", wrap=True), gap=2)
        buttons = row(STRETCH, button("Cancel", self.reject), self.submit_button)
        self.setLayout(column(heading, (self.body, 1), self.notices, buttons, gap=14, margin=MARGIN))

    def submit(self) -> None:
        self.accept()

    def wait_for(self, task: Task) -> None:
        """Disable the submit button until the task has ended."""
        self.submit_button.setEnabled(False)
        task.ended.connect(self._enable_submit)

    def event(self, event: QEvent) -> bool:
        """Grow to make room for a notice."""
        handled = super().event(event)
        if event.type() == QEvent.Type.LayoutRequest and (layout := self.layout()):
            self.resize(self.width(), max(self.height(), layout.totalMinimumHeightForWidth(self.width())))
        return handled

    def _submit(self) -> None:
        self.notices.clear()
        self.submit()

    def _enable_submit(self) -> None:
        self.submit_button.setEnabled(True)
