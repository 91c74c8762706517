"""Working out the next generation, and storing it once it is accepted."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.campaign.rows import stored_rows
from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.campaign.state.replay import Action, with_rows
from softcombi_gui.campaign.state.repository import Snapshot
from softcombi_gui.campaign.steering import steering_record
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.changes import Additions
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.experiments.history import History, Prediction, recipe_keys
from softcombi_gui.experiments.places import place_columns, reactor_places
from softcombi_gui.insight.reasons import full_reasons
from softcombi_gui.jobs import Job
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.sheets.exporting.weighing import masses
from softcombi_gui.strategies.generation import propose_generation
from softcombi_gui.strategies.request import Proposal, Request
from softcombi_gui.strategies.steering.picks import UserPicks
from softcombi_gui.wording import counted

if TYPE_CHECKING:
    from pandas import DataFrame

    from softcombi_gui.sheets.importing.candidates import ListedRecipes


@dataclass(frozen=True, eq=False)
class Draft:
    """A generation to look over. The campaign knows nothing of it until it is accepted."""

    request: Request
    proposal: Proposal
    generation: int
    history: History  # its experiments alone, with their ids and predictions
    action: Action = field(repr=False)
    basis: tuple[str, int] = field(repr=False)  # the campaign and the evidence that it rests on
    picks: UserPicks = field(default_factory=UserPicks, repr=False)
    listed: "ListedRecipes | None" = field(default=None, repr=False)
    kept: frozenset[int] = frozenset()  # the places that stay when the rest are proposed again
    attempt: int = 0  # how often it has been proposed again

    @property
    def remarks(self) -> tuple[str, ...]:
        return self.proposal.remarks

    @property
    def table(self) -> "DataFrame":
        """The ids, the factors and the predictions, as `Campaign.propose` returns them."""
        return proposal_frame(self)

    @property
    def evaluation(self) -> "DataFrame | None":
        """Of an optimal design: each term's power, and the terms that it is confounded with."""
        return self.proposal.evaluation

    def action_for(self, snapshot: Snapshot) -> Action:
        state = snapshot.state
        # The ids are worked out again in case a generation came and was undone.
        if self.basis != (state.id, state.evidence) or (
            snapshot.spent and _rows(snapshot, self.proposal, self.listed)[1] != self.history.ids.tolist()
        ):
            cause = "The campaign has changed since this generation was worked out, so it was not stored."
            raise SoftCombiError(cause, "Propose again.")
        return self.action


def drafting(snapshot: Snapshot, request: Request) -> Job[Draft]:
    """The first draft of the next generation."""
    listed = None
    if request.candidates is not None:
        from softcombi_gui.campaign.listing import allowed_candidates

        listed = allowed_candidates(snapshot.state.design, request)
    picks = UserPicks()
    proposal = yield from choosing(snapshot.state, request, picks, listed)
    return drafted(snapshot, request, proposal, picks, listed)


def choosing(
    state: CampaignState, request: Request, picks: UserPicks, listed: "ListedRecipes | None", attempt: int = 0
) -> Job[Proposal]:
    """Run the strategy. Each attempt has other random numbers."""
    entropy = [state.seed, state.next_generation, *([attempt] if attempt else [])]
    seed = int(np.random.default_rng(entropy).integers(2**31))
    spec = ModelSpec.model_validate(state.model)
    memory = state.memory.get(request.strategy, {})
    picks = replace(picks, candidates=listed.recipes if listed else None, own=_waiting(state))
    if request.batch_mass is not None:
        picks = replace(picks, weigh=partial(masses, state.design, batch_mass=request.batch_mass))
    proposal = yield from propose_generation(
        state.history, request, spec, seed, memory, model_seed=state.model_seed, picks=picks
    )
    remarks = [*(listed.remarks if listed else ()), *proposal.remarks]
    placed = _stored_ids(state, proposal)
    remarks += [
        f"{name} has no place in this plan. Run it apart, or withdraw it." for name in picks.own if name not in placed
    ]
    return replace(proposal, remarks=tuple(remarks))


