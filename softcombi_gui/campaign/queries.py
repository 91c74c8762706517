"""The half of `Campaign` that only reads."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from softcombi_gui.campaign import exporting
from softcombi_gui.campaign.state.campaign_state import CampaignState, Generation
from softcombi_gui.campaign.state.repository import Repository, Snapshot
from softcombi_gui.campaign.status import Status
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.history import History
from softcombi_gui.models.spec import ModelSpec

if TYPE_CHECKING:
    from pandas import DataFrame

Where: TypeAlias = str | PathLike[str]


class CampaignQueries:
    """Each answer is for the campaign as it is now, whoever changed it last."""

    def __init__(self, book: Repository) -> None:
        self._book = book
        self._location = book.journal.location

    def __repr__(self) -> str:
        return f"<Campaign {self._location}>"

    # What it is.

    @property
    def path(self) -> Path | None:
        """None on a server."""
        return self._location.path

    @property
    def location(self) -> str:
        """The path, or the server's URL with no password."""
        return self._location.address

    @property
    def name(self) -> str:
        return self.path.stem if self.path else self._location.name

    @property
    def id(self) -> str:
        """What tells this campaign's sheets from another's."""
        return self._book.last_seen().ledger.id

    @property
    def seed(self) -> int:
        return self._book.last_seen().ledger.seed

    @property
    def example(self) -> str | None:
        return self._book.last_seen().ledger.example

    @property
    def design(self) -> Design:
        return self._ledger.design

    @property
    def former_names(self) -> Mapping[str, str]:
        """The present name of each column that was renamed, for sheets written before."""
        return self._ledger.former_names

    @property
    def model(self) -> ModelSpec:
        """The model that drives the proposals."""
        return ModelSpec.model_validate(self._ledger.model)

    # What it holds.

    def snapshot(self) -> Snapshot:
        """The whole campaign at this moment, which is what a use case takes."""
        return self._book.page()

    def history(self) -> History:
        """The experiments as arrays: the same object until someone changes the campaign."""
        return self._ledger.history

    def experiments(self) -> "DataFrame":
        from softcombi_gui.sheets.layout import experiment_frame

        return experiment_frame(exporting.shown(self._ledger))

    def status(self) -> Status:
        return Status.of(self._ledger)

    def generations(self) -> list[Generation]:
        """Each proposed generation, with the settings and the model that made it."""
        return list(self._ledger.proposals)

    def corrections(self) -> "DataFrame":
        """Every value that was replaced, with the old one and the time."""
        from softcombi_gui.campaign.log import corrections_frame

        return corrections_frame(self._book.page())

    def log(self) -> "DataFrame":
        from softcombi_gui.campaign.log import log_frame

        return log_frame(self._book.page())

    def export(
        self, out: Where, generation: int | None = None, batch_mass: float | None = None, pending: bool = False
    ) -> int:
        """Write every experiment, or one generation's, or the pending ones, to a sheet. Returns how many."""
        return exporting.export(self._ledger, Path(out), self.name, generation, batch_mass, pending)

    @property
    def _ledger(self) -> CampaignState:
        return self._book.page().ledger
