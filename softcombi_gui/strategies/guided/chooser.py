"""Sequential greedy batch selection: each recipe maximises the acquisition function, given the recipes before it.

The maximiser is a pool of candidates (`candidate_pool.py`). It is seeded with random recipes and with mutations of the
best results, and a few times in each batch a genetic algorithm and then simulated annealing improve it.
"""

import math

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.cores import row_blocks
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.surrogate import Surrogate
from softcombi_gui.search.annealing import AnnealingSettings, anneal
from softcombi_gui.search.genetic import GeneticSettings, evolve
from softcombi_gui.search.moves import all_recipes, fresh, mutate, repair, sample, untried
from softcombi_gui.strategies.choosers import MOST_DRAWN, CandidateList, FixedColumns
from softcombi_gui.strategies.guided.acquisition import Acquisition
from softcombi_gui.strategies.guided.candidate_pool import MOST_KEPT, CandidatePool
from softcombi_gui.strategies.guided.follow_up import follow_ups
from softcombi_gui.strategies.guided.reasons import Pick
from softcombi_gui.strategies.guided.reporting import SearchReporter
from softcombi_gui.strategies.guided.settings import GuidedSettings
from softcombi_gui.strategies.strategy import StrategyContext

LIST_BLOCK = 10_000  # recipes of a list that are scored between two chances to cancel
STALLED = "Progress has stalled, so the later recipes try something unlike the best. Many will be poor."