def drafted(
    snapshot: Snapshot, request: Request, proposal: Proposal, picks: UserPicks, listed: "ListedRecipes | None"
) -> Draft:
    """The proposal with its ids, its reasons in full, and the action that would store it."""
    state = snapshot.state
    number = state.next_generation
    rows, ids = _rows(snapshot, proposal, listed)
    reasons = full_reasons(state.history, proposal.recipes, proposal.reasons)
    if listed:
        origins = _listed_at(listed, proposal.recipes)
        reasons = [
            why if at is None else f"Row {listed.rows[at]} of the list. {why}"
            for why, at in zip(reasons, origins, strict=True)
        ]
    rows["reasons"] = [why for why, name in zip(reasons, ids, strict=True) if name not in state.rows]
    action = {
        "kind": "generation",
        "summary": f"Proposed generation {number} ({counted(len(proposal.recipes), 'experiment')})",
        "number": number,
        "request": request.model_dump(mode="json"),
        "settings": dict(proposal.settings),
        "model": ModelSpec.model_validate(state.model).model_dump(mode="json"),
        "remarks": proposal.remarks,
        "memory": dict(proposal.memory),
        "rows": rows,
    }
    if steering := steering_record(state.history, request, listed):
        action["steering"] = steering
    places = {}
    if state.design.reactors:
        places = dict(zip(ids, reactor_places(state.design, proposal.recipes, proposal.places), strict=True))
        action["places"] = places
    after = replace(with_rows(state, rows), places=places)
    history = after.history.rows([after.rows[name] for name in ids])
    history = replace(history, predictions=proposal.predictions, reasons=dict(zip(ids, reasons, strict=True)))
    return Draft(request, proposal, number, history, action, (state.id, state.evidence), picks, listed)


def _waiting(state: CampaignState) -> dict[str, Floats]:
    """By id, the chemist's own recipes that wait for a place in the reactor."""
    if not state.design.reactors:
        return {}
    rows = np.flatnonzero((state.generations == state.next_generation) & (state.states == "pending"))
    return {state.ids[row]: state.history.planned[row] for row in rows}


def _stored_ids(state: CampaignState, proposal: Proposal) -> list[str | None]:
    """For each recipe, its id if it is one of those that were waiting."""
    waiting: dict[bytes, list[str]] = {}  # confirmation runs share a recipe
    for name, recipe in _waiting(state).items():
        waiting.setdefault(recipe_keys(recipe[None])[0], []).append(name)
    return [waiting[key].pop(0) if waiting.get(key) else None for key in recipe_keys(proposal.recipes)]


def _listed_at(listed: "ListedRecipes", recipes: Recipes) -> list[int | None]:
    """Where each recipe first is in the list."""
    index = dict(zip(recipe_keys(listed.recipes[::-1]), reversed(range(len(listed.recipes))), strict=True))
    return [index.get(key) for key in recipe_keys(recipes)]


def _rows(snapshot: Snapshot, proposal: Proposal, listed: "ListedRecipes | None") -> tuple[dict[str, Any], list[str]]:
    """The experiments that are yet to be stored, and the ids of all."""
    stored = _stored_ids(snapshot.state, proposal)
    is_new = np.array([name is None for name in stored], bool)
    recipes = proposal.recipes[is_new]
    samples = None
    if listed and listed.samples.any():
        samples = np.array(["" if at is None else listed.samples[at] for at in _listed_at(listed, recipes)], object)
    new = Additions(recipes, generations=np.full(len(recipes), snapshot.state.next_generation), samples=samples)
    predictions = {name: Prediction(*(part[is_new] for part in made)) for name, made in proposal.predictions.items()}
    rows = stored_rows(snapshot, new, predictions)
    new_ids = iter(rows["ids"])
    return rows, [name or next(new_ids) for name in stored]


def proposal_frame(draft: Draft) -> "DataFrame":
    """The ids, the factors and the predictions and, where the design has them, samples, places and cost."""
    import pandas as pd

    history = draft.history
    design = draft.history.design
    more: dict[str, Any] = {"sample": history.samples} if len(design.sample_columns) < len(design.factors) else {}
    more |= place_columns(history)
    more |= {name: history.outcomes[name] for name in design.known_names}
    for name, prediction in history.predictions.items():
        more |= prediction.columns(name)
    frame = pd.concat(
        [pd.DataFrame({"id": history.ids}), recipe_frame(design, history.recipes), pd.DataFrame(more)], axis=1
    )
    frame.attrs["remarks"] = draft.remarks
    return frame
