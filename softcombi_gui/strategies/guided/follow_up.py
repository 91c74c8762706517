"""Recipes next to a wild value on the good side, which show whether it is a slip or a discovery."""

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.models.features import Features
from softcombi_gui.models.preparation import PreparedResults
from softcombi_gui.search.moves import fresh, mutate, repair, sample
from softcombi_gui.strategies.strategy import StrategyContext

MUTANTS = 48
REACH = 0.05  # of a factor's range


def follow_ups(context: StrategyContext, results: PreparedResults) -> list[tuple[str, Floats]]:
    """The id of a possible discovery, and an untried recipe as near to it as can be, for each one to run now."""
    history = context.history
    space = context.space
    tuning = context.tuning
    features = Features(space)
    places = max(int(tuning.follow_up_share * context.size), 1)
    found: list[tuple[str, Floats]] = []
    for row in np.flatnonzero(results.possible_discoveries)[::-1]:
        if len(found) >= places:
            break
        centre = repair(space, history.recipes[[row]], sample(space, 1, context.rng), context.rng)
        later = history.planned[history.generations > history.generations[row]]
        # One move changes one condition, or two amounts of a mixture.
        done = np.count_nonzero((~np.isclose(later, centre, equal_nan=True)).sum(axis=1) <= 1 + space.mixed.any())
        mutants = mutate(space, np.repeat(centre, MUTANTS, axis=0), context.rng, reach=REACH)
        mutants = fresh(np.vstack([centre, mutants]), history.tried)
        order = np.argsort(np.abs(features(mutants) - features(centre)).sum(axis=1), kind="stable")
        found += [(history.ids[row], recipe) for recipe in mutants[order[: max(tuning.n_follow_ups - done, 0)]]]
    return found[:places]
