"""An ensemble of perceptrons whose weight penalty is chosen by cross-validation."""

from collections.abc import Sequence

from softcombi_gui.arrays import Floats
from softcombi_gui.models.estimators.base import Regressor
from softcombi_gui.models.estimators.cross_validated import CrossValidatedEnsemble
from softcombi_gui.models.mlp.perceptron import Perceptron

MANY_ROWS = 600  # beyond these, batches of rows teach more for the effort than whole passes do


class PerceptronEnsemble(CrossValidatedEnsemble):
    """Networks with the two weight penalties that cross-validate best, each from several random starts."""

    def __init__(self, layers: Sequence[int] = (16, 8), kept: int = 2, copies: int = 3, random_state: int | None = 0):
        self.layers = layers
        self.kept = kept
        self.copies = copies
        self.random_state = random_state

    def _candidates(self, inputs: Floats) -> Sequence[Regressor]:
        return default_perceptrons(len(inputs), self.layers)


def default_perceptrons(rows: int, layers: Sequence[int] = (16, 8)) -> list[Perceptron]:
    """Networks of which one suits most data of this size, from the smoothest to the most pliant."""
    if rows <= MANY_ROWS:
        return [Perceptron(layers, epochs=150, penalty=penalty) for penalty in (3.0, 0.7, 0.15, 0.02)]
    epochs = max(300_000 // rows, 3)
    return [Perceptron(layers, trainer="adam", rate=0.005, epochs=epochs, penalty=penalty) for penalty in (2.0, 0.2)]
