"""The repair operator, which turns any target into a legal recipe near it, and the check of a recipe's legality."""

import math
from typing import Any

from softcombi_gui.compiled import kernel, lean_kernel
from softcombi_gui.search.kernels.amounts import propagate_bounds, repair_sum, rescale_targets, snap_to_grid
from softcombi_gui.search.kernels.presence import aggregate_groups, repair_selection, toggle_random
from softcombi_gui.search.kernels.rng import randint, seed_stream
from softcombi_gui.search.kernels.rules import first_broken_rule, repair_rule
from softcombi_gui.search.kernels.workspace import load, new_workspace, store

REPAIR_ROUNDS = 40
# The kinds of violation that `check_rows` reports.
LEGAL, OFF_GRID, MISSING, SELECTION, SUM, RULE = range(6)


@lean_kernel
def legalise(layout: Any, work: Any, rng: Any, rounds: int) -> bool:
    """Repair the workspace, staying near its targets. False if it is still not legal after that many rounds.

    A round repairs the selection, then the amounts, then one broken rule. Where a stage has to change the selection or
    the targets, the next round starts again from the first stage.
    """
    members = layout.members
    levels = layout.levels
    for _ in range(rounds):
        if not repair_selection(members, levels, work, rng):
            return False
        group = propagate_bounds(members, levels, work)
        if group >= 0:
            # Drop a member if the group holds too much, and add one if too little; failing that, do the opposite.
            too_much = int(work[group].least > members[group].high)
            if not toggle_random(members, levels, work, rng, group, too_much):
                toggle_random(members, levels, work, rng, group, 1 - too_much)
            continue
        rescale_targets(members, work)
        snap_to_grid(members, levels, work)
        for group in range(len(members) - 1, -1, -1):
            if members[group].column >= 0 or not work[group].present:
                continue
            if members[group].low <= work[group].amount <= members[group].high:
                continue
            if not repair_sum(members, levels, work, rng, group):
                toggle_random(members, levels, work, rng, group, randint(rng, 2))
                break
        else:
            rule = first_broken_rule(layout, work)
            if rule < 0:
                return True
            repair_rule(layout, work, rng, layout.rules[rule])
    return False


@kernel
def repair_rows(layout: Any, seed: int, start: int, stop: int, targets: Any, held: Any, recipes: Any) -> None:
    """Repair rows `start:stop` of `targets` into `recipes`. Frozen factors take their values from `held`.

    All three are (recipes, factors). A row that cannot be repaired stays as it is in `recipes`.
    """
    work, rng = new_workspace(layout)
    for row in range(start, stop):
        seed_stream(rng, seed, row)
        load(layout.members, work, targets[row], held[row])
        if legalise(layout, work, rng, REPAIR_ROUNDS):
            store(layout.members, work, recipes[row])


@lean_kernel
def _first_violation(layout: Any, work: Any, recipe: Any) -> tuple[int, int]:
    members = layout.members
    for n in range(len(members)):
        if members[n].column >= 0:
            value = recipe[members[n].column]
            work[n].target = value * members[n].scale
            work[n].present = not math.isnan(value) and not (members[n].mixed and value == 0)
    aggregate_groups(members, work)
    snap_to_grid(members, layout.levels, work)
    for n in range(len(members)):
        if members[n].column < 0 or not work[n].present:
            continue
        if members[n].barred or work[n].amount / members[n].scale != recipe[members[n].column]:
            return OFF_GRID, n
    for n in range(len(members)):
        if not work[n].present:
            if not members[n].optional and (members[n].parent < 0 or work[members[n].parent].present):
                return MISSING, n
        elif members[n].column < 0:
            count = 0
            child = n + 1
            while child < members[n].end:
                count += work[child].present
                child = members[child].end
            if not members[n].fewest <= count <= members[n].most:
                return SELECTION, n
            if not members[n].low <= work[n].amount <= members[n].high:
                return SUM, n
    rule = first_broken_rule(layout, work)
    return (RULE, rule) if rule >= 0 else (LEGAL, 0)


@kernel
def check_rows(layout: Any, recipes: Any, violations: Any) -> None:
    """Fill `violations`, (recipes, 2), with the kind of each recipe's first one, and the row of the member or rule."""
    work, _ = new_workspace(layout)
    for row in range(len(recipes)):
        violations[row, 0], violations[row, 1] = _first_violation(layout, work, recipes[row])
