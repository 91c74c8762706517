"""What the Preparation worksheet says below its samples: each substance with the figures used, and the assumptions."""

from collections.abc import Iterator
from typing import Any

from softcombi_gui.design.chemical_formula import mass_of, sure_atoms, typeset
from softcombi_gui.design.components import basis_of, formula_of, metals_in, molar_mass, weighed_compounds
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.periodic import NON_METALS
from softcombi_gui.design.precursors import precursor_atoms, supplied, usual_precursors
from softcombi_gui.sheets.exporting.preparation import Preparation
from softcombi_gui.sheets.exporting.weighing import Dose
from softcombi_gui.wording import listed


def substance_table(preparation: Preparation) -> dict[str, list[Any]]:
    """By header, with a row for each dose. Columns that would be empty are left out."""
    rows = [_substance(dose, preparation) for dose in preparation.doses]
    table = {header: [row[header] for row in rows] for header in (rows[0] if rows else ())}
    return {header: cells for header, cells in table.items() if any(cell is not None for cell in cells)}


def _substance(dose: Dose, preparation: Preparation) -> dict[str, Any]:
    element = dose.element
    precursor = element.precursor
    total = float(dose.amounts.sum())
    by_moles = basis_of(preparation.history.design.tops[element.name].unit) != "mass"
    atoms = sure_atoms(precursor.formula) if precursor and not precursor.content else {}
    grams = None if dose.is_stock else total
    if precursor and precursor.molarity and atoms:
        grams = total / 1e6 * float(precursor.molarity) * mass_of(atoms) / precursor.pure_share
    given = precursor.model_dump() if precursor else {}
    return {
        "for": element.name,
        "substance": dose.substance,
        "in all (g)": grams,
        "in all (µL)": total if dose.is_stock else None,
        "component (g/mol)": molar_mass(element) if precursor or by_moles else None,
        "precursor (g/mol)": mass_of(atoms) if atoms else None,
        "purity (%)": 100 * precursor.pure_share if precursor and precursor.purity else None,
        "metal (wt%)": float(given.get("content") or 0) or None,
        "pores (mL/g)": float(element.pore_volume or 0) or None,
    }


def notes(preparation: Preparation) -> Iterator[str]:
    compounds = weighed_compounds(preparation.history.design)
    each = "sample" if len(compounds) == 1 else f"of {listed([compound.name for compound in compounds])}"
    yield f"Each {each} comes to {number_text(preparation.batch_mass)} g when finished, with its components as named."
    if reused := preparation.reused:
        yield f"Made earlier, and only tested again: {listed(reused, 40)}."
    if any(basis_of(compound.unit) == "atoms" for compound in compounds):
        yield "Atomic shares count metal atoms: Al₂O₃ counts as two."
    if (preparation.salts * preparation.pores > 0).any():
        yield "Salts take up room: dissolve them in less water, and top up to one pore volume for each impregnation."
    if any(dose.is_stock for dose in preparation.doses):
        yield "The grams in all of a stock solution are those of its salt. Make more, for the dead volume."
    dosed = {dose.element.name for dose in preparation.doses}
    metals = [element for element in metals_in(preparation.history.design) if element.name in dosed]
    if from_salts := [element.name for element in metals if element.precursor]:
        yield (
            f"The batch mass counts {listed(from_salts, 12)} as metal, so the oxygen of an oxide comes on top. "
            "To count the oxide, give it as the element's formula in the design."
        )
    if bare := [element for element in metals if not element.precursor]:
        first = formula_of(bare[0])
        example = "".join(f", such as {typeset(salt)} for {first}" for salt in usual_precursors(first)[:1])
        names = listed([element.name for element in bare], 12)
        yield f"With no precursor, these are grams of the element itself: {names}. The design can name one{example}."
    yield from _side_effects(preparation.doses)


def _side_effects(doses: list[Dose]) -> Iterator[str]:
    """A precursor such as KMnO4 brings a second metal."""
    for dose in doses:
        if precursor := dose.element.precursor:
            wanted = supplied(sure_atoms(formula_of(dose.element)))
            if others := [one for one in precursor_atoms(precursor) if one not in {*NON_METALS, *wanted}]:
                yield f"{typeset(precursor.formula)} also brings {listed(others)}, which no amount allows for."
