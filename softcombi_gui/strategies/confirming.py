"""The first generation of a campaign whose earlier data has tried every recipe, as a full factorial screen does."""

import numpy as np

from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import History
from softcombi_gui.search.moves import is_legal
from softcombi_gui.strategies.request import Proposal

REMARK = (
    "The earlier data has tried every recipe, so these repeat those with the best mean result. "
    "To explore further, add options or factors to the design."
)


def confirming_proposal(space: Space, history: History, size: int) -> Proposal:
    """The legal recipes of the highest mean fitness, those that always met the limits first."""
    rows = history.ranking[is_legal(space, history.planned[history.ranking])]
    recipes = history.planned[rows]
    _, first, group = np.unique(np.nan_to_num(recipes, nan=np.inf), axis=0, return_index=True, return_inverse=True)
    group = group.ravel()
    means = np.bincount(group, history.fitness[rows]) / np.bincount(group)
    misses_limits = np.bincount(group, ~history.meets_limits[rows]) > 0
    best = first[np.lexsort((-means, misses_limits))[:size]]
    return Proposal(recipes[best], remarks=(REMARK,), reasons=["Confirms one of the best"] * len(best))
