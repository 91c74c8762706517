"""A real-coded genetic algorithm with one-to-one replacement: a child competes only with its own parent.

Each individual gets one child, by mutation or by crossover with the best individuals. The operators are in
`kernels/mutation.py` and `kernels/crossover.py`.
"""

from functools import lru_cache
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from scipy.special import stdtrit

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.search.kernels.crossover import breed_rows, confidence_anchors
from softcombi_gui.search.kernels.survival import describe, metropolis
from softcombi_gui.search.rows import as_rows, run_row_kernel
from softcombi_gui.search.steps import Population, Score, SearchStep, scored, snapshot


class BreedingSettings(BaseModel):
    """How each individual gets its child. A mutated individual is not crossed."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    mutation_probability: float = Field(default=0.4, ge=0, le=1)
    genes: int = Field(default=1, ge=1, description="Changes in one mutation")
    reach: float = Field(
        default=0.5, gt=0, le=1, description="1 for any new value; else a step of this share of the range"
    )
    decades: float = Field(
        default=0, ge=0, description="Each step's reach is drawn from this many powers of ten below `reach`"
    )
    selection: float = Field(default=0.5, ge=0, le=1, description="The chance that a mutation is a change of selection")
    crossover: Literal["confidence", "blend"] = "confidence"
    crossover_probability: float = Field(default=1, ge=0, le=1)
    parent_ratio: float = Field(
        default=0.1, gt=0, le=1, description="The share of best individuals that guide the crossover"
    )
    alpha: float = Field(default=0.5, gt=0, lt=1, description="The confidence interval leaves this much out")
    blend: float = Field(default=0.5, ge=0, description="The α of BLX-α: how far past its parents a child may fall")


class GeneticSettings(BreedingSettings):
    """The operators of `BreedingSettings`, and how many generations to run."""

    decades: float = Field(default=2, ge=0)
    generations: int = Field(default=100, ge=0)


def breed(
    space: Space, recipes: Recipes, fitness: Floats, score: Score, breeding: BreedingSettings, rng: np.random.Generator
) -> Recipes:
    """One legal child for each recipe. `recipes` is (individuals, factors), and `fitness` is (individuals,).

    `score` is called only on the three anchors of confidence-interval crossover, which need not be legal.
    """
    recipes = as_rows(space, recipes)
    fitness = np.fmax(fitness, -np.inf, dtype=float)
    elite_count = min(max(round(breeding.parent_ratio * len(recipes)), 2), len(recipes))
    guides = recipes[np.argpartition(fitness, -elite_count)[-elite_count:]]
    anchor_fitness = np.empty(0)
    if breeding.crossover == "confidence":
        guides = confidence_anchors(space.factors, guides, _t_quantiles(elite_count, breeding.alpha))
        anchor_fitness = scored(score, guides)
    rates = (float(breeding.mutation_probability), float(breeding.crossover_probability), float(breeding.blend))
    mutation_settings = (breeding.genes, float(breeding.reach), float(breeding.decades), float(breeding.selection))
    children = np.empty_like(recipes)
    arguments = (space.factors, recipes, fitness, guides, anchor_fitness, rates, mutation_settings, children)
    run_row_kernel(breed_rows, space, rng, len(recipes), *arguments)
    return children


def evolve(
    space: Space, score: Score, start: Recipes, rng: np.random.Generator, settings: GeneticSettings | None = None
) -> Job[Population]:
    """Maximise `score` from the legal recipes of `start`. Returns the final population.

    Since a child replaces only its own parent, the population can stay on several optima at once.
    """
    settings = settings or GeneticSettings()
    recipes = as_rows(space, start).copy()
    scores = scored(score, recipes)
    evaluations = len(recipes)
    rng_state = np.zeros(1, np.uint64)
    for generation in range(1, settings.generations + 1):
        children = breed(space, recipes, scores, score, settings, rng)
        metropolis(rng_state, 0, 0.0, recipes, scores, children, scored(score, children))  # greedy
        evaluations += len(recipes)
        figures = describe(space.factors, recipes, scores)
        step = SearchStep("GA", generation, evaluations, *figures, population=snapshot(recipes), scores=scores.copy())
        yield Progress("Breeding", generation, settings.generations, step)
    return Population(recipes, scores, evaluations)


@lru_cache(maxsize=16)
def _t_quantiles(most: int, alpha: float) -> Floats:
    """Student's t for a two-sided interval at level `alpha`, indexed by the number of values from 0 to `most`."""
    return np.asarray(stdtrit(np.maximum(np.arange(most + 1) - 1, 1), 1 - alpha / 2))
