"""Random recipes: each selection about as likely as any other, and its amounts spread evenly over what is legal."""

import math
from typing import Any

from softcombi_gui.compiled import kernel, lean_kernel
from softcombi_gui.search.kernels.amounts import common_group, out_of_reach, spread_wishes
from softcombi_gui.search.kernels.legal import ROUNDS, legalise
from softcombi_gui.search.kernels.presence import select
from softcombi_gui.search.kernels.rng import below, start_stream, uniform
from softcombi_gui.search.kernels.workspace import follow_wish, load, movable_under, new_bench, random_value, store

# Mending piles recipes up along a rule's edge, so the first draws are simply thrown away if they break one.
PLAIN_DRAWS = 12
MENDED_DRAWS = 6
STIRS = 6


@lean_kernel
def _how_many(dice: Any, among: int, fewest: int, most: int) -> int:
    """A number of members, weighted by the ways to choose that many."""
    best = fewest
    best_key = -math.inf
    for count in range(fewest, most + 1):
        key = -math.lgamma(count + 1) - math.lgamma(among - count + 1) - math.log(-math.log(uniform(dice) + 1e-300))
        if key > best_key:
            best = count
            best_key = key
    return best


@lean_kernel
def _draw_selection(m: Any, levels: Any, w: Any, dice: Any) -> None:
    for n in range(len(m)):
        if not m[n].frozen:
            w[n].on = m[n].parent < 0
            w[n].want = math.nan
    for group in range(len(m)):
        if m[group].column >= 0:
            if w[group].on and not m[group].frozen:
                w[group].want = random_value(m[group], levels, dice)
            continue
        if not w[group].on:
            continue
        fixed = 0
        among = 0
        n = group + 1
        while n < m[group].end:
            if m[n].selectable and not m[n].frozen and not m[n].barred:
                w[among].slot = n
                among += 1
            else:
                w[n].on = w[n].on if m[n].frozen else not m[n].barred
                fixed += w[n].on
            n = m[n].end
        must_show = m[group].selectable or not m[group].optional
        fewest = min(max(max(m[group].fewest, int(must_show)) - fixed, 0), among)
        for left in range(among, among - _how_many(dice, among, fewest, min(m[group].most - fixed, among)), -1):
            slot = below(dice, left)
            w[w[slot].slot].on = 1
            w[slot].slot = w[left - 1].slot


@lean_kernel
def _room(m: Any, w: Any, n: int, stop: int) -> tuple[float, float]:
    """How far an element's wish can go down and up. Half a step past each end gives the ends their due."""
    lowest = 0 if m[n].optional and not m[n].selectable else m[n].low
    down = w[n].want - lowest + m[n].step / 2
    up = m[n].high + m[n].step / 2 - w[n].want
    above = m[n].parent
    while above != stop:
        if m[above].low > 0:
            down = min(down, w[above].want - m[above].low)
        up = min(up, m[above].high + m[n].step / 2 - w[above].want)
        above = m[above].parent
    return max(down, 0.0), max(up, 0.0)


@lean_kernel
def _add_wish(m: Any, w: Any, n: int, change: float) -> None:
    while n >= 0:
        w[n].want += change
        n = m[n].parent


@lean_kernel
def _stir(m: Any, w: Any, dice: Any, compound: int) -> None:
    """Share out the amounts of random pairs afresh (Gibbs sampling), which favours no place in the file."""
    count = movable_under(m, w, compound)
    for _ in range(STIRS * count):
        one = w[below(dice, count)].slot
        other = w[below(dice, count)].slot
        if one != other and not m[one].is_log and not m[other].is_log:
            stop = common_group(m, one, other)
            (one_down, one_up) = _room(m, w, one, stop)
            (other_down, other_up) = _room(m, w, other, stop)
            down = min(one_down, other_up)
            up = min(one_up, other_down)
            change = uniform(dice) * (down + up) - down
            _add_wish(m, w, one, change)
            _add_wish(m, w, other, -change)
    for slot in range(count):
        if m[w[slot].slot].optional and not m[w[slot].slot].selectable:
            follow_wish(m, w, w[slot].slot)


@lean_kernel
def _draw(layout: Any, w: Any, dice: Any, parent: Any) -> bool:
    m = layout.members
    levels = layout.levels
    for attempt in range(PLAIN_DRAWS + MENDED_DRAWS):
        load(m, w, parent, parent)
        _draw_selection(m, levels, w, dice)
        if select(m, levels, w, dice) and out_of_reach(m, levels, w) < 0:
            spread_wishes(m, w)
            for n in range(len(m)):
                if m[n].parent < 0 and m[n].mixed:
                    _stir(m, w, dice, n)
        if legalise(layout, w, dice, 1 if attempt < PLAIN_DRAWS else ROUNDS):
            return True
    return False


@kernel
def sample_rows(layout: Any, seed: int, start: int, stop: int, recipes: Any, found: Any) -> None:
    """Draw each row afresh but for its frozen factors. A row for which nothing is found stays as it is."""
    w, dice = new_bench(layout)
    for row in range(start, stop):
        start_stream(dice, seed, row)
        found[row] = _draw(layout, w, dice, recipes[row])
        if found[row]:
            store(layout.members, w, recipes[row])
