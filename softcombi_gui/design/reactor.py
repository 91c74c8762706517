"""What the reactor asks of a generation: values that a block or a run shares, and the series of each sample."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.grid import grid_of
from softcombi_gui.design.nodes.factors import Choice, Factor, Group, Reactor
from softcombi_gui.design.problems import Problem
from softcombi_gui.design.tree import Design

LONGEST_SERIES = 24
PLACE_HEADERS = ("run", "block", "channel", "well")
ROLE_WORDS = {
    "": "free in every channel",
    "block": "the same in a block",
    "run": "the same in a run",
    "each": "every catalyst at each value",
}


class Series(NamedTuple):
    """The test condition at each of whose values every sample is tested, one run for each."""

    column: int
    values: Floats

    def expanded(self, recipes: Recipes) -> Recipes:
        """Each recipe at each value: all at the first, then all at the second, and so on."""
        tests = np.tile(recipes, (len(self.values), 1))
        tests[:, self.column] = np.repeat(self.values, len(recipes))
        return tests


def role_of(design: Design, factor: Factor) -> str:
    """The factor's part in the reactor. An element of a compound has that of its compound."""
    return design.tops[factor.name].reactor or factor.reactor


def shared_columns(design: Design) -> dict[int, int]:
    """For each column that is shared, how many places in a row have the same value."""
    spans: dict[str, int | None] = {}
    for reactor in design.reactors:
        spans = {"block": reactor.block, "run": reactor.capacity}
    sizes = (spans.get(role_of(design, factor)) or factor.shared_by or 1 for factor in design.factors)
    return {column: size for column, size in enumerate(sizes) if size > 1}


def series_of(design: Design) -> Series | None:
    """The series, if the design has one."""
    for column, factor in enumerate(design.factors):
        if factor.reactor == "each":
            return Series(column, _values(design, factor))
    return None


def full_load(design: Design) -> int:
    """The experiments in one loading of the design's reactor."""
    series = series_of(design)
    return design.reactors[0].capacity * (len(series.values) if series else 1)


def _values(design: Design, factor: Factor) -> Floats:
    """Its values or, if they are more than a series may have, just too many of them."""
    if isinstance(factor, Choice):
        return np.arange(len(factor.options), dtype=float)
    grid = grid_of(factor, design.tops[factor.name])
    steps = (grid.low + count * (grid.step or 1) for count in range(LONGEST_SERIES + 1))
    return np.array(grid.levels or [value for value in steps if value <= grid.high], float)


def reactor_problems(design: Design) -> Iterator[Problem]:
    """What is wrong with the reactor, or with the parts that the factors have in it."""
    for extra in design.reactors[1:]:
        yield Problem.at(extra, "The design has a reactor already.", "Keep one.")
    for reactor in design.reactors[:1]:
        yield from _size_problems(reactor)
    involved = [member for member in design.members.values() if member.reactor]
    for member in involved:
        top = design.tops[member.name]
        if not design.reactors:
            yield Problem.at(member, "It has a part in the reactor, and the design has none.", "State the reactor.")
        elif member.reactor == "block" and not design.reactors[0].block:
            yield Problem.at(member, "A block shares it, and the reactor has no blocks.", "Give the size of a block.")
        elif getattr(member, "shared_by", None):
            yield Problem.at(member, "It has shared-by as well as a part in the reactor.", "Remove shared-by.")
        elif member.reactor != "each":
            continue
        elif isinstance(member, Group) or top.tag == "compound":
            yield Problem.at(member, "A mixture has no list of values to go through.", "Share it by block or by run.")
        elif top.stage != "test":
            remedy = f"Make '{top.name}' a test condition, or move this into one."
            yield Problem.at(member, "Only a test condition can change while the sample stays the same.", remedy)
        elif member.optional or any(group.select or group.optional for group in _groups_above(design, member.name)):
            yield Problem.at(member, "Every sample is tested at each of its values.", "Do not let it be left out.")
        elif len(_values(design, member)) > LONGEST_SERIES:
            cause = f"It has more than {LONGEST_SERIES} values to test every sample at."
            yield Problem.at(member, cause, "List the values as levels, such as 220 240 260.")
    for extra_series in [member for member in involved if member.reactor == "each"][1:]:
        cause = "Every sample is already tested at each value of another condition."
        yield Problem.at(extra_series, cause, "Share this one by run, or join the two in one choice.")


def _groups_above(design: Design, name: str) -> Iterator[Group]:
    while name in design.parents:
        yield design.parents[name]
        name = design.parents[name].name


def _size_problems(reactor: Reactor) -> Iterator[Problem]:
    is_plate = bool(reactor.rows and reactor.columns)
    if bool(reactor.channels) == is_plate or (reactor.channels and (reactor.rows or reactor.columns)):
        yield Problem.at(reactor, "Its size is not clear.", "Give either channels, or a plate's rows and columns.")
    elif is_plate and (reactor.rows or 0) > 26:
        yield Problem.at(reactor, "A plate's rows are lettered A to Z.", "Give at most 26 rows.")
    elif reactor.capacity % (reactor.block or 1):
        cause = f"Its {reactor.capacity} places do not divide into blocks of {reactor.block}."
        yield Problem.at(reactor, cause, "Correct either number.")
