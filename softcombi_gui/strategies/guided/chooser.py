"""The guided strategy: the GA and the annealer look for the recipes that the model expects most of."""

import math
from collections import Counter
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.objectives import gain
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job, Progress, map_progress
from softcombi_gui.models.surrogate import Surrogate
from softcombi_gui.search.annealing import AnnealingSettings, anneal
from softcombi_gui.search.genetic import GeneticSettings, evolve
from softcombi_gui.search.moves import all_recipes, fresh, mutate, repair, sample, untried
from softcombi_gui.search.steps import SearchStep
from softcombi_gui.strategies.choosers import FixedColumns
from softcombi_gui.strategies.guided.acquisition import Acquisition
from softcombi_gui.strategies.guided.candidate_pool import CandidatePool

MOST_SCORED_WHOLE = 2500  # a space this small needs next to no search
# first candidates: at random, and around the best results
DRAWN = 700
NEAR = 700
LEADERS = 12
STALL = 0.02  # a gain below this share of the measured range is next to nothing
EXPLORATION = (0.0, 0.0, 0.25, 0.5)  # by how many generations in a row have gained no more
NOTICEABLE = 3.0  # standard deviations of a measurement
SEARCHES = 3  # in one generation, since each choice changes what is worth trying


class GuidedSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    searcher: Literal["both", "ga", "sa"] = Field(
        default="both",
        title="Searcher",
        description="What looks through the model for promising recipes",
        json_schema_extra={"labels": {"both": "Both", "ga": "Genetic algorithm", "sa": "Simulated annealing"}},
    )
    exploration: float | None = Field(
        default=None,
        ge=0,
        le=1,
        title="Exploration",
        description="From 0 to 1: more makes the second half of the generation try recipes unlike the best so far. "
        "Automatic raises it when progress stalls",
        json_schema_extra={"unset": "Automatic"},
    )
    population: int = Field(
        default=96, ge=8, le=2000, title="Population", description="Recipes that a search improves at once"
    )
    steps: int = Field(
        default=6,
        ge=1,
        le=500,
        title="Steps",
        description="Generations of the GA, and moves of the annealer, in each search",
    )
    cooling: Literal["exponential", "proportional", "logarithmic"] = Field(
        default="exponential", title="Cooling", description="How the annealer's temperature falls"
    )


