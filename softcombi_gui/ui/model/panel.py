"""The Model panel."""

from collections.abc import Iterator

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.ui.kit.forms import Form
from softcombi_gui.ui.kit.widgets import button, column, holding, label, page, tooltip
from softcombi_gui.ui.model.builder import Builder
from softcombi_gui.ui.model.related import RelatedTab
from softcombi_gui.ui.model.search import SearchTab
from softcombi_gui.ui.model.tab import Tab
from softcombi_gui.ui.runtime.session import Session

TABS = ("Build", "Search", "Related work")


class ModelPanel(QWidget):
    """The Build, Search and Related work tabs. The last two are built when first shown, and need no campaign."""

    def __init__(self, session: Session, builder: Builder) -> None:
        super().__init__()
        self.session = session
        self.builder = builder
        self.in_use = label(role="strong")
        self.in_use.setMaximumWidth(720)
        self.automatic = button(
            "Go back to automatic", self._go_automatic, "restore", tip="It suits nearly every campaign."
        )
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setCornerWidget(self.in_use)
        self._built: dict[str, Tab] = {}
        self._spec: ModelSpec | None = None
        for title in TABS:
            self.tabs.addTab(holding(column()), title)
        self._add_tab("Build", builder)
        self.tabs.currentChanged.connect(self._refresh)
        purpose = "What learns from your results, and predicts the experiments that you have not run."
        self.setLayout(page("Model", purpose, (self.tabs, 1), actions=(self.automatic,)))
        session.opened.connect(self._reset)
        session.changed.connect(self._refresh)
        self._reset()

    @staticmethod
    def parts(session: Session) -> Iterator[QWidget | None]:
        form = Form(ModelSpec, skip=("start", "origin"))
        yield None
        yield Builder(session, form)

    def show_tab(self, title: str) -> Tab:
        self.tabs.setCurrentIndex(TABS.index(title))
        if title not in self._built:
            self._add_tab(title, SearchTab(self.session) if title == "Search" else RelatedTab(self.session))
        return self._built[title]

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _add_tab(self, title: str, tab: Tab) -> None:
        self._built[title] = tab
        self.tabs.widget(TABS.index(title)).layout().addWidget(tab)  # type: ignore[union-attr]
        tab.show()
        if isinstance(tab, SearchTab):
            tab.inspect_requested.connect(self._inspect)

    def _reset(self) -> None:
        for tab in self._built.values():
            tab.reset()
        self.tabs.setTabEnabled(0, self.session.campaign is not None)
        self.tabs.setCurrentIndex(0 if self.session.campaign else 1)

    def _refresh(self) -> None:
        if self.isVisible():
            campaign = self.session.campaign
            self.session.quick(lambda: campaign and campaign.model, self._show_model)
            self.show_tab(TABS[self.tabs.currentIndex()]).catch_up()

    def _show_model(self, spec: ModelSpec | None) -> None:
        if spec and spec != self._spec and not self.builder.task:
            self.builder.show_spec(spec)
        self._spec = spec
        self.in_use.setText(f"Proposals come from: {spec.title}" if spec else "No campaign is open")
        self.in_use.setToolTip(tooltip(str(spec or "")))
        self.automatic.setVisible(spec is not None and spec.kind != "automatic")

    def _go_automatic(self) -> None:
        self.show_tab(TABS[self.tabs.currentIndex()]).choose(ModelSpec())

    def _inspect(self, spec: ModelSpec) -> None:
        self.show_tab("Build")
        self.builder.cancel()
        self.builder.show_spec(spec)
        self.builder.train.click()
