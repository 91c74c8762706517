"""An optimal design whose runs are tied: by shared values, samples, repeats or steering.

The batch is filled a run at a time, each where the variance of prediction is greatest (Dykstra, 1971). Unless it is
steered, whole blocks and samples are then exchanged.
"""

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.search.moves import fresh, mutate
from softcombi_gui.strategies.choosers import FixedColumns
from softcombi_gui.strategies.exchange import N_TRIALS, Exchange, heat_at
from softcombi_gui.strategies.optimal.criterion import Criterion
from softcombi_gui.strategies.optimal.search import HOTTEST, STAGE, independent_parts
from softcombi_gui.strategies.strategy import StrategyContext

N_CANDIDATES = 300
MOST_SWEEPS = 60
MOST_EXCHANGES = 1200


class VarianceChooser:
    """A `Chooser` of the recipe that is predicted worst. The last places are centre points and replicates."""

    def __init__(
        self, context: StrategyContext, criterion: Criterion, pool: Recipes, centres: Recipes, replicates: int
    ) -> None:
        self._context = context
        self._criterion = criterion
        self._pool = pool
        self._centres = centres
        self._replicates = replicates
        self._chosen = pool[:0]
        self.centre_places: list[int] = []
        self.kept_places: list[int] = []  # the centre points, the replicates and what they repeat

    def choose(self, fixed: FixedColumns | None, tried: set[bytes]) -> Job[Floats | None]:
        yield from ()
        context = self._context
        rng = context.rng
        rows = context.batch.rows
        left = context.size - len(rows)
        if left <= self._replicates:
            for place in reversed(range(len(rows))):
                if place not in self.kept_places and (not fixed or fixed.holds(rows[place][None])[0]):
                    self.kept_places += [place, len(rows)]
                    return rows[place]
        elif left <= self._replicates + len(self._centres):
            centre = self._centres[[left - self._replicates - 1]]
            self.centre_places.append(len(rows))
            self.kept_places.append(len(rows))
            return np.asarray((fixed.candidates(context.space, rng, 0, centre) if fixed else centre)[0])
        candidates = rng.permutation(self._pool)[:N_CANDIDATES]
        if fixed:
            candidates = fixed.candidates(context.space, rng, N_TRIALS, candidates)
        candidates = fresh(candidates, tried)
        if not fixed and not len(candidates):
            candidates = fresh(context.batch.sample(N_CANDIDATES), tried)
        if not len(candidates):
            return None
        matrix = self._criterion(candidates)
        variances = (matrix @ self._criterion.inverse(self._criterion(self._chosen)) * matrix).sum(axis=1)
        return np.asarray(candidates[variances.argmax()])

    def update(self, recipe: Floats) -> None:
        self._chosen = np.vstack([self._chosen, recipe])


def exchanging(
    context: StrategyContext, criterion: Criterion, pool: Recipes, recipes: Recipes, kept: list[int]
) -> Job[Recipes]:
    """The best design found by exchange from `recipes`, of which the rows `kept` stay."""
    rng = context.rng
    parts = independent_parts(context.space)

    def variants(recipe: Floats) -> Recipes:
        in_part = parts == rng.integers(parts.max() + 1, size=(N_TRIALS, 1))
        swapped = np.where(in_part, pool[rng.integers(len(pool), size=N_TRIALS)], recipe)
        nudged = mutate(context.space, np.tile(recipe, (N_TRIALS // 4, 1)), rng, reach=0.5, decades=1)
        return fresh(np.vstack([swapped, nudged]), set())

    moments = criterion.moments if criterion.name == "I" else None
    exchange = Exchange(context, criterion, recipes, criterion.known, variants, moments, may_repeat=True)
    exchange.lock(kept)
    count = min(MOST_SWEEPS * len(recipes), int(MOST_EXCHANGES * min(1, 40 / criterion.size)))
    best = criterion.value(exchange.matrix)
    for done in range(count):
        exchange.change(done % len(recipes), HOTTEST / len(recipes) * heat_at(done, count, len(recipes)))
        if (value := criterion.value(exchange.matrix)) > best:
            best = value
            recipes = exchange.recipes.copy()
        yield Progress(STAGE, done, count)
    return recipes
