"""A periodic table from which to pick many elements at once."""

from collections.abc import Collection
from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLabel, QToolButton, QVBoxLayout, QWidget

from softcombi_gui.campaign.wording import counted
from softcombi_gui.design.periodic import PLACES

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
    symbol: (9 + row, 3 + n)
    for row, ends in enumerate([("La", "Lu"), ("Ac", "Lr")])
    for n, symbol in enumerate(_span(*ends))
}


class PeriodicTable(QDialog):
    def __init__(self, used: Collection[str], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Pick elements")
        self.picked: list[str] = []  # in the order of the clicks
        self.buttons: dict[str, QToolButton] = {}
        self.families: dict[str, QToolButton] = {}
        grid = QGridLayout()
        grid.setSpacing(3)
        grid.setRowMinimumHeight(8, 10)
        for symbol in _SYMBOLS:
            grid.addWidget(self._element(symbol, symbol in used), *_F_BLOCK.get(symbol, PLACES[symbol]))
        for n, family in enumerate(FAMILIES):
            self.families[family] = button = QToolButton()
            button.setText(family)
            button.setToolTip(f"Pick or drop {', '.join(FAMILIES[family])}")
            button.setMinimumWidth(3 * 40 + 2 * 3)
            button.clicked.connect(partial(self._toggle, family))
            grid.addWidget(button, 1 + n // 3, 3 + n % 3 * 3 + 1, 1, 3)
        self.box = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.box.accepted.connect(self.accept)
        self.box.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(QLabel("Click each element to add. For an oxide or a salt, rename it afterwards."))
        layout.addLayout(grid)
        layout.addWidget(self.box)
        self._count()

    def _element(self, symbol: str, used: bool) -> QToolButton:
        group = PLACES[symbol][1]
        block = "f" if symbol in _F_BLOCK else "s" if group < 3 else "d" if group < 13 else "p"
        self.buttons[symbol] = button = QToolButton()
        button.setText(symbol)
        button.setCheckable(True)
        button.setEnabled(not used)
        button.setToolTip("In the design already" if used else f"Atomic number {_SYMBOLS.index(symbol) + 1}")
        button.setFixedSize(40, 38)
        button.setStyleSheet(_STYLE.format(tint=_TINTS["other" if symbol in _NON_METALS.split() else block]))
        button.toggled.connect(partial(self._pick, symbol))
        return button

    def _pick(self, symbol: str, picked: bool) -> None:
        (self.picked.append if picked else self.picked.remove)(symbol)
        self._count()

    def _toggle(self, family: str) -> None:
        free = [self.buttons[symbol] for symbol in FAMILIES[family] if self.buttons[symbol].isEnabled()]
        pick = not all(button.isChecked() for button in free)
        for button in free:
            button.setChecked(pick)

    def _count(self) -> None:
        count, button = len(self.picked), self.box.button(QDialogButtonBox.StandardButton.Ok)
        button.setText(f"Add {counted(count, 'element')}")
        button.setEnabled(count > 0)
