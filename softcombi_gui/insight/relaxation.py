"""Looser copies of a design, for questions that its steps or its fixed values would distort."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

import numpy as np

from softcombi_gui.design.grid import grid_of
from softcombi_gui.design.nodes.factors import Choice, Element, Factor, Group, Option
from softcombi_gui.design.problems import DesignError
from softcombi_gui.design.space import Space, compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.history import History

SUBDIVISIONS = 100  # of the finest step in a compound


@lru_cache(maxsize=4)
def with_continuous_amounts(space: Space) -> Space:
    """The same bounds and rules, with the amounts in compounds on steps too fine to notice.

    On the real steps, a change of one component may be possible only through a jump in another, or a trace of a new
    one. A curve would then show the effect of those as a sawtooth.
    """
    design = space.design

    def refined(factor: Factor) -> Factor:
        column = design.columns[factor.name]
        if isinstance(factor, Choice) or not space.mixed[column] or factor.balance:
            return factor
        grid = grid_of(factor, design.tops[factor.name])
        step = 1 / Decimal(SUBDIVISIONS * int(space.factors["scale"][column]))
        return factor.model_copy(update={"min": grid.low, "max": grid.high, "step": step, "levels": None})

    try:
        return compile_design(_with_factors(design, refined))
    except DesignError:  # its steps already take nearly all the digits that there are
        return space


def with_fixed_factors_freed(history: History) -> History:
    """The history under a design in which each factor that is now fixed may take all the values that it had."""
    design = history.design
    space = compile_design(design)

    def freed(factor: Factor) -> Factor:
        column = design.columns[factor.name]
        tried = np.unique(history.recipes[history.usable, column])
        tried = tried[~np.isnan(tried)]
        if space.low[column] < space.high[column] or len(tried) < 2:
            return factor
        if isinstance(factor, Choice):
            retired = [Option(name=name) for name in history.retired_options.get(factor.name, ())]
            return factor.model_copy(update={"options": (*factor.options, *retired)})
        levels = {grid_of(factor, design.tops[factor.name]).low, *(Decimal(f"{value:.4g}") for value in tried)}
        kept = {"name": factor.name, "unit": factor.unit, "optional": factor.optional, "symbol": factor.symbol}
        return factor if factor.balance else Element.model_validate(kept | {"levels": sorted(levels)})

    wider = _with_factors(design, freed)
    if wider == design:
        return history
    try:
        compile_design(wider)
    except DesignError:
        return history
    return replace(history, design=wider)


def _with_factors(design: Design, changed: Callable[[Factor], Factor]) -> Design:
    def rebuilt(group: Group) -> Group:
        members = tuple(rebuilt(each) if isinstance(each, Group) else changed(each) for each in group.members)
        return group.model_copy(update={"members": members})

    return design_with(design, groups=tuple(map(rebuilt, design.groups)))


def design_with(design: Design, **changes: Any) -> Design:
    """Unlike `model_copy`, it does not carry over what the design has cached about its old parts."""
    fields: dict[str, Any] = {name: getattr(design, name) for name in Design.model_fields}
    return Design.model_construct(**fields | changes)
