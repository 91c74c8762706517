"""Starting from the network of a related reaction."""

from collections.abc import Mapping, Sequence

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.jobs import Job
from softcombi_gui.models.committee import Committee
from softcombi_gui.models.ensemble import MANY_ROWS, sound_perceptrons
from softcombi_gui.models.learner import Learner, input_scaling, output_scaling
from softcombi_gui.models.perceptron import Perceptron, layers_of
from softcombi_gui.models.rivals import Gaussian
from softcombi_gui.models.spec import Network

TETHERS = (30.0, 3.0, 0.3, 0.03)  # penalties on leaving the old weights, firmest first


class Retrained(Learner):
    """A network of one output, brought to the level and the scale of the new data and then trained on them."""

    def __init__(self, start: Network, penalty: float = 1.0, random_state: int | None = 0) -> None:
        self.start, self.penalty, self.random_state = start, penalty, random_state

    def learn(self, inputs: Floats, targets: Floats) -> Job[None]:
        old = Perceptron.of(self.start)
        (mean,), (deviation,) = output_scaling(targets)
        said = (old.answer(inputs)[:, 0] - old.centres_[-1]) / old.spreads_[-1]
        slope = np.mean((said - said.mean()) * (targets[:, 0] - mean) / deviation) / (said.var() + 1e-9)
        last = layers_of(old.weights_, self.start.sizes)[-1]
        last[-1] -= said.mean()
        last *= slope
        old.centres_[-1], old.spreads_[-1] = mean, deviation
        start = old.network(self.start.inputs, self.start.outputs)
        epochs = max(min(150, 150 * MANY_ROWS // len(inputs)), 30)
        self.perceptron_ = Perceptron(start=start, penalty=self.penalty, epochs=epochs)
        for progress in self.perceptron_.learn(inputs, targets):
            self.loss_curve_ = self.perceptron_.loss_curve_
            yield progress

    def answer(self, inputs: Floats) -> Floats:
        return self.perceptron_.answer(inputs)


class Transfer(Committee):
    """One output of `start`, retrained; or a model from nothing, where that cross-validates better.

    `inputs` names the first columns of X. `helped_` tells whether the transferred network is the one in use.
    """

    kept = copies = 1

    def __init__(self, start: Network, inputs: Sequence[str], output: str, random_state: int | None = 0) -> None:
        self.start, self.inputs, self.output, self.random_state = start, inputs, output, random_state

    @property
    def helped_(self) -> bool:
        return isinstance(self.members_[0], Retrained)

    def _candidates(self, inputs: Floats) -> Sequence[Learner]:
        fresh: list[Learner] = [*sound_perceptrons(len(inputs)), *[Gaussian()] * (len(inputs) <= MANY_ROWS)]
        if self.output not in self.start.outputs:
            return fresh
        names = [*self.inputs, *[""] * (inputs.shape[1] - len(self.inputs))]
        start = _on_columns(with_outputs(self.start, {self.output: self.output}), names, inputs)
        return [*(Retrained(start, penalty) for penalty in TETHERS), *fresh]


def with_outputs(network: Network, outputs: Mapping[str, str]) -> Network:
    """Only the outputs named, as {new name: old name}."""
    perceptron, columns = Perceptron.of(network), [network.outputs.index(name) for name in outputs.values()]
    *hidden, last = layers_of(perceptron.weights_, network.sizes)
    kept = [*range(len(network.inputs)), *(len(network.inputs) + column for column in columns)]
    changes = {
        "outputs": tuple(outputs),
        "centres": tuple(perceptron.centres_[kept].tolist()),
        "spreads": tuple(perceptron.spreads_[kept].tolist()),
        "weights": _flat([*hidden, last[:, columns]]),
    }
    return network.model_copy(update=changes)


def recast(network: Network, old: Floats, new: Floats, names: Sequence[str]) -> Network:
    """The network for other inputs, given the same points as its `old` inputs and as the `new` ones.

    It gives the same answers wherever the old inputs are linear in the new.
    """
    perceptron, width = Perceptron.of(network), len(network.inputs)
    first = layers_of(perceptron.weights_, network.sizes)[0]
    sums = (old - perceptron.centres_[:width]) / perceptron.spreads_[:width] @ first[:-1] + first[-1]
    centres, spreads = input_scaling(new)
    weights = np.linalg.lstsq((new - centres) / spreads, sums - sums.mean(axis=0), rcond=1e-8)[0]
    return _with_inputs(network, names, centres, spreads, np.vstack([weights, sums.mean(axis=0)]))


def _on_columns(network: Network, names: Sequence[str], inputs: Floats) -> Network:
    """The network for these columns. One that it does not know starts with no weight; one gone is held average."""
    first = layers_of(np.array(network.weights), network.sizes)[0]
    (centres, spreads), weights = input_scaling(inputs), np.zeros((len(names) + 1, first.shape[1]))
    rows = {name: row for row, name in enumerate(network.inputs)}
    for column, name in enumerate(names):
        if (row := rows.get(name)) is not None:
            centres[column], spreads[column], weights[column] = network.centres[row], network.spreads[row], first[row]
    weights[-1] = first[-1]
    return _with_inputs(network, names, centres, spreads, weights)


def _with_inputs(network: Network, names: Sequence[str], centres: Floats, spreads: Floats, first: Floats) -> Network:
    width = len(network.inputs)
    changes = {
        "inputs": tuple(names),
        "centres": (*centres.tolist(), *network.centres[width:]),
        "spreads": (*spreads.tolist(), *network.spreads[width:]),
        "weights": _flat([first, *layers_of(np.array(network.weights), network.sizes)[1:]]),
    }
    return network.model_copy(update=changes)


def _flat(layers: Sequence[Floats]) -> tuple[float, ...]:
    return tuple(np.concatenate([layer.ravel() for layer in layers]).tolist())
