"""The campaign as the window, the command line and Python all use it."""

import operator
import secrets
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from softcombi_gui.arrays import Floats
from softcombi_gui.campaign import editing, exporting
from softcombi_gui.campaign.concluding import Concluding
from softcombi_gui.campaign.queries import Where
from softcombi_gui.campaign.recording import changes_action
from softcombi_gui.campaign.revision import planning
from softcombi_gui.campaign.state.replay import Action
from softcombi_gui.campaign.state.repository import Repository, Snapshot
from softcombi_gui.design.tree import Design
from softcombi_gui.design.xml import to_xml
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.changes import Changes
from softcombi_gui.experiments.history import History
from softcombi_gui.experiments.typed import Ids, id_list
from softcombi_gui.jobs import Job, drain
from softcombi_gui.models.selection.grid import SearchSettings
from softcombi_gui.models.spec import ModelSpec, as_model_spec
from softcombi_gui.settings import keywords
from softcombi_gui.sheets.importing.options import ImportOptions
from softcombi_gui.sheets.suggesting.options import SheetOptions
from softcombi_gui.store.journal import Journal
from softcombi_gui.store.location import Location
from softcombi_gui.strategies.classic.settings import ClassicSettings
from softcombi_gui.strategies.guided.settings import GuidedSettings
from softcombi_gui.strategies.optimal.settings import OptimalSettings
from softcombi_gui.strategies.request import Request, request_for

if TYPE_CHECKING:
    from pandas import DataFrame

    from softcombi_gui.campaign.from_sheet import CampaignSuggestion, SheetSource
    from softcombi_gui.campaign.proposing import Draft
    from softcombi_gui.campaign.reworking import Edits
    from softcombi_gui.library.saved_model import SavedModel
    from softcombi_gui.library.transfer import TransferTrial
    from softcombi_gui.models.selection.assessment import Assessment
    from softcombi_gui.models.selection.leaderboard import SearchResult
    from softcombi_gui.sheets.importing.plan import ImportPlan


