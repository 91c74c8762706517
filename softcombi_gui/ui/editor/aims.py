"""The page of what is measured and what is wanted: responses, objectives, limits and covariates."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from softcombi_gui.design.formula import quoted
from softcombi_gui.design.tree import COST
from softcombi_gui.ui.editor import arranging, columns
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.entry import has_prices
from softcombi_gui.ui.editor.help_text import TAG_HELP
from softcombi_gui.ui.editor.items import Item
from softcombi_gui.ui.editor.view import DesignItemView, action_button
from softcombi_gui.ui.kit.widgets import STRETCH, button, card, column, holding, label, row, scrolling

_TABLES = {
    "response": (*columns.RESPONSES, *columns.GRADES_AND_CURVES),
    "objective": columns.OBJECTIVES,
    "limit": columns.LIMITS,
    "covariate": columns.COVARIATES,
}


class AimsPage(QWidget):
    """A table each for the responses, objectives, limits and covariates."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.tables = {tag: ItemTable(document, tag, shown) for tag, shown in _TABLES.items()}
        self.area = scrolling(holding(column(*self.tables.values(), STRETCH, gap=8)))
        self.setLayout(column(self.area))
        self.setContentsMargins(0, 8, 0, 0)


class ItemTable(QWidget):
    """A card that lists the items with one tag, with buttons to add and delete. It is as tall as its rows."""

    def __init__(self, document: Document, tag: str, shown: Sequence[columns.ItemColumn]) -> None:
        super().__init__()
        self.document = document
        self.tag = tag
        self.view = view = DesignItemView(document, f"{tag}s", shown)
        view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add = button(f"Add {tag}", self._add, "plus", "link")
        self._delete = action_button(view.delete_action)
        self.problem = label(role="error", wrap=True)
        titles = column(label(f"{tag.capitalize()}s", "heading"), label(TAG_HELP[tag], "small", wrap=True), gap=0)
        heading = row((titles, 1), self._delete, self.add, gap=4)
        if tag == "response":
            self.switch = button(
                "", lambda: self._show_grades_and_curves(view.isColumnHidden(len(shown) - 1)), role="link"
            )
            heading.insertWidget(2, self.switch)
            self._show_grades_and_curves(False)
        self.setLayout(column(card(column(heading, view, self.problem, gap=6), margin=10)))
        for signal in (view.items.rowsInserted, view.items.rowsRemoved, view.items.modelReset):
            signal.connect(self._fit_height)
        document.annotated.connect(self._show_problems)
        self._fit_height()
        self._show_problems()

    def _show_grades_and_curves(self, shown: bool) -> None:
        """Few need these columns, so they are hidden until asked for. All columns together would not fit."""
        first = len(columns.RESPONSES)
        for section in range(1, first + len(columns.GRADES_AND_CURVES)):
            self.view.setColumnHidden(section, (section >= first) != shown)
        self.switch.setText("Units and bounds" if shown else "Grades and curves")

    def _add(self) -> None:
        document = self.document
        folder = self.view.items.folder
        responses = [response.name for response in document.folder("responses").children]
        item = arranging.new_item(self.tag)
        first_blank_column = 0
        if self.tag == "objective":
            used = {objective["formula"] for objective in folder.children}
            formula = next((quoted(name) for name in responses if quoted(name) not in used), "")
            item = Item("objective", {"goal": "maximize"} | ({"formula": formula} if formula else {}))
            if not formula and has_prices(document.root) and COST not in used:
                item = Item("objective", {"goal": "minimize", "formula": COST})
            first_blank_column = 1
        elif self.tag == "limit":
            item = Item("limit", {"response": responses[-1]} if responses else {})
            first_blank_column = 1
        with document.change(f"Add {self.tag}"):
            added = arranging.insert_copies(document, [item], folder, len(folder.children))
            aims = document.folder("objectives")
            if self.tag == "response" and not responses and not aims.children:  # the first response is maximised
                document.insert(aims, 0, [Item("objective", {"goal": "maximize", "formula": quoted(added[0].name)})])
        self.view.select(added, first_blank_column, edit=True)

    def _fit_height(self) -> None:
        view = self.view
        count = self.view.items.rowCount()
        self._delete.setHidden(not count)
        view.setHidden(not count)
        rows = count * view.sizeHintForRow(0) if count else 0
        view.setFixedHeight(view.header().sizeHint().height() + rows + 4)

    def _show_problems(self) -> None:
        items = self.view.items.folder.children
        problems = [problem for item in items for problem in self.document.problems.get(item, ())]
        self.problem.setText("\n".join(f"{problem.cause} {problem.remedy}" for problem in problems))
        self.problem.setHidden(not problems)
