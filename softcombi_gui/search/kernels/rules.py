"""The design's rules: whether a recipe breaks one, and a step towards mending it."""

import math
from typing import Any

from softcombi_gui.compiled import lean_kernel
from softcombi_gui.search.kernels.amounts import change_within, common_group, shift
from softcombi_gui.search.kernels.presence import switch, switch_any
from softcombi_gui.search.kernels.rng import below, uniform
from softcombi_gui.search.kernels.workspace import index_near, movable_under, random_value, value_at

TRANSFERS = 16


@lean_kernel
def shortfall(layout: Any, w: Any, rule: Any) -> int:
    """0 where the rule is kept; else 1 for a forbid, and for a sum what it must change by."""
    total = 0
    for index in range(rule.first, rule.stop):
        term = layout.terms[index]
        state = w[term.member]
        if rule.is_forbid:
            if (state.on != 0 and term.low <= state.amount <= term.high) != (term.wanted != 0):
                return 0
        elif rule.is_count:
            total += state.on
        elif state.on:
            total += term.factor * state.amount
        elif not layout.members[term.member].mixed:
            return 0
    return 1 if rule.is_forbid else min(max(total, rule.low), rule.high) - total


@lean_kernel
def broken_rule(layout: Any, w: Any) -> int:
    for index in range(len(layout.rules)):
        if shortfall(layout, w, layout.rules[index]):
            return index
    return -1


@lean_kernel
def mend(layout: Any, w: Any, dice: Any, rule: Any) -> None:
    """Change the wishes or the selection in a way that may keep the rule. The caller checks everything again."""
    m = layout.members
    levels = layout.levels
    gap = shortfall(layout, w, rule)
    if not rule.is_forbid and not rule.is_count:
        gap = _transfer(layout, w, dice, rule)
    for n in range(len(m)):
        if w[n].on:
            w[n].want = w[n].amount
    for _ in range(4 * (rule.stop - rule.first) if gap else 0):
        term = layout.terms[rule.first + below(dice, rule.stop - rule.first)]
        n = term.member
        if rule.is_forbid:
            if _falsify(m, levels, w, dice, term):
                return
        elif rule.is_count:
            if w[n].on == (gap < 0) and switch(m, levels, w, dice, n):
                gap -= 1 if gap > 0 else -1
                if gap == 0:
                    return
        elif switch_any(m, levels, w, dice, m[n].top if below(dice, 2) else n, below(dice, 2)):
            return


@lean_kernel
def _falsify(m: Any, levels: Any, w: Any, dice: Any, term: Any) -> bool:
    """Try to make one term of a forbidden combination untrue."""
    n = term.member
    if not term.wanted:
        if not w[n].on and not switch(m, levels, w, dice, n):
            return False
        low = max(term.low, m[n].low)
        high = min(term.high, m[n].high)
        if term.low <= m[n].low and term.high >= m[n].high:
            return True
        return _aim(m, levels, w, dice, n, low, high)
    way = below(dice, 3)
    if way == 0:
        return switch(m, levels, w, dice, n)
    if way == 1:
        return _aim(m, levels, w, dice, n, m[n].low, min(term.low - 1, m[n].high))
    return _aim(m, levels, w, dice, n, max(term.high + 1, m[n].low), m[n].high)


@lean_kernel
def _aim(m: Any, levels: Any, w: Any, dice: Any, n: int, low: int, high: int) -> bool:
    """Wish a present member into a range: a choice at any option there, an amount near where it is."""
    if low > high or m[n].frozen:
        return False
    if m[n].is_choice:
        w[n].want = low + below(dice, high - low + 1)
        return True
    count = movable_under(m, w, n)
    if count == 0:
        return False
    moved = w[below(dice, count)].slot
    others = w[n].amount - w[moved].amount
    wish = random_value(m[moved], levels, dice) if below(dice, 2) else w[moved].want
    index = index_near(m[moved], levels, min(max(others + wish, low), high) - others)
    reached = others + value_at(m[moved], levels, index)
    index += 1 if reached < low else -1 if reached > high else 0
    wish_for(m, w, dice, moved, value_at(m[moved], levels, index))
    return True


@lean_kernel
def wish_for(m: Any, w: Any, dice: Any, n: int, want: float) -> None:
    """Wish for another amount. In a compound, one other element makes up for it, or all do in proportion."""
    change = want - (w[n].want if w[n].on else 0.0)
    w[n].on = 0
    w[n].want = want
    count = movable_under(m, w, m[n].top) if m[n].mixed else 0
    w[n].on = 1
    if count == 0:
        return
    if below(dice, 2):
        partner = w[below(dice, count)].slot
        w[partner].want = max(w[partner].want - change, 0.0)
    elif m[n].is_balance or not m[m[n].top].is_balance:
        rest = 0.0
        for slot in range(count):
            rest += w[w[slot].slot].want
        for slot in range(count if rest > 0 else 0):
            w[w[slot].slot].want *= max(1 - change / rest, 0.0)


@lean_kernel
def _factor_of(layout: Any, rule: Any, n: int) -> int:
    factor = 0
    for index in range(rule.first, rule.stop):
        term = layout.terms[index]
        if term.member <= n < layout.members[term.member].end:
            factor += term.factor
    return factor


@lean_kernel
def _transfer(layout: Any, w: Any, dice: Any, rule: Any) -> int:
    """Move amounts, in a compound from one element to another, towards a linear rule. Returns what is left."""
    m = layout.members
    levels = layout.levels
    gap = shortfall(layout, w, rule)
    for _ in range(TRANSFERS + rule.stop - rule.first):
        count = movable_under(m, w, layout.terms[rule.first + below(dice, rule.stop - rule.first)].member)
        if count == 0:
            continue
        n = w[below(dice, count)].slot
        gain = _factor_of(layout, rule, n)
        quantum = max(m[n].step, 1)
        partner = -1
        stop = -1
        if m[n].mixed:
            partner = w[below(dice, movable_under(m, w, m[n].top))].slot
            gain -= _factor_of(layout, rule, partner)
            quantum *= max(m[partner].step, 1) // math.gcd(quantum, max(m[partner].step, 1))
            stop = common_group(m, n, partner)
        if gain == 0:
            continue
        steps = abs(gap / gain) / quantum
        # Round past the bound, unless the rule is so narrow that this may cross its other one.
        narrow = rule.high - rule.low < abs(float(gain)) * quantum
        steps = math.floor(steps + uniform(dice)) if narrow else math.ceil(steps)
        wished = math.copysign(float(steps) * quantum, gap / gain)
        if m[n].step == 0:
            next_level = value_at(m[n], levels, index_near(m[n], levels, w[n].amount) + (1 if wished > 0 else -1))
            wished = math.copysign(max(abs(wished), abs(next_level - w[n].amount)), wished)
        change = change_within(m, levels, w, n, stop, wished)
        if partner >= 0:
            given = change_within(m, levels, w, partner, stop, -change)
            change = change_within(m, levels, w, n, stop, -given)
            shift(m, w, partner, given)
        shift(m, w, n, change)
        gap = shortfall(layout, w, rule)
        if gap == 0:
            break
    return gap
