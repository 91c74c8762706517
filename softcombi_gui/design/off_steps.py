"""What a design asks of recipes that need not be on its steps, such as those of a catalogue."""

from collections.abc import Iterator

import numpy as np

from softcombi_gui.arrays import Flags, Recipes
from softcombi_gui.design.grid import grid_of
from softcombi_gui.design.nodes.factors import Choice, Element, Group
from softcombi_gui.design.rules import amount_of, breaks, columns_in, rule_title
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design

ROUNDING = 1e-5  # of a bound
OFF_TOTAL = 0.02  # amounts that were rounded or analysed do not add up exactly


def faults(design: Design, recipes: Recipes) -> Iterator[tuple[str, Flags]]:
    """Each demand of the design but its steps, in words, with the recipes that miss it."""
    space = compile_design(design)
    present = space.present(recipes)
    held = {name: present[:, columns_in(design, name)].any(axis=1) for name in design.members}
    for (name, member), record in zip(design.members.items(), space.layout.members, strict=True):
        if not record["optional"]:
            parent = design.parents.get(name)
            yield f"no {name}", np.asarray(~held[name] & (held[parent.name] if parent else True))
        if isinstance(member, Choice):
            continue
        low, high = _bounds(design, member)
        amounts = amount_of(design, name, recipes)
        outside = (amounts < low - ROUNDING * abs(low)) | (amounts > high + ROUNDING * abs(high))
        what = "not adding up to its total" if member.tag == "compound" else "outside its range"
        yield f"{name} {what}", held[name] & outside
        if isinstance(member, Group):
            count = np.sum([held[inside.name] for inside in member.members], axis=0)
            miscounted = (count < record["fewest"]) | (count > record["most"])
            yield f"too many or too few of {name}", held[name] & miscounted
    for rule in design.rules:
        yield f"against {rule_title(rule)}", breaks(design, rule, recipes)


def _bounds(design: Design, member: Element | Group) -> tuple[float, float]:
    if isinstance(member, Element):
        grid = grid_of(member, design.tops[member.name])
        return float(grid.low if member.min is None else member.min), float(max(grid.high, member.max or grid.high))
    if member.tag == "compound":
        return float(member.total) * (1 - OFF_TOTAL), float(member.total) * (1 + OFF_TOTAL)
    return -np.inf if member.min is None else float(member.min), np.inf if member.max is None else float(member.max)
