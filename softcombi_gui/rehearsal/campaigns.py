"""Many whole campaigns, played side by side on joblib."""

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


def playing_campaigns(lab: Lab, contest: RehearsalSettings, spec: ModelSpec) -> Job[Standings]:
    """All campaigns move a generation at a time, and each progress has the standings so far.

    Workers only propose, from plain data. The lab stays here, so it can be any function.
    """
    yardstick = Yardstick(lab)
    budget = contest.experiments or GENERATIONS * max(contest.sizes)
    yield Progress("Surveying the lab")
    if not len(yardstick.survey.ranking):
        raise SoftCombiError("No recipe gets a usable result from this lab.", "Check the objective's formula.")
    searched = yield from _best_known(yardstick, contest.seed)
    seeds = np.random.default_rng(contest.seed).integers(2**31, size=contest.campaigns).tolist()
    empty = History.of(lab.design)
    space = compile_design(lab.design)
    plays = {
        Plan(strategy, size): [
            Simulation(empty, Request(size=size, strategy=strategy), lab.measure, budget, seed, spec) for seed in seeds
        ]
        for strategy in contest.strategies
        for size in sorted(contest.sizes)
    }
    blind = [yardstick.best_so_far(untried(space, budget, np.random.default_rng(seed), set())) for seed in seeds]
    everyone = [simulation for simulations in plays.values() for simulation in simulations]

    def standings() -> Standings:
        runs = {plan: [yardstick.best_so_far(each.history.recipes) for each in them] for plan, them in plays.items()}
        runs[Plan("random", max(contest.sizes))] = blind
        return Standings(runs, yardstick.quantity, yardstick.sign, yardstick.typical, searched, lab.remarks)

    so_far = None
    workers = min(effective_n_jobs(contest.jobs or -1), len(everyone))
    while playing := [simulation for simulation in everyone if simulation.left > 0]:
        # Those that are behind go first, so that the curves grow together.
        reach = max(contest.sizes) + min(len(simulation.history) for simulation in playing)
        playing = [each for each in playing if len(each.history) + each.request.size <= reach]
        with _quietly_dropped(_proposals(playing, workers)) as proposals:
            for simulation, proposal in zip(playing, proposals, strict=True):
                simulation.run(proposal)
                done = sum(len(each.history) for each in everyone)
                total = sum(each.experiments for each in everyone)
                yield Progress("Playing campaigns", done, total, so_far)
        so_far = standings()
    return standings()


def _best_known(yardstick: Yardstick, seed: int) -> Job[float]:
    recipes = yardstick.survey.recipes
    lab = yardstick.lab
    if lab.known is None:
        search = optimising(lab.design, lab.truth, arrays=True, seed=seed, start=recipes[yardstick.survey.ranking])
        recipes = (yield from map_progress(search, lambda _: Progress("Surveying the lab"))).found.recipes
    return float(yardstick.best_so_far(recipes)[-1])


def _proposals(simulations: Sequence[Simulation], workers: int) -> Any:
    # A stand-alone build has no interpreter for worker processes to start.
    prefer = "threads" if getattr(sys, "frozen", False) else None
    # Memory-mapped arrays are read-only, and numba would compile everything again for them.
    parallel = Parallel(workers, prefer=prefer, return_as="generator", batch_size=1, max_nbytes=None)
    return parallel(delayed(_propose)(*simulation.question) for simulation in simulations)


def _propose(*question: Any) -> Proposal:
    return drain(propose_generation(*question))


@contextmanager
def _quietly_dropped(results: Any) -> Iterator[Any]:
    """joblib warns when its results are not all used, which is just what cancelling does."""
    try:
        yield results
    finally:
        with warnings.catch_warnings(action="ignore"):
            results.close()
