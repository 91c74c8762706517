"""A generation that stands for the whole space, for when there are no results to learn from.

Each recipe is the one that is most like legal recipes at large and least like those chosen so far (kernel herding).
"""

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.gp.encoding import Coordinates
from softcombi_gui.models.gp.marginal_likelihood import covariance_at
from softcombi_gui.search.kernels.survival import describe
from softcombi_gui.search.moves import fresh, sample, untried
from softcombi_gui.search.steps import SearchStep
from softcombi_gui.strategies.choosers import FixedColumns

POOL = 800
CROWD = 400
TIED = 100


class SpaceFillingChooser:
    def __init__(self, space: Space, history: History, size: int, rng: np.random.Generator) -> None:
        self.space = space
        self.rng = rng
        self.size = size
        self._coordinates = Coordinates(space)
        self._covariance = covariance_at(self._coordinates.structure)
        self._crowd = self._points(sample(space, CROWD, rng))
        self._chosen = self._points(history.recipes[history.states != "withdrawn"][-POOL:])
        self._pool = fresh(sample(space, POOL + 2 * size, rng), history.tried)
        self._rows = {key: row for row, key in enumerate(recipe_keys(self._pool))}
        self._pool_points = self._points(self._pool)
        self._typical, self._near = self._likeness(self._pool_points)
        self._cover = np.zeros(CROWD)
        self._recipes: list[Floats] = []

    def choose(self, tie: FixedColumns | None, tried: set[bytes]) -> Job[Floats | None]:
        pool = self._pool
        typical = self._typical
        near = self._near
        if tie or np.isinf(near).all():
            pool = (
                fresh(tie.candidates(self.space, self.rng, TIED, pool[:0]), tried)
                if tie
                else untried(self.space, 8, self.rng, tried)
            )
            typical, near = self._likeness(self._points(pool))
        if not len(pool):
            return None
        recipe: Floats = pool[np.argmax(typical - near / (len(self._chosen) + 1))]
        yield self._progress(recipe)
        return recipe

    def note(self, recipe: Floats) -> None:
        point = self._points(recipe[None])
        self._recipes.append(recipe)
        self._chosen = np.vstack([self._chosen, point])
        self._near += self._covariance.between(self._pool_points, point)[:, 0]
        if (row := self._rows.get(recipe_keys(recipe[None])[0])) is not None:
            self._near[row] = np.inf

    def _points(self, recipes: Recipes) -> Floats:
        return self._coordinates(recipes) * self._covariance.scales

    def _likeness(self, points: Floats) -> tuple[Floats, Floats]:
        """Each point's mean likeness to the crowd, and its summed likeness to the chosen and, by half, to itself."""
        covariance = self._covariance
        near = covariance.between(points, self._chosen).sum(axis=1) + covariance.variance(points) / 2
        return covariance.between(points, self._crowd).mean(axis=1), near

    def _progress(self, recipe: Floats) -> Progress:
        """How well the space is covered: each random recipe's correlation with the chosen one most like it."""
        covariance = self._covariance
        point = self._points(recipe[None])
        scale = np.sqrt(covariance.variance(self._crowd) * covariance.variance(point))
        self._cover = np.maximum(self._cover, 100 * covariance.between(self._crowd, point)[:, 0] / scale)
        figures = describe(self.space.factors, np.array([*self._recipes, recipe]), self._cover)
        done = len(self._recipes) + 1
        step = SearchStep("Spread", done, len(self._pool), *figures, quantity="Cover of the space (%)")
        return Progress("Spreading the generation", done, self.size, step)
