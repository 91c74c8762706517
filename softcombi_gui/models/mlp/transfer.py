"""Transfer learning: fine-tuning the network of a related reaction, with an L2 penalty towards its weights."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.cores import single_threaded_blas
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.estimators.base import TRAINING, Regressor, input_scaling, output_scaling, run_concurrently
from softcombi_gui.models.estimators.cross_validated import CrossValidatedEnsemble
from softcombi_gui.models.estimators.regressors import GaussianProcessRegressor
from softcombi_gui.models.folds import at_most
from softcombi_gui.models.mlp.backpropagation import forward
from softcombi_gui.models.mlp.ensemble import MANY_ROWS, default_perceptrons
from softcombi_gui.models.mlp.network import Network
from softcombi_gui.models.mlp.perceptron import Perceptron, layers_of

# Penalties on the adaptation and on leaving the old weights: for noisy results first, and for many results last.
PENALTIES = ((1.0, 30.0), (0.1, 30.0), (0.02, 30.0), (0.005, 0.5), (0.03, 0.02))
ADAPTING_STEPS = 25


class FineTunedNetwork(Regressor):
    """One output of a related reaction's network, adapted to the new data and then trained on them.

    A related reaction is mostly the old one sooner or later, hotter or colder, and with other shares of its products.
    So a shift and a stretch of each input and a mixture of the old outputs are fitted first, which takes few results.
    """

    def __init__(
        self,
        start: Network,
        output: int,
        adaptation_penalty: float = 0.1,
        penalty: float = 30.0,
        random_state: int | None = 0,
    ) -> None:
        self.start = start
        self.output = output
        self.adaptation_penalty = adaptation_penalty
        self.penalty = penalty
        self.random_state = random_state

    def fit_arrays(self, inputs: Floats, targets: Floats) -> Job[None]:
        start = self.start
        width = inputs.shape[1]
        (mean,), (deviation,) = output_scaling(targets)
        rows = at_most(np.arange(len(inputs)), MANY_ROWS, np.random.default_rng(self.random_state))
        scaled = (inputs[rows] - start.centres[:width]) / start.spreads[:width]
        stretch, shift, mixture = yield from self._adaptation(scaled, (targets[rows, 0] - mean) / deviation)
        first, *middle, last = layers_of(np.array(start.weights), start.sizes)
        first = np.vstack([first[:-1] * (1 + stretch[:, None]), first[-1] + shift @ first[:-1]])
        last = last @ mixture[:-1]
        last[-1] += mixture[-1]
        scaling = (*start.centres[:width], mean), (*start.spreads[:width], deviation)
        adapted = _rebuilt(start, [first, *middle, last], *scaling, outputs=(start.outputs[self.output],))
        epochs = max(min(100, 100 * MANY_ROWS // len(inputs)), 30)
        self.perceptron_ = Perceptron(start=adapted, penalty=self.penalty, epochs=epochs)
        for progress in self.perceptron_.fit_arrays(inputs, targets):
            self.loss_curve_ = self.perceptron_.loss_curve_
            yield progress

    def predict_arrays(self, inputs: Floats) -> Floats:
        return self.perceptron_.predict_arrays(inputs)

    def _adaptation(self, inputs: Floats, target: Floats) -> Job[list[Floats]]:
        """The stretches, the shifts, and the mixture followed by a constant: by Gauss-Newton steps."""
        old = Perceptron.of(self.start)
        width = inputs.shape[1]
        layers = layers_of(old.weights_, self.start.sizes)
        own = 2 * width + self.output

        def linearised(values: Floats) -> tuple[Floats, Floats]:
            stretch, shift, mixture = np.split(values, [width, 2 * width])
            moved = np.ascontiguousarray(inputs * (1 + stretch) + shift)
            _, *hidden, outputs = forward(old.weights_, old.sizes_, old.logistic_, moved)
            jacobian = layers[-1][:-1] @ mixture[:-1]
            for layer, units in zip(layers[-2::-1], hidden[::-1], strict=True):
                jacobian = (jacobian * (units * (1 - units) if old.logistic_ else 1 - units**2)) @ layer[:-1].T
            outputs = np.column_stack([outputs, np.ones(len(inputs))])
            return outputs @ mixture - target, np.hstack([jacobian * inputs, jacobian, outputs])

        # A shift is the likeliest change, and the level and scale of the output itself are nearly free.
        ridge = np.r_[np.full(width, 10.0), np.ones(width + len(self.start.outputs)), 1e-4]
        ridge[own] = 0.01
        ridge *= self.adaptation_penalty
        identity = np.eye(1, len(ridge), own)[0]
        values = identity
        least_loss = np.inf
        step = np.zeros(len(ridge))
        for _ in range(ADAPTING_STEPS):
            residuals, jacobian = linearised(values - step)
            if (loss := residuals @ residuals + ridge @ (values - step - identity) ** 2) >= least_loss:
                step = step / 3
                continue
            values = values - step
            gain = least_loss - loss
            least_loss = loss
            if gain < 1e-5 * loss:
                break
            step = np.linalg.solve(
                jacobian.T @ jacobian + np.diag(ridge), jacobian.T @ residuals + ridge * (values - identity)
            )
            yield Progress(TRAINING)
        return np.split(values, [width, 2 * width])


class TransferEnsemble(CrossValidatedEnsemble):
    """One output of `start`, retrained; or a model from nothing, where that cross-validates better.

    `inputs` names the first columns of X. `helped_` tells whether the transferred network is the one in use.
    """

    kept = 2
    copies = 1

    def __init__(self, start: Network, inputs: Sequence[str], output: str, random_state: int | None = 0) -> None:
        self.start = start
        self.inputs = inputs
        self.output = output
        self.random_state = random_state

    @property
    def helped_(self) -> bool:
        return isinstance(self.members_[0], FineTunedNetwork)

    def _candidates(self, inputs: Floats) -> Sequence[Regressor]:
        fresh: list[Regressor] = [
            *default_perceptrons(len(inputs)),
            *[GaussianProcessRegressor()] * (len(inputs) <= MANY_ROWS),
        ]
        if self.output not in self.start.outputs:
            return fresh
        start = _on_columns(self.start, [*self.inputs, *[""] * (inputs.shape[1] - len(self.inputs))], inputs)
        penalties = PENALTIES if len(inputs) <= MANY_ROWS else PENALTIES[-1:]
        return [*(FineTunedNetwork(start, start.outputs.index(self.output), *pair) for pair in penalties), *fresh]

    def _choose(self, candidates: Sequence[Regressor]) -> Ints:
        """All are of the best one's side."""
        ranked = np.argsort(self.errors_, kind="stable")
        transferred = np.array([isinstance(candidates[index], FineTunedNetwork) for index in ranked])
        return ranked[transferred == transferred[0]][: self.kept]


