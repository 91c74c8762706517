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
from softcombi_gui.jobs import Job
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.settings import validated
from softcombi_gui.strategies.generation import SETTINGS, propose_generation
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

    def action_for(self, page: Snapshot) -> Action:
        ledger = page.ledger
        # The ids are worked out again in case a generation came and was undone.
        if self.basis != (ledger.id, ledger.evidence) or (
            page.spent and _rows(page, self.proposal)["ids"] != self.action["rows"]["ids"]
        ):
            cause = "The campaign has changed since this generation was worked out, so it was not stored."
            raise SoftCombiError(cause, "Propose again.")
        return self.action


def drafting(page: Snapshot, request: Request) -> Job[Draft]:
    ledger = page.ledger
    number = page.ledger.next_generation
    validated(SETTINGS[request.strategy], request.settings, f"The {request.strategy} strategy", Request.model_fields)
    seed = int(np.random.default_rng([ledger.seed, number]).integers(2**31))
    spec = ModelSpec.model_validate(ledger.model)
    memory = ledger.memory.get(request.strategy, {})
    proposal = yield from propose_generation(ledger.history, request, spec, seed, memory)
    rows = _rows(page, proposal)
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
    history = with_rows(ledger, rows).history.rows(np.arange(len(proposal.recipes)) + len(ledger))
    return Draft(request, proposal, number, history, action, (ledger.id, ledger.evidence))


def _rows(page: Snapshot, proposal: Proposal) -> Mapping[str, Any]:
    generations = np.full(len(proposal.recipes), page.ledger.next_generation)
    return stored_rows(page, Additions(proposal.recipes, generations=generations), proposal.predictions)


def proposal_frame(draft: Draft) -> pd.DataFrame:
    """The ids, the factors, the samples where they can be shared, and the predictions."""
    history = draft.history
    design = draft.history.design
    more: dict[str, Any] = {"sample": history.samples} if len(design.sample_columns) < len(design.factors) else {}
    for name, prediction in history.predictions.items():
        more |= prediction.columns(name)
    frame = pd.concat(
        [pd.DataFrame({"id": history.ids}), recipe_frame(design, history.recipes), pd.DataFrame(more)], axis=1
    )
    frame.attrs["remarks"] = draft.remarks
    return frame
