"""Simulated annealing on a population of chains, with the design's own legal moves."""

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
from softcombi_gui.search.steps import Population, Score, SearchStep, scored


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

    def cooled(self, step: int) -> float:
        """The share of the first temperature that is left at a step, counted from 1."""
        if self.cooling == "exponential":
            return self.rate ** (step - 1)
        return 1 / step if self.cooling == "proportional" else 1 / math.log2(step + 1)


def anneal(
    space: Space, score: Score, start: Recipes, rng: np.random.Generator, settings: AnnealingSettings | None = None
) -> Job[Population]:
    """Run a chain from each legal recipe of `start`. Returns the best that each chain has seen."""
    settings = settings or AnnealingSettings()
    began = time.monotonic()
    recipes = as_rows(space, start).copy()
    scores = scored(score, recipes)
    dice = np.zeros(1, np.uint64)
    kept = recipes.copy()
    kept_scores = scores.copy()
    evaluations = len(recipes)
    record, _, spread, _ = describe(space.factors, recipes, scores)
    heat = settings.temperature or (spread if spread > 0 else 1.0)
    records = [record]
    for step in range(1, settings.iterations + 1):
        if _finished(settings, records, evaluations + len(recipes), time.monotonic() - began):
            break
        age = (step - 1) % (settings.reanneal or step) + 1
        if age == 1 and step > 1:
            # Each reheating is gentler, and the worse half of the chains starts again from the better half's best.
            order = np.argsort(-kept_scores, kind="stable")
            rows = np.arange(len(order))
            rows[order[len(order) - len(order) // 2 :]] = order[: len(order) // 2]
            recipes = kept[rows]
            scores = kept_scores[rows]
            heat = heat / 2
        temperature = heat * settings.cooled(age)
        moved = mutate(space, recipes, rng, reach=settings.reach, decades=settings.decades, selection=0.3)
        accepted = metropolis(dice, new_seed(rng), temperature, recipes, scores, moved, scored(score, moved))
        metropolis(dice, 0, 0.0, kept, kept_scores, recipes, scores)
        evaluations += len(recipes)
        best, mean, spread, diversity = describe(space.factors, recipes, scores)
        records.append(max(records[-1], best))
        seen = SearchStep(
            "SA", step, evaluations, records[-1], mean, spread, diversity, temperature, accepted / len(moved)
        )
        yield Progress("Annealing", step, settings.iterations, seen)
    return Population(kept, kept_scores, evaluations)


def _finished(settings: AnnealingSettings, records: list[float], evaluations_after: int, seconds: float) -> bool:
    return (
        evaluations_after > (settings.evaluations or math.inf)
        or seconds > (settings.seconds or math.inf)
        or (settings.target is not None and records[-1] >= settings.target)
        or (len(records) > settings.patience and records[-1] - records[-1 - settings.patience] < settings.tolerance)
    )
