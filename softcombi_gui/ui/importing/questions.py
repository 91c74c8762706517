"""The questions about a sheet, each with its answers at hand."""

from collections.abc import Collection

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLabel, QLineEdit, QScrollArea

from softcombi_gui.sheets.importing.questions import Question
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.widgets import STRETCH, button, column, drop_down, holding, label, row

MOST_SHOWN = 8  # open questions at a time; more follow as these are answered


class QuestionRow(QFrame):
    """One question of an import, with a drop-down of its answers and, where it suits, a field to type one."""

    answered = Signal(str, str)  # the key, and the answer or ""

    def __init__(self, question: Question) -> None:
        super().__init__()
        self._key = question.key
        self._answer = ""
        self._icon = QLabel()
        self.text = label(wrap=True)
        self.choices = drop_down("Answer", 0)
        self.choices.setPlaceholderText("Choose…")
        for answer, meaning in question.choices.items():
            self.choices.addItem(meaning, answer)
        self._suggested = question.suggested
        self.likely = button("", self.take_suggested, role="link", tip="Give this answer")
        meaning = question.choices.get(question.suggested, question.suggested)
        self.likely.setText(f"Likely: {meaning[:60]}".replace("&", "&&"))
        self.typed = QLineEdit(placeholderText=f"or type {question.typed}")
        self.typed.setAccessibleName("Typed answer")
        answers = holding(row((self.choices, 1), (self.typed, 1)))
        self.setLayout(row(self._icon, (column(self.text, answers, row(self.likely, STRETCH), gap=6), 1), margin=8))
        answers.setVisible(bool(question.choices or question.typed))
        self.choices.setVisible(bool(question.choices))
        self.typed.setVisible(bool(question.typed))
        self.choices.activated.connect(self._choose)
        self.typed.editingFinished.connect(self._type)
        self.show_question(question)

    def show_question(self, question: Question | None) -> None:
        """Show the question as open or, given None, as answered."""
        if question:
            place = question.place.replace("cell", "Cell", 1) if question.place.startswith("cell ") else question.place
            prefix = f"{place}: " if place else ""
            self.text.setText(f"{prefix}{question.cause} {question.remedy}")
        self.likely.setVisible(bool(question and question.suggested))
        level = "warning" if question else "success"
        if level != self.property("notice"):
            theme.set_icon(self._icon, "question" if question else "success", level, 18)
            self.setProperty("notice", level)
            self.style().polish(self)

    def take_suggested(self) -> None:
        self.choices.setCurrentIndex(self.choices.findData(self._suggested))
        self._choose()

    def show_assumed(self) -> None:
        """Show the suggested answer as the one that holds until another is chosen."""
        self.choices.setCurrentIndex(self.choices.findData(self._suggested))
        self.likely.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter ends a typed answer, and must not go on to press Load.
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _choose(self) -> None:
        self.typed.clear()
        self._set_answer(self.choices.currentData())

    def _type(self) -> None:
        if self.typed.text().strip():
            self.choices.setCurrentIndex(-1)
        self._set_answer(self.typed.text().strip() or self.choices.currentData() or "")

    def _set_answer(self, answer: str) -> None:
        if answer != self._answer:
            self._answer = answer
            self.answered.emit(self._key, answer)


class QuestionList(QScrollArea):
    """The open questions of an import. An answered one stays, so that its answer can be changed."""

    answered = Signal(str, str)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.rows: dict[str, QuestionRow] = {}
        self._column = column(gap=6)
        content = holding(column(self._column, STRETCH, gap=0))
        content.setProperty("role", "scrolled")
        self.setWidget(content)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(6 * self.fontMetrics().height())
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_questions(self, questions: list[Question], answered: Collection[str], most: int = MOST_SHOWN) -> None:
        asked = {question.key: question for question in questions}
        self.forget([key for key in self.rows if key not in asked and key not in answered])
        for question in questions[:most]:
            if question.key not in self.rows:
                added = self.rows[question.key] = QuestionRow(question)
                added.answered.connect(self.answered)
                self._column.addWidget(added)
        for key, shown in self.rows.items():
            shown.show_question(asked.get(key))

    def forget(self, keys: Collection[str] | None = None) -> None:
        """Remove these questions, or all of them."""
        for key in [key for key in self.rows if keys is None or key in keys]:
            removed = self.rows.pop(key)
            removed.blockSignals(True)
            removed.hide()
            removed.deleteLater()
