"""The periodic table."""

import re

_PERIODS = (
    "H He",
    "Li Be B C N O F Ne",
    "Na Mg Al Si P S Cl Ar",
    "K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr",
    "Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe",
    "Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn",
    "Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og",
)


def _group(place: int, length: int) -> int:
    if place < min(2, length - 1):
        return place + 1
    return max(3, 19 - (length - place))


# symbol -> (period, group), by atomic number. Lanthanides and actinides are in group 3.
PLACES = {
    symbol: (period, _group(place, len(row.split())))
    for period, row in enumerate(_PERIODS, 1)
    for place, symbol in enumerate(row.split())
}
NON_METALS = frozenset(["H", "He", "C", "N", "O", "F", "Ne", "P", "S", "Cl", "Ar", "Br", "Kr", "I", "Xe", "B"])
NOBLE_GASES = frozenset(["He", "Ne", "Ar", "Kr", "Xe"])
ARTIFICIAL = frozenset([*list(PLACES)[92:], "Ac", "Pa", "At", "Po", "Fr", "Ra", "Rn", "Tc", "Pm"])


def symbols_in(name: str) -> list[str]:
    """The chemical elements of a formula such as "γ-Al2O3" or "Mn-Na2WO4/SiO2"; none if it is not one."""
    parts = re.findall(r"[A-Za-z][a-z]*", re.sub(r"(?<=O)x\b", "", name))
    return parts if all(part in PLACES for part in parts) else []


def is_metal_compound(name: str) -> bool:
    """Whether a name is the formula of a metal, or of something that holds one. CO, CH4 and No are not."""
    symbols = symbols_in(name)
    return not ARTIFICIAL.intersection(symbols) and not NON_METALS.issuperset(symbols)
