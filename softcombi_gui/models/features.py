"""Recipes as numbers that any regression can take: min-max scaling and one-hot encoding."""

from functools import lru_cache

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.space import Space


class Features:
    """Each amount as a share of its range, a flag for a condition that may be absent, and a column for each option.

    The legal values lie in [0, 1]. Options that have descriptors bring those too.
    """

    def __init__(self, space: Space) -> None:
        self.space = space
        self.log = np.asarray(space.factors["is_log"], bool)
        # In a compound, nothing is the natural origin of an amount that may be absent.
        low = np.where(space.mixed & may_be_absent(space) & ~self.log, 0, space.low)
        self._origin = self._on_scale(low)
        span = self._on_scale(space.high) - self._origin
        self._span = np.where(span > 0, span, np.where(self._origin != 0, np.abs(self._origin), 1))
        self.amounts = np.flatnonzero(~space.is_choice)
        self.flagged = np.flatnonzero(~space.is_choice & ~space.mixed & may_be_absent(space))
        factors = space.design.factors
        self.names = [factors[column].name for column in self.amounts]
        self.names += [f"{factors[column].name} present" for column in self.flagged]
        self.choices = {column: factor for column, factor in enumerate(factors) if isinstance(factor, Choice)}
        self._options = {}
        for column, choice in self.choices.items():
            names, table = descriptor_table(choice)
            self._options[column] = np.hstack([np.eye(len(table), len(choice.options)), table])
            self.names += [f"{choice.name}: {name}" for name in choice.option_names + names]

    def __call__(self, recipes: Recipes) -> Floats:
        options = [table[option_rows(recipes[:, column], len(table))] for column, table in self._options.items()]
        return np.hstack([self.shares(recipes)[:, self.amounts], ~np.isnan(recipes[:, self.flagged]), *options])

    def shares(self, recipes: Recipes) -> Floats:
        """Each value as a share of its range. An absent condition is put in the middle."""
        shares = (self._on_scale(recipes) - self._origin) / self._span
        if self.log.any():
            shares[:, self.log] = np.maximum(shares[:, self.log], -0.25)  # absent is a little below the least
        return np.where(np.isnan(shares), 0.5, shares)

    def _on_scale(self, values: Floats) -> Floats:
        return np.where(self.log, np.log(np.maximum(values, 1e-300)), values) if self.log.any() else values


class PlainEncoding:
    """`Features`, followed by zeros for the nuisances."""

    def __init__(self, space: Space, nuisance_columns: int) -> None:
        self.features = Features(space)
        self._nuisance_columns = nuisance_columns

    def __call__(self, recipes: Recipes) -> Floats:
        return np.pad(self.features(recipes), ((0, 0), (0, self._nuisance_columns)))


@lru_cache(maxsize=4)
def may_be_absent(space: Space) -> Flags:
    """For each factor, whether it or a group that holds it may be left out."""
    return inherited(space, "optional")


def inherited(space: Space, flag: str) -> Flags:
    """For each factor, whether it or a group that holds it has that flag of `layout.MEMBER`."""
    members = space.layout.members
    found = np.asarray(members[flag], bool).copy()
    for row, parent in enumerate(members["parent"]):
        found[row] |= parent >= 0 and found[parent]
    return np.asarray(found[members["column"] >= 0])


def option_rows(indices: Floats, rows: int) -> Ints:
    """Rows of a table with one for each option and a last one for an absent or retired option."""
    return np.asarray(np.fmin(indices, rows - 1), int)


def descriptor_table(choice: Choice) -> tuple[list[str], Floats]:
    """The descriptors' names, and their values in [0, 1] by `option_rows`; the last row is the mean."""
    names = [descriptor.name for descriptor in choice.options[0].descriptors]
    values = [{descriptor.name: descriptor.value for descriptor in option.descriptors} for option in choice.options]
    table = np.array([[option[name] for name in names] for option in values], float)
    span = np.ptp(table, axis=0)
    table = (table - table.min(axis=0)) / np.where(span > 0, span, 1)
    return names, np.vstack([table, table.mean(axis=0)])
