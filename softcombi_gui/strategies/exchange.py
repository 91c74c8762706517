"""Exchanging values in a generation to raise its information, while shared values, samples and repeats are kept."""

from collections.abc import Callable, Sequence

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.search.moves import is_legal
from softcombi_gui.strategies.strategy import StrategyContext

RIDGE = 1e-4  # keeps a singular information matrix invertible
N_TRIALS = 32  # changes to one recipe that are compared at a time
SWEEPS_PER_COOLING = 10


def heat_at(done: int, count: int, runs: int) -> float:
    """From 1 down to 0 in each cooling, after `done` of `count` changes. Too few changes for one stay at 0."""
    cooling = SWEEPS_PER_COOLING * runs
    return max(1 - 1.25 * (done % cooling) / cooling, 0) if count >= cooling else 0


class Exchange:
    """A generation under change, with the inverse of its information matrix."""

    def __init__(
        self,
        context: StrategyContext,
        model: Callable[[Recipes], Floats],
        recipes: Recipes,
        known: Floats,
        variants: Callable[[Floats], Recipes],
        moments: Floats | None = None,
        may_repeat: bool = False,
    ) -> None:
        """`known` is the information that there is already, and `variants` gives the changes to try on a recipe.

        It seeks D-optimality or, given the `moments` of the model matrix over the space, I-optimality.
        """
        self.context = context
        self.model = model
        self.recipes = recipes.copy()
        self.matrix = model(recipes)
        self.inverse = np.linalg.inv(self.matrix.T @ self.matrix + known)
        self._variants = variants
        self._moments = moments
        self._may_repeat = may_repeat
        self._keys = recipe_keys(recipes)
        self._tried = context.history.tried
        self._ties, self._locked = _ties(context, recipes)

    def lock(self, rows: Sequence[int]) -> None:
        """Keep these rows as they are, and so too the values that others share with them."""
        for row in rows:
            self._locked |= self._ties == self._ties[row]

    def change(self, row: int, temperature: float) -> None:
        """Try some variants of one recipe, and take one or none by the heat-bath rule."""
        rows, trials = self._trials(row)
        if not len(trials):
            return
        new = self.model(trials.reshape(-1, trials.shape[2])).reshape(len(trials), len(rows), -1)
        # The matrix determinant lemma and Woodbury's identity, for adding the new rows and removing the old.
        both = np.concatenate([new, np.broadcast_to(self.matrix[rows], new.shape)], axis=1)
        projected = (both.reshape(-1, both.shape[2]) @ self.inverse).reshape(both.shape)
        capacitance = np.diag(np.repeat([1.0, -1.0], len(rows))) + projected @ both.transpose(0, 2, 1)
        gains = np.append(self._gains(projected, capacitance), 0)
        noisy = gains + (temperature + 1e-3) * self.context.rng.gumbel(size=len(gains))
        for trial in np.argsort(-noisy):
            if trial == len(trials):
                return
            if self._take(rows, trials[trial]):
                self.inverse -= projected[trial].T @ np.linalg.solve(capacitance[trial], projected[trial])
                self.inverse = (self.inverse + self.inverse.T) / 2
                self.matrix[rows] = new[trial]
                return

    def _gains(self, projected: Floats, capacitance: Floats) -> Floats:
        """Each trial's gain, on the scale of a log determinant."""
        if self._moments is None:
            return np.asarray(np.linalg.slogdet(capacitance)[1])
        weighted = projected @ self._moments @ projected.transpose(0, 2, 1)
        falls = np.trace(np.linalg.solve(capacitance, weighted), axis1=1, axis2=2)
        left = 1 - falls / (self.inverse * self._moments).sum()
        return np.asarray(-len(self.inverse) * np.log(np.where(left > 0, left, np.inf)))

    def _trials(self, row: int) -> tuple[Ints, Floats]:
        """The rows that are tied to this one, and (trials, rows, factors) new values for them."""
        recipe = self.recipes[row]
        mutants = self._variants(recipe)
        changed = (mutants != recipe) & ~(np.isnan(mutants) & np.isnan(recipe))
        usable = changed.any(axis=1) & ~(changed & self._locked[row]).any(axis=1)
        tied = (self._ties == self._ties[row]) & changed[usable, None]
        rows = np.flatnonzero(tied.any(axis=(0, 2)))
        return rows, np.where(tied[:, rows], mutants[usable, None], self.recipes[rows])

    def _take(self, rows: Ints, recipes: Recipes) -> bool:
        """Put these recipes in those rows, unless one would be illegal or a repeat."""
        keys = list(self._keys)
        for row, key in zip(rows, recipe_keys(recipes), strict=True):
            if key != keys[row] and (key in self._tried or (key in keys and not self._may_repeat)):
                return False
            keys[row] = key
        if not is_legal(self.context.space, recipes).all():
            return False
        self._keys = keys
        self.recipes[rows] = recipes
        return True


def _ties(context: StrategyContext, recipes: Recipes) -> tuple[Ints, Flags]:
    """Two (recipes, factors) tables: labels that are equal in a column where values must be, and what must stay."""
    places = np.arange(len(recipes))
    ties = np.tile(places[:, None], context.space.width)
    locked = np.zeros(ties.shape, bool)
    locked[[key in context.history.tried for key in recipe_keys(recipes)]] = True
    for column, size in context.batch.blocks.items():
        ties[:, column] = places // size
    if context.batch.request.samples is not None:
        columns = context.space.design.sample_columns
        samples = recipe_keys(recipes[:, columns])
        made = set(recipe_keys(context.history.planned[:, columns]))
        locked[np.ix_([sample in made for sample in samples], columns)] = True
        for column in columns:
            labels = recipe_keys(recipes[:, [column]]) if column in context.batch.blocks else samples
            ties[:, column] = [labels.index(label) for label in labels]
    for column in np.flatnonzero(locked.any(axis=0)).tolist():
        locked[:, column] = np.isin(ties[:, column], ties[locked[:, column], column])
    return ties, locked
