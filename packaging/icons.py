"""The application's icon in the formats of Windows and macOS."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SIDE = 1024


def write_icons(drawing: Path, folder: Path) -> None:
    picture = QImage(SIDE, SIDE, QImage.Format.Format_RGBA8888)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(str(drawing)).render(painter)
    image = Image.frombytes("RGBA", (SIDE, SIDE), bytes(picture.constBits()))
    for ending in ("ico", "icns"):
        image.save(folder / f"softcombi.{ending}")
