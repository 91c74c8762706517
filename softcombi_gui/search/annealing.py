"""Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) on a population of chains, with reannealing.

A neighbour comes from `moves.mutate`, so it is always legal, and is accepted by the Metropolis criterion.
"""

import math
import time
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from softcombi_gui.arrays import Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.search.kernels.survival import describe, metropolis
from softcombi_gui.search.moves import mutate
from softcombi_gui.search.rows import as_rows, new_seed
from softcombi_gui.search.steps import Population, Score, SearchStep, scored, snapshot


class AnnealingSettings(BaseModel):
    """The schedule, and when to stop: at whichever limit comes first."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    cooling: Literal["exponential", "proportional", "logarithmic"] = "exponential"
    rate: float = Field(
        default=0.95, gt=0, lt=1, description="What exponential cooling keeps of the temperature at each step"
    )
    temperature: float | None = Field(
        default=None, gt=0, description="At the start; by default the spread of the first scores"
    )
    reanneal: int | None = Field(default=100, ge=1, description="Steps after which the chains are heated again")
    reach: float = Field(default=0.5, gt=0, lt=1, description="The longest usual move, as a share of a factor's range")
    decades: float = Field(default=2.5, ge=0, description="Moves are drawn from this many powers of ten below `reach`")
    iterations: int = Field(default=300, ge=0)
    evaluations: int | None = Field(default=None, ge=1)
    seconds: float | None = Field(default=None, gt=0)
    target: float | None = Field(default=None, description="A score that is good enough")
    tolerance: float = Field(
        default=0, ge=0, description="Stop when the best score gains less than this in `patience` steps"
    )
    patience: int = Field(default=100, ge=1)

    def cooling_factor(self, step: int) -> float:
        """The share of the initial temperature that is left at a step, counted from 1."""
        if self.cooling == "exponential":
            return self.rate ** (step - 1)
        return 1 / step if self.cooling == "proportional" else 1 / math.log2(step + 1)


def anneal(
    space: Space, score: Score, start: Recipes, rng: np.random.Generator, settings: AnnealingSettings | None = None
) -> Job[Population]:
    """Maximise `score` with a chain from each legal recipe of `start`. Returns the best that each chain has seen."""
    settings = settings or AnnealingSettings()
    started = time.perf_counter()
    recipes = as_rows(space, start).copy()
    scores = scored(score, recipes)
    rng_state = np.zeros(1, np.uint64)
    best_recipes = recipes.copy()
    best_scores = scores.copy()
    evaluations = len(recipes)
    best, _, spread, _ = describe(space.factors, recipes, scores)
    initial_temperature = settings.temperature or (spread if spread > 0 else 1.0)
    best_so_far = [best]
    for step in range(1, settings.iterations + 1):
        if _finished(settings, best_so_far, evaluations + len(recipes), time.perf_counter() - started):
            break
        cooling_step = (step - 1) % (settings.reanneal or step) + 1
        if cooling_step == 1 and step > 1:
            # Reanneal: each chain restarts from its best, and the worse half from the bests of the better half.
            order = np.argsort(-best_scores, kind="stable")
            rows = np.arange(len(order))
            half = len(order) // 2
            rows[order[len(order) - half :]] = order[:half]
            recipes = best_recipes[rows]
            scores = best_scores[rows]
            initial_temperature /= 2
        temperature = initial_temperature * settings.cooling_factor(cooling_step)
        neighbours = mutate(space, recipes, rng, reach=settings.reach, decades=settings.decades, selection=0.3)
        seed = new_seed(rng)
        accepted = metropolis(rng_state, seed, temperature, recipes, scores, neighbours, scored(score, neighbours))
        metropolis(rng_state, 0, 0.0, best_recipes, best_scores, recipes, scores)  # greedy, at temperature 0
        evaluations += len(recipes)
        best, mean, spread, diversity = describe(space.factors, recipes, scores)
        best_so_far.append(max(best_so_far[-1], best))
        acceptance = accepted / len(neighbours)
        figures = best_so_far[-1], mean, spread, diversity, temperature, acceptance
        report = SearchStep("SA", step, evaluations, *figures, population=snapshot(recipes), scores=scores.copy())
        yield Progress("Annealing", step, settings.iterations, report)
    return Population(best_recipes, best_scores, evaluations)


def _finished(settings: AnnealingSettings, best_so_far: list[float], evaluations_after: int, seconds: float) -> bool:
    if evaluations_after > (settings.evaluations or math.inf) or seconds > (settings.seconds or math.inf):
        return True
    if settings.target is not None and best_so_far[-1] >= settings.target:
        return True
    if len(best_so_far) <= settings.patience:
        return False
    return best_so_far[-1] - best_so_far[-1 - settings.patience] < settings.tolerance
