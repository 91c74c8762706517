"""What all nodes have in common, and the types of their attributes."""

from decimal import Decimal
from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

Name: TypeAlias = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=250)]
Number: TypeAlias = Annotated[Decimal, Field(allow_inf_nan=False, max_digits=15)]
Positive: TypeAlias = Annotated[Number, Field(gt=0)]
Price: TypeAlias = Annotated[Number, Field(ge=0)]
Percentage: TypeAlias = Annotated[Positive, Field(le=100)]
Whole: TypeAlias = Annotated[int, Field(ge=0, le=100_000)]
Several: TypeAlias = Annotated[int, Field(ge=1, le=100_000)]
Hunch: TypeAlias = Literal["", "promising", "unlikely"]
ReactorRole: TypeAlias = Literal["", "block", "run", "each"]  # one value to a block or to a run, or each in turn
GroupTag: TypeAlias = Literal["compound", "section", "subsection", "condition", "type", "subtype"]


class Node(BaseModel):
    """Anything in a design. Two nodes are equal when they say the same, on whatever line."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    line: int = Field(default=0, exclude=True, repr=False)  # in the file that it was read from

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.model_dump() == other.model_dump()

    def __hash__(self) -> int:
        return hash((type(self), getattr(self, "name", None)))
