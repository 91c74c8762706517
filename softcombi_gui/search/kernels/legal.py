"""Turning a wish into a legal recipe, and judging a recipe as it stands."""

import math
from typing import Any

from softcombi_gui.compiled import kernel, lean_kernel
from softcombi_gui.search.kernels.amounts import out_of_reach, settle, snap, spread_wishes
from softcombi_gui.search.kernels.presence import select, switch_any, tally
from softcombi_gui.search.kernels.rng import below, start_stream
from softcombi_gui.search.kernels.rules import broken_rule, mend
from softcombi_gui.search.kernels.workspace import load, new_bench, store

ROUNDS = 40
LEGAL, OFF_GRID, MISSING, SELECTION, SUM, RULE = range(6)


@lean_kernel
def legalise(layout: Any, w: Any, dice: Any, rounds: int) -> bool:
    """Make the bench legal, near its wishes. False where that many rounds of mending were not enough."""
    m = layout.members
    levels = layout.levels
    for _ in range(rounds):
        if not select(m, levels, w, dice):
            return False
        group = out_of_reach(m, levels, w)
        if group >= 0:
            too_much = int(w[group].least > m[group].high)
            if not switch_any(m, levels, w, dice, group, too_much):
                switch_any(m, levels, w, dice, group, 1 - too_much)
            continue
        spread_wishes(m, w)
        snap(m, levels, w)
        for group in range(len(m) - 1, -1, -1):
            if m[group].column < 0 and w[group].on and not m[group].low <= w[group].amount <= m[group].high:  # noqa: SIM102
                if not settle(m, levels, w, dice, group):
                    switch_any(m, levels, w, dice, group, below(dice, 2))
                    break
        else:
            rule = broken_rule(layout, w)
            if rule < 0:
                return True
            mend(layout, w, dice, layout.rules[rule])
    return False


@kernel
def repair_rows(layout: Any, seed: int, start: int, stop: int, wishes: Any, held: Any, recipes: Any) -> None:
    """Frozen factors take their values from `held`. A row that cannot be repaired stays as it is in `recipes`."""
    w, dice = new_bench(layout)
    for row in range(start, stop):
        start_stream(dice, seed, row)
        load(layout.members, w, wishes[row], held[row])
        if legalise(layout, w, dice, ROUNDS):
            store(layout.members, w, recipes[row])


@lean_kernel
def _first_fault(layout: Any, w: Any, recipe: Any) -> tuple[int, int]:
    m = layout.members
    for n in range(len(m)):
        if m[n].column >= 0:
            value = recipe[m[n].column]
            w[n].want = value * m[n].scale
            w[n].on = not math.isnan(value) and not (m[n].mixed and value == 0)
    tally(m, w)
    snap(m, layout.levels, w)
    for n in range(len(m)):
        if m[n].column >= 0 and w[n].on and (m[n].barred or w[n].amount / m[n].scale != recipe[m[n].column]):
            return OFF_GRID, n
    for n in range(len(m)):
        if not w[n].on:
            if not m[n].optional and (m[n].parent < 0 or w[m[n].parent].on):
                return MISSING, n
        elif m[n].column < 0:
            count = 0
            member = n + 1
            while member < m[n].end:
                count = count + w[member].on
                member = m[member].end
            if not m[n].fewest <= count <= m[n].most:
                return SELECTION, n
            if not m[n].low <= w[n].amount <= m[n].high:
                return SUM, n
    rule = broken_rule(layout, w)
    return (RULE, rule) if rule >= 0 else (LEGAL, 0)


@kernel
def judge_rows(layout: Any, recipes: Any, faults: Any) -> None:
    """For each recipe, the kind of its first fault and the row of the member or rule at fault."""
    w, _ = new_bench(layout)
    for row in range(len(recipes)):
        faults[row, 0], faults[row, 1] = _first_fault(layout, w, recipes[row])
