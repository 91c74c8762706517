"""Mending a first generation that has runs enough to tell every main effect apart, and yet confounds some.

Values are exchanged to raise the determinant of the information matrix (coordinate exchange for D-optimality: Meyer and
Nachtsheim, 1995), with annealing to leave local optima. It stops as soon as the effects are as well separated as in an
orthogonal design, so that ranges are not driven to their ends.
"""

from dataclasses import replace

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.features import Features
from softcombi_gui.search.kernels.survival import describe
from softcombi_gui.search.moves import fresh, is_legal, mutate
from softcombi_gui.search.steps import Picks, SearchStep, snapshot
from softcombi_gui.strategies.strategy import StrategyContext

STAGE = "Telling the factors apart"
ORTHOGONAL = 1.03  # a variance inflation of 1, within the error of a sample of the space
RIDGE = 1e-4  # keeps a singular information matrix invertible
N_TRIALS = 32  # changes to one recipe that are compared at a time
MOST_SWEEPS = 120
MOST_EXCHANGES = 1500
MOST_EFFECTS = 300
MOST_FEATURES = 900
SWEEPS_PER_COOLING = 10
TEMPERATURE = 0.11  # at the start of each cooling, in units of the log determinant


class MainEffects:
    """The model matrix of a mean and all main effects, whitened so that its columns are orthonormal over `typical`.

    What the design itself ties together, as a compound's total does, takes no column.
    """

    def __init__(self, features: Features, typical: Recipes) -> None:
        self._features = features
        table = features(typical)
        self._centre = table.mean(axis=0)
        variances, axes = np.linalg.eigh((table - self._centre).T @ (table - self._centre) / len(table))
        kept = variances > 1e-10 * variances.max()
        self._whitening = axes[:, kept] / np.sqrt(variances[kept])
        self.count = 1 + int(kept.sum())

    def __call__(self, recipes: Recipes) -> Floats:
        return np.hstack([np.ones((len(recipes), 1)), (self._features(recipes) - self._centre) @ self._whitening])


def separating(context: StrategyContext, recipes: Recipes, earlier: Recipes, typical: Recipes) -> Job[Recipes]:
    """The generation, changed only if it and the `earlier` recipes separate the main effects poorly.

    `typical` are random recipes. Shared values, samples and repeats are kept.
    """
    earlier = fresh(earlier[is_legal(context.space, earlier)], set(recipe_keys(recipes)))
    runs = len(recipes) + len(earlier)
    features = Features(context.space)
    if not len(recipes) or len(features.names) > MOST_FEATURES:
        return recipes
    effects = MainEffects(features, typical)
    if effects.count > min(runs, MOST_EFFECTS):
        return recipes
    exchange = _Exchange(context, effects, recipes, earlier)
    least = exchange.inflation
    tuning = context.tuning
    is_screening = runs - effects.count <= tuning.screening_spare_runs
    if least <= (tuning.screening_variance_inflation if is_screening else tuning.most_variance_inflation):
        return recipes
    count = min(MOST_SWEEPS * len(recipes), MOST_EXCHANGES)
    cooling = SWEEPS_PER_COOLING * len(recipes)
    step: SearchStep | None = _step(context, recipes, least, 0)
    for done in range(count):
        heat = max(1 - 1.25 * (done % cooling) / cooling, 0) if count >= cooling else 0
        exchange.change(done % len(recipes), TEMPERATURE * heat)
        if exchange.inflation < least:
            least = exchange.inflation
            recipes = exchange.recipes.copy()
            step = _step(context, recipes, least, done)
        yield Progress(STAGE, done, count, step)
        step = None
        if least <= ORTHOGONAL:
            break
    yield Progress(STAGE, count, count, Picks(0, recipes))
    return recipes


def _step(context: StrategyContext, recipes: Recipes, inflation: float, done: int) -> SearchStep:
    figures = describe(context.space.factors, recipes, np.array([min(100 / inflation, 100)]))
    step = SearchStep("Exchange", done, done * N_TRIALS, *figures, quantity="Score (%)")
    return replace(step, search="Separating effects", population=snapshot(recipes))


class _Exchange:
    """A generation under change, with the inverse of its information matrix."""

    def __init__(self, context: StrategyContext, effects: MainEffects, recipes: Recipes, earlier: Recipes) -> None:
        self.context = context
        self.effects = effects
        self.recipes = recipes.copy()
        self._matrix = effects(np.vstack([recipes, earlier]))
        self._inverse = np.linalg.inv(self._matrix.T @ self._matrix + RIDGE * np.eye(effects.count))
        self._keys = recipe_keys(recipes)
        self._tried = context.history.tried
        self._ties, self._locked = _ties(context, recipes)

    @property
    def inflation(self) -> float:
        """The mean variance of an effect, as a multiple of that in an orthogonal design of as many runs."""
        return float(self._inverse.diagonal().mean() * len(self._matrix))

    def change(self, row: int, temperature: float) -> None:
        """Try some mutations of one recipe, and take one or none by the heat-bath rule."""
        rows, trials = self._trials(row)
        if not len(trials):
            return
        new = self.effects(trials.reshape(-1, trials.shape[2])).reshape(len(trials), len(rows), -1)
        # The matrix determinant lemma and Woodbury's identity, for adding the new rows and removing the old.
        both = np.concatenate([new, np.broadcast_to(self._matrix[rows], new.shape)], axis=1)
        projected = (both.reshape(-1, both.shape[2]) @ self._inverse).reshape(both.shape)
        capacitance = np.diag(np.repeat([1.0, -1.0], len(rows))) + projected @ both.transpose(0, 2, 1)
        gains = np.append(np.linalg.slogdet(capacitance)[1], 0)
        noisy = gains + (temperature + 1e-3) * self.context.rng.gumbel(size=len(gains))
        for trial in np.argsort(-noisy):
            if trial == len(trials):
                return
            if self._take(rows, trials[trial]):
                self._inverse -= projected[trial].T @ np.linalg.solve(capacitance[trial], projected[trial])
                self._inverse = (self._inverse + self._inverse.T) / 2
                self._matrix[rows] = new[trial]
                return

    def _trials(self, row: int) -> tuple[Ints, Floats]:
        """The rows that are tied to this one, and (trials, rows, factors) new values for them."""
        recipe = self.recipes[row]
        mutants = mutate(self.context.space, np.tile(recipe, (N_TRIALS, 1)), self.context.rng)
        changed = (mutants != recipe) & ~(np.isnan(mutants) & np.isnan(recipe))
        usable = changed.any(axis=1) & ~(changed & self._locked[row]).any(axis=1)
        tied = (self._ties == self._ties[row]) & changed[usable, None]
        rows = np.flatnonzero(tied.any(axis=(0, 2)))
        return rows, np.where(tied[:, rows], mutants[usable, None], self.recipes[rows])

    def _take(self, rows: Ints, recipes: Recipes) -> bool:
        """Put these recipes in those rows, unless one would be illegal or a repeat."""
        keys = list(self._keys)
        for row, key in zip(rows, recipe_keys(recipes), strict=True):
            if key != keys[row] and (key in self._tried or key in keys):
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
