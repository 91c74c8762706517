"""What has been done to the campaign: its steps, the values that were corrected, and each generation's settings."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTabWidget, QWidget

from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.kit.tables import FrameModel, FrameView
from softcombi_gui.ui.kit.widgets import MARGIN, STRETCH, button, column, label, row
from softcombi_gui.ui.runtime.session import Session

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign

_TITLES = {"name": "Column", "summary": "Step", "old": "Was", "new": "Became", "action": "No."}


class HistoryDialog(QDialog):
    """Tables of the campaign's steps, corrections and generations, newest first, with Undo and Redo."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        assert session.campaign
        self._session = session
        self._campaign = session.campaign
        self.setWindowTitle("History of changes")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.tables = {name: FrameView(FrameModel(digits=12)) for name in ("Steps", "Corrected values", "Generations")}
        tabs = QTabWidget()
        self.notices = Notices()
        for name, table in self.tables.items():
            tabs.addTab(table, name)
        self.undo = button("Undo the last step", lambda: self._perform(self._campaign.undo), "undo")
        self.redo = button("Redo", lambda: self._perform(self._campaign.redo), "redo")
        purpose = label("Nothing is ever erased: a step that is undone stays on record, and can be redone.", "muted")
        buttons = row(self.undo, self.redo, STRETCH, button("Close", self.accept))
        self.setLayout(column(purpose, (tabs, 1), self.notices, buttons, margin=MARGIN))
        self.resize(860, 500)
        session.changed.connect(self._refresh)
        self._refresh()

    def _perform(self, step: Any) -> None:
        self.notices.clear()
        self._session.change(step, self._session.say, self.notices.failure)

    def _refresh(self) -> None:
        campaign = self._campaign
        self._session.read(lambda: (_tables(campaign), campaign.undoable, campaign.redoable), self._show)

    def _show(self, answer: tuple[list[pd.DataFrame], str | None, str | None]) -> None:
        frames, undoable, redoable = answer
        for table, frame in zip(self.tables.values(), frames, strict=True):
            table.set_frame(frame)
        self.undo.setEnabled(bool(undoable))
        self.redo.setEnabled(bool(redoable))


def _tables(campaign: "Campaign") -> list[pd.DataFrame]:
    generations = pd.DataFrame(
        [
            (
                made.number,
                made.time,
                len(made.ids),
                made.request["strategy"],
                "; ".join(made.steering.values()),
                _settings_text(made.settings),
            )
            for made in campaign.generations()
        ],
        columns=["generation", "time", "experiments", "strategy", "steering", "settings"],
    )
    return [_readable(frame) for frame in (campaign.log(), campaign.corrections(), generations)]


def _settings_text(settings: Any) -> str:
    return ", ".join(
        f"{name.replace('_', ' ')} " + (f"({_settings_text(value)})" if hasattr(value, "items") else str(value))
        for name, value in settings.items()
    )


def _readable(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame[::-1].copy()
    frame["time"] = [f"{datetime.fromisoformat(str(time)).astimezone():%Y-%m-%d %H:%M}" for time in frame["time"]]
    if "undone" in frame:
        frame["undone"] = ["undone" if undone else "" for undone in frame["undone"]]
    return frame.rename(columns=lambda name: _TITLES.get(name, name.capitalize()))
