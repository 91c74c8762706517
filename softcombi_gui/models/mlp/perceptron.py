"""A multilayer perceptron, trained by compiled kernels."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Self

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.cores import row_blocks
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.estimators.base import TRAINING, Regressor, input_scaling, output_scaling
from softcombi_gui.models.mlp import trainers
from softcombi_gui.models.mlp.backpropagation import forward
from softcombi_gui.models.mlp.network import Activation, Network, Trainer

WORK = 10_000_000  # rows times weights in one call of a kernel: some milliseconds


class Diverged(SoftCombiError):
    """The adjustments were so large that the weights grew without bound."""


class Perceptron(Regressor):
    """The settings are those of `ModelSpec`. Inputs and outputs are scaled by the data that it is fitted on.

    Given a `start`, it takes that network's layers, scaling and weights, and the penalty draws the weights back to
    those and not to zero. `loss_curve_` has the mean squared error of each epoch, as a share of the variance.
    """

    def __init__(
        self,
        layers: Sequence[int] = (8,),
        *,
        activation: Activation = "tanh",
        trainer: Trainer = "l-bfgs",
        rate: float = 0.02,
        momentum: float = 0.8,
        epochs: int = 300,
        penalty: float = 0.1,
        shuffle: bool = True,
        start: Network | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.layers = layers
        self.activation = activation
        self.trainer = trainer
        self.rate = rate
        self.momentum = momentum
        self.epochs = epochs
        self.penalty = penalty
        self.shuffle = shuffle
        self.start = start
        self.random_state = random_state

    @classmethod
    def of(cls, network: Network) -> Self:
        """A stored network, ready to `predict_arrays`."""
        perceptron = cls()
        perceptron._load(network)
        return perceptron

    def network(self, inputs: Sequence[str], outputs: Sequence[str]) -> Network:
        """What has been learnt, as data."""
        return Network(
            inputs=tuple(inputs),
            outputs=tuple(outputs),
            layers=self.sizes_[1:-1].tolist(),
            activation="logistic" if self.logistic_ else "tanh",
            centres=self.centres_.tolist(),
            spreads=self.spreads_.tolist(),
            weights=self.weights_.tolist(),
        )

    def fit_arrays(self, inputs: Floats, targets: Floats) -> Job[None]:
        rng = np.random.default_rng(self.random_state)
        if self.start:
            self._load(self.start)
        else:
            self._initialise(inputs, targets, rng)
        problem = self._training_problem(inputs, targets)
        self.loss_curve_ = np.empty(0)
        for errors in self._lbfgs(problem) if self.trainer == "l-bfgs" else self._stochastic(problem, rng):
            if not np.abs(self.weights_).max() < 1e6:
                cause = f"Training diverged at a learning rate of {self.rate:g}."
                raise Diverged(cause, "Lower the rate or the momentum, or use the L-BFGS trainer.")
            self.loss_curve_ = np.concatenate([self.loss_curve_, errors / targets.shape[1]])
            yield Progress(TRAINING, len(self.loss_curve_), self.epochs)

    def predict_arrays(self, inputs: Floats) -> Floats:
        width = self.sizes_[0]
        scaled = np.ascontiguousarray((inputs - self.centres_[:width]) / self.spreads_[:width])
        predictions = np.empty((len(inputs), self.sizes_[-1]))
        for rows in row_blocks(len(inputs), 2048):
            predictions[rows] = forward(self.weights_, self.sizes_, self.logistic_, scaled[rows])[-1]
        return np.asarray(predictions * self.spreads_[width:] + self.centres_[width:])

    def _load(self, network: Network) -> None:
        self.sizes_ = np.array(network.sizes, np.int64)
        self.logistic_ = network.activation == "logistic"
        self.centres_ = np.array(network.centres)
        self.spreads_ = np.array(network.spreads)
        self.weights_ = np.array(network.weights)

    def _initialise(self, inputs: Floats, targets: Floats, rng: np.random.Generator) -> None:
        self.sizes_ = np.array([inputs.shape[1], *self.layers, targets.shape[1]], np.int64)
        self.logistic_ = {"logistic": True, "tanh": False}[self.activation]
        self.centres_, self.spreads_ = np.hstack([input_scaling(inputs), output_scaling(targets)])
        # Glorot's rule keeps the signal the same size from layer to layer.
        layers = [
            rng.uniform(-1, 1, (fan_in + 1) * fan_out) * (6 / (fan_in + fan_out)) ** 0.5
            for fan_in, fan_out in pairwise(self.sizes_)
        ]
        self.weights_ = np.concatenate(layers)

    def _training_problem(self, inputs: Floats, targets: Floats) -> trainers.TrainingProblem:
        scaled = (np.hstack([inputs, targets]) - self.centres_) / self.spreads_
        decay = np.full(len(self.weights_), self.penalty / len(inputs))
        if not self.start:
            for layer in layers_of(decay, self.sizes_.tolist()):
                layer[-1] = 0
        return trainers.TrainingProblem(
            self.weights_,
            self.sizes_,
            self.logistic_,
            np.ascontiguousarray(scaled[:, : inputs.shape[1]]),
            np.ascontiguousarray(scaled[:, inputs.shape[1] :]),
            self.weights_.copy() if self.start else np.zeros(len(decay)),
            decay,
        )

    def _stochastic(self, problem: trainers.TrainingProblem, rng: np.random.Generator) -> Iterator[Floats]:
        """Train by samples or batches, giving the errors of the epochs that each call of the kernel completes."""
        rows = len(problem.inputs)
        steps = 0
        state = np.zeros((2, len(problem.weights)))
        momentum = {"momentum": float(self.momentum), "backpropagation": 0.0, "adam": 0.0}[self.trainer]
        at_once = max(WORK // (len(problem.weights) + 100) // trainers.BATCH, 1) * trainers.BATCH
        for epochs in row_blocks(self.epochs, max(at_once // rows, 1)):
            orders = np.tile(np.arange(rows, dtype=np.int64), (epochs.stop - epochs.start, 1))
            order = (rng.permuted(orders, axis=1) if self.shuffle else orders).ravel()
            squares = np.empty(len(order))
            for part in row_blocks(len(order), at_once):
                if part.start:
                    yield np.empty(0)
                if self.trainer == "adam":
                    trainers.adam(problem, order[part], float(self.rate), steps, state, squares[part])
                    steps += -(-len(order[part]) // trainers.BATCH)
                else:
                    trainers.sgd(problem, order[part], float(self.rate), momentum, state[0], squares[part])
            yield squares.clip(max=1e100).reshape(-1, rows).mean(axis=1)

    def _lbfgs(self, problem: trainers.TrainingProblem) -> Iterator[Floats]:
        count = len(problem.weights)
        gradient = np.empty(count)
        past = np.empty((2, trainers.LBFGS_MEMORY, count))
        value, _ = trainers.objective(problem, problem.inputs, problem.targets, gradient)
        for epochs in row_blocks(self.epochs, max(3 * WORK // (count + 100) // (len(problem.inputs) + 50), 1)):
            errors = np.empty(epochs.stop - epochs.start)
            taken, value = trainers.lbfgs(problem, epochs.start, value, gradient, past, errors)
            yield errors[:taken]
            if taken < len(errors):
                return


def layers_of(weights: Floats, sizes: Sequence[int]) -> list[Floats]:
    """A view of each layer's weights, (feeding units + 1, units), with the biases in the last row."""
    layers = []
    at = 0
    for fan_in, fan_out in pairwise(sizes):
        layers.append(weights[at : at + (fan_in + 1) * fan_out].reshape(fan_in + 1, fan_out))
        at += (fan_in + 1) * fan_out
    return layers
