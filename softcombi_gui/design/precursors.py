"""How much of a precursor gives a gram of its component, and the salts that are usually taken."""

import math

from softcombi_gui.design.chemical_formula import Atoms, UnsureFormula, atoms_in, mass_of, sure_atoms
from softcombi_gui.design.components import atoms_of, formula_of, molar_mass, weighed_compounds
from softcombi_gui.design.nodes.factors import Element, Precursor
from softcombi_gui.design.periodic import NON_METALS
from softcombi_gui.design.problems import DesignError, Problem
from softcombi_gui.design.tree import Design

# The most usual comes first. They are offered, and never assumed: the hydrate must be that on the bottle.
_USUAL = """
Li LiNO3 Li2CO3 LiOH·H2O
B H3BO3
Na NaNO3 Na2CO3 NaOH
Mg Mg(NO3)2·6H2O Mg(OAc)2·4H2O
Al Al(NO3)3·9H2O AlCl3·6H2O Al(OiPr)3
Si Si(OEt)4
P NH4H2PO4 (NH4)2HPO4 H3PO4
K KNO3 K2CO3 KOH
Ca Ca(NO3)2·4H2O Ca(OAc)2·H2O
Ti Ti(OiPr)4 Ti(OBu)4
V NH4VO3 VO(acac)2
Cr Cr(NO3)3·9H2O Cr(acac)3
Mn Mn(NO3)2·4H2O Mn(OAc)2·4H2O
Fe Fe(NO3)3·9H2O FeCl3·6H2O Fe(acac)3
Co Co(NO3)2·6H2O Co(OAc)2·4H2O CoCl2·6H2O
Ni Ni(NO3)2·6H2O Ni(OAc)2·4H2O NiCl2·6H2O
Cu Cu(NO3)2·3H2O Cu(NO3)2·2.5H2O Cu(OAc)2·H2O CuSO4·5H2O
Zn Zn(NO3)2·6H2O Zn(OAc)2·2H2O
Ga Ga(NO3)3·xH2O Ga(acac)3
Rb RbNO3 Rb2CO3
Sr Sr(NO3)2
Y Y(NO3)3·6H2O
Zr ZrO(NO3)2·xH2O ZrOCl2·8H2O Zr(OPr)4
Nb NH4NbO(C2O4)2·xH2O NbCl5
Mo (NH4)6Mo7O24·4H2O Na2MoO4·2H2O
Ru RuCl3·xH2O Ru(NO)(NO3)3 Ru(acac)3
Rh RhCl3·xH2O Rh(NO3)3·xH2O Rh(acac)3
Pd Pd(NO3)2·2H2O Pd(NH3)4(NO3)2 PdCl2 Pd(OAc)2
Ag AgNO3
In In(NO3)3·xH2O InCl3
Sn SnCl2·2H2O SnCl4·5H2O
Sb Sb(OAc)3 SbCl3
Te Te(OH)6
Cs CsNO3 Cs2CO3
Ba Ba(NO3)2 Ba(OAc)2
La La(NO3)3·6H2O
Ce Ce(NO3)3·6H2O (NH4)2Ce(NO3)6
Pr Pr(NO3)3·6H2O
Nd Nd(NO3)3·6H2O
Sm Sm(NO3)3·6H2O
Gd Gd(NO3)3·6H2O
W (NH4)6H2W12O40·xH2O Na2WO4·2H2O
Re NH4ReO4
Ir H2IrCl6·xH2O IrCl3·xH2O Ir(acac)3
Pt Pt(NH3)4(NO3)2 H2PtCl6·6H2O K2PtCl4 Pt(acac)2
Au HAuCl4·3H2O
Pb Pb(NO3)2
Bi Bi(NO3)3·5H2O
"""
USUAL = {symbol: tuple(salts) for symbol, *salts in map(str.split, _USUAL.strip().splitlines())}


def usual_precursors(formula: str) -> tuple[str, ...]:
    """For a chemical element, or for its oxide or the like."""
    return USUAL.get(" ".join(supplied(sure_atoms(formula))), ())


def solid_precursors(design: Design) -> dict[str, list[str]]:
    """By the formula of each precursor that is weighed, the elements that it serves. A factor keeps its own name."""
    served: dict[str, list[str]] = {}
    for compound in weighed_compounds(design):
        for element in compound.elements:
            if (salt := element.precursor) and not salt.molarity and salt.formula not in design.columns:
                served.setdefault(salt.formula, []).append(element.name)
    return served


def supplied(atoms: Atoms) -> list[str]:
    """The chemical elements of a component that its precursor must bring: its metals, or else all but O and H."""
    return [one for one in atoms if one not in NON_METALS] or [one for one in atoms if one not in ("O", "H")]


def dose_per_gram(element: Element) -> float:
    """What gives a gram of the component: grams of it or of its solid precursor, or mL of its stock solution."""
    if not (precursor := element.precursor):
        return 1.0
    key, count = _key_atoms(element, precursor)
    moles = count / molar_mass(element)
    if precursor.content:
        return moles * mass_of({key: 1}) / (float(precursor.content) / 100)
    atoms = _atoms(element, precursor)
    if precursor.molarity:
        return 1000 * moles / atoms[key] / float(precursor.molarity)
    return moles / atoms[key] * mass_of(atoms) / precursor.pure_share


def precursor_atoms(precursor: Precursor) -> Atoms:
    """Its atoms, without any water of unknown amount; empty if it is not a formula."""
    return sure_atoms(precursor.formula) or sure_atoms(precursor.without_unknown_water)


def _atoms(element: Element, precursor: Precursor) -> Atoms:
    """The molarity of a stock solution does not depend on the water of its salt."""
    try:
        return atoms_in(precursor.without_unknown_water if precursor.molarity else precursor.formula)
    except UnsureFormula as doubt:
        remedy = f"{doubt.remedy} Or give the content of metal in wt%, from its certificate."
        raise DesignError([Problem.at(element, doubt.cause, remedy)]) from None


def _key_atoms(element: Element, precursor: Precursor) -> tuple[str, float]:
    """The chemical element by which the precursor is dosed, and its count in the component."""
    wanted = atoms_of(element)
    keys = supplied(wanted) or list(wanted)
    offered = precursor_atoms(precursor) if precursor.content else _atoms(element, precursor)
    if offered and (missing := [key for key in keys if key not in offered]):
        cause = f"Its precursor {precursor.formula} holds no {missing[0]}."
        raise DesignError([Problem.at(element, cause, "Correct the precursor, or the element's symbol.")])
    ratios = [offered.get(key, math.nan) / wanted[key] for key in keys]
    if len(keys) > 1 and (precursor.content or not all(math.isclose(one, ratios[0], rel_tol=1e-3) for one in ratios)):
        cause = f"{formula_of(element)} holds {' and '.join(keys)}, and its precursor not surely in that ratio."
        raise DesignError([Problem.at(element, cause, "Make each metal an element with a precursor of its own.")])
    return keys[0], wanted[keys[0]]
