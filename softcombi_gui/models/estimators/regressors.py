"""Ridge regression, support vectors, a radial-basis network, extremely randomised trees and a Gaussian process.

Each fits one output at a time, on scaled data, in steps of bounded cost.
"""

from typing import Any

import numpy as np
from sklearn.linear_model import ridge_regression
from sklearn.svm import SVR
from sklearn.tree import ExtraTreeRegressor

from softcombi_gui.arrays import Floats
from softcombi_gui.cores import row_blocks
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.estimators.base import TRAINING, Regressor, input_scaling, output_scaling, squared_distances
from softcombi_gui.models.estimators.gaussian_process import GaussianProcessEstimator
from softcombi_gui.models.folds import at_most

MOST_VECTORS = 700  # rows for one support-vector fit, which cannot be interrupted
MOST_CENTRES = 200
TREES = 32
MOST_TREE_ROWS = 3_000


class PerOutputRegressor(Regressor):
    """Subclasses write `_fit_output`, which returns what answers for one output."""

    random_state: int | None

    def _fit_output(self, inputs: Floats, target: Floats, rng: np.random.Generator) -> Job[Any]:
        raise NotImplementedError

    def _predict_output(self, fitted: Any, inputs: Floats) -> Floats:
        raise NotImplementedError

    def fit_arrays(self, inputs: Floats, targets: Floats) -> Job[None]:
        rng = np.random.default_rng(self.random_state)
        self.centres_, self.spreads_ = input_scaling(inputs)
        self.means_, self.deviations_ = output_scaling(targets)
        scaled = (inputs - self.centres_) / self.spreads_
        self.fitted_ = []
        for target in ((targets - self.means_) / self.deviations_).T:
            known = ~np.isnan(target)
            # With too little to learn from, the answer is the mean.
            fitted = (yield from self._fit_output(scaled[known], target[known], rng)) if known.sum() > 1 else None
            self.fitted_.append(fitted)

    def predict_arrays(self, inputs: Floats) -> Floats:
        scaled = (inputs - self.centres_) / self.spreads_
        predictions = np.zeros((len(inputs), len(self.fitted_)))
        for rows in row_blocks(len(inputs), 512):
            for output, fitted in enumerate(self.fitted_):
                if fitted is not None:
                    predictions[rows, output] = self._predict_output(fitted, scaled[rows])
        return np.asarray(predictions * self.deviations_ + self.means_)


class Adaline(PerOutputRegressor):
    """A linear unit. Its weights are those that the Widrow-Hoff rule tends to, found directly by least squares."""

    def __init__(self, penalty: float = 0.1, random_state: int | None = 0) -> None:
        self.penalty = penalty
        self.random_state = random_state

    def _fit_output(self, inputs: Floats, target: Floats, rng: np.random.Generator) -> Job[Any]:
        yield Progress(TRAINING)
        return _ridge(inputs, target, self.penalty)

    def _predict_output(self, fitted: Any, inputs: Floats) -> Floats:
        return np.asarray(inputs @ fitted[0] + fitted[1])


class _Radial(PerOutputRegressor):
    """A weighted sum of Gaussian bumps. A `width` of 1 is the typical distance between two rows."""

    def __init__(self, width: float = 1.0, penalty: float = 0.1, random_state: int | None = 0) -> None:
        self.width = width
        self.penalty = penalty
        self.random_state = random_state

    def _gamma(self, inputs: Floats) -> float:
        return float(1 / (2 * self.width**2 * (inputs.var(axis=0).sum() or 1)))

    def _predict_output(self, fitted: Any, inputs: Floats) -> Floats:
        centres, gamma, weights, bias = fitted
        return np.asarray(np.exp(-gamma * squared_distances(inputs, centres)) @ weights + bias)


class SupportVectorRegressor(_Radial):
    """Support-vector regression, with C = 1 / penalty."""

    def _fit_output(self, inputs: Floats, target: Floats, rng: np.random.Generator) -> Job[Any]:
        yield Progress(TRAINING)
        rows = at_most(np.arange(len(inputs)), MOST_VECTORS, rng)
        gamma = self._gamma(inputs)
        gram = np.exp(-gamma * squared_distances(inputs[rows], inputs[rows]))
        yield Progress(TRAINING)
        machine = SVR(kernel="precomputed", C=1 / max(self.penalty, 0.01), epsilon=0.05, tol=0.01)
        machine.fit(gram, target[rows])
        return inputs[rows[machine.support_]], gamma, machine.dual_coef_[0], machine.intercept_[0]


class RadialBasisNetwork(_Radial):
    """A radial-basis network: a hidden unit on each of up to 200 rows, and a linear output."""

    def _fit_output(self, inputs: Floats, target: Floats, rng: np.random.Generator) -> Job[Any]:
        centres = inputs[at_most(np.arange(len(inputs)), MOST_CENTRES, rng)]
        gamma = self._gamma(inputs)
        rows = at_most(np.arange(len(inputs)), 50 * MOST_CENTRES, rng)
        hidden = np.exp(-gamma * squared_distances(inputs[rows], centres))
        yield Progress(TRAINING)
        return centres, gamma, *_ridge(hidden, target[rows], self.penalty)


class ExtraTrees(PerOutputRegressor):
    """Extremely randomised trees."""

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def _fit_output(self, inputs: Floats, target: Floats, rng: np.random.Generator) -> Job[Any]:
        singles = inputs.astype(np.float32)
        trees = []
        state = np.random.RandomState(rng.integers(2**31))  # seeding one for each tree takes as long as growing it
        for _ in range(TREES):
            rows = at_most(np.arange(len(inputs)), MOST_TREE_ROWS, rng)
            tree = ExtraTreeRegressor(max_features=None, random_state=state)
            trees.append(tree.fit(singles[rows], target[rows], check_input=False).tree_)
            yield Progress(TRAINING, len(trees), TREES)
        return trees

    def _predict_output(self, fitted: Any, inputs: Floats) -> Floats:
        singles = np.ascontiguousarray(inputs, np.float32)
        return np.asarray(np.mean([tree.predict(singles).ravel() for tree in fitted], axis=0))


class GaussianProcessRegressor(PerOutputRegressor):
    """The Gaussian process that the automatic model is built on."""

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def _fit_output(self, inputs: Floats, target: Floats, rng: np.random.Generator) -> Job[Any]:
        process = GaussianProcessEstimator(int(rng.integers(2**31)))
        yield from process.fitting(inputs, target)
        return process

    def _predict_output(self, fitted: Any, inputs: Floats) -> Floats:
        return np.asarray(fitted.predict(inputs))


def _ridge(inputs: Floats, target: Floats, penalty: float) -> tuple[Floats, float]:
    """Weights and bias."""
    centres = inputs.mean(axis=0)
    mean = target.mean()
    penalty = max(penalty, 1e-6)  # the amounts of a mixture are collinear
    weights = ridge_regression(inputs - centres, target - mean, penalty, solver="cholesky", check_input=False)
    return weights, float(mean - centres @ weights)
