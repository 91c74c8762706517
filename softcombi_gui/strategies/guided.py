"""The guided strategy: the GA and the annealer look for the recipes that the model expects most of."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import Job, Progress, retold
from softcombi_gui.models.knobs import K
from softcombi_gui.models.process import View
from softcombi_gui.models.surrogate import Surrogate
from softcombi_gui.search.annealing import Annealing, anneal
from softcombi_gui.search.genetic import Evolution, evolve
from softcombi_gui.search.moves import all_recipes, fresh, is_legal, mutate, repair, sample, untried
from softcombi_gui.search.steps import SearchStep
from softcombi_gui.strategies.acquisition import Acquisition
from softcombi_gui.strategies.choosers import Tie


class GuidedSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    searcher: Literal["both", "ga", "sa"] = Field(
        "both",
        title="Searcher",
        description="What looks through the model for promising recipes",
        json_schema_extra={"labels": {"both": "Both", "ga": "Genetic algorithm", "sa": "Simulated annealing"}},
    )
    population: int = Field(
        K.get("pop", 96), ge=8, le=2000, title="Population", description="Recipes that a search improves at once"
    )
    steps: int = Field(
        K.get("gens", 6),
        ge=1,
        le=500,
        title="Steps",
        description="Generations of the GA, and moves of the annealer, in each search",
    )
    cooling: Literal["exponential", "proportional", "logarithmic"] = Field(
        "exponential", title="Cooling", description="How the annealer's temperature falls"
    )


class Guide:
    def __init__(
        self, space: Space, surrogate: Surrogate, size: int, settings: GuidedSettings, rng: np.random.Generator
    ) -> None:
        self.space, self.surrogate, self.settings, self.rng = space, surrogate, settings, rng
        self.acquisition = Acquisition(surrogate, rng)
        self.every, self.noted, self.searched, self.size = math.ceil(size / K.get("searches", 3)), 0, -size, size
        self.recipes, self.worth, self.odds = np.empty((0, space.width)), np.empty(0), np.empty(0)
        self.views = self.acquisition.views(self.recipes)
        self.found = []
        self.step = {"GA": 0, "SA": 0}

    def _score(self, recipes):
        views = self.acquisition.views(recipes)
        odds = (
            np.log(np.maximum(1 - self.surrogate.failure(recipes), 1e-9)) * 2
            if self.surrogate.failure
            else np.zeros(len(recipes))
        )
        worth = self.acquisition(recipes, views) + odds
        self.found.append((recipes.copy(), worth, odds, views))
        return worth

    def _gather(self, tried):
        parts = [(self.recipes, self.worth, self.odds, self.views), *self.found]
        self.found = []
        recipes, worth, odds = (np.concatenate([p[i] for p in parts]) for i in range(3))
        rows = np.array(list({k: r for r, k in enumerate(recipe_keys(recipes)) if k not in tried}.values()), int)
        rows = rows[is_legal(self.space, recipes[rows])]
        self.recipes, self.worth, self.odds = recipes[rows], worth[rows], odds[rows]
        self.views = {n: View.joined([p[3][n] for p in parts]).rows(rows) for n in self.views}

    def _refresh(self, rows):
        self.worth[rows] = (
            self.acquisition(self.recipes[rows], {n: v.rows(rows) for n, v in self.views.items()}) + self.odds[rows]
        )

    def _search(self, space, tie, tried, population, steps):
        rows = np.flatnonzero(np.isfinite(self.worth) & (tie.holds(self.recipes) if tie else True))
        if not len(rows):
            return
        noisy = self.worth[rows] * K.get("greed", 1.0) + self.rng.gumbel(size=len(rows))
        start = self.recipes[rows[np.argsort(-noisy)[:population]]]
        if self.settings.searcher != "sa":
            start = (
                yield from evolve(
                    space,
                    self._score,
                    start,
                    self.rng,
                    Evolution(generations=steps, mutation_probability=K.get("pm", 0.6), decades=K.get("dec", 1.5)),
                )
            ).recipes
        if self.settings.searcher != "ga":
            yield from anneal(
                space,
                self._score,
                start,
                self.rng,
                Annealing(
                    iterations=steps,
                    temperature=K.get("temp", 0.3),
                    rate=0.7,
                    decades=K.get("dec", 1.5),
                    cooling=self.settings.cooling,
                ),
            )
        self._gather(tried)

    def _seed(self, tried):
        history = self.surrogate.history
        everything = all_recipes(self.space)
        self.complete = everything is not None and len(everything) <= K.get("listall", 2500)
        if self.complete:
            self._score(everything)
        else:
            drawn = sample(self.space, K.get("drawn", 700), self.rng)
            leaders = history.recipes[history.ranking[: K.get("top", 12)]]
            if len(leaders):
                leaders = repair(self.space, leaders, drawn[: len(leaders)], self.rng)
                near = leaders[(self.rng.random(K.get("near", 700)) ** 2 * len(leaders)).astype(int)]
                half = len(near) // 2
                drawn = np.vstack(
                    [
                        drawn,
                        mutate(self.space, near[:half], self.rng, reach=0.5, decades=1.5),
                        mutate(self.space, near[half:], self.rng, genes=3, reach=0.3, decades=1),
                    ]
                )
            self._score(fresh(drawn, set()))
        self._gather(tried)

    def choose(self, tie: Tie | None, tried: set[bytes]) -> Job[Floats | None]:
        yield Progress("Choosing the generation", self.noted, self.size)
        first = self.searched < 0
        if first:
            self._seed(tried)
        if first or (self.noted - self.searched >= self.every and not self.complete):
            self.searched = self.noted
            if not first:
                live = np.flatnonzero(np.isfinite(self.worth))
                self._refresh(live[np.argsort(-self.worth[live])[:1500]])
            yield from self._search(
                self.space, None, tried, self.settings.population, 2 if self.complete else self.settings.steps
            )
        if tie:
            best = self.recipes[np.argsort(-self.worth)[:50]]
            self._score(tie.candidates(self.space, self.rng, 100, best))
            self._gather(tried)
            yield from self._search(self.space.freezing(tie.columns), tie, tried, 32, 2)
        stale = np.isfinite(self.worth) & (tie.holds(self.recipes) if tie else True)
        open_rows, count = np.flatnonzero(stale), 64
        while len(open_rows):
            row = open_rows[self.worth[open_rows].argmax()]
            if not stale[row]:
                self.worth[row] = -np.inf
                if recipe_keys(self.recipes[row : row + 1])[0] not in tried:
                    self.last = row
                    return self.recipes[row]
                open_rows = open_rows[open_rows != row]
                continue
            rows = np.flatnonzero(stale)
            if len(rows) > count:
                rows = rows[np.argpartition(-self.worth[rows], count)[:count]]
            self._refresh(rows)
            stale[rows], count = False, count * 2
        rest = [] if tie else untried(self.space, 1, self.rng, tried)
        return rest[0] if len(rest) else None

    def note(self, recipe: Floats) -> None:
        self.noted += 1
        self.acquisition.add(recipe[None], self.acquisition.views(recipe[None]))
