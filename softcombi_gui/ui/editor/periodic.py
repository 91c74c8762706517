"""A periodic table from which to pick many elements at once."""

from collections.abc import Collection
from functools import partial

from PySide6.QtWidgets import QDialog, QGridLayout, QPushButton, QToolButton, QWidget

from softcombi_gui.design.periodic import PLACES
from softcombi_gui.ui.kit.widgets import MARGIN, STRETCH, button, column, label, row
from softcombi_gui.wording import counted

_SYMBOLS = list(PLACES)
_NON_METALS = "H He B C N O F Ne Si P S Cl Ar As Se Br Kr Te I Xe At Rn Ts Og"
_TINTS = {"s": "230, 159, 0", "d": "86, 180, 233", "p": "0, 158, 115", "f": "204, 121, 167", "other": "128, 128, 128"}
_STYLE = """
QToolButton {{ background: rgba({tint}, 55); border: 2px solid transparent; border-radius: 5px; padding: 0; }}
QToolButton:hover, QToolButton:focus {{ border-color: palette(text); }}
QToolButton:checked {{ background: palette(accent); color: palette(base); font-weight: bold; }}
QToolButton:disabled {{ background: transparent; border: 1px dashed palette(mid); }}
"""


def _span(first: str, last: str) -> list[str]:
    return _SYMBOLS[_SYMBOLS.index(first) : _SYMBOLS.index(last) + 1]


FAMILIES = {
    "Alkali": ["Li", "Na", "K", "Rb", "Cs"],
    "Alkaline earth": ["Mg", "Ca", "Sr", "Ba"],
    "3d metals": _span("Sc", "Zn"),
    "Noble": ["Ru", "Rh", "Pd", "Ag", "Os", "Ir", "Pt", "Au"],
    "Lanthanides": [symbol for symbol in _span("La", "Lu") if symbol != "Pm"],  # promethium has no stable isotope
}
_F_BLOCK = {
    symbol: (9 + line, 3 + n)
    for line, ends in enumerate([("La", "Lu"), ("Ac", "Lr")])
    for n, symbol in enumerate(_span(*ends))
}


def _block(symbol: str) -> str:
    """The block of a metal, or "other"."""
    if symbol in _NON_METALS.split():
        return "other"
    if symbol in _F_BLOCK:
        return "f"
    group = PLACES[symbol][1]
    if group < 3:
        return "s"
    return "d" if group < 13 else "p"


class PeriodicTable(QDialog):
    """A dialog with a toggle for each element, of which the `used` ones are disabled. The result is in `picked`."""

    def __init__(self, used: Collection[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Pick elements")
        self.picked: list[str] = []  # in the order of the clicks
        self.buttons: dict[str, QToolButton] = {}
        self.families: dict[str, QPushButton] = {}
        grid = QGridLayout()
        grid.setSpacing(3)
        grid.setRowMinimumHeight(8, 10)
        for symbol in _SYMBOLS:
            grid.addWidget(self._element_button(symbol, symbol in used), *_F_BLOCK.get(symbol, PLACES[symbol]))
        for n, (family, symbols) in enumerate(FAMILIES.items()):
            tip = f"Pick or drop {', '.join(symbols)}"
            self.families[family] = button(family, partial(self._toggle, family), tip=tip)
            grid.addWidget(self.families[family], 1 + n // 3, 4 + n % 3 * 3, 1, 3)  # in the gap above the d-block
        self.add = button("", self.accept, role="primary")
        self.add.setDefault(True)
        hint = label("Click each element to add. For an oxide or a salt, rename it afterwards.", "muted")
        self.setLayout(column(grid, row(hint, STRETCH, button("Cancel", self.reject), self.add), margin=MARGIN))
        self._update_button()

    def _element_button(self, symbol: str, used: bool) -> QToolButton:
        self.buttons[symbol] = tile = QToolButton()
        tile.setText(symbol)
        tile.setCheckable(True)
        tile.setEnabled(not used)
        tile.setToolTip("In the design already" if used else f"Atomic number {_SYMBOLS.index(symbol) + 1}")
        tile.setFixedSize(40, 38)
        tile.setStyleSheet(_STYLE.format(tint=_TINTS[_block(symbol)]))
        tile.toggled.connect(partial(self._pick, symbol))
        return tile

    def _pick(self, symbol: str, picked: bool) -> None:
        if picked:
            self.picked.append(symbol)
        else:
            self.picked.remove(symbol)
        self._update_button()

    def _toggle(self, family: str) -> None:
        free = [self.buttons[symbol] for symbol in FAMILIES[family] if self.buttons[symbol].isEnabled()]
        pick = not all(tile.isChecked() for tile in free)
        for tile in free:
            tile.setChecked(pick)

    def _update_button(self) -> None:
        self.add.setText(f"Add {counted(len(self.picked), 'element')}")
        self.add.setEnabled(bool(self.picked))
