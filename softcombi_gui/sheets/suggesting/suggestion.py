"""The design that a table suggests.

1. `profiles_of` reads each column as numbers or labels.
2. `evident_role` sets aside results, running numbers, dates and remarks.
3. `structures` finds the ticked columns, slots and mixtures among the rest.
4. `remaining_roles` tells the other factors from results of unknown name.
5. `compound_for`, `factor_for` and `response_for` make the parts of the design.
6. `structures_in` gives options and elements their SMILES.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count

import numpy as np
from pydantic import ValidationError

from softcombi_gui.design.formula import quoted
from softcombi_gui.design.nodes.factors import Choice, Element, Factor, Group, Option
from softcombi_gui.design.nodes.results import Covariate, Objective, Response
from softcombi_gui.design.rebuilding import changed, with_member, with_smiles
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.sheets.formats.worksheet import column_letters
from softcombi_gui.sheets.importing.questions import Question, decimal_question
from softcombi_gui.sheets.layout import margin_header
from softcombi_gui.sheets.profiling.columns import factor_for, known_grades, option_names, response_for
from softcombi_gui.sheets.profiling.grids import as_decimal
from softcombi_gui.sheets.profiling.header_words import aim_rank, is_undesired
from softcombi_gui.sheets.profiling.profiles import ColumnProfile, profiles_of
from softcombi_gui.sheets.profiling.smiles import structures_in
from softcombi_gui.sheets.suggesting.assignment import Assignment, assign_roles, find_column
from softcombi_gui.sheets.suggesting.compounds import compound_for
from softcombi_gui.sheets.suggesting.options import ColumnRole, SheetOptions
from softcombi_gui.sheets.suggesting.roles import margin_owner
from softcombi_gui.sheets.table import SheetTable


@dataclass(frozen=True)
class SuggestedColumn:
    """What one column of the sheet becomes."""

    column: int
    header: str
    label: str  # by which the options name it: its header if no other has that, else its letter
    role: ColumnRole
    name: str  # that it is read as; empty if it is not read, or only together with others
    part_of: str = ""  # the compound or the choice, for a slot or a ticked column
    reason: str = ""


@dataclass(frozen=True, eq=False)
class DesignSuggestion:
    """A role for each column, and the design that follows. If none does, `problem` says why."""

    table: SheetTable
    columns: list[SuggestedColumn]
    design: Design | None
    problem: SoftCombiError | None = None
    questions: list[Question] = field(default_factory=list)  # the design assumes their suggested answers
    remarks: list[str] = field(default_factory=list)


def suggest_design(table: SheetTable, options: SheetOptions, name: str = "") -> DesignSuggestion:
    """`name` is that of the design."""
    decimal = str(options.answers.get("decimal") or options.decimal)
    profiles = profiles_of(table, decimal)
    assignment = assign_roles(profiles, options)
    # A slot may name yttrium in a sheet whose result is called Y.
    in_slots = {name for mixture in assignment.mixtures if mixture.is_slots for name in mixture.amounts}
    in_mixtures = {column for mixture in assignment.mixtures for column in mixture.columns}
    for at, one in enumerate(profiles):
        if one.name in in_slots and at not in in_mixtures:
            profiles[at] = replace(one, name=f"{one.name} in column {column_letters(at)}")
    builder = _DesignBuilder(profiles, assignment, options)
    design = None
    problem = None
    try:
        design = builder.design(name)
    except SoftCombiError as error:
        problem = error
    except ValidationError:
        problem = SoftCombiError("A factor's numbers need more than 15 digits.", "Give that column in another unit.")
    columns = [builder.column(profile) for profile in profiles if profile.header or profile.distinct]
    return DesignSuggestion(table, columns, design, problem, builder.questions, [*table.remarks, *builder.remarks])


def _by_size(factors: tuple[Factor, ...]) -> list[tuple[Factor, ...]]:
    """A condition spans at most 15 digits, so an element with very small or very large values gets one of its own."""

    def is_extreme(one: Element) -> bool:
        sizes = [abs(number) for number in (one.min, one.max, one.step, *(one.levels or ())) if number]
        return any(not 1e-4 <= size <= 1e6 for size in sizes)

    extreme = [one for one in factors if isinstance(one, Element) and is_extreme(one)]
    others = tuple(one for one in factors if one not in extreme)
    return [part for part in (others, *((one,) for one in extreme)) if part]


class _DesignBuilder:
    def __init__(self, profiles: list[ColumnProfile], assignment: Assignment, options: SheetOptions) -> None:
        self.profiles = profiles
        self.assignment = assignment
        self.options = options
        self.questions: list[Question] = []
        self.remarks: list[str] = []
        self.parts: dict[int, str] = {}  # by column, the compound or choice that it is read into with others
        self.names = {one.name for one in profiles if assignment.roles[one.column].role not in ("note", "ignored")}
        for mixture in assignment.mixtures:
            self.names |= {*mixture.amounts, *(mixture.support.labels if mixture.support else ())}

    def design(self, name: str) -> Design:
        times = self._with_role("time")
        if len(times) > 1:
            raise SoftCombiError("Several columns are the time of a curve.", "Make all but one a covariate.")
        responses = [self._response(profile, times) for profile in self._with_role("response")]
        if not any(profile.distinct for profile in self._with_role("response")):
            raise SoftCombiError("No column seems to hold results.", "Say which is a response.")
        groups = self._groups()
        if not groups:
            raise SoftCombiError("No column seems to hold something that was varied.", "Say which are factors.")
        recorded = [*self._with_role("covariate"), *times]
        design = Design(
            name=name,
            groups=tuple(groups),
            responses=tuple(responses),
            covariates=tuple(Covariate(name=profile.name, unit=profile.unit) for profile in recorded),
            objectives=tuple(self._objectives()),
        )
        for smiles, names in self.assignment.molecules.items():
            structures = structures_in(self.profiles[smiles], self.profiles[names])
            design = with_smiles(design, self.parts.get(names, self.profiles[names].name), structures.of)
            self.remarks += structures.remarks
        for label, numbers in self.options.ranges.items():
            design = self._with_range(design, label, numbers)
        for profile in [*self._with_role("factor"), *self._with_role("response"), *times]:
            if (row := profile.ambiguous_row) is not None:
                place = f"cell {column_letters(profile.column)}{profile.table.rows[row]} ({profile.header})"
                self.questions.append(decimal_question(place, profile.texts[row]))
                break
        return design

    def column(self, profile: ColumnProfile) -> SuggestedColumn:
        role, reason = self.assignment.roles[profile.column]
        name = {"note": "note", "state": "state", "excluded": "excluded", "ignored": ""}.get(role, profile.name)
        if role == "margin":
            owner = margin_owner(profile, self.profiles) or self.profiles[max(0, profile.column - 1)]
            is_response = self.assignment.roles[owner.column].role == "response" and owner.is_numeric
            name = margin_header(owner.name) if is_response else ""
            reason = f"of {owner.name}" if is_response else "not read: it stands beside no response"
        if role == "smiles":
            name = ""
            reason = f"the structures of {self.profiles[self.assignment.molecules[profile.column]].name}"
        part_of = self.parts.get(profile.column, "")
        is_unique = profile.header and profile.table.headers.count(profile.header) == 1
        label = profile.header if is_unique else column_letters(profile.column)
        return SuggestedColumn(profile.column, profile.header, label, role, "" if part_of else name, part_of, reason)

    def _with_role(self, role: ColumnRole) -> list[ColumnProfile]:
        return [profile for profile in self.profiles if self.assignment.roles[profile.column].role == role]

    def _unused(self, name: str) -> str:
        found = next(
            one for number in count(1) if (one := name if number == 1 else f"{name} {number}") not in self.names
        )
        self.names.add(found)
        return found

    def _groups(self) -> list[Group]:
        groups = []
        placed = set()
        for mixture in self.assignment.mixtures:
            groups.append(compound_for(mixture, self._unused))
            support = [mixture.support.column] if mixture.support else []
            placed.update(mixture.columns + support)
            self.parts |= dict.fromkeys((mixture.columns if mixture.is_slots else []) + support, groups[-1].name)
        factors: dict[int, Factor] = {}
        for ticked in self.assignment.ticked:
            options = tuple(Option(name=option) for option in ticked.options.values())
            choice = factors[min(ticked.options)] = Choice(name=self._unused(ticked.name or "Choice"), options=options)
            placed.update(ticked.options)
            self.parts |= dict.fromkeys(ticked.options, choice.name)
        for one in self._with_role("factor"):
            if one.column not in placed:
                factors[one.column] = factor_for(one, is_names=one.column in self.assignment.molecules.values())
        if factors:
            members = tuple(factors[column] for column in sorted(factors))
            groups += [
                Group(tag="condition", name=self._unused("Conditions"), members=part) for part in _by_size(members)
            ]
        return groups

    def _response(self, profile: ColumnProfile, times: Sequence[ColumnProfile]) -> Response:
        if profile.is_numeric or not profile.labels:
            return changed(response_for(profile), against=times[0].name if times else "")
        key = f"grades {profile.name}"
        grades = known_grades(profile)
        if answer := str(self.options.answers.get(key, "")):
            grades = [grade.strip() for grade in answer.split(";" if ";" in answer else ",") if grade.strip()]
        elif not grades:
            grades = option_names(profile.labels)
            orders = {"; ".join(order): " < ".join(order) for order in (grades, grades[::-1])}
            cause = f"{profile.name} holds words, and their order is not known."
            typed = "them, with semicolons between"
            self.questions.append(
                Question(key, "", cause, "List them from worst to best.", orders, typed, "; ".join(grades))
            )
        return response_for(profile, grades)

    def _objectives(self) -> list[Objective]:
        aims = [
            Objective(goal=goal, formula=quoted(self.profiles[column].name))
            for column, goal in self.assignment.aims.items()
        ]
        if aims:
            return aims
        measured = [profile for profile in self._with_role("response") if profile.distinct]
        rows = len(self.profiles[0].values)
        best = min(
            measured, key=lambda one: (one.distinct < 2, np.isnan(one.codes).sum() > 0.8 * rows, aim_rank(one.name))
        )
        return [Objective(goal="minimize" if is_undesired(best.name) else "maximize", formula=quoted(best.name))]

    def _with_range(self, design: Design, label: str, numbers: Sequence[float]) -> Design:
        name = label if label in design.members else self.profiles[find_column(self.profiles, label)].name
        if not isinstance(design.members.get(name), Element):
            elements = [factor.name for factor in design.factors if isinstance(factor, Element)]
            raise SoftCombiError(f"'{label}' is no factor with a range.", suggest(label, elements))
        if len(numbers) not in (2, 3) or min(numbers[2:], default=1) <= 0:
            raise SoftCombiError(f"The range of '{label}' cannot be read.", "Give its min, its max and perhaps a step.")
        ends = dict(zip(("min", "max", "step"), map(as_decimal, numbers), strict=False))
        return with_member(design, name, lambda element: changed(element, levels=None, **ends))
