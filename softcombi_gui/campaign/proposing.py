"""Working out the next generation, and storing it once it is accepted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from softcombi_gui.campaign.rows import stored_rows
from softcombi_gui.campaign.state.replay import Action, with_rows
from softcombi_gui.campaign.state.repository import Snapshot
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.changes import Additions
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.reasons import full_reasons
from softcombi_gui.jobs import Job
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.strategies.generation import propose_generation
from softcombi_gui.strategies.request import Proposal, Request
from softcombi_gui.wording import counted


@dataclass(frozen=True, eq=False)
class Draft:
    """A generation to look over. The campaign knows nothing of it until it is accepted."""

    request: Request
    proposal: Proposal
    generation: int
    history: History  # its experiments alone, with their ids and predictions
    action: Action = field(repr=False)
    basis: tuple[str, int] = field(repr=False)  # the campaign and the evidence that it rests on

    @property
    def remarks(self) -> tuple[str, ...]:
        return self.proposal.remarks

    def action_for(self, snapshot: Snapshot) -> Action:
        state = snapshot.state
        # The ids are worked out again in case a generation came and was undone.
        if self.basis != (state.id, state.evidence) or (
            snapshot.spent and _rows(snapshot, self.proposal)["ids"] != self.action["rows"]["ids"]
        ):
            cause = "The campaign has changed since this generation was worked out, so it was not stored."
            raise SoftCombiError(cause, "Propose again.")
        return self.action


def drafting(snapshot: Snapshot, request: Request) -> Job[Draft]:
    state = snapshot.state
    number = snapshot.state.next_generation
    seed = int(np.random.default_rng([state.seed, number]).integers(2**31))
    spec = ModelSpec.model_validate(state.model)
    memory = state.memory.get(request.strategy, {})
    proposal = yield from propose_generation(state.history, request, spec, seed, memory, model_seed=state.model_seed)
    rows = {**_rows(snapshot, proposal), "reasons": full_reasons(state.history, proposal.recipes, proposal.reasons)}
    action = {
        "kind": "generation",
        "summary": f"Proposed generation {number} ({counted(len(proposal.recipes), 'experiment')})",
        "number": number,
        "request": request.model_dump(mode="json"),
        "settings": dict(proposal.settings),
        "model": spec.model_dump(mode="json"),
        "remarks": proposal.remarks,
        "memory": dict(proposal.memory),
        "rows": rows,
    }
    history = with_rows(state, rows).history.rows(np.arange(len(proposal.recipes)) + len(state))
    return Draft(request, proposal, number, history, action, (state.id, state.evidence))


def _rows(snapshot: Snapshot, proposal: Proposal) -> Mapping[str, Any]:
    generations = np.full(len(proposal.recipes), snapshot.state.next_generation)
    return stored_rows(snapshot, Additions(proposal.recipes, generations=generations), proposal.predictions)


def proposal_frame(draft: Draft) -> pd.DataFrame:
    """The ids, the factors, the samples where they can be shared, the cost where there are prices, and the predictions."""
    history = draft.history
    design = draft.history.design
    more: dict[str, Any] = {"sample": history.samples} if len(design.sample_columns) < len(design.factors) else {}
    more |= {name: history.outcomes[name] for name in design.known_names}
    for name, prediction in history.predictions.items():
        more |= prediction.columns(name)
    frame = pd.concat(
        [pd.DataFrame({"id": history.ids}), recipe_frame(design, history.recipes), pd.DataFrame(more)], axis=1
    )
    frame.attrs["remarks"] = draft.remarks
    return frame
