"""What the campaign has learnt, a topic to a tab."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QUrl
from PySide6.QtGui import QDesktopServices, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from softcombi_gui.charts.labels import shortened
from softcombi_gui.insight.aims import aims_of
from softcombi_gui.ui.insight import topics
from softcombi_gui.ui.insight.anova import AnovaPage
from softcombi_gui.ui.insight.page import TopicPage
from softcombi_gui.ui.insight.paper import PaperPage
from softcombi_gui.ui.insight.pdf import printing
from softcombi_gui.ui.insight.whatif import WhatIfPage
from softcombi_gui.ui.insight.window import WindowPage
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import Empty, button, column, drop_down, holding, page, tooltip
from softcombi_gui.ui.runtime.session import Session

TOPICS: dict[str, tuple[type[TopicPage], str]] = {
    "Progress": (topics.ProgressPage, "The results by generation, and whether to go on"),
    "Best": (topics.BestPage, "The best catalysts, allowing for noise"),
    "Elements": (topics.ElementsPage, "What the best have in common, and what has hardly been tried"),
    "What matters": (topics.EffectsPage, "How much each factor changes the result, and which way"),
    "ANOVA": (AnovaPage, "A fitted equation, its coefficients and its analysis of variance"),
    "Maps": (topics.MapsPage, "Predictions over three components, or over two factors"),
    "What if": (WhatIfPage, "Change a recipe and see its prediction"),
    "Trade-offs": (topics.TradeOffsPage, "The Pareto front, and parallel coordinates"),
    "Outliers": (topics.OutliersPage, "Results that the others make hard to believe"),
    "Why": (topics.ReasonsPage, "What each recipe of the latest generation adds"),
    "Safe window": (WindowPage, "The chance of meeting every limit, and the recipe that stays best as settings stray"),
    "Paper": (PaperPage, "Any column against any other, a row for each catalyst, and a methods paragraph"),
}
REPORTS = "Web page (*.html);;PDF (*.pdf)"


class InsightPanel(QWidget):
    """The Insight panel: a tab for each topic, the choice of aim, and the button that saves a report."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.notices = Notices()
        self.pages: dict[str, TopicPage] = {}  # each is built when it is first looked at
        self.aim = drop_down("Quantity to analyse")
        self.aim.setToolTip(tooltip("The objective or response that the views are about"))
        self.aim.activated.connect(self._renew_pages)
        self.report = button("Save report…", self.save_report, "report", "primary", "As a web page or a PDF")
        self.selected = button("", lambda: session.show_panel("Experiments"), role="link")
        self.tabs = QTabWidget(documentMode=True)
        for name, (_, purpose) in TOPICS.items():
            self.tabs.setTabToolTip(self.tabs.addTab(holding(column()), name), tooltip(purpose))
        self.tabs.currentChanged.connect(self._build_page)
        onward = button("Go to Experiments", lambda: session.show_panel("Experiments"))
        promise = "Once there are results, this shows the best catalysts, what makes them good, and whether to go on."
        self.empty = Empty("bulb", "No results yet", promise, onward)
        self.body = QStackedWidget()
        self.body.addWidget(self.empty)
        self.body.addWidget(self.tabs)
        purpose = "What the campaign has learnt, and what to do next."
        actions = self.selected, self.aim, self.report
        self.setLayout(page("Insight", purpose, self.notices, (self.body, 1), actions=actions))
        self._stale = True
        session.opened.connect(self._forget)
        session.changed.connect(self._changed)
        session.selection_changed.connect(self._count_selected)
        self._count_selected()

    def save_report(self) -> None:
        campaign = self.session.campaign
        if campaign and (path := dialogs.save_path(self, "Save the report", f"{campaign.name} report", REPORTS)):
            self.notices.clear()
            work = (
                partial(printing, campaign, path)
                if path.suffix.lower() == ".pdf"
                else partial(campaign.reporting, path)
            )
            self.session.run(work, lambda _: self._saved(path), on_error=self._not_saved, owner=self)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()

    def _saved(self, path: Path) -> None:
        opener = button("Open", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)), role="link")
        closer = button("Dismiss", self.notices.clear, role="link")
        self.notices.success("report", f"The report is in {path}.", opener, closer)
        self.session.say(f"Saved {path.name}")

    def _not_saved(self, error: Exception) -> None:
        """The report can be asked for from the menu, while another panel shows."""
        (self.notices.failure if self.isVisible() else self.session.failed.emit)(error)

    def _forget(self) -> None:
        self.notices.clear()
        self.aim.clear()
        while self.pages:
            _, old = self.pages.popitem()
            old.hide()
            old.deleteLater()
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(0)

    def _changed(self) -> None:
        self._stale = True
        self._catch_up()

    def _catch_up(self) -> None:
        if not self.isVisible():
            return
        history = self.session.history
        self.report.setEnabled(history is not None)
        if history is None or not history.usable.any():
            self.body.setCurrentWidget(self.empty)
            self.aim.hide()
            return
        if self._stale:
            self._stale = False
            chosen = self.aim.currentData()
            self.aim.clear()
            for name, aim in aims_of(history).items():
                self.aim.addItem(f"{shortened(name, 30)} ({aim.direction})", name)
            self.aim.setCurrentIndex(max(self.aim.findData(chosen), 0))
            self._renew_pages()
        self.aim.setVisible(self.aim.count() > 1)
        self.body.setCurrentWidget(self.tabs)
        self._build_page()

    def _renew_pages(self) -> None:
        for each in self.pages.values():
            each.renew(self.aim.currentData())

    def _build_page(self) -> None:
        name = list(TOPICS)[self.tabs.currentIndex()]
        if name not in self.pages:
            self.pages[name] = TOPICS[name][0](self.session)
            self.pages[name].renew(self.aim.currentData())
            self.tabs.currentWidget().layout().addWidget(self.pages[name])  # type: ignore[union-attr]
            self.pages[name].show()

    def _count_selected(self) -> None:
        count = len(self.session.selection)
        self.selected.setText(f"Show {count:,} selected in Experiments")
        self.selected.setVisible(count > 0)
