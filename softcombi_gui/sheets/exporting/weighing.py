"""What to weigh or pipette of each component, for a batch of each recipe."""

import math
import re
from dataclasses import dataclass

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.chemical_formula import typeset
from softcombi_gui.design.components import basis_of, formula_of, mass_shares, weighed_compounds
from softcombi_gui.design.nodes.factors import Element, Group
from softcombi_gui.design.precursors import dose_per_gram, solid_precursors
from softcombi_gui.design.problems import DesignError, Problem
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError

# As NaP and ZrP. The metals that are left out are those whose monophosphide is a usual catalyst or semiconductor.
_ZEOLITE_OR_PHOSPHATE = re.compile(r"(?!Cr|Mn|Fe|Co|Ni|Mo|Ru|Ga|In)[A-Z][a-z]P")


@dataclass(frozen=True, eq=False)
class Dose:
    """One component of some recipes, and the substance that is dosed for it."""

    element: Element
    grams: Floats  # of the component in the finished sample, for each recipe

    @property
    def is_stock(self) -> bool:
        return bool(self.element.precursor and self.element.precursor.molarity)

    @property
    def unit(self) -> str:
        return "µL" if self.is_stock else "g"

    @property
    def amounts(self) -> Floats:
        """Of the substance, in `unit`."""
        return self.grams * dose_per_gram(self.element) * (1000 if self.is_stock else 1)

    @property
    def substance(self) -> str:
        """What stands on the bottle."""
        element = self.element
        if precursor := element.precursor:
            salt = typeset(precursor.formula)
            return f"{precursor.molarity:f} M {salt}" if precursor.molarity else salt
        formula = typeset(formula_of(element))
        return formula if formula_of(element) == element.name else f"{element.name}: {formula}"


def doses(design: Design, recipes: Recipes, batch_mass: float) -> list[Dose]:
    """One for each element of the weighed compounds. Each of those comes to `batch_mass` grams when it is finished."""
    if not 0 < batch_mass < math.inf:
        raise SoftCombiError(f"A batch cannot weigh {batch_mass:g} g.", "Give a batch mass above 0, in grams.")
    if not (compounds := weighed_compounds(design)):
        raise SoftCombiError(
            "No compound of the design is a solid whose amounts are masses or moles.",
            "Give a compound the unit wt%, mol% or at%, or leave out the batch mass.",
        )
    for compound in compounds:
        _check_not_trade_names(compound)
    return [
        Dose(element, batch_mass * shares)
        for compound in compounds
        for element, shares in zip(compound.elements, mass_shares(design, compound, recipes).T, strict=True)
    ]


def _check_not_trade_names(compound: Group) -> None:
    """Some supports spell a formula. By mass that does no harm, but by moles it would give another substance's mass."""
    if basis_of(compound.unit) == "mass":
        return
    supports = compound.supports
    for element in compound.elements:
        if element.molar_mass or element.precursor:
            continue
        formula = formula_of(element)
        is_most = element.balance or element.name in supports or 2 * (element.min or 0) >= compound.total
        if formula == "Y" and is_most and not element.symbol:
            remedy = "For yttrium, give it the symbol Y. For the zeolite, give its molar-mass, or use wt%."
            raise DesignError([Problem.at(element, "Y may be yttrium or the zeolite.", remedy)])
        if _ZEOLITE_OR_PHOSPHATE.fullmatch(formula):
            cause = f"{formula} may be a zeolite or a phosphate, and not the phosphide that it spells."
            remedy = f"Give its molar-mass, or use wt%. For the phosphide, give it the symbol {formula[:-1]}1P1."
            raise DesignError([Problem.at(element, cause, remedy)])


def masses(design: Design, recipes: Recipes, batch_mass: float) -> dict[str, Floats]:
    """The grams of each component by its name, and of each solid precursor by its formula, for each recipe."""
    by_name = {dose.element.name: dose for dose in doses(design, recipes, batch_mass)}
    salts = {
        formula: np.sum([by_name[name].amounts for name in names], axis=0)
        for formula, names in solid_precursors(design).items()
    }
    return {name: dose.grams for name, dose in by_name.items()} | salts
