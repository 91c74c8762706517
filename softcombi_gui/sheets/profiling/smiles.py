"""Columns of SMILES, and the names that they give a structure to."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from softcombi_gui.design.molecules import canonical, is_spelt_as_smiles, smiles_error
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.sheets.cells import folded
from softcombi_gui.sheets.formats.worksheet import column_letters
from softcombi_gui.sheets.patterns import is_empty_slot
from softcombi_gui.sheets.profiling.profiles import ColumnProfile, profiles_of
from softcombi_gui.sheets.reading import read_sheet
from softcombi_gui.sheets.table import find_header, table_under
from softcombi_gui.wording import listed

_HEADER = re.compile(r"(?:canonical|isomeric)?[ _]?smiles", re.IGNORECASE)
_NO_FORMULA_HAS = re.compile(r"[=#@]|[cn]\d|\[|C\(C\)")
MOST_FAULTS = 3  # that are told
SAMPLED = 20  # labels by which a column with another header is judged


@dataclass(frozen=True)
class Structures:
    """What a column of SMILES says of the labels in another, or in itself."""

    smiles: Mapping[str, str]  # by label; only those that can be read
    faults: Sequence[str]  # each with its cell, cause and remedy

    def of(self, name: str) -> str:
        """The SMILES of an option or an element, which may be a label respelt or without its number."""
        if name in self.smiles:
            return self.smiles[name]
        alike = [
            smiles
            for label, smiles in self.smiles.items()
            if label.startswith(f"{name} (") or (len(name) > 2 and folded(label) == folded(name))
        ]
        return alike[0] if len(alike) == 1 else ""

    @property
    def remarks(self) -> list[str]:
        """The first faults."""
        more = len(self.faults) - MOST_FAULTS
        return [*self.faults[:MOST_FAULTS], *([f"{more:,} more cells are not read."] if more > 0 else [])]

    def error(self, place: str) -> SoftCombiError:
        return SoftCombiError(" ".join(self.remarks), place=place)


def holds_smiles(profile: ColumnProfile) -> bool:
    """By its header, or else by its cells. "CO" and "FCC" are SMILES too, so some must be unmistakable."""
    if profile.is_numeric or not profile.labels:
        return False
    if _HEADER.search(profile.header):
        return True
    labels = [label for label in profile.labels[:SAMPLED] if not is_empty_slot(label)]
    if not all(map(is_spelt_as_smiles, labels)) or 3 * sum(bool(_NO_FORMULA_HAS.search(one)) for one in labels) < len(
        labels
    ):
        return False
    return sum(smiles_error(label) is None for label in labels) > 0.7 * len(labels)


def names_column(smiles: ColumnProfile, others: Sequence[ColumnProfile]) -> ColumnProfile | None:
    """The column that names these molecules: one whose labels go with them, by its header or else the nearest."""
    stem = folded(_HEADER.sub("", smiles.header).strip(" ()"))

    def is_named(other: ColumnProfile) -> bool:
        return bool(stem) and folded(other.name) in (stem, f"{stem}name")

    possible = [one for one in others if one is not smiles and one.distinct and (is_named(one) or not one.is_numeric)]
    possible.sort(key=lambda one: (not is_named(one), abs(one.column - smiles.column + 0.1)))
    return next((one for one in possible if is_named(one) or _go_together(one, smiles)), None)


def _go_together(one: ColumnProfile, other: ColumnProfile) -> bool:
    """Whether nearly every label of each has one label of the other."""
    pairs = np.column_stack([one.codes, other.codes])
    pairs = np.unique(pairs[~np.isnan(pairs).any(axis=1)], axis=0)
    fewest = min(len(np.unique(side)) for side in pairs.T)
    return 0 < len(pairs) <= 1.2 * fewest


def smiles_columns(profiles: Sequence[ColumnProfile]) -> dict[int, int]:
    """For each column of SMILES, the column of its names. That is itself if no other is."""
    found = [profile for profile in profiles if holds_smiles(profile)]
    others = [profile for profile in profiles if profile not in found]
    return {one.column: (names_column(one, others) or one).column for one in found}


def structures_in(smiles: ColumnProfile, names: ColumnProfile, only: Container[str] | None = None) -> Structures:
    """A name keeps the first structure that it is given. `only` has the folded names that are wanted, if not all."""
    first_rows: dict[tuple[str, str], int] = {}
    for row, pair in enumerate(zip(names.texts, smiles.texts, strict=True)):
        first_rows.setdefault(pair, row)
    if only is not None:
        first_rows = {pair: row for pair, row in first_rows.items() if folded(pair[0]) in only}
    found: dict[str, str] = {}
    faults = []
    for (name, text), row in first_rows.items():
        if not name or (is_empty_slot(text) and text != "NO"):  # that is hydroxylamine
            continue
        place = f"Cell {column_letters(smiles.column)}{smiles.table.rows[row]}"
        if error := smiles_error(text):
            faults.append(f"{place} is not read. {error}")
        elif canonical(found.setdefault(name, text)) != canonical(text):
            faults.append(f"{place} is not read. It gives '{name}' another structure than the rows above.")
    return Structures(found, faults)


def read_structures(path: Path, names: Sequence[str]) -> Structures:
    """From every worksheet, the SMILES that stand beside these names."""
    wanted = set(map(folded, names))
    found: dict[str, str] = {}
    faults: list[str] = []
    has_smiles = False
    for worksheet in (one for one in read_sheet(path).worksheets if one.rows):
        table = table_under(worksheet, find_header(worksheet))
        profiles = profiles_of(table) if len(table) else []
        for column, named in smiles_columns(profiles).items():
            has_smiles = True
            # A catalogue has several names for each molecule: its own, a short one and a number.
            columns = [one for one in profiles if one.column == named or _go_together(one, profiles[column])]
            for labels in (one for one in columns if wanted.intersection(map(folded, one.labels))):
                structures = structures_in(profiles[column], labels, wanted)
                found = {**structures.smiles, **found}
                faults += structures.faults
    if not has_smiles:
        raise SoftCombiError("It has no column of SMILES.", "Give that column the header SMILES.", str(path))
    if not found and not faults:
        raise SoftCombiError(f"It has no SMILES beside {listed(names)}.", "Use the same names in both.", str(path))
    return Structures(found, faults)
