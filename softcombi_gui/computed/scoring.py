"""A user's function as a laboratory, and as a score for the searchers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.cost import known_values
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.objectives import gain, objective_values, on_front
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.frames import recipe_frame
from softcombi_gui.experiments.history import History
from softcombi_gui.wording import with_unit

FRONT_CHUNK = 5_000  # recipes gathered before those off the front are dropped


def quantity_of(design: Design) -> tuple[str, int]:
    """What a design's fitness is called, and the sign that turns a fitness into it."""
    if len(design.objectives) > 1:
        return "Weighted fitness", 1
    aim = design.objectives[0]
    name = design.objective_names[0]
    text = f"Distance of {name} from {number_text(float(aim.value or 0))}" if aim.goal == "target" else name
    return with_unit(text, design.unit_of(name)), 1 if aim.goal == "maximize" else -1


@dataclass(frozen=True)
class Computed:
    """Calls the function on a table of recipes, or with `arrays` on their matrix, and checks its answer."""

    design: Design
    function: Callable[[Any], Any]
    arrays: bool = False

    def __call__(self, recipes: Recipes) -> Floats:
        """(recipes, responses); NaN where the function gave no finite number."""
        names = self.design.response_names
        own = recipes.copy()
        answer = self.function(own if self.arrays else recipe_frame(self.design, own))
        if isinstance(answer, pd.DataFrame | Mapping):
            if missing := [name for name in names if name not in answer]:
                raise SoftCombiError(f"The function gave no '{missing[0]}'.", "Return a column for each response.")
            answer = tuple(answer[name] for name in names)
        try:
            values = np.column_stack(answer) if isinstance(answer, tuple) else np.asarray(answer)
            values = np.asarray(values[:, None] if values.ndim == 1 else values, float)
        except (TypeError, ValueError):
            values = np.empty(0)
        if values.shape != (len(recipes), len(names)):
            cause = f"The function was given {len(recipes)} recipes, and did not return {', '.join(names)} for each."
            raise SoftCombiError(cause, "It takes a whole table at once, and returns a column for each response.")
        return np.where(np.isfinite(values), values, np.nan)


class Scorer:
    """A `Score` that keeps the best it has seen. The first recipes that work set its scales, which then stay."""

    def __init__(self, computed: Computed) -> None:
        self.computed = computed
        self.design = computed.design
        self.evaluations = 0
        self.direction = np.ones(len(self.design.objectives))  # the part of a front that is sought
        self._first: History | None = None
        self._record = False, -np.inf
        self._kept = [np.empty((0, len(self.design.factors) + len(self.design.responses)))]
        self._unsorted = 0

    def __call__(self, recipes: Recipes) -> Floats:
        responses = self.computed(recipes)
        self.evaluations += len(recipes)
        if self._first is None:
            if not len((first := History.of(self.design, recipes, responses)).ranking):
                return np.full(len(recipes), np.nan)
            self._first = first.rows(first.ranking)
        named = dict(zip(self.design.response_names, responses.T, strict=True))
        gains = [gain(aim, objective_values(self.design, aim, recipes, named)) for aim in self.design.objectives]
        scores = gains[0] if len(gains) == 1 else self._combined(np.column_stack(gains), self._first)
        met = None
        if self.design.limits:
            # A recipe that misses a limit ranks below all that do not, and the nearer miss is the better.
            shortfall = self._shortfall(named | known_values(self.design, recipes), self._first)
            worst = self._combined(self._first.gains, self._first)
            met = shortfall == 0
            scores = np.where(met, scores, worst.min() - (np.ptp(worst) or 1) * (3 + shortfall))
        self._keep(recipes, responses, np.fmax(scores, -np.inf), met)
        return scores

    def kept(self) -> History:
        """The best recipe seen, and all that may be on a front."""
        rows = np.vstack(self._kept)
        width = len(self.design.factors)
        return History.of(self.design, rows[:, :width], rows[:, width:])

    def _combined(self, gains: Floats, first: History) -> Floats:
        if not self.design.seeks_front:
            return np.asarray(gains @ first.weights)
        # Chebyshev's rule reaches the hollow parts of a front, which a weighted sum cannot.
        scaled = (gains - first.gains.min(axis=0)) * first.weights
        sought = self.direction > 0
        return np.asarray((scaled[:, sought] / self.direction[sought]).min(axis=1) + 0.01 * scaled.sum(axis=1))

    def _shortfall(self, named: Mapping[str, Floats], first: History) -> Floats:
        misses = []
        for limit in self.design.limits:
            values = named[limit.response]
            low, high = (None if bound is None else float(bound) for bound in (limit.min, limit.max))
            scale = np.ptp(np.nan_to_num(first.outcomes[limit.response])) or 1
            misses.append(np.abs(values - np.clip(values, low, high)) / scale)
        return np.asarray(sum(misses))

    def _keep(self, recipes: Recipes, responses: Floats, scores: Floats, met: Any) -> None:
        best = int(scores.argmax() if met is None else np.lexsort((scores, met & (scores > -np.inf)))[-1])
        record = bool(scores[best] > -np.inf and (met is None or met[best])), scores[best]
        if record > self._record:
            self._record = record
            self._kept[0] = np.concatenate([recipes[best], responses[best]])[None]
        if self.design.seeks_front:
            self._kept.append(np.hstack([recipes, responses])[slice(None) if met is None else met])
            self._unsorted += len(recipes)
            if self._unsorted > FRONT_CHUNK:
                self._kept[1:] = [np.vstack(self._kept)[on_front(self.kept().gains)]]
                self._unsorted = 0
