"""Plays many simulated campaigns side by side, with their proposals made in parallel by joblib.

Every plan (a strategy and a generation size) gets the same budget and the same seeds. Random search is the baseline.
"""

import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from softcombi_gui.campaign.optimise import optimising
from softcombi_gui.computed.simulation import Simulation
from softcombi_gui.design.space import compile_design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job, Progress, drain, map_progress
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.rehearsal.labs import Lab
from softcombi_gui.rehearsal.settings import GENERATIONS, RehearsalSettings
from softcombi_gui.rehearsal.standings import Plan, Standings
from softcombi_gui.rehearsal.yardstick import Yardstick
from softcombi_gui.search.moves import untried
from softcombi_gui.strategies.generation import propose_generation
from softcombi_gui.strategies.request import Proposal, Request
from softcombi_gui.streams import ensure_streams


def playing_campaigns(lab: Lab, settings: RehearsalSettings, spec: ModelSpec) -> Job[Standings]:
    """Advance all the campaigns a generation at a time. Each progress carries the results so far.

    Workers only propose, from plain data. The lab stays in this process, so it can be any function.
    """
    yardstick = Yardstick(lab)
    budget = settings.experiments or GENERATIONS * max(settings.sizes)
    yield Progress("Surveying the lab")
    if not len(yardstick.survey.ranking):
        raise SoftCombiError("No recipe gets a usable result from this lab.", "Check the objective's formula.")
    best_known = yield from _best_known(yardstick, settings.seed)
    seeds = np.random.default_rng(settings.seed).integers(2**31, size=settings.campaigns).tolist()
    empty = History.of(lab.design)
    space = compile_design(lab.design)
    simulations_by_plan = {
        Plan(strategy, size): [
            Simulation(empty, Request(size=size, strategy=strategy), lab.measure, budget, seed, spec) for seed in seeds
        ]
        for strategy in settings.strategies
        for size in sorted(settings.sizes)
    }
    random_runs = [yardstick.best_so_far(untried(space, budget, np.random.default_rng(seed), set())) for seed in seeds]
    all_simulations = [simulation for simulations in simulations_by_plan.values() for simulation in simulations]

    def standings() -> Standings:
        runs = {
            plan: [yardstick.best_so_far(simulation.history.recipes) for simulation in simulations]
            for plan, simulations in simulations_by_plan.items()
        }
        runs[Plan("random", max(settings.sizes))] = random_runs
        return Standings(runs, yardstick.quantity, yardstick.sign, yardstick.typical, best_known, lab.remarks)

    interim = None
    workers = min(effective_n_jobs(settings.jobs or -1), len(all_simulations))
    while unfinished := [simulation for simulation in all_simulations if simulation.left > 0]:
        # Those that are behind go first, so that the curves grow together.
        horizon = max(settings.sizes) + min(len(simulation.history) for simulation in unfinished)
        unfinished = [each for each in unfinished if len(each.history) + each.request.size <= horizon]
        with _closing_quietly(_proposals(unfinished, workers)) as proposals:
            for simulation, proposal in zip(unfinished, proposals, strict=True):
                simulation.run(proposal)
                done = sum(len(each.history) for each in all_simulations)
                total = sum(each.experiments for each in all_simulations)
                yield Progress("Playing campaigns", done, total, interim)
        interim = standings()
    return standings()


def _best_known(yardstick: Yardstick, seed: int) -> Job[float]:
    """The best value of the lab: the best of a table, or else what a direct search of its noise-free function finds."""
    recipes = yardstick.survey.recipes
    lab = yardstick.lab
    if lab.known is None:
        search = optimising(lab.design, lab.truth, arrays=True, seed=seed, start=recipes[yardstick.survey.ranking])
        recipes = (yield from map_progress(search, lambda _: Progress("Surveying the lab"))).found.recipes
    return float(yardstick.best_so_far(recipes)[-1])


def _proposals(simulations: Sequence[Simulation], workers: int) -> Any:
    """The next proposal of each simulation, in order, as a generator."""
    # A stand-alone build has no interpreter for worker processes to start.
    prefer = "threads" if getattr(sys, "frozen", False) else None
    ensure_streams()  # joblib uses them, here and in each worker
    # Memory-mapped arrays are read-only, and numba would compile everything again for them.
    parallel = Parallel(
        workers, prefer=prefer, return_as="generator", batch_size=1, max_nbytes=None, initializer=ensure_streams
    )
    return parallel(delayed(_propose)(*simulation.proposal_arguments) for simulation in simulations)


def _propose(*arguments: Any) -> Proposal:
    return drain(propose_generation(*arguments))


@contextmanager
def _closing_quietly(results: Any) -> Iterator[Any]:
    """Close joblib's generator without its warning about unused results, which any cancellation leaves."""
    try:
        yield results
    finally:
        with warnings.catch_warnings(action="ignore"):
            results.close()
