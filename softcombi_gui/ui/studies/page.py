"""Choosing a case study, and running it with a live plot."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.jobs import Progress
from softcombi_gui.search.steps import SearchStep
from softcombi_gui.studies.catalogue import STUDIES, Study
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.chart_plot import ChartPlot
from softcombi_gui.ui.kit.forms import Form
from softcombi_gui.ui.kit.live import ACROSS, FitnessPlot, LiveSearch
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.tables import FrameView
from softcombi_gui.ui.kit.widgets import STRETCH, Empty, button, card, column, holding, label, page, row
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.runtime.tasks import Task

if TYPE_CHECKING:
    from softcombi_gui.studies.result import StudyResult

_PURPOSE = "The engine that designs catalysts, at work on four other problems. No campaign is touched."


class StudiesPage(QWidget):
    """A tab for each study: its settings, its search as it runs, then its figures and its chart."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._task: Task | None = None
        self._stage = ""
        self.tabs = QTabBar(expanding=False)
        self.forms = QStackedWidget()
        self.tabs.setDrawBase(False)
        for study in STUDIES.values():
            self.tabs.addTab(study.title)
            self.forms.addWidget(Form(study.settings))
        self.summary = label(role="muted", wrap=True)
        self.notices = Notices()
        self.run_button = button("Run", self.run, "play", "primary")
        self.stop_button = button("Stop", self.stop, "stop")
        self.fitness = FitnessPlot()
        self.plot = ChartPlot(legend_columns=2)
        self.figures = FrameView()
        self.search = LiveSearch(self, self.fitness)
        self.empty = Empty("shapes", "Not run yet", "Press Run. It takes a few seconds, on made-up data.")
        self.data_button = button("Use MovieLens 100k…", self.choose_data, "folder-open", "link")
        self._lay_out()
        self.tabs.currentChanged.connect(self._reset)
        self._reset()

    def _lay_out(self) -> None:
        settings = card(self.summary, self.forms, self.data_button, STRETCH, margin=12)
        settings.setFixedWidth(300)
        upper = holding(row(settings, (self.fitness, 1), (self.empty, 1)))
        body = row((column((upper, 4), (self.figures, 3)), 4), (self.plot, 3))
        actions = self.stop_button, self.run_button
        self.setLayout(page("Case studies", _PURPOSE, self.tabs, self.notices, (body, 1), actions=actions))

    @property
    def study(self) -> Study:
        return list(STUDIES.values())[self.tabs.currentIndex()]

    @property
    def form(self) -> Any:
        return self.forms.currentWidget()

    def choose_data(self) -> None:
        if path := dialogs.open_path(self, "Choose u.data", "MovieLens ratings (u.data)"):
            self.form.editors["data"].setText(str(path.parent))

    def run(self) -> None:
        self._reset()
        try:
            work = partial(self.study.running, self.form.value().model_dump())
        except SoftCombiError as error:
            self.notices.failure(error)
            return
        self._task = self._session.run(work, self._show_result, self._on_progress, self.notices.failure)
        self._task.ended.connect(self._update_buttons)
        self.empty.hide()
        self.fitness.show()
        self._update_buttons()

    def stop(self) -> None:
        if self._task and self._task.active:
            self._task.cancel()

    def _reset(self) -> None:
        """Stop any run, and show the present tab's study as not yet run."""
        self.stop()
        self.forms.setCurrentIndex(self.tabs.currentIndex())
        self.summary.setText(self.study.summary)
        self._stage = ""
        self.search.clear()
        self.fitness.set_title("Search")
        self.fitness.set_labels(ACROSS, "")
        self.data_button.setVisible("data" in self.form.editors)
        self.notices.clear()
        for output in (self.fitness, self.figures, self.plot):
            output.hide()
        self.empty.show()
        self._update_buttons()

    def _update_buttons(self) -> None:
        busy = bool(self._task and self._task.active)
        self.stop_button.setVisible(busy)
        self.run_button.setVisible(not busy)

    def _on_progress(self, progress: Progress) -> None:
        """A study may run several searches in turn. Each starts the live plot afresh."""
        if isinstance(progress.detail, SearchStep) and progress.stage != self._stage:
            self._stage = progress.stage
            self.search.clear()
            self.fitness.set_title(progress.stage)
        self.search.watch(progress)

    def _show_result(self, result: "StudyResult") -> None:
        self.notices.info("findings", " ".join([result.headline, *result.remarks]))
        self.figures.set_frame(result.figures)
        self.plot.set_chart(result.chart)
        self.figures.show()
        self.plot.show()
