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
from softcombi_gui.jobs import Job, drain
from softcombi_gui.models.spec import ModelSpec

if TYPE_CHECKING:
    from pandas import DataFrame

    from softcombi_gui.insight.api import Insight
    from softcombi_gui.insight.report.contents import Report

Where: TypeAlias = str | PathLike[str]


class CampaignQueries:
    """Each answer is for the campaign as it is now, whoever changed it last."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._location = repository.journal.location
        self._insight: Insight | None = None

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
        return self._repository.last_seen().state.id

    @property
    def seed(self) -> int:
        return self._repository.last_seen().state.seed

    @property
    def example(self) -> str | None:
        return self._repository.last_seen().state.example

    @property
    def design(self) -> Design:
        return self._state.design

    @property
    def former_names(self) -> Mapping[str, str]:
        """The present name of each column that was renamed, for sheets written before."""
        return self._state.former_names

    @property
    def model(self) -> ModelSpec:
        """The model that drives the proposals."""
        return ModelSpec.model_validate(self._state.model)

    # What it holds.

    def snapshot(self) -> Snapshot:
        """The whole campaign at this moment, which is what a use case takes."""
        return self._repository.snapshot()

    def history(self) -> History:
        """The experiments as arrays: the same object until someone changes the campaign."""
        return self._state.history

    def experiments(self) -> "DataFrame":
        from softcombi_gui.sheets.layout import experiment_frame

        return experiment_frame(exporting.shown(self._state))

    def curves(self) -> "DataFrame":
        """A row for each point of each curve: id, response, against, x and y."""
        from softcombi_gui.sheets.layout import curve_frame

        return curve_frame(self.history())

    def status(self) -> Status:
        return Status.of(self._state)

    def generations(self) -> list[Generation]:
        """Each proposed generation, with the settings and the model that made it."""
        return list(self._state.proposals)

    def corrections(self) -> "DataFrame":
        """Every value that was replaced, with the old one and the time."""
        from softcombi_gui.campaign.log import corrections_frame

        return corrections_frame(self._repository.snapshot())

    def log(self) -> "DataFrame":
        from softcombi_gui.campaign.log import log_frame

        return log_frame(self._repository.snapshot())

    def export(
        self, out: Where, generation: int | None = None, batch_mass: float | None = None, pending: bool = False
    ) -> int:
        """Write every experiment, or one generation's, or the pending ones, to a sheet. Returns how many."""
        return exporting.export(self._state, Path(out), self.name, generation, batch_mass, pending)

    def preparation(self, batch_mass: float, generation: int | None = None, pending: bool = False) -> "DataFrame":
        """What to weigh or pipette for so many grams of each sample, as on the worksheet Preparation."""
        return exporting.preparation(self._state, batch_mass, generation, pending).frame()

    def export_dispensing(
        self, out: Where, batch_mass: float, generation: int | None = None, pending: bool = False
    ) -> int:
        """Write a .csv of sample, well, stock and volume, for a robot. Returns how many volumes it has."""
        from softcombi_gui.sheets.exporting.writing import write_dispensing

        return write_dispensing(Path(out), exporting.preparation(self._state, batch_mass, generation, pending))

    # What it has learnt.

    def insight(self) -> "Insight":
        """The analyses, each as a table: `insight().best()`, `.elements()`, `.outlook()` and so on."""
        return self._insight_of(self._state)

    def report(self, out: Where) -> None:
        """Write the design, the method and the analyses as one HTML file."""
        drain(self.reporting(out))

    def reporting(self, out: Where) -> Job[None]:
        """`report` as a job."""
        from softcombi_gui.campaign.reporting import writing_html

        return writing_html(self.compiling_report(), Path(out))

    def compiling_report(self) -> "Job[Report]":
        """The report's contents, for any way of laying them out."""
        from softcombi_gui.campaign.reporting import compiling

        state = self._state
        return (yield from compiling(self.name, state, self._insight_of(state)))

    def _insight_of(self, state: CampaignState) -> "Insight":
        """The same object, with all that it has worked out, until the campaign changes."""
        from softcombi_gui.insight.api import Insight

        spec = ModelSpec.model_validate(state.model)
        known = self._insight
        if known is None or known.history is not state.history or known.model.spec != spec:
            known = self._insight = Insight(state.history, spec, state.model_seed)
        return known

    @property
    def _state(self) -> CampaignState:
        return self._repository.snapshot().state
