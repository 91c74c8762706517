"""The guided strategy's "Generations left", counted down as generations are accepted."""

from collections.abc import Sequence

from PySide6.QtCore import QObject

from softcombi_gui.campaign.state.campaign_state import Generation
from softcombi_gui.ui.optimise.settings import RequestForm
from softcombi_gui.ui.runtime.session import Session

SETTING = "generations_left"


class Countdown(QObject):
    """Sets the form's field when a campaign is opened, and when a generation is added or undone."""

    def __init__(self, session: Session, form: RequestForm) -> None:
        super().__init__(form)
        self._session = session
        self._form = form
        self._experiments = 0
        self._generations: list[Generation] = []
        session.changed.connect(self._follow)

    def restart(self) -> None:
        """For the campaign that is open now."""
        self._read()
        self._show(generations_left(self._generations))

    def _read(self) -> None:
        campaign = self._session.campaign
        self._experiments = len(self._session.history or ())
        self._generations = campaign.generations() if campaign else []

    def _follow(self) -> None:
        if len(self._session.history or ()) == self._experiments:
            return
        before = self._generations
        self._read()
        undone = before[len(self._generations) :]
        if undone and SETTING in undone[0].settings:
            self._show(undone[0].settings[SETTING])
        elif len(before) != len(self._generations):
            self._show(generations_left(self._generations))

    def _show(self, left: int | None) -> None:
        self._form.forms["guided"].rest.set_values({SETTING: left})


def generations_left(generations: Sequence[Generation]) -> int | None:
    """After these, by what the last guided one was told. None if that is not known, or if the plan has run out."""
    for since, generation in enumerate(reversed(generations), 1):
        if SETTING in generation.settings:
            left = (generation.settings[SETTING] or 0) - since
            return left if left > 0 else None
    return None
