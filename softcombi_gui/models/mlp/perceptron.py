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
from softcombi_gui.models.spec import Activation, Network, Trainer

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
        """A stored network, ready to `answer`."""
        perceptron = cls()
        perceptron._adopt(network)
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

    def learn(self, inputs: Floats, targets: Floats) -> Job[None]:
        rng = np.random.default_rng(self.random_state)
        if self.start:
            self._adopt(self.start)
        else:
            self._begin(inputs, targets, rng)
        lesson = self._lesson(inputs, targets)
        self.loss_curve_ = np.empty(0)
        for errors in self._lbfgs(lesson) if self.trainer == "l-bfgs" else self._stochastic(lesson, rng):
            if not np.abs(self.weights_).max() < 1e6:
                cause = f"Training diverged at a learning rate of {self.rate:g}."
                raise Diverged(cause, "Lower the rate or the momentum, or use the L-BFGS trainer.")
            self.loss_curve_ = np.concatenate([self.loss_curve_, errors / targets.shape[1]])
            yield Progress(TRAINING, len(self.loss_curve_), self.epochs)

    def answer(self, inputs: Floats) -> Floats:
        width = self.sizes_[0]
        scaled = np.ascontiguousarray((inputs - self.centres_[:width]) / self.spreads_[:width])
        answers = np.empty((len(inputs), self.sizes_[-1]))
        for rows in row_blocks(len(inputs), 2048):
            answers[rows] = forward(self.weights_, self.sizes_, self.logistic_, scaled[rows])[-1]
        return np.asarray(answers * self.spreads_[width:] + self.centres_[width:])

    def _adopt(self, network: Network) -> None:
        self.sizes_ = np.array(network.sizes, np.int64)
        self.logistic_ = network.activation == "logistic"
        self.centres_ = np.array(network.centres)
        self.spreads_ = np.array(network.spreads)
        self.weights_ = np.array(network.weights)

    def _begin(self, inputs: Floats, targets: Floats, rng: np.random.Generator) -> None:
        self.sizes_ = np.array([inputs.shape[1], *self.layers, targets.shape[1]], np.int64)
        self.logistic_ = {"logistic": True, "tanh": False}[self.activation]
        self.centres_, self.spreads_ = np.hstack([input_scaling(inputs), output_scaling(targets)])
        # Glorot's rule keeps the signal the same size from layer to layer.
        layers = [
            rng.uniform(-1, 1, (feeding + 1) * fed) * (6 / (feeding + fed)) ** 0.5
            for feeding, fed in pairwise(self.sizes_)
        ]
        self.weights_ = np.concatenate(layers)

    def _lesson(self, inputs: Floats, targets: Floats) -> trainers.Lesson:
        scaled = (np.hstack([inputs, targets]) - self.centres_) / self.spreads_
        decay = np.full(len(self.weights_), self.penalty / len(inputs))
        if not self.start:
            for layer in layers_of(decay, self.sizes_.tolist()):
                layer[-1] = 0
        return trainers.Lesson(
            self.weights_,
            self.sizes_,
            self.logistic_,
            np.ascontiguousarray(scaled[:, : inputs.shape[1]]),
            np.ascontiguousarray(scaled[:, inputs.shape[1] :]),
            self.weights_.copy() if self.start else np.zeros(len(decay)),
            decay,
        )

    def _stochastic(self, lesson: trainers.Lesson, rng: np.random.Generator) -> Iterator[Floats]:
        """Train by samples or batches, giving the errors of the epochs that each call of the kernel completes."""
        rows = len(lesson.inputs)
        steps = 0
        state = np.zeros((2, len(lesson.weights)))
        momentum = {"momentum": float(self.momentum), "backpropagation": 0.0, "adam": 0.0}[self.trainer]
        at_once = max(WORK // (len(lesson.weights) + 100) // trainers.BATCH, 1) * trainers.BATCH
        for epochs in row_blocks(self.epochs, max(at_once // rows, 1)):
            orders = np.tile(np.arange(rows, dtype=np.int64), (epochs.stop - epochs.start, 1))
            order = (rng.permuted(orders, axis=1) if self.shuffle else orders).ravel()
            squares = np.empty(len(order))
            for part in row_blocks(len(order), at_once):
                if part.start:
                    yield np.empty(0)
                if self.trainer == "adam":
                    trainers.adam(lesson, order[part], float(self.rate), steps, state, squares[part])
                    steps += -(-len(order[part]) // trainers.BATCH)
                else:
                    trainers.by_sample(lesson, order[part], float(self.rate), momentum, state[0], squares[part])
            yield squares.clip(max=1e100).reshape(-1, rows).mean(axis=1)

    def _lbfgs(self, lesson: trainers.Lesson) -> Iterator[Floats]:
        count = len(lesson.weights)
        gradient = np.empty(count)
        past = np.empty((2, trainers.REMEMBERED, count))
        value, _ = trainers.objective(lesson, lesson.inputs, lesson.targets, gradient)
        for epochs in row_blocks(self.epochs, max(3 * WORK // (count + 100) // (len(lesson.inputs) + 50), 1)):
            errors = np.empty(epochs.stop - epochs.start)
            taken, value = trainers.lbfgs(lesson, epochs.start, value, gradient, past, errors)
            yield errors[:taken]
            if taken < len(errors):
                return


def layers_of(weights: Floats, sizes: Sequence[int]) -> list[Floats]:
    """A view of each layer's weights, (feeding units + 1, units), with the biases in the last row."""
    layers = []
    at = 0
    for feeding, fed in pairwise(sizes):
        layers.append(weights[at : at + (feeding + 1) * fed].reshape(feeding + 1, fed))
        at += (feeding + 1) * fed
    return layers
