"""Under the tree: what the selected row is, what is wrong with it, and its settings that have no column."""

from PySide6.QtWidgets import QWidget

from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.entry import has_attribute
from softcombi_gui.ui.editor.fields import BoundField, CheckField, TextField
from softcombi_gui.ui.editor.help_text import TAG_HELP
from softcombi_gui.ui.editor.items import Item
from softcombi_gui.ui.editor.molecules import MoleculeRow
from softcombi_gui.ui.kit.widgets import STRETCH, card, column, holding, label, row
from softcombi_gui.ui.runtime.session import Session

_IDLE = "Click a value to change it, or select several rows and type to set them all. Drag rows to regroup them."


class DetailsPane(QWidget):
    """Help or the problem for the selected row, and a field for each of its attributes that has no column."""

    def __init__(self, document: Document, session: Session) -> None:
        super().__init__()
        self.document = document
        self._items: list[Item] = []
        self.title = label(role="strong")
        self.help = label(role="muted")
        self.problem = label(role="error")
        texts = {
            "Total": TextField(document, "total", "100", 7),
            "Unit": TextField(document, "unit", "such as wt%", 11),
            "Fewest members": TextField(document, "select-min", "0", 4),
            "Most members": TextField(document, "select", "all", 4),
            "Levels": TextField(document, "levels", "such as 700 750 775", 22),
            "Formula": TextField(document, "symbol", "such as CeO2", 13),
            "Shared by": TextField(document, "shared-by", "1 run", 6),
            "Tolerance ±": TextField(document, "tolerance", "none", 6),
            "Value": TextField(document, "value", letters=10),
        }
        check_boxes = [
            CheckField(document, "optional", "May be left out"),
            CheckField(document, "balance", "Takes what remains (the balance)"),
            CheckField(document, "scale", "Logarithmic scale", "log"),
            CheckField(document, "stage", "Can change without making a new sample (a test condition)", "test"),
        ]
        captioned = {field: holding(row(label(caption), field, gap=6)) for caption, field in texts.items()}
        self._holders: list[tuple[BoundField, QWidget]] = [*captioned.items(), *((box, box) for box in check_boxes)]
        for line in (self.help, self.problem):
            line.setWordWrap(True)
        words = row(self.title, (self.help, 1), (self.problem, 1), gap=8)
        fields = row(*captioned.values(), STRETCH, gap=18)
        self.molecule = MoleculeRow(document, session)
        self.last_row = row((self.molecule, 1))
        rows = column(words, fields, row(*check_boxes, STRETCH, gap=18), STRETCH, self.last_row, gap=4)
        self.setLayout(column(card(row((rows, 1), self.molecule.picture), margin=10)))
        # Its height is steady, or rows would move under the pointer as they are selected.
        self.setFixedHeight(5 * self.fontMetrics().height() + 62)
        document.annotated.connect(self._show_help)
        self.show_items([])

    def show_items(self, items: list[Item]) -> None:
        """Show the first item. What is entered goes to all the items that have its tag."""
        self._items = [item for item in items if item.tag == items[0].tag]
        mixed = bool(items) and any(holder.tag == "compound" for holder in items[0].lineage())
        for field, holder in self._holders:
            attribute = field.bound.attribute
            shown = bool(items) and has_attribute(items[0], attribute)
            if shown and attribute in ("balance", "symbol"):
                shown = mixed or bool(items[0][attribute])
            elif shown and attribute == "unit":  # its column gives way to those of the precursors
                shown = items[0].tag == "compound"
            field.bound.to(*(self._items if shown else ()))
            holder.setVisible(shown)
        self.molecule.show_items(self._items)
        self._show_help()

    def _show_help(self) -> None:
        tag = self._items[0].kind if self._items else ""
        count = len(self._items)
        problems = [problem for item in self._items[:1] for problem in self.document.problems.get(item, ())]
        self.title.setText(f"{count} {tag}s" if count > 1 else tag.capitalize())
        self.title.setVisible(count > 0)
        self.help.setText(TAG_HELP.get(tag, _IDLE))
        self.problem.setText(f"{problems[0].cause} {problems[0].remedy}" if problems else "")
        self.help.setVisible(not problems)
        self.problem.setVisible(bool(problems))
