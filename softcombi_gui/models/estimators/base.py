"""The base class of the regressors: scikit-learn's interface, over a job that trains in short steps."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, Self, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, validate_data

from softcombi_gui.arrays import Floats
from softcombi_gui.cores import core_count, in_parallel, single_threaded_blas
from softcombi_gui.jobs import Job, Progress, drain

T = TypeVar("T")
TRAINING = "Training the model"
SLICE = 0.03  # seconds between reports


class Regressor(RegressorMixin, BaseEstimator):
    """A regressor of one output or several. A target that is NaN was not measured.

    Subclasses write `fit_arrays` and `predict_arrays`, which take clean (rows, columns) arrays and check nothing.
    """

    def fit_arrays(self, inputs: Floats, targets: Floats) -> Job[None]:
        raise NotImplementedError

    def predict_arrays(self, inputs: Floats) -> Floats:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        with single_threaded_blas():
            drain(self.fit_arrays(*self._validated_training_data(X, y)))
        return self

    def predict(self, X: Any) -> Floats:
        inputs = self._validated_inputs(X)
        with single_threaded_blas():
            predictions = self.predict_arrays(inputs)
        return predictions[:, 0] if self.single_output_ else predictions

    def _validated_training_data(self, X: Any, y: Any) -> tuple[Floats, Floats]:
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        inputs = validate_data(self, X, dtype=np.float64, order="C")
        targets = check_array(y, dtype=np.float64, order="C", ensure_2d=False, ensure_all_finite="allow-nan")
        check_consistent_length(inputs, targets)
        if np.isnan(targets).all(axis=0).any():
            raise ValueError("Input y contains NaN only, for one output or more.")
        self.single_output_ = targets.ndim == 1
        return inputs, targets.reshape(len(targets), -1)

    def _validated_inputs(self, X: Any) -> Floats:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, dtype=np.float64, order="C", reset=False))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


def input_scaling(inputs: Floats) -> tuple[Floats, Floats]:
    """Centres and spreads that give each column a range of 2. Its deviation would blow up a rare element."""
    half = np.ptp(inputs, axis=0) / 2
    return inputs.mean(axis=0), np.where(half > 0, half, 1.0)


def output_scaling(targets: Floats) -> tuple[Floats, Floats]:
    """The mean and the deviation of what was measured in each column; 0 and 1 where there are none."""
    known = ~np.isnan(targets)
    counts = np.maximum(known.sum(axis=0), 1)
    centres = np.where(known, targets, 0).sum(axis=0) / counts
    spreads = np.sqrt((np.where(known, targets - centres, 0) ** 2).sum(axis=0) / counts)
    return centres, np.where(spreads > 1e-12 * np.abs(centres), spreads, 1.0)


def squared_distances(rows: Floats, others: Floats) -> Floats:
    """(rows, others)."""
    squares = rows @ (-2 * others.T)
    squares += (rows**2).sum(axis=1)[:, None]
    squares += (others**2).sum(axis=1)
    return np.asarray(np.maximum(squares, 0, out=squares))


def run_concurrently(jobs: Sequence[Job[T]], report: Callable[[int], Progress]) -> Job[list[T]]:
    """Run independent jobs on every core. `report` is told how many have finished, while none is running."""
    waiting = deque(enumerate(jobs))
    results = {}

    def work(until: float) -> None:
        while time.perf_counter() < until:
            try:
                index, job = waiting.popleft()
            except IndexError:
                return
            try:
                next(job)
                waiting.appendleft((index, job))
            except StopIteration as finished:
                results[index] = finished.value

    while waiting:
        with single_threaded_blas():
            in_parallel(work, [time.perf_counter() + SLICE] * min(core_count(), len(waiting)))
        yield report(len(results))
    return [results[index] for index in range(len(jobs))]
