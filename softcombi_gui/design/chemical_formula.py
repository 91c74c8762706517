"""Reading a chemical formula as chemists write it, and refusing what is not surely one.

Many trade names and typing errors spell a formula by accident: P25, CNT, NaY, Al203. A wrong molar mass spoils a whole
generation unseen, so whatever is in doubt is refused. A formula with explicit counts, such as Pt1Sn1, is always read.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from softcombi_gui.design.periodic import ARTIFICIAL, NOBLE_GASES, NON_METALS, PLACES
from softcombi_gui.errors import SoftCombiError

Atoms: TypeAlias = Mapping[str, float]  # how many of each chemical element

# Groups that may stand anywhere in a formula.
_GROUPS = {
    "OAc AcO ac": "C2H3O2",
    "acac Acac AcAc": "C5H7O2",
    "hfac": "C5HF6O2",
    "tmhd thd": "C11H19O2",
    "TFA tfa": "C2F3O2",
    "OPiv": "C5H9O2",
    "ox": "C2O4",
    "Tf": "CF3SO2",
    "Ts": "C7H7SO2",
    "Ms": "CH3SO2",
    "Me": "CH3",
    "Et": "C2H5",
    "iPr nPr i-Pr n-Pr": "C3H7",
    "Bu nBu tBu iBu sBu n-Bu t-Bu i-Bu s-Bu sec-Bu": "C4H9",
    "Ph": "C6H5",
    "Cy": "C6H11",
    "Cp": "C5H5",
    "cod COD": "C8H12",
    "dba": "C17H14O",
    "en": "C2H8N2",
    "py": "C5H5N",
    "bpy bipy": "C10H8N2",
}
# Names that stand for a whole substance.
_NAMES = {
    "TEOS": "Si(OC2H5)4",
    "TMOS": "Si(OCH3)4",
    "TTIP": "Ti(OC3H7)4",
    "TBOT": "Ti(OC4H9)4",
    "AHM": "(NH4)6Mo7O24·4H2O",
    "urea": "CH4N2O",
    "water": "H2O",
}
_ABBREVIATIONS = {name: formula for names, formula in _GROUPS.items() for name in names.split()}
_MOLECULES = {"H2", "N2", "O2", "O3", "F2", "Cl2", "Br2", "I2", "S8", "P4"}
# Real formulas that the rules for capitals would doubt.
_SURE = {"BN", "WC", "VC", "VN", "WN", "YN", "VO", "KI", "KF", "KH", "HF", "CO", "NO", "CO2", "CS2", "CO(NH2)2"}
_SURE |= {"VOSO4", "VOPO4", "TiO", "NbO", "SiO", "SiC", "TiC", "ZrC", "HfC", "NbC", "TaC", "MoC"}
_MONOXIDES = frozenset(
    ["Be", "Mg", "Ca", "Sr", "Ba", "Mn", "Fe", "Co", "Ni", "Cu", "Zn", "Cd", "Hg", "Pd", "Pt", "Sn", "Pb"]
)
_ANIONS = NON_METALS - NOBLE_GASES | {"Si", "Se", "Te", "As"}

_PHASE = re.compile(r"^(?:[α-ω]|alpha|beta|gamma|delta|theta|[acghmrt]|nano)[- ]")  # as in γ-Al2O3 and m-ZrO2
_DOT = re.compile(r"\s*[·•∙⋅・×*]\s*|\s+\.\s*|\.\s+|\s+x\s+(?=\d)|\.(?=[A-Z(\[])")
_HYDRATE = re.compile(r"(.*?[^\s.·])(?:[-+.]|\s+|x(?=\d))(\d+(?:\.5|/2)?)?\s*H2O")
_COUNT = r"\d+(?:\.\d+)?"
_WORDS = sorted([*_ABBREVIATIONS, *PLACES], key=len, reverse=True)
_TOKEN = re.compile(rf"(O(?=sBu)|{'|'.join(_WORDS)}|[()])({_COUNT})?")
_SIMPLE_SALT = re.compile(r"[A-Z][a-z]?(?:OH|OOH|OCl|ClO)|(?:H|Li|Na|K|Cs|Cu|Ag)[SO]?CN|NaSH|NaHS|HCOO(?:H|Li|Na|K|Cs)")


class UnsureFormula(SoftCombiError):
    """A text that cannot be trusted to give a molar mass."""

    def __init__(self, text: str, why: str = "") -> None:
        cause = f"'{text[:80]}' is not a chemical formula that can be read for sure{f': {why}' if why else ''}."
        super().__init__(cause, "Write it in full, such as TiO2, Pt1Sn1 or Cu(NO3)2·3H2O.")


@lru_cache(maxsize=4096)
def atoms_in(text: str) -> Atoms:
    """The atoms of a formula, water of hydration included. Raises `UnsureFormula`."""
    atoms: dict[str, float] = defaultdict(float)
    try:
        for index, part in enumerate(_parts(text)):
            multiple = re.match(rf"(\d+/[1-9]|{_COUNT})\s*", part) if index else None
            unit = part[multiple.end() :] if multiple else part
            found = _counted(unit)
            _check_spelling(unit, found)
            for symbol, count in found.items():
                atoms[symbol] += count * (float(Fraction(multiple[1])) if multiple else 1)
    except ValueError as doubt:
        raise UnsureFormula(text, str(doubt)) from None
    return dict(atoms)


def sure_atoms(text: str) -> Atoms:
    """As `atoms_in`, but empty for what is not surely a formula."""
    try:
        return atoms_in(text)
    except UnsureFormula:
        return {}


def mass_of(atoms: Atoms) -> float:
    """In g/mol, from the standard atomic weights."""
    from periodictable import elements

    return float(sum(elements.symbol(symbol).mass * count for symbol, count in atoms.items()))


def typeset(text: str) -> str:
    """A formula with subscripts, such as Cr(NO₃)₃·9H₂O. What is not surely a formula stays as it is."""
    if salt := re.fullmatch(r"(.+?)\s*[·•∙⋅.* ]\s*([xn])\s*H[2₂]O", text):
        return f"{typeset(salt[1])}·{salt[2]}H₂O"
    if not sure_atoms(text) or text in _NAMES:
        return text
    phase = _PHASE.match(text)
    formula = "·".join(_parts(text, keep_brackets=True))
    return (phase[0] if phase else "") + re.sub(rf"(?<=[A-Za-z)\]}}]){_COUNT}", lambda n: subscript(n[0]), formula)


def subscript(digits: str) -> str:
    return digits.translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def _parts(text: str, keep_brackets: bool = False) -> list[str]:
    """The formula, cut at the dots that join a salt and its water."""
    if len(text) > 200:
        raise ValueError("it is too long")
    text = re.sub(r"(?<=\d)½", ".5", text).replace("½", "0.5")
    if re.search("[⁰¹²³⁴-⁹⁺⁻]", text):
        raise ValueError("it has a charge or an isotope")
    text = _PHASE.sub("", unicodedata.normalize("NFKC", text).strip())
    text = _NAMES.get(text, text)
    if re.search(r"(?<![A-Za-z])[xnyXz]\s*H2O|[·.* ]aq\b|hydrate", text):
        raise ValueError("it does not say how much water it holds")
    if twofold := re.search(r"Cp\*|PtBu|NiPr|BiPr", text):
        raise ValueError(f"{twofold[0]} can be read in two ways")
    text = _DOT.sub("·", text)
    if "·" not in text and (hydrate := _HYDRATE.fullmatch(text)):
        if re.search(r"(?<!\d)[01]$|\d\.\d+$", hydrate[1]):
            raise ValueError("its point may be a decimal point or the dot of a hydrate. Use · or * for that dot")
        text = f"{hydrate[1]}·{hydrate[2] or ''}H2O"
    return (text if keep_brackets else text.translate(str.maketrans("[]{}", "()()"))).split("·")


def _counted(formula: str) -> Atoms:
    # Pr is propyl in an alkoxide, an alcohol or an amine, and otherwise praseodymium.
    formula = re.sub(r"(?<=\(O)Pr[in]?(?=\))|(?<![-in])Pr(?=OH$|O\)|[34]N(?![a-z]))|(?<=N)Pr(?=[34])", "nPr", formula)
    stack: list[dict[str, float]] = [defaultdict(float)]
    at = 0
    while at < len(formula):
        token = _TOKEN.match(formula, at)
        if not token or (token[1] == "(" and token[2]) or (token[1] == ")" and len(stack) == 1):
            raise ValueError
        at = token.end()
        if token[1] == "(":
            stack.append(defaultdict(float))
            continue
        if re.match(r"0(?!\.\d*[1-9])|\d{3}", token[2] or ""):
            raise ValueError(f"{token[0]} may have a zero in place of an O")
        for symbol, count in (stack.pop() if token[1] == ")" else _group(token[1])).items():
            stack[-1][symbol] += count * float(token[2] or 1)
    if len(stack) > 1 or not stack[0]:
        raise ValueError
    return stack[0]


def _group(name: str) -> Atoms:
    if name in _ABBREVIATIONS:
        return _counted(_ABBREVIATIONS[name])
    if name == "Ac":
        raise ValueError("Ac may be acetate or acetyl. Write OAc for acetate")
    if name not in PLACES or name in ARTIFICIAL:
        raise ValueError
    return {name: 1}


def _check_spelling(formula: str, atoms: Atoms) -> None:
    """Raises `ValueError` for what can be counted, but may well mean something else."""
    if formula in PLACES or formula in _MOLECULES or formula in _SURE:
        return
    words = [word for word, _ in _TOKEN.findall(formula)]
    if len(atoms) == 1 or NOBLE_GASES.intersection(atoms) or words[-1] == "Y":
        raise ValueError("it may be a trade name")
    if _SIMPLE_SALT.fullmatch(formula):
        return
    if re.search(r"(?:\d\d|\)\d)H2O$", formula):
        raise ValueError("the dot before its water may be missing")
    if re.fullmatch(r"(?:H\d*)?(?:P|Si)(?:W|Mo)\d*|AlPO(?!4$)\d+", formula):
        raise ValueError("it may be a short name")
    if re.search(r"CI(?![a-z])", formula):
        raise ValueError("CI may be Cl")
    if re.search(r"\((?:[A-Z]\d*|I+|IV|VI+)\)(?!\d)|[PNSBI]\d\d(?![\d.])", formula) and "C" not in atoms:
        raise ValueError("a part of it may be a grade, a phase or an oxidation state")
    if re.search(r"\((?:I+|IV|VI*)\)", formula):
        raise ValueError("leave out the oxidation state")
    if re.search(r"(?<![\d.])(?:[2-9]|\d\d)\.\d+[A-Z(]", formula) and not re.search(r"(?<!\d)[01]\.\d", formula):
        raise ValueError("its point may be a decimal point or the dot of an adduct. Use · or * for that dot")
    if any(word in _ABBREVIATIONS for word in words):
        return
    if re.match(r"(?!NH|HO|PH|BH|CH)[A-Z][A-Z](?![a-z])", formula) and _is_metal(formula[:2].title()):
        raise ValueError(f"{formula[:2]} may be {formula[:2].title()}")
    if not _has_usual_counts(formula, words):
        raise ValueError("it may be a trade name, or lack its counts")


def _is_metal(symbol: str) -> bool:
    return symbol in PLACES and symbol not in ARTIFICIAL | NON_METALS


def _has_usual_counts(formula: str, words: list[str]) -> bool:
    """Whether it is counted as a compound is, and not as an acronym, a list of elements or a product number."""
    if formula.isalpha():
        is_binary = len(words) == 2 and not formula.isupper() and words[1] in _ANIONS - {"C"}
        return is_binary and (words[1] != "O" or words[0] in _MONOXIDES)
    if numbered := re.fullmatch(r"([A-Za-z]+)(\d+)", formula):
        is_alloy = all(map(_is_metal, words)) and not formula.isupper()
        anions = {"O", "S", "H", "F", "I"} if formula.isupper() else _ANIONS
        return is_alloy or (words[-1] in anions and 2 <= int(numbered[2]) <= 8 and len(set(words)) == len(words))
    return True
