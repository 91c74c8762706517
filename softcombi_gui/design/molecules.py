"""Structures as SMILES, and the molecules that are known by name. RDKit is loaded when the first SMILES is read."""

import csv
import re
import unicodedata
from functools import cache, lru_cache
from typing import Any, NamedTuple

from softcombi_gui.bundled import bundled
from softcombi_gui.errors import SoftCombiError

LONGEST_SMILES = 2_000
_TOKENS = re.compile(r"(?:\[[\w@+:#*-]+\]|Cl|Br|->|<-|[BCNOPSFIbcnops\d()=#$:.%/\\*~-])*", re.ASCII)
_COPY = "Copy it again from a drawing program or a catalogue"
_BRACKETS = "Atoms other than B, C, N, O, P, S and the halogens go in square brackets, as in [Na+].[OH-]."


class KnownMolecule(NamedTuple):
    """A row of `resources/molecules.tsv`."""

    kind: str
    names: tuple[str, ...]  # the full one first
    formula: str
    smiles: str


@cache
def known_molecules() -> list[KnownMolecule]:
    """Common solvents, bases and ligands."""
    lines = (bundled("resources") / "molecules.tsv").read_text(encoding="utf-8").splitlines()
    return [
        KnownMolecule(kind, (name, *filter(None, others.split("; "))), formula, smiles)
        for kind, name, others, formula, smiles in csv.reader(lines[1:], delimiter="\t")
    ]


@cache
def _by_name() -> dict[str, KnownMolecule]:
    return {_spelling(name): molecule for molecule in known_molecules() for name in molecule.names}


def _spelling(name: str) -> str:
    return re.sub(r"[\s_\-‐–'’′]", "", unicodedata.normalize("NFKC", name).casefold())


def molecule_named(name: str) -> KnownMolecule | None:
    """Case, spaces, dashes and subscripts do not matter."""
    return _by_name().get(_spelling(name))


def smiles_of(name: str) -> str | None:
    """The SMILES of a common solvent, base or ligand, such as "THF" or "K2CO3"; None for any other name."""
    return molecule.smiles if (molecule := molecule_named(name)) else None


def is_spelt_as_smiles(text: str) -> bool:
    """Whether it has only the characters of one. This needs no RDKit."""
    return bool(text and _TOKENS.fullmatch(text))


def read_molecule(smiles: str) -> Any:
    """RDKit's molecule. Raises `SoftCombiError` if the SMILES cannot be read."""
    if len(smiles) > LONGEST_SMILES:
        raise SoftCombiError(f"The SMILES has more than {LONGEST_SMILES:,} characters.", "Give one small molecule.")
    subject = f"The SMILES '{smiles[:40]}{'…' * (len(smiles) > 40)}'"
    # RDKit would stop at a space or a foreign character, and take what stands before it for the molecule.
    if not is_spelt_as_smiles(smiles):
        if known := molecule_named(smiles):
            raise SoftCombiError(
                f"'{smiles}' is a name, and not a SMILES.", f"For {known.names[0]}, write {known.smiles}"
            )
        read = _TOKENS.match(smiles)
        at = read.end() if read else 0
        cause = f"{subject} cannot be read from '{smiles[at : at + 8]}' on."
        raise SoftCombiError(cause, _BRACKETS if smiles[at : at + 1].isalpha() else f"{_COPY}, with no spaces.")
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        if (molecule := Chem.MolFromSmiles(smiles)) is not None:
            return molecule
        unchecked = Chem.MolFromSmiles(smiles, sanitize=False)
        faults = [] if unchecked is None else [fault.GetType() for fault in Chem.DetectChemistryProblems(unchecked)]
    if "AtomValenceException" in faults:
        raise SoftCombiError(
            f"{subject} gives an atom too many bonds.", "Check its bonds, and write a charge as in [N+]."
        )
    if faults:
        remedy = "Check the atoms in small letters. An aromatic NH is [nH]."
        raise SoftCombiError(f"{subject} has a ring or an atom that cannot be aromatic.", remedy)
    raise SoftCombiError(f"{subject} has a bracket, a ring or an atom that is not complete.", f"{_COPY}.")


@lru_cache(maxsize=4096)
def canonical(smiles: str) -> str:
    """One spelling for all the SMILES of a molecule. Raises as `read_molecule` does."""
    molecule = read_molecule(smiles)
    from rdkit import Chem

    return str(Chem.MolToSmiles(molecule))


def smiles_error(smiles: str) -> SoftCombiError | None:
    """Why it cannot be read, if it cannot."""
    try:
        canonical(smiles)
    except SoftCombiError as error:
        return error
    return None


def formula_of(smiles: str) -> str:
    molecule = read_molecule(smiles)
    from rdkit.Chem.rdMolDescriptors import CalcMolFormula

    return str(CalcMolFormula(molecule))
