"""Rules by formula as linear rules, where they are sums or ratios of sums, for the integer program."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from softcombi_gui.design.formula import Formula
from softcombi_gui.design.nodes.rules import FormulaRule, Sum, Term
from softcombi_gui.design.rules import columns_in
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design

Weights: TypeAlias = dict[str, Fraction]  # a weighted sum, by name. Its constant is under ""
Ratio: TypeAlias = tuple[Weights, Weights]  # the numerator and the denominator
ONE: Weights = {"": Fraction(1)}
LARGEST_FACTOR = 10**6  # a bound with more digits, such as 0.3333333333, may be met only within the tolerance


def linear_rules(design: Design, rule: FormulaRule) -> list[Sum]:
    """What every recipe that keeps the rule keeps too: a / b ≥ 3 is a − 3b ≥ 0. Empty if it has no such form."""
    ratio = _as_ratio(rule.parsed)
    if ratio is None or not _is_never_negative(design, ratio[1]):
        return []
    numerator, denominator = ratio
    rules = []
    for bound, sign in ((rule.min, 1), (rule.max, -1)):
        if bound is None:
            continue
        excess = _added(numerator, _scaled(denominator, -Fraction(bound)))
        whole = _scaled(excess, Fraction(sign * math.lcm(*(weight.denominator for weight in excess.values()))))
        if max(map(abs, whole.values())) <= LARGEST_FACTOR:
            # Every name stays, even at a factor of 0, since the rule lapses while a condition that it names is absent.
            terms = tuple(Term(name=name, factor=Decimal(int(whole[name]))) for name in rule.parsed.names)
            rules.append(Sum(tag="linear", min=Decimal(-int(whole.get("", 0))), terms=terms))
    return rules


def _as_ratio(formula: Formula) -> Ratio | None:
    stack: list[Ratio] = []
    for part in formula.postfix():
        result: Ratio | None
        if isinstance(part, str):
            result = {part: Fraction(1)}, ONE
        elif isinstance(part, float):
            result = {"": Fraction(repr(part))}, ONE
        elif part is np.negative:
            result = _combined(np.multiply, ({"": Fraction(-1)}, ONE), stack.pop())
        elif part.nin == 2:
            right = stack.pop()
            result = _combined(part, stack.pop(), right)
        else:
            return None
        if result is None:
            return None
        stack.append(result)
    return stack[0]


def _combined(operation: np.ufunc, left: Ratio, right: Ratio) -> Ratio | None:
    are_sums = left[1] == right[1] == ONE
    if operation in (np.add, np.subtract) and are_sums:
        return _added(left[0], _scaled(right[0], Fraction(1 if operation is np.add else -1))), ONE
    if operation in (np.multiply, np.divide) and (number := _constant(right)):
        return _scaled(left[0], number if operation is np.multiply else 1 / number), left[1]
    if operation is np.multiply and (number := _constant(left)):
        return _scaled(right[0], number), right[1]
    return (left[0], right[0]) if operation is np.divide and are_sums else None


def _constant(ratio: Ratio) -> Fraction | None:
    return ratio[0][""] if ratio[0].keys() == {""} and ratio[1] == ONE else None


def _scaled(weights: Weights, factor: Fraction) -> Weights:
    return {name: weight * factor for name, weight in weights.items()}


def _added(one: Weights, other: Weights) -> Weights:
    return one | {name: weight + one.get(name, 0) for name, weight in other.items()}


def _is_never_negative(design: Design, weights: Weights) -> bool:
    low = compile_design(design).low
    are_amounts = all((low[columns_in(design, name, choices=False)] >= 0).all() for name in weights if name)
    return are_amounts and min(weights.values()) >= 0