class GreedyChooser:
    """Chooses each recipe for what it adds to those before it."""

    def __init__(
        self, space: Space, surrogate: Surrogate, size: int, settings: GuidedSettings, rng: np.random.Generator
    ) -> None:
        self.space = space
        self.surrogate = surrogate
        self.size = size
        self.settings = settings
        self.rng = rng
        self._shortlist = CandidatePool(space, Acquisition(surrogate, rng))
        self._margin = (
            EXPLORATION[min(_stalls(surrogate.history), 3)] if settings.exploration is None else settings.exploration
        )
        self.remarks: tuple[str, ...] = ()
        if self._margin and settings.exploration is None:
            self.remarks = (
                "Progress has stalled, so the later recipes try something unlike the best. Many will be poor.",
            )
        self._noise = self._shortlist.acquisition.noise()
        self._noted = 0
        self._next_search = 0
        self._steps: Counter[str] = Counter()

    def choose(self, tie: FixedColumns | None, tried: set[bytes]) -> Job[Floats | None]:
        shortlist = self._shortlist
        settings = self.settings
        yield Progress("Choosing the generation", self._noted, self.size)
        if self._noted >= self._next_search:
            steps = settings.steps
            gap = math.ceil(self.size / SEARCHES)
            if self._next_search:
                best = np.argsort(-shortlist.worth, kind="stable")[: DRAWN + NEAR]
                shortlist.look_again(best[np.isfinite(shortlist.worth[best])])
            elif (everything := all_recipes(self.space)) is not None and len(everything) <= MOST_SCORED_WHOLE:
                yield from self._offer(everything, None, tried)
                steps = math.ceil(steps / 3)
                gap = self.size
            else:
                yield from self._offer(self._first_candidates(), None, tried)
            self._next_search = self._noted + gap
            yield from self._search(None, tried, settings.population, steps)
        if tie:
            wishes = shortlist.recipes[np.argsort(-shortlist.worth, kind="stable")[:50]]
            yield from self._offer(tie.candidates(self.space, self.rng, 100, wishes), tie, tried)
            yield from self._search(tie, tried, settings.population // 3, math.ceil(settings.steps / 3))
        recipe = shortlist.take(self._allowed(tie), tried)
        if recipe is None and not tie:
            yield from self._offer(untried(self.space, max(self.size - self._noted, 1), self.rng, tried), None, tried)
            return shortlist.take(self._allowed(None), tried)
        return recipe

    def note(self, recipe: Floats) -> None:
        self._noted += 1
        # The first recipes refine the best. Later ones must promise a gain that would show through the noise, or a
        # generation fills up with near copies; and those of the second half must explore as far as is asked.
        done = self._noted / self.size
        self._shortlist.acquisition.margin = max(NOTICEABLE * self._noise * done, self._margin * (2 * done - 1))
        self._shortlist.acquisition.add(recipe[None])

    def _allowed(self, tie: FixedColumns | None) -> Flags:
        return np.isfinite(self._shortlist.worth) & (tie.holds(self._shortlist.recipes) if tie else True)

    def _first_candidates(self) -> Recipes:
        space = self.space
        rng = self.rng
        history = self.surrogate.history
        drawn = sample(space, DRAWN, rng)
        leaders = history.recipes[self._shortlist.acquisition.leaders(LEADERS)]
        if not len(leaders):
            return drawn
        leaders = repair(space, leaders, drawn[: len(leaders)], rng)
        near = leaders[(rng.random(NEAR // 2) ** 2 * len(leaders)).astype(int)]
        steps = mutate(space, near, rng, reach=0.5, decades=1.5), mutate(space, near, rng, 3, reach=0.3, decades=1)
        return fresh(np.vstack([drawn, *steps]), set())

    def _offer(self, recipes: Recipes, tie: FixedColumns | None, tried: set[bytes]) -> Job[None]:
        self._shortlist.score(recipes)
        yield Progress("Choosing the generation", self._noted, self.size)
        self._shortlist.gather(tried, tie.holds if tie else None)

    def _search(self, tie: FixedColumns | None, tried: set[bytes], population: int, steps: int) -> Job[None]:
        shortlist = self._shortlist
        settings = self.settings
        rng = self.rng
        space = self.space.freezing(tie.columns) if tie else self.space
        rows = np.flatnonzero(self._allowed(tie))
        if not len(rows):
            return
        # Drawn in proportion to their worth, so that the search starts on several peaks.
        start = shortlist.recipes[rows[np.argsort(-shortlist.worth[rows] - rng.gumbel(size=len(rows)))[:population]]]
        if settings.searcher != "sa":
            breeding = GeneticSettings(generations=steps, mutation_probability=0.6, decades=1.5)
            start = (yield from map_progress(evolve(space, shortlist.score, start, rng, breeding), self._told)).recipes
        if settings.searcher != "ga":
            schedule = AnnealingSettings(
                iterations=steps, cooling=settings.cooling, temperature=0.3, rate=0.7, decades=1.5
            )
            yield from map_progress(anneal(space, shortlist.score, start, rng, schedule), self._told)
        shortlist.gather(tried, tie.holds if tie else None)

    def _told(self, progress: Progress) -> Progress:
        """A search's step with its recipes' predicted objective, which means more to a chemist than their worth."""
        step = progress.detail
        design = self.space.design
        rated = self._shortlist.latest[0]
        assert isinstance(step, SearchStep)
        name = design.objective_names[0]
        means = {response: view.mean for response, view in rated.views.items()}
        values = self.surrogate.outcome(rated.recipes, means, name)
        values = values[np.isfinite(values)]
        if not len(values):
            return Progress(progress.stage, self._noted, self.size)
        self._steps[step.searcher] += 1
        best = values[gain(design.objectives[0], values).argmax()]
        told = replace(
            step,
            step=self._steps[step.searcher],
            best=best,
            mean=values.mean(),
            spread=values.std(),
            quantity=f"Predicted {name}",
        )
        return Progress(progress.stage, self._noted, self.size, told)


def _stalls(history: History) -> int:
    """How many of the last generations have hardly bettered what was known before them."""
    if history.design.seeks_front or not len(history.ranking):
        return 0
    fitness = history.fitness[history.ranking]
    good = history.ranking[
        (fitness >= fitness[0] - STALL * np.ptp(fitness))
        & (history.meets_limits[history.ranking] == history.meets_limits[history.ranking[0]])
    ]
    return int(np.count_nonzero(np.unique(history.generations[history.ranking]) > history.generations[good].min()))
