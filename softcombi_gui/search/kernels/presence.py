"""Which members are present: `select`, `select-min`, and members that cannot be absent."""

import math
from typing import Any

from softcombi_gui.compiled import lean_kernel
from softcombi_gui.search.kernels.rng import below, uniform
from softcombi_gui.search.kernels.workspace import FROZEN, random_value


@lean_kernel
def tally(m: Any, w: Any) -> None:
    """Derive each group's presence, pin and wish from its members'."""
    for n in range(len(m)):
        if m[n].column < 0:
            w[n].on = 0
            w[n].pin = 0
            w[n].want = 0.0
    for n in range(len(m) - 1, 0, -1):
        if m[n].parent >= 0:
            group = w[m[n].parent]
            if w[n].on:
                group.on = 1
                group.pin = max(group.pin, w[n].pin, 0)
                group.want += 0.0 if m[n].is_choice else w[n].want
            elif w[n].pin < 0 and not group.on:
                group.pin = -1


@lean_kernel
def pick_member(m: Any, w: Any, dice: Any, group: int, on: int) -> int:
    """A present member of the group to drop, or an absent one to bring in; -1 if there is none.

    Pins come first. Then, in a compound, small amounts go first and wished ones come first.
    """
    best = -1
    best_claim = -math.inf
    n = group + 1
    while n < m[group].end:
        if w[n].on == on and abs(w[n].pin) < FROZEN and not m[n].barred and (m[n].optional or not on):
            claim = uniform(dice)
            if m[n].mixed and w[n].want > 0:
                claim = 1 + (1 + claim) * min(w[n].want / m[m[n].top].high, 1.0)
            claim = (claim + 10 * w[n].pin) * (-1 if on else 1)
            if claim > best_claim:
                best = n
                best_claim = claim
        n = m[n].end
    return best


@lean_kernel
def bring(m: Any, levels: Any, w: Any, dice: Any, n: int) -> int:
    """Make an absent member present. Returns the factor that it came with, or -1 if it cannot come."""
    while n >= 0 and m[n].column < 0:
        n = pick_member(m, w, dice, n, 0)
    if n < 0 or m[n].frozen or m[n].barred:
        return -1
    if math.isnan(w[n].want) or (m[n].mixed and w[n].want <= 0):
        w[n].want = random_value(m[n], levels, dice)
    above = n
    while above >= 0:
        w[above].on = 1
        above = m[above].parent
    return n


@lean_kernel
def drop(m: Any, w: Any, n: int) -> bool:
    """Make a member absent, and with it any group that cannot do without it."""
    while n >= 0 and not m[n].optional:
        n = m[n].parent
    if n < 0:
        return False
    for inside in range(n, m[n].end):
        if w[inside].pin == FROZEN:
            return False
    for inside in range(n, m[n].end):
        if w[inside].on:
            w[inside].on = 0
            w[inside].pin = -1
            w[inside].want = math.nan
    return True


@lean_kernel
def switch(m: Any, levels: Any, w: Any, dice: Any, n: int) -> bool:
    """Drop a present member or bring in an absent one, and pin it so."""
    if w[n].on:
        return drop(m, w, n)
    factor = bring(m, levels, w, dice, n)
    if factor >= 0:
        w[factor].pin = 1
    return factor >= 0


@lean_kernel
def switch_any(m: Any, levels: Any, w: Any, dice: Any, group: int, on: int) -> bool:
    """Switch a random member at or under `group`: a present one, or an absent one."""
    count = 0
    for n in range(group, m[group].end):
        if w[n].on == on and m[n].optional and abs(w[n].pin) < FROZEN and not m[n].barred:
            w[count].slot = n
            count += 1
    return count > 0 and switch(m, levels, w, dice, w[below(dice, count)].slot)


@lean_kernel
def select(m: Any, levels: Any, w: Any, dice: Any) -> bool:
    """Change as little as gives every group a legal set of members."""
    tally(m, w)
    for group in range(len(m)):
        if m[group].column >= 0 or not (w[group].on or (m[group].parent < 0 and not m[group].optional)):
            continue
        count = 0
        n = group + 1
        while n < m[group].end:
            if not w[n].on and not m[n].optional and bring(m, levels, w, dice, n) < 0:
                return False
            count += w[n].on
            n = m[n].end
        for _ in range(count - m[group].most):
            n = pick_member(m, w, dice, group, 1)
            if n < 0 or not drop(m, w, n):
                return False
        for _ in range(max(m[group].fewest, 1) - count):
            if bring(m, levels, w, dice, pick_member(m, w, dice, group, 0)) < 0:
                return False
    return True
