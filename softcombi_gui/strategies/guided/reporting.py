"""What the live view is told while the guided strategy searches."""

from collections import Counter
from dataclasses import replace

import numpy as np

from softcombi_gui.design.objectives import gain
from softcombi_gui.jobs import Progress
from softcombi_gui.search.steps import SearchStep
from softcombi_gui.strategies.guided.candidate_pool import CandidatePool


class SearchReporter:
    """Restates a search's steps in the predicted objective, which means more to a chemist than log-EI."""

    def __init__(self, pool: CandidatePool, size: int) -> None:
        self.pool = pool
        self.size = size
        self._steps: Counter[str] = Counter()

    def step(self, progress: Progress, picked: int) -> Progress:
        step = progress.detail
        assert isinstance(step, SearchStep)
        design = self.pool.space.design
        scored = self.pool.latest[0]
        name = design.objective_names[0]
        means = {response: posterior.mean for response, posterior in scored.posteriors.items()}
        values = self.pool.acquisition.surrogate.outcome(scored.recipes, means, name)
        values = values[np.isfinite(values)]
        if not len(values):
            return Progress(progress.stage, picked, self.size)
        self._steps[step.searcher] += 1
        restated = replace(
            step,
            step=self._steps[step.searcher],
            best=values[gain(design.objectives[0], values).argmax()],
            mean=values.mean(),
            spread=values.std(),
            quantity=f"Predicted {name}",
        )
        return Progress(progress.stage, picked, self.size, restated)
