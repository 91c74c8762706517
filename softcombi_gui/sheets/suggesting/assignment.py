"""A role for every column: the user's own, and around those the suggested ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from softcombi_gui.design.periodic import PLACES, is_metal_compound
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.sheets.cells import folded
from softcombi_gui.sheets.patterns import is_empty_slot
from softcombi_gui.sheets.profiling.header_words import hint_of, is_time_on_stream
from softcombi_gui.sheets.profiling.profiles import LONGEST_NAME, ColumnProfile
from softcombi_gui.sheets.profiling.smiles import names_column, smiles_columns
from softcombi_gui.sheets.suggesting import structures
from softcombi_gui.sheets.suggesting.options import SheetOptions
from softcombi_gui.sheets.suggesting.roles import RoleGuess, evident_role, is_curve_axis, remaining_roles
from softcombi_gui.sheets.suggesting.structures import Mixture, TickedChoice
from softcombi_gui.sheets.units import name_and_unit

FACTOR = RoleGuess("factor")


@dataclass(frozen=True, eq=False)
class Assignment:
    """The role of each column, the factors that belong together, and the aims that the user has named."""

    roles: dict[int, RoleGuess]
    mixtures: list[Mixture]
    ticked: list[TickedChoice]
    aims: dict[int, Literal["maximize", "minimize"]]
    molecules: dict[int, int]  # for a column of SMILES, the column of their names, which may be itself


def find_column(profiles: Sequence[ColumnProfile], label: str) -> int:
    """The column with this header, with or without its unit, or with this letter. An exact spelling wins."""
    for spelling in (str, folded):
        for names in (lambda one: [one.header, one.name], lambda one: [name for name, _ in name_and_unit(one.header)]):
            found = [one.column for one in profiles if spelling(label) in map(spelling, names(one))]
            if len(found) > 1:
                raise SoftCombiError(f"Several columns are called '{label}'.", "Give its whole header, or its letter.")
            if found:
                return found[0]
    if (column := profiles[0].table.column_named(label)) is None:
        headers = [one.header for one in profiles if one.header]
        raise SoftCombiError(f"There is no column '{label}'.", suggest(label, headers))
    return column


def assign_roles(profiles: list[ColumnProfile], options: SheetOptions) -> Assignment:
    aims = _aims(profiles, options)
    stated = {find_column(profiles, label): RoleGuess(role) for label, role in options.roles.items()}
    stated |= dict.fromkeys(aims, RoleGuess("response"))
    roles = {one.column: guess for one in profiles if (guess := stated.get(one.column) or evident_role(one, profiles))}
    if (last := _last_y(profiles, roles)) is not None:
        roles[last] = RoleGuess("response")
    molecules = _molecules(profiles, stated)
    for smiles, names in molecules.items():
        roles |= {smiles: RoleGuess("smiles")} | {names: stated.get(names, FACTOR)}

    def free() -> list[ColumnProfile]:
        grouped = {column for one in mixtures for column in one.columns} | {c for one in ticked for c in one.options}
        return [one for one in profiles if roles.get(one.column, FACTOR) == FACTOR and one.column not in grouped]

    mixtures: list[Mixture] = []
    ticked: list[TickedChoice] = []
    ticked += structures.find_ticked(free())
    mixtures += filter(None, [structures.find_slot_mixture(free())])
    # Selectivities add up to 100 too, but they stand among the results.
    first_result = min((column for column, guess in roles.items() if guess.role == "response"), default=len(profiles))
    has_factors_first = any(one.column < first_result for one in free()) or mixtures

    def may_be_amount(one: ColumnProfile) -> bool:
        is_placed = one.column < first_result or not has_factors_first
        return is_placed or one.column in stated or structures.element_name(one.name) in PLACES

    mixtures += structures.find_mixtures(list(filter(may_be_amount, free())))
    support = structures.find_support(free())
    if all(mixture.total for mixture in mixtures):
        loadings = structures.find_loadings(list(filter(may_be_amount, free())), support is not None)
        mixtures += filter(None, [loadings])
    for mixture in mixtures:
        if support and not mixture.total and _can_carry(support, mixture, profiles):
            mixture.support = support
            roles[support.column] = FACTOR
    in_mixtures = {column for mixture in mixtures for column in mixture.columns}
    roles |= dict.fromkeys([*in_mixtures, *(column for choice in ticked for column in choice.options)], FACTOR)
    roles |= remaining_roles(profiles, roles)
    factors = [one for one in profiles if roles[one.column].role == "factor"]
    for one in profiles:
        is_time = roles[one.column].role == "covariate" and is_time_on_stream(one.header) and one.column not in stated
        if is_time and RoleGuess("time") not in roles.values() and is_curve_axis(one, factors):
            roles[one.column] = RoleGuess("time")
    return Assignment(roles, mixtures, ticked, aims, molecules)


def _molecules(profiles: Sequence[ColumnProfile], stated: dict[int, RoleGuess]) -> dict[int, int]:
    """The columns of SMILES that describe something that was varied, as a product's or a constant one does not."""
    found = {}
    for smiles, names in smiles_columns(profiles).items():
        column = profiles[names]
        is_varied = column.distinct > 1 and hint_of(column.name) not in ("result", "remark")
        is_factor = stated[names] == FACTOR if names in stated else is_varied
        if is_factor and max(map(len, column.labels)) <= LONGEST_NAME:
            if smiles not in stated:
                found[smiles] = names
            elif stated[smiles] == FACTOR:
                found[smiles] = smiles
    for smiles in (column for column, guess in stated.items() if guess.role == "smiles"):
        others = [one for one in profiles if stated.get(one.column, FACTOR) == FACTOR]
        if (named := names_column(profiles[smiles], others)) is None:
            cause = f"No column names the molecules of '{profiles[smiles].header}'."
            raise SoftCombiError(cause, "Make it a factor, or add a column of names beside it.")
        found[smiles] = named.column
    return found


