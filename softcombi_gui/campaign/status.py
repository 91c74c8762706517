"""Where a campaign stands."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.tuning import TUNING
from softcombi_gui.wording import counted


@dataclass(frozen=True)
class Status:
    """Where a campaign stands, and what to do next."""

    headline: str  # such as "Generation 3: 24 awaiting results"
    next_step: Literal["propose", "record"]
    generation: int  # the latest; 0 before the first
    upcoming: int  # the number that the next proposal gets
    experiments: int
    pending: int
    measured: int
    failed: int
    withdrawn: int
    excluded: int
    best: str | None  # the id of the best single measurement
    best_values: dict[str, float]  # its responses and objectives
    remarks: tuple[str, ...]  # which name the wild values

    @classmethod
    def of(cls, state: CampaignState) -> "Status":
        from softcombi_gui.models.preparation import prepare

        history = state.history
        states = Counter(state.states.tolist())
        best = history.ranking[:1]
        values = {name: float(column[row]) for row in best for name, column in history.outcomes.items()}
        return cls(
            headline=_headline(state, states["measured"]),
            next_step="record" if len(state.in_the_lab) else "propose",
            generation=state.next_generation - 1,
            upcoming=state.next_generation,
            experiments=len(state),
            pending=states["pending"],
            measured=states["measured"],
            failed=states["failed"],
            withdrawn=states["withdrawn"],
            excluded=int(state.excluded.sum()),
            best=state.ids[best[0]] if len(best) else None,
            best_values={name: value for name, value in values.items() if not np.isnan(value)},
            remarks=prepare(history, TUNING).remarks,
        )


def _headline(state: CampaignState, measured: int) -> str:
    upcoming = state.next_generation
    if len(away := state.in_the_lab):
        first = away.min()
        last = away.max()
        which = f"Generation {last}" if first == last else f"Generations {first} to {last}"
        return f"{which}: {len(away):,} awaiting results"
    if own := int((state.states[state.generations == upcoming] == "pending").sum()):
        return f"{counted(own, 'experiment')} of your own set aside for generation {upcoming}"
    if upcoming > 1:
        return f"Generation {upcoming - 1} is complete: {counted(measured, 'result')} so far"
    return f"{counted(measured, 'earlier result')} loaded" if measured else "No results yet"
