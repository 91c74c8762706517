"""Training the one perceptron that a search or the user has chosen."""

from softcombi_gui.jobs import Job, Progress
from softcombi_gui.models.dataset import Dataset
from softcombi_gui.models.estimators.base import TRAINING, run_concurrently
from softcombi_gui.models.mlp.kinds import PerceptronKind
from softcombi_gui.models.mlp.network import Network
from softcombi_gui.models.spec import ModelSpec


def trained_network(spec: ModelSpec, data: Dataset, seed: int, start: Network | None = None) -> Job[Network]:
    """One perceptron for all the outputs, from random weights or from those of `start`."""
    kind = spec.configured()
    assert isinstance(kind, PerceptronKind)
    perceptron = kind.regressor(seed)
    perceptron.start = start
    yield from run_concurrently([perceptron.fit_arrays(data.inputs, data.targets)], lambda _: Progress(TRAINING))
    return perceptron.network(data.input_names, data.output_names)
