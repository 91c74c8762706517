"""One campaign to be played, and the playing of it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.experiments.history import History
from softcombi_gui.rehearsal.labs import Lab


@dataclass(frozen=True)
class Case:
    """What one seed makes of a problem. Every player gets the same."""

    lab: Lab  # `lab.known` holds a table's recipes
    score: Callable[[Floats], float]  # of the noise-free gains so far: 0 is typical, and 1 the best there is
    listed: bool = False  # the design allows far more than the table holds, so recipes come from a list
    related: list[pd.DataFrame] = field(default_factory=list)

    def gains(self, recipes: Recipes, responses: Floats) -> Floats:
        """(recipes, objectives), larger being better."""
        return History.of(self.lab.design, recipes, responses).gains


@dataclass(frozen=True)
class Problem:
    """A family of cases, with their budget."""

    about: str
    case: Callable[[int], Case]  # of a seed
    size: int
    generations: int = 8


class Player(Protocol):
    """A tool that steers a campaign. It is built with the case and a seed."""

    def propose(self, size: int) -> Recipes: ...

    def record(self, recipes: Recipes, responses: Floats) -> None: ...


def share_of_best(typical: float, best: float) -> Callable[[Floats], float]:
    """The score for one objective."""
    return lambda gains: float((np.nanmax(gains) - typical) / (best - typical))


def play(problem: Problem, case: Case, player: Player, seed: int) -> dict[str, object]:
    """The score after each generation, and the median wait for one that a model chose."""
    rng = np.random.default_rng([seed, 1])
    truths, scores, waits = [], [], []
    for _ in range(problem.generations):
        began = time.perf_counter()
        recipes = player.propose(problem.size)
        waits.append(time.perf_counter() - began)
        if len(recipes) != problem.size:
            raise ValueError(f"{len(recipes)} recipes were proposed, of {problem.size}")
        player.record(recipes, case.lab.measure(recipes, rng))
        truths.append(case.gains(recipes, case.lab.truth(recipes)))
        scores.append(round(case.score(np.concatenate(truths)), 4))
    return {"scores": scores, "wait": round(float(np.median(waits[1:])), 4)}