def with_new_inputs(network: Network, old: Floats, new: Floats, names: Sequence[str]) -> Job[Network]:
    """The network for other inputs, given the same points as its `old` inputs and as the `new` ones.

    Where the old are linear in the new, its answers are the same. Otherwise it is trained to give them.
    """
    perceptron = Perceptron.of(network)
    width = len(network.inputs)
    first = layers_of(perceptron.weights_, network.sizes)[0]
    centres, spreads = input_scaling(new)
    with single_threaded_blas():
        sums = (old - perceptron.centres_[:width]) / perceptron.spreads_[:width] @ first[:-1] + first[-1]
        weights = np.linalg.lstsq((new - centres) / spreads, sums - sums.mean(axis=0), rcond=1e-8)[0]
        start = _with_inputs(network, names, centres, spreads, np.vstack([weights, sums.mean(axis=0)]))
        predictions = perceptron.predict_arrays(old)
        if np.allclose(Perceptron.of(start).predict_arrays(new), predictions):
            return start
    student = Perceptron(start=start, penalty=0.001, epochs=1000)
    yield from run_concurrently([student.fit_arrays(new, predictions)], lambda _: Progress(TRAINING))
    return student.network(names, network.outputs)


def _on_columns(network: Network, names: Sequence[str], inputs: Floats) -> Network:
    """The network for these columns. One that it does not know starts with no weight; one gone is held average."""
    first = layers_of(np.array(network.weights), network.sizes)[0]
    (centres, spreads) = input_scaling(inputs)
    weights = np.zeros((len(names) + 1, first.shape[1]))
    rows = {name: row for row, name in enumerate(network.inputs)}
    for column, name in enumerate(names):
        if (row := rows.get(name)) is not None:
            centres[column] = network.centres[row]
            spreads[column] = network.spreads[row]
            weights[column] = first[row]
    weights[-1] = first[-1]
    return _with_inputs(network, names, centres, spreads, weights)


def _with_inputs(network: Network, names: Sequence[str], centres: Floats, spreads: Floats, first: Floats) -> Network:
    width = len(network.inputs)
    (_, *later) = layers_of(np.array(network.weights), network.sizes)
    scaling = (*centres, *network.centres[width:]), (*spreads, *network.spreads[width:])
    return _rebuilt(network, [first, *later], *scaling, inputs=tuple(names))


def _rebuilt(
    network: Network, layers: Sequence[Floats], centres: Sequence[float], spreads: Sequence[float], **names: Any
) -> Network:
    weights = np.concatenate([layer.ravel() for layer in layers]).tolist()
    return Network.model_validate(dict(network) | names | {"weights": weights, "centres": centres, "spreads": spreads})
