"""What every searcher takes, reports and returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.experiments.history import recipe_keys

Score: TypeAlias = Callable[[Recipes], Floats]  # larger is better
# The last three make first generations: by filling the space, by separating main effects, and by drawing at random.
Searcher: TypeAlias = Literal["GA", "SA", "DE", "Spread", "Exchange", "Draw"]
MOST_SHOWN = 100  # recipes of a population


@dataclass(frozen=True)
class SearchStep:
    """The population after one generation of a search, or one move of every annealing chain."""

    searcher: Searcher
    step: int
    evaluations: int
    best: float
    mean: float
    spread: float  # standard deviation
    diversity: float  # the mean difference of two recipes, as a share of each factor's range
    temperature: float | None = None
    acceptance: float | None = None  # the share of moves that were accepted
    quantity: str = "Fitness"  # what best, mean and spread are of
    search: str = ""  # its name, where a job runs several
    is_relative: bool = False  # the figures mean something only as shares of this search's last mean
    best_of: int = 1  # `best` is the mean of so many of the best recipes so far
    population: Recipes | None = field(default=None, compare=False, repr=False)  # a `snapshot`
    scores: Floats | None = field(default=None, compare=False, repr=False)  # of the whole population


@dataclass(frozen=True, eq=False)
class Picks:
    """From `place` on, the generation now consists of these recipes."""

    place: int
    recipes: Recipes


@dataclass(frozen=True, eq=False)
class Population:
    """What a searcher returns: (individuals, factors) recipes, their scores, and the evaluations that it spent."""

    recipes: Recipes
    scores: Floats
    evaluations: int

    @property
    def best(self) -> Floats:
        """The recipe with the highest score."""
        return np.asarray(self.recipes[self.scores.argmax()])


def snapshot(recipes: Recipes) -> Recipes:
    """A copy of evenly spaced rows of a population, enough to draw it."""
    return recipes[:: -(-len(recipes) // MOST_SHOWN) or 1].copy()


def scored(score: Score, recipes: Recipes) -> Floats:
    """`score(recipes)` as a new float array, with NaN replaced by -inf."""
    return np.fmax(score(recipes), -np.inf, dtype=float)


def scoring_once(score: Score) -> Score:
    """The same score, worked out once for each recipe. A population that has converged is mostly repeats."""
    known: dict[bytes, float] = {}

    def cached(recipes: Recipes) -> Floats:
        keys = recipe_keys(recipes)
        new = {key: row for row, key in enumerate(keys) if key not in known}
        if new:
            known.update(zip(new, score(recipes[list(new.values())]), strict=True))
        return np.array([known[key] for key in keys], float)

    return cached
