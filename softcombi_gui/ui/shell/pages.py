"""The pages of the window. A new panel is one more line in `PAGES`."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, NamedTuple, TypeAlias

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from softcombi_gui.ui.kit.widgets import Empty
from softcombi_gui.ui.runtime.session import Session

OnShown: TypeAlias = Callable[[Any], object] | None  # is given a page's widget


class PageSpec(NamedTuple):
    """Where a page's class is, and how the side bar and the manual present it."""

    module: str  # within `ui`
    widget: str  # a class that is built with the session, and with any widgets that its `parts(session)` yields
    icon: str
    purpose: str
    manual: str  # the page that F1 opens, and after a # its section
    needs_campaign: bool = True

    def load(self) -> Any:
        """Import the page's class. That is slow the first time, so it is called on a worker."""
        return getattr(import_module(f"softcombi_gui.ui.{self.module}"), self.widget)


HOME = "Home"
STUDIES = "Case studies"
PAGES = {
    "Design": PageSpec("editor.panel", "DesignPanel", "tree", "What may vary, the rules and the aim", "editor", False),
    "Experiments": PageSpec(
        "experiments.panel", "ExperimentsPanel", "flask", "Every recipe and its results", "window#experiments"
    ),
    "Model": PageSpec("model.panel", "ModelPanel", "curve", "What learns from the results", "models", False),
    "Optimise": PageSpec("optimise.panel", "OptimisePanel", "target", "Propose the next generation", "window#optimise"),
    "Insight": PageSpec("insight.panel", "InsightPanel", "bulb", "What the campaign has learnt", "insight"),
    STUDIES: PageSpec("studies.page", "StudiesPage", "", "", "examples#case-studies", False),
}
PANELS = [name for name in PAGES if name != STUDIES]


class PageStack(QStackedWidget):
    """The window's pages, loaded lazily: each is imported on a worker and built when it is first shown."""

    built = Signal(str, QWidget)
    page_changed = Signal(str)

    def __init__(self, session: Session, home: QWidget) -> None:
        super().__init__()
        self._session = session
        self.name = HOME
        self.pages: dict[str, Any] = {HOME: home}
        self._unfinished: dict[str, Iterator[bool]] = {}
        self._waiting = Empty("hourglass", "One moment…")
        self.addWidget(home)
        self.addWidget(self._waiting)

    def show_page(self, name: str, on_shown: OnShown = None) -> None:
        """Show a page, and call `on_shown` with its widget."""
        self.name = name
        self.page_changed.emit(name)
        if name in self.pages:
            self._present(name, on_shown)
        else:
            self.setCurrentWidget(self._waiting)
            self._session.read(PAGES[name].load, lambda page_class: self._build(name, page_class, on_shown))

    def show_waiting(self, reason: str) -> None:
        """Cover the page with a message until the next `show_page`."""
        self._waiting.say(reason)
        self.setCurrentWidget(self._waiting)

    def _build(self, name: str, page_class: Any, on_shown: OnShown) -> None:
        """Take one step of building a page and queue the next, so that the event loop runs in between."""
        steps = self._unfinished.pop(name, None) or self._build_steps(name, page_class)
        if name not in self.pages and next(steps, False):
            self._unfinished[name] = steps
            self._session.read(lambda: None, lambda _: self._build(name, page_class, on_shown))
        elif name == self.name:
            self._present(name, on_shown)

    def _build_steps(self, name: str, page_class: Any) -> Iterator[bool]:
        """Build a page in steps. A class's `parts` yields the widgets for its constructor, or None just to pause."""
        parts = []
        for part in page_class.parts(self._session) if hasattr(page_class, "parts") else ():
            if part is not None:
                parts.append(part)
            yield True
        page = page_class(self._session, *parts)
        self.built.emit(name, page)
        yield True
        self.addWidget(page)
        page.ensurePolished()
        self.pages[name] = page
        yield True

    def _present(self, name: str, on_shown: OnShown) -> None:
        self.setCurrentWidget(self.pages[name])
        self.pages[name].setFocus()
        self._waiting.say("One moment…")
        if on_shown:
            on_shown(self.pages[name])
