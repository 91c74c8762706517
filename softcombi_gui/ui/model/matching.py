"""The dialog in which the names of a related source are matched to the design's."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QAbstractItemModel, QSize, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from softcombi_gui.related.matching import REVERSED, can_be, label_key, labels_of, words_of
from softcombi_gui.related.plan import RelatedPlan
from softcombi_gui.ui.importing.questions import QuestionList
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.form_dialog import FormDialog
from softcombi_gui.ui.kit.tables import Index
from softcombi_gui.ui.kit.widgets import label, row, tooltip
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.wording import counted, with_unit

OURS = 1
MOST_LABELS = 300  # that are listed of one column
_PURPOSE = "Check what each of its names is called here. Its rows teach the model, and never count as your results."


class MatchRow(NamedTuple):
    """One of the source's columns, or a label in one."""

    key: str  # as in `match`
    title: str
    column: str
    is_label: bool = False


class MatchTable(QTableWidget):
    """A row for each of the source's names. A click on its match drops down the others."""

    chosen = Signal(str, str)  # their name and ours, as in `match`

    def __init__(self, plan: RelatedPlan) -> None:
        super().__init__(0, 3)
        self.plan = plan
        self.rows: list[MatchRow] = []
        self.setHorizontalHeaderLabels(["In the source", "In this design", ""])
        self.setAccessibleName("Matches")
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setItemDelegateForColumn(OURS, _MatchDelegate(self))
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        self.verticalHeader().hide()
        self.cellClicked.connect(lambda at, _: self.choose(at))
        self.cellActivated.connect(lambda at, _: self.choose(at))

    def choose(self, at: int) -> None:
        """Drop down what this row can be matched to."""
        if self.state() != QTableWidget.State.EditingState:
            self.setCurrentCell(at, OURS)
            self.edit(self.currentIndex())
        if isinstance(editor := self.indexWidget(self.currentIndex()), QComboBox):
            editor.showPopup()

    def targets(self, one: MatchRow) -> dict[str, str]:
        """What a row can be matched to, each with its title."""
        design = self.plan.design
        column = self.plan.table.columns[one.column]
        if one.is_label:
            words = words_of(design, self.plan.matching.columns[one.column], column)
            return {"": "none of these"} | {word: word for word in words}
        names = [name for name in [*design.response_names, *design.columns] if can_be(column, design, name)]
        reversals = {REVERSED + name: f"{name}, reversed" for name in names if name in design.response_names}
        return {"": "left out"} | {name: name for name in names} | reversals

    def show_plan(self, plan: RelatedPlan, guessed: set[str]) -> None:
        """`guessed` are the keys of the matches that nobody has confirmed."""
        self.plan = plan
        self.rows = list(_rows(plan))
        made = plan.matching.as_match()
        self.setRowCount(len(self.rows))
        for at, one in enumerate(self.rows):
            ours = made.get(one.key, "")
            is_reversed = not one.is_label and one.column in plan.matching.reversed
            title = f"{ours.removeprefix(REVERSED)}, reversed" if is_reversed else ours
            unmatched = "none of these" if one.is_label else "left out"
            texts = one.title, title or unmatched, "a guess: check it" * (one.key in guessed and bool(ours))
            for place, item in enumerate(map(QTableWidgetItem, texts)):
                item.setToolTip(tooltip(item.text().strip()))
                if place == OURS:
                    item.setData(Qt.ItemDataRole.UserRole, ours)
                    item.setIcon(theme.icon("menu-down", "muted", 16))
                else:
                    item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
                if place > OURS or not ours:
                    item.setForeground(QColor(theme.colours().warning if ours else theme.colours().muted))
                self.setItem(at, place, item)


def _rows(plan: RelatedPlan) -> Iterator[MatchRow]:
    """Results come first and asides last. Under a choice stand the labels that are not simply their namesakes."""
    matching = plan.matching
    order = ("result", "factor", "aside")
    for column in sorted(plan.table.columns.values(), key=lambda one: order.index(one.kind)):
        yield MatchRow(column.name, with_unit(column.name, column.unit), column.name)
        for name in labels_of(column)[0][:MOST_LABELS] if column.name in matching.labels else ():
            key = label_key(column.name, name)
            if matching.labels[column.name].get(name) != name or key in plan.table.match:
                yield MatchRow(key, f"      {name}", column.name, is_label=True)


