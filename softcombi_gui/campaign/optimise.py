"""Optimising a design against a function of the user's own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.computed.scoring import Computed, Scorer, quantity_of
from softcombi_gui.design.files import sound_design
from softcombi_gui.design.space import Space, compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.frames import frame_recipes, recipe_frame
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.jobs import Job, Progress, drain, map_progress
from softcombi_gui.search.annealing import AnnealingSettings, anneal
from softcombi_gui.search.differential import DifferentialEvolutionSettings, differential_evolution
from softcombi_gui.search.genetic import GeneticSettings, evolve
from softcombi_gui.search.moves import repair, sample
from softcombi_gui.search.steps import Population, Score, SearchStep
from softcombi_gui.settings import validated
from softcombi_gui.strategies.registry import STRATEGIES
from softcombi_gui.strategies.request import request_for

SEARCHERS = ("de", "ga", "sa")
if TYPE_CHECKING:
    Method = str
else:
    Method = Literal[(*SEARCHERS, *STRATEGIES)]
ANCHORS = 3  # that the GA's crossover has scored in each generation
SWEEPS = 10  # searches that share the budget, each towards its own part of a Pareto front


class _Budget(BaseModel):
    model_config = ConfigDict(frozen=True)

    method: Method
    evaluations: int | None = Field(ge=4)
    size: int | None = Field(ge=1, le=100_000)
    seed: int = Field(ge=0)


@dataclass(frozen=True, eq=False)
class Optimum:
    """The best recipe found or, for several objectives with no weights, the Pareto front."""

    found: History
    evaluations: int

    @property
    def table(self) -> pd.DataFrame:
        """A row for each, with its factors, responses and objectives."""
        return recipe_frame(self.found.design, self.found.recipes).assign(**self.found.outcomes)

    @property
    def recipe(self) -> dict[str, Any]:
        """The best recipe by name; of a front, the best compromise."""
        return dict(recipe_frame(self.found.design, self.found.recipes[:1]).to_dict("records")[0])

    @property
    def array(self) -> Floats:
        return np.asarray(self.found.recipes[0])

    @property
    def value(self) -> float:
        """Its first objective, in that objective's units."""
        return float(self.found.outcomes[self.found.design.objective_names[0]][0])

    @property
    def meets_limits(self) -> bool:
        return bool(self.found.meets_limits[0])


def optimise(
    design: Design | str | PathLike[str],
    function: Callable[[Any], Any],
    method: Method = "de",
    *,
    evaluations: int | None = None,
    size: int | None = None,
    seed: int = 0,
    start: pd.DataFrame | Recipes | None = None,
    arrays: bool = False,
    watch: Callable[[Progress], object] | None = None,
    **settings: Any,
) -> Optimum:
    """Find the best legal recipe of a design, where `function` computes the responses of a table of recipes.

    "de", "ga" and "sa" search a quick function directly; "guided" and "classic" model a costly one. The function sees
    only legal recipes: `evaluations` at most, `size` at a time, and with `arrays` as a matrix. `start` holds recipes to
    begin with, and `watch` is told the progress. `settings` are the method's own: the fields of
    `DifferentialEvolutionSettings`, `GeneticSettings`, `AnnealingSettings`, `GuidedSettings` or `ClassicSettings`.
    """
    job = optimising(
        design, function, method, evaluations=evaluations, size=size, seed=seed, start=start, arrays=arrays, **settings
    )
    return drain(job, watch)


