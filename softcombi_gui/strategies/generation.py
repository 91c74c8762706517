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
from softcombi_gui.search.traces import without_traces
from softcombi_gui.settings import validated
from softcombi_gui.strategies.batch import BatchBuilder
from softcombi_gui.strategies.confirming import confirming_proposal
from softcombi_gui.strategies.request import Proposal, Request
from softcombi_gui.strategies.strategy import StrategyContext, strategy_named
from softcombi_gui.tuning import TUNING, Tuning
from softcombi_gui.wording import counted


def propose_generation(
    history: History,
    request: Request,
    spec: ModelSpec,
    seed: int,
    memory: Mapping[str, Any],
    tuning: Tuning = TUNING,
    model_seed: int = 0,
) -> Job[Proposal]:
    """The same arguments give the same proposal. `memory` is what the strategy's last proposal left."""
    strategy = strategy_named(request.strategy)
    settings = validated(strategy.settings, request.settings, f"The {request.strategy} strategy", Request.model_fields)
    rng = np.random.default_rng(seed)
    space = without_traces(compile_design(within_budget(history.design)))
    batch = BatchBuilder(space, history, request, rng)
    with single_threaded_blas():
        proposal = yield from strategy.propose(
            StrategyContext(space, history, batch, spec, model_seed, rng, memory, tuning), settings
        )
    if not len(proposal.recipes) and batch.is_free and len(history.ranking) and not history.last_generation:
        proposal = confirming_proposal(space, history, request.size)
    wild = prepare(history, tuning).remarks
    count = len(proposal.recipes)
    order = batch.run_order(count)
    predictions = {name: Prediction(*(part[order] for part in made)) for name, made in proposal.predictions.items()}
    reasons = zip(recipe_keys(proposal.recipes), proposal.reasons or [""] * count, strict=True)
    stated = [batch.repeat_reasons.get(key, reason) for key, reason in reasons]
    return replace(
        proposal,
        recipes=proposal.recipes[order],
        predictions=predictions,
        reasons=[stated[row] for row in order],
        remarks=(*wild, *proposal.remarks, *batch.remarks, *_shortfall(batch, count)),
        settings=settings.model_dump(mode="json"),
    )


def _shortfall(batch: BatchBuilder, count: int) -> list[str]:
    """A remark if there are fewer recipes than were asked for, and an error if there are none."""
    if count >= batch.request.size:
        return []
    within = "" if batch.is_free else " that fit the samples and shared values"
    if not count:
        raise SoftCombiError(f"The design has no untried recipes left{within}.", "Widen a range, or make a step finer.")
    return [f"The design has only {counted(count, 'untried recipe')} left{within}, not {batch.request.size}."]
