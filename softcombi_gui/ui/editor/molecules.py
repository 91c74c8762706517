"""What the chemist already knows of an option or an element: its structure, and a hunch."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCompleter, QSizePolicy, QWidget

from softcombi_gui.design.molecules import is_spelt_as_smiles, known_molecules, molecule_named, smiles_of
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.fields import ComboField, TextField
from softcombi_gui.ui.editor.items import Item
from softcombi_gui.ui.editor.structure import StructurePicture
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.widgets import STRETCH, button, holding, label, row
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.wording import counted, listed


class MoleculeRow(QWidget):
    """A SMILES and a hunch for the selected rows or, for a group or a choice, ways to give many structures at once."""

    refused = Signal(object)  # SoftCombiError

    def __init__(self, document: Document, session: Session) -> None:
        super().__init__()
        self.document = document
        self._session = session
        self._items: list[Item] = []
        self.picture = StructurePicture(session)
        self.hunch = ComboField(document, "hunch")
        self.hunch.setMinimumContentsLength(8)
        self.smiles = TextField(document, "smiles", "or a name, such as THF", 20)
        self.smiles.editingFinished.connect(self._spell_out)
        self.known = button(
            "", self._fill_known, role="link", tip="Common solvents, bases and ligands are known by name."
        )
        tip = "A spreadsheet with a column of names and a column of SMILES"
        self.from_sheet = button("Structures from a sheet…", self._ask_for_sheet, role="link", tip=tip)
        hunch = row(label("Hunch"), self.hunch, gap=6)
        self._fields = holding(row(hunch, row(label("SMILES"), self.smiles, gap=6), gap=18))
        self.setLayout(row(self._fields, self.known, self.from_sheet, STRETCH))
        # What comes and goes here must never widen the window.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        document.annotated.connect(self._refresh)

    def show_items(self, items: list[Item]) -> None:
        self._items = items
        has_fields = bool(items) and _may_be_molecule(items[0])
        for field in (self.hunch, self.smiles):
            field.bound.to(*(items if has_fields else ()))
        if has_fields and not self.smiles.completer():
            names = QCompleter([name for molecule in known_molecules() for name in molecule.names], self.smiles)
            names.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            names.activated[str].connect(self._take_name)  # type: ignore[index]
            self.smiles.setCompleter(names)
        self._fields.setVisible(has_fields)
        self.from_sheet.setVisible(not has_fields and bool(self._molecules()))
        self._refresh()

    def _molecules(self) -> list[Item]:
        return [inner for item in self._items for inner in item.walk() if _may_be_molecule(inner)]

    def _refresh(self) -> None:
        self.picture.show_smiles(self._items[0]["smiles"] if self._items else "")
        known = [found for item in self._molecules() if not item["smiles"] and (found := molecule_named(item.name))]
        self.known.setVisible(bool(known))
        if known:
            many = f"Fill in {counted(len(known), 'known structure')}"
            self.known.setText(
                f"Use {known[0].names[0]}" if self._items[0] in self._molecules() and len(known) == 1 else many
            )

    def _spell_out(self) -> None:
        """A name that was typed becomes its SMILES."""
        if not is_spelt_as_smiles(self.smiles.text()):
            self._take_name(self.smiles.text())

    def _take_name(self, name: str) -> None:
        if smiles := smiles_of(name):
            self.smiles.bound.choose(smiles)
            self.smiles.display(smiles)

    def _fill_known(self) -> None:
        self._fill([item for item in self._molecules() if not item["smiles"]], lambda name: smiles_of(name) or "")

    def _fill(self, items: list[Item], smiles_for: Callable[[str], str]) -> list[Item]:
        """Returns those that got none."""
        found = {item: smiles_for(item.name) for item in items}
        with self.document.change("Fill in structures"):
            for item, smiles in found.items():
                self.document.set(item, "smiles", smiles or item["smiles"])
        return [item for item, smiles in found.items() if not smiles]

    def _ask_for_sheet(self) -> None:
        if path := dialogs.open_path(self, "Structures from a sheet", dialogs.SHEETS):
            self.read_sheet(path)

    def read_sheet(self, path: Path) -> None:
        """Give the selected rows, and all that they hold, the structures that stand beside their names."""
        from softcombi_gui.sheets.profiling.smiles import Structures, read_structures

        items = self._molecules()
        names = [item.name for item in items]

        def fill(structures: Structures) -> None:
            lacking = [item.name for item in self._fill(items, structures.of)]
            told = f"Took {counted(len(items) - len(lacking), 'structure')} from {path.name}."
            self._session.say(f"{told} It has none for {listed(lacking)}." if lacking else told)
            if structures.faults:
                self.refused.emit(structures.error(str(path)))

        self._session.quick(lambda: read_structures(path, names), fill, self.refused.emit, owner=self)


def _may_be_molecule(item: Item) -> bool:
    """An option, or an element that is an ingredient, as a temperature is not."""
    if item.tag != "element":
        return item.tag == "option"
    is_mixed = any(holder.tag == "compound" for holder in item.lineage())
    is_selected = item.parent is not None and item.parent["select"]
    return bool(
        is_mixed or is_selected or item["optional"] or item["smiles"] or item["hunch"] or molecule_named(item.name)
    )
