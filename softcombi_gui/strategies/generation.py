"""Proposing a generation: set up its layout, run the strategy that was asked for, and put the recipes in run order."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from softcombi_gui.cores import single_threaded_blas
from softcombi_gui.design.cost import within_budget
from softcombi_gui.design.space import compile_design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History, Prediction, recipe_keys
from softcombi_gui.jobs import Job
from softcombi_gui.models.preparation import prepare
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import can_learn, fit_surrogate
from softcombi_gui.search.traces import without_traces
from softcombi_gui.settings import validated
from softcombi_gui.strategies.batch import BatchBuilder
from softcombi_gui.strategies.confirming import confirming_proposal
from softcombi_gui.strategies.request import Proposal, Request
from softcombi_gui.strategies.series import count_places, held_series, in_series
from softcombi_gui.strategies.steering.holds import narrowed, read_holds
from softcombi_gui.strategies.steering.picks import UserPicks
from softcombi_gui.strategies.strategy import StrategyContext, strategy_named
from softcombi_gui.tuning import TUNING, Tuning
from softcombi_gui.wording import counted, listed


def propose_generation(
    history: History,
    request: Request,
    spec: ModelSpec,
    seed: int,
    memory: Mapping[str, Any],
    tuning: Tuning = TUNING,
    model_seed: int = 0,
    picks: UserPicks | None = None,
) -> Job[Proposal]:
    """The same arguments give the same proposal. `memory` is what the strategy's last proposal left."""
    strategy = strategy_named(request.strategy)
    settings = validated(strategy.settings, request.settings, f"The {request.strategy} strategy", Request.model_fields)
    if request.repeat_best or (request.near or "").strip().lower() == "best":
        history.design.require_objective("Finding the best recipe")
    if request.near_count and not request.near:
        raise SoftCombiError("Some recipes are to be near an experiment, and none is named.", "Give its id, or 'best'.")
    picks = picks or UserPicks()
    rng = np.random.default_rng(seed)
    holds = read_holds(history.design, request.hold)
    # Listed recipes may be between the steps, so they are sifted by the holds where they are read.
    design = narrowed(history.design, holds) if picks.candidates is None else history.design
    space = without_traces(compile_design(within_budget(design)))
    series = held_series(history.design, holds)
    by_place = request.model_copy(update={"size": count_places(history.design, series, request.size)})
    batch = BatchBuilder(space, history, by_place, rng, picks, series)
    with single_threaded_blas():
        proposal = yield from strategy.propose(
            StrategyContext(space, history, batch, spec, model_seed, rng, memory, tuning), settings
        )
    if not len(proposal.recipes) and batch.is_free and len(history.ranking) and not (history.last_generation or holds):
        proposal = confirming_proposal(space, history, request.size)
    wild = prepare(history, tuning).remarks
    count = len(proposal.recipes)
    order = batch.run_order(count)
    predictions = {name: Prediction(*(part[order] for part in made)) for name, made in proposal.predictions.items()}
    reasons = zip(recipe_keys(proposal.recipes), proposal.reasons or [""] * count, strict=True)
    stated = [batch.reasons.get(key, reason) for key, reason in reasons]
    proposal = replace(
        proposal,
        recipes=proposal.recipes[order],
        predictions=predictions,
        reasons=[stated[row] for row in order],
        places=range(count),
        remarks=(*wild, *proposal.remarks, *batch.remarks, *_shortfall(batch, count, picks)),
        settings=settings.model_dump(mode="json"),
        memory=memory if holds else proposal.memory,  # a population bred under holds would narrow the next generation
    )
    if series:
        proposal = in_series(history.design, series, proposal)
        if predictions and can_learn(history):
            surrogate = yield from fit_surrogate(history, spec, model_seed, tuning)
            proposal = replace(proposal, predictions=surrogate.predict(proposal.recipes))
    return proposal


def _shortfall(batch: BatchBuilder, count: int, picks: UserPicks) -> list[str]:
    """A remark if there are fewer recipes than were asked for, and an error if there are none."""
    request = batch.request
    if count >= request.size:
        return []
    demands = {
        "samples and shared values": bool(batch.blocks or request.reference or request.repeat_best)
        or request.samples is not None,
        "holds": request.hold,
        "stock": request.stock,
        "wish for new catalysts": request.new_only,
    }
    named = listed([f"the {words}" for words, is_made in demands.items() if is_made])
    within = f" that fit {named}" if named else ""
    source = "design" if picks.candidates is None else "list"
    if not count:
        remedy = "Widen a range, or make a step finer." if picks.candidates is None else "Add to the list."
        if request.hold or request.stock or request.new_only:
            remedy = "Ask less of this generation."
        raise SoftCombiError(f"The {source} has no untried recipes left{within}.", remedy)
    return [f"The {source} has only {counted(count, 'untried recipe')} left{within}, not {request.size}."]
