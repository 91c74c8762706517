"""Uncertainty for any regressor, from the disagreement of its cross-validation fits and the distance to the data."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.cores import row_blocks, single_threaded_blas
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.estimators.base import TRAINING, Regressor, run_concurrently, squared_distances
from softcombi_gui.models.folds import FOLDS, Split, at_most, group_numbers, splits

LANDMARKS = 300  # rows from which a recipe's novelty is measured


@dataclass(frozen=True, eq=False)
class LossCurves:
    """The training error by epoch of each network so far, as a share of the variance."""

    curves: Sequence[Floats]


class CrossValidatedEnsemble(Regressor):
    """Cross-validates its candidates on one output, and fits `copies` of each of the `kept` best on all the data.

    Their mean is the prediction. Its deviation grows with the disagreement of the cross-validated fits and with the
    distance from the data. `errors_` has each candidate's cross-validated mean squared error, `held_out_` the
    cross-validated prediction of each row, and `noise_` the deviation of a measurement.
    """

    def __init__(
        self, candidates: Sequence[Regressor] = (), kept: int = 1, copies: int = 1, random_state: int | None = 0
    ) -> None:
        self.candidates = candidates
        self.kept = kept
        self.copies = copies
        self.random_state = random_state

    def fitting(self, X: Any, y: Any) -> Job[None]:
        yield from self.fit_arrays(*self._validated_training_data(X, y))

    def predict(self, X: Any, return_std: bool = False) -> Any:
        inputs = self._validated_inputs(X)
        with single_threaded_blas():
            mean = self.predict_arrays(inputs)[:, 0]
            if not return_std:
                return mean
            disagreement = np.mean(
                [(fit.predict_arrays(inputs)[:, 0] - mean) ** 2 for fit in self.fold_members_], axis=0
            )
            novelty = np.minimum(self.variance_per_distance_ * self._distance_to_data(inputs), self.variance_)
        return mean, np.sqrt(disagreement + novelty)

    def predict_arrays(self, inputs: Floats) -> Floats:
        return np.asarray(np.mean([member.predict_arrays(inputs) for member in self.members_], axis=0))

    def fit_arrays(self, inputs: Floats, targets: Floats) -> Job[None]:
        if targets.shape[1] != 1:
            raise ValueError(f"{type(self).__name__} fits one output at a time, and y has {targets.shape[1]}.")
        rng = np.random.default_rng(self.random_state)
        known = np.flatnonzero(~np.isnan(targets[:, 0]))
        groups = group_numbers(inputs[known])
        # Replicates of a single recipe leave nothing to hold out.
        folds = splits(groups, FOLDS, rng) if groups.any() else [Split(*[np.arange(len(known))] * 2)]
        folds = [Split(known[train], known[test]) for train, test in folds]
        candidates = self._candidates(inputs[known])
        count = len(candidates) * len(folds)
        total = count + self.kept * self.copies
        trained: list[Regressor] = []

        def train(candidate: Regressor, rows: Ints, test: Ints, seed: int) -> Job[tuple[Regressor, Floats]]:
            fit = copy(candidate)
            fit.random_state = seed
            trained.append(fit)
            yield from fit.fit_arrays(inputs[rows], targets[rows])
            return fit, fit.predict_arrays(inputs[test])[:, 0]

        def report(done: int) -> Progress:
            curves = [fit.loss_curve_ for fit in trained[-2 * FOLDS :] if hasattr(fit, "loss_curve_")]
            return Progress(TRAINING, done, total, LossCurves(curves) if curves else None)

        jobs = [train(candidate, *fold, int(rng.integers(2**31))) for candidate in candidates for fold in folds]
        tried = yield from run_concurrently(jobs, report)
        held_out = np.full((len(candidates), len(inputs)), np.nan)
        for index, (_, predictions) in enumerate(tried):
            held_out[index // len(folds), folds[index % len(folds)].test] = predictions
        self.errors_ = np.nanmean((held_out - targets[:, 0]) ** 2, axis=1)
        chosen = self._choose(candidates)

        jobs = [
            train(candidates[i], known, known[:0], int(rng.integers(2**31)))
            for i in chosen.repeat(self.copies).tolist()
        ]
        self.members_ = [fit for fit, _ in (yield from run_concurrently(jobs, lambda done: report(count + done)))]
        self.fold_members_ = [fit for fit, _ in tried[chosen[0] * len(folds) :][: len(folds)]]
        self.held_out_ = held_out[chosen].mean(axis=0)
        self._calibrate(inputs[known], targets[known, 0], self.held_out_[known], rng)

    def _candidates(self, inputs: Floats) -> Sequence[Regressor]:
        return self.candidates

    def _choose(self, candidates: Sequence[Regressor]) -> Ints:
        return np.argsort(self.errors_, kind="stable")[: self.kept]

    def _calibrate(self, inputs: Floats, target: Floats, held_out: Floats, rng: np.random.Generator) -> None:
        """Share the cross-validated error between noise and doubt about the model."""
        self.variance_ = float(target.var()) or 1e-12
        error = max(float(np.mean((held_out - target) ** 2)), 1e-6 * self.variance_)
        self.noise_ = (0.5 * error) ** 0.5
        self.landmarks_ = np.unique(inputs[at_most(np.arange(len(inputs)), LANDMARKS, rng)], axis=0)
        with single_threaded_blas():
            distances = squared_distances(self.landmarks_, self.landmarks_)
        np.fill_diagonal(distances, np.inf)
        self.variance_per_distance_ = 0.3 * error / max(float(distances.min(axis=1).mean()), 1e-12)

    def _distance_to_data(self, inputs: Floats) -> Floats:
        nearest = np.empty(len(inputs))
        for rows in row_blocks(len(inputs), 512):
            nearest[rows] = squared_distances(inputs[rows], self.landmarks_).min(axis=1)
        return nearest

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = False
        return tags
