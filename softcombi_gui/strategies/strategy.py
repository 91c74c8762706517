"""The extension point for strategies."""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.settings import FrozenSettings
from softcombi_gui.strategies.registry import STRATEGIES
from softcombi_gui.strategies.request import Proposal
from softcombi_gui.tuning import Tuning

if TYPE_CHECKING:
    from softcombi_gui.strategies.batch import BatchBuilder


@dataclass(frozen=True, eq=False)
class StrategyContext:
    """All that a strategy is handed for one generation."""

    space: Space
    history: History
    batch: "BatchBuilder"  # `batch.fill(chooser)` keeps the request's samples, shared values and repeats
    model: ModelSpec  # the one that the user chose
    model_seed: int  # with which Insight fits it too, so that both predict the same
    rng: np.random.Generator
    memory: Mapping[str, Any]  # what this strategy's last proposal left
    tuning: Tuning

    @property
    def size(self) -> int:
        return self.batch.request.size


class Strategy(Protocol):
    """A way to choose a generation. The window imports it to list its settings, so `propose` imports what is heavy."""

    @property
    def about(self) -> str:
        """A sentence for a chemist."""

    @property
    def settings(self) -> type[FrozenSettings]:
        """Its fields become the window's form, `--set` and keywords of `Campaign.propose`."""

    def propose(self, context: StrategyContext, settings: Any) -> Job[Proposal]:
        """At most `context.size` legal recipes, in the order of the batch. `settings` is an instance of the above."""


def strategy_named(name: str) -> Strategy:
    strategy: Strategy = resolve_name(STRATEGIES[name])()
    return strategy
