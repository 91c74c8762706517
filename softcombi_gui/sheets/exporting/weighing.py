"""How much of each component to weigh for a batch, from its share by mass, by moles or by metal atoms."""

import math
import re
from typing import Literal

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.tree import Design, Element
from softcombi_gui.errors import SoftCombiError

Basis = Literal["mass", "moles", "atoms"]
_BASIS_PATTERNS: dict[Basis, str] = {
    "mass": r"wt|weight|mass|w/w|m/m|^[kmµμ]?g$",
    "moles": r"mol",
    "atoms": r"^%?at",
}
_PHASE_PREFIX = re.compile(r"^(?:[α-ω]|alpha|beta|gamma|theta|[mtch])-")  # as in γ-Al2O3 and m-ZrO2
_NON_METALS = {"H", "C", "N", "O", "F", "S", "Cl", "Br", "I"}


def basis_of(unit: str) -> Basis | None:
    """What a compound's unit counts, if it is something that can be weighed."""
    return next((basis for basis, pattern in _BASIS_PATTERNS.items() if re.search(pattern, unit.casefold())), None)


def masses(design: Design, recipes: Recipes, batch_mass: float) -> dict[str, Floats]:
    """The grams of each element, by name, with an entry for each recipe.

    Each compound whose unit has a `Basis` comes to `batch_mass` grams. The others are left out.
    """
    if not 0 < batch_mass < math.inf:
        raise SoftCombiError(f"A batch cannot weigh {batch_mass:g} g.", "Give a batch mass above 0, in grams.")
    grams: dict[str, Floats] = {}
    for compound in design.groups:
        basis = basis_of(compound.unit)
        if compound.tag != "compound" or basis is None:
            continue
        elements = [member for member in compound.walk() if isinstance(member, Element)]
        parts = recipes[:, [design.columns[element.name] for element in elements]]
        if basis != "mass":
            parts = parts * [_molar_mass(element, basis) for element in elements]
        totals = parts.sum(axis=1, keepdims=True)
        shares = np.divide(parts, totals, out=np.zeros_like(parts), where=totals > 0)
        grams |= {element.name: batch_mass * share for element, share in zip(elements, shares.T, strict=True)}
    if not grams:
        raise SoftCombiError(
            "No compound of the design says whether its amounts are masses or moles.",
            "Give a compound the unit wt%, mol% or at%, or leave out the batch mass.",
        )
    return grams


def _molar_mass(element: Element, basis: Basis) -> float:
    """Grams in a mole of the formula or, by atoms, in a mole of its metal atoms: Al2O3 then counts as AlO1.5."""
    from periodictable import formula
    from pyparsing import ParseException

    formula_text = element.symbol or element.name
    try:
        parsed = formula(re.sub("[·•*]", "+", _PHASE_PREFIX.sub("", formula_text)))
    except (ValueError, KeyError, ParseException):
        raise SoftCombiError(
            f"'{formula_text}' is not a chemical formula, so its molar mass is unknown.",
            "Give the element a symbol, such as C or Al2O3, or leave out the batch mass.",
            f"Element '{element.name}'",
        ) from None
    metal_atoms = sum(count for atom, count in parsed.atoms.items() if atom.symbol not in _NON_METALS)
    return float(parsed.mass / (metal_atoms if basis == "atoms" and metal_atoms else 1))
