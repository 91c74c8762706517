"""What can be varied one at a time: a factor's value, or which member a pick-one group takes."""

from dataclasses import dataclass

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.nodes.factors import Choice, Element, Group, Member
from softcombi_gui.design.space import Space
from softcombi_gui.insight.perturbation import absent_value, levels, nearest_steps, with_values
from softcombi_gui.insight.relaxation import with_continuous_amounts

Paths = tuple[Floats, Flags]  # (starts, settings, factors): recipes; and (starts, settings): which the rules allow


@dataclass(frozen=True, eq=False)
class AdjustableFactor:
    """One factor, whose value can be varied."""

    space: Space
    name: str
    column: int
    excluded_by: list[int]  # the factors that exclude it

    @property
    def columns(self) -> list[int]:
        return [self.column]

    @property
    def label(self) -> str:
        return self.name

    @property
    def options(self) -> list[str] | None:
        factor = self.space.design.factors[self.column]
        return factor.option_names if isinstance(factor, Choice) else None

    def settings(self, count: int, tried: Recipes | None = None, usual: bool = True) -> Floats:
        return levels(self.space, self.column, count, None if tried is None else tried[:, self.column], usual)

    def applies(self, recipes: Recipes) -> Flags:
        """Which recipes hold none of the factors that exclude this one."""
        return np.asarray(~self.space.present(recipes)[:, self.excluded_by].any(axis=1))

    def paths(self, starts: Recipes, values: Floats, rng: np.random.Generator) -> Paths:
        """Each of `starts` with the factor at each of `values`. Other amounts give way smoothly, off their steps."""
        column = self.column
        space = with_continuous_amounts(self.space) if self.space.mixed[column] else self.space
        pivots = starts
        inside = values[~np.isnan(values) & (values != 0)]
        if space.mixed[column] and len(inside):
            # Which element makes room for a newcomer, or joins a pure one, is settled once and not at every value.
            fellows = space.present(starts) & (space.factors["top"] == space.factors["top"][column])
            unsettled = ~fellows[:, column] | (fellows.sum(axis=1) == 1)
            pivots = np.where(unsettled[:, None], with_values(self.space, starts, {column: inside[0]}, rng)[0], starts)
        own = (starts[:, [column]] == values) & self.applies(starts)[:, None]
        bases = np.where(own[:, :, None], starts[:, None], pivots[:, None]).reshape(-1, space.width)
        recipes, reached = with_values(space, bases, {column: np.tile(values, len(starts))}, rng)
        reached &= self.applies(recipes)
        return recipes.reshape(len(starts), len(values), -1), reached.reshape(len(starts), len(values))


@dataclass(frozen=True, eq=False)
class AdjustableGroup:
    """A group that takes only one member, such as the support, whose member can be exchanged."""

    space: Space
    name: str
    columns: list[int]

    @property
    def label(self) -> str:
        return f"{self.name} (which)"

    @property
    def options(self) -> list[str]:
        return [self.space.design.factors[column].name for column in self.columns]

    def settings(self, count: int, tried: Recipes | None = None, usual: bool = True) -> Floats:
        places = np.arange(len(self.columns), dtype=float)
        return places if tried is None else places[self.space.present(tried)[:, self.columns].any(axis=0)]

    def applies(self, recipes: Recipes) -> Flags:
        return np.asarray(self.space.present(recipes)[:, self.columns].any(axis=1))

    def paths(self, starts: Recipes, values: Floats, rng: np.random.Generator) -> Paths:
        """Each member comes in as far along its range as the one that it replaces, or halfway into an empty place."""
        space = self.space
        columns = self.columns
        low = space.low[columns]
        span = space.high[columns] - space.low[columns]
        parts = np.where(space.present(starts)[:, columns], (starts[:, columns] - low) / np.where(span, span, 1), 0)
        share = np.where(self.applies(starts), parts.sum(axis=1), 0.5)
        found = []
        for place in values.astype(int):
            settings: dict[int, Floats | float] = {column: absent_value(space, column) for column in columns}
            settings[columns[place]] = nearest_steps(space, columns[place], low[place] + share * span[place])
            found.append(with_values(space, starts, settings, rng))
        return np.stack([recipes for recipes, _ in found], axis=1), np.column_stack([legal for _, legal in found])


def adjustables_of(space: Space) -> dict[str, AdjustableFactor | AdjustableGroup]:
    """By the name of the factor or group."""
    design = space.design
    groups: list[AdjustableGroup] = []
    for name, member in design.members.items():
        if isinstance(member, Group) and len(member.members) > 1 and _takes_one(member):
            columns = [design.columns[each.name] for each in member.walk() if isinstance(each, Element)]
            # Groups come before what they hold, so an outer one has claimed its members by now.
            if not any(columns[0] in group.columns for group in groups):
                groups.append(AdjustableGroup(space, name, columns))
    excluded_by = {
        column: [other for other in group.columns if other != column] for group in groups for column in group.columns
    }
    factors = [
        AdjustableFactor(space, name, column, excluded_by.get(column, [])) for name, column in design.columns.items()
    ]
    adjustables: list[AdjustableFactor | AdjustableGroup] = [*factors, *groups]
    return {adjustable.name: adjustable for adjustable in adjustables}


def _takes_one(member: Member) -> bool:
    if isinstance(member, Group):
        return (member.select == 1 or len(member.members) == 1) and all(map(_takes_one, member.members))
    return isinstance(member, Element)
