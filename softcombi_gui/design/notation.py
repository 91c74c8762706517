"""Recipes as a chemist writes them."""

import math
from functools import lru_cache

from softcombi_gui.arrays import Floats
from softcombi_gui.design.chemical_formula import subscript, typeset
from softcombi_gui.design.components import basis_of, formula_of
from softcombi_gui.design.nodes.factors import Choice, Element, Group
from softcombi_gui.design.periodic import PLACES
from softcombi_gui.design.tree import Design

_typeset = lru_cache(maxsize=2048)(typeset)


def number_text(value: float) -> str:
    """A number with no trailing zeros and no floating-point dust."""
    return f"{value:.15g}"


def recipe_text(design: Design, recipe: Floats, conditions: bool = True) -> str:
    """One recipe on a line, such as "5.8 wt% Co, 1 wt% K / SiO₂, Calcination 400 °C, Impregnation"."""
    present: dict[str, list[tuple[Element, float]]] = {}
    settings = []
    for factor, value in zip(design.factors, recipe.tolist(), strict=True):
        if math.isnan(value):
            continue
        if isinstance(factor, Choice):
            settings.append(
                factor.options[int(value)].name if value < len(factor.options) else f"retired {factor.name}"
            )
        elif not design.in_compound(factor.name):
            settings.append(f"{factor.name} {_amount_text(value)} {factor.unit}".strip())
        elif value:
            present.setdefault(design.tops[factor.name].name, []).append((factor, value))
    compounds = [_compound_text(design.tops[name], amounts) for name, amounts in present.items()]
    return ", ".join(compounds + (settings if conditions or not compounds else []))


def _amount_text(value: float) -> str:
    """A number that was set keeps its digits. One that was calculated has three, or is whole."""
    if abs(float(f"{value:.5g}") - value) <= 1e-12 * abs(value):
        return f"{value:.12g}"
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _compound_text(compound: Group, amounts: list[tuple[Element, float]]) -> str:
    """Loadings on a support, or else a formula such as Mo₆₀V₄₀ where the amounts may count atoms."""
    supports = [element for element, _ in amounts if element.name in compound.supports]
    if len(supports) != 1 or len(amounts) == 1:
        supports = []
    scale = 100 if compound.is_in_fractions else 1
    active = [
        (element, _amount_text(value * scale))
        for element, value in amounts
        if not supports or element is not supports[0]
    ]
    carriers = [_name(support) for support in supports]
    counts_atoms = not compound.unit or (basis_of(compound.unit) in ("moles", "atoms") and not supports)
    if counts_atoms and all(formula_of(element) in PLACES for element, _ in active):
        return "/".join(["".join(formula_of(element) + subscript(amount) for element, amount in active), *carriers])
    parts = [
        " ".join(filter(None, (amount, element.unit or compound.unit, _name(element)))) for element, amount in active
    ]
    return " / ".join([(", " if compound.unit else " + ").join(parts), *carriers])


def _name(element: Element) -> str:
    return _typeset(formula_of(element))
