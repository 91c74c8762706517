"""Holding factors for one generation: the design is narrowed, so that every move keeps the holds as it keeps rules."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Any

import numpy as np

from softcombi_gui.arrays import Flags, Recipes
from softcombi_gui.design.grid import Grid, grid_of
from softcombi_gui.design.nodes.factors import Choice, Element, Member
from softcombi_gui.design.nodes.rules import Clause, Forbid
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.rebuilding import changed, with_member
from softcombi_gui.design.rules import amount_of, columns_in
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.typed import factor_value
from softcombi_gui.models.features import may_be_absent
from softcombi_gui.wording import listed

TOLERANCE = 1e-9
_RANGE = re.compile(r"\s*(?:\.\.|\bto\b|–|(?<=\d)\s*-)\s*")
_LEAVING_OUT = re.compile(r"(?:not|without) ", re.IGNORECASE)


@dataclass(frozen=True)
class Hold:
    """What one factor or group may be. An amount has `ranges`, in which a value is a range with equal ends."""

    name: str
    ranges: tuple[tuple[float, float], ...] = ()
    options: tuple[str, ...] = ()
    may_be_absent: bool = False

    def allows(self, design: Design, recipes: Recipes) -> Flags:
        """For each recipe, on the steps or off them, whether it keeps the hold."""
        member = design.members[self.name]
        present = compile_design(design).present(recipes)[:, columns_in(design, self.name)].any(axis=1)
        if isinstance(member, Choice):
            indices = [member.option_names.index(option) for option in self.options]
            within = np.isin(recipes[:, design.columns[self.name]], indices)
        else:
            amounts = amount_of(design, self.name, recipes)
            room = TOLERANCE * np.abs(amounts)
            within = np.zeros(len(recipes), bool)
            for low, high in self.ranges:
                within |= (amounts + room >= low) & (amounts - room <= high)
        return np.where(present, within, self.may_be_absent)

    def __str__(self) -> str:
        spans = [" to ".join(dict.fromkeys(map(number_text, ends))) for ends in self.ranges if any(ends) or self._has_0]
        allowed = [*spans, *self.options]
        if not allowed:
            return f"no {self.name}"
        starts_at_0 = any(low == 0 < high for low, high in self.ranges)
        return f"{self.name} {' or '.join(allowed + ['none'] * (self.may_be_absent and not starts_at_0))}"

    @property
    def _has_0(self) -> bool:
        """Whether 0 is a value, as it is for a temperature, and does not stand for none."""
        return not self.may_be_absent


def read_holds(design: Design, given: Mapping[str, Any]) -> list[Hold]:
    """Holds as they are given in Python, or typed: "350", "50 to 60", "Deposition; Impregnation" or "not Sol-gel"."""
    holds = []
    for name, value in given.items():
        if name not in design.members:
            raise SoftCombiError(f"The design has no '{name}' to hold.", suggest(name, design.members))
        member = design.members[name]
        holds.append(_options(design, member, value) if isinstance(member, Choice) else _amounts(design, name, value))
    return holds


def _parts(name: str, value: Any) -> list[Any]:
    if isinstance(value, str):
        return value.split(";")
    parts = list(value) if hasattr(value, "__iter__") else [value]
    if not parts:
        raise SoftCombiError(f"The hold on {name} allows nothing.", "List at least one value.")
    return parts


def _options(design: Design, choice: Choice, value: Any) -> Hold:
    is_text = isinstance(value, str) and value.strip() not in choice.option_names
    leaving_out = _LEAVING_OUT.match(value.strip()) if is_text else None
    if leaving_out:
        value = value.strip()[leaving_out.end() :]
    parts = [value] if isinstance(value, str) and not is_text else _parts(choice.name, value)
    named = {
        None if str(part) == "0" and "0" not in choice.option_names else factor_value(design, choice.name, part)
        for part in parts
    }
    absence = [None] if may_be_absent(compile_design(design))[design.columns[choice.name]] else []
    allowed = {*choice.option_names, *absence} - named if leaving_out else named
    options = tuple(option for option in choice.option_names if option in allowed)
    return Hold(choice.name, options=options, may_be_absent=None in allowed)


def _amounts(design: Design, name: str, value: Any) -> Hold:
    ranges = []
    allows_none = False
    for part in [value] if isinstance(value, tuple) else _parts(name, value):
        ends = _RANGE.split(part.strip()) if isinstance(part, str) else _parts(name, part)
        numbers = [factor_value(design, name, end) for end in ends]
        if numbers == [None]:
            allows_none = True
            continue
        bounds = [float(number) for number in numbers if number is not None]
        if len(bounds) != len(ends) or len(bounds) > 2 or bounds[0] > bounds[-1]:
            remedy = "Give a value, a low and a high end, or a list of values."
            raise SoftCombiError(f"{name} cannot be held at {part!r}.", remedy)
        ranges.append((bounds[0], bounds[-1]))
    if design.in_compound(name):
        allows_none |= any(low <= 0 for low, _ in ranges)
    elif (0, 0) in ranges and not _can_be_0(design, design.members[name]):
        ranges.remove((0, 0))
        allows_none = True
    return Hold(name, tuple(sorted(ranges)), may_be_absent=allows_none)


def _can_be_0(design: Design, member: Member) -> bool:
    if not isinstance(member, Element):
        return False
    grid = grid_of(member, design.tops[member.name])
    return grid.low <= 0 <= grid.high


def narrowed(design: Design, holds: list[Hold]) -> Design:
    """The design with the same factors, whose legal recipes are those that keep the holds."""
    if not holds:
        return design
    from softcombi_gui.design.feasibility import obstacles

    result = _with_holds(design, holds)
    if obstacles(result):
        alone = [hold for hold in holds if obstacles(_with_holds(design, [hold]))]
        cause = f"No recipe of the design has {listed([str(hold) for hold in alone[:1] or holds])}."
        raise SoftCombiError(cause, "Loosen the hold, or revise the design.")
    return result


def _with_holds(design: Design, holds: list[Hold]) -> Design:
    rules = list(design.rules)
    for hold in holds:
        member = design.members[hold.name]
        if isinstance(member, Element):
            member = _narrowed_element(member, grid_of(member, design.tops[hold.name]), hold)
            design = with_member(design, hold.name, lambda _, member=member: member)  # type: ignore[misc]
        rules += [Forbid(name="hold", terms=(clause,)) for clause in _ruled_out(design, member, hold)]
    return changed(design, rules=tuple(rules))


def _decimal(number: float) -> Decimal:
    return Decimal(f"{number:.15g}")


def _narrowed_element(element: Element, grid: Grid, hold: Hold) -> Element:
    """Narrower bounds are far quicker to search than rules are, so they do as much of the work as they can."""
    ranges = [(_decimal(low), _decimal(high)) for low, high in hold.ranges if low or high or not hold.may_be_absent]
    if not ranges or element.balance:
        return element
    ends = [_steps_within(element.name, grid, low, high) for low, high in ranges]
    if hold.may_be_absent:
        return element  # a higher minimum would make it compulsory, and a step of its own would let in traces
    if grid.levels:
        levels = tuple(level for level in grid.levels if any(low <= level <= high for low, high in ends))
        return changed(element, min=None, max=None, levels=levels)
    return changed(element, min=min(low for low, _ in ends), max=max(high for _, high in ends), step=grid.step)


def _steps_within(name: str, grid: Grid, low: Decimal, high: Decimal) -> tuple[Decimal, Decimal]:
    """The first and the last of the element's values in a range."""
    values = list(grid.levels)
    if grid.step:
        around = [int((end - grid.low) / grid.step) + shift for end in (low, high) for shift in (0, 1)]
        values = sorted({min(max(grid.low + count * grid.step, grid.low), grid.high) for count in around})
    if inside := [value for value in values if low <= value <= high]:
        return inside[0], inside[-1]
    nearest = [*[value for value in values if value < low][-1:], *[value for value in values if value > high][:1]]
    asked = " to ".join(dict.fromkeys(number_text(float(end)) for end in (low, high)))
    remedy = f"Hold it at {' or '.join(number_text(float(value)) for value in nearest)}, or revise the design."
    raise SoftCombiError(f"The design has no {name} of {asked}.", remedy)


def _ruled_out(design: Design, member: Member, hold: Hold) -> Iterator[Clause]:
    """One clause for each thing that the hold forbids."""
    name = hold.name
    if not hold.may_be_absent:
        yield Clause(tag="absent", name=name)
    if isinstance(member, Choice):
        barred = (option for option in member.option_names if option not in hold.options)
        yield from (Clause(tag="present", name=name, option=option) for option in barred)
        return
    ranges: list[list[Decimal]] = []
    for low, high in (map(_decimal, ends) for ends in hold.ranges):
        if ranges and low <= ranges[-1][1]:
            ranges[-1][1] = max(ranges[-1][1], high)
        else:
            ranges.append([low, high])
    scale = int(compile_design(design).layout.members[list(design.members).index(name)]["scale"])
    # The quanta just outside each range.
    outside = [(math.ceil(low * scale) - 1, math.floor(high * scale) + 1) for low, high in ranges]
    for (_, start), (stop, _) in pairwise([(None, None), *outside, (None, None)]):
        if start is None or stop is None or start <= stop:
            ends = [None if end is None else Decimal(end) / scale for end in (start, stop)]
            yield Clause.model_construct(tag="present", name=name, min=ends[0], max=ends[1])
