"""The surrogate-assisted genetic algorithm of Valero (2010).

A virtual population breeds on predicted fitness for some internal generations. Selection then reduces it to the
"control generation", which the lab runs.
"""

from collections.abc import Mapping
from dataclasses import replace
from heapq import nlargest
from statistics import fmean
from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats, Ints, Recipes
from softcombi_gui.cores import single_threaded_blas
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.estimators.base import squared_distances
from softcombi_gui.models.features import Features
from softcombi_gui.search.genetic import BreedingSettings, breed
from softcombi_gui.search.kernels.survival import describe
from softcombi_gui.search.moves import fresh, is_legal, mutate, repair, sample, untried
from softcombi_gui.search.selection import Rule, select
from softcombi_gui.search.steps import SearchStep, snapshot
from softcombi_gui.strategies.classic.fitness import FitnessEvaluator, fit_evaluator
from softcombi_gui.strategies.classic.settings import ClassicSettings
from softcombi_gui.strategies.request import SPREADS, Proposal
from softcombi_gui.strategies.strategy import StrategyContext


def breed_generation(context: StrategyContext, settings: ClassicSettings) -> Job[Proposal]:
    """Distinct untried recipes, or all that are left. The memory holds the virtual population and the network."""
    space = context.space
    history = context.history
    size = context.size
    rng = context.rng
    memory = context.memory
    if not len(history.ranking):
        recipes = yield from _most_diverse(space, history, size, settings.first_generations, rng)
        return Proposal(recipes, reasons=[SPREADS] * len(recipes))

    evaluator = yield from fit_evaluator(context, settings)
    count = settings.population(size) if evaluator.model else max(size, 2)
    cycle = max(history.last_generation, 1)
    breeder = _Breeder(space, history, evaluator, settings, cycle, rng)
    population, fitness = yield from breeder.parents(count, memory)
    breedings = settings.breedings(cycle) if evaluator.model else 1
    leaders: dict[bytes, float] = {}  # the fitness of the best recipes so far, for the live view
    for done in range(breedings + 1):
        if done:
            population, fitness = yield from breeder.next(population, fitness)
        if evaluator.model:
            leaders |= zip(recipe_keys(population), fitness.tolist(), strict=True)
            leaders = dict(nlargest(size, leaders.items(), key=lambda leader: leader[1]))
            _, mean, spread, diversity = describe(space.factors, population, fitness)
            figures = fmean(leaders.values()), mean, spread, diversity
            step = SearchStep("GA", done, done * count, *figures, quantity="Predicted fitness", best_of=size)
            yield Progress("Breeding", done, breedings, replace(step, population=snapshot(population), scores=fitness))

    population, recipes = yield from breeder.control(population, size)
    stored = [[None if value != value else value for value in recipe] for recipe in population.tolist()]
    return Proposal(
        recipes,
        evaluator.model.predict(recipes) if evaluator.model and len(recipes) else {},
        (*evaluator.remarks, *_convergence(history, settings)),
        reasons=["Bred, and selected on its prediction" if evaluator.model else "Bred, with no model"] * len(recipes),
        memory={"population": stored, "rows": len(history), "model": evaluator.memory},
    )


