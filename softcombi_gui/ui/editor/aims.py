"""The page of what is measured and what is wanted: responses, objectives, limits and covariates."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from softcombi_gui.ui.editor import arranging, columns
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.items import Item
from softcombi_gui.ui.editor.typed import quoted
from softcombi_gui.ui.editor.view import ItemView, command_button
from softcombi_gui.ui.editor.words import TAG_HELP
from softcombi_gui.ui.kit.widgets import STRETCH, button, card, column, holding, label, row, scrolling

_TABLES = {
    "response": columns.RESPONSES,
    "objective": columns.OBJECTIVES,
    "limit": columns.LIMITS,
    "covariate": columns.COVARIATES,
}


class AimsPage(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.tables = {tag: Table(document, tag, shown) for tag, shown in _TABLES.items()}
        self.area = scrolling(holding(column(*self.tables.values(), STRETCH, gap=8)))
        self.setLayout(column(self.area))
        self.setContentsMargins(0, 8, 0, 0)


class Table(QWidget):
    """The items of one kind. It is as tall as its rows."""

    def __init__(self, document: Document, tag: str, shown: Sequence[columns.Column]) -> None:
        super().__init__()
        self.document = document
        self.tag = tag
        self.view = view = ItemView(document, f"{tag}s", shown)
        for scroll_bar in (view.setVerticalScrollBarPolicy, view.setHorizontalScrollBarPolicy):
            scroll_bar(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add = button(f"Add {tag}", self._add, "plus", "link")
        self._delete = command_button(view.delete_action)
        self.problem = label(role="error", wrap=True)
        words = column(label(f"{tag.capitalize()}s", "heading"), label(TAG_HELP[tag], "small", wrap=True), gap=0)
        heading = row((words, 1), self._delete, self.add, gap=4)
        self.setLayout(column(card(column(heading, view, self.problem, gap=6), margin=10)))
        for signal in (view.items.rowsInserted, view.items.rowsRemoved, view.items.modelReset):
            signal.connect(self._fit)
        document.annotated.connect(self._explain)
        self._fit()
        self._explain()

    def _add(self) -> None:
        document = self.document
        folder = self.view.items.folder
        responses = [response.name for response in document.folder("responses").children]
        item = arranging.fresh(self.tag)
        first_gap = 0
        if self.tag == "objective":
            used = {objective["formula"] for objective in folder.children}
            formula = next((quoted(name) for name in responses if quoted(name) not in used), "")
            item = Item("objective", {"goal": "maximize"} | ({"formula": formula} if formula else {}))
            first_gap = 1
        elif self.tag == "limit":
            item = Item("limit", {"response": responses[-1]} if responses else {})
            first_gap = 1
        with document.change(f"Add {self.tag}"):
            added = arranging.put(document, [item], folder, len(folder.children))
            if self.tag == "response" and not responses and not (aims := document.folder("objectives")).children:
                document.insert(aims, 0, [Item("objective", {"goal": "maximize", "formula": quoted(added[0].name)})])
        self.view.select(added, first_gap, edit=True)

    def _fit(self) -> None:
        view = self.view
        count = self.view.items.rowCount()
        self._delete.setHidden(not count)
        view.setHidden(not count)
        rows = count * view.sizeHintForRow(0) if count else 0
        view.setFixedHeight(view.header().sizeHint().height() + rows + 4)

    def _explain(self) -> None:
        items = self.view.items.folder.children
        problems = [problem for item in items for problem in self.document.problems.get(item, ())]
        self.problem.setText("\n".join(f"{problem.cause} {problem.remedy}" for problem in problems))
        self.problem.setHidden(not problems)
