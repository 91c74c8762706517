"""Proposing a generation, by either strategy."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from pydantic import BaseModel

from softcombi_gui.cores import single_threaded_blas
from softcombi_gui.design.space import compile_design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History, Prediction
from softcombi_gui.jobs import Job
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import can_learn, fit_surrogate
from softcombi_gui.search.rows import new_seed
from softcombi_gui.strategies.batch import BatchBuilder
from softcombi_gui.strategies.choosers import ListChooser
from softcombi_gui.strategies.classic.breeding import propose_classic
from softcombi_gui.strategies.classic.strategy import ClassicSettings
from softcombi_gui.strategies.guided.chooser import GreedyChooser, GuidedSettings
from softcombi_gui.strategies.request import Proposal, Request
from softcombi_gui.strategies.space_filling import SpaceFillingChooser
from softcombi_gui.wording import counted

SETTINGS: dict[str, type[BaseModel]] = {"guided": GuidedSettings, "classic": ClassicSettings}


def propose_generation(
    history: History, request: Request, spec: ModelSpec, seed: int, memory: Mapping[str, Any]
) -> Job[Proposal]:
    """The same arguments give the same proposal. `memory` is what the strategy's last proposal left."""
    rng = np.random.default_rng(seed)
    places = BatchBuilder(compile_design(history.design), history, request, rng)
    with single_threaded_blas():
        if request.strategy == "guided":
            proposal = yield from _guided(history, places, spec, rng)
        else:
            proposal = yield from _classic(history, places, spec, rng, memory)
    count = len(proposal.recipes)
    remarks = [*proposal.remarks, *places.remarks]
    if count < request.size:
        within = "" if places.is_free else " that fit the samples and shared values"
        if not count:
            raise SoftCombiError(
                f"The design has no untried recipes left{within}.", "Widen a range, or make a step finer."
            )
        remarks.append(f"The design has only {counted(count, 'untried recipe')} left{within}, not {request.size}.")
    order = places.run_order(count)
    predictions = {name: Prediction(*(part[order] for part in made)) for name, made in proposal.predictions.items()}
    return replace(proposal, recipes=proposal.recipes[order], predictions=predictions, remarks=tuple(remarks))


def _guided(history: History, places: BatchBuilder, spec: ModelSpec, rng: np.random.Generator) -> Job[Proposal]:
    settings = GuidedSettings(**places.request.settings)
    size = places.request.size
    if not can_learn(history):
        recipes = yield from places.fill(SpaceFillingChooser(places.space, history, size, rng))
        return Proposal(recipes, settings=settings.model_dump())
    surrogate = yield from fit_surrogate(history, spec, new_seed(rng) % 2**31, wary=True)
    guide = GreedyChooser(places.space, surrogate, size, settings, rng)
    recipes = yield from places.fill(guide)
    return Proposal(recipes, surrogate.predict(recipes), guide.remarks, settings.model_dump())


def _classic(
    history: History, places: BatchBuilder, spec: ModelSpec, rng: np.random.Generator, memory: Mapping[str, Any]
) -> Job[Proposal]:
    settings = ClassicSettings(**places.request.settings)
    proposal = yield from propose_classic(history, places.request.size, settings, spec, rng, memory)
    if places.is_free:
        return proposal
    recipes = yield from places.fill(ListChooser(places.space, proposal.recipes, rng))
    predictions = {}
    if proposal.predictions and can_learn(history):  # its own were for the recipes before they were bent
        predictions = (yield from fit_surrogate(history, spec)).predict(recipes)
    return replace(proposal, recipes=recipes, predictions=predictions)
