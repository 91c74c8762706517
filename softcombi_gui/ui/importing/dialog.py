"""The preview of an import, in which the mapping is corrected and questions are answered."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import pandas as pd
from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QSplitter, QWidget

from softcombi_gui.sheets.formats.worksheet import HEADER_ROWS
from softcombi_gui.sheets.importing.plan import ImportPlan
from softcombi_gui.sheets.importing.planning import ALL
from softcombi_gui.sheets.importing.questions import ImportOptions
from softcombi_gui.ui.importing.mapping import MappingTable
from softcombi_gui.ui.importing.questions import QuestionList
from softcombi_gui.ui.kit.form_dialog import Prompt
from softcombi_gui.ui.kit.tables import FrameView
from softcombi_gui.ui.kit.widgets import STRETCH, column, holding, label, row
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.wording import counted

Planner: TypeAlias = Callable[[ImportOptions], ImportPlan]


@dataclass(frozen=True, eq=False)
class Preview:
    """A plan with all that is slow to show, made on a worker."""

    plan: ImportPlan
    changes: pd.DataFrame
    summary: str

    @classmethod
    def of(cls, planner: Planner, options: ImportOptions) -> "Preview":
        plan = planner(options)
        return cls(plan, plan.change_frame().rename(columns=str.capitalize), plan.summary)


class ImportDialog(Prompt):
    def __init__(self, session: Session, parent: QWidget, title: str, planner: Planner, preview: Preview) -> None:
        super().__init__(parent, title, "Nothing is stored until you load it, and Undo takes it all back.", "Load")
        self._session = session
        self._planner = planner
        self._options = ImportOptions()
        self._plan = preview.plan
        self.worksheet = QComboBox()
        self.worksheet.setAccessibleName("Worksheet")
        self.worksheet.addItem("All that fit", ())
        for name in preview.plan.worksheets:
            self.worksheet.addItem(name, (name,))
        self.header_row = QSpinBox(minimum=1, maximum=10 * HEADER_ROWS)
        self.header_row.setKeyboardTracking(False)
        self.header_row.setAccessibleName("Header row")
        self.mapping = MappingTable()
        self.questions = QuestionList()
        self.changes = FrameView()
        self.accept_all = QCheckBox("Take all questioned numbers as written")
        self.asked = label(role="strong")
        self.summary = label(role="strong", wrap=True)
        self.remarks = label(role="muted", wrap=True)
        self._asking = holding(column(row(self.asked, STRETCH, self.accept_all), self.questions, gap=6))
        self._right = column(self._asking, self.summary, (self.changes, 2), self.remarks, gap=6)
        self._arrange()
        self.worksheet.activated.connect(lambda: self._read_only(self.worksheet.currentData()))
        self.header_row.valueChanged.connect(lambda number: self._start_over(header_row=number))
        self.mapping.chosen.connect(self._map)
        self.questions.answered.connect(self._answer)
        self.accept_all.toggled.connect(lambda accept: self._replan(accept=accept))
        self._show(preview)
        next((asked.choices for asked in self.questions.rows.values()), self.agree).setFocus()

    def submit(self) -> None:
        campaign = self._session.campaign
        changes = self._plan.settled()
        assert campaign
        self.agree.setEnabled(False)
        self._session.change(lambda: campaign.apply(changes), self._loaded, self._refused)

    def _arrange(self) -> None:
        is_file = bool(self._plan.source)
        several = len(self._plan.worksheets) > 1
        which = holding(row(label("Worksheet"), (self.worksheet, 1)))
        place = holding(row((which, 100), label("Header row"), self.header_row, STRETCH))
        left = holding(column(place, label("Columns", "strong"), (self.mapping, 1), gap=6))
        halves = QSplitter(childrenCollapsible=False, handleWidth=14)
        halves.addWidget(left)
        halves.addWidget(holding(self._right))
        halves.setSizes([400, 680])
        self.body.addWidget(halves, 1)
        which.setVisible(several)
        place.setVisible(is_file)
        left.setVisible(is_file or any(not question.is_about_cell for question in self._plan.questions))
        wanted = QSize(720, 460) if left.isHidden() else QSize(1120, 660)
        self.resize(wanted.boundedTo(self.screen().availableSize() - QSize(40, 70)))

    def _read_only(self, worksheets: tuple[str, ...]) -> None:
        self.worksheet.setCurrentIndex(1 + self._plan.worksheets.index(worksheets[0]) if len(worksheets) == 1 else 0)
        self._start_over(worksheets=tuple(worksheets), header_row=None)

    def _start_over(self, **options: Any) -> None:
        """Another table has other cells, for which the answers so far do not hold."""
        self.questions.forget()
        self._replan(answers={}, columns={}, **options)

    def _map(self, place: int, name: str) -> None:
        first = self._plan.mapped[0]
        header = first.table.headers[place]
        key = f"column {first.prefix}{first.matches[place].letter}"
        columns = {other: target for other, target in self._options.columns.items() if not name or target != name}
        answers = {
            other: answer
            for other, answer in self._options.answers.items()
            if other != key and not (other.startswith("column ") and answer == name)
        }
        if header and first.table.headers.count(header) == 1:
            columns[header] = name  # which holds for every worksheet
        else:
            answers[key] = name
        self.questions.forget(set(self._options.answers) - set(answers))
        self._replan(columns=columns, answers=answers)

    def _answer(self, key: str, answer: str) -> None:
        if key == "worksheet":
            self._read_only(tuple(one.table.name for one in self._plan.mapped) if answer == ALL else (answer,))
        else:
            answers = {**self._options.answers, key: answer}
            self._replan(
                answers={key: answer for key, answer in answers.items() if answer or key.startswith("column ")}
            )

    def _replan(self, **options: Any) -> None:
        planner = self._planner
        wanted = replace(self._options, **options)
        self._options = wanted
        self.agree.setEnabled(False)
        self.notices.clear("failure")
        self._session.quick(lambda: Preview.of(planner, wanted), self._show, self.notices.failure)

    def _show(self, preview: Preview) -> None:
        plan = self._plan = preview.plan
        with QSignalBlocker(self.header_row):
            self.header_row.setValue(plan.mapped[0].table.header_row)
        self.mapping.show_plan(plan)
        self.questions.show_questions(plan.questions, self._options.answers)
        self.asked.setText(counted(len(plan.questions), "question") if plan.questions else "All answered")
        self.accept_all.setVisible(self._options.accept or sum(question.is_doubt for question in plan.questions) > 1)
        self._asking.setVisible(bool(self.questions.rows) or self._options.accept)
        self._right.setStretch(0, min(3, len(self.questions.rows)))
        self.summary.setText(preview.summary if plan.changes or not plan.questions else "Changes")
        self.changes.set_frame(preview.changes)
        self.remarks.setText("\n".join(plan.remarks[:6]))
        self.remarks.setVisible(bool(plan.remarks))
        self.agree.setEnabled(bool(plan.changes) and not plan.questions)

    def _loaded(self, summary: str) -> None:
        self._session.say(summary)
        self.accept()

    def _refused(self, error: Exception) -> None:
        """The campaign may have moved on, so the preview is made again."""
        self._replan()
        self.notices.failure(error)
