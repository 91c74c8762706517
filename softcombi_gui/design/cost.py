"""The cost of a gram of a recipe, from the prices of its components or their precursors."""

import math
from decimal import Decimal
from functools import lru_cache

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.components import basis_of, mass_shares, unit_masses
from softcombi_gui.design.nodes.factors import Element, Group
from softcombi_gui.design.nodes.rules import Sum, Term
from softcombi_gui.design.precursors import dose_per_gram
from softcombi_gui.design.rebuilding import changed
from softcombi_gui.design.tree import COST, Design

_RULE_DIGITS = 7


def cost_of(design: Design, recipes: Recipes) -> Floats:
    """For a gram of each compound that has a price. A component with no price is free."""
    cost = np.zeros(len(recipes))
    for compound in design.priced_compounds:
        cost += mass_shares(design, compound, recipes) @ _prices(compound)
    # Without floating-point dust, a recipe that costs exactly its limit meets it.
    scale = 10.0 ** (11 - np.floor(np.log10(np.where(cost > 0, cost, 1))))
    return np.asarray(np.rint(cost * scale) / scale)


def known_values(design: Design, recipes: Recipes) -> dict[str, Floats]:
    """What follows from a recipe with no measurement, by name: its cost, if the design has prices."""
    return {COST: cost_of(design, recipes)} if design.priced_compounds else {}


def is_affordable(design: Design, recipes: Recipes) -> Flags:
    """Whether each recipe keeps the limits on cost."""
    cost = cost_of(design, recipes)
    met = np.ones(len(recipes), bool)
    for limit in design.cost_limits:
        met &= (cost >= float(limit.min or 0)) & (limit.max is None or cost <= float(limit.max))
    return met


def within_budget(design: Design) -> Design:
    """The design with its limits on cost as linear rules, so that no experiment is spent on what costs too much.

    The cost of several compounds is linear only if they are all by mass. Otherwise the limits are left to the strategy.
    """
    compounds = design.priced_compounds
    if not compounds or (len(compounds) > 1 and any(basis_of(one.unit) != "mass" for one in compounds)):
        return design
    ends = [(limit.max, 1) for limit in design.cost_limits] + [(limit.min, -1) for limit in design.cost_limits]
    rules = [_rule(design, float(bound), sign) for bound, sign in ends if bound is not None]
    return changed(design, rules=(*design.rules, *rules)) if rules else design


@lru_cache(maxsize=16)
def _prices(compound: Group) -> tuple[float, ...]:
    return tuple(map(_price, compound.elements))


def _price(element: Element) -> float:
    """Of a gram of the component."""
    if element.precursor and element.precursor.price is not None:
        return float(element.precursor.price) * dose_per_gram(element)
    return float(element.price or 0)


def _rule(design: Design, bound: float, sign: int) -> Sum:
    """Σ price·mass / Σ mass ≤ bound, as Σ (price − bound)·mass ≤ 0. Its factors are rounded to the safe side."""
    compounds = design.priced_compounds
    factors = {
        element.name: sign * (_price(element) - bound / len(compounds)) * mass / float(compound.total)
        for compound in compounds
        for element, mass in zip(compound.elements, unit_masses(compound), strict=True)
    }
    exponent = math.floor(math.log10(max(map(abs, factors.values())) or 1)) - _RULE_DIGITS
    terms = [
        Term(name=name, factor=Decimal(math.ceil(round(factor / 10.0**exponent, 4))))
        for name, factor in factors.items()
    ]
    return Sum(tag="linear", name=f"Limit on {COST}", max=Decimal(0), terms=tuple(terms))
