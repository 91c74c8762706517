"""Working on single rows of a proposal: keeping, replacing and editing them."""

from PySide6.QtWidgets import QWidget

from softcombi_gui.campaign.proposing import Draft
from softcombi_gui.ui.experiments.recipe_form import RecipeForm
from softcombi_gui.ui.kit.form_dialog import FormDialog
from softcombi_gui.ui.kit.tables import FrameView
from softcombi_gui.ui.kit.widgets import STRETCH, button, label, row, scrolling
from softcombi_gui.ui.optimise.controller import OptimiseController


class RowActions(QWidget):
    """One line under the proposal: a hint, or the buttons for the rows that are selected."""

    def __init__(self, controller: OptimiseController, table: FrameView) -> None:
        super().__init__()
        self._controller = controller
        self._table = table
        self._hint = label("Select a row to keep, replace or edit it.", "small")
        self.keep = button("Keep", self._keep, "pin", "link", "It stays when you propose again.")
        self.replace = button("Replace", self._replace, "refresh", "link", "Have another recipe in its place.")
        self.edit = button("Edit…", self._edit, "pencil", "link", "Change it, and see its new prediction.")
        self.setLayout(row(self._hint, self.keep, self.replace, self.edit, STRETCH, gap=16))
        self.setFixedHeight(self.keep.sizeHint().height())
        table.selectionModel().selectionChanged.connect(self.refresh)
        table.table.modelReset.connect(self.refresh)
        table.doubleClicked.connect(self._edit)

    def refresh(self) -> None:
        controller = self._controller
        rows = self._rows()
        self.setVisible(bool(controller.review) and not controller.generations_to_play)
        self.setEnabled(not (controller.search or controller.storing))
        self._hint.setVisible(not rows)
        self.keep.setVisible(bool(rows))
        self.replace.setVisible(bool(rows))
        self.edit.setVisible(len(self._places()) == 1)
        is_kept = controller.review and rows and self._places() <= controller.review.draft.kept
        self.keep.setText("Do not keep" if is_kept else "Keep")

    def _rows(self) -> list[int]:
        review = self._controller.review
        return [row for row in self._table.selected_rows() if review and row < len(review.draft.history)]

    def _places(self) -> set[int]:
        review = self._controller.review
        return {review.draft.proposal.places[row] for row in self._rows()} if review else set()

    def _keep(self) -> None:
        self._controller.toggle_kept(self._places())

    def _replace(self) -> None:
        if review := self._controller.review:
            self._controller.rework(reject=review.draft.history.ids[self._rows()].tolist())

    def _edit(self) -> None:
        if (review := self._controller.review) and self._rows() and self.isEnabled():
            EditRowDialog(self._controller, review.draft, self._rows()[0], self).open()


class EditRowDialog(FormDialog):
    """The recipe of one row of a draft."""

    def __init__(self, controller: OptimiseController, draft: Draft, row: int, parent: QWidget) -> None:
        self._id = str(draft.history.ids[row])
        purpose = "The row is then kept, with its new prediction. A value that its block shares changes for the block."
        super().__init__(parent.window(), f"Edit {self._id}", purpose, "Apply")
        self._controller = controller
        self.form = RecipeForm(draft.history.design, draft.history.recipes[row])
        self._before = self.form.values()
        self.body.addWidget(scrolling(self.form), 1)
        self.resize(520, self.form.dialog_height)
        controller.reworked.connect(self._take_outcome)

    def submit(self) -> None:
        changed = {name: text for name, text in self.form.values().items() if text != self._before[name]}
        self._controller.rework(edit={self._id: changed})
        if self._controller.search:
            self.wait_for(self._controller.search)

    def _take_outcome(self, error: Exception | None) -> None:
        if error:
            self.notices.failure(error)
        else:
            self.accept()
