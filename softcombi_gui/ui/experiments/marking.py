"""What can be done to the selected experiments."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtWidgets import QMenu, QWidget

from softcombi_gui.arrays import Flags
from softcombi_gui.experiments.history import History
from softcombi_gui.ui.kit import theme
from softcombi_gui.ui.kit.notices import Notices
from softcombi_gui.ui.runtime.session import Session

if TYPE_CHECKING:
    from softcombi_gui.campaign.api import Campaign


class Mark(NamedTuple):
    icon: str
    tip: str
    applies: Callable[[History], Flags]
    do: Callable[["Campaign", list[str]], str]


MARKS = {
    "Mark as failed": Mark(
        "close",
        "It could not be made or run. Proposals learn to avoid what fails.",
        lambda history: np.isin(history.states, ["pending", "measured"]),
        lambda campaign, ids: campaign.fail(ids),
    ),
    "Withdraw": Mark(
        "minus",
        "It will not be run, and is not proposed again.",
        lambda history: history.states == "pending",
        lambda campaign, ids: campaign.withdraw(ids),
    ),
    "Restore": Mark(
        "restore",
        "It is no longer failed or withdrawn.",
        lambda history: np.isin(history.states, ["failed", "withdrawn"]),
        lambda campaign, ids: campaign.restore(ids),
    ),
    "Exclude from the model": Mark(
        "eye-off-outline",
        "Keep the result, but do not learn from it.",
        lambda history: np.isin(history.states, ["measured", "failed"]) & ~history.excluded,
        lambda campaign, ids: campaign.exclude(ids),
    ),
    "Include again": Mark(
        "eye-outline",
        "Learn from the result again.",
        lambda history: history.excluded,
        lambda campaign, ids: campaign.exclude(ids, False),
    ),
    "Repeat": Mark(
        "repeat",
        "Add a replicate to the experiments that await results. Replicates show how noisy the lab is.",
        lambda history: history.states != "withdrawn",
        lambda campaign, ids: f"Added {', '.join(campaign.replicate(ids))}",
    ),
}


class MarkMenu(QMenu):
    """Each entry acts on those of the selected experiments that it suits."""

    def __init__(self, session: Session, notices: Notices, parent: QWidget) -> None:
        super().__init__(parent, toolTipsVisible=True)
        self._session = session
        self._notices = notices
        self.entries = {text: self.addAction(text, partial(self._do, mark)) for text, mark in MARKS.items()}
        for text, mark in MARKS.items():
            theme.set_icon(self.entries[text], mark.icon, "muted")
            self.entries[text].setToolTip(mark.tip)
        self.aboutToShow.connect(self._enable)

    def _suited(self, mark: Mark) -> list[str]:
        history = self._session.history
        return (
            [name for name in history.ids[mark.applies(history)] if name in self._session.selection] if history else []
        )

    def _enable(self) -> None:
        for text, mark in MARKS.items():
            self.entries[text].setEnabled(bool(self._suited(mark)))

    def _do(self, mark: Mark) -> None:
        if (campaign := self._session.campaign) and (ids := self._suited(mark)):
            self._notices.clear("failure")
            self._session.change(partial(mark.do, campaign, ids), self._session.say, self._notices.failure)
