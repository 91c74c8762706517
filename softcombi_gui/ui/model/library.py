"""The model library: save this campaign's network, or start from another's."""

from functools import partial

import pandas as pd
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QStackedWidget

from softcombi_gui.library.folder import Library
from softcombi_gui.library.saved_model import SavedModel
from softcombi_gui.library.transfer import TransferTrial, matches, trying_in
from softcombi_gui.models.dataset import FEWEST
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.tables import FrameView
from softcombi_gui.ui.kit.widgets import STRETCH, Empty, Part, button, drop_down, holding, label, row
from softcombi_gui.ui.model.errors import ErrorTable
from softcombi_gui.ui.model.tab import Tab
from softcombi_gui.ui.runtime.session import Session, Work

NO_MATCH = "(none)"


class LibraryTab(Tab):
    """Lists the saved models, adds and removes them, and tries one in this campaign by transfer learning."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.library = Library()
        self.model: SavedModel | None = None
        self.matching: dict[str, QComboBox] = {}
        self.hint = label(role="muted", wrap=True)
        self._rows = QFormLayout()
        self._rows.setContentsMargins(0, 0, 0, 0)
        tip = "Retrain it on your results. It is used only if cross-validation shows that it helps."
        self.transfer = button("Try in this campaign", self._transfer, "swap", "primary", tip)

        self.comparison = ErrorTable()
        self.models = FrameView()
        self.models.setAccessibleName("Saved models")
        self.models.setSelectionMode(FrameView.SelectionMode.SingleSelection)
        self.models.selectionModel().selectionChanged.connect(self._load_selected)
        self.results = QStackedWidget()
        about = (
            "Save a campaign's network here, and a campaign on a related reaction can start from it with few results."
        )
        self.results.addWidget(Empty("book", "The library is empty", about))
        self.results.addWidget(self.models)
        self.name = QLineEdit(placeholderText="Name for this campaign's model")
        self.name.setMinimumWidth(230)
        self.name.textChanged.connect(self.update_controls)
        self.save = button("Save", self._save, "save", tip="Train a network on all the results, and keep it.")
        self.add = button("Add from a file…", self._add, "import")
        self.remove = button("Remove", self._remove, "bin")
        actions = row(self.name, self.save, STRETCH, self.add, self.remove, gap=8)
        settings: list[Part] = [label("Start from a saved model", "strong"), self.hint, holding(self._rows)]
        self.lay_out(settings, [self.transfer], self.comparison, (self.results, 1), actions)
        self.setContentsMargins(0, 0, 0, 0)
        self._names: list[str] = []
        self.update_controls()

    def reset(self) -> None:
        super().reset()
        self.comparison.hide()

    def catch_up(self) -> None:
        self.session.quick(self.library.table, self._show_models, self.notices.failure)

    def update_controls(self) -> None:
        history = self.session.history
        idle = self.task is None
        self.name.setEnabled(history is not None and bool(history.usable.sum() >= FEWEST))
        self.save.setEnabled(idle and self.name.isEnabled() and bool(self.name.text().strip()))
        self.remove.setEnabled(idle and bool(self.models.selected_rows()))
        self.transfer.setEnabled(idle and bool(self.matching))
        if self.matching:
            self.hint.setText("Say what each of its inputs and outputs is called in this design.")
        else:
            self.hint.setText("Select a model in the library." if history is not None else "Open a campaign first.")

    def _selected(self) -> str | None:
        return next((self._names[row] for row in self.models.selected_rows()), None)

    def _show_models(self, table: pd.DataFrame) -> None:
        selected = self._selected()
        self._names = list(table["Name"])
        self.models.set_frame(table)
        self.results.setCurrentIndex(int(len(table) > 0))
        if selected in self._names:
            self.models.select_rows([self._names.index(selected)])
        else:
            self._show_matching(None)

    def _load_selected(self) -> None:
        name = self._selected()
        self.session.quick(lambda: self.library.load(name) if name else None, self._show_matching, self._load_failed)

    def _load_failed(self, error: Exception) -> None:
        self._show_matching(None)
        self.notices.failure(error)

    def _show_matching(self, model: SavedModel | None) -> None:
        """A row for each input and output. What the user has matched stays while the model does."""
        before = self._chosen_matches() if model == self.model else {}
        self.model = model
        self.matching = {}
        while self._rows.rowCount():
            self._rows.removeRow(0)
        if model and self.session.history is not None:
            design = self.session.history.design
            found = matches(model, design) | before
            for name in model.inputs | model.outputs:
                menu = self.matching[name] = drop_down(name, 0)
                menu.addItems([NO_MATCH, *(design.columns if name in model.inputs else design.response_names)])
                menu.setCurrentText(found.get(name, NO_MATCH))
                title = label(name, wrap=True)
                title.setMaximumWidth(130)
                self._rows.addRow(title, menu)
        self.update_controls()

    def _chosen_matches(self) -> dict[str, str]:
        return {name: menu.currentText() if menu.currentIndex() else "" for name, menu in self.matching.items()}

    def _transfer(self) -> None:
        self.start(self.transfer, self._transfer_work, self._show_trial)

    def _transfer_work(self) -> Work:
        campaign = self.session.campaign
        model = self.model
        matched = self._chosen_matches()
        assert campaign and model
        self.comparison.hide()
        return partial(trying_in, campaign, model, matched)

    def _show_trial(self, trial: TransferTrial) -> None:
        if trial.with_it:
            self.comparison.set_frame(trial.table)
        self.notices.post("success" if trial.used else "warning", "transfer", str(trial))
        if trial.used:
            self.choose(trial.spec)

    def _save(self) -> None:
        assert self.session.campaign
        work = partial(self.library.saving_campaign, self.name.text().strip(), self.session.campaign)
        self.start(self.save, lambda: work, self._saved)

    def _saved(self, model: SavedModel) -> None:
        self.name.clear()
        self.notices.success("saved", f"Saved '{model.name}', trained on {model.rows:,} results.")
        self.catch_up()

    def _add(self) -> None:
        if path := dialogs.open_path(self, "Add a model to the library", "SoftCombi models (*.json)"):
            self._change(lambda: self.library.add(self.library.load(path)))

    def _remove(self) -> None:
        name = self._selected()
        detail = "Its file is deleted. Campaigns that started from it keep their own copy."
        if name and dialogs.confirm(self, f"Remove '{name}' from the library?", detail, "Remove"):
            self._change(partial(self.library.remove, name))

    def _change(self, work: Work) -> None:
        self.notices.clear()
        self.session.read(work, lambda _: self.catch_up(), self.notices.failure)
