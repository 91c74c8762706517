"""The preview of an import, in which the mapping is corrected and questions are answered."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd
from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QSplitter, QWidget

from softcombi_gui.sheets.formats.worksheet import HEADER_ROWS
from softcombi_gui.sheets.importing.options import ImportOptions
from softcombi_gui.sheets.importing.plan import ImportPlan
from softcombi_gui.sheets.importing.questions import ALL
from softcombi_gui.ui.importing.mapping import MappingTable
from softcombi_gui.ui.importing.questions import QuestionList
from softcombi_gui.ui.kit.form_dialog import FormDialog
from softcombi_gui.ui.kit.tables import FrameView
from softcombi_gui.ui.kit.widgets import STRETCH, column, holding, label, row
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.wording import counted

Planner: TypeAlias = Callable[[ImportOptions], ImportPlan]


@dataclass(frozen=True, eq=False)
class ImportPreview:
    """An import plan, with its table of changes and its summary. Those are slow, so it is made on a worker."""

    plan: ImportPlan
    changes: pd.DataFrame
    summary: str

    @classmethod
    def of(cls, planner: Planner, options: ImportOptions) -> "ImportPreview":
        plan = planner(options)
        return cls(plan, plan.change_frame().rename(columns=str.capitalize), plan.summary)


class ImportDialog(FormDialog):
    """Shows what an import would change. Each correction or answer calls `planner` again; Load stores the plan."""

    def __init__(self, session: Session, parent: QWidget, title: str, planner: Planner, preview: ImportPreview) -> None:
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
        self._questions_pane = holding(column(row(self.asked, STRETCH, self.accept_all), self.questions, gap=6))
        self._right = column(self._questions_pane, self.summary, (self.changes, 2), self.remarks, gap=6)
        self._lay_out()
        self.worksheet.activated.connect(lambda: self._choose_worksheets(self.worksheet.currentData()))
        self.header_row.valueChanged.connect(lambda number: self._start_over(header_row=number))
        self.mapping.chosen.connect(self._map_column)
        self.mapping.added.connect(self._add_column)
        self.questions.answered.connect(self._answer)
        self.accept_all.toggled.connect(lambda accept: self._replan(accept=accept))
        self._show(preview)
        first_question = next(iter(self.questions.rows.values()), None)
        (first_question.choices if first_question else self.submit_button).setFocus()

    def submit(self) -> None:
        campaign = self._session.campaign
        changes = self._plan.settled()
        assert campaign
        self.submit_button.setEnabled(False)
        self._session.change(lambda: campaign.apply(changes), self._loaded, self._load_failed)

    def _lay_out(self) -> None:
        is_file = bool(self._plan.source)
        several = len(self._plan.worksheets) > 1
        worksheet_row = holding(row(label("Worksheet"), (self.worksheet, 1)))
        source_row = holding(row((worksheet_row, 100), label("Header row"), self.header_row, STRETCH))
        left = holding(column(source_row, label("Columns", "strong"), (self.mapping, 1), gap=6))
        splitter = QSplitter(childrenCollapsible=False, handleWidth=14)
        splitter.addWidget(left)
        splitter.addWidget(holding(self._right))
        splitter.setSizes([400, 680])
        self.body.addWidget(splitter, 1)
        worksheet_row.setVisible(several)
        source_row.setVisible(is_file)
        left.setVisible(is_file or any(not question.is_about_cell for question in self._plan.questions))
        wanted = QSize(720, 460) if left.isHidden() else QSize(1120, 660)
        self.resize(wanted.boundedTo(self.screen().availableSize() - QSize(40, 70)))

    def _choose_worksheets(self, worksheets: tuple[str, ...]) -> None:
        self.worksheet.setCurrentIndex(1 + self._plan.worksheets.index(worksheets[0]) if len(worksheets) == 1 else 0)
        self._start_over(worksheets=tuple(worksheets), header_row=None)

    def _start_over(self, **options: Any) -> None:
        """Another table has other cells, for which the answers so far do not hold."""
        self.questions.forget()
        self._replan(answers={}, columns={}, add={}, **options)

    def _map_column(self, position: int, name: str) -> None:
        """Read the sheet's column at this position as `name`, which no other column then gets. "" skips it."""
        first = self._plan.mapped[0]
        header = first.table.headers[position]
        key = f"column {first.prefix}{first.matches[position].letter}"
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
        add = {label: role for label, role in self._options.add.items() if first.table.column_named(label) != position}
        self._replan(columns=columns, answers=answers, add=add)

    def _add_column(self, position: int, role: str) -> None:
        first = self._plan.mapped[0]
        match = first.matches[position]
        label = match.header if match.header and first.table.headers.count(match.header) == 1 else match.letter
        columns = {other: target for other, target in self._options.columns.items() if other != label}
        key = f"column {first.prefix}{match.letter}"
        self.questions.forget([key])
        answers = {other: answer for other, answer in self._options.answers.items() if other != key}
        self._replan(columns=columns, answers=answers, add={**self._options.add, label: role})

    def _answer(self, key: str, answer: str) -> None:
        if key == "worksheet":
            self._choose_worksheets(tuple(one.table.name for one in self._plan.mapped) if answer == ALL else (answer,))
        else:
            answers = {**self._options.answers, key: answer}
            self._replan(
                answers={key: answer for key, answer in answers.items() if answer or key.startswith("column ")}
            )

    def _replan(self, **options: Any) -> None:
        planner = self._planner
        wanted = self._options.model_copy(update=options)
        self._options = wanted
        self.submit_button.setEnabled(False)
        self.notices.clear("failure")
        self._session.quick(lambda: ImportPreview.of(planner, wanted), self._show, self.notices.failure)

    def _show(self, preview: ImportPreview) -> None:
        plan = self._plan = preview.plan
        with QSignalBlocker(self.header_row):
            self.header_row.setValue(plan.mapped[0].table.header_row)
        self.mapping.show_plan(plan)
        self.questions.show_questions(plan.questions, self._options.answers)
        self.asked.setText(counted(len(plan.questions), "question") if plan.questions else "All answered")
        self.accept_all.setVisible(self._options.accept or sum(question.is_doubt for question in plan.questions) > 1)
        self._questions_pane.setVisible(bool(self.questions.rows) or self._options.accept)
        self._right.setStretch(0, min(3, len(self.questions.rows)))
        self.summary.setText(preview.summary if plan.changes or not plan.questions else "Changes")
        self.changes.set_frame(preview.changes)
        has_unread = any(match.is_free and match.header for match in plan.mapped[0].matches)
        offer = ["To add a column to the design, choose that under Read as."] if has_unread and plan.source else []
        self.remarks.setText("\n".join([*plan.remarks[:6], *offer]))
        self.remarks.setVisible(bool(self.remarks.text()))
        self.submit_button.setEnabled(bool(plan.changes) and not plan.questions)

    def _loaded(self, summary: str) -> None:
        self._session.say(summary)
        self.accept()

    def _load_failed(self, error: Exception) -> None:
        """The campaign may have moved on, so the preview is made again."""
        self._replan()
        self.notices.failure(error)
