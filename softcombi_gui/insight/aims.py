"""The quantities that an analysis can be about, each with the direction in which it is better."""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.nodes.results import Objective
from softcombi_gui.design.objectives import gain, objective_values
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.history import History
from softcombi_gui.insight.formatting import significant_text
from softcombi_gui.wording import with_unit

OVERALL = "Overall score"


@dataclass(frozen=True)
class Aim:
    """An objective, a response, or the overall score of several objectives."""

    name: str
    unit: str
    objective: Objective  # says which way is better
    zero: float | None = None  # of the overall score alone: the fitness that scores 0
    is_mapped: bool = False  # nothing says which way is better, so the highest results stand in for the best

    @property
    def outcome(self) -> str | None:
        """Its name among the surrogate's outcomes; None for the overall score."""
        return self.name if self.zero is None else None

    @property
    def label(self) -> str:
        return with_unit(self.name, self.unit)

    @property
    def direction(self) -> str:
        if self.is_mapped:
            return "no objective, so “best” means highest"
        if self.objective.goal == "target":
            return f"closer to {self.text(float(self.objective.value or 0))} is better"
        return "higher is better" if self.objective.goal == "maximize" else "lower is better"

    def gain(self, values: Floats) -> Floats:
        """The values turned so that higher is better."""
        return gain(self.objective, values)

    def from_model(self, values: Floats) -> Floats:
        """The surrogate's values in this aim's units. Only the overall score is rescaled."""
        return values if self.zero is None else 100 * (values - self.zero)

    def measured(self, history: History) -> Floats:
        """A value for each experiment; NaN where there is none to learn from."""
        values = history.fitness if self.outcome is None else history.outcomes[self.name]
        return np.where(history.usable & np.isfinite(values), self.from_model(values), np.nan)

    def text(self, value: float, digits: int = 3) -> str:
        return f"{significant_text(value, digits)} {self.unit}".strip()


def objective_aims(design: Design) -> list[Aim]:
    """One for each of the design's objectives."""
    objectives = zip(design.objective_names, design.objectives, strict=True)
    return [Aim(name, design.unit_of(name), objective) for name, objective in objectives]


def responses_in(design: Design, outcome: str | None) -> list[str]:
    """The responses that an outcome is computed from; None stands for all the objectives."""
    if outcome in design.response_names:
        return [str(outcome)]
    objectives = zip(design.objective_names, design.objectives, strict=True)
    used = {each for name, objective in objectives if outcome in (None, name) for each in objective.parsed.names}
    return [name for name in design.response_names if name in used]


def aims_of(history: History) -> dict[str, Aim]:
    """By name, the main one first."""
    design = history.design
    aims = objective_aims(design)
    if len(aims) > 1:
        # 0 is the worst measured on every objective at once, and 100 the best.
        worst = np.nan_to_num(np.fmin.reduce(history.gains, initial=np.inf), posinf=0)
        name = OVERALL if OVERALL not in design.outcome_names else f"{OVERALL} of all objectives"
        aims.insert(0, Aim(name, "", Objective(goal="maximize", formula=""), float(worst @ history.weights)))
    others = [name for name in design.response_names if name not in design.objective_names]
    for name in others:
        is_mapped = not design.objectives and all(limit.response != name for limit in design.limits)
        aims.append(Aim(name, design.unit_of(name), _implied_objective(history, name), is_mapped=is_mapped))
    return {aim.name: aim for aim in aims}


def _implied_objective(history: History, name: str) -> Objective:
    """A response is better the way that its limits say, or else the way that raises the objectives."""
    design = history.design
    for limit in design.limits:
        if limit.response == name and limit.min is not None and limit.max is not None:
            return Objective(goal="target", formula="", value=Decimal(f"{(limit.min + limit.max) / 2:.12g}"))
        if limit.response == name:
            return Objective(goal="maximize" if limit.max is None else "minimize", formula="")
    if not design.objectives:
        return Objective(goal="maximize", formula="")
    nudged = history.outcomes | {name: history.outcomes[name] + 1e-6 * (np.abs(history.outcomes[name]) + 1e-6)}
    gains = np.column_stack(
        [gain(aim, objective_values(design, aim, history.recipes, nudged)) for aim in design.objectives]
    )
    votes = np.nansum(np.sign((gains - history.gains) @ history.weights))
    return Objective(goal="minimize" if votes < 0 else "maximize", formula="")
