"""Describing a space: how far each element can really go, and how many recipes there are."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.layout import Layout
from softcombi_gui.design.listing import listed
from softcombi_gui.design.program import Program, times
from softcombi_gui.design.space import Space
from softcombi_gui.jobs import Job, Progress

EFFORT = 2_000
BINS = 400


def reach(space: Space, known: Recipes | None = None) -> Job[dict[str, tuple[float, float] | None]]:
    """Each element's least and greatest amount while present; None for one that can never be.

    Where the solver cannot decide with that effort, the element's own bound stands. `known` are legal recipes: a bound
    that one of them attains needs no solver.
    """
    layout = space.layout
    names = list(space.design.members)
    program = Program(layout)
    rows = np.flatnonzero((layout.members["column"] >= 0) & (layout.members["is_choice"] == 0))
    known = np.empty((0, space.width)) if known is None else np.where(space.present(known), known, np.nan)
    alike: dict[object, tuple[float, float] | None] = {}
    found = {}
    for done, row in enumerate(rows):
        member = layout.members[row]
        likeness = member[["parent", "optional", "barred", "low", "high", "step", "first"]].item()
        key = row if row in layout.terms["member"] else likeness
        if key not in alike:
            yield Progress("Finding each element's range", done, len(rows))
            alike[key] = None if member["barred"] else _reach_of(space, program, int(row), known)
        found[names[row]] = alike[key]
    return found


def _reach_of(space: Space, program: Program, row: int, known: Recipes) -> tuple[float, float] | None:
    column = space.layout.members[row]["column"]
    box = program.box()
    box[0, program.on[row]] = 1
    ends = [float(space.low[column]), float(space.high[column])]
    for end, sign in enumerate((1, -1)):
        if ends[end] in known[:, column]:
            continue
        verdict, solution = program.solve(EFFORT, times(program.amount[row], sign), box)
        if verdict == "none":
            return None
        if verdict == "found":
            ends[end] = float(program.recipe(solution)[column])
    return ends[0], ends[1]


@dataclass(frozen=True)
class Size:
    """How many recipes the tree allows. Rules can only make them fewer."""

    log10: float
    exact: int | None
    has_rules: bool

    def __str__(self) -> str:
        if self.exact is not None:
            number = f"{self.exact:,}"
        elif self.log10 < 6:
            number = f"about {float(f'{10**self.log10:.1g}'):,.0f}"
        else:
            number = "about 10" + str(round(self.log10)).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
        return f"{number} recipe{'' if self.exact == 1 else 's'}{' before the rules' if self.has_rules else ''}"


def size(space: Space) -> Size:
    layout = space.layout
    has_rules = bool(space.design.rules)
    if (recipes := listed(space)) is not None:
        return Size(math.log10(max(len(recipes), 1)), len(recipes), has_rules)
    tops = np.flatnonzero(layout.members["parent"] < 0)
    return Size(sum(_log_ways(layout, int(top)) for top in tops), None, has_rules)


def _log_ways(layout: Layout, row: int) -> float:
    """Counted by sums, on a coarse ladder of amounts. A condition's sums are not bounded here."""
    top = layout.members[row]
    inside = layout.members[row : top["end"]]
    finest = int(np.gcd.reduce(inside["step"][inside["column"] >= 0])) or 1
    rung = finest * math.ceil(top["high"] / finest / BINS) if top["mixed"] else 0
    ways = _ways_by_sum(layout, row, rung, round(top["high"] / rung) + 1 if rung else 1)
    count = ways[-1] * finest / rung if rung else ways[0] + top["optional"]
    return math.log10(min(max(count, 1), 1e290))


def _ways_by_sum(layout: Layout, row: int, rung: int, rungs: int) -> Floats:
    """The ways for a member to be present, by the rung of its amount."""
    member = layout.members[row]
    if member["column"] >= 0:
        return _factor_ways(layout, member, rung, rungs)
    children = np.flatnonzero(layout.members["parent"] == row)
    # By how many are present. With no select, all the counts from select-min up can share the last entry.
    limited = member["most"] < len(children)
    by_count = np.zeros(((member["most"] if limited else max(member["fewest"], 1)) + 1, rungs))
    by_count[0, 0] = 1
    for child in children:
        own = _ways_by_sum(layout, int(child), rung, rungs)
        with_it = np.array([np.convolve(ways, own)[:rungs] for ways in by_count])
        by_count *= layout.members[child]["optional"]
        by_count[1:] += with_it[:-1]
        by_count[-1] += 0 if limited else with_it[-1]
        by_count = np.minimum(by_count, 1e290)
    sums = np.arange(rungs) * rung
    allowed = (sums > member["low"] - rung) & (sums < member["high"] + rung) if rung else True
    return np.asarray(by_count[max(member["fewest"], 1) :].sum(axis=0) * allowed)


def _factor_ways(layout: Layout, member: Any, rung: int, rungs: int) -> Floats:
    quanta = layout.levels[member["first"] : member["stop"]]
    count = member["stop"] - member["first"]
    if member["step"]:
        count = (member["high"] - member["low"]) // member["step"] + 1
        quanta = np.linspace(member["low"], member["high"], min(count, 10 * BINS))
    places = np.rint(quanta / rung if rung else 0 * quanta).astype(int)
    return np.asarray(np.bincount(places, minlength=rungs)[:rungs] * count / len(quanta) * (1 - member["barred"]))