class _Breeder:
    """The steps of one cycle, between two lab generations."""

    def __init__(
        self,
        space: Space,
        history: History,
        evaluator: FitnessEvaluator,
        settings: ClassicSettings,
        cycle: int,
        rng: np.random.Generator,
    ) -> None:
        self.space = space
        self.history = history
        self.evaluator = evaluator
        self.settings = settings
        self.rng = rng
        shared = settings.model_dump(include=set(BreedingSettings.model_fields) - {"selection"})
        self.breeding = BreedingSettings(**shared, reach=settings.reach(cycle))

    def parents(self, count: int, memory: Mapping[str, Any]) -> Job[tuple[Recipes, Floats]]:
        """The last virtual population, joined by the best of the results that it does not know of."""
        history = self.history
        space = self.space
        last = np.array(memory.get("population", []), float).reshape(-1, space.width)
        last = last[is_legal(space, last)]  # this generation may hold a factor that the last did not
        # Where parents may survive, so may any experiment ever run.
        since = memory.get("rows", 0) if self.settings.survival == "children" else 0
        rows = history.ranking[history.ranking >= since][:count]
        joining = history.planned[rows]
        # Earlier data may be off the steps or outside the bounds.
        if (illegal := ~is_legal(space, joining)).any():
            joining[illegal] = repair(space, joining[illegal], sample(space, int(illegal.sum()), self.rng), self.rng)
            self.evaluator.alias(joining[illegal], rows[illegal])
        population = np.vstack([last, fresh(joining, set(recipe_keys(last)))])
        population = np.vstack([population, sample(space, max(count - len(population), 0), self.rng)])
        fitness = yield from self.evaluator.evaluating(population)
        best = np.argsort(-fitness, kind="stable")[:count]
        return population[best], fitness[best]

    def next(self, parents: Recipes, fitness: Floats) -> Job[tuple[Recipes, Floats]]:
        """One generation: mutation or crossover, and survival."""
        children = breed(self.space, parents, fitness, self.evaluator.anchor_score(fitness), self.breeding, self.rng)
        if self.settings.survival == "children" or not self.evaluator.model:
            return children, (yield from self.evaluator.evaluating(children))
        children = fresh(children, set(recipe_keys(parents)))
        pool = np.vstack([parents, children])
        rated = np.concatenate([fitness, (yield from self.evaluator.evaluating(children))])
        rows = self._select(self.settings.survival, pool, rated, len(parents))
        return pool[rows], rated[rows]

    def control(self, population: Recipes, size: int) -> Job[tuple[Recipes, Recipes]]:
        """The population, and those of it that go to the lab. Repeats are mutated until there are enough new ones."""
        tried = self.history.tried
        population = population.copy()
        for reach in (0.02, 0.05, 0.1, 0.3, 1.0, 1.0):
            spent = _repeats(population, tried)
            if len(population) - len(spent) >= size:
                break
            population[spent] = mutate(self.space, population[spent], self.rng, reach=reach, selection=reach / 2)
        new = fresh(population, tried)
        if len(new) < size:
            return population, np.vstack(
                [new, untried(self.space, size - len(new), self.rng, tried | set(recipe_keys(new)))]
            )
        rows = self._select(self.settings.selection, new, (yield from self.evaluator.evaluating(new)), size)
        return population, new[rows]

    def _select(self, rule: Rule, recipes: Recipes, fitness: Floats, count: int) -> Ints:
        how = self.settings.model_dump(include={"elite", "pressure", "entrants"})
        return select(rule, fitness, Features(self.space)(recipes), count, self.rng, **how)


def _repeats(recipes: Recipes, tried: frozenset[bytes]) -> list[int]:
    """The rows that were tried, or that equal an earlier row."""
    first: dict[bytes, int] = {}
    return [row for row, key in enumerate(recipe_keys(recipes)) if first.setdefault(key, row) != row or key in tried]


def _most_diverse(space: Space, history: History, size: int, count: int, rng: np.random.Generator) -> Job[Recipes]:
    """Of `count` random generations, the one whose recipes are furthest from their nearest neighbours."""
    features = Features(space)
    spreads = []
    for done in range(1, count + 1):
        recipes = untried(space, size, rng, history.tried)
        if len(recipes) < max(size, 2):
            return recipes
        with single_threaded_blas():
            apart = squared_distances(features(recipes), features(recipes))
        np.fill_diagonal(apart, np.inf)
        spreads.append(float(np.sqrt(apart.min(axis=1)).mean()))
        if spreads[-1] == max(spreads):
            best = recipes
        diversity = describe(space.factors, best, np.zeros(len(best)))[-1]
        figures = max(spreads), max(spreads), 0.0, diversity
        step = SearchStep("Draw", done, done * size, *figures, quantity="Spread of the recipes")
        step = replace(step, search="Drawing at random", population=snapshot(recipes))
        yield Progress("Drawing first generations", done, count, step)
    return best


def _convergence(history: History, settings: ClassicSettings) -> list[str]:
    """A remark, once the best result has stood for `patience` generations."""
    rows = history.ranking[history.meets_limits[history.ranking]]
    generations = history.generations[rows]
    fitness = history.fitness[rows]
    finished = np.unique(history.generations[history.ranking])
    if len(finished) <= settings.patience or not (before := fitness[generations < finished[-settings.patience]]).size:
        return []
    if fitness.max() - before.max() > settings.tolerance * np.ptp(fitness):
        return []
    since = finished[-settings.patience - 1]
    return [
        f"The search has converged: no clear gain since {f'generation {since}' if since else 'the earlier data'}. "
        "Consider stopping, or raise the mutation probability to look further afield."
    ]
