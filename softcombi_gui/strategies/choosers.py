"""What fills the places of a generation, one at a time."""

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

    def candidates(self, space: Space, rng: np.random.Generator, count: int, wishes: Recipes) -> Recipes:
        """Random recipes that keep the tie, and the wishes bent to it."""
        frozen = space.freezing(self.columns)
        parents = self.parents[rng.integers(len(self.parents), size=count + len(wishes))]
        drawn = sample(frozen, count, rng, parents[:count])
        return np.vstack(
            [repair(frozen, wishes, parents[count:], rng), drawn, mutate(frozen, drawn[: count // 4], rng)]
        )


class Chooser(Protocol):
    def choose(self, tie: FixedColumns | None, tried: set[bytes]) -> Job[Floats | None]:
        """The next recipe: legal, tied as asked and not in `tried`; None if there is none."""

    def note(self, recipe: Floats) -> None:
        """This recipe has a place in the generation."""


class ListChooser:
    """Takes a strategy's recipes in order, and bends each as little as a tie demands."""

    def __init__(self, space: Space, wishes: Recipes, rng: np.random.Generator) -> None:
        self.space = space
        self.wishes = wishes
        self.rng = rng

    def choose(self, tie: FixedColumns | None, tried: set[bytes]) -> Job[Floats | None]:
        yield from ()
        wish = self.wishes[:1]
        self.wishes = self.wishes[1:]
        if tie:
            found = fresh(tie.candidates(self.space, self.rng, 64, wish), tried)
        else:
            found = found if len(found := fresh(wish, tried)) else untried(self.space, 1, self.rng, tried)
        return found[0] if len(found) else None

    def note(self, recipe: Floats) -> None:
        """The wishes were made knowing each other."""