def optimising(
    design: Design | str | PathLike[str],
    function: Callable[[Any], Any],
    method: Method = "de",
    *,
    evaluations: int | None = None,
    size: int | None = None,
    seed: int = 0,
    start: pd.DataFrame | Recipes | None = None,
    arrays: bool = False,
    **settings: Any,
) -> Job[Optimum]:
    """`optimise` as a job."""
    asked = {"method": method, "evaluations": evaluations, "size": size, "seed": seed}
    budget = validated(_Budget, asked, "An optimisation")
    design = sound_design(design)
    design.require_objective("An optimisation")
    computed = Computed(design, function, arrays)
    space = compile_design(design)
    rng = np.random.default_rng(budget.seed)
    known = _legal_start(space, start, rng)
    if method in STRATEGIES:
        history = yield from _modelling(computed, known, budget, settings)
        return _optimum(history, len(history))
    scorer = Scorer(computed)
    sweeps = SWEEPS if design.seeks_front else 1
    share = (budget.evaluations or 20_000) // sweeps
    count = budget.size or min(max(min(10 * space.width, share // 80), 16), share)
    if not 4 <= count <= share:
        cause = f"A population of {count} does not fit a search of {share} evaluations."
        raise SoftCombiError(cause, "Give a size of at least 4, and more evaluations than that.")
    for sweep in range(sweeps):
        if design.seeks_front:
            scorer.direction = _direction(len(design.objectives), sweep, rng)
        first = np.vstack([known[:count], sample(space, max(count - len(known), 0), rng)])
        search = _search(method, space, scorer, first, share, rng, settings)
        yield from map_progress(search, _in_own_units(scorer, share * sweeps))
    return _optimum(scorer.kept(), scorer.evaluations)


def _search(
    method: str,
    space: Space,
    score: Score,
    first: Recipes,
    evaluations: int,
    rng: np.random.Generator,
    settings: Mapping[str, Any],
) -> Job[Population]:
    if method == "de":
        chosen = validated(
            DifferentialEvolutionSettings, {**settings, "evaluations": evaluations}, "Differential evolution"
        )
        return differential_evolution(space, score, first, rng, chosen)
    # Moves reach down to about one step of the finest factor.
    steps = (space.factors["high"] - space.factors["low"]) / np.maximum(space.factors["step"], 1)
    own = {"decades": float(np.log10(np.clip(steps.max(), 100, 1e5))), **settings}
    if method == "sa":
        own = {"iterations": evaluations // len(first) - 1, **own, "evaluations": evaluations}
        annealing = validated(AnnealingSettings, own, "Annealing")
        if annealing.target is not None:  # given in the objective's units
            annealing = annealing.model_copy(update={"target": quantity_of(space.design)[1] * annealing.target})
        return anneal(space, score, first, rng, annealing)

    def legally(recipes: Recipes) -> Floats:
        return score(repair(space, recipes, first[:1], rng) if len(recipes) == ANCHORS else recipes)

    most = (evaluations - len(first)) // (len(first) + ANCHORS)
    breeding = validated(GeneticSettings, {"generations": most, **own}, "The genetic algorithm")
    breeding = breeding.model_copy(update={"generations": min(breeding.generations, most)})
    return evolve(space, legally, first, rng, breeding)


def _modelling(computed: Computed, known: Recipes, budget: _Budget, settings: Mapping[str, Any]) -> Job[History]:
    from softcombi_gui.computed.simulation import Simulation

    total = budget.evaluations or 60
    size = budget.size or 6
    request = request_for(size, strategy=budget.method, **settings)
    known = known[:total]
    history = History.of(computed.design, known, computed(known) if len(known) else None)
    simulation = Simulation(history, request, lambda recipes, _: computed(recipes), total, budget.seed)
    return (yield from simulation.playing())


def _legal_start(space: Space, start: pd.DataFrame | Recipes | None, rng: np.random.Generator) -> Recipes:
    if start is None:
        return np.empty((0, space.width))
    if isinstance(start, pd.DataFrame):
        if missing := [name for name in space.design.columns if name not in start]:
            raise SoftCombiError(f"The start has no column '{missing[0]}'.", "Give a column for each factor.")
        start = frame_recipes(space.design, start)
    wishes = np.atleast_2d(start)
    return repair(space, wishes, sample(space, len(wishes), rng), rng)


def _direction(objectives: int, sweep: int, rng: np.random.Generator) -> Floats:
    """Each end of the front first, then places between."""
    if sweep < objectives:
        return np.eye(objectives)[sweep]
    between = (sweep - 1) / (SWEEPS - 1)
    return np.array([between, 1 - between]) if objectives == 2 else rng.dirichlet(np.full(objectives, 2))


def _in_own_units(scorer: Scorer, total: int) -> Callable[[Progress], Progress]:
    quantity, sign = quantity_of(scorer.design)

    def tell(progress: Progress) -> Progress:
        step = progress.detail
        assert isinstance(step, SearchStep)
        scores = None if step.scores is None else sign * step.scores
        shown = replace(step, best=sign * step.best, mean=sign * step.mean, scores=scores, quantity=quantity)
        return Progress(progress.stage, scorer.evaluations, total, shown)

    return tell


def _optimum(history: History, evaluations: int) -> Optimum:
    rows = history.leaders
    if not len(rows):
        cause = f"The function gave no usable result for any of {evaluations:,} recipes."
        raise SoftCombiError(cause, "Check why it returns NaN or infinity.")
    if history.design.seeks_front and history.meets_limits[rows[0]]:
        rows = np.array(list(dict(zip(recipe_keys(history.recipes[rows]), rows, strict=True)).values()))
    else:
        rows = rows[:1]
    return Optimum(history.rows(rows), evaluations)
