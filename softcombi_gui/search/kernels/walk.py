"""A random walk over the legal amounts of one selection, which takes a repaired recipe off the boundary of its rules.

It is a Metropolis chain (Metropolis and others, 1953) whose stationary distribution is the sampler's own: uniform, or
log-uniform on a log scale. A *transfer* changes one element and, in a compound, takes the difference from another. Half
of the proposals add a second transfer that keeps a rule's sum, so that the chain also moves along an equality.
"""

import math
from typing import Any

from softcombi_gui.compiled import lean_kernel
from softcombi_gui.search.kernels.amounts import add_amount
from softcombi_gui.search.kernels.rng import randint, uniform
from softcombi_gui.search.kernels.rules import coefficient_of, first_broken_rule
from softcombi_gui.search.kernels.workspace import nearest_index, nearest_value, value_at, value_count

PROPOSALS = 60  # for each element
MOST_WORK = 200_000  # for one recipe, counted in terms of rules that are checked
PROPOSAL_WORK = 50  # of a proposal, besides its rules


@lean_kernel
def walk(layout: Any, work: Any, rng: Any) -> None:
    """Move the legal recipe in the workspace to a random legal one."""
    count = _list_walkers(layout, work)
    for _ in range(min(PROPOSALS * count, MOST_WORK // (len(layout.terms) + PROPOSAL_WORK))):
        _step(layout, work, rng, count)


@lean_kernel
def _list_walkers(layout: Any, work: Any) -> int:
    """List in `scratch` the movable elements that a rule names, or whose compound it does. Returns how many."""
    members = layout.members
    for n in range(len(members)):
        work[n].pin = 0  # the repair is over, so this is free to mark them
    for term in layout.terms:
        work[members[term.member].top if members[term.member].mixed else term.member].pin = 1
    count = 0
    for n in range(len(members)):
        if members[n].parent >= 0 and work[members[n].parent].pin:
            work[n].pin = 1
        if not work[n].pin or members[n].column < 0 or members[n].frozen or members[n].is_choice or members[n].barred:
            continue
        if work[n].present or (_may_vanish(members, n) and work[members[n].parent].present):
            work[count].scratch = n
            count += 1
    return count


@lean_kernel
def _step(layout: Any, work: Any, rng: Any, count: int) -> None:
    """One proposal among the first `count` elements listed in `scratch`, undone unless it is accepted."""
    members = layout.members
    taker, giver = _draw_transfer(members, work, rng, count)
    second_taker, second_giver = _draw_transfer(members, work, rng, count)
    change = _draw_change(members, layout.levels, work, rng, taker, giver)
    second_change = 0
    rule = layout.rules[randint(rng, len(layout.rules))]
    if randint(rng, 2) and not rule.is_forbid and not rule.is_count:
        effect = coefficient_of(layout, rule, taker) - coefficient_of(layout, rule, giver)
        second_effect = coefficient_of(layout, rule, second_taker) - coefficient_of(layout, rule, second_giver)
        quantum = _quantum(members, second_taker, second_giver)
        if second_effect:
            balancing = min(max(-float(change) * effect / second_effect, -1e15), 1e15)
            second_change = round(balancing / quantum) * quantum
    moved = (taker, giver, second_taker, second_giver)
    before = _weight(members, layout.levels, work, moved)
    _transfer(members, work, taker, giver, change)
    _transfer(members, work, second_taker, second_giver, second_change)
    if uniform(rng) * before >= _weight(members, layout.levels, work, moved) or first_broken_rule(layout, work) >= 0:
        _transfer(members, work, second_taker, second_giver, -second_change)
        _transfer(members, work, taker, giver, -change)


@lean_kernel
def _may_vanish(members: Any, n: int) -> bool:
    """Whether an amount of 0 is merely the end of the member's range, and no matter of selection."""
    if not members[n].mixed or members[n].selectable or members[n].parent < 0:
        return False
    return bool(members[n].optional and members[members[n].parent].fewest <= 1)


@lean_kernel
def _draw_transfer(members: Any, work: Any, rng: Any, count: int) -> tuple[int, int]:
    """A random element, and one of its compound to make up the difference; -1 for that in a condition."""
    taker = work[randint(rng, count)].scratch
    while members[taker].mixed:
        giver = work[randint(rng, count)].scratch
        if members[giver].top == members[taker].top:
            return taker, giver
    return taker, -1


@lean_kernel
def _quantum(members: Any, taker: int, giver: int) -> int:
    """The least change that is a whole number of steps for both."""
    step = max(members[taker].step, 1)
    other = max(members[giver].step, 1) if giver >= 0 else 1
    return step * (other // math.gcd(step, other))


@lean_kernel
def _draw_change(members: Any, levels: Any, work: Any, rng: Any, taker: int, giver: int) -> int:
    """A log-uniform number of steps up or down, since the room that the rules leave may be of any size."""
    member = members[taker]
    sign = 2 * randint(rng, 2) - 1
    if member.step:
        quantum = _quantum(members, taker, giver)
        return sign * quantum * int(((member.high - member.low) / quantum + 2) ** uniform(rng))
    index = nearest_index(member, levels, work[taker].amount) if work[taker].amount or not member.mixed else -1
    index += sign * int((value_count(member) + 1) ** uniform(rng))
    if index == -1 and member.mixed:
        return -work[taker].amount
    return value_at(member, levels, index) - work[taker].amount if 0 <= index < value_count(member) else 0


@lean_kernel
def _transfer(members: Any, work: Any, taker: int, giver: int, change: int) -> None:
    add_amount(members, work, taker, change)
    add_amount(members, work, giver, -change)
    for n in (taker, giver):
        while n >= 0 and members[n].mixed:
            work[n].present = work[n].amount != 0
            n = members[n].parent


@lean_kernel
def _weight(members: Any, levels: Any, work: Any, moved: tuple[int, int, int, int]) -> float:
    """The density of these elements' amounts; 0 if one is off its grid or puts a group out of bounds."""
    weight = 1.0
    for n in moved:
        if n >= 0 and work[n].present:
            if work[n].amount != nearest_value(members[n], levels, work[n].amount):
                return 0.0
            if members[n].is_log and (members[n].step or value_count(members[n]) > 50):
                index = nearest_index(members[n], levels, work[n].amount)
                width = value_at(members[n], levels, index + 1) - value_at(members[n], levels, index - 1)
                weight *= max(width, 1) / work[n].amount
        while n >= 0:
            if not work[n].present:
                if not _may_vanish(members, n):
                    return 0.0
            elif not members[n].low <= work[n].amount <= members[n].high:
                return 0.0
            n = members[n].parent
    return weight
