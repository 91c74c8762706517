"""Choosing what to rehearse, and running it."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QCheckBox, QDialog, QProgressBar, QWidget

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.surrogate import can_learn
from softcombi_gui.rehearsal.examples import EXAMPLES
from softcombi_gui.rehearsal.settings import RehearsalSettings, usual_size
from softcombi_gui.ui.kit import dialogs
from softcombi_gui.ui.kit.forms import Form
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import STRETCH, button, card, column, drop_down, label, page, row
from softcombi_gui.ui.rehearsal.standings import RehearsalResultView
from softcombi_gui.ui.runtime.session import Session
from softcombi_gui.ui.runtime.tasks import Task

if TYPE_CHECKING:
    from softcombi_gui.rehearsal.standings import Standings

_PURPOSE = "Play whole campaigns against a virtual lab before you spend lab time. Your campaign is not changed."


class RehearsalDialog(QDialog):
    """The settings of a rehearsal beside its live results. With no campaign open, it offers the examples."""

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Rehearsal")
        self._session = session
        self._task: Task | None = None
        self.lab = drop_down("Virtual lab", 0)
        self._list_labs()
        self.table_button = button("Use a table of measurements…", self.choose_table, "table", "link")
        self.table_button.setEnabled(session.campaign is not None)
        self.strategies = {name: QCheckBox(name.capitalize()) for name in RehearsalSettings().strategies}
        for check_box in self.strategies.values():
            check_box.setChecked(True)
        size = usual_size(session.history, session.campaign.example if session.campaign else None)
        self.form = Form(
            RehearsalSettings, RehearsalSettings(sizes=(size,)), only=("sizes", "experiments", "campaigns", "seed")
        )
        self.play_button = button("Rehearse", self.play, "play", "primary")
        self.stop_button = button("Stop", self.stop, "stop")
        self.notices = Notices()
        self.view = RehearsalResultView()
        self._progress_bar = QProgressBar(textVisible=False)
        self._stage = label(role="muted")
        choices = card(
            label("Virtual lab", "strong"),
            self.lab,
            self.table_button,
            label("Strategies", "strong"),
            row(*self.strategies.values(), STRETCH),
            self.form,
            STRETCH,
            self.view.footnote,
            self._stage,
            self._progress_bar,
        )
        choices.setFixedWidth(290)
        actions = button("Close", self.reject), self.stop_button, self.play_button
        body = row(choices, (column(self.notices, (self.view, 1)), 1))
        self.setLayout(page("Rehearsal", _PURPOSE, (body, 1), actions=actions))
        self.resize(1120, 640)
        self.finished.connect(self.stop)
        self._show_state()

    def choose_table(self) -> None:
        if path := dialogs.open_path(self, "Choose a table of measurements", dialogs.SHEETS):
            self.lab.addItem(f"Table: {path.name}", path)
            self.lab.setCurrentIndex(self.lab.count() - 1)

    def play(self) -> None:
        self.notices.clear()
        strategies = [name for name, check_box in self.strategies.items() if check_box.isChecked()]
        try:
            if not strategies:
                raise SoftCombiError("No strategy is chosen.", "Tick at least one.")
            settings = self.form.value().model_dump() | {"strategies": strategies}
        except SoftCombiError as error:
            self.notices.failure(error)
            return
        lab = self.lab.currentData()
        campaign = self._session.campaign
        if campaign is not None:
            settings |= {"table": lab} if isinstance(lab, Path) else {"lab": lab}
        self.view.clear()
        self.view.footnote.clear()
        work = partial(_rehearsing, campaign or lab, settings)
        self._task = self._session.run(work, self._show_result, self._show_progress, self.notices.failure)
        self._task.ended.connect(self._show_state)
        self._show_progress(Progress("Starting"))
        self._show_state()

    def stop(self) -> None:
        if self._task and self._task.active:
            self._task.cancel()

    def _list_labs(self) -> None:
        campaign = self._session.campaign
        history = self._session.history
        if campaign is None:
            for example in EXAMPLES.values():
                self.lab.addItem(example.title, example.name)
            return
        if campaign.example:
            self.lab.addItem("The example's own lab", "example")
        if history is not None and can_learn(history):
            self.lab.addItem("The present model", "model")
        self.lab.addItem("A made-up landscape", "made-up")

    def _show_state(self) -> None:
        busy = bool(self._task and self._task.active)
        for widget in (self.stop_button, self._progress_bar, self._stage):
            widget.setVisible(busy)
        self.play_button.setVisible(not busy)

    def _show_progress(self, progress: Progress) -> None:
        self._stage.setText(progress.stage)
        self._progress_bar.setRange(0, progress.total)
        self._progress_bar.setValue(progress.done)
        if hasattr(progress.detail, "runs"):
            self.view.draw(progress.detail)  # type: ignore[arg-type]

    def _show_result(self, standings: "Standings") -> None:
        self.view.show_final(standings)
        self.notices.success("advice", standings.advice)


def _rehearsing(subject: Any, settings: dict[str, Any]) -> "Job[Standings]":
    from softcombi_gui.rehearsal.api import rehearsing

    return rehearsing(subject, **settings)
