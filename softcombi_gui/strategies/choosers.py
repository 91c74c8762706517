"""Choosers, which give `BatchBuilder` the recipes of a generation one at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import Job
from softcombi_gui.models.features import Features
from softcombi_gui.search.moves import fresh, mutate, repair, sample, untried

MOST_DRAWN = 1_000  # of a list, for one place
MOST_COMPARED = 20_000


@dataclass(frozen=True, eq=False)
class FixedColumns:
    """A recipe must agree in these columns with one of these legal recipes: a shared furnace, or a sample."""

    columns: Sequence[int]
    parents: Recipes

    @cached_property
    def _keys(self) -> set[bytes]:
        return set(recipe_keys(self.parents[:, self.columns]))

    def holds(self, recipes: Recipes) -> Flags:
        return np.array([key in self._keys for key in recipe_keys(recipes[:, self.columns])], bool)

    def candidates(self, space: Space, rng: np.random.Generator, count: int, preferred: Recipes) -> Recipes:
        """Recipes that keep the columns: the `preferred` ones repaired, `count` random ones, and some mutations."""
        frozen = space.freezing(self.columns)
        parents = self.parents[rng.integers(len(self.parents), size=count + len(preferred))]
        drawn = sample(frozen, count, rng, parents[:count])
        repaired = repair(frozen, preferred, parents[count:], rng)
        return np.vstack([repaired, drawn, mutate(frozen, drawn[: count // 4], rng)])


class CandidateList(FixedColumns):
    """All columns are fixed, so a recipe must be one of the `parents`. They may be off the steps, and may be tried."""

    def __init__(self, recipes: Recipes) -> None:
        super().__init__(range(recipes.shape[1]), recipes)

    def candidates(self, space: Space, rng: np.random.Generator, count: int, preferred: Recipes) -> Recipes:
        """Some of the list: those nearest to the first of the `preferred` or, with none, any."""
        if not len(preferred):
            return self.some(max(count, MOST_DRAWN), rng)
        features = Features(space)
        drawn = self.some(MOST_COMPARED, rng)
        distances = ((features(drawn) - features(preferred[:1])) ** 2).sum(axis=1)
        return drawn[np.argsort(distances, kind="stable")[:MOST_DRAWN]]

    def some(self, count: int, rng: np.random.Generator) -> Recipes:
        """So many of the list, or all of it, in random order."""
        return self.parents[rng.choice(len(self.parents), min(count, len(self.parents)), replace=False)]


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
