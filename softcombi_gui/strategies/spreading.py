"""A first generation that stands for the whole space."""

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.coordinates import Coordinates
from softcombi_gui.models.evidence import Evidence
from softcombi_gui.models.knobs import K
from softcombi_gui.search.moves import fresh, sample, untried
from softcombi_gui.search.steps import SearchStep
from softcombi_gui.strategies.choosers import Tie

POOL = K.get("pool0", 600)


class Spreader:
    def __init__(self, space: Space, history: History, size: int, rng: np.random.Generator) -> None:
        self.space, self.rng, self.size = space, rng, size
        self.coordinates = Coordinates(space)
        evidence = Evidence(self.coordinates.structure, np.zeros((1, 1)), np.zeros(1))
        self.covariance = evidence.setting(np.zeros(evidence.size)).covariance
        self.pool = untried(space, POOL + size, rng, history.tried)
        self.keys = recipe_keys(self.pool)
        self.points = self._points(self.pool)
        self.crowd = self._points(sample(space, POOL // 2, rng))
        self.chosen = self._points(history.recipes[history.states != "withdrawn"][-POOL:])
        self.cross = self.covariance.between(self.points, self.crowd)
        self.typical = self.cross.mean(1)
        self.near = self.covariance.between(self.points, self.chosen).sum(1)
        self.var = self.covariance.variance(self.points)
        self.own = self.var.copy()
        self.loads, self.cl = np.empty((len(self.pool), 0)), np.empty((len(self.crowd), 0))

    def _points(self, recipes: Recipes) -> Floats:
        return self.coordinates(recipes) * self.covariance.scales

    def choose(self, tie: Tie | None, tried: set[bytes]) -> Job[Floats | None]:
        yield Progress("Spreading the generation", len(self.chosen), self.size)
        n = len(self.chosen)
        mode = K.get("first", "herd")
        pool, worth = self.pool, self.typical - (self.near + self.own / 2) / (n + 1)
        if mode == "ivar":
            worth = (self.cross**2).sum(1) / (self.var + 0.05)
        if mode == "var":
            worth = self.var.copy()
        if mode == "random":
            worth = self.rng.random(len(pool))
        worth[[key in tried for key in self.keys]] = -np.inf
        if tie or not np.isfinite(worth).any():
            pool = (
                fresh(tie.candidates(self.space, self.rng, 100, pool[:0]), tried)
                if tie
                else untried(self.space, 8, self.rng, tried)
            )
            points = self._points(pool)
            near = self.covariance.between(points, self.chosen).sum(1) + self.covariance.variance(points) / 2
            worth = self.covariance.between(points, self.crowd).mean(1) - near / (n + 1)
        return pool[worth.argmax()] if len(pool) else None

    def note(self, recipe: Floats) -> None:
        point = self._points(recipe[None])
        self.chosen = np.vstack([self.chosen, point])
        k = self.covariance.between(self.points, point)[:, 0]
        self.near += k
        if K.get("first") in ("ivar", "var"):
            i = self.keys.index(recipe_keys(recipe[None])[0])
            sd = np.sqrt(self.var[i] + 0.05)
            load, cl = (k - self.loads @ self.loads[i]) / sd, self.cross[i] / sd
            self.cross = self.cross - np.outer(load, cl)
            self.var = self.var - load**2
            self.loads = np.column_stack([self.loads, load])
