"""The screen on which a spreadsheet becomes a campaign: the suggestion beside the data, and the aim."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import QSpinBox, QSplitter, QWidget

from softcombi_gui.campaign.api import Campaign
from softcombi_gui.campaign.from_sheet import CampaignSuggestion, suggest_campaign
from softcombi_gui.numerals import parse_numbers
from softcombi_gui.sheets.formats.worksheet import HEADER_ROWS, Sheet
from softcombi_gui.sheets.suggesting.options import SheetOptions
from softcombi_gui.sheets.suggesting.suggestion import SuggestedColumn
from softcombi_gui.ui.importing.questions import QuestionList
from softcombi_gui.ui.importing.roles import RoleTable
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.form_dialog import FormDialog
from softcombi_gui.ui.kit.tables import FrameView
from softcombi_gui.ui.kit.widgets import STRETCH, column, drop_down, holding, label, row
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.wording import counted

ROWS_SHOWN = 500
MOST_QUESTIONS = 50  # an assumed answer does not make room for the next, as a given one does
FIRST_OPTIONS = SheetOptions(accept=True)  # every question is shown with its likely answer already given
_PURPOSE = "Check what each column is, and choose the aim. All of it can be changed later, on the Design page."


class FromSheetDialog(FormDialog):
    """Each correction makes the suggestion again. `on_started` gets the new campaign."""

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        path: Path,
        sheet: Sheet,
        found: CampaignSuggestion,
        on_started: Callable[[Campaign], None],
    ) -> None:
        super().__init__(parent, f"New campaign from {path.name}", _PURPOSE, "Start campaign")
        self._session = session
        self._path = path
        self._sheet = sheet
        self._found = found
        self._on_started = on_started
        self._options = FIRST_OPTIONS
        self._shown_table: object = None
        self.goal = drop_down("Goal")
        self.goal.addItem("Maximise", "maximize")
        self.goal.addItem("Minimise", "minimize")
        self.aim = drop_down("Result", 22)
        self.worksheet = drop_down("Worksheet", 16)
        self.worksheet.addItem("As suggested", ())
        for name in found.worksheets:
            self.worksheet.addItem(name, (name,))
        self.header_row = QSpinBox(minimum=1, maximum=10 * HEADER_ROWS)
        self.header_row.setKeyboardTracking(False)
        self.header_row.setAccessibleName("Header row")
        self.roles = RoleTable()
        self.cells = FrameView()
        self.cells.setAccessibleName("The sheet")
        self.cells.setSortingEnabled(False)
        self.cells.setSelectionBehavior(FrameView.SelectionBehavior.SelectColumns)
        self.questions = QuestionList()
        self.summary = label(role="strong", wrap=True)
        self.remarks = label(role="muted", wrap=True)
        self._lay_out()
        self.goal.activated.connect(self._choose_aim)
        self.aim.activated.connect(self._choose_aim)
        self.worksheet.activated.connect(lambda: self._start_over(worksheets=self.worksheet.currentData()))
        self.header_row.valueChanged.connect(
            lambda number: self._start_over(worksheets=self._options.worksheets, header_row=number)
        )
        self.roles.role_chosen.connect(self._choose_role)
        self.roles.range_typed.connect(self._type_range)
        self.roles.currentCellChanged.connect(lambda at, *_: self.cells.selectColumn(at))
        self.questions.answered.connect(self._answer)
        self._show(found)
        self.submit_button.setFocus()

    def submit(self) -> None:
        design, changes = self._found.settled()
        name = f"{self._path.stem}.softcombi"
        if path := dialogs.save_path(self, "Start the campaign", name, dialogs.CAMPAIGNS, replace=False):
            task = self._session.read(
                lambda: Campaign.create_with(path, design, changes), self._started, self.notices.failure
            )
            self.wait_for(task)

    def _started(self, campaign: Campaign) -> None:
        self.accept()
        self._on_started(campaign)

    def _lay_out(self) -> None:
        worksheet = holding(row(label("Worksheet"), self.worksheet))
        left = column(row(label("Aim", "strong"), self.goal, (self.aim, 1)), (self.roles, 1), gap=8)
        source = row(label("The sheet", "strong"), STRETCH, worksheet, label("Header row"), self.header_row)
        self._right = column(source, (self.cells, 3), self.questions, self.summary, self.remarks, gap=8)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=14)
        splitter.addWidget(holding(left))
        splitter.addWidget(holding(self._right))
        splitter.setSizes([560, 600])
        self.body.addWidget(splitter, 1)
        worksheet.setVisible(len(self._found.worksheets) > 1)
        self.resize(QSize(1200, 680).boundedTo(self.screen().availableSize() - QSize(40, 70)))

    def _choose_aim(self) -> None:
        aims: dict[str, Any] = {"maximize": (), "minimize": ()}
        self._suggest(**aims | {self.goal.currentData(): self.aim.currentData() or ()})

    def _choose_role(self, chosen: SuggestedColumn, role: str) -> None:
        options = self._options
        # The other roles stay as they are shown, or correcting one column could change the guess for another.
        shown = {one.label: one.role for one in self._found.suggestion.columns if one.role == "response"}
        aims = {goal: () for goal in ("maximize", "minimize") if getattr(options, goal) == chosen.label}
        ranges = {name: ends for name, ends in options.ranges.items() if name != chosen.name}
        self._suggest(roles={**shown, **options.roles, chosen.label: role}, ranges=ranges, **aims)

    def _type_range(self, chosen: SuggestedColumn, text: str) -> None:
        ranges = {**self._options.ranges, chosen.name: parse_numbers(text)}
        self._suggest(ranges={name: ends for name, ends in ranges.items() if ends})

    def _answer(self, key: str, answer: str) -> None:
        answers = {**self._options.answers, key: answer}
        self._suggest(answers={key: answer for key, answer in answers.items() if answer})

    def _start_over(self, **options: Any) -> None:
        """Another table has other columns, for which the corrections so far do not hold."""
        self.questions.forget()
        self._options = FIRST_OPTIONS
        self._suggest(**options)

    def _suggest(self, **options: Any) -> None:
        path = self._path
        sheet = self._sheet
        wanted = self._options = self._options.model_copy(update=options)
        self.submit_button.setEnabled(False)
        self._session.quick(lambda: suggest_campaign(path, wanted, sheet), self._show, self.notices.failure)

    def _show(self, found: CampaignSuggestion) -> None:
        self._found = found
        self.notices.error("failure", f"{found.problem.cause} {found.problem.remedy}" if found.problem else "")
        self.roles.show_suggestion(found)
        self._show_cells()
        self._show_aim()
        self.questions.show_questions([*found.questions, *found.assumed], self._options.answers, MOST_QUESTIONS)
        for question in found.assumed:
            if question.key in self.questions.rows:
                self.questions.rows[question.key].show_assumed()
        self.questions.setVisible(bool(self.questions.rows))
        self._right.setStretch(2, min(3, len(self.questions.rows)))
        assumed = f", with {counted(len(found.assumed), 'likely answer')} assumed" if found.assumed else ""
        self.summary.setText(found.plan.summary + assumed if found.plan and not found.questions else "")
        self.remarks.setText("\n".join(found.remarks[:4]))
        self.remarks.setVisible(bool(found.remarks))
        self.submit_button.setEnabled(bool(found.plan) and not found.questions)

    def _show_cells(self) -> None:
        suggestion = self._found.suggestion
        table = suggestion.table
        with QSignalBlocker(self.header_row):
            self.header_row.setValue(table.header_row)
        if self._shown_table != (shown := (table.name, table.header_row, len(table))):
            self._shown_table = shown
            top = table.only(slice(ROWS_SHOWN))
            columns = [np.array(top.texts(one.column), object) for one in suggestion.columns]
            self.cells.table.set_columns([one.header for one in suggestion.columns], columns, [False] * len(columns))
            self.cells.fit_columns()

    def _show_aim(self) -> None:
        design = self._found.design
        responses = [one for one in self._found.suggestion.columns if one.role == "response"]
        self.aim.clear()
        for response in responses:
            self.aim.addItem(response.name, response.label)
        if design:
            objective = design.objectives[0]
            self.goal.setCurrentIndex(self.goal.findData(objective.goal))
            self.aim.setCurrentIndex([one.name for one in responses].index(objective.parsed.bare_name))
