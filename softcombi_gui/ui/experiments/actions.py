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


class ExperimentAction(NamedTuple):
    """An entry of the menu. `applies` masks the experiments that it suits; `perform` returns a message."""

    icon: str
    tip: str
    applies: Callable[[History], Flags]
    perform: Callable[["Campaign", list[str]], str]


ACTIONS = {
    "Mark as failed": ExperimentAction(
        "close",
        "It could not be made or run. Proposals learn to avoid what fails.",
        lambda history: np.isin(history.states, ["pending", "measured"]),
        lambda campaign, ids: campaign.fail(ids),
    ),
    "Withdraw": ExperimentAction(
        "minus",
        "It will not be run, and is not proposed again.",
        lambda history: history.states == "pending",
        lambda campaign, ids: campaign.withdraw(ids),
    ),
    "Restore": ExperimentAction(
        "restore",
        "It is no longer failed or withdrawn.",
        lambda history: np.isin(history.states, ["failed", "withdrawn"]),
        lambda campaign, ids: campaign.restore(ids),
    ),
    "Exclude from the model": ExperimentAction(
        "eye-off",
        "Keep the result, but do not learn from it.",
        lambda history: np.isin(history.states, ["measured", "failed"]) & ~history.excluded,
        lambda campaign, ids: campaign.exclude(ids),
    ),
    "Include again": ExperimentAction(
        "eye",
        "Learn from the result again.",
        lambda history: history.excluded,
        lambda campaign, ids: campaign.exclude(ids, False),
    ),
    "Repeat": ExperimentAction(
        "repeat",
        "Add a replicate to the experiments that await results. Replicates show how noisy the lab is.",
        lambda history: history.states != "withdrawn",
        lambda campaign, ids: f"Added {', '.join(campaign.replicate(ids))}",
    ),
}


class ExperimentMenu(QMenu):
    """The menu of `ACTIONS`. Each entry acts on those of the selected experiments that it suits."""

    def __init__(self, session: Session, notices: Notices, parent: QWidget) -> None:
        super().__init__(parent, toolTipsVisible=True)
        self._session = session
        self._notices = notices
        self.entries = {text: self.addAction(text, partial(self._perform, action)) for text, action in ACTIONS.items()}
        for text, action in ACTIONS.items():
            theme.set_icon(self.entries[text], action.icon, "muted")
            self.entries[text].setToolTip(action.tip)
        self.aboutToShow.connect(self._update_enabled)

    def _applicable_ids(self, action: ExperimentAction) -> list[str]:
        history = self._session.history
        if not history:
            return []
        return [name for name in history.ids[action.applies(history)] if name in self._session.selection]

    def _update_enabled(self) -> None:
        for text, action in ACTIONS.items():
            self.entries[text].setEnabled(bool(self._applicable_ids(action)))

    def _perform(self, action: ExperimentAction) -> None:
        if (campaign := self._session.campaign) and (ids := self._applicable_ids(action)):
            self._notices.clear("failure")
            self._session.change(partial(action.perform, campaign, ids), self._session.say, self._notices.failure)
