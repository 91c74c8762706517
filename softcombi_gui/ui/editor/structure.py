"""A molecule, drawn from its SMILES."""

from typing import Any

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from softcombi_gui.design.molecules import formula_of, read_molecule, smiles_error
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.widgets import tooltip
from softcombi_gui.ui.runtime.session import Session

WIDTH = 170
HEIGHT = 124
MOST_ATOMS = 150  # laying out more can take seconds


class StructurePicture(QWidget):
    """Hidden unless it has a SMILES that can be read. RDKit works on a worker."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._smiles = ""
        self._renderer = QSvgRenderer(self)
        self.formula = ""
        self.setFixedWidth(WIDTH)
        self.setAccessibleName("Structure")
        self.hide()
        theme.changed.connect(self._draw)

    def show_smiles(self, smiles: str) -> None:
        if smiles != self._smiles:
            self._smiles = smiles
            self._draw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._renderer.render(painter, self.rect())

    def _draw(self) -> None:
        smiles = self._smiles
        is_dark = theme.colours() is theme.DARK
        self._session.quick(lambda: _drawing(smiles, is_dark), self._take_drawing)

    def _take_drawing(self, drawing: tuple[str, str] | None) -> None:
        svg, self.formula = drawing or ("", "")
        if svg:
            self._renderer.load(QByteArray(svg.encode()))
            self._renderer.setAspectRatioMode(Qt.AspectRatioMode.KeepAspectRatio)
        self.setToolTip(tooltip(self.formula))
        self.setVisible(bool(svg))
        self.update()


def _drawing(smiles: str, is_dark: bool) -> tuple[str, str] | None:
    """The SVG and the formula."""
    if not smiles or smiles_error(smiles) or (molecule := read_molecule(smiles)).GetNumAtoms() > MOST_ATOMS:
        return None
    from rdkit.Chem import rdCoordGen
    from rdkit.Chem.Draw import rdMolDraw2D

    rdCoordGen.AddCoords(molecule)  # the default layout lets the rings of a bulky ligand overlap
    canvas = rdMolDraw2D.MolDraw2DSVG(WIDTH, HEIGHT)
    if is_dark:
        rdMolDraw2D.SetDarkMode(canvas)
    options: Any = canvas.drawOptions()
    options.clearBackground = False
    options.bondLineWidth = 1.2
    options.minFontSize = 9
    options.fixedBondLength = 26
    rdMolDraw2D.PrepareAndDrawMolecule(canvas, molecule)
    canvas.FinishDrawing()
    return canvas.GetDrawingText(), formula_of(smiles)
