"""What the tabs of the Model panel share: a job at a time, with its notices."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QPushButton, QWidget

from softcombi_gui.errors import SoftCombiError
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.widgets import STRETCH, Part, button, card, column, holding, row, scrolling
from softcombi_gui.ui.runtime.session import OnProgress, Session, Work
from softcombi_gui.ui.runtime.tasks import Task

SIDE_WIDTH = 310


class Tab(QWidget):
    """The base of the Model panel's tabs. It runs one job at a time, with a Stop button and notices.

    A subclass implements `update_controls`, which is called whenever a job starts or ends.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.notices = Notices()
        self.task: Task | None = None
        self.stop = button("Stop", self.cancel, icon="stop", tip="Stop now. Nothing is changed.")
        self.stop.hide()

    def lay_out(self, settings: list[Part], actions: list[Part], *results: Part) -> None:
        """Settings that scroll, above their buttons, on the left; results on the right."""
        side = card((scrolling(holding(column(*settings, STRETCH))), 1), *actions, self.stop)
        side.setFixedWidth(SIDE_WIDTH)
        self.setLayout(row(side, (column(self.notices, *results), 1)))
        self.setContentsMargins(0, 10, 0, 0)

    def update_controls(self) -> None:
        raise NotImplementedError

    def catch_up(self) -> None:
        """The campaign has changed, or the tab is shown."""
        self.update_controls()

    def reset(self) -> None:
        """Another campaign was opened."""
        self.notices.clear()

    def start(
        self,
        pressed: QPushButton,
        prepare: Callable[[], Work],
        on_done: Callable[[Any], object],
        on_progress: OnProgress = None,
    ) -> None:
        """Run the work that `prepare` makes of the settings. Stop takes the place of the button meanwhile."""
        self.notices.clear()
        try:
            work = prepare()
        except SoftCombiError as error:
            self.notices.failure(error)
            return
        self._pressed = pressed
        had_focus = pressed.hasFocus()
        self.task = self.session.run(work, on_done, on_progress, self.notices.failure, owner=self)
        self.task.ended.connect(self._ended)
        self.stop.show()
        if had_focus:
            self.stop.setFocus()
        pressed.hide()
        self.update_controls()

    def cancel(self) -> None:
        if self.task:
            self.task.cancel()

    def choose(self, spec: ModelSpec) -> None:
        """Let this model drive the proposals."""
        if campaign := self.session.campaign:
            message = f"Proposals now come from: {spec}"
            self.session.change(
                lambda: campaign.set_model(spec), lambda _: self.session.say(message), self.notices.failure
            )

    def _ended(self) -> None:
        self.task = None
        self._pressed.show()
        self.update_controls()
        if self.stop.hasFocus():
            self._pressed.setFocus()
        self.stop.hide()
