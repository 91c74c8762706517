"""A flat map of any design's recipes, by principal component analysis, and a proposal's progress placed on it."""

from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.cores import single_threaded_blas
from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job, Progress, map_progress
from softcombi_gui.search.steps import Picks, SearchStep

T = TypeVar("T")
N_RANDOM = 200  # recipes that stand for the design
MOST_MEASURED = 600
MARGIN = 0.25  # of a range: earlier data from further outside the design is drawn this far out
OPTION_WEIGHT = 0.3  # so that a choice varies about as much as a range, and does not take both axes
NAME_LETTERS = 16
LABEL_LETTERS = 22


@dataclass(frozen=True, eq=False)
class Backdrop:
    """What is on the map before the search. Points are (recipes, 2)."""

    labels: tuple[str, str]
    random: Floats
    measured: Floats  # the best first


class Projection:
    """The two directions in which random and measured recipes differ most; the factors themselves if there are two.

    Experiments gather where results are good, so the directions turn towards what matters as a campaign goes on.
    """

    def __init__(self, history: History) -> None:
        from softcombi_gui.models.features import Features, inherited
        from softcombi_gui.search.moves import sample

        space = compile_design(history.design)
        self._features = Features(space)
        # Where a few of many elements are selected, which they are counts for more than how much there is of each.
        self._rooted = np.flatnonzero((space.mixed & inherited(space, "selectable"))[self._features.amounts])
        ranking = history.ranking if history.design.objectives else np.flatnonzero(history.usable)
        measured = history.recipes[ranking[:: max(-(-len(ranking) // MOST_MEASURED), 1)]]
        random = sample(space, N_RANDOM, np.random.default_rng(0))
        self._centre = self._table(random).mean(axis=0)
        tables = [(self._table(part) - self._centre) / np.sqrt(len(part)) for part in (random, measured) if len(part)]
        self._axes = _principal_axes(np.vstack(tables))
        self.backdrop = Backdrop(self._labels(), self(random), self(measured))

    def __call__(self, recipes: Recipes) -> Floats:
        return np.asarray((self._table(recipes) - self._centre) @ self._axes)

    def _table(self, recipes: Recipes) -> Floats:
        table = np.clip(self._features(recipes), -MARGIN, 1 + MARGIN)
        table[:, self._rooted] = np.sqrt(np.maximum(table[:, self._rooted], 0))
        table[:, len(self._features.amounts) :] *= OPTION_WEIGHT
        return table

    def _labels(self) -> tuple[str, str]:
        """What there is more of towards each end of each axis, such as "more Mo ↔ more V". No name is used twice."""
        labels = []
        unused = np.ones(len(self._axes), bool)
        for loadings in self._axes.T:
            ends = []
            for signed in (-loadings * unused, loadings * unused):
                column = int(signed.argmax())
                is_clear = signed[column] > np.abs(loadings).max() / 4
                ends.append(self._name(column) if is_clear else "")
                unused[column] &= not is_clear
            low, high = ends if len("".join(ends)) <= LABEL_LETTERS else (end.removeprefix("more ") for end in ends)
            labels.append(f"{low} ↔ {high}" if low and high else f"← {low}" if low else high and f"{high} →")
        return labels[0], labels[1]

    def _name(self, column: int) -> str:
        name = self._features.names[column]
        is_amount = column < len(self._features.amounts)
        name = name if is_amount else name.partition(": ")[2] or name
        return "more " * is_amount + (name if len(name) <= NAME_LETTERS else name[: NAME_LETTERS - 1] + "…")


def _principal_axes(table: Floats) -> Floats:
    """(columns, 2), each with its largest loading positive so that the map does not flip from one time to the next."""
    if table.shape[1] <= 2:
        return np.eye(table.shape[1], 2)
    with single_threaded_blas():
        axes = np.linalg.svd(table, full_matrices=False)[2][:2].T
    return np.asarray(axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]]))


def on_the_map(history: History, job: Job[T]) -> Job[T]:
    """The job, with the `Backdrop` reported first, and each recipe that it reports replaced by its two coordinates."""
    projection = Projection(history)
    yield Progress("Starting", detail=projection.backdrop)
    return (yield from map_progress(job, partial(_projected, projection)))


def _projected(projection: Projection, progress: Progress) -> Progress:
    match progress.detail:
        case SearchStep(population=population) as step if population is not None:
            return replace(progress, detail=replace(step, population=projection(population)))
        case Picks(recipes=recipes) as picks:
            return replace(progress, detail=replace(picks, recipes=projection(recipes)))
    return progress
