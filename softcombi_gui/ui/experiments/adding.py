"""Adding a recipe of the chemist's own."""

from PySide6.QtWidgets import QLineEdit, QWidget

from softcombi_gui.arrays import Floats
from softcombi_gui.ui.experiments.recipe_form import RecipeForm
from softcombi_gui.ui.kit.form_dialog import FormDialog
from softcombi_gui.ui.kit.widgets import scrolling
from softcombi_gui.ui.runtime.session import Session


class AddRecipeDialog(FormDialog):
    """A `RecipeForm` and a note. `start` is a recipe to fill the form from."""

    def __init__(self, session: Session, parent: QWidget, start: Floats | None = None) -> None:
        assert session.campaign and session.history is not None
        design = session.history.design
        purpose = "It joins the experiments that await results."
        if design.reactors:
            purpose = "It takes a place in the reactor when the next generation is proposed."
        super().__init__(parent, "Add a recipe", f"{purpose} Leave blank whatever is absent.", "Add")
        self._session = session
        self._campaign = session.campaign
        self._form = RecipeForm(design, start)
        self.editors = self._form.editors
        self.note = QLineEdit(placeholderText="Note (optional)")
        self.body.addWidget(scrolling(self._form), 1)
        self.body.addWidget(self.note)
        self.resize(520, self._form.dialog_height)

    def submit(self) -> None:
        campaign = self._campaign
        note = self.note.text()
        recipe = self._form.values()
        self.wait_for(self._session.change(lambda: campaign.add(recipe, note), self._added, self.notices.failure))

    def _added(self, name: str) -> None:
        self._session.select([name])
        self._session.say(f"Added {name}")
        self.accept()