class Campaign(Concluding):
    """A design with its generations and results. Every method that changes it stores the change at once, whole or
    not at all, and can be undone. Any thread may use it, and several programs may have it open."""

    @classmethod
    def create(
        cls,
        path: Where,
        design: Where | Design,
        seed: int | None = None,
        example: str | None = None,
        name: str | None = None,
    ) -> "Campaign":
        """Start a campaign in a new file or, given a database URL and a `name`, on a server."""
        from softcombi_gui.design.files import sound_design

        if seed is None:
            seed = secrets.randbelow(1_000_000)
        elif not hasattr(seed, "__index__") or not 0 <= seed < 2**63:
            raise SoftCombiError(f"The seed is {seed!r}.", "Give a whole number from 0 up, of at most 18 digits.")
        repository = Repository(Journal(Location.of(path, name)))
        repository.start(to_xml(sound_design(design)), operator.index(seed), example)
        repository.snapshot()
        return cls(repository)

    @classmethod
    @keywords(SheetOptions)
    def from_sheet(
        cls, path: Where, sheet: "SheetSource", *, seed: int | None = None, name: str | None = None, **options: Any
    ) -> "Campaign":
        """Start a campaign with the design that a sheet or a DataFrame suggests, and with its rows as earlier data."""
        wanted = SheetOptions(**options)
        found = cls.suggest(sheet, **options)
        if found.design and not (wanted.maximize or wanted.minimize or wanted.accept):
            aim = found.design.objectives[0]
            remedy = f"Give one, such as {aim.goal}={aim.parsed.bare_name!r}, or accept=True for that."
            raise SoftCombiError("The campaign needs an aim.", remedy)
        return cls.create_with(path, *found.settled(), seed=seed, name=name)

    @staticmethod
    @keywords(SheetOptions)
    def suggest(sheet: "SheetSource", **options: Any) -> "CampaignSuggestion":
        """What `from_sheet` would make of a sheet, and what it would ask. Stores nothing."""
        from softcombi_gui.campaign.from_sheet import suggest_campaign

        return suggest_campaign(sheet, SheetOptions(**options))

    @classmethod
    def create_with(
        cls, path: Where, design: Design, changes: Changes, seed: int | None = None, name: str | None = None
    ) -> "Campaign":
        """Start a campaign with what `suggest(…).settled()` gives."""
        campaign = cls.create(path, design, seed, name=name)
        campaign.apply(changes)
        return campaign

    @classmethod
    def open(cls, path: Where, name: str | None = None) -> "Campaign":
        repository = Repository(Journal(Location.of(path, name)))
        repository.journal.check()
        repository.snapshot()
        return cls(repository)

    @staticmethod
    def names_at(url: str) -> list[str]:
        """The campaigns on a database server."""
        return Journal(Location.of(url)).names()

    # Proposing.

    @keywords(Request, GuidedSettings, ClassicSettings, OptimalSettings, without=["settings"])
    def propose(
        self, size: int, *, out: Where | None = None, batch_mass: float | None = None, **settings: Any
    ) -> "DataFrame":
        """Propose and store the next generation, and write its sheet if `out` is given.

        Returns the ids, the factors and the predictions.
        """
        from softcombi_gui.campaign.proposing import proposal_frame

        request = request_for(size, **settings)
        draft = drain(self.proposing(request, out, batch_mass))
        self.accept(draft, out, batch_mass)
        if len(draft.history) < request.size or draft.proposal.is_too_small:
            warnings.warn(" ".join(draft.remarks), stacklevel=2)
        return proposal_frame(draft)

    def proposing(self, request: Request, out: Where | None = None, batch_mass: float | None = None) -> "Job[Draft]":
        """Work out the next generation, and store nothing. With `out`, first see that its sheet can be written."""
        from softcombi_gui.campaign.proposing import drafting

        if not isinstance(request, Request):
            raise SoftCombiError(f"{request!r} is not a Request.", "Write, for example, proposing(Request(size=12)).")
        snapshot = self._repository.snapshot()
        if out is not None:
            from softcombi_gui.sheets.exporting.writing import check_destination

            check_destination(out, History.of(snapshot.state.design), batch_mass)
        if batch_mass is not None:
            request = request.model_copy(update={"batch_mass": batch_mass})
        return (yield from drafting(snapshot, request))

    @keywords(Request, GuidedSettings, ClassicSettings, OptimalSettings, without=["settings"])
    def draft(self, size: int, **settings: Any) -> "Draft":
        """The next generation as `propose` would choose it, to work on and then `accept`. Stores nothing."""
        return drain(self.proposing(request_for(size, **settings)))

    def rework(self, draft: "Draft", reject: Ids = (), edit: "Edits | None" = None) -> "Draft":
        """The draft with other recipes in the rejected rows, and with edits such as {"G2-03": {"Cu": 55}}."""
        from softcombi_gui.campaign.reworking import reworking

        return drain(reworking(self.snapshot(), draft, reject, edit or {}))

    def propose_again(self, draft: "Draft", keep: Ids = ()) -> "Draft":
        """The draft with new recipes in all rows but those that are kept or were edited."""
        from softcombi_gui.campaign.reworking import proposing_again

        return drain(proposing_again(self.snapshot(), draft, keep, None))

    def accept(self, draft: "Draft", out: Where | None = None, batch_mass: float | None = None) -> None:
        """Store a draft and write its sheet: both, or neither."""
        if out is None:
            self._repository.write(draft.action_for)
        else:
            self._repository.write(
                draft.action_for, partial(exporting.provisional_sheet, Path(out), self.name, batch_mass)
            )

    def reasons(self, rows: History) -> list[str]:
        """Why each of these experiments was proposed; "" for one of your own."""
        return [rows.reasons.get(name, "") for name in rows.ids]

    # Results. Each of these returns a line that says what it did.

    @keywords(ImportOptions)
    def record(self, results: "DataFrame", **options: Any) -> str:
        """Store a table of results by id, or of whole recipes with no id."""
        from softcombi_gui.campaign.importing import plan_frame

        return self.apply(plan_frame(self.snapshot(), results, ImportOptions(**options)).settled())

    @keywords(ImportOptions)
    def load(self, sheet: Where, **options: Any) -> str:
        """Store the results or the earlier data in a sheet."""
        return self.apply(self.preview(sheet, **options).settled())

    @keywords(ImportOptions)
    def preview(self, sheet: Where, **options: Any) -> "ImportPlan":
        """What `load` would do, and what it would ask. Stores nothing."""
        from softcombi_gui.campaign.importing import plan_import

        return plan_import(self.snapshot(), sheet, ImportOptions(**options))

    def apply(self, changes: Changes) -> str:
        return self._write(lambda snapshot: changes_action(snapshot, changes))

    def withdraw(self, ids: Ids) -> str:
        """Take pending experiments off the list. Their recipes are not proposed again."""
        return self._write(partial(editing.marking, id_list(ids), "state", "withdrawn", "Withdrew {}"))

    def fail(self, ids: Ids) -> str:
        return self._write(partial(editing.marking, id_list(ids), "state", "failed", "Marked {} as failed"))

    def restore(self, ids: Ids) -> str:
        """Make withdrawn or failed experiments pending again, or measured if they have results."""
        return self._write(partial(editing.marking, id_list(ids), "state", "pending", "Restored {}"))

    def exclude(self, ids: Ids, excluded: bool = True) -> str:
        """Keep results, but do not learn from them."""
        summary = "Excluded {}" if excluded else "Included {} again"
        return self._write(partial(editing.marking, id_list(ids), "excluded", excluded, summary))

    def note(self, ids: Ids, text: str) -> str:
        return self._write(partial(editing.marking, id_list(ids), "note", text, "Changed the note of {}"))

    # The chemist's own experiments.

    def add(self, recipe: Mapping[str, Any] | Floats, note: str = "", upcoming: bool = False) -> str:
        """Add a recipe to the generation in the lab, or to the next if there is none or `upcoming`. Returns its id."""
        return self._add(partial(editing.adding, recipe, note, upcoming))[0]

    def replicate(self, ids: Ids) -> list[str]:
        """Add pending repeats of these experiments, on the same samples. Returns their ids."""
        return self._add(partial(editing.replicating, id_list(ids)))

    # Models.

    def set_model(self, spec: ModelSpec | str) -> None:
        """Choose the model that drives the proposals. A name, such as "trees", stands for that kind's defaults."""
        spec = as_model_spec(spec)
        action = {"kind": "model", "summary": f"Chose the model: {spec.title}", "model": spec.model_dump(mode="json")}
        self._repository.write(
            lambda snapshot: None if ModelSpec.model_validate(snapshot.state.model) == spec else action
        )

    @keywords(SearchSettings)
    def train(self, use: bool = False, **settings: Any) -> "SearchResult":
        """Search for a model. With `use`, the best drives the proposals if it clearly beats the automatic model."""
        from softcombi_gui.library.training import search_settings, searching

        found = drain(searching(self.history(), search_settings(settings), self.seed))
        if use and found.beats_automatic:
            self.set_model(found.best)
        return found

    def cross_validate(self, spec: ModelSpec | str | None = None) -> "Assessment":
        """How well a model, by default the one in use, predicts results that it has not seen."""
        from softcombi_gui.models.selection.validation import cross_validate

        return drain(cross_validate(self.history(), as_model_spec(spec or self.model), self.seed))

    def transfer(self, model: "SavedModel", match: Mapping[str, str] | None = None) -> "TransferTrial":
        """Start from a library model, unless that hurts. `match` has the design's names for the model's."""
        from softcombi_gui.library.transfer import trying_in

        trial = drain(trying_in(self, model, match))
        if trial.used:
            self.set_model(trial.spec)
        return trial

    # Changing the design.

    def plan_revision(
        self,
        design: Where | Design,
        renames: Mapping[str, str] | None = None,
        values: Mapping[str, Any] | None = None,
        conversions: Mapping[str, str] | None = None,
    ) -> planning.Revision:
        """What `revise` would do, and what it needs to be told. Stores nothing."""
        from softcombi_gui.design.files import sound_design

        return planning.plan_revision(self._state, sound_design(design), renames or {}, values or {}, conversions or {})

    def revise(
        self,
        design: Where | Design,
        renames: Mapping[str, str] | None = None,
        values: Mapping[str, Any] | None = None,
        conversions: Mapping[str, str] | None = None,
    ) -> planning.Revision:
        """Change the design and keep all the data.

        `renames` maps old names to new, with an option spelt "Choice:option". `values` says what a new condition
        was in the experiments so far. `conversions` has a formula such as "x + 273.15" for each change of unit.
        """
        from softcombi_gui.design.files import sound_design

        sound = sound_design(design)
        plans = []

        def compose(snapshot: Snapshot) -> Action | None:
            plans.append(planning.plan_revision(snapshot.state, sound, renames or {}, values or {}, conversions or {}))
            plans[-1].require_answers("" if isinstance(design, Design) else str(design))
            return plans[-1].action

        self._repository.write(compose)
        return plans[-1]

    # Taking things back.

    @property
    def undoable(self) -> str | None:
        """What `undo` would take back."""
        return next((step.summary for step in self._repository.snapshot().done[-1:]), None)

    @property
    def redoable(self) -> str | None:
        return next((step.summary for step in self._repository.snapshot().undone[-1:]), None)

    def undo(self) -> str:
        """Take back the latest action that is still in force, whoever made it."""
        return self._write(lambda snapshot: self._repository.reversal("undo", snapshot))

    def redo(self) -> str:
        return self._write(lambda snapshot: self._repository.reversal("redo", snapshot))

    def _add(self, compose: Callable[[Snapshot], Action | None]) -> list[str]:
        action = self._repository.write(compose)
        return action["rows"]["ids"] if action else []