class _MatchDelegate(QStyledItemDelegate):
    def __init__(self, table: MatchTable) -> None:
        super().__init__(table)
        self._table = table

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QComboBox(parent, maxVisibleItems=20)
        for target, title in self._table.targets(self._table.rows[index.row()]).items():
            editor.addItem(title, target)
        editor.activated.connect(self._commit)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        editor.setCurrentIndex(editor.findData(index.data(Qt.ItemDataRole.UserRole)))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        """Only a pick counts, and `_commit` tells of that."""

    def _commit(self) -> None:
        editor = self.sender()
        assert isinstance(editor, QComboBox)
        chosen = self._table.rows[self._table.currentRow()].key, editor.currentData()
        self.closeEditor.emit(editor)
        self._table.chosen.emit(*chosen)


class MatchDialog(FormDialog):
    """Adds a source, with its likely matches made, or changes the matches of one that the campaign has.

    `read` makes the plan of a new source afresh from the answers to its questions.
    """

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        plan: RelatedPlan,
        read: Callable[[dict[str, str]], RelatedPlan] | None = None,
    ) -> None:
        super().__init__(parent, f"Learn from {plan.table.origin}", _PURPOSE, "Learn from it" if read else "Apply")
        self._session = session
        self._read = read
        self._answers: dict[str, str] = {}
        self._guessed = set(plan.table.match) if read else set()
        self.plan = plan
        self.name = QLineEdit(plan.name, readOnly=read is None)
        self.name.setAccessibleName("Name")
        self.table = MatchTable(plan)
        self.questions = QuestionList()
        self.summary = label(role="strong")
        self.remarks = label(role="muted", wrap=True)
        self.body.addLayout(row(label("Call it"), (self.name, 1)))
        self.body.addWidget(self.table, 1)
        for part in (self.questions, self.summary, self.remarks):
            self.body.addWidget(part)
        self.resize(QSize(720, 620).boundedTo(self.screen().availableSize() - QSize(40, 70)))
        self.table.chosen.connect(self._match)
        self.questions.answered.connect(self._answer)
        self._show(plan)

    def submit(self) -> None:
        campaign = self._session.campaign
        assert campaign
        plan = replace(self.plan, name=self.name.text())
        replaces = self._read is None
        self.wait_for(
            self._session.change(lambda: campaign.add_related(plan, replaces), self._stored, self.notices.failure)
        )

    def _stored(self, summary: str) -> None:
        self._session.say(summary)
        self.accept()

    def _match(self, theirs: str, ours: str) -> None:
        self._guessed.discard(theirs)
        self._show(self.plan.matched({theirs: ours}))

    def _answer(self, key: str, answer: str) -> None:
        read = self._read
        assert read
        answers = self._answers = self._answers | {key: answer}
        self.submit_button.setEnabled(False)
        self._session.quick(lambda: read(answers), self._reread, self.notices.failure)

    def _reread(self, plan: RelatedPlan) -> None:
        """What the user has matched stays, as far as the table still has those names."""
        chosen = {theirs: ours for theirs, ours in self.plan.table.match.items() if theirs not in self._guessed}
        self._show(replace(plan, table=replace(plan.table, match={**plan.table.match, **chosen})).matched({}))

    def _show(self, plan: RelatedPlan) -> None:
        self.plan = plan
        self.table.show_plan(plan, self._guessed)
        self.questions.show_questions(plan.questions, self._answers)
        self.questions.setVisible(bool(self.questions.rows))
        problem = plan.problem
        self.notices.warning("failure", f"{problem.cause} {problem.remedy}" if problem else "")
        self.summary.setText(f"{counted(plan.rows, 'row')} to learn from" if plan.rows else "")
        self.remarks.setText("\n".join(plan.remarks[:6]))
        self.submit_button.setEnabled(not problem and not plan.questions)
