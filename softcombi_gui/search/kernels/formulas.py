"""Rules by formula: their value on a stack machine, and their repair by randomised secant steps."""

import math
from typing import Any

import numpy as np

from softcombi_gui.compiled import lean_kernel
from softcombi_gui.design.layout import PUSH_MEMBER, PUSH_NUMBER, TOLERANCE
from softcombi_gui.search.kernels.amounts import add_amount, common_ancestor, feasible_change
from softcombi_gui.search.kernels.rng import randint, uniform
from softcombi_gui.search.kernels.workspace import list_movable

# The indices of `layout.OPERATIONS`. Those before NEGATIVE take two values.
ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, MINIMUM, MAXIMUM, NEGATIVE, POSITIVE, ABS, LOG, EXP, SQRT = range(13)
DIRECTIONS = 12
SECANT_STEPS = 4
LARGEST = 1e300


@lean_kernel
def _binary(operation: int, left: float, right: float) -> float:
    if operation == ADD:
        return left + right
    if operation == SUBTRACT:
        return left - right
    if operation == MULTIPLY:
        return left * right
    if operation == DIVIDE:
        return left / right
    if operation == POWER:
        return float(np.power(left, right))
    return float(np.minimum(left, right) if operation == MINIMUM else np.maximum(left, right))


@lean_kernel
def _unary(operation: int, value: float) -> float:
    if operation == NEGATIVE:
        return -value
    if operation == ABS:
        return abs(value)
    if operation == LOG:
        return float(np.log(value))
    if operation == EXP:
        return float(np.exp(value))
    return float(np.sqrt(value)) if operation == SQRT else value


@lean_kernel
def formula_gap(layout: Any, work: Any, rule: Any) -> float:
    """The signed change that the formula's value needs. 0 if it has no value, or a condition in it is absent."""
    top = -1
    for index in range(rule.first, rule.stop):
        term = layout.terms[index]
        if term.operation == PUSH_NUMBER:
            top += 1
            work[top].stack = term.number
        elif term.operation == PUSH_MEMBER:
            member = layout.members[term.member]
            if not work[term.member].present and not member.mixed:
                return 0.0
            top += 1
            work[top].stack = work[term.member].amount / member.scale if work[term.member].present else 0.0
        elif term.operation < NEGATIVE:
            top -= 1
            work[top].stack = _binary(term.operation, work[top].stack, work[top + 1].stack)
        else:
            work[top].stack = _unary(term.operation, work[top].stack)
    if math.isnan(work[0].stack):
        return 0.0
    value = min(max(work[0].stack, -LARGEST), LARGEST)
    room = TOLERANCE * abs(value)
    if value + room < rule.least:
        return float(rule.least - value)
    return float(rule.most - value) if value - room > rule.most else 0.0


@lean_kernel
def named_member(layout: Any, rng: Any, rule: Any) -> int:
    """One of the members that the formula names, at random."""
    while True:
        term = layout.terms[rule.first + randint(rng, rule.stop - rule.first)]
        if term.operation == PUSH_MEMBER:
            return int(term.member)


@lean_kernel
def _shift(layout: Any, work: Any, n: int, partner: int, desired: float) -> int:
    """Add about so much to an element, and take as much from its partner if it has one. Returns the change."""
    members = layout.members
    stop = common_ancestor(members, n, partner) if partner >= 0 else -1
    change = feasible_change(members, layout.levels, work, n, stop, desired)
    if partner >= 0:
        given = feasible_change(members, layout.levels, work, partner, stop, -change)
        if given != -change:
            change = feasible_change(members, layout.levels, work, n, stop, -given)
        if given != -change:
            return 0
        add_amount(members, work, partner, given)
    add_amount(members, work, n, change)
    return change


@lean_kernel
def _unshift(members: Any, work: Any, n: int, partner: int, change: int) -> None:
    add_amount(members, work, n, -change)
    if partner >= 0:
        add_amount(members, work, partner, change)


@lean_kernel
def approach_formula(layout: Any, work: Any, rng: Any, rule: Any) -> bool:
    """Move amounts until the rule holds, along one element or one transfer at a time. Returns whether it does.

    A step is kept only if it narrows the gap. The first along each direction is random, and tells the slope.
    """
    members = layout.members
    gap = formula_gap(layout, work, rule)
    for _ in range(DIRECTIONS):
        count = list_movable(members, work, named_member(layout, rng, rule))
        if count == 0:
            continue
        n = work[randint(rng, count)].scratch
        partner = -1
        if members[n].mixed:
            partner = work[randint(rng, list_movable(members, work, members[n].top))].scratch
        if partner == n:
            continue
        quantum = max(members[n].step, members[partner].step if partner >= 0 else 1, 1)
        span = members[n].high - members[n].low
        desired = math.copysign(max(span * uniform(rng) ** 3, quantum), uniform(rng) - 0.5)
        for _ in range(SECANT_STEPS):
            change = _shift(layout, work, n, partner, desired)
            after = formula_gap(layout, work, rule)
            if after == 0:
                return True
            slope = (gap - after) / change
            if abs(after) < abs(gap):
                gap = after
            else:
                _unshift(members, work, n, partner, change)
            if not math.isfinite(slope) or slope == 0:
                break
            # Mostly round past the bound: short of it, the rule still fails.
            steps = np.floor(min(abs(gap / slope), span) / quantum + 1 - 0.5 * uniform(rng))
            desired = math.copysign(steps * quantum, gap / slope)
    return False
