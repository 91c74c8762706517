"""The candidates for a generation, each with what it was worth when last looked at."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes
from softcombi_gui.cores import in_parallel, row_blocks
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.models.gp.process import Posterior
from softcombi_gui.search.moves import is_legal
from softcombi_gui.strategies.guided.acquisition import Acquisition

MOST_KEPT = 3000
BLOCK = 384
# Where runs fail nothing is ever learnt, so the model's hope there never fades. The log worth therefore falls by this
# many times the odds of failing, which outweighs any hope, and not merely by the log of the chance of success.
FAILURE_DREAD = 8.0


class _Rated(NamedTuple):
    recipes: Recipes
    worth: Floats
    odds: Floats
    views: Mapping[str, Posterior]


class CandidatePool:
    """Choosing a recipe can only lower the worth of the others, so few need another look before the next choice."""

    def __init__(self, space: Space, acquisition: Acquisition) -> None:
        self.space = space
        self.acquisition = acquisition
        self.recipes, self.worth, self._odds, self._views = self._rate(np.empty((0, space.width)))
        self.latest: list[_Rated] = []
        self._offered: list[_Rated] = []

    def score(self, recipes: Recipes) -> Floats:
        """The log of each recipe's worth. It is a `Score` that remembers all that a search shows it."""
        self.latest = in_parallel(
            self._rate, [recipes[rows].copy() for rows in row_blocks(len(recipes), BLOCK) or [slice(0)]]
        )
        self._offered += self.latest
        return np.concatenate([rated.worth for rated in self.latest])

    def gather(self, tried: set[bytes], wanted: Callable[[Recipes], Flags] | None = None) -> None:
        """Take in what has been scored, and keep the best that are legal and untried; first those `wanted`."""
        parts = [_Rated(self.recipes, self.worth, self._odds, self._views), *self._offered]
        self._offered = []
        recipes, worth, odds = (np.concatenate([part[field] for part in parts]) for field in range(3))
        rows = np.fromiter({key: row for row, key in enumerate(recipe_keys(recipes)) if key not in tried}.values(), int)
        rows = rows[is_legal(self.space, recipes[rows])]
        rows = np.sort(rows[np.lexsort([-worth[rows], *([~wanted(recipes[rows])] if wanted else [])])[:MOST_KEPT]])
        self.recipes = recipes[rows]
        self.worth = worth[rows]
        self._odds = odds[rows]
        self._views = {name: Posterior.joined([part.views[name] for part in parts]).rows(rows) for name in self._views}

    def look_again(self, rows: Ints) -> None:
        def worth(block: slice) -> Floats:
            views = {name: view.rows(rows[block]) for name, view in self._views.items()}
            return self.acquisition(self.recipes[rows[block]], views)

        if len(rows):
            self.worth[rows] = np.concatenate(in_parallel(worth, row_blocks(len(rows), BLOCK))) + self._odds[rows]

    def take(self, allowed: Flags, tried: set[bytes]) -> Floats | None:
        """The best of the allowed rows, as things stand."""
        left = allowed & np.isfinite(self.worth)
        stale = left.copy()
        count = 48
        while left.any():
            row = int(np.argmax(np.where(left, self.worth, -np.inf)))
            if stale[row]:
                rows = np.flatnonzero(stale)
                rows = rows[np.argpartition(-self.worth[rows], min(count, len(rows) - 1))[:count]]
                self.look_again(rows)
                stale[rows] = False
                count = 2 * count
                continue
            self.worth[row] = -np.inf
            left[row] = False
            if recipe_keys(self.recipes[row : row + 1])[0] not in tried:
                return np.asarray(self.recipes[row])
        return None

    def _rate(self, recipes: Recipes) -> _Rated:
        views = self.acquisition.views(recipes)
        failure = self.acquisition.surrogate.failure
        chance = np.minimum(failure(recipes), 0.99) if failure else np.zeros(len(recipes))
        odds = -FAILURE_DREAD * chance / (1 - chance)
        return _Rated(recipes, self.acquisition(recipes, views) + odds, odds, views)
