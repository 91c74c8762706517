"""The icons: drawings that ship with the program, painted in the theme's colours."""

import ast

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QToolButton

from softcombi_gui.bundled import PACKAGE, bundled
from softcombi_gui.ui.kit import theme

NAMES = sorted(path.stem for path in (bundled("resources") / "icons" / "controls").glob("*.svg"))


def opaque_colours(pixmap):
    image = pixmap.toImage()
    pixels = (image.pixelColor(x, y) for x in range(image.width()) for y in range(image.height()))
    return {pixel.name().upper() for pixel in pixels if pixel.alpha() == 255}


def test_every_icon_is_used_and_drawn_wholly_in_the_colour_asked_for():
    source = "".join(path.read_text(encoding="utf-8") for path in (PACKAGE / "ui").rglob("*.py"))
    assert "flask" in NAMES
    for name in NAMES:
        assert f'"{name}"' in source
        assert opaque_colours(theme.icon(name, "#FF0000", 16).pixmap(48)) == {"#FF0000"}, name


@pytest.mark.parametrize("density", [1, 1.5, 2, 3])
def test_an_icon_has_the_pixels_for_a_dense_screen(density):
    assert theme.icon("flask").pixmap(QSize(24, 24), density).width() == 24 * density


def test_an_icon_follows_the_theme_and_is_grey_when_disabled(qtbot):
    qtbot.addWidget(button := QToolButton())
    theme.set_icon(button, "stop", "accent")
    assert opaque_colours(button.icon().pixmap(72)) == {theme.LIGHT.accent}
    theme.apply("dark")
    assert opaque_colours(button.icon().pixmap(72)) == {theme.DARK.accent}
    assert opaque_colours(button.icon().pixmap(72, QIcon.Mode.Disabled)) == {theme.GREY}


def test_every_icon_that_a_call_names_is_there():
    positions = {"icon": 0, "tool_button": 0, "Empty": 0, "set_icon": 1, "button": 2, "make_action": 2, "_link": 2}
    named = set()
    for path in (PACKAGE / "ui").rglob("*.py"):
        for call in (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)):
            if (at := positions.get(ast.unparse(call.func).rpartition(".")[2])) is not None:
                given = [*call.args[at : at + 1], *(each.value for each in call.keywords if each.arg == "icon")]
                named |= {each.value for each in given if isinstance(each, ast.Constant) and each.value}
    assert len(named) > 40
    assert named <= set(NAMES)
