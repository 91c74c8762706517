"""A trained perceptron as plain data, as campaigns and model files store it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

MOST_UNITS = 256

Activation: TypeAlias = Literal["tanh", "logistic"]
Trainer: TypeAlias = Literal["backpropagation", "momentum", "adam", "l-bfgs"]
Layers: TypeAlias = Annotated[tuple[Annotated[int, Field(ge=1, le=MOST_UNITS)], ...], Field(min_length=1, max_length=2)]

TRAINER_TITLES: dict[Trainer, str] = {
    "backpropagation": "Backpropagation",
    "momentum": "Backpropagation with momentum",
    "adam": "Adam",
    "l-bfgs": "L-BFGS",
}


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


def weight_count(sizes: Sequence[int]) -> int:
    """The weights and biases of a network with so many units in each layer."""
    return sum((fan_in + 1) * fan_out for fan_in, fan_out in pairwise(sizes))
