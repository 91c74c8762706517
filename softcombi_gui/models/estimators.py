"""The estimator that each kind of `ModelSpec` stands for."""

from collections.abc import Sequence
from typing import Any, cast

from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.committee import Committee
from softcombi_gui.models.dataset import Dataset
from softcombi_gui.models.ensemble import PerceptronEnsemble
from softcombi_gui.models.gaussian import GaussianProcess
from softcombi_gui.models.learner import TRAINING, Learner, side_by_side
from softcombi_gui.models.perceptron import Perceptron
from softcombi_gui.models.rivals import Adaline, Gaussian, RadialBasis, SupportVectors, Trees
from softcombi_gui.models.spec import ModelSpec, Network
from softcombi_gui.models.transfer import Transfer

_LEARNERS: dict[str, Any] = {
    "perceptron": Perceptron,
    "gaussian": Gaussian,
    "support-vector": SupportVectors,
    "radial-basis": RadialBasis,
    "trees": Trees,
    "linear": Adaline,
}


def learner_for(spec: ModelSpec, seed: int = 0) -> Learner:
    """A single model of any number of outputs, as the model search compares them."""
    learner: Learner = _LEARNERS[spec.kind](**spec.model_dump(include=set(spec.adjustable)), random_state=seed)
    return learner


def trained_network(spec: ModelSpec, data: Dataset, seed: int, start: Network | None = None) -> Job[Network]:
    """One perceptron for all the outputs."""
    perceptron = cast(Perceptron, learner_for(spec, seed))
    perceptron.start = start
    yield from side_by_side([perceptron.learn(data.inputs, data.targets)], lambda _: Progress(TRAINING))
    return perceptron.network(data.input_names, data.output_names)


def with_uncertainty(spec: ModelSpec, seed: int, inputs: Sequence[str], output: str) -> Any:
    if spec.start:
        return Transfer(spec.start, tuple(inputs), output, seed)
    if spec.kind == "ensemble":
        return PerceptronEnsemble(random_state=seed)
    if spec.kind == "gaussian":
        return GaussianProcess(seed)
    return Committee([learner_for(spec)], copies=3 if spec.kind == "perceptron" else 1, random_state=seed)
