"""Keeping token amounts out of proposals.

An element of a compound that starts at 0 and has no step of its own takes a very fine one. Its first few values, such
as 0.01 wt% of an additive that goes up to 10, are legal, but too little to weigh or to learn from.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from softcombi_gui.design.nodes.factors import Element, Factor
from softcombi_gui.design.space import Space
from softcombi_gui.search.moves import repair, sample

SHARE_OF_REACH = 0.02  # the least dose, as a share of the most that random recipes hold of the element
SHARE_OF_TOTAL = 0.005  # but never more than this share of the compound
N_RECIPES = 500


@lru_cache(maxsize=4)
def without_traces(space: Space) -> Space:
    """The same space, in which moves give each such element either nothing or a real dose."""
    factors = space.design.factors
    fine = space.mixed & np.array([_starts_at_default_step(factor) for factor in factors])
    if not (fine & (space.factors["is_balance"] == 0)).any():
        return space
    rng = np.random.default_rng(0)
    recipes = sample(space, N_RECIPES, rng)
    members = space.layout.members
    doses = members["low"].copy()
    rows = np.flatnonzero(members["column"] >= 0)
    for row, reach in zip(rows[fine], recipes[:, fine].max(axis=0), strict=True):
        member = members[row]
        dose = min(SHARE_OF_REACH * reach * member["scale"], SHARE_OF_TOTAL * members["high"][member["top"]])
        doses[row] = max(round(float(f"{dose:.1g}") / member["step"]), 1) * member["step"]
    dosed = replace(space, least_doses=doses)
    repaired = repair(dosed, recipes, recipes, rng)
    traces = (repaired > 0) & (repaired < doses[rows] / space.factors["scale"]) & fine
    return space if traces.any(axis=1).mean() > 0.5 else dosed  # the rules may call for traces


def _starts_at_default_step(factor: Factor) -> bool:
    return isinstance(factor, Element) and not (factor.min or factor.step or factor.levels or factor.scale == "log")
