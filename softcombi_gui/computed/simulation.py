"""A campaign held in memory, whose laboratory is a function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job, Progress, map_progress
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.search.moves import all_recipes
from softcombi_gui.strategies.generation import propose_generation
from softcombi_gui.strategies.request import Proposal, Request


@dataclass(eq=False)
class Simulation:
    """Proposes and measures in turn, storing nothing."""

    history: History
    request: Request
    measure: Callable[[Recipes, np.random.Generator], Floats]
    experiments: int  # in all; the last generation is cut to fit
    seed: int = 0
    spec: ModelSpec = field(default_factory=ModelSpec)
    memory: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.experiments = min(self.experiments, _recipe_count(self.history.design) or self.experiments)

    @property
    def left(self) -> int:
        return self.experiments - len(self.history)

    @property
    def proposal_arguments(self) -> tuple[History, Request, ModelSpec, int, Mapping[str, Any]]:
        """The arguments of `propose_generation`: plain data, so another process can answer."""
        request = self.request.model_copy(update={"size": min(self.request.size, self.left)})
        return self.history, request, self.spec, int(self._rng(0).integers(2**31)), self.memory

    def run(self, proposal: Proposal) -> None:
        """Measure a generation and add it to the history. A short one means that the design is used up."""
        if len(proposal.recipes) < min(self.request.size, self.left):
            self.experiments = len(self.history) + len(proposal.recipes)
        responses = self.measure(proposal.recipes, self._rng(1))
        self.history = self.history.followed_by(proposal.recipes, responses, proposal.predictions)
        self.memory = proposal.memory

    def playing(self) -> Job[History]:
        """Propose and measure in turn. The last progress of each generation holds the history so far."""
        while self.left > 0:
            yield from self._generation()
        return self.history

    def _generation(self) -> Job[None]:
        progress = Progress(f"Generation {self.history.last_generation + 1}", len(self.history), self.experiments)
        self.run((yield from map_progress(propose_generation(*self.proposal_arguments), lambda _: progress)))
        yield replace(progress, done=len(self.history), detail=self.history)

    def _rng(self, stream: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.history.last_generation, stream])


@lru_cache(maxsize=4)
def _recipe_count(design: Design) -> int | None:
    recipes = all_recipes(compile_design(design))
    return None if recipes is None else len(recipes)
