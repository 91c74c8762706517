"""The candidates for a generation, and lazy greedy selection among them (Minoux, 1978).

Picking a recipe as a rule only lowers the acquisition value of the others. An old value therefore serves as an upper
bound, and only the few candidates at the top need scoring again before the next pick.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes
from softcombi_gui.cores import in_parallel, row_blocks
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.models.response_model import Posterior
from softcombi_gui.search.moves import is_legal
from softcombi_gui.strategies.guided.acquisition import Acquisition

MOST_KEPT = 3000
BLOCK = 384  # rows in one piece of parallel work
FIRST_RESCORED = 48  # doubled each time that the best is still stale


class ScoredRecipes(NamedTuple):
    """Recipes, with what scoring them worked out."""

    recipes: Recipes
    scores: Floats  # log-EI less the penalty for the risk
    risks: Floats  # of failing
    posteriors: Mapping[str, Posterior]


class CandidatePool:
    """The best `recipes` that any search has scored, with their `scores` as last worked out; -inf once taken."""

    def __init__(self, space: Space, acquisition: Acquisition) -> None:
        self.space = space
        self.acquisition = acquisition
        self.recipes, self.scores, self._risks, none = self._scored(np.empty((0, space.width)))
        # Posteriors are large, so each recipe's stays in one slot for as long as it is kept.
        self._posteriors = {
            name: Posterior(*(np.empty((MOST_KEPT, *part.shape[1:])) for part in each)) for name, each in none.items()
        }
        self._slots = np.empty(0, int)
        self._unmerged: list[ScoredRecipes] = []

    def score(self, recipes: Recipes) -> Floats:
        """The `Score` that a search maximises. All that it is shown is kept for `merge`."""
        blocks = row_blocks(len(recipes), BLOCK) or [slice(0)]
        parts = in_parallel(self._scored, [recipes[rows].copy() for rows in blocks])
        self._unmerged += parts
        return np.concatenate([scored.scores for scored in parts])

    def merge(
        self, tried: set[bytes], wanted: Callable[[Recipes], Flags] | None = None, are_legal: bool = False
    ) -> None:
        """Take in what has been scored, and keep the best that are legal and untried; first those `wanted`."""
        parts = [ScoredRecipes(self.recipes, self.scores, self._risks, self._posteriors), *self._unmerged]
        self._unmerged = []
        recipes = np.concatenate([part.recipes for part in parts])
        scores = np.concatenate([part.scores for part in parts])
        newest = {key: row for row, key in enumerate(recipe_keys(recipes)) if key not in tried}
        rows = np.fromiter(newest.values(), int)
        rows = rows if are_legal else rows[is_legal(self.space, recipes[rows])]
        sort_keys = [-scores[rows], ~wanted(recipes[rows])] if wanted else [-scores[rows]]
        rows = np.sort(rows[np.lexsort(sort_keys)[:MOST_KEPT]])
        self._store_posteriors(parts[1:], rows)
        self.recipes = recipes[rows]
        self.scores = scores[rows]
        self._risks = np.concatenate([part.risks for part in parts])[rows]

    def rescore(self, rows: Ints) -> None:
        """Bring these rows' scores up to date with the picks so far."""

        def log_ei(block: slice) -> Floats:
            posteriors = {
                name: posterior.rows(self._slots[rows[block]]) for name, posterior in self._posteriors.items()
            }
            return self.acquisition(self.recipes[rows[block]], posteriors)

        if len(rows):
            penalties = self.acquisition.risk_penalty(self._risks[rows])
            self.scores[rows] = np.concatenate(in_parallel(log_ei, row_blocks(len(rows), BLOCK))) - penalties

    def take(self, allowed: Flags, tried: set[bytes]) -> Floats | None:
        """Remove and return the best of the allowed rows, by its up-to-date score."""
        left = allowed & np.isfinite(self.scores)
        stale = left.copy()
        count = FIRST_RESCORED
        while left.any():
            row = int(np.argmax(np.where(left, self.scores, -np.inf)))
            if stale[row]:
                rows = np.flatnonzero(stale)
                rows = rows[np.argpartition(-self.scores[rows], min(count, len(rows) - 1))[:count]]
                self.rescore(rows)
                stale[rows] = False
                count *= 2
                continue
            self.scores[row] = -np.inf
            left[row] = False
            if recipe_keys(self.recipes[row : row + 1])[0] not in tried:
                return np.asarray(self.recipes[row])
        return None

    def _store_posteriors(self, parts: list[ScoredRecipes], rows: Ints) -> None:
        """Give a slot to each new one of the `rows`, which are in order and count the pool's and then the parts'."""
        start = len(self._slots)
        staying = self._slots[rows[rows < start]]
        free = np.setdiff1d(np.arange(MOST_KEPT), staying, assume_unique=True)
        self._slots = np.append(staying, free[: len(rows) - len(staying)])
        for part in parts:
            kept = slice(*np.searchsorted(rows, [start, start + len(part.recipes)]))
            for name, stored in self._posteriors.items():
                for slots, new in zip(stored, part.posteriors[name].rows(rows[kept] - start), strict=True):
                    slots[self._slots[kept]] = new
            start += len(part.recipes)

    def _scored(self, recipes: Recipes) -> ScoredRecipes:
        posteriors = self.acquisition.posteriors(recipes)
        risks = self.acquisition.risks(recipes)
        scores = self.acquisition(recipes, posteriors) - self.acquisition.risk_penalty(risks)
        return ScoredRecipes(recipes, scores, risks, posteriors)
