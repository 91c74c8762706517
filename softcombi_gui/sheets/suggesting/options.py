"""What a user can say about a sheet from which a campaign is started."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, TypeAlias

from pydantic import Field

from softcombi_gui.settings import FrozenSettings

# "time" is that against which the responses are curves, "margin" the error margin of a response, and "smiles" the
# structures of what another column names.
ColumnRole: TypeAlias = Literal[
    "factor", "response", "covariate", "note", "ignored", "time", "margin", "smiles", "state", "excluded"
]


class SheetOptions(FrozenSettings):
    """Corrections to the design that a sheet suggests. A column goes by its header, name or letter."""

    subject: ClassVar[str] = "A campaign from a sheet"

    maximize: str | Sequence[str] = Field(default=(), description="The column to maximise, or a list of them")
    minimize: str | Sequence[str] = Field(default=(), description="The column to minimise, or a list of them")
    roles: Mapping[str, ColumnRole] = Field(
        default={}, description="For a column: factor, response, covariate, note, ignored, time, margin or smiles"
    )
    ranges: Mapping[str, Sequence[float]] = Field(
        default={}, description="For a factor: (min, max) or (min, max, step)"
    )
    worksheets: Sequence[str] = Field(default=(), description="A list of the worksheets to read")
    header_row: int | None = Field(default=None, description="The number of the row that names the columns")
    decimal: str = Field(default="", description="'.' or ',', for numbers such as 1,234")
    answers: Mapping[str, Any] = Field(default={}, description="By the key of each question")
    accept: bool = Field(default=False, description="Take the suggested aim, and the likely answer to every question")
