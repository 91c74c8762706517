"""The workspace, which holds one recipe while it is changed and repaired, and the grid of each factor's values.

All the kernels use the same names:

  members  `Layout.members`: the design's tree in preorder, with the fields that `design.layout` describes
  work     the workspace: a `WORKSPACE` record for each member
  n        a row of both
  levels   `Layout.levels`: the values of the factors that list theirs
  rng      the state of a random stream (see `rng`)

A member with `column < 0` is a group. Its descendants are the rows up to its `end`, so its direct children are visited
by starting at `n = group + 1` and stepping with `n = members[n].end`. A loop over all rows in reverse goes from the
leaves to the roots. Amounts are whole numbers of quanta.
"""

import math
from typing import Any

import numpy as np

from softcombi_gui.compiled import kernel, lean_kernel
from softcombi_gui.design.layout import DEEPEST_STACK
from softcombi_gui.search.kernels.rng import randint, uniform

# present:     1 if the member is in the recipe
# pin:         a preference of the repair: above 0 to keep it present, below 0 to keep it absent
# target:      the amount asked for, in quanta; it may be off the grid or out of bounds
# amount:      the amount that it has, on its grid; for a group, the sum
# least, most: the bounds of the amount under the present selection
# coefficient: its weight in the linear rule that is being repaired
# scratch:     not about this member: the column is a temporary list of rows, since lean kernels cannot allocate
# stack:       likewise, the stack on which a formula is worked out; the workspace has rows enough for it
WORKSPACE = np.dtype(
    [(name, np.int64) for name in ("present", "pin", "amount", "least", "most", "coefficient", "scratch")]
    + [("target", float), ("stack", float)]
)
FROZEN = 2  # a pin that nothing overrides


@kernel
def new_workspace(layout: Any) -> tuple[Any, Any]:
    """An empty workspace, and the state of a random stream that is yet to be seeded."""
    return np.zeros(max(len(layout.members), DEEPEST_STACK), WORKSPACE), np.zeros(1, np.uint64)


@lean_kernel
def load(members: Any, work: Any, target: Any, parent: Any) -> None:
    """Fill the workspace from the recipe `target`. Frozen factors take their values from `parent`."""
    for n in range(len(members)):
        work[n].pin = 0
        if members[n].column >= 0:
            value = parent[members[n].column] if members[n].frozen else target[members[n].column]
            work[n].target = value * members[n].scale
            update_presence(members, work, n)
            if members[n].frozen:
                work[n].pin = FROZEN if work[n].present else -FROZEN


@lean_kernel
def update_presence(members: Any, work: Any, n: int) -> None:
    """Make a factor present or absent, whichever is nearer to its target."""
    if members[n].mixed:
        work[n].present = work[n].target > (members[n].low / 2 if members[n].optional else 0) and not members[n].barred
    else:
        work[n].present = not math.isnan(work[n].target)


@lean_kernel
def store(members: Any, work: Any, recipe: Any) -> None:
    """Write the workspace into `recipe`. An absent factor is 0 in a compound, and NaN elsewhere."""
    for n in range(len(members)):
        if members[n].column >= 0:
            if work[n].present:
                # One division of two whole numbers gives the float nearest to the decimal.
                recipe[members[n].column] = work[n].amount / members[n].scale
            else:
                recipe[members[n].column] = 0.0 if members[n].mixed else np.nan


@lean_kernel
def copy_row(source: Any, destination: Any) -> None:
    for column in range(len(source)):
        destination[column] = source[column]


@lean_kernel
def list_movable(members: Any, work: Any, group: int) -> int:
    """List in `scratch` the present elements, at or under a member, that are not frozen. Returns how many."""
    count = 0
    for n in range(group, members[group].end):
        if members[n].column >= 0 and work[n].present and not members[n].frozen and not members[n].is_choice:
            work[count].scratch = n
            count += 1
    return count


@lean_kernel
def value_count(member: Any) -> int:
    return (member.high - member.low) // member.step + 1 if member.step else member.stop - member.first


@lean_kernel
def value_at(member: Any, levels: Any, index: int) -> int:
    """The value at that index of the factor's grid. An index past either end gives that end."""
    if member.step:
        return min(member.low + max(index, 0) * member.step, member.high)
    return levels[min(member.first + max(index, 0), member.stop - 1)]


@lean_kernel
def nearest_index(member: Any, levels: Any, target: float) -> int:
    """The index of the grid value nearest to `target`: by division for steps, and by bisection for listed levels."""
    target = min(max(target, member.low), member.high)
    if member.step:
        return int((target - member.low) / member.step + 0.5)
    left = member.first
    right = member.stop - 1
    while right - left > 1:
        middle = (left + right) // 2
        if levels[middle] <= target:
            left = middle
        else:
            right = middle
    return (left if target - levels[left] < levels[right] - target else right) - member.first


@lean_kernel
def nearest_value(member: Any, levels: Any, target: float) -> int:
    return value_at(member, levels, nearest_index(member, levels, target))


@lean_kernel
def random_value(member: Any, levels: Any, rng: Any) -> float:
    """A random value of the factor: uniform over its grid, or log-uniform on a log scale."""
    count = value_count(member)
    if member.is_log and (member.step or count > 50):  # a short list of levels is drawn uniformly
        return member.low * (member.high / member.low) ** uniform(rng)
    return value_at(member, levels, randint(rng, count))
