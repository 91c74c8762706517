"""Random legal recipes, approximately uniform: over the selections, and over the amounts within a selection.

The selection is drawn first, and the amounts of each compound by Gibbs sampling. Rules are met by rejection sampling,
and where that keeps failing, by repair and then a random walk.
"""

import math
from typing import Any

from softcombi_gui.compiled import kernel, lean_kernel
from softcombi_gui.search.kernels.amounts import common_ancestor, propagate_bounds, rescale_targets
from softcombi_gui.search.kernels.legal import REPAIR_ROUNDS, legalise
from softcombi_gui.search.kernels.presence import repair_selection
from softcombi_gui.search.kernels.rng import randint, seed_stream, uniform
from softcombi_gui.search.kernels.walk import walk
from softcombi_gui.search.kernels.workspace import (
    list_movable,
    load,
    new_workspace,
    random_value,
    store,
    update_presence,
)

# Repair piles recipes up along a rule's boundary, so the first draws are rejected if they break a rule.
REJECTION_DRAWS = 12
REPAIRED_DRAWS = 6
GIBBS_SWEEPS = 6  # updates of a random pair, for each element of a compound


@lean_kernel
def _selection_size(rng: Any, candidates: int, fewest: int, most: int) -> int:
    """How many candidates to select, weighted by the binomial coefficient. It is drawn by the Gumbel-max trick."""
    best = fewest
    best_key = -math.inf
    for count in range(fewest, most + 1):
        log_weight = -math.lgamma(count + 1) - math.lgamma(candidates - count + 1)
        key = log_weight - math.log(-math.log(uniform(rng) + 1e-300))
        if key > best_key:
            best = count
            best_key = key
    return best


@lean_kernel
def _draw_selection(members: Any, levels: Any, work: Any, rng: Any) -> None:
    """From the roots down, draw the members of each present group, and a random target for each present factor."""
    for n in range(len(members)):
        if not members[n].frozen:
            work[n].present = members[n].parent < 0
            work[n].target = math.nan
    for group in range(len(members)):
        if members[group].column >= 0:
            if work[group].present and not members[group].frozen:
                work[group].target = random_value(members[group], levels, rng)
            continue
        if not work[group].present:
            continue
        fixed = 0
        candidates = 0
        n = group + 1
        while n < members[group].end:
            if members[n].selectable and not members[n].frozen and not members[n].barred:
                work[candidates].scratch = n
                candidates += 1
            else:
                work[n].present = work[n].present if members[n].frozen else not members[n].barred
                fixed += work[n].present
            n = members[n].end
        needs_a_member = members[group].selectable or not members[group].optional
        fewest = min(max(max(members[group].fewest, int(needs_a_member)) - fixed, 0), candidates)
        size = _selection_size(rng, candidates, fewest, min(members[group].most - fixed, candidates))
        # A partial Fisher-Yates shuffle picks that many of the candidates.
        for left in range(candidates, candidates - size, -1):
            slot = randint(rng, left)
            work[work[slot].scratch].present = 1
            work[slot].scratch = work[left - 1].scratch


@lean_kernel
def _slack(members: Any, work: Any, n: int, stop: int) -> tuple[float, float]:
    """How far an element's target can go down and up, within the bounds of its ancestors below `stop`.

    The range reaches half a step past each end, so that rounding gives the end values as often as the others.
    """
    lowest = 0 if members[n].optional and not members[n].selectable else members[n].low
    down = work[n].target - lowest + members[n].step / 2
    up = members[n].high + members[n].step / 2 - work[n].target
    ancestor = members[n].parent
    while ancestor != stop:
        if members[ancestor].low > 0:
            down = min(down, work[ancestor].target - members[ancestor].low)
        up = min(up, members[ancestor].high + members[n].step / 2 - work[ancestor].target)
        ancestor = members[ancestor].parent
    return max(down, 0.0), max(up, 0.0)


@lean_kernel
def _add_target(members: Any, work: Any, n: int, change: float) -> None:
    while n >= 0:
        work[n].target += change
        n = members[n].parent


@lean_kernel
def _gibbs_sample(members: Any, work: Any, rng: Any, compound: int) -> None:
    """Redistribute the targets of random pairs of elements uniformly, which keeps the compound's total."""
    count = list_movable(members, work, compound)
    for _ in range(GIBBS_SWEEPS * count):
        one = work[randint(rng, count)].scratch
        other = work[randint(rng, count)].scratch
        if one != other and not members[one].is_log and not members[other].is_log:
            stop = common_ancestor(members, one, other)
            (one_down, one_up) = _slack(members, work, one, stop)
            (other_down, other_up) = _slack(members, work, other, stop)
            down = min(one_down, other_up)
            up = min(one_up, other_down)
            change = uniform(rng) * (down + up) - down
            _add_target(members, work, one, change)
            _add_target(members, work, other, -change)
    for slot in range(count):
        if members[work[slot].scratch].optional and not members[work[slot].scratch].selectable:
            update_presence(members, work, work[slot].scratch)


@lean_kernel
def _draw(layout: Any, work: Any, rng: Any, parent: Any) -> bool:
    """Leave a random legal recipe in the workspace, with the frozen factors of `parent`. False if none was found."""
    members = layout.members
    levels = layout.levels
    for attempt in range(REJECTION_DRAWS + REPAIRED_DRAWS):
        load(members, work, parent, parent)
        _draw_selection(members, levels, work, rng)
        if repair_selection(members, levels, work, rng) and propagate_bounds(members, levels, work) < 0:
            rescale_targets(members, work)
            for n in range(len(members)):
                if members[n].parent < 0 and members[n].mixed:
                    _gibbs_sample(members, work, rng, n)
        if legalise(layout, work, rng, 1 if attempt < REJECTION_DRAWS else REPAIR_ROUNDS):
            if attempt >= REJECTION_DRAWS and len(layout.rules):
                walk(layout, work, rng)
            return True
    return False


@kernel
def sample_rows(layout: Any, seed: int, start: int, stop: int, recipes: Any, found: Any) -> None:
    """Redraw rows `start:stop` of `recipes`, except their frozen factors. `found` gets whether each row succeeded.

    A row for which nothing is found stays as it is.
    """
    work, rng = new_workspace(layout)
    for row in range(start, stop):
        seed_stream(rng, seed, row)
        found[row] = _draw(layout, work, rng, recipes[row])
        if found[row]:
            store(layout.members, work, recipes[row])
