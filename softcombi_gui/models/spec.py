"""Which model to fit, as plain data that a campaign can store."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

Kind: TypeAlias = Literal[
    "automatic", "perceptron", "ensemble", "gaussian", "support-vector", "radial-basis", "trees", "linear"
]
Activation: TypeAlias = Literal["tanh", "logistic"]
Trainer: TypeAlias = Literal["backpropagation", "momentum", "adam", "l-bfgs"]
MOST_UNITS = 256
Layers: TypeAlias = Annotated[tuple[Annotated[int, Field(ge=1, le=MOST_UNITS)], ...], Field(min_length=1, max_length=2)]

KIND_TITLES: dict[Kind, str] = {
    "automatic": "Automatic",
    "perceptron": "Perceptron (MLP)",
    "ensemble": "Perceptron ensemble",
    "gaussian": "Gaussian process",
    "support-vector": "Support-vector regression",
    "radial-basis": "Radial-basis network",
    "trees": "Tree ensemble",
    "linear": "Linear (Adaline)",
}
TRAINER_TITLES: dict[Trainer, str] = {
    "backpropagation": "Backpropagation",
    "momentum": "Backpropagation with momentum",
    "adam": "Adam",
    "l-bfgs": "L-BFGS",
}


def labels(titles: Mapping[Any, str]) -> dict[str, Any]:
    """What a generated form calls a setting's choices."""
    return {"labels": dict(titles)}


class Network(BaseModel):
    """A trained perceptron. It works on (value - centre) / spread, for its inputs and then its outputs."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    inputs: tuple[str, ...] = Field(min_length=1)
    outputs: tuple[str, ...] = Field(min_length=1)
    layers: Layers
    activation: Activation
    centres: tuple[float, ...] = Field(repr=False)
    spreads: tuple[Annotated[float, Field(gt=0)], ...] = Field(repr=False)
    # Layer after layer: a row of weights for each unit that feeds it, then its biases.
    weights: tuple[float, ...] = Field(repr=False)

    @property
    def sizes(self) -> tuple[int, ...]:
        return (len(self.inputs), *self.layers, len(self.outputs))

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if len(self.weights) != (needed := weight_count(self.sizes)):
            raise ValueError(f"its layers need {needed} weights, and it has {len(self.weights)}")
        if not len(self.centres) == len(self.spreads) == len(self.inputs) + len(self.outputs):
            raise ValueError("it needs a centre and a spread for each input and output")
        return self


class ModelSpec(BaseModel):
    """A kind of model and its settings. Those that a kind has no use for are left at their defaults."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    kind: Kind = Field(
        default="automatic",
        title="Model",
        description="Automatic suits nearly every campaign",
        json_schema_extra=labels(KIND_TITLES),
    )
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
    penalty: float = Field(
        default=0.1,
        ge=0,
        le=1000,
        title="Weight penalty",
        description="More gives a smoother model that follows noise less",
    )
    width: float = Field(
        default=1.0, gt=0, le=100, title="Kernel width", description="How far the influence of one experiment reaches"
    )
    start: Network | None = Field(default=None, description="A related reaction's network, which training starts from")
    origin: str = Field(default="", description="The library model that `start` came from")

    @property
    def title(self) -> str:
        return f"Perceptron from '{self.origin}'" if self.start else KIND_TITLES[self.kind]

    @property
    def adjustable(self) -> tuple[str, ...]:
        """The settings that have an effect."""
        if self.kind in ("support-vector", "radial-basis"):
            return ("width", "penalty")
        if self.kind == "linear":
            return ("penalty",)
        if self.kind != "perceptron" or self.start:
            return ()
        steps = {"l-bfgs": (), "momentum": ("rate", "momentum")}.get(self.trainer, ("rate",))
        return ("layers", "activation", "trainer", *steps, "epochs", "penalty")

    @property
    def parameters(self) -> str:
        """The numeric settings in words, such as "rate 0.1, epochs 300"."""
        values = {name: getattr(self, name) for name in self.adjustable}
        return ", ".join(
            f"{name} {value:g}" for name, value in values.items() if isinstance(value, int | float) and value
        )

    def __str__(self) -> str:
        parts = [self.parameters]
        if "layers" in self.adjustable:
            hidden = f"{' + '.join(map(str, self.layers))} {self.activation} units"
            parts = [hidden, TRAINER_TITLES[self.trainer], self.parameters]
        return f"{self.title}: {', '.join(parts)}" if parts[0] else self.title


def weight_count(sizes: Sequence[int]) -> int:
    return sum((feeding + 1) * fed for feeding, fed in pairwise(sizes))


def estimator_for(spec: ModelSpec, seed: int = 0, inputs: Sequence[str] = (), output: str = "") -> Any:
    """An unfitted estimator of one output, with the job `fitting(X, y)`, `predict(X, return_std=True)` and `noise_`.

    A transferred network finds its weights by the names of the output and of the first columns of X.
    """
    from softcombi_gui.models.building import with_uncertainty

    return with_uncertainty(spec, seed, inputs, output)
