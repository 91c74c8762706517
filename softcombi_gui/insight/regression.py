"""Linear tests of one term after another, each allowing for those already found."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.insight.ingredients import shares

FEWEST_SPARE = 4  # degrees of freedom that a test needs


class Slope(NamedTuple):
    value: float
    margin: float  # half of its 90% interval
    chance: float  # of one as steep arising by luck: the two-sided p-value


NO_SLOPE = Slope(0.0, np.nan, 1.0)


@dataclass(frozen=True, eq=False)
class Explained:
    """The variation that is accounted for, as orthonormal columns."""

    basis: Floats

    @classmethod
    def mean(cls, count: int) -> "Explained":
        return cls(np.full((count, 1), 1 / np.sqrt(max(count, 1))))

    @property
    def spare(self) -> int:
        return int(self.basis.shape[0] - self.basis.shape[1])

    def rest(self, values: Floats) -> Floats:
        return np.asarray(values - self.basis @ (self.basis.T @ values))

    def news(self, terms: Floats) -> Floats:
        """Orthonormal columns for what the terms add."""
        rest = self.rest(terms)
        sizes, turns = np.linalg.eigh(rest.T @ rest)
        return np.asarray(rest @ (turns[:, sizes > 1e-7] / np.sqrt(sizes[sizes > 1e-7])))

    def plus(self, terms: Floats) -> "Explained":
        return Explained(np.hstack([self.basis, self.news(terms)]))

    def chance_of(self, terms: Floats, values: Floats) -> float:
        """The p-value of the F test that the terms explain nothing more."""
        news = self.news(terms)
        rest = self.rest(values)
        added = news.shape[1]
        spare = self.spare - news.shape[1]
        if not added or spare < FEWEST_SPARE or rest @ rest < 1e-12 * (values @ values):
            return 1.0
        explained = ((news.T @ rest) ** 2).sum()
        return float(special.fdtrc(added, spare, explained / added / max((rest @ rest - explained) / spare, 1e-300)))

    def slope(self, term: Floats, values: Floats) -> Slope:
        """The t test of one more term, with the larger of the ordinary error and one that allows for uneven scatter."""
        term = self.rest(term)
        rest = self.rest(values)
        spare = self.spare - 1
        size = term @ term
        if size < 1e-7 or spare < FEWEST_SPARE or rest @ rest <= 1e-12 * np.var(values) * len(values):
            return NO_SLOPE
        value = float(term @ rest / size)
        squares = (rest - value * term) ** 2
        free = np.maximum(1 - (self.basis**2).sum(axis=1) - term**2 / size, 0.05)
        error = np.sqrt(max(squares.sum() / spare / size, term**2 @ (squares / free) / size**2, 1e-300))
        return Slope(value, error * special.stdtrit(spare, 0.95), 2 * special.stdtr(spare, -abs(value) / error))


def factor_terms(space: Space, recipes: Recipes) -> list[Floats]:
    """For each factor, the columns that describe it: its options, or its presence and a parabola in its value."""
    present = space.present(recipes)
    values = shares(space, recipes)
    return [
        (recipes[:, [column]] == np.arange(space.high[column] + 1)).astype(float)
        if space.is_choice[column]
        else np.column_stack([present[:, column], values[:, column], values[:, column] ** 2])
        for column in range(space.width)
    ]


def normal_scores(values: Floats) -> Floats:
    """Ranks, spread as a normal sample would be, so that no wild value decides a test. Ties stay tied."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(special.ndtri((np.cumsum(counts) - counts / 2) / len(values))[which])
