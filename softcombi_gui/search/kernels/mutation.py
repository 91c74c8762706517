"""Mutation: a Gaussian step or a uniform reset of one factor, or a change of selection. Repair follows."""

import math
from typing import Any

from softcombi_gui.compiled import kernel, lean_kernel
from softcombi_gui.search.kernels.legal import REPAIR_ROUNDS, legalise
from softcombi_gui.search.kernels.presence import add_member, aggregate_groups, drop_member
from softcombi_gui.search.kernels.rng import normal, randint, seed_stream, uniform
from softcombi_gui.search.kernels.rules import set_target
from softcombi_gui.search.kernels.workspace import (
    FROZEN,
    copy_row,
    load,
    nearest_index,
    new_workspace,
    random_value,
    store,
    update_presence,
    value_at,
)

ATTEMPTS = 4  # to get a legal child that differs from its parent
SWAP_PROBABILITY = 0.65  # that a change of selection replaces a member, and does not just add or drop one
_LN_10 = 2.302585


@lean_kernel
def _mutate_value(members: Any, levels: Any, work: Any, rng: Any, reach: float) -> None:
    """Give a random factor a new target.

    A choice gets another option. A number gets a random value if `reach` is 1, and otherwise a Gaussian step whose
    standard deviation is that share of its range (of its logarithm, on a log scale).
    """
    count = 0
    for n in range(len(members)):
        at_zero = (
            members[n].mixed and not members[n].selectable and not members[n].barred and work[members[n].parent].present
        )
        if members[n].column < 0 or members[n].frozen:
            continue
        if (work[n].present and members[n].high > members[n].low) or (at_zero and members[n].optional):
            work[count].scratch = n
            count += 1
    if count == 0:
        return
    n = work[randint(rng, count)].scratch
    member = members[n]
    current = work[n].target if work[n].present else 0.0
    if member.is_choice:
        work[n].target = (current + 1 + randint(rng, member.high)) % (member.high + 1)
        return
    if reach >= 1:
        target = random_value(member, levels, rng)
    elif member.is_log and work[n].present:
        target = current * (member.high / member.low) ** (reach * normal(rng))
    else:
        target = current + reach * normal(rng) * (member.high - member.low)
    index = nearest_index(member, levels, target)
    if not work[n].present:
        index = nearest_index(member, levels, abs(target))
    elif index == nearest_index(member, levels, current):
        index += 1 if target > current else -1  # always at least one step
    vanishes = member.mixed and member.optional and work[n].present and (index < 0 or target < member.low / 2)
    set_target(members, work, rng, n, 0.0 if vanishes else value_at(member, levels, index))
    for other in range(member.top, members[member.top].end if member.mixed else 0):
        if members[other].column >= 0 and work[other].present:
            update_presence(members, work, other)


@lean_kernel
def _swap_partner(members: Any, work: Any, rng: Any, n: int) -> int:
    """A random selectable sibling that is absent if member `n` is present, and the reverse; -1 if there is none."""
    count = 0
    other = members[n].parent + 1
    while other < members[members[n].parent].end:
        if (
            work[other].present != work[n].present
            and members[other].selectable
            and abs(work[other].pin) < FROZEN
            and not members[other].barred
        ):
            work[count].scratch = other
            count += 1
        other = members[other].end
    return work[randint(rng, count)].scratch if count else -1


@lean_kernel
def _mutate_selection(members: Any, levels: Any, work: Any, rng: Any) -> bool:
    """Swap a member for a sibling or, less often, add or drop one. False where nothing is selectable."""
    count = 0
    for n in range(len(members)):
        if members[n].selectable and abs(work[n].pin) < FROZEN and not members[n].barred:
            work[count].scratch = n
            count += 1
    if count == 0:
        return False
    n = work[randint(rng, count)].scratch
    other = _swap_partner(members, work, rng, n) if uniform(rng) < SWAP_PROBABILITY else -1
    leaving = n if work[n].present else other
    entering = other if work[n].present else n
    freed = work[leaving].target if leaving >= 0 and not members[leaving].is_choice else math.nan
    if leaving >= 0:
        drop_member(members, work, leaving)
    factor = add_member(members, levels, work, rng, entering)
    if factor >= 0:
        work[factor].pin = 1
        if members[factor].mixed and members[factor].low <= freed <= members[factor].high:
            work[factor].target = freed
        elif members[factor].mixed and leaving < 0:
            work[factor].target *= uniform(rng)  # an added element is biased towards small amounts
    return True


@lean_kernel
def mutate_row(
    layout: Any, work: Any, rng: Any, parent: Any, child: Any, settings: tuple[int, float, float, float]
) -> None:
    """Write a legal mutant of `parent` into `child`, or a copy of it if every attempt fails.

    `settings` is (genes, reach, decades, selection), as `search.moves.mutate` describes them.
    """
    members = layout.members
    genes, reach, decades, selection = settings
    for _ in range(ATTEMPTS):
        load(members, work, parent, parent)
        for _ in range(genes):
            aggregate_groups(members, work)
            if uniform(rng) >= selection or not _mutate_selection(members, layout.levels, work, rng):
                step_size = reach * math.exp(-_LN_10 * decades * uniform(rng))  # log-uniform
                _mutate_value(members, layout.levels, work, rng, step_size)
        if legalise(layout, work, rng, REPAIR_ROUNDS):
            store(members, work, child)
            for column in range(len(child)):
                if child[column] != parent[column] and not (math.isnan(child[column]) and math.isnan(parent[column])):
                    return
    copy_row(parent, child)


@kernel
def mutate_rows(layout: Any, seed: int, start: int, stop: int, parents: Any, children: Any, settings: Any) -> None:
    """`mutate_row` for rows `start:stop` of `parents` and `children`, which are (recipes, factors)."""
    work, rng = new_workspace(layout)
    for row in range(start, stop):
        seed_stream(rng, seed, row)
        mutate_row(layout, work, rng, parents[row], children[row], settings)
