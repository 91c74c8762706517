"""A library model: a network in the units of its data, with what it takes, what it gives and where it came from."""

from collections.abc import Mapping
from typing import Final, Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, model_validator

from softcombi_gui.arrays import Floats
from softcombi_gui.cores import single_threaded_blas
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.models.dataset import encoded
from softcombi_gui.models.mlp.network import Network
from softcombi_gui.models.mlp.perceptron import Perceptron

VERSION: Final = 1


class SavedModel(BaseModel):
    """The network's inputs are the columns that `encoded` makes of the model's."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    format: Literal["softcombi-model"]
    version: Literal[1]
    name: str
    origin: str
    campaign: str  # the id of the campaign that it learnt from, if any
    saved: str  # the date
    rows: int
    training: str
    inputs: dict[str, str] = Field(min_length=1)  # the unit of each
    logarithmic: tuple[str, ...]  # the inputs whose logarithm the network takes
    outputs: dict[str, str] = Field(min_length=1)
    errors: dict[str, float]  # the cross-validated RMSE of each output
    network: Network

    @model_validator(mode="after")
    def _outputs_agree(self) -> Self:
        if sorted(self.outputs) != sorted(self.network.outputs):
            raise ValueError("its outputs are not those of its network")
        return self

    def predict(self, table: pd.DataFrame) -> pd.DataFrame:
        """A column for each output, from a table with a column for each input."""
        if missing := [name for name in self.inputs if name not in table]:
            cause = f"The table has no column '{missing[0]}', which the model '{self.name}' needs."
            raise SoftCombiError(cause, f"Give a column for each of: {', '.join(self.inputs)}.")
        for name in self.inputs:
            if name not in self.network.inputs:
                texts = table[name].dropna().unique()
                if unknown := [text for text in texts if f"{name} = {text}" not in self.network.inputs]:
                    cause = f"The model '{self.name}' has never seen {name} = {unknown[0]}."
                    raise SoftCombiError(cause, "Correct the spelling, or leave those rows out.")
            elif table[name].isna().any() and f"{name} absent" not in self.network.inputs:
                raise SoftCombiError(f"The column '{name}' has a blank.", "Fill it in, or leave that row out.")
        with single_threaded_blas():
            predictions = Perceptron.of(self.network).predict_arrays(
                self.matrix(table, {name: name for name in self.inputs})
            )
        return pd.DataFrame(predictions, table.index, list(self.network.outputs))

    def matrix(self, table: pd.DataFrame, columns: Mapping[str, str]) -> Floats:
        """The network's inputs, given the table's column for each of the model's. One with none is held average."""
        for name, column in columns.items():
            is_number = pd.api.types.is_numeric_dtype(table[column])
            if table[column].notna().any() and is_number != (name in self.network.inputs):
                kinds = ("numbers", "text")[:: 1 if is_number else -1]
                cause = f"'{column}' holds {kinds[0]}, and '{name}' of the model '{self.name}' is {kinds[1]}."
                raise SoftCombiError(cause, "Match it with a column of its own kind.")
        given = encoded(pd.DataFrame({name: table[column] for name, column in columns.items()}), self.logarithmic)
        matrix = np.tile(self.network.centres[: len(self.network.inputs)], (len(table), 1))
        marks = tuple(f"{name} {mark}" for name in columns for mark in ("= ", "absent"))
        for at, feature in enumerate(self.network.inputs):
            if feature in given:
                matrix[:, at] = given[feature].fillna(self.network.centres[at])
            elif feature not in self.inputs and feature.startswith(marks):
                matrix[:, at] = 0
            if feature in self.logarithmic:  # nothing at all is taken as a little below the least that it has seen
                matrix[:, at] = np.maximum(matrix[:, at], self.network.centres[at] - 3 * self.network.spreads[at])
        return matrix
