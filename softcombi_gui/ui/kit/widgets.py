"""Small building blocks that make every panel look alike, and keep users' text as text."""

import html
from collections.abc import Callable
from typing import Literal, TypeAlias

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QToolButton,
    QWidget,
)

from softcombi_gui.ui.kit import theme

GAP = 10
MARGIN = 20
STRETCH = None
Part: TypeAlias = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # a pair is (item, stretch factor)
ButtonRole: TypeAlias = Literal["", "primary", "link", "menu"]
TextRole: TypeAlias = Literal["", "hero", "title", "heading", "strong", "muted", "small", "error"]


def tooltip(text: str) -> str:
    """Plain text as a tooltip that wraps. Qt would take a name such as "<b>" for markup."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def label(text: str = "", role: TextRole = "", wrap: bool = False, tip: str = "") -> QLabel:
    """A label that shows plain text, never markup. `role` picks its style in the style sheet."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    widget.setToolTip(tooltip(tip))
    return widget


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus, not a dialog's default one."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(
    text: str,
    on_click: Callable[[], object] | None = None,
    icon: str = "",
    role: ButtonRole = "",
    tip: str = "",
) -> QPushButton:
    """A push button. `icon` is a name for `theme.icon`, and `role` picks its style in the style sheet."""
    widget = _Button(text)
    set_role(widget, role, icon)
    widget.setToolTip(tooltip(tip))
    widget.setAutoDefault(False)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def set_role(target: QPushButton, role: ButtonRole, icon: str = "") -> None:
    """Change a button's style, and the colour of its icon to match."""
    before = target.property("role")
    target.setProperty("role", role)
    if icon:
        theme.set_icon(target, icon, {"primary": "on_accent", "link": "accent"}.get(role, "text"))
    if before not in (None, role):
        target.style().unpolish(target)
        target.style().polish(target)


def tool_button(icon: str, tip: str, on_click: Callable[[], object] | None = None) -> QToolButton:
    """A button that shows only an icon."""
    widget = QToolButton()
    widget.setIconSize(QSize(18, 18))
    widget.setToolTip(tooltip(tip))
    widget.setAccessibleName(tip)
    theme.set_icon(widget, icon, "muted")
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def drop_down(name: str, letters: int | None = None) -> QComboBox:
    """A list as wide as its longest entry or, where users' names could be of any length, as so many letters."""
    box = QComboBox(minimumContentsLength=letters or 0)
    policy = QComboBox.SizeAdjustPolicy
    box.setSizeAdjustPolicy(
        policy.AdjustToContents if letters is None else policy.AdjustToMinimumContentsLengthWithIcon
    )
    box.setAccessibleName(name)
    return box


def row(*parts: Part, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    """A horizontal layout of widgets, layouts and `STRETCH`."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, gap, margin)


def column(*parts: Part, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    """A vertical layout of widgets, layouts and `STRETCH`."""
    return _box(QBoxLayout.Direction.TopToBottom, parts, gap, margin)


def holding(layout: QLayout) -> QWidget:
    """A layout as a widget, for a splitter, a tab or a stack."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(*parts: Part, title: str = "", margin: int = 14) -> QFrame:
    """A column on a raised surface."""
    frame = QFrame()
    frame.setProperty("role", "card")
    frame.setLayout(column(*([label(title, "heading")] if title else []), *parts, margin=margin))
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    """A vertical scroll area around a widget."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    content.setProperty("role", "scrolled")
    area.setWidget(content)
    return area


def page(title: str, purpose: str, *parts: Part, actions: tuple[Part, ...] = ()) -> QBoxLayout:
    """The layout of a panel: its title and purpose, its main buttons to their right, and the parts below."""
    heading = column(label(title, "title"), label(purpose, "muted", wrap=True), gap=0)
    layout = column(row((heading, 1), *actions, gap=8), *parts)
    layout.setContentsMargins(MARGIN, 12, MARGIN, 14)
    return layout


class Empty(QWidget):
    """An empty-state placeholder: an icon, why there is no content yet, and buttons for what to do about it."""

    def __init__(self, icon: str, title: str, text: str = "", *buttons: QWidget) -> None:
        super().__init__()
        picture = QLabel()
        theme.set_icon(picture, icon, theme.GREY, 52)
        self.title = label(title, "heading")
        self.text = label(text, "muted", wrap=True)
        self.text.setMaximumWidth(460)
        for centred in (picture, self.title, self.text):
            centred.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = row(STRETCH, (self.text, 100), STRETCH)
        self.setLayout(column(STRETCH, picture, self.title, middle, row(STRETCH, *buttons, STRETCH), STRETCH))

    def say(self, title: str, text: str = "") -> None:
        self.title.setText(title)
        self.text.setText(text)


class Disclosure(QWidget):
    """Content that is folded away until asked for, such as advanced settings."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.content = content
        self.toggle = button(title, lambda: self.set_open(content.isHidden()), role="link")
        self.setLayout(column(self.toggle, content, gap=6))
        self.set_open(False)

    def set_open(self, shown: bool) -> None:
        self.content.setVisible(shown)
        theme.set_icon(self.toggle, "chevron-down" if shown else "chevron-right", "accent")


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], gap: int, margin: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box
