"""The Model panel."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.ui.model.builder import Builder
from softcombi_gui.ui.model.library import LibraryTab
from softcombi_gui.ui.model.search import SearchTab
from softcombi_gui.ui.model.tab import Tab
from softcombi_gui.ui.session import Session
from softcombi_gui.ui.widgets import button, column, holding, label, page, tooltip

TABS: dict[str, type[Tab]] = {"Build": Builder, "Search": SearchTab, "Library": LibraryTab}


class ModelPanel(QWidget):
    """Each tab is built when it is first shown. The search and the library also work with no campaign."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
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
        self.tabs.currentChanged.connect(self._catch_up)
        purpose = "What learns from your results, and predicts the experiments that you have not run."
        self.setLayout(page("Model", purpose, (self.tabs, 1), actions=(self.automatic,)))
        session.opened.connect(self._reset)
        session.changed.connect(self._catch_up)
        self._reset()

    def show_tab(self, title: str) -> Tab:
        self.tabs.setCurrentIndex(list(TABS).index(title))
        if title not in self._built:
            tab = self._built[title] = TABS[title](self.session)
            self.tabs.currentWidget().layout().addWidget(tab)  # type: ignore[union-attr]
            tab.show()
            if isinstance(tab, SearchTab):
                tab.inspect_requested.connect(self._inspect)
        return self._built[title]

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _reset(self) -> None:
        for tab in self._built.values():
            tab.reset()
        self.tabs.setTabEnabled(0, self.session.campaign is not None)
        self.tabs.setCurrentIndex(0 if self.session.campaign else 1)

    def _catch_up(self) -> None:
        if self.isVisible():
            campaign = self.session.campaign
            self.session.quick(lambda: campaign and campaign.model, self._show_model)
            self.show_tab(list(TABS)[self.tabs.currentIndex()]).catch_up()

    def _show_model(self, spec: ModelSpec | None) -> None:
        builder = self._built.get("Build")
        if spec and spec != self._spec and isinstance(builder, Builder) and not builder.task:
            builder.show_spec(spec)
        self._spec = spec
        self.in_use.setText(f"Proposals come from: {spec.title}" if spec else "No campaign is open")
        self.in_use.setToolTip(tooltip(str(spec or "")))
        self.automatic.setVisible(spec is not None and spec.kind != "automatic")

    def _go_automatic(self) -> None:
        self.show_tab(list(TABS)[self.tabs.currentIndex()]).choose(ModelSpec())

    def _inspect(self, spec: ModelSpec) -> None:
        builder = self.show_tab("Build")
        assert isinstance(builder, Builder)
        builder.cancel()
        builder.show_spec(spec)
        builder.train.click()
