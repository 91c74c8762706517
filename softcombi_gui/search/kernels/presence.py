"""Repair of the selection: which members are present, under the cardinality limits `select` and `select-min`."""

import math
from typing import Any

from softcombi_gui.compiled import lean_kernel
from softcombi_gui.search.kernels.rng import randint, uniform
from softcombi_gui.search.kernels.workspace import FROZEN, random_value


@lean_kernel
def aggregate_groups(members: Any, work: Any) -> None:
    """Derive each group's presence, pin and target from those of its members."""
    for n in range(len(members)):
        if members[n].column < 0:
            work[n].present = 0
            work[n].pin = 0
            work[n].target = 0.0
    for n in range(len(members) - 1, 0, -1):
        if members[n].parent >= 0:
            group = work[members[n].parent]
            if work[n].present:
                group.present = 1
                group.pin = max(group.pin, work[n].pin, 0)
                group.target += 0.0 if members[n].is_choice else work[n].target
            elif work[n].pin < 0 and not group.present:
                group.pin = -1


@lean_kernel
def pick_member(members: Any, work: Any, rng: Any, group: int, present: int) -> int:
    """A present member of the group to drop (`present` is 1), or an absent one to add (0); -1 if there is none.

    Pins decide first. Then, in a compound, a large target tends to be added first and dropped last. The rest is chance.
    """
    best = -1
    best_priority = -math.inf
    n = group + 1
    while n < members[group].end:
        if (
            work[n].present == present
            and abs(work[n].pin) < FROZEN
            and not members[n].barred
            and (members[n].optional or not present)
        ):
            priority = uniform(rng)
            if members[n].mixed and work[n].target > 0:
                priority = 1 + (1 + priority) * min(work[n].target / members[members[n].top].high, 1.0)
            priority = (priority + 10 * work[n].pin) * (-1 if present else 1)
            if priority > best_priority:
                best = n
                best_priority = priority
        n = members[n].end
    return best


@lean_kernel
def add_member(members: Any, levels: Any, work: Any, rng: Any, n: int) -> int:
    """Make an absent member present: a group by way of one factor in it. Returns that factor, or -1 on failure."""
    while n >= 0 and members[n].column < 0:
        n = pick_member(members, work, rng, n, 0)
    if n < 0 or members[n].frozen or members[n].barred:
        return -1
    if math.isnan(work[n].target) or (members[n].mixed and work[n].target <= 0):
        work[n].target = random_value(members[n], levels, rng)
    ancestor = n
    while ancestor >= 0:
        work[ancestor].present = 1
        ancestor = members[ancestor].parent
    return n


@lean_kernel
def drop_member(members: Any, work: Any, n: int) -> bool:
    """Make a member absent, and with it any group that requires it. False if that is not allowed."""
    while n >= 0 and not members[n].optional:
        n = members[n].parent
    if n < 0:
        return False
    for inside in range(n, members[n].end):
        if work[inside].pin == FROZEN:
            return False
    for inside in range(n, members[n].end):
        if work[inside].present:
            work[inside].present = 0
            work[inside].pin = -1
            work[inside].target = math.nan
    return True


@lean_kernel
def toggle(members: Any, levels: Any, work: Any, rng: Any, n: int) -> bool:
    """Drop a present member or add an absent one, and pin it so. False if that is not allowed."""
    if work[n].present:
        return drop_member(members, work, n)
    factor = add_member(members, levels, work, rng, n)
    if factor >= 0:
        work[factor].pin = 1
    return factor >= 0


@lean_kernel
def toggle_random(members: Any, levels: Any, work: Any, rng: Any, group: int, present: int) -> bool:
    """Toggle a random optional member at or under `group`: a present one if `present` is 1, else an absent one."""
    count = 0
    for n in range(group, members[group].end):
        if work[n].present == present and members[n].optional and abs(work[n].pin) < FROZEN and not members[n].barred:
            work[count].scratch = n
            count += 1
    return count > 0 and toggle(members, levels, work, rng, work[randint(rng, count)].scratch)


@lean_kernel
def repair_selection(members: Any, levels: Any, work: Any, rng: Any) -> bool:
    """Add and drop as few members as gives every group a legal selection. False on failure."""
    aggregate_groups(members, work)
    for group in range(len(members)):
        if members[group].column >= 0 or not (
            work[group].present or (members[group].parent < 0 and not members[group].optional)
        ):
            continue
        count = 0
        n = group + 1
        while n < members[group].end:
            if not work[n].present and not members[n].optional and add_member(members, levels, work, rng, n) < 0:
                return False
            count += work[n].present
            n = members[n].end
        for _ in range(count - members[group].most):
            n = pick_member(members, work, rng, group, 1)
            if n < 0 or not drop_member(members, work, n):
                return False
        for _ in range(max(members[group].fewest, 1) - count):
            if add_member(members, levels, work, rng, pick_member(members, work, rng, group, 0)) < 0:
                return False
    return True
