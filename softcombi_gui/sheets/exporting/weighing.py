"""How much of each component to weigh for a batch."""

import math
import re
from typing import Literal

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.tree import Design, Element
from softcombi_gui.errors import SoftCombiError

Basis = Literal["mass", "moles", "atoms"]
_BASES: dict[Basis, str] = {"mass": r"wt|weight|mass|w/w|m/m|^[kmµμ]?g$", "moles": r"mol", "atoms": r"^%?at"}
_PHASE = re.compile(r"^(?:[α-ω]|alpha|beta|gamma|theta|[mtch])-")
_LIGANDS = {"H", "C", "N", "O", "F", "S", "Cl", "Br", "I"}


def basis_of(unit: str) -> Basis | None:
    """What a compound's unit counts, if it is something that can be weighed."""
    return next((basis for basis, pattern in _BASES.items() if re.search(pattern, unit.casefold())), None)


def masses(design: Design, recipes: Recipes, batch_mass: float) -> dict[str, Floats]:
    """Grams of each element, such that each compound that is made by weighing comes to `batch_mass` grams."""
    if not 0 < batch_mass < math.inf:
        raise SoftCombiError(f"A batch cannot weigh {batch_mass:g} g.", "Give a batch mass above 0, in grams.")
    grams: dict[str, Floats] = {}
    for compound in design.groups:
        if compound.tag != "compound" or not (basis := basis_of(compound.unit)):
            continue
        elements = [member for member in compound.walk() if isinstance(member, Element)]
        parts = recipes[:, [design.columns[element.name] for element in elements]]
        if basis != "mass":
            parts = parts * [_unit_mass(element, basis) for element in elements]
        totals = parts.sum(axis=1, keepdims=True)
        shares = np.divide(parts, totals, out=np.zeros_like(parts), where=totals > 0)
        grams |= {element.name: batch_mass * share for element, share in zip(elements, shares.T, strict=True)}
    if not grams:
        raise SoftCombiError(
            "No compound of the design says whether its amounts are masses or moles.",
            "Give a compound the unit wt%, mol% or at%, or leave out the batch mass.",
        )
    return grams


def _unit_mass(element: Element, basis: Basis) -> float:
    """Grams in a mole of the formula or, by atoms, in a mole of its metal atoms: Al2O3 then counts as AlO1.5."""
    from periodictable import formula
    from pyparsing import ParseException

    written = element.symbol or element.name
    try:
        parsed = formula(re.sub("[·•*]", "+", _PHASE.sub("", written)))
    except (ValueError, KeyError, ParseException):
        raise SoftCombiError(
            f"'{written}' is not a chemical formula, so its molar mass is unknown.",
            "Give the element a symbol, such as C or Al2O3, or leave out the batch mass.",
            f"Element '{element.name}'",
        ) from None
    metals = sum(count for atom, count in parsed.atoms.items() if atom.symbol not in _LIGANDS)
    return float(parsed.mass / (metals if basis == "atoms" and metals else 1))
