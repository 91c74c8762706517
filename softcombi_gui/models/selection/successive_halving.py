"""The model search: successive halving over 80/20 splits, and nested cross-validation of its winner.

Successive halving is from Jamieson and Talwalkar (2016).
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.jobs import Job, Progress, map_progress
from softcombi_gui.models.dataset import Dataset
from softcombi_gui.models.estimators.base import output_scaling, run_concurrently
from softcombi_gui.models.estimators.kinds import EstimatorKind
from softcombi_gui.models.folds import Split, at_most, enough_splits, splits
from softcombi_gui.models.mlp.perceptron import Diverged
from softcombi_gui.models.selection.assessment import Assessment
from softcombi_gui.models.selection.grid import SearchSettings, candidates
from softcombi_gui.models.selection.leaderboard import Leaderboard, SearchResult, Standing
from softcombi_gui.models.spec import ModelSpec

COMPARING = "Comparing models"
ESTIMATING = "Estimating the error on new samples"
FINALISTS = 6  # never stopped early, besides the best of each kind
# a trial has an eighth of the epochs, and one in six passes
TRIAL_SHARE = 8
PASSING = 6
# that a candidate trains on
TRIAL_ROWS = 400
MOST_ROWS = 2_000


def search_models(data: Dataset, settings: SearchSettings, seed: int = 0) -> Job[SearchResult]:
    """The detail of its progress is the `Leaderboard`.

    For the estimate, the whole search is run again without each fifth of the samples, and its winner predicts them.
    """
    specs = candidates(settings, len(data.input_names), len(data))

    def halving(rows: Dataset) -> Job[Leaderboard]:
        tests = splits(rows.groups, settings.splits, np.random.default_rng([seed, len(rows)]))
        return SuccessiveHalving(rows, specs, tests, seed).run(settings.stop_early, every_kind=rows is data)

    def ranked(rows: Dataset) -> Job[list[ModelSpec]]:
        return [standing.spec for standing in (yield from halving(rows)).standings]

    board = yield from halving(data)
    estimate = yield from map_progress(assess(data, ranked, seed), lambda progress: replace(progress, detail=board))
    return SearchResult(board, estimate)


def assess(data: Dataset, model: ModelSpec | Callable[[Dataset], Job[list[ModelSpec]]], seed: int) -> Job[Assessment]:
    """Cross-validate a model, or a way of ranking models: then the best that does not diverge is tested."""
    outer = enough_splits(data.groups, np.random.default_rng(seed))
    predicted, baseline = np.full((2, *data.targets.shape), np.nan)
    for done, split in enumerate(outer):

        def overall(progress: Progress, done: int = done) -> Progress:
            share = progress.done * 100 // progress.total if progress.total else 100
            return Progress(ESTIMATING, 100 * done + share, 100 * len(outer))

        rest = data.part(split.train)
        for spec in [model] if isinstance(model, ModelSpec) else (yield from map_progress(model(rest), overall)):
            job = run_concurrently([_held_out_predictions(spec, data, split, seed)], lambda _: overall(Progress("")))
            if (predictions := (yield from job)[0]) is not None:
                predicted[split.test] = predictions
                baseline[split.test] = output_scaling(rest.targets)[0]
                break
    return Assessment(data, predicted, baseline)


class SuccessiveHalving:
    """Candidates are tested split by split, and the worse two thirds are stopped after each but the first.

    Before that, the perceptrons get a short trial, which the best of each trainer's pass.
    """

    def __init__(self, data: Dataset, specs: Sequence[ModelSpec], splits: Sequence[Split], seed: int = 0) -> None:
        self.data = data
        self.specs = specs
        self.splits = splits
        self.seed = seed
        self.variances = output_scaling(data.targets)[1] ** 2
        self.standings: dict[int, Standing] = {}
        self.errors: dict[int, dict[int, float]] = defaultdict(dict)  # by candidate and split
        self.running = list(range(len(specs)))

    def run(self, stop_early: bool = True, every_kind: bool = True) -> Job[Leaderboard]:
        """With `every_kind`, the best of each kind of model runs to the end, to be compared with the winner."""
        rng = np.random.default_rng(self.seed)
        count = len(self.splits)
        networks = [index for index in self.running if self.specs[index].kind == "perceptron"]
        if stop_early and len(networks) > 4 * FINALISTS:
            split = Split(*(at_most(rows, TRIAL_ROWS, rng) for rows in self.splits[0]))
            yield from self._round([self._trial(index, split) for index in networks], 0)
            for trainer in {self.specs[index].trainer for index in networks}:
                ranked = [i for i in self._ranked() if i in networks and self.specs[i].trainer == trainer]
                self._stop(ranked[max(len(ranked) // PASSING, FINALISTS // 2) :])
        for number, whole in enumerate(self.splits):
            split = Split(*(at_most(rows, MOST_ROWS, rng) for rows in whole))
            yield from self._round([self._test(index, number, split) for index in self.running], number + 1)
            if stop_early and 0 < number < count - 1:
                ranked = self._ranked()
                leaders = {self.specs[index].kind: index for index in reversed(ranked)} if every_kind else {}
                self._stop([i for i in ranked[max(len(ranked) // 3, FINALISTS) :] if i not in leaders.values()])
        if not self.running:
            raise SoftCombiError("Training diverged for every candidate.", "Try lower rates, or the L-BFGS trainer.")
        for index in self.running:
            self.standings[index] = self.standings[index]._replace(state="finished")
        return self.board()

    def board(self) -> Leaderboard:
        def place(index: int) -> tuple[object, ...]:
            _, error, splits, state = self.standings[index]
            return state == "diverged", state == "stopped early", -splits, error, index

        ranked = tuple(self.standings[index] for index in sorted(self.standings, key=place))
        return Leaderboard(ranked, len(self.data.input_names), len(self.data.output_names))

    def _round(self, jobs: Sequence[Job[None]], number: int) -> Job[None]:
        def report(done: int) -> Progress:
            return Progress(COMPARING, 100 * number + 100 * done // len(jobs), 100 * len(self.splits) + 100)

        yield from map_progress(run_concurrently(jobs, report), lambda progress: replace(progress, detail=self.board()))
        self.running = [i for i in self.running if i not in self.standings or self.standings[i].state == "running"]

    def _trial(self, index: int, split: Split) -> Job[None]:
        spec = self.specs[index]
        error = yield from self._error(spec.model_copy(update={"epochs": -(-spec.epochs // TRIAL_SHARE)}), split, 0)
        self._record(index, error, 0)

    def _test(self, index: int, number: int, split: Split) -> Job[None]:
        self.errors[index][number] = yield from self._error(self.specs[index], split, number)
        error = float(np.mean(list(self.errors[index].values())))
        self._record(index, error, number + 1)

    def _record(self, index: int, error: float, splits: int) -> None:
        self.standings[index] = Standing(self.specs[index], error, splits, "running" if error < np.inf else "diverged")

    def _error(self, spec: ModelSpec, split: Split, number: int) -> Job[float]:
        predictions = yield from _held_out_predictions(spec, self.data, split, self.seed + number)
        if predictions is None:
            return np.inf
        squares = (predictions - self.data.targets[split.test]) ** 2 / self.variances
        counts = (~np.isnan(squares)).sum(axis=0)
        return float(np.mean(np.nansum(squares, axis=0)[counts > 0] / counts[counts > 0]))

    def _ranked(self) -> list[int]:
        tested = (index for index in self.running if index in self.standings)
        return sorted(tested, key=lambda index: self.standings[index].error)

    def _stop(self, losers: Sequence[int]) -> None:
        for index in losers:
            self.standings[index] = self.standings[index]._replace(state="stopped early")
            self.running.remove(index)


def _held_out_predictions(spec: ModelSpec, data: Dataset, split: Split, seed: int) -> Job[Floats | None]:
    """The test rows as predicted from the training rows alone, scaling included; None if training diverges."""
    regressor = cast(EstimatorKind, spec.configured()).regressor(seed)
    try:
        yield from regressor.fit_arrays(data.inputs[split.train], data.targets[split.train])
    except Diverged:
        return None
    return regressor.predict_arrays(data.inputs[split.test])
