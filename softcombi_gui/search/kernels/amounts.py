"""Repair of the amounts: each present factor on its grid, and every group's sum exactly within its bounds.

The steps, in order, are interval propagation up the tree, proportional rescaling down it, rounding to the grid, and a
greedy local search that removes the rounding error from each sum.
"""

import math
from typing import Any

from softcombi_gui.compiled import lean_kernel
from softcombi_gui.search.kernels.rng import randint, uniform
from softcombi_gui.search.kernels.workspace import list_movable, nearest_index, nearest_value, value_at

SUM_REPAIR_MOVES = 60


@lean_kernel
def propagate_bounds(members: Any, levels: Any, work: Any) -> int:
    """Work out each member's `least` and `most` from the leaves up, and clip its target to them.

    Returns a group whose bounds cannot be met with the present selection, or -1.
    """
    for n in range(len(members)):
        if members[n].column < 0:
            work[n].least = 0
            work[n].most = 0
            work[n].target = 0.0
    for n in range(len(members) - 1, -1, -1):
        if not work[n].present:
            continue
        if members[n].column < 0:
            work[n].least = max(work[n].least, members[n].low)
            work[n].most = min(work[n].most, members[n].high)
            if work[n].least > work[n].most:
                return n
        elif members[n].frozen:
            work[n].least = work[n].most = nearest_value(members[n], levels, work[n].target)
        else:
            work[n].least = members[n].low
            work[n].most = members[n].high
        work[n].target = min(max(work[n].target, work[n].least), work[n].most)
        if members[n].parent >= 0 and not members[n].is_choice:
            group = work[members[n].parent]
            group.least += work[n].least
            group.most += work[n].most
            group.target += work[n].target
    return -1


@lean_kernel
def _gap_weight(members: Any, work: Any, n: int, gap: float) -> float:
    """A member's weight in closing its group's gap: what it has above its least. The balance outweighs the rest."""
    if not work[n].present or members[n].is_choice or (gap > 0 and work[n].target >= work[n].most):
        return 0.0
    weight = work[n].target - work[n].least + (1e-6 * (work[n].most - work[n].least) if gap > 0 else 0.0)
    return weight * 1e9 if members[n].is_balance else weight


@lean_kernel
def rescale_targets(members: Any, work: Any) -> None:
    """From the roots down, rescale the targets of each group's members so that they add up to the group's own."""
    for group in range(len(members)):
        if members[group].column >= 0 or not work[group].present:
            continue
        gap = work[group].target
        n = group + 1
        while n < members[group].end:
            gap -= work[n].target if work[n].present and not members[n].is_choice else 0.0
            n = members[n].end
        for _ in range(members[group].end - group):  # each pass closes the gap or saturates a member
            if abs(gap) < 1e-3:
                break
            total_weight = 0.0
            n = group + 1
            while n < members[group].end:
                total_weight += _gap_weight(members, work, n, gap)
                n = members[n].end
            if total_weight <= 0:
                break
            rate = gap / total_weight
            n = group + 1
            while n < members[group].end:
                weight = _gap_weight(members, work, n, rate)
                if weight > 0:
                    target = min(max(work[n].target + rate * weight, work[n].least), work[n].most)
                    gap -= target - work[n].target
                    work[n].target = target
                n = members[n].end


@lean_kernel
def snap_to_grid(members: Any, levels: Any, work: Any) -> None:
    """Give each factor the grid value nearest to its target, and each group its sum."""
    for n in range(len(members)):
        work[n].amount = (
            nearest_value(members[n], levels, work[n].target) if members[n].column >= 0 and work[n].present else 0
        )
    for n in range(len(members) - 1, 0, -1):
        if members[n].parent >= 0 and not members[n].is_choice:
            work[members[n].parent].amount += work[n].amount


@lean_kernel
def add_amount(members: Any, work: Any, n: int, change: int) -> None:
    """Add `change` to the amount of a member and of all its ancestors."""
    while n >= 0:
        work[n].amount += change
        n = members[n].parent


@lean_kernel
def feasible_change(members: Any, levels: Any, work: Any, n: int, stop: int, desired: float) -> int:
    """The change nearest to `desired` that keeps element `n` on its grid, and its ancestors below `stop` in bounds."""
    low = members[n].low
    high = members[n].high
    ancestor = members[n].parent
    while ancestor != stop:
        low = max(low, work[n].amount - max(work[ancestor].amount - members[ancestor].low, 0))
        high = min(high, work[n].amount + max(members[ancestor].high - work[ancestor].amount, 0))
        ancestor = members[ancestor].parent
    index = nearest_index(members[n], levels, min(max(work[n].amount + desired, low), high))
    value = value_at(members[n], levels, index)
    if not low <= value <= high:
        value = value_at(members[n], levels, index + (1 if value < low else -1))
    return value - work[n].amount


@lean_kernel
def common_ancestor(members: Any, one: int, other: int) -> int:
    """The lowest common ancestor of two members of one compound or condition."""
    while not one <= other < members[one].end:
        one = members[one].parent
    return one


@lean_kernel
def repair_sum(members: Any, levels: Any, work: Any, rng: Any, group: int) -> bool:
    """Greedily move one element at a time, by whole steps, until the group's sum is in bounds. False on failure."""
    count = list_movable(members, work, group)
    perturbed = -1
    for _ in range(SUM_REPAIR_MOVES + count if count else 0):
        gap = min(max(work[group].amount, members[group].low), members[group].high) - work[group].amount
        if gap == 0:
            return True
        best = -1
        best_change = 0
        best_cost = math.inf
        for slot in range(count):
            n = work[slot].scratch
            change = feasible_change(members, levels, work, n, group, gap) if n != perturbed else 0
            after = work[group].amount + change
            gap_after = max(members[group].low - after, after - members[group].high, 0)
            if gap_after < abs(gap):
                # Ties go to the balance, and then to the element that ends nearest to its target.
                distance = abs(work[n].amount + change - work[n].target) + 1e-3 * uniform(rng)
                cost = gap_after + (0.0 if members[n].is_balance else distance / (distance + abs(gap)))
                if cost < best_cost:
                    best = n
                    best_change = change
                    best_cost = cost
        perturbed = -1
        if best < 0:
            # A local minimum, as unequal steps can cause: move a random element by 1 to 3 steps, up or down.
            best = perturbed = work[randint(rng, count)].scratch
            index = nearest_index(members[best], levels, work[best].amount)
            index += (1 + randint(rng, 3)) * (2 * randint(rng, 2) - 1)
            desired = value_at(members[best], levels, index) - work[best].amount
            best_change = feasible_change(members, levels, work, best, group, desired)
        add_amount(members, work, best, best_change)
    return members[group].low <= work[group].amount <= members[group].high
