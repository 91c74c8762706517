"""The page of the reactor: its size, and what its blocks and runs share."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFormLayout, QWidget

from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.fields import ComboField, TextField
from softcombi_gui.ui.editor.help_text import TAG_HELP, problem_prefix
from softcombi_gui.ui.editor.items import Item
from softcombi_gui.ui.kit.widgets import STRETCH, card, column, drop_down, holding, label, row, scrolling

KINDS: dict[str, dict[str, str]] = {
    "Not stated": {},
    "Channels": {"channels": "16"},
    "A plate": {"rows": "8", "columns": "12"},
}
CAPTIONS = {"channels": "Channels", "rows": "Rows", "columns": "Columns", "block": "In one block"}


class ReactorPage(QWidget):
    """The kind of reactor, its numbers, and the part that each condition and mixture has in it."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.kind = drop_down("Reactor")
        self.kind.addItems(list(KINDS))
        self.kind.activated.connect(self._set_kind)
        self.problem = label(role="error", wrap=True)
        self.roles: dict[str, ComboField] = {}
        self._area = scrolling(QWidget())
        heading = column(label("Reactor", "heading"), label(TAG_HELP["reactor"], "small", wrap=True), gap=0)
        self.setLayout(column(card(heading, row(self.kind, STRETCH), self.problem, (self._area, 1))))
        self.setContentsMargins(0, 8, 0, 0)
        self._rebuild_timer = QTimer(self, singleShot=True, interval=0)
        self._rebuild_timer.timeout.connect(self._rebuild)
        for signal in (document.inserted, document.removed, document.reset):
            signal.connect(self._schedule_rebuild)
        document.annotated.connect(self._show_problems)

    def showEvent(self, event: QShowEvent) -> None:
        self._rebuild()

    def _schedule_rebuild(self) -> None:
        if self.isVisible():
            self._rebuild_timer.start()

    def _set_kind(self) -> None:
        document = self.document
        folder = document.folder("reactors")
        texts = KINDS[self.kind.currentText()]
        if self.kind.currentIndex() == self._kind_now():
            return
        with document.change("Change reactor"):
            blocks = {"block": folder.children[0]["block"]} if folder.children else {}
            document.remove(list(folder.children))
            if texts:
                document.insert(folder, 0, [Item("reactor", texts | blocks)])
            else:
                for item in document.folder("groups").walk():
                    document.set(item, "reactor", "")

    def _kind_now(self) -> int:
        reactors = self.document.folder("reactors").children
        return 0 if not reactors else 2 if reactors[0]["rows"] or reactors[0]["columns"] else 1

    def _rebuild(self) -> None:
        self.kind.setCurrentIndex(self._kind_now())
        form = QFormLayout(horizontalSpacing=12, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)
        form.setContentsMargins(0, 0, 0, 0)
        self.roles = {}
        for reactor in self.document.folder("reactors").children[:1]:
            for attribute in (*KINDS[self.kind.currentText()], "block"):
                field = TextField(self.document, attribute, "no blocks" if attribute == "block" else "", 10)
                field.bound.to(reactor)
                form.addRow(label(CAPTIONS[attribute]), field)
            form.addRow(label("What is shared, and what every catalyst goes through", "strong"))
            for item in self._settable():
                role = self.roles[item.name] = ComboField(self.document, "reactor")
                role.setMinimumContentsLength(26)
                role.bound.to(item)
                form.addRow(label(item.name), role)
        content = holding(column(form, STRETCH))
        content.setProperty("role", "scrolled")
        self._area.setWidget(content)
        self._show_problems()

    def _settable(self) -> list[Item]:
        """The factors of conditions, and the mixtures that are test conditions, such as a feed."""
        found = []
        for top in self.document.folder("groups").children:
            usual = top.find("element", "choice") if top.tag == "condition" else [top] * (top["stage"] == "test")
            found += [item for item in top.walk() if item in usual or item["reactor"]]
        return found

    def _show_problems(self) -> None:
        items = [item for item in self.document.root.walk() if item.tag == "reactor" or item["reactor"]]
        problems = [(item, problem) for item in items for problem in self.document.problems.get(item, ())]
        self.problem.setText("\n".join(f"{problem_prefix(item)}{one.cause} {one.remedy}" for item, one in problems))
        self.problem.setHidden(not problems)
