"""Amounts for the present members: each on its grid, and every sum within its bounds exactly."""

import math
from typing import Any

from softcombi_gui.compiled import lean_kernel
from softcombi_gui.search.kernels.rng import below, uniform
from softcombi_gui.search.kernels.workspace import index_near, movable_under, value_at, value_near

SETTLING_MOVES = 60


@lean_kernel
def out_of_reach(m: Any, levels: Any, w: Any) -> int:
    """Work out each member's least and most. Returns a group that this selection cannot satisfy, or -1."""
    for n in range(len(m)):
        if m[n].column < 0:
            w[n].least = 0
            w[n].most = 0
            w[n].want = 0.0
    for n in range(len(m) - 1, -1, -1):
        if not w[n].on:
            continue
        if m[n].column < 0:
            w[n].least = max(w[n].least, m[n].low)
            w[n].most = min(w[n].most, m[n].high)
            if w[n].least > w[n].most:
                return n
        elif m[n].frozen:
            w[n].least = w[n].most = value_near(m[n], levels, w[n].want)
        else:
            w[n].least = m[n].low
            w[n].most = m[n].high
        w[n].want = min(max(w[n].want, w[n].least), w[n].most)
        if m[n].parent >= 0 and not m[n].is_choice:
            group = w[m[n].parent]
            group.least += w[n].least
            group.most += w[n].most
            group.want += w[n].want
    return -1


@lean_kernel
def _share(m: Any, w: Any, n: int, gap: float) -> float:
    """A member's part in closing its group's gap: in proportion to what it has above its least."""
    if not w[n].on or m[n].is_choice or (gap > 0 and w[n].want >= w[n].most):
        return 0.0
    share = w[n].want - w[n].least + (1e-6 * (w[n].most - w[n].least) if gap > 0 else 0.0)
    return share * 1e9 if m[n].is_balance else share


@lean_kernel
def spread_wishes(m: Any, w: Any) -> None:
    """From the top down, scale the wishes so that each group's members add up to the group's own."""
    for group in range(len(m)):
        if m[group].column >= 0 or not w[group].on:
            continue
        gap = w[group].want
        n = group + 1
        while n < m[group].end:
            gap -= w[n].want if w[n].on and not m[n].is_choice else 0.0
            n = m[n].end
        for _ in range(m[group].end - group):  # a pass that leaves a gap has filled a member
            if abs(gap) < 1e-3:
                break
            shares = 0.0
            n = group + 1
            while n < m[group].end:
                shares += _share(m, w, n, gap)
                n = m[n].end
            if shares <= 0:
                break
            rate = gap / shares
            n = group + 1
            while n < m[group].end:
                share = _share(m, w, n, rate)
                if share > 0:
                    want = min(max(w[n].want + rate * share, w[n].least), w[n].most)
                    gap -= want - w[n].want
                    w[n].want = want
                n = m[n].end


@lean_kernel
def snap(m: Any, levels: Any, w: Any) -> None:
    """Give each factor the value nearest to its wish, and each group its sum."""
    for n in range(len(m)):
        w[n].amount = value_near(m[n], levels, w[n].want) if m[n].column >= 0 and w[n].on else 0
    for n in range(len(m) - 1, 0, -1):
        if m[n].parent >= 0 and not m[n].is_choice:
            w[m[n].parent].amount += w[n].amount


@lean_kernel
def shift(m: Any, w: Any, n: int, change: int) -> None:
    while n >= 0:
        w[n].amount += change
        n = m[n].parent


@lean_kernel
def change_within(m: Any, levels: Any, w: Any, n: int, stop: int, wished: float) -> int:
    """The nearest change to `wished` that keeps an element on its grid, and its groups below `stop` in bounds."""
    low = m[n].low
    high = m[n].high
    above = m[n].parent
    while above != stop:
        low = max(low, w[n].amount - max(w[above].amount - m[above].low, 0))
        high = min(high, w[n].amount + max(m[above].high - w[above].amount, 0))
        above = m[above].parent
    index = index_near(m[n], levels, min(max(w[n].amount + wished, low), high))
    value = value_at(m[n], levels, index)
    if not low <= value <= high:
        value = value_at(m[n], levels, index + (1 if value < low else -1))
    return value - w[n].amount


@lean_kernel
def common_group(m: Any, one: int, other: int) -> int:
    while not one <= other < m[one].end:
        one = m[one].parent
    return one


@lean_kernel
def settle(m: Any, levels: Any, w: Any, dice: Any, group: int) -> bool:
    """Move whole steps until the group's sum is within its bounds."""
    count = movable_under(m, w, group)
    kicked = -1
    for _ in range(SETTLING_MOVES + count if count else 0):
        gap = min(max(w[group].amount, m[group].low), m[group].high) - w[group].amount
        if gap == 0:
            return True
        best = -1
        best_change = 0
        best_cost = math.inf
        for slot in range(count):
            n = w[slot].slot
            change = change_within(m, levels, w, n, group, gap) if n != kicked else 0
            after = w[group].amount + change
            left = max(m[group].low - after, after - m[group].high, 0)
            if left < abs(gap):
                # Of equal moves, the balance's, and then the one that ends nearest to its wish.
                miss = abs(w[n].amount + change - w[n].want) + 1e-3 * uniform(dice)
                cost = left + (0.0 if m[n].is_balance else miss / (miss + abs(gap)))
                if cost < best_cost:
                    best = n
                    best_change = change
                    best_cost = cost
        kicked = -1
        if best < 0:
            # Steps that differ can leave a gap that no single move closes.
            best = kicked = w[below(dice, count)].slot
            index = index_near(m[best], levels, w[best].amount) + (1 + below(dice, 3)) * (2 * below(dice, 2) - 1)
            best_change = change_within(m, levels, w, best, group, value_at(m[best], levels, index) - w[best].amount)
        shift(m, w, best, best_change)
    return m[group].low <= w[group].amount <= m[group].high
