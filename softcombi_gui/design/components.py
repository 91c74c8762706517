"""What the amounts of a compound mean in grams: its basis, and the share of its mass that each component has."""

import re
from functools import lru_cache
from typing import Literal

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.chemical_formula import Atoms, UnsureFormula, atoms_in, mass_of, sure_atoms
from softcombi_gui.design.nodes.factors import Element, Group
from softcombi_gui.design.periodic import NOBLE_GASES, NON_METALS, PLACES, is_metal_compound
from softcombi_gui.design.problems import DesignError, Problem
from softcombi_gui.design.tree import Design

Basis = Literal["mass", "moles", "atoms"]
_BASIS_PATTERNS: dict[Basis, str] = {
    "mass": r"wt|weight|mass|w/w|m/m|^[kmµμ]?g$",
    "moles": r"mol",
    "atoms": r"^%?\s*at(?!m)",
}
_NOT_A_SHARE = re.compile(
    r"/\s*(?:[mµμ]?l|k?g|[cd]?m[23²³]|h|min|s|v)\b|molar$|molal"
)  # a concentration, a loading or a flow
_NOT_METAL_ATOMS = {"H", "C", "N", "O", "F", "S", "Cl", "Br", "I"}
_GAS_FORMULAS = "H2 N2 O2 O3 Cl2 CO CO2 NO NO2 N2O NH3 SO2 H2S CH4 C2H2 C2H4 C2H6 C3H6 C3H8 C4H6 C4H8 C4H10"
_GAS_NAMES = re.compile(
    r"air|steam|syngas|inert|(?:hydr|nitr)ogen|oxygen|helium|argon|ammonia|carbon (?:mon|di)oxide"
    r"|(?:n-|iso|1-)?(?:meth|eth|prop|but)(?:ane|ene|ylene)"
)


def basis_of(unit: str) -> Basis | None:
    """What a compound's unit counts, if it is something that can be weighed."""
    unit = unit.casefold()
    if _NOT_A_SHARE.search(unit):
        return None
    return next((basis for basis, pattern in _BASIS_PATTERNS.items() if re.search(pattern, unit)), None)


def formula_of(element: Element) -> str:
    return element.symbol or element.name


def is_gas(element: Element) -> bool:
    formula = formula_of(element)
    gases = map(atoms_in, [*_GAS_FORMULAS.split(), *NOBLE_GASES])
    return bool(_GAS_NAMES.fullmatch(formula.casefold())) or sure_atoms(formula) in gases


def is_feed(compound: Group) -> bool:
    """Whether a compound flows through the reactor, and is not made."""
    elements = compound.elements
    has_solid = any(element.precursors or is_metal_compound(formula_of(element)) for element in elements)
    return compound.stage == "test" or (any(map(is_gas, elements)) and not has_solid)


def weighed_compounds(design: Design) -> list[Group]:
    """The compounds that a sample is made of, and whose amounts are masses or moles."""
    return [group for group in design.groups if group.tag == "compound" and basis_of(group.unit) and not is_feed(group)]


def metals_in(design: Design) -> list[Element]:
    """The weighed elements whose amounts count a metal itself, and not its oxide or the like."""
    elements = [element for compound in weighed_compounds(design) for element in compound.elements]
    return [element for element in elements if formula_of(element) in PLACES.keys() - NON_METALS]


def mass_shares(design: Design, compound: Group, recipes: Recipes) -> Floats:
    """(recipes, the compound's elements): each row adds up to 1. Raises `DesignError` where that is in doubt."""
    parts = recipes[:, [design.columns[element.name] for element in compound.elements]] * unit_masses(compound)
    totals = parts.sum(axis=1, keepdims=True)
    return np.asarray(np.divide(parts, totals, out=np.zeros_like(parts), where=totals > 0))


@lru_cache(maxsize=16)
def unit_masses(compound: Group) -> tuple[float, ...]:
    """For each element, what an amount of 1 weighs beside the others. Raises `DesignError` where that is in doubt."""
    basis = basis_of(compound.unit)
    if basis == "mass" and "%" in compound.unit and compound.total != 100 and not compound.is_in_fractions:
        cause = f"Its amounts are in {compound.unit}, but add up to {compound.total:f}."
        remedy = (
            "For loadings, make the total 100 and add the support as the balance. For parts, use the unit 'mass parts'."
        )
        raise DesignError([Problem.at(compound, cause, remedy)])
    masses = []
    for element in compound.elements:
        _check_weighable(element, compound)
        masses.append(
            1.0 if basis == "mass" else molar_mass(element) / (metal_atoms(element) if basis == "atoms" else 1)
        )
    return tuple(masses)


def atoms_of(element: Element) -> Atoms:
    """Raises `DesignError` unless the element's symbol, or else its name, is surely a formula."""
    try:
        return atoms_in(formula_of(element))
    except UnsureFormula as doubt:
        remedy = "Give the element its formula as a symbol, such as TiO2 for P25 or C for CNT, or a molar-mass."
        raise DesignError([Problem.at(element, doubt.cause, remedy)]) from None


def molar_mass(element: Element) -> float:
    return float(element.molar_mass) if element.molar_mass else mass_of(atoms_of(element))


def metal_atoms(element: Element) -> float:
    """What a formula unit counts for in at%: Al2O3 counts as two."""
    atoms = sure_atoms(formula_of(element))
    return sum(count for symbol, count in atoms.items() if symbol not in _NOT_METAL_ATOMS) or 1


def _check_weighable(element: Element, compound: Group) -> None:
    if is_gas(element):
        cause = f"{formula_of(element)} is a gas, and cannot be weighed with the rest of '{compound.name}'."
        raise DesignError([Problem.at(element, cause, "Move it to a compound of its own, or correct its spelling.")])
    if element.unit not in ("", "%") and basis_of(element.unit) != basis_of(compound.unit):
        cause = f"It is in {element.unit}, and is added up with amounts in {compound.unit}."
        raise DesignError([Problem.at(element, cause, "Give all of the compound in one unit.")])
    if basis_of(compound.unit) == "mass" and (metal := _metal_named_for_its_salt(element)):
        cause = f"Its amount may be that of {metal}, or that of {element.symbol}."
        remedy = f"For {metal}, make the salt its precursor and {metal} its symbol. Otherwise name it as the salt."
        raise DesignError([Problem.at(element, cause, remedy)])


def _metal_named_for_its_salt(element: Element) -> str:
    """The metal, where the name speaks of it alone and the symbol is more than its oxide."""
    from periodictable import elements

    atoms = sure_atoms(element.symbol) or dict.fromkeys(re.findall("[A-Z][a-z]?", element.symbol), 1.0)
    if set(atoms) <= set(sure_atoms(element.name)) and len(set(atoms)) > 1:
        return ""
    if re.search(r"(?:ate|ide|ite|salt|acid)\b", element.name) or not set(atoms) & (NON_METALS - {"O"}):
        return ""
    words = re.findall(r"[^\W_]+", element.name.casefold())
    metals = [symbol for symbol in atoms if symbol in PLACES and symbol not in _NOT_METAL_ATOMS]
    return next((one for one in metals if one.casefold() in words or elements.symbol(one).name in words), "")
