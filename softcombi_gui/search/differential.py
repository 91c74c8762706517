"""Differential evolution (Storn and Price, 1997), adapted after L-SHADE (Tanabe and Fukunaga, 2014).

The scheme is DE/current-to-pbest/1/bin, where pbest is one of the best eighth, or DE/rand/1/bin. F and CR adapt from a
success history, and the population shrinks linearly. Unlike L-SHADE there is no archive, CR is drawn uniformly about
its remembered value, each trial is repaired to a legal recipe, and some trials come from `moves.mutate`.
"""

from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from softcombi_gui.arrays import Recipes
from softcombi_gui.design.layout import UNBOUNDED
from softcombi_gui.design.space import Space
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.search.differential_kernels import DRAWS, make_trials, select_survivors
from softcombi_gui.search.kernels.survival import describe
from softcombi_gui.search.moves import mutate, repair
from softcombi_gui.search.rows import as_rows
from softcombi_gui.search.steps import Population, Score, SearchStep, scored

MEMORY_SLOTS = 6  # H in SHADE: the length of the success history of F and CR
MOST_REPORTS = 200
MUTATION_PERIOD = 8  # one trial in this many is a mutation, where a design has selections


class DifferentialEvolutionSettings(BaseModel):
    """The budget, the mutation scheme, and F and CR where they are not to adapt."""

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
    """Maximise `score` from the legal recipes of `start`, at least four. Returns the final population."""
    settings = settings or DifferentialEvolutionSettings()
    recipes = as_rows(space, start).copy()
    scores = scored(score, recipes)
    evaluations = len(recipes)
    scheme = (
        settings.scheme != "rand",
        settings.weight or np.nan,
        np.nan if settings.crossover is None else settings.crossover,
    )
    memory = np.full((MEMORY_SLOTS, 2), 0.5)
    parameters = np.empty((len(recipes), 2))
    has_selections = bool(space.is_choice.any() or space.layout.members["selectable"].any())
    is_box = _is_box(space)
    generation = 0
    reported = 0
    while len(recipes) >= 4 and evaluations + len(recipes) <= settings.evaluations:
        generation += 1
        draws = rng.random((len(recipes), DRAWS + space.width))
        trials, to_mutate = make_trials(space.factors, recipes, scores, scheme, memory, draws, parameters)
        if not is_box:
            trials = repair(space, trials, recipes, rng)
        # Difference vectors cannot separate clones, nor bring back an option or a member that all have lost.
        if has_selections:
            to_mutate = np.union1d(to_mutate, np.arange(generation % MUTATION_PERIOD, len(recipes), MUTATION_PERIOD))
        if len(to_mutate):
            trials[to_mutate] = mutate(space, recipes[to_mutate], rng, reach=0.5, decades=3)
            parameters[to_mutate] = np.nan
        evaluations += len(recipes)
        spent = evaluations / settings.evaluations
        size = round(len(start) + spent * (settings.survivors - len(start)))
        slot = memory[generation % MEMORY_SLOTS]
        recipes, scores = select_survivors(recipes, scores, trials, scored(score, trials), parameters, slot, size)
        if spent * MOST_REPORTS >= reported or evaluations + len(recipes) > settings.evaluations:
            reported += 1
            step = SearchStep(
                "DE", generation, evaluations, *describe(space.factors, recipes, scores), scores=scores.copy()
            )
            yield Progress("Evolving by differences", evaluations, settings.evaluations, step)
    return Population(recipes, scores, evaluations)


def _is_box(space: Space) -> bool:
    """Whether there are only box constraints, so that any value on each factor's grid is legal without repair."""
    members = space.layout.members
    groups = members[members["column"] < 0]
    bounded = (groups["low"] > -UNBOUNDED) | (groups["high"] < UNBOUNDED)
    coupled = bounded.any() or members["selectable"].any() or members["frozen"].any() or len(space.layout.rules)
    return not coupled and bool(space.factors["step"].all())
