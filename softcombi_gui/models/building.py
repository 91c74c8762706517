"""The estimator that each kind of `ModelSpec` stands for."""

from collections.abc import Sequence
from typing import Any, cast

from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.dataset import Dataset
from softcombi_gui.models.estimators.base import TRAINING, Regressor, run_concurrently
from softcombi_gui.models.estimators.cross_validated import CrossValidatedEnsemble
from softcombi_gui.models.estimators.gaussian_process import GaussianProcessEstimator
from softcombi_gui.models.estimators.regressors import (
    Adaline,
    ExtraTrees,
    GaussianProcessRegressor,
    RadialBasisNetwork,
    SupportVectorRegressor,
)
from softcombi_gui.models.mlp.ensemble import PerceptronEnsemble
from softcombi_gui.models.mlp.perceptron import Perceptron
from softcombi_gui.models.mlp.transfer import TransferEnsemble
from softcombi_gui.models.spec import ModelSpec, Network

_LEARNERS: dict[str, Any] = {
    "perceptron": Perceptron,
    "gaussian": GaussianProcessRegressor,
    "support-vector": SupportVectorRegressor,
    "radial-basis": RadialBasisNetwork,
    "trees": ExtraTrees,
    "linear": Adaline,
}


def learner_for(spec: ModelSpec, seed: int = 0) -> Regressor:
    """A single model of any number of outputs, as the model search compares them."""
    learner: Regressor = _LEARNERS[spec.kind](**spec.model_dump(include=set(spec.adjustable)), random_state=seed)
    return learner


def trained_network(spec: ModelSpec, data: Dataset, seed: int, start: Network | None = None) -> Job[Network]:
    """One perceptron for all the outputs."""
    perceptron = cast(Perceptron, learner_for(spec, seed))
    perceptron.start = start
    yield from run_concurrently([perceptron.learn(data.inputs, data.targets)], lambda _: Progress(TRAINING))
    return perceptron.network(data.input_names, data.output_names)


def with_uncertainty(spec: ModelSpec, seed: int, inputs: Sequence[str], output: str) -> Any:
    if spec.start:
        return TransferEnsemble(spec.start, tuple(inputs), output, seed)
    if spec.kind == "ensemble":
        return PerceptronEnsemble(random_state=seed)
    if spec.kind == "gaussian":
        return GaussianProcessEstimator(seed)
    return CrossValidatedEnsemble([learner_for(spec)], copies=3 if spec.kind == "perceptron" else 1, random_state=seed)
