"""Colours, the style sheet and icons, in a light and a dark theme."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template
from typing import Literal, TypeAlias

from PySide6.QtCore import QObject, QRectF, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QPushButton

from softcombi_gui.bundled import bundled

Mode: TypeAlias = Literal["system", "light", "dark"]

# After Okabe and Ito: told apart with any colour vision, and legible on both backgrounds.
SERIES = ("#2B8CD6", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#A89B00")
GREY = "#8892A0"
MEASURED, PREDICTED = SERIES[:2]  # the same in every plot, so that the two are never confused


@dataclass(frozen=True)
class Colours:
    """The colours of one theme. `resources/window.qss` refers to them by these names."""

    window: str
    surface: str  # cards, tables and inputs
    raised: str  # headers and hovered things
    side: str
    border: str
    text: str
    muted: str
    accent: str
    accent_hover: str
    on_accent: str
    accent_soft: str
    error: str
    error_soft: str
    warning: str
    warning_soft: str
    success: str
    success_soft: str


# fmt: off
LIGHT = Colours(
    window="#F4F6F9", surface="#FFFFFF", raised="#EDF0F5", side="#1C2635", border="#D8DEE7",
    text="#1B2430", muted="#5D6979", accent="#1467B8", accent_hover="#0F569C", on_accent="#FFFFFF",
    accent_soft="#DFECFA", error="#B3261E", error_soft="#FCE9E7", warning="#8A5A00", warning_soft="#FFF4D9",
    success="#0B7454", success_soft="#DFF3EB",
)
DARK = Colours(
    window="#171B22", surface="#20262F", raised="#2A323D", side="#10141A", border="#37414F",
    text="#E5E9F0", muted="#9AA6B6", accent="#5AAAF2", accent_hover="#7DBDF6", on_accent="#0B1726",
    accent_soft="#213A55", error="#FF8F85", error_soft="#432628", warning="#F0BE55", warning_soft="#3A3220",
    success="#55CCA2", success_soft="#1C3A33",
)
# fmt: on


class _Theme(QObject):
    changed = Signal()
    colours = LIGHT


_theme = _Theme()
changed = _theme.changed  # connect a bound method of a widget, so that the connection ends with it


def colours() -> Colours:
    return _theme.colours


def chosen_mode() -> Mode:
    """The mode saved in the user's settings."""
    chosen = QSettings().value("theme")
    if chosen == "light":
        return "light"
    return "dark" if chosen == "dark" else "system"


def apply(mode: Mode = "system") -> None:
    """Set the application's palette and style sheet, repaint the icons, and emit `changed`."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark if mode == "system" else mode == "dark"
    chosen = DARK if dark else LIGHT
    if not app.styleSheet():
        app.setStyle("Fusion")
        font = app.font()
        font.setPointSizeF(max(font.pointSizeF(), 10))
        app.setFont(font)
    elif chosen is _theme.colours:
        return
    _theme.colours = chosen
    app.setPalette(_palette(chosen))
    icons = bundled("resources") / "icons"
    points = app.font().pointSizeF()
    sizes = {name: f"{points * scale:.1f}pt" for name, scale in _TYPE_SCALE.items()}
    sheet = Template((bundled("resources") / "window.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(chosen), icons=icons.as_posix(), **sizes))
    for widget in app.allWidgets():
        for target in (widget, *widget.actions()):
            if isinstance(target, QAbstractButton | QAction | QLabel) and (shown := target.property("glyph")):
                _paint_icon(target, *shown)
    _theme.changed.emit()


def icon(name: str, colour: str = "text", size: int = 24) -> QIcon:
    """A drawing in `resources/icons/controls`, such as "flask". `colour` is a field of `Colours`, or "#RRGGBB"."""
    return _icon(name, getattr(colours(), colour, colour), size)


def set_icon(target: QAbstractButton | QAction | QLabel, name: str, colour: str = "text", size: int = 24) -> None:
    """Give an icon that follows the theme."""
    if target.property("glyph") != [name, colour, size]:
        target.setProperty("glyph", [name, colour, size])
        _paint_icon(target, name, colour, size)


def _paint_icon(target: QAbstractButton | QAction | QLabel, name: str, colour: str, size: int) -> None:
    if isinstance(target, QLabel):
        target.setPixmap(icon(name, colour, size).pixmap(size, size))
    elif isinstance(target, QPushButton) and target.text():
        # Qt leaves no room between a button's icon and its words.
        target.setIconSize(QSize(20, 16))
        target.setIcon(_icon(name, getattr(colours(), colour, colour), 16, right_padding=4))
    else:
        target.setIcon(icon(name, colour, size))


_TYPE_SCALE = {"small": 0.9, "heading": 1.1, "title": 1.6, "hero": 2.5}


@cache
def _icon(name: str, colour: str, size: int, right_padding: int = 0) -> QIcon:
    """Drawn once, for screens of up to three times the usual density."""
    drawing = (bundled("resources") / "icons" / "controls" / f"{name}.svg").read_bytes()
    picture = QPixmap(QSize(size + right_padding, size) * 3)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(drawing.replace(b"currentColor", colour.encode())).render(
            painter, QRectF(0, 0, size * 3, size * 3)
        )
    greyed = picture.copy()
    with QPainter(greyed) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(greyed.rect(), QColor(GREY))
    drawn = QIcon(picture)
    drawn.addPixmap(picture, QIcon.Mode.Selected)
    drawn.addPixmap(greyed, QIcon.Mode.Disabled)
    return drawn


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.raised), QColor(chosen.window))
    texts = (role.Text, role.WindowText, role.ButtonText, role.HighlightedText, role.ToolTipText)
    for colour, roles in {
        chosen.text: texts,
        chosen.surface: (role.Base, role.Button, role.ToolTipBase),
        chosen.window: (role.AlternateBase,),
        chosen.accent_soft: (role.Highlight,),
        chosen.accent: (role.Link, role.LinkVisited, role.Accent),
        chosen.border: (role.Mid,),
        GREY: (role.PlaceholderText,),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(GREY))
    return palette
