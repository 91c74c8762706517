"""The pages of the window. A new panel is one more line in `PAGES`."""

from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, NamedTuple, TypeAlias

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from softcombi_gui.ui.kit.widgets import Empty
from softcombi_gui.ui.runtime.session import Session

Then: TypeAlias = Callable[[Any], object] | None  # is given a page's widget


class Page(NamedTuple):
    module: str  # within `ui`
    widget: str  # a class that is built with the session, and with any widgets that its `parts(session)` yields
    icon: str
    purpose: str
    manual: str  # the page that F1 opens
    needs_campaign: bool = True

    def load(self) -> Any:
        """Slow the first time, so it is called on a worker."""
        return getattr(import_module(f"softcombi_gui.ui.{self.module}"), self.widget)


HOME = "Home"
STUDIES = "Case studies"
PAGES = {
    "Design": Page("editor.panel", "DesignPanel", "file-tree", "What may vary, the rules and the aim", "editor", False),
    "Experiments": Page(
        "experiments.panel", "ExperimentsPanel", "flask-outline", "Every recipe and its results", "window"
    ),
    "Model": Page(
        "model.panel", "ModelPanel", "chart-bell-curve-cumulative", "What learns from the results", "models", False
    ),
    "Optimise": Page("optimise.panel", "OptimisePanel", "bullseye-arrow", "Propose the next generation", "window"),
    "Insight": Page("insight.panel", "InsightPanel", "lightbulb-on-outline", "What the campaign has learnt", "insight"),
    STUDIES: Page("studies.page", "StudiesPage", "", "", "case-studies", False),
}
PANELS = [name for name in PAGES if name != STUDIES]


class Pages(QStackedWidget):
    """Each page is imported on a worker and built when it is first wanted."""

    built = Signal(str, QWidget)
    turned = Signal(str)

    def __init__(self, session: Session, home: QWidget) -> None:
        super().__init__()
        self._session = session
        self.name = HOME
        self.pages: dict[str, Any] = {HOME: home}
        self._builds: dict[str, Iterator[bool]] = {}
        self._waiting = Empty("timer-sand", "One moment…")
        self.addWidget(home)
        self.addWidget(self._waiting)

    def turn_to(self, name: str, then: Then = None) -> None:
        """Show a page, and call `then` with its widget."""
        self.name = name
        self.turned.emit(name)
        if name in self.pages:
            self._arrive(name, then)
        else:
            self.setCurrentWidget(self._waiting)
            self._session.read(PAGES[name].load, lambda kind: self._build(name, kind, then))

    def wait(self, reason: str) -> None:
        """Cover the page until the next turn."""
        self._waiting.say(reason)
        self.setCurrentWidget(self._waiting)

    def _build(self, name: str, kind: Any, then: Then) -> None:
        """Take the next step, and leave the rest to later events, so that the window never stalls."""
        steps = self._builds.pop(name, None) or self._building(name, kind)
        if name not in self.pages and next(steps, False):
            self._builds[name] = steps
            self._session.read(lambda: None, lambda _: self._build(name, kind, then))
        elif name == self.name:
            self._arrive(name, then)

    def _building(self, name: str, kind: Any) -> Iterator[bool]:
        parts = []
        for part in kind.parts(self._session) if hasattr(kind, "parts") else ():
            parts += [] if part is None else [part]
            yield True
        page = kind(self._session, *parts)
        self.built.emit(name, page)
        yield True
        self.addWidget(page)
        page.ensurePolished()
        self.pages[name] = page
        yield True

    def _arrive(self, name: str, then: Then) -> None:
        self.setCurrentWidget(self.pages[name])
        self.pages[name].setFocus()
        self._waiting.say("One moment…")
        if then:
            then(self.pages[name])
