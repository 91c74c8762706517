"""Recipes as a chemist writes them."""

import math
import re

from softcombi_gui.arrays import Floats
from softcombi_gui.design.periodic import PLACES, symbols_in
from softcombi_gui.design.tree import Choice, Design, Element, Group

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPPORT = re.compile("support|carrier", re.IGNORECASE)


def number_text(value: float) -> str:
    """A number with no trailing zeros and no floating-point dust."""
    return f"{value:.15g}"


def recipe_text(design: Design, recipe: Floats, conditions: bool = True) -> str:
    """One recipe on a line, such as "Au₄₈Ni₈/ZrO₂, Calcination 400 °C, Impregnation"."""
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
            settings.append(f"{factor.name} {number_text(value)} {factor.unit}".strip())
        elif value:
            present.setdefault(design.tops[factor.name].name, []).append((factor, value))
    compounds = [_compound_text(design, amounts) for amounts in present.values()]
    return ", ".join(compounds + (settings if conditions or not compounds else []))


def _compound_text(design: Design, amounts: list[tuple[Element, float]]) -> str:
    supports = [element for element, _ in amounts if _is_support(design, element)]
    if len(supports) != 1 or len(amounts) == 1:
        supports = []
    active = [
        (element.symbol or element.name, number_text(value)) for element, value in amounts if element not in supports
    ]
    if all(name in PLACES for name, _ in active):
        text = "".join(name + amount.translate(_SUBSCRIPTS) for name, amount in active)
    else:
        text = " + ".join(f"{amount} {_chemical(name)}" for name, amount in active)
    return "/".join([text, *(_chemical(support.symbol or support.name) for support in supports)])


def _is_support(design: Design, element: Element) -> bool:
    if element.balance and (element.symbol or element.name) not in PLACES:
        return True
    group: Group | None = design.parents[element.name]
    while group is not None and group.tag != "compound":
        if _SUPPORT.search(group.name):
            return True
        group = design.parents.get(group.name)
    return False


def _chemical(name: str) -> str:
    if not symbols_in(name):
        return name
    return re.sub(r"(?<=[A-Za-z)])\d+", lambda digits: digits[0].translate(_SUBSCRIPTS), name)
