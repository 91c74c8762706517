"""Where a campaign stands."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from softcombi_gui.campaign.state.campaign_state import CampaignState
from softcombi_gui.wording import counted


@dataclass(frozen=True)
class Status:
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

    @classmethod
    def of(cls, ledger: CampaignState) -> "Status":
        history = ledger.history
        states = Counter(ledger.states.tolist())
        best = history.ranking[:1]
        values = {name: float(column[row]) for row in best for name, column in history.outcomes.items()}
        return cls(
            headline=_headline(ledger, states["measured"]),
            next_step="record" if len(ledger.in_the_lab) else "propose",
            generation=ledger.next_generation - 1,
            upcoming=ledger.next_generation,
            experiments=len(ledger),
            pending=states["pending"],
            measured=states["measured"],
            failed=states["failed"],
            withdrawn=states["withdrawn"],
            excluded=int(ledger.excluded.sum()),
            best=ledger.ids[best[0]] if len(best) else None,
            best_values={name: value for name, value in values.items() if not np.isnan(value)},
        )


def _headline(ledger: CampaignState, measured: int) -> str:
    upcoming = ledger.next_generation
    if len(away := ledger.in_the_lab):
        first = away.min()
        last = away.max()
        which = f"Generation {last}" if first == last else f"Generations {first} to {last}"
        return f"{which}: {len(away):,} awaiting results"
    if own := int((ledger.states[ledger.generations == upcoming] == "pending").sum()):
        return f"{counted(own, 'experiment')} of your own set aside for generation {upcoming}"
    if upcoming > 1:
        return f"Generation {upcoming - 1} is complete: {counted(measured, 'result')} so far"
    return f"{counted(measured, 'earlier result')} loaded" if measured else "No results yet"
