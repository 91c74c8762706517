"""The kinds of model that are made of perceptrons."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from softcombi_gui.models.estimators.kinds import EstimatorKind
from softcombi_gui.models.kind import Penalty
from softcombi_gui.models.mlp.network import TRAINER_TITLES, Activation, Layers, Network, Trainer
from softcombi_gui.settings import labels

if TYPE_CHECKING:
    from softcombi_gui.models.mlp.perceptron import Perceptron


class PerceptronKind(EstimatorKind):
    """One perceptron of the user's choosing or, given a `start`, a related reaction's network fine-tuned."""

    title: ClassVar[str] = "Perceptron (MLP)"
    about: ClassVar[str] = "The thesis's neural network, with layers and a trainer of your choice."
    copies: ClassVar[int] = 3

    layers: Layers = Field(
        default=(8,),
        title="Hidden layers",
        description="The units in each of one or two hidden layers, such as 8 or 6 4",
    )
    activation: Activation = Field(
        default="tanh", title="Activation", description="How a hidden unit responds to its input"
    )
    trainer: Trainer = Field(
        default="l-bfgs",
        title="Trainer",
        description="How the weights are adjusted",
        json_schema_extra=labels(TRAINER_TITLES | {"momentum": "With momentum"}),
    )
    rate: float = Field(default=0.02, gt=0, le=2, title="Learning rate", description="The size of each adjustment")
    momentum: float = Field(
        default=0.8,
        ge=0,
        lt=1,
        title="Momentum",
        description="The share of each adjustment that is carried into the next",
    )
    epochs: int = Field(default=300, ge=1, le=100_000, title="Epochs", description="Passes over the training data")
    penalty: Penalty = 0.1
    start: Network | None = Field(default=None, description="A related reaction's network, which training starts from")
    origin: str = Field(default="", description="The library model that `start` came from")

    @property
    def takes_link(self) -> bool:
        """A related reaction's network has learnt the response's own scale."""
        return not self.start

    @property
    def adjustable(self) -> tuple[str, ...]:
        if self.start:
            return ()
        step_settings = {"l-bfgs": (), "momentum": ("rate", "momentum")}.get(self.trainer, ("rate",))
        return ("layers", "activation", "trainer", *step_settings, "epochs", "penalty")

    @property
    def summary(self) -> str:
        if self.start:
            return ""
        hidden = " + ".join(map(str, self.layers))
        return f"{hidden} {self.activation} units, {TRAINER_TITLES[self.trainer]}, {self.parameters}"

    def regressor(self, seed: int = 0) -> "Perceptron":
        from softcombi_gui.models.mlp.perceptron import Perceptron

        return Perceptron(**self.model_dump(include=set(self.adjustable)), random_state=seed)

    def estimator(self, seed: int, inputs: Sequence[str], output: str) -> Any:
        if not self.start:
            return super().estimator(seed, inputs, output)
        from softcombi_gui.models.mlp.transfer import TransferEnsemble

        return TransferEnsemble(self.start, tuple(inputs), output, seed)


class EnsembleKind(EstimatorKind):
    """`PerceptronEnsemble`."""

    title: ClassVar[str] = "Perceptron ensemble"
    about: ClassVar[str] = "Several neural networks, whose smoothness is chosen by cross-validation."

    def estimator(self, seed: int, inputs: Sequence[str], output: str) -> Any:
        from softcombi_gui.models.mlp.ensemble import PerceptronEnsemble

        return PerceptronEnsemble(random_state=seed)
