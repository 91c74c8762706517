"""Going through a space one recipe at a time: at once if it is small, or else lazily by integer programming."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from softcombi_gui.arrays import Floats, Ints, Recipes
from softcombi_gui.design.layout import Layout
from softcombi_gui.design.space import Space
from softcombi_gui.errors import SoftCombiError

MOST_LISTED = 50_000
MOST_CELLS = 2_000_000
EFFORT = 300_000
Part = tuple[Floats, Ints, Ints]  # for some members: their values, the sum of their amounts, how many are present

_solved_whole: WeakKeyDictionary[Space, list[Floats]] = WeakKeyDictionary()


class _TooLargeError(Exception):
    pass


@lru_cache(maxsize=4)
def listed(space: Space) -> Recipes | None:
    """All recipes that keep the tree's own bounds, whatever the rules say; None where there are too many."""
    try:
        recipes = np.empty((1, 0))
        for top in np.flatnonzero(space.layout.members["parent"] < 0):
            values = _ways(space.move_layout, int(top))[0]
            left, right = _pairs(recipes, values)
            recipes = np.hstack([recipes[left], values[right]])
    except _TooLargeError:
        return None
    return recipes if len(recipes) <= MOST_LISTED else None


def _pairs(left: Floats, right: Floats) -> Any:
    if len(left) * len(right) * (left.shape[1] + right.shape[1]) > MOST_CELLS:
        raise _TooLargeError
    return np.divmod(np.arange(len(left) * len(right)), max(len(right), 1))


def _ways(layout: Layout, row: int) -> Part:
    """Every way for a member to be present, and then to be absent if it may."""
    member = layout.members[row]
    if member["column"] < 0:
        values, sums = _group_ways(layout, row)
    else:
        if member["step"] and (member["high"] - member["low"]) // member["step"] > MOST_LISTED:
            raise _TooLargeError
        quanta = layout.levels[member["first"] : member["stop"]]
        if member["step"]:
            quanta = np.arange(member["low"], member["high"] + 1, member["step"])
        quanta = quanta[:0] if member["barred"] else quanta
        values = quanta[:, None] / member["scale"]
        sums = quanta * (1 - member["is_choice"])
    absent = np.full((member["optional"], values.shape[1]), 0.0 if member["mixed"] else np.nan)
    zeros = np.zeros(len(absent), np.int64)
    return np.vstack([values, absent]), np.append(sums, zeros), np.append(np.ones_like(sums), zeros)


def _group_ways(layout: Layout, row: int) -> tuple[Floats, Ints]:
    group = layout.members[row]
    values = np.empty((1, 0))
    sums = np.zeros(1, np.int64)
    counts = np.zeros(1, np.int64)
    for child in np.flatnonzero(layout.members["parent"] == row):
        own, own_sums, own_counts = _ways(layout, int(child))
        left, right = _pairs(values, own)
        sums = sums[left] + own_sums[right]
        counts = counts[left] + own_counts[right]
        keep = (counts <= group["most"]) & ((sums <= group["high"]) | (not group["mixed"]))
        values = np.hstack([values[left[keep]], own[right[keep]]])
        sums = sums[keep]
        counts = counts[keep]
    keep = (counts >= max(group["fewest"], 1)) & (group["low"] <= sums) & (sums <= group["high"])
    return values[keep], sums[keep]


def solutions(space: Space) -> Iterator[Floats]:
    """Each legal recipe once. What is left around a solution is cut into boxes, and each box is solved in turn."""
    from softcombi_gui.design.program import Program

    if space in _solved_whole:
        yield from _solved_whole[space]
        return
    program = Program(space.layout)
    boxes = [program.box()]
    found = []
    while boxes:
        box = boxes.pop()
        verdict, solution = program.solve(EFFORT - program.effort_spent, box=box)
        if verdict == "undecided" or program.effort_spent > EFFORT:
            cause = "The rules leave so few untried recipes that the search for them was given up."
            raise SoftCombiError(cause, "Ask for a smaller generation, or loosen the tightest rules.")
        if verdict == "found":
            found.append(program.recipe(solution))
            yield found[-1]
            for variable in range(program.own):
                for end, bound in ((1, solution[variable] - 1), (0, solution[variable] + 1)):
                    part = box.copy()
                    part[end, variable] = bound
                    if part[0, variable] <= part[1, variable]:
                        boxes.append(part)
                box[:, variable] = solution[variable]
    _solved_whole[space] = found
