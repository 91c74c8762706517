"""Choosers, which give `BatchBuilder` the recipes of a generation one at a time."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import Job
from softcombi_gui.search.moves import fresh, mutate, repair, sample, untried


class FixedColumns(NamedTuple):
    """A recipe must agree in these columns with one of these legal recipes: a shared furnace, or a sample."""

    columns: Sequence[int]
    parents: Recipes

    def holds(self, recipes: Recipes) -> Flags:
        allowed = set(recipe_keys(self.parents[:, self.columns]))
        return np.array([key in allowed for key in recipe_keys(recipes[:, self.columns])], bool)

    def candidates(self, space: Space, rng: np.random.Generator, count: int, preferred: Recipes) -> Recipes:
        """Recipes that keep the columns: the `preferred` ones repaired, `count` random ones, and some mutations."""
        frozen = space.freezing(self.columns)
        parents = self.parents[rng.integers(len(self.parents), size=count + len(preferred))]
        drawn = sample(frozen, count, rng, parents[:count])
        repaired = repair(frozen, preferred, parents[count:], rng)
        return np.vstack([repaired, drawn, mutate(frozen, drawn[: count // 4], rng)])


class Chooser(Protocol):
    """The part of a strategy that picks recipes. The builder may also place one of its own, such as a reference."""

    def choose(self, fixed: FixedColumns | None, tried: set[bytes]) -> Job[Floats | None]:
        """The next recipe: legal, keeping the `fixed` columns and not in `tried`; None if there is none."""

    def update(self, recipe: Floats) -> None:
        """Take into account that this recipe is now in the generation. This is not undone in backtracking."""


class ListChooser:
    """Takes the recipes of a list in order, and changes each only as far as the fixed columns demand."""

    def __init__(self, space: Space, recipes: Recipes, rng: np.random.Generator) -> None:
        self.space = space
        self.remaining = recipes
        self.rng = rng

    def choose(self, fixed: FixedColumns | None, tried: set[bytes]) -> Job[Floats | None]:
        yield from ()
        preferred = self.remaining[:1]
        self.remaining = self.remaining[1:]
        found = fresh(fixed.candidates(self.space, self.rng, 64, preferred) if fixed else preferred, tried)
        if not len(found) and not fixed:
            found = untried(self.space, 1, self.rng, tried)
        return found[0] if len(found) else None

    def update(self, recipe: Floats) -> None:
        """Nothing to update: the list was chosen as a batch."""
