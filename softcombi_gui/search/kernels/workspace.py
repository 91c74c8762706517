"""The bench on which one recipe is worked: a record for each member of the design.

In all the kernels, `m` is `Layout.members`, `w` is the bench, and `n` is a row of both.
"""

import math
from typing import Any

import numpy as np

from softcombi_gui.compiled import kernel, lean_kernel
from softcombi_gui.search.kernels.rng import below, uniform

# on:          it is present
# pin:         above 0 to keep it present if possible, below 0 to keep it absent
# want:        the amount wished for, in quanta
# amount:      the amount that it has, on its grid; for a group, the sum
# least, most: what the amount can be with the present selection
# slot:        room for a list of rows
WORK = np.dtype([(name, np.int64) for name in ("on", "pin", "amount", "least", "most", "slot")] + [("want", float)])
FROZEN = 2  # a pin that nothing overrides


@kernel
def new_bench(layout: Any) -> tuple[Any, Any]:
    return np.zeros(len(layout.members), WORK), np.zeros(1, np.uint64)


@lean_kernel
def load(m: Any, w: Any, wish: Any, parent: Any) -> None:
    for n in range(len(m)):
        w[n].pin = 0
        if m[n].column >= 0:
            w[n].want = (parent[m[n].column] if m[n].frozen else wish[m[n].column]) * m[n].scale
            follow_wish(m, w, n)
            if m[n].frozen:
                w[n].pin = FROZEN if w[n].on else -FROZEN


@lean_kernel
def follow_wish(m: Any, w: Any, n: int) -> None:
    """Make a factor present or absent, whichever is nearer to what is wished."""
    if m[n].mixed:
        w[n].on = w[n].want > (m[n].low / 2 if m[n].optional else 0) and not m[n].barred
    else:
        w[n].on = not math.isnan(w[n].want)


@lean_kernel
def store(m: Any, w: Any, recipe: Any) -> None:
    for n in range(len(m)):
        if m[n].column >= 0:
            # One division of two whole numbers gives the float nearest to the decimal.
            recipe[m[n].column] = w[n].amount / m[n].scale if w[n].on else 0.0 if m[n].mixed else np.nan


@lean_kernel
def copy_row(source: Any, target: Any) -> None:
    for column in range(len(source)):
        target[column] = source[column]


@lean_kernel
def movable_under(m: Any, w: Any, group: int) -> int:
    """List in the slots the present elements, at or under a member, that are not frozen. Returns how many."""
    count = 0
    for n in range(group, m[group].end):
        if m[n].column >= 0 and w[n].on and not m[n].frozen and not m[n].is_choice:
            w[count].slot = n
            count += 1
    return count


@lean_kernel
def value_count(member: Any) -> int:
    return (member.high - member.low) // member.step + 1 if member.step else member.stop - member.first


@lean_kernel
def value_at(member: Any, levels: Any, index: int) -> int:
    """The factor's value of that index, or the end that the index is past."""
    if member.step:
        return min(member.low + max(index, 0) * member.step, member.high)
    return levels[min(member.first + max(index, 0), member.stop - 1)]


@lean_kernel
def index_near(member: Any, levels: Any, want: float) -> int:
    want = min(max(want, member.low), member.high)
    if member.step:
        return int((want - member.low) / member.step + 0.5)
    left = member.first
    right = member.stop - 1
    while right - left > 1:
        middle = (left + right) // 2
        left, right = (middle, right) if levels[middle] <= want else (left, middle)
    return (left if want - levels[left] < levels[right] - want else right) - member.first


@lean_kernel
def value_near(member: Any, levels: Any, want: float) -> int:
    return value_at(member, levels, index_near(member, levels, want))


@lean_kernel
def random_value(member: Any, levels: Any, dice: Any) -> float:
    count = value_count(member)
    if member.is_log and (member.step or count > 50):  # a few listed levels are all alike
        return member.low * (member.high / member.low) ** uniform(dice)
    return value_at(member, levels, below(dice, count))
