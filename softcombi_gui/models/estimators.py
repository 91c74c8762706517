"""The estimator that each kind of `ModelSpec` stands for."""

from collections.abc import Sequence
from typing import Any

from softcombi_gui.models.committee import Committee
from softcombi_gui.models.ensemble import PerceptronEnsemble
from softcombi_gui.models.learner import Learner
from softcombi_gui.models.perceptron import Perceptron
from softcombi_gui.models.rivals import Adaline, Gaussian, RadialBasis, SupportVectors, Trees
from softcombi_gui.models.spec import ModelSpec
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


def with_uncertainty(spec: ModelSpec, seed: int, inputs: Sequence[str], output: str) -> Any:
    if spec.start:
        return Transfer(spec.start, tuple(inputs), output, seed)
    if spec.kind == "ensemble":
        return PerceptronEnsemble(random_state=seed)
    if spec.kind == "gaussian":
        from softcombi_gui.models.gaussian import GaussianProcess

        return GaussianProcess()
    return Committee([learner_for(spec)], copies=3 if spec.kind == "perceptron" else 1, random_state=seed)
