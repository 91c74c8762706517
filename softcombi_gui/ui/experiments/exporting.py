"""Choosing what goes into a sheet."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from softcombi_gui.design.components import metals_in
from softcombi_gui.design.notation import number_text
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.exporting.weighing import doses
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.form_dialog import FormDialog
from softcombi_gui.ui.kit.spin_boxes import NumberBox
from softcombi_gui.ui.kit.widgets import label
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.wording import counted, listed


class _Scope(NamedTuple):
    """One entry in the list of what to export."""

    text: str
    file_ending: str
    generation: int | None
    only_pending: bool


class ExportDialog(FormDialog):
    """Asks which experiments to export and the mass of a sample, and then writes the sheet.

    It starts on `generation`, or else on all that awaits results.
    """

    def __init__(self, session: Session, parent: QWidget, generation: int | None = None) -> None:
        purpose = "The lab fills in the highlighted cells. Load the same file to bring the results back."
        super().__init__(parent, "Export a sheet", purpose, "Export…")
        assert session.campaign and session.history is not None
        self._session = session
        self._campaign = session.campaign
        history = session.history
        self._choices: list[_Scope] = []
        pending = history.generations[history.states == "pending"]
        if len(pending):
            only = int(pending[0]) if len(set(pending)) == 1 and pending[0] else None
            ending = f"generation {only}" if only else "pending"
            self._choices.append(_Scope(f"Awaiting results ({len(pending):,})", ending, only, True))
        self._choices.append(_Scope(f"All experiments ({len(history):,})", "all", None, False))
        for number, count in reversed(list(zip(*np.unique(history.generations, return_counts=True), strict=True))):
            name = generation_name(number)
            self._choices.append(_Scope(f"{name} ({count:,})", name.lower(), int(number), False))
        self.which = QComboBox()
        self.which.addItems([scope.text for scope in self._choices])
        if generation is not None:
            self.which.setCurrentIndex([scope.generation for scope in self._choices].index(generation))
        self._mass_key = f"batch mass/{history.design.name}"
        self.batch_mass = NumberBox(decimals=4, maximum=1e6, suffix=" g")
        self.batch_mass.setSpecialValueText("None")
        precursors = [one for group in history.design.groups for each in group.elements for one in each.precursors]
        self.batch_mass.setValue(float(str(QSettings().value(self._mass_key, 1 if precursors else 0))))
        self.dispensing = QCheckBox("Write the &dispensing list for a robot instead (.csv)")
        self.dispensing.setEnabled(bool(self.batch_mass.value()))
        self.batch_mass.valueChanged.connect(lambda mass: self.dispensing.setEnabled(bool(mass)))
        form = QFormLayout()
        form.addRow("E&xperiments", self.which)
        try:
            doses(history.design, history.recipes[:0], 1)
            about = "Given the mass of one sample, the worksheet Preparation says what to weigh or pipette."
            if metals := [one.name for one in metals_in(history.design) if not one.precursor]:
                about += (
                    f" With no salt named, it gives grams of the metal itself for {listed(metals, 6)}."
                    " Choose salts under Design, Precursors and prices."
                )
        except SoftCombiError as obstacle:
            about = str(obstacle)
            self.batch_mass.setValue(0)
            self.batch_mass.setEnabled(False)
        form.addRow("&Batch mass", self.batch_mass)
        form.addRow("", label(about, "small", wrap=True))
        if any(precursor.molarity for precursor in precursors):
            form.addRow("", self.dispensing)
        self.body.addLayout(form)

    def submit(self) -> None:
        scope = self._choices[self.which.currentIndex()]
        campaign = self._campaign
        mass = self.batch_mass.value() or None
        is_list = bool(mass) and self.dispensing.isChecked()
        name = f"{campaign.name} {scope.file_ending}{' dispensing.csv' if is_list else '.xlsx'}"
        if path := dialogs.save_path(self, "Export a sheet", name, dialogs.WRITTEN_SHEETS):

            def written(count: int) -> None:
                QSettings().setValue(self._mass_key, mass or 0)
                each = f", for samples of {number_text(mass)} g," if mass else ""
                self._session.say(f"Wrote {counted(count, 'volume' if is_list else 'experiment')}{each} to {path}")
                self.accept()

            write = partial(campaign.export, path, scope.generation, mass, scope.only_pending)
            if mass and is_list:
                write = partial(campaign.export_dispensing, path, mass, scope.generation, scope.only_pending)
            self.wait_for(self._session.read(write, written, self.notices.failure, owner=self))


def generation_name(number: int) -> str:
    return f"Generation {number}" if number else "Earlier data"
