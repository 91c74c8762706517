"""From responses to objectives, and from objectives to a fitness for which larger is better."""

from collections.abc import Mapping

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.cost import known_values
from softcombi_gui.design.nodes.results import Objective
from softcombi_gui.design.tree import COST, Design


def objective_values(design: Design, objective: Objective, recipes: Recipes, responses: Mapping[str, Floats]) -> Floats:
    """The objective in its own units, NaN where a response is missing. A response is (..., recipes)."""
    amounts = {
        name: np.nan_to_num(recipes[:, design.columns[name]])
        for name in objective.parsed.names
        if name in design.columns
    }
    known = known_values(design, recipes) if COST in objective.parsed.names else {}
    return objective.parsed({**responses, **amounts, **known})


def gain(objective: Objective, values: Floats) -> Floats:
    """The objective's values turned so that larger is better."""
    if objective.goal == "target":
        return -np.abs(values - float(objective.value or 0))
    return values if objective.goal == "maximize" else -values


def within_limits(design: Design, responses: Mapping[str, Floats]) -> Flags:
    """Whether the responses, with the `known_values`, reach every limit. One that was not measured does not."""
    met = np.ones(np.broadcast_shapes(*(np.shape(values) for values in responses.values())), bool)
    for limit in design.limits:
        if limit.min is not None:
            met &= responses[limit.response] >= float(limit.min)
        if limit.max is not None:
            met &= responses[limit.response] <= float(limit.max)
    return met


def on_front(gains: Floats) -> Flags:
    """Which rows of (points, objectives) no other row beats in all. A row with a NaN is never on the front."""
    front = np.zeros(len(gains), bool)
    left = np.flatnonzero(~np.isnan(gains).any(axis=1))
    left = left[np.lexsort(-gains[left].T)]
    while len(left):
        leader = gains[left[0]]
        front[left[(gains[left] == leader).all(axis=1)]] = True
        left = left[(gains[left] > leader).any(axis=1)]
    return front
