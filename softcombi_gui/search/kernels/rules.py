"""The design's rules (forbidden combinations, sums, counts and formulas): their violation, and their repair."""

import math
from typing import Any

from softcombi_gui.compiled import lean_kernel
from softcombi_gui.search.kernels.amounts import add_amount, common_ancestor, feasible_change
from softcombi_gui.search.kernels.formulas import approach_formula, formula_gap, named_member
from softcombi_gui.search.kernels.presence import toggle, toggle_random
from softcombi_gui.search.kernels.rng import randint, uniform
from softcombi_gui.search.kernels.workspace import list_movable, nearest_index, random_value, value_at

TRANSFERS = 16


@lean_kernel
def violation(layout: Any, work: Any, rule: Any) -> int:
    """0 if the rule holds. Otherwise the signed change that a sum or a count needs, and 1 for the others."""
    if rule.is_formula:
        return int(formula_gap(layout, work, rule) != 0)
    total = 0
    for index in range(rule.first, rule.stop):
        term = layout.terms[index]
        state = work[term.member]
        if rule.is_forbid:
            if (state.present != 0 and term.low <= state.amount <= term.high) != (term.wanted != 0):
                return 0
        elif rule.is_count:
            total += state.present
        elif state.present:
            total += term.factor * state.amount
        elif not layout.members[term.member].mixed:
            return 0  # a linear rule does not apply while one of its conditions is absent
    return 1 if rule.is_forbid else min(max(total, rule.low), rule.high) - total


@lean_kernel
def first_broken_rule(layout: Any, work: Any) -> int:
    """The row of the first rule that does not hold, or -1."""
    for index in range(len(layout.rules)):
        if violation(layout, work, layout.rules[index]):
            return index
    return -1


@lean_kernel
def repair_rule(layout: Any, work: Any, rng: Any, rule: Any) -> None:
    """One randomised step towards a broken rule, in the targets or the selection. The caller checks all again."""
    members = layout.members
    levels = layout.levels
    gap = violation(layout, work, rule)
    if rule.is_formula:
        gap = 0 if approach_formula(layout, work, rng, rule) else 1
    elif not rule.is_forbid and not rule.is_count:
        gap = _transfer(layout, work, rng, rule)
    for n in range(len(members)):
        if work[n].present:
            work[n].target = work[n].amount
    for _ in range(4 * (rule.stop - rule.first) if gap else 0):
        term = layout.terms[rule.first + randint(rng, rule.stop - rule.first)]
        n = named_member(layout, rng, rule) if rule.is_formula else term.member
        if rule.is_forbid:
            if _falsify(members, levels, work, rng, term):
                return
        elif rule.is_count:
            if work[n].present == (gap < 0) and toggle(members, levels, work, rng, n):
                gap -= 1 if gap > 0 else -1
                if gap == 0:
                    return
        else:
            # Transfers were not enough for this sum or formula, so try another selection.
            scope = members[n].top if randint(rng, 2) else n
            if toggle_random(members, levels, work, rng, scope, randint(rng, 2)):
                return


@lean_kernel
def _falsify(members: Any, levels: Any, work: Any, rng: Any, term: Any) -> bool:
    """Try to make one term of a forbidden combination false."""
    n = term.member
    if not term.wanted:
        if not work[n].present and not toggle(members, levels, work, rng, n):
            return False
        low = max(term.low, members[n].low)
        high = min(term.high, members[n].high)
        if term.low <= members[n].low and term.high >= members[n].high:
            return True
        return _target_range(members, levels, work, rng, n, low, high)
    move = randint(rng, 3)  # drop the member, or move it below the term's range, or above
    if move == 0:
        return toggle(members, levels, work, rng, n)
    if move == 1:
        return _target_range(members, levels, work, rng, n, members[n].low, min(term.low - 1, members[n].high))
    return _target_range(members, levels, work, rng, n, max(term.high + 1, members[n].low), members[n].high)


