"""The dialog that confirms a change to a campaign's design: its consequences, and the questions that it raises."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QLineEdit, QWidget

from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.tree import Design
from softcombi_gui.numerals import with_point
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import MARGIN, STRETCH, button, card, column, holding, label, row, scrolling, tooltip
from softcombi_gui.ui.runtime.session import Session

if TYPE_CHECKING:
    from softcombi_gui.campaign.revision.planning import Revision, RevisionQuestion

_RENAME_TIP = "Untick it if this is something else: the results of the old one are then kept under the old name."


class RevisionDialog(QDialog):
    """Plans the revision on a worker, asks its questions, and applies it. It is accepted once that is stored."""

    def __init__(self, session: Session, design: Design, renames: dict[str, str], parent: QWidget) -> None:
        super().__init__(parent)
        assert session.campaign
        self.session = session
        self.campaign = session.campaign
        self.design = design
        self.renames = renames
        self.setWindowTitle("Apply changes")
        self.same = {old: self._rename_box(old, new) for old, new in renames.items()}
        self.answers: dict[RevisionQuestion, AnswerField] = {}
        self.remarks = label("Working out what changes…", wrap=True)
        self.notices = Notices()
        self._questions = column(gap=8)
        self._questions_card = card(self._questions, title="About the experiments so far")
        self._questions_card.hide()
        self.apply_button = button("Apply changes", self._apply, role="primary")
        self.apply_button.setDefault(True)
        self.apply_button.setEnabled(False)
        cards = [self._questions_card, card(self.remarks, title="What changes")]
        if renames:
            cards.insert(0, card(*self.same.values(), title="New names"))
        promise = label("Every result is kept and still used. New proposals will obey the new design.", "muted", True)
        buttons = row(STRETCH, button("Keep editing", self.reject), self.apply_button)
        body = scrolling(holding(column(*cards, STRETCH)))
        self.setLayout(column(promise, (body, 1), self.notices, buttons, margin=MARGIN))
        self.resize(640, 620 if renames else 480)
        self._plan()

    def _rename_box(self, old: str, new: str) -> QCheckBox:
        shown = old if old in self.campaign.design.members else old.split(":", 1)[-1]  # an option, without its choice
        box = QCheckBox(f"'{new}' is '{shown}' under a new name".replace("&", "&&"))
        box.setToolTip(tooltip(_RENAME_TIP))
        box.setChecked(True)
        box.toggled.connect(self._plan)
        return box

    def _renames(self) -> dict[str, str]:
        kept = {old: new for old, new in self.renames.items() if self.same[old].isChecked()}
        # The options of a choice that is not the same are not the same either.
        unrelated_prefixes = tuple(f"{old}:" for old in self.renames if old not in kept)
        return {old: new for old, new in kept.items() if not old.startswith(unrelated_prefixes)}

    def _plan(self) -> None:
        self.apply_button.setEnabled(False)
        work = partial(self.campaign.plan_revision, self.design, renames=self._renames())
        self.session.quick(work, self._planned, self._failed)

    def _planned(self, revision: "Revision") -> None:
        before = self.answers
        self.answers = {}
        for question in revision.questions:
            self.answers[question] = before.pop(question) if question in before else AnswerField(question, self.design)
            self._questions.addWidget(self.answers[question])
        for unwanted in before.values():
            unwanted.deleteLater()
        self._questions_card.setVisible(bool(self.answers))
        self.remarks.setText("\n".join(f"•  {remark}" for remark in revision.remarks) or "Only the order of things.")
        self.notices.clear()
        self.apply_button.setEnabled(True)

    def _apply(self) -> None:
        given: dict[str, dict[str, Any]] = {"value": {}, "conversion": {}}
        for question, answer in self.answers.items():
            if not answer.given:
                self.notices.error("unanswered", f"This needs an answer first: {question.text}")
                answer.setFocus()
                return
            given[question.kind][question.name] = answer.value
        self.setEnabled(False)
        arguments = {"renames": self._renames(), "values": given["value"], "conversions": given["conversion"]}
        self.session.change(partial(self.campaign.revise, self.design, **arguments), self._applied, self._failed)

    def reject(self) -> None:
        if self.isEnabled():  # not while the change is being stored
            super().reject()

    def _applied(self, _: "Revision") -> None:
        self.accept()

    def _failed(self, error: Exception) -> None:
        self.setEnabled(True)
        self.notices.clear()
        self.notices.failure(error)


class AnswerField(QWidget):
    """A question, with a field that fits it. Nothing is filled in beforehand: a wrong guess would spoil the data."""

    def __init__(self, question: "RevisionQuestion", design: Design) -> None:
        super().__init__()
        member = design.members.get(question.name)
        self.converts = question.kind == "conversion"
        self.field = QComboBox() if isinstance(member, Choice) else QLineEdit()
        if isinstance(self.field, QComboBox) and isinstance(member, Choice):
            self.field.setPlaceholderText("choose…")
            self.field.addItems(member.option_names)
        elif isinstance(self.field, QLineEdit):
            self.field.setPlaceholderText("such as x + 273.15" if self.converts else "a number")
        self.field.setAccessibleName(question.text)
        self.field.setMinimumWidth(200)
        is_response = question.name in design.response_names
        none = "It is another measurement" if is_response else "There was none"
        self.none = QCheckBox("Keep the numbers as they are" if self.converts else none)
        self.none.toggled.connect(self.field.setDisabled)
        self.setLayout(column(label(question.text, wrap=True), row(self.field, self.none, STRETCH), gap=4))
        self.field.setHidden(is_response and not self.converts)
        self.setFocusProxy(self.none if self.field.isHidden() else self.field)

    @property
    def given(self) -> bool:
        return self.none.isChecked() or bool(self.value)

    @property
    def value(self) -> str | None:
        if self.none.isChecked():
            return "x" if self.converts else None
        return self.field.currentText() if isinstance(self.field, QComboBox) else with_point(self.field.text().strip())
