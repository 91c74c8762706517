"""Where a campaign stands."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np

from softcombi_gui.campaign.wording import counted
from softcombi_gui.experiments.history import History


@dataclass(frozen=True)
class Status:
    generation: int  # the latest; 0 before the first
    experiments: int
    pending: int
    measured: int
    failed: int
    withdrawn: int
    excluded: int
    best: str | None  # the id of the best single measurement
    best_values: dict[str, float]  # its responses and objectives

    @classmethod
    def of(cls, history: History) -> "Status":
        states = Counter(history.states.tolist())
        best = history.ranking[:1]
        values = {name: float(column[row]) for row in best for name, column in history.outcomes.items()}
        return cls(
            history.last_generation,
            len(history),
            *(states[state] for state in ("pending", "measured", "failed", "withdrawn")),
            excluded=int(history.excluded.sum()),
            best=history.ids[best[0]] if len(best) else None,
            best_values={name: value for name, value in values.items() if not np.isnan(value)},
        )

    @property
    def next_step(self) -> Literal["propose", "record"]:
        return "record" if self.pending else "propose"

    @property
    def headline(self) -> str:
        if self.pending:
            return f"Generation {self.generation}: {self.pending:,} awaiting results"
        if self.generation:
            return f"Generation {self.generation} is complete: {counted(self.measured, 'result')} so far"
        return f"{counted(self.measured, 'earlier result')} loaded" if self.measured else "No experiments yet"