@lean_kernel
def _target_range(members: Any, levels: Any, work: Any, rng: Any, n: int, low: int, high: int) -> bool:
    """Move a present member's target into `low..high`. False if it cannot be moved.

    A choice gets a random option in that range. For an element or a group, one element gets a new target.
    """
    if low > high or members[n].frozen:
        return False
    if members[n].is_choice:
        work[n].target = low + randint(rng, high - low + 1)
        return True
    count = list_movable(members, work, n)
    if count == 0:
        return False
    element = work[randint(rng, count)].scratch
    others = work[n].amount - work[element].amount
    target = random_value(members[element], levels, rng) if randint(rng, 2) else work[element].target
    index = nearest_index(members[element], levels, min(max(others + target, low), high) - others)
    reached = others + value_at(members[element], levels, index)
    if reached < low:
        index += 1
    elif reached > high:
        index -= 1
    set_target(members, work, rng, element, value_at(members[element], levels, index))
    return True


@lean_kernel
def set_target(members: Any, work: Any, rng: Any, n: int, target: float) -> None:
    """Give an element a new target.

    In a compound, one other element makes up the difference, or all of them do in proportion.
    """
    change = target - (work[n].target if work[n].present else 0.0)
    work[n].present = 0  # for the moment, to leave it out of the list
    work[n].target = target
    count = list_movable(members, work, members[n].top) if members[n].mixed else 0
    work[n].present = 1
    if count == 0:
        return
    if randint(rng, 2):
        partner = work[randint(rng, count)].scratch
        work[partner].target = max(work[partner].target - change, 0.0)
    elif members[n].is_balance or not members[members[n].top].is_balance:
        rest = 0.0
        for slot in range(count):
            rest += work[work[slot].scratch].target
        for slot in range(count if rest > 0 else 0):
            work[work[slot].scratch].target *= max(1 - change / rest, 0.0)


@lean_kernel
def coefficient_of(layout: Any, rule: Any, n: int) -> int:
    """The coefficient of an element in a linear rule, counting the terms on the groups that hold it."""
    coefficient = 0
    for index in range(rule.first, rule.stop):
        term = layout.terms[index]
        if term.member <= n < layout.members[term.member].end:
            coefficient += term.factor
    return coefficient


@lean_kernel
def _note_coefficients(layout: Any, work: Any, rule: Any) -> None:
    """`coefficient_of` for every element at once, into the workspace."""
    for n in range(len(work)):
        work[n].coefficient = 0
    for index in range(rule.first, rule.stop):
        term = layout.terms[index]
        for n in range(term.member, layout.members[term.member].end):
            work[n].coefficient += term.factor


@lean_kernel
def _transfer(layout: Any, work: Any, rng: Any, rule: Any) -> int:
    """Move amounts towards a linear rule: in a compound, from one element to another. Returns the violation left."""
    members = layout.members
    levels = layout.levels
    gap = violation(layout, work, rule)
    total = (rule.low if gap > 0 else rule.high) - gap
    _note_coefficients(layout, work, rule)
    for _ in range(TRANSFERS + rule.stop - rule.first):
        count = list_movable(members, work, layout.terms[rule.first + randint(rng, rule.stop - rule.first)].member)
        if count == 0:
            continue
        n = work[randint(rng, count)].scratch
        coefficient = work[n].coefficient
        quantum = max(members[n].step, 1)
        partner = -1
        stop = -1
        if members[n].mixed:
            partner = work[randint(rng, list_movable(members, work, members[n].top))].scratch
            coefficient -= work[partner].coefficient
            quantum *= max(members[partner].step, 1) // math.gcd(quantum, max(members[partner].step, 1))
            stop = common_ancestor(members, n, partner)
        if coefficient == 0:
            continue
        steps = abs(gap / coefficient) / quantum
        # Round past the bound, unless the rule is so narrow that this may cross its other one.
        narrow = rule.high - rule.low < abs(float(coefficient)) * quantum
        steps = math.floor(steps + uniform(rng)) if narrow else math.ceil(steps)
        desired = math.copysign(float(steps) * quantum, gap / coefficient)
        if members[n].step == 0:
            next_level = value_at(
                members[n], levels, nearest_index(members[n], levels, work[n].amount) + (1 if desired > 0 else -1)
            )
            desired = math.copysign(max(abs(desired), abs(next_level - work[n].amount)), desired)
        change = feasible_change(members, levels, work, n, stop, desired)
        if partner >= 0:
            given = feasible_change(members, levels, work, partner, stop, -change)
            change = feasible_change(members, levels, work, n, stop, -given)
            add_amount(members, work, partner, given)
            total += work[partner].coefficient * given
        add_amount(members, work, n, change)
        total += work[n].coefficient * change
        gap = min(max(total, rule.low), rule.high) - total
        if gap == 0:
            break
    return gap
