"""Mutation: a new value for a factor, or a change of selection."""

import math
from typing import Any

from softcombi_gui.compiled import kernel, lean_kernel
from softcombi_gui.search.kernels.legal import ROUNDS, legalise
from softcombi_gui.search.kernels.presence import bring, drop, tally
from softcombi_gui.search.kernels.rng import below, normal, start_stream, uniform
from softcombi_gui.search.kernels.rules import wish_for
from softcombi_gui.search.kernels.workspace import (
    FROZEN,
    copy_row,
    follow_wish,
    index_near,
    load,
    new_bench,
    random_value,
    store,
    value_at,
)

ATTEMPTS = 4


@lean_kernel
def _new_value(m: Any, levels: Any, w: Any, dice: Any, reach: float) -> None:
    count = 0
    for n in range(len(m)):
        at_zero = m[n].mixed and not m[n].selectable and not m[n].barred and w[m[n].parent].on
        if m[n].column >= 0 and not m[n].frozen and ((w[n].on and m[n].high > m[n].low) or (at_zero and m[n].optional)):
            w[count].slot = n
            count += 1
    if count == 0:
        return
    n = w[below(dice, count)].slot
    member = m[n]
    now = w[n].want if w[n].on else 0.0
    if member.is_choice:
        w[n].want = (now + 1 + below(dice, member.high)) % (member.high + 1)
        return
    if reach >= 1:
        want = random_value(member, levels, dice)
    elif member.is_log and w[n].on:
        want = now * (member.high / member.low) ** (reach * normal(dice))
    else:
        want = now + reach * normal(dice) * (member.high - member.low)
    index = index_near(member, levels, want)
    if not w[n].on:
        index = index_near(member, levels, abs(want))
    elif index == index_near(member, levels, now):
        index += 1 if want > now else -1
    vanishes = member.mixed and member.optional and w[n].on and (index < 0 or want < member.low / 2)
    wish_for(m, w, dice, n, 0.0 if vanishes else value_at(member, levels, index))
    for other in range(member.top, m[member.top].end if member.mixed else 0):
        if m[other].column >= 0 and w[other].on:
            follow_wish(m, w, other)


@lean_kernel
def _sibling(m: Any, w: Any, dice: Any, n: int) -> int:
    """A random selectable member of the same group that is absent if this one is present, and the reverse."""
    count = 0
    other = m[n].parent + 1
    while other < m[m[n].parent].end:
        if w[other].on != w[n].on and m[other].selectable and abs(w[other].pin) < FROZEN and not m[other].barred:
            w[count].slot = other
            count += 1
        other = m[other].end
    return w[below(dice, count)].slot if count else -1


@lean_kernel
def _new_selection(m: Any, levels: Any, w: Any, dice: Any) -> bool:
    """Replace a member by another of its group; less often, add or drop one. False where nothing is selectable."""
    count = 0
    for n in range(len(m)):
        if m[n].selectable and abs(w[n].pin) < FROZEN and not m[n].barred:
            w[count].slot = n
            count += 1
    if count == 0:
        return False
    n = w[below(dice, count)].slot
    other = _sibling(m, w, dice, n) if uniform(dice) < 0.65 else -1
    leaving, coming = (n, other) if w[n].on else (other, n)
    freed = w[leaving].want if leaving >= 0 and not m[leaving].is_choice else math.nan
    if leaving >= 0:
        drop(m, w, leaving)
    factor = bring(m, levels, w, dice, coming)
    if factor >= 0:
        w[factor].pin = 1
        if m[factor].mixed and m[factor].low <= freed <= m[factor].high:
            w[factor].want = freed
        elif m[factor].mixed and leaving < 0:
            w[factor].want *= uniform(dice)  # a newcomer is more often a little than a lot
    return True


@lean_kernel
def mutate_row(layout: Any, w: Any, dice: Any, parent: Any, child: Any, how: tuple[int, float, float, float]) -> None:
    """`how` is the genes, the reach, the decades by which the reach may be less, and the chance of a selection."""
    m = layout.members
    (genes, reach, decades, selection) = how
    for _ in range(ATTEMPTS):
        load(m, w, parent, parent)
        for _ in range(genes):
            tally(m, w)
            if uniform(dice) >= selection or not _new_selection(m, layout.levels, w, dice):
                _new_value(m, layout.levels, w, dice, reach * math.exp(-2.302585 * decades * uniform(dice)))
        if legalise(layout, w, dice, ROUNDS):
            store(m, w, child)
            for column in range(len(child)):
                if child[column] != parent[column] and not (math.isnan(child[column]) and math.isnan(parent[column])):
                    return
    copy_row(parent, child)


@kernel
def mutate_rows(layout: Any, seed: int, start: int, stop: int, parents: Any, children: Any, how: Any) -> None:
    w, dice = new_bench(layout)
    for row in range(start, stop):
        start_stream(dice, seed, row)
        mutate_row(layout, w, dice, parents[row], children[row], how)
