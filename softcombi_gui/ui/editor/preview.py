"""Beside the editor: what is left to mend, or how large the design is, and some recipes that it allows."""

import re

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QWidget

from softcombi_gui.ui.editor.help_text import problem_prefix
from softcombi_gui.ui.editor.items import Item
from softcombi_gui.ui.editor.validation import SAMPLE_RECIPES, DesignValidator
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.widgets import STRETCH, card, column, holding, label, row, scrolling, tool_button
from softcombi_gui.wording import counted

MOST_LISTED = 30
LONGEST = 140


class DesignPreview(QWidget):
    """Shows what the validator found: the list of problems, the number of recipes, and some random ones."""

    problem_picked = Signal(object)  # the item that has it

    def __init__(self, validator: DesignValidator) -> None:
        super().__init__()
        self.validator = validator
        self._problem_items: list[Item] = []
        self._icon = label()
        self.status = label("Checking…", "heading")
        self.problems = _list("What to mend")
        self.recipes = [(label(wrap=True), label(role="small", wrap=True)) for _ in range(SAMPLE_RECIPES)]
        self._listed = holding(column(*(column(*lines, gap=0) for lines in self.recipes), STRETCH, gap=9))
        self.size_text = label(role="muted", wrap=True, tip="How many different recipes obey every bound and rule.")
        self.shuffle = tool_button("dice", "Show other recipes", validator.shuffle)
        self.problems.hide()
        heading = row(
            label("Random recipes", "heading", tip="They show what the design allows, and are not a proposal."), STRETCH
        )
        heading.addWidget(self.shuffle)
        self._layout = column(
            card(row(self._icon, (self.status, 1), gap=6), self.problems, margin=12),
            (card(column(heading, self.size_text, gap=0), scrolling(self._listed), margin=12), 3),
            gap=8,
        )
        self.setLayout(self._layout)
        self.problems.itemClicked.connect(self._pick)
        self.problems.itemActivated.connect(self._pick)
        validator.validated.connect(self._show_problems)
        validator.validated.connect(self._show_survey)
        validator.surveyed.connect(self._show_survey)

    def _show_problems(self) -> None:
        document = self.validator.document
        found = {
            f"{problem_prefix(item)}{problem.cause} {problem.remedy}": item
            for item, problems in document.problems.items()
            for problem in problems
        }
        # What a new design merely lacks so far is no mistake.
        unfinished = all(item is document.root for item in found.values())
        things = counted(len(found), "thing")
        if not found:
            text = "The design is sound"
            icon = ("success", "success")
        elif unfinished:
            text = f"{things} still to do"
            icon = ("list", "accent")
        else:
            text = f"{things} to mend"
            icon = ("error", "error")
        self.status.setText(text)
        theme.set_icon(self._icon, *icon, size=20)
        self._problem_items = list(found.values())
        self.problems.clear()
        self.problems.addItems(list(found)[:MOST_LISTED])
        self.problems.setVisible(bool(found))
        self._fit_problems()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_problems()

    def _fit_problems(self) -> None:
        """The problems take the room that they need, up to half of it."""
        self._layout.activate()
        self.problems.doItemsLayout()
        rows = (self.problems.visualItemRect(self.problems.item(row)) for row in range(self.problems.count()))
        self.problems.setFixedHeight(min(sum(rect.height() for rect in rows) + 2, self.height() // 2))

    def _show_survey(self) -> None:
        validator = self.validator
        if validator.result is None:
            return
        has_space = validator.result.space is not None
        if not has_space:
            self.size_text.setText("They appear once what varies and the rules are in order.")
        else:
            self.size_text.setText(f"The design allows {validator.size}." if validator.size else "Counting…")
        self.shuffle.setEnabled(has_space)
        recipes = (validator.recipes or [("", "Warming up…")]) if has_space else []
        for lines, texts in zip(self.recipes, recipes + [("", "")] * SAMPLE_RECIPES, strict=False):
            for line, text in zip(lines, texts, strict=True):
                line.setText(_breakable(text))
                line.setHidden(not text)

    def _pick(self, entry: QListWidgetItem) -> None:
        self.problem_picked.emit(self._problem_items[self.problems.row(entry)])


def _breakable(text: str) -> str:
    """A long formula may wrap after any amount, and is cut short in the end."""
    text = text if len(text) <= LONGEST else f"{text[:LONGEST]}…"
    return re.sub("(?<=[₀-₉])(?=[A-Z/])", "\u200b", text)


def _list(name: str) -> QListWidget:
    widget = QListWidget()
    widget.setAccessibleName(name)
    widget.setWordWrap(True)
    widget.setProperty("role", "plain")
    widget.setFrameShape(QFrame.Shape.NoFrame)
    widget.setTextElideMode(Qt.TextElideMode.ElideNone)
    widget.setResizeMode(QListWidget.ResizeMode.Adjust)
    widget.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    widget.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return widget
