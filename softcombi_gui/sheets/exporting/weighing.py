"""What to weigh or pipette of each component, for a batch of each recipe."""

import math
from dataclasses import dataclass

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.chemical_formula import typeset
from softcombi_gui.design.components import formula_of, mass_shares, weighed_compounds
from softcombi_gui.design.nodes.factors import Element
from softcombi_gui.design.precursors import dose_per_gram
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError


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
    return [
        Dose(element, batch_mass * shares)
        for compound in compounds
        for element, shares in zip(compound.elements, mass_shares(design, compound, recipes).T, strict=True)
    ]


def masses(design: Design, recipes: Recipes, batch_mass: float) -> dict[str, Floats]:
    """The grams of each component itself, by name, with an entry for each recipe."""
    return {dose.element.name: dose.grams for dose in doses(design, recipes, batch_mass)}