class GreedyChooser:
    """The guided strategy's `Chooser`."""

    def __init__(self, context: StrategyContext, surrogate: Surrogate, settings: GuidedSettings) -> None:
        self.space = context.space
        self.history = surrogate.results.trusted
        self.size = context.size
        self.rng = context.rng
        self.tuning = tuning = context.tuning
        self.settings = settings
        self._acquisition = Acquisition(surrogate, self.rng)
        self._pool = CandidatePool(self.space, self._acquisition)
        self._searches = 0
        self._last_list: CandidateList | None = None
        self._offered: set[bytes] = set()  # the keys of listed recipes that have been scored
        stalls = stalled_generations(self.history, self._acquisition.utility.measured, tuning.stall_threshold)
        stalls = min(stalls, len(tuning.stall_margins) - 1)
        # In the last generation nothing can be made of what exploring would teach.
        is_last = settings.generations_left == 1
        automatic = 0 if is_last else tuning.stall_margins[stalls]
        self._exploration = automatic if settings.exploration is None else settings.exploration
        self.remarks = (STALLED,) if self._exploration and settings.exploration is None else ()
        self._noise_margin = 0 if is_last else tuning.margin_in_noise_sds * self._acquisition.noise_sd()
        self._picked = 0
        self._next_search = 0  # the number of picks after which the pool is searched again
        self._risk_taken = 0.0  # the expected number of failures among the picks
        self._budget_risk()
        self._is_exploring = False
        self.picks: dict[bytes, Pick] = {}  # by recipe key
        self._follow_ups = follow_ups(context, surrogate.results)

    def choose(self, fixed: FixedColumns | None, tried: set[bytes]) -> Job[Floats | None]:
        yield self._progress()
        if (follow_up := self._take_follow_up(fixed, tried)) is not None:
            return follow_up
        if isinstance(fixed, CandidateList):
            yield from self._offer_list(fixed, tried)
        else:
            if self._picked >= self._next_search:
                yield from self._refresh_pool(tried)
            if fixed:
                yield from self._search_with_fixed_columns(fixed, tried)
        recipe = self._pool.take(self._allowed(fixed), tried)
        if recipe is None and not fixed:
            remaining = untried(self.space, max(self.size - self._picked, 1), self.rng, tried)
            yield from self._offer(remaining, None, tried)
            recipe = self._pool.take(self._allowed(None), tried)
        if recipe is not None:
            risk = self._acquisition.risks(recipe[None]).item()
            self.picks[recipe_keys(recipe[None])[0]] = Pick(risk, self._is_exploring, fixed is not None)
        return recipe

    def update(self, recipe: Floats) -> None:
        self._picked += 1
        # The first recipes refine the best. Later ones must promise a gain that would show through the noise, or a
        # generation fills up with near copies; and those of the second half must explore as far as is asked.
        done = min(self._picked / self.size, 1)
        noticeable = self._noise_margin * done
        exploring = self._exploration * (2 * done - 1)
        self._acquisition.margin = max(noticeable, exploring)
        self._is_exploring = exploring > noticeable
        risks = self._acquisition.risks(recipe[None])
        self._acquisition.add(recipe[None], risks)
        self._risk_taken += risks[0]
        self._budget_risk()

    def _take_follow_up(self, fixed: FixedColumns | None, tried: set[bytes]) -> Floats | None:
        for experiment, recipe in self._follow_ups:
            key = recipe_keys(recipe[None])[0]
            if key not in tried and (not fixed or fixed.holds(recipe[None]).all()):
                self.picks[key] = Pick(follows_up=experiment)
                return recipe
        return None

    def _budget_risk(self) -> None:
        """Each pick may take a share of the risk that is left, so picks step back from an edge of failure.

        Recipes along an edge fail together. A ladder of risks finds the edge, and cannot lose the whole generation.
        """
        tuning = self.tuning
        left = max(tuning.failure_budget * self.size - self._risk_taken, 0)
        allowed = left * -math.expm1(-tuning.risk_decay / self.size)
        self._acquisition.allowed_risk = min(max(allowed, tuning.least_allowed_risk), tuning.most_allowed_risk)

    def _refresh_pool(self, tried: set[bytes]) -> Job[None]:
        """Seed the pool or, later, bring its best scores up to date; then search from it."""
        tuning = self.tuning
        steps = self.settings.steps
        interval = math.ceil(self.size / tuning.n_searches)
        if self._next_search:
            best = np.argsort(-self._pool.scores, kind="stable")[: tuning.n_random_starts + tuning.n_local_starts]
            self._pool.rescore(best[np.isfinite(self._pool.scores[best])])
        elif (everything := all_recipes(self.space)) is not None and len(everything) <= tuning.max_exhaustive:
            yield from self._offer(everything, None, tried)
            # No search can add to the pool; one short one is run for the live view.
            steps = math.ceil(steps / tuning.short_search_divisor)
            interval = self.size
        else:
            yield from self._offer(self._starting_points(), None, tried)
        self._next_search = self._picked + interval
        yield from self._search(None, tried, self.settings.population, steps)

    def _search_with_fixed_columns(self, fixed: FixedColumns, tried: set[bytes]) -> Job[None]:
        tuning = self.tuning
        count = tuning.n_fixed_column_starts
        best = self._pool.recipes[np.argsort(-self._pool.scores, kind="stable")[: count // 2]]
        yield from self._offer(fixed.candidates(self.space, self.rng, count, best), fixed, tried)
        population = self.settings.population // tuning.short_search_divisor
        yield from self._search(fixed, tried, population, math.ceil(self.settings.steps / tuning.short_search_divisor))

    def _offer_list(self, listed: CandidateList, tried: set[bytes]) -> Job[None]:
        """Score each recipe of a list once. Later picks see a few more, as the best crowd each other out."""
        recipes = listed.parents[:0] if listed is self._last_list else fresh(listed.parents, self._offered)
        self._last_list = listed
        self._offered.update(recipe_keys(recipes))
        if not self._allowed(listed).any() and not len(recipes):
            recipes = listed.parents
        elif len(listed.parents) > MOST_KEPT:
            recipes = np.vstack([recipes, listed.some(MOST_DRAWN, self.rng)])
        for rows in row_blocks(len(recipes), LIST_BLOCK):
            self._pool.score(recipes[rows])
            self._pool.merge(tried, listed.holds, are_legal=True)
            yield self._progress()

    def _starting_points(self) -> Recipes:
        space = self.space
        rng = self.rng
        tuning = self.tuning
        drawn = sample(space, tuning.n_random_starts, rng)
        centres = self.history.recipes[self._acquisition.best_rows(tuning.n_local_centres)]
        if not len(centres):
            return drawn
        centres = repair(space, centres, drawn[: len(centres)], rng)
        # Squaring favours the best of them.
        ranks = (rng.random(tuning.n_local_starts // len(tuning.local_mutations)) ** 2 * len(centres)).astype(int)
        mutants = [
            mutate(space, centres[ranks], rng, genes, reach=reach, decades=decades)
            for genes, reach, decades in tuning.local_mutations
        ]
        return fresh(np.vstack([drawn, *mutants]), set())

    def _offer(self, recipes: Recipes, fixed: FixedColumns | None, tried: set[bytes]) -> Job[None]:
        self._pool.score(recipes)
        yield self._progress()
        self._pool.merge(tried, fixed.holds if fixed else None)

    def _search(self, fixed: FixedColumns | None, tried: set[bytes], population: int, steps: int) -> Job[None]:
        pool = self._pool
        tuning = self.tuning
        space = self.space.freezing(fixed.columns) if fixed else self.space
        rows = np.flatnonzero(self._allowed(fixed))
        if not len(rows):
            return
        # The Gumbel top-k trick draws in proportion to EI, so that the search starts on several peaks.
        start = pool.recipes[rows[np.argsort(-pool.scores[rows] - self.rng.gumbel(size=len(rows)))[:population]]]
        self._searches += 1
        reporter = SearchReporter(pool.score, self._searches, self._picked, self.size)
        if self.settings.searcher != "sa":
            breeding = GeneticSettings(
                generations=steps, mutation_probability=tuning.mutation_probability, decades=tuning.mutation_decades
            )
            start = (yield from reporter.relay(evolve(space, reporter.score, start, self.rng, breeding))).recipes
        if self.settings.searcher != "ga":
            schedule = AnnealingSettings(
                iterations=steps,
                cooling=self.settings.cooling,
                temperature=tuning.annealing_temperature,
                rate=tuning.annealing_rate,
                decades=tuning.mutation_decades,
            )
            yield from reporter.relay(anneal(space, reporter.score, start, self.rng, schedule))
        pool.merge(tried, fixed.holds if fixed else None)

    def _allowed(self, fixed: FixedColumns | None) -> Flags:
        return np.isfinite(self._pool.scores) & (fixed.holds(self._pool.recipes) if fixed else True)

    def _progress(self) -> Progress:
        return Progress("Choosing the generation", self._picked, self.size)


def stalled_generations(history: History, utilities: Floats, threshold: float) -> int:
    """How many generations have followed the first that came within `threshold`, a share of the range, of the best."""
    if history.design.seeks_front or not len(history.ranking):
        return 0
    ranking = history.ranking
    utilities = utilities[ranking]
    near_best = utilities >= utilities[0] - threshold * np.ptp(utilities)
    as_feasible = history.meets_limits[ranking] == history.meets_limits[ranking[0]]
    first = history.generations[ranking[near_best & as_feasible]].min()
    return int(np.count_nonzero(np.unique(history.generations[ranking]) > first))