def _aims(profiles: Sequence[ColumnProfile], options: SheetOptions) -> dict[int, Literal["maximize", "minimize"]]:
    aims: dict[int, Literal["maximize", "minimize"]] = {}
    for goal in ("maximize", "minimize"):
        labels = getattr(options, goal)
        for label in [labels] if isinstance(labels, str) else labels:
            if aims.setdefault(find_column(profiles, label), goal) != goal:
                raise SoftCombiError(f"'{label}' is to be both maximised and minimised.", "Keep one of the two.")
    return aims


def _last_y(profiles: Sequence[ColumnProfile], roles: dict[int, RoleGuess]) -> int | None:
    """The column Y where it is a result. Beside other metals, and with a result elsewhere, it is yttrium."""
    for one in profiles:
        if one.name == "Y" and one.is_numeric and one.column not in roles:
            neighbours = [other for other in profiles if abs(other.column - one.column) == 1]
            has_result = any(guess.role == "response" for guess in roles.values())
            has_result |= any(
                other.is_numeric and not hint_of(other.name) and not is_metal_compound(other.name)
                for other in profiles[one.column :]
            )
            if not (has_result and any(is_metal_compound(other.name) for other in neighbours)):
                return one.column
    return None


def _can_carry(support: ColumnProfile, mixture: Mixture, profiles: Sequence[ColumnProfile]) -> bool:
    """Whether the supports can be elements of the mixture that make up its rest. If not, they are a choice."""
    sums = np.sum(list(mixture.amounts.values()), axis=0)
    is_named = np.array([not is_empty_slot(text) for text in support.texts])
    is_share = ("%" in mixture.unit or not mixture.unit) and np.quantile(sums, 0.9) < 50 and sums.max() < 100
    taken = {*mixture.amounts, *(one.name for one in profiles)}
    has_none = any(is_empty_slot(label) for label in support.labels)
    return bool(is_share and is_named[sums > 0].all() and not has_none and taken.isdisjoint(support.labels))
