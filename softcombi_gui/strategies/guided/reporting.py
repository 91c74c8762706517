"""What the live view is told while the guided strategy searches."""

from contextlib import closing
from dataclasses import replace

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.search.steps import Population, Score, SearchStep, snapshot

QUANTITY = "Promise (% of final)"
MOST_LOG_GAIN = 600.0  # keeps the exponential finite


class SearchReporter:
    """Restates the steps of one search, by one searcher or by two in turn, as the population's promise.

    The promise is the exponential of the score: the expected improvement, discounted for the risk of failure. An
    individual counts with the best that it has reached, since that is what an annealing chain hands on.
    """

    def __init__(self, score: Score, number: int, picked: int, size: int) -> None:
        self._score = score
        self._title = f"Search {number}"
        self._picked = picked
        self._size = size
        self._start: Recipes | None = None
        self._reached = np.empty(0)
        self._unit = 0.0
        self._steps = 0

    def score(self, recipes: Recipes) -> Floats:
        """The `Score` to give the searchers. Its first call shows where the population starts."""
        scores = self._score(recipes)
        if self._start is None:
            self._start = snapshot(recipes)
            self._reached = np.fmax(scores, -np.inf)
            self._unit = float(np.nan_to_num(self._reached.max()))
        return scores

    def relay(self, searcher: Job[Population]) -> Job[Population]:
        """Run a searcher, and report its steps after the starting population."""
        with closing(searcher):
            while True:
                try:
                    progress = next(searcher)
                except StopIteration as finished:
                    population: Population = finished.value
                    return population
                step = progress.detail
                assert isinstance(step, SearchStep) and step.scores is not None
                if not self._steps:
                    yield self._restated(progress.stage, replace(step, population=self._start))
                self._reached = np.fmax(self._reached, step.scores)
                yield self._restated(progress.stage, step)

    def _restated(self, stage: str, step: SearchStep) -> Progress:
        promise = np.exp(np.minimum(self._reached - self._unit, MOST_LOG_GAIN))
        restated = replace(
            step,
            step=self._steps,
            best=float(promise.max()),
            mean=float(promise.mean()),
            spread=float((promise / (promise.max() or 1)).std() * promise.max()),
            scores=None,
            quantity=QUANTITY,
            search=self._title,
            is_relative=True,
        )
        self._steps += 1
        return Progress(stage, self._picked, self._size, restated)
