"""Differential evolution with the design's own legal moves."""

from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from softcombi_gui.arrays import Recipes
from softcombi_gui.design.layout import UNBOUNDED
from softcombi_gui.design.space import Space
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.search.differential_kernels import DRAWS, survive, trials
from softcombi_gui.search.kernels.survival import describe
from softcombi_gui.search.moves import mutate, repair
from softcombi_gui.search.rows import as_rows
from softcombi_gui.search.steps import Population, Score, SearchStep, scored

MEMORIES = 6  # of weights and crossover rates that worked
MOST_REPORTS = 200
MUTATED = 8  # one trial in this many is a mutation, where a design has selections


class DifferentialEvolutionSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    evaluations: int = Field(10_000, ge=1)
    scheme: Literal["current-to-best", "rand"] = Field(
        "current-to-best", description="A trial starts between its parent and one of the best, or at any member"
    )
    weight: float | None = Field(None, gt=0, le=2, description="F, the share of a difference; by default it adapts")
    crossover: float | None = Field(None, ge=0, le=1, description="CR, a gene's chance to change; by default it adapts")
    survivors: int = Field(16, ge=4, description="The population shrinks to this as the evaluations run out")


def differential_evolution(
    space: Space,
    score: Score,
    start: Recipes,
    rng: np.random.Generator,
    settings: DifferentialEvolutionSettings | None = None,
) -> Job[Population]:
    """Evolve the legal recipes of `start`, at least four, by one scaled difference and binomial crossover."""
    settings = settings or DifferentialEvolutionSettings()
    recipes = as_rows(space, start).copy()
    scores = scored(score, recipes)
    evaluations = len(recipes)
    scheme = (
        settings.scheme != "rand",
        settings.weight or np.nan,
        np.nan if settings.crossover is None else settings.crossover,
    )
    memory = np.full((MEMORIES, 2), 0.5)
    used = np.empty((len(recipes), 2))
    selects = bool(space.is_choice.any() or space.layout.members["selectable"].any())
    is_box = _is_box(space)
    generation = reported = 0
    while len(recipes) >= 4 and evaluations + len(recipes) <= settings.evaluations:
        generation += 1
        draws = rng.random((len(recipes), DRAWS + space.width))
        rivals, idle = trials(space.factors, recipes, scores, scheme, memory, draws, used)
        if not is_box:
            rivals = repair(space, rivals, recipes, rng)
        # Differences cannot move clones apart, nor bring back an option or a member that all have lost.
        if selects:
            idle = np.union1d(idle, np.arange(generation % MUTATED, len(recipes), MUTATED))
        if len(idle):
            rivals[idle] = mutate(space, recipes[idle], rng, reach=0.5, decades=3)
            used[idle] = np.nan
        evaluations += len(recipes)
        spent = evaluations / settings.evaluations
        size = round(len(start) + spent * (settings.survivors - len(start)))
        recipes, scores = survive(
            recipes, scores, rivals, scored(score, rivals), used, memory[generation % MEMORIES], size
        )
        if spent * MOST_REPORTS >= reported or evaluations + len(recipes) > settings.evaluations:
            reported += 1
            step = SearchStep("DE", generation, evaluations, *describe(space.factors, recipes, scores))
            yield Progress("Evolving by differences", evaluations, settings.evaluations, step)
    return Population(recipes, scores, evaluations)


def _is_box(space: Space) -> bool:
    """Whether nothing ties one factor to another, so that any value on each factor's steps is legal."""
    members = space.layout.members
    groups = members[members["column"] < 0]
    bounded = (groups["low"] > -UNBOUNDED) | (groups["high"] < UNBOUNDED)
    tied = bounded.any() or members["selectable"].any() or members["frozen"].any() or len(space.layout.rules)
    return not tied and bool(space.factors["step"].all())
