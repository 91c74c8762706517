"""What every searcher takes, reports and returns."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from softcombi_gui.arrays import Floats, Recipes

Score: TypeAlias = Callable[[Recipes], Floats]  # larger is better
Searcher: TypeAlias = Literal["GA", "SA", "DE", "Spread"]  # "Spread" is the space-filling first generation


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


def scored(score: Score, recipes: Recipes) -> Floats:
    """`score(recipes)` as a new float array, with NaN replaced by -inf."""
    return np.fmax(score(recipes), -np.inf, dtype=float)
