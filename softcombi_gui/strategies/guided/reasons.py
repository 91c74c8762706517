"""Why the guided strategy picked each recipe, in a chemist's words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.experiments.history import History
from softcombi_gui.models.surrogate import Surrogate

LEADERS = 10  # the results among which the model's best is sought
PROMISING = 0.25  # within this share of the range below the best
RISKY = 0.15


class Pick(NamedTuple):
    """How things stood when a recipe was picked."""

    risk: float = 0.0  # of failing
    is_exploring: bool = False  # the margin was raised, by a stall or by the user
    is_restricted: bool = False  # it had to keep a sample or a shared value
    follows_up: str = ""  # the id of a wild value's experiment


def reasons_for(surrogate: Surrogate, recipes: Recipes, picks: Sequence[Pick | None]) -> list[str]:
    """A reason for each recipe that was picked, and "" for the others. It agrees with this surrogate's predictions."""
    history = surrogate.results.trusted
    if not history.meets_limits[history.ranking].any():
        prospects = ["Could meet the limits"] * len(recipes)
    elif history.design.seeks_front:
        prospects = _front_prospects(surrogate, history, recipes)
    else:
        best = np.fmax.reduce(surrogate.fitness(history.recipes[history.leaders[:LEADERS]]))
        leads = (surrogate.fitness(recipes) - best) / (np.ptp(history.fitness[history.ranking]) or 1)
        prospects = [_prospect(lead) for lead in leads]
    return ["" if pick is None else _reason(prospect, pick) for prospect, pick in zip(prospects, picks, strict=True)]


def _prospect(lead: float) -> str:
    if lead > 0:
        return "Predicted to beat the best"
    return "Could beat the best" if lead > -PROMISING else "A long shot, where the model is unsure"


def _front_prospects(surrogate: Surrogate, history: History, recipes: Recipes) -> list[str]:
    """Each is named after the objective in which it is predicted to rank highest."""
    means = {name: posterior.mean for name, posterior in surrogate.posteriors(recipes).items()}
    predicted = np.broadcast_arrays(*surrogate.gains(recipes, surrogate.responses(means)))
    measured: Floats = np.sort(history.gains[history.ranking], axis=0).T
    strongest = np.argmax(list(map(np.searchsorted, measured, predicted)), axis=0)
    return [f"Could better the trade-off, strongest in {history.design.objective_names[index]}" for index in strongest]


def _reason(prospect: str, pick: Pick) -> str:
    if pick.follows_up:
        return f"Checks whether the wild value of {pick.follows_up} is a discovery"
    if pick.risk > RISKY:
        return f"Probes the edge of failure, with a {pick.risk:.0%} risk"
    if pick.is_exploring:
        return "Explores for a large gain"
    if pick.is_restricted and prospect.startswith("A long shot"):
        return "The best use of this sample or block"
    return prospect
