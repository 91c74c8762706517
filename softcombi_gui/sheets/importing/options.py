"""What a user can tell an import beforehand."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal

from pydantic import Field

from softcombi_gui.settings import FrozenSettings


class ImportOptions(FrozenSettings):
    """Whatever is left out is worked out from the sheet, or asked."""

    subject: ClassVar[str] = "An import"

    worksheets: Sequence[str] = Field(default=(), description="A list of the worksheets to read")
    header_row: int | None = Field(default=None, description="The number of the row that names the columns")
    columns: Mapping[Any, str] = Field(default={}, description="For a header or column letter, a name, or '' for none")
    add: Mapping[Any, Literal["factor", "response", "covariate"]] = Field(
        default={}, description="For a header or column letter that the design lacks, what to add it as"
    )
    decimal: str = Field(default="", description="'.' or ',', for numbers such as 1,234")
    values: Mapping[str, Any] = Field(default={}, description="For the factors that have no column")
    answers: Mapping[str, Any] = Field(default={}, description="By the key of each question")
    accept: bool = Field(default=False, description="Take every questioned number as it is written")

    def answer(self, key: str) -> str | None:
        stated = {"decimal": self.decimal or None} | {f"value {name}": value for name, value in self.values.items()}
        answer = self.answers.get(key, stated.get(key))
        return None if answer is None else str(answer)
