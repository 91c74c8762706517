"""What a user can say about a related source."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from pydantic import Field

from softcombi_gui.settings import FrozenSettings


class RelatedOptions(FrozenSettings):
    """How a related source is read and matched."""

    subject: ClassVar[str] = "A related source"

    match: Mapping[str, str] = Field(
        default={}, description="The design's name for a column, or for an option as 'Column:option'; '' for none"
    )
    accept: bool = Field(default=False, description="Take every likely match, and the likely answer to every question")
    replace: bool = Field(default=False, description="Take the place of a source of the same name")
    worksheets: Sequence[str] = Field(default=(), description="A list of the worksheets to read")
    header_row: int | None = Field(default=None, description="The number of the row that names the columns")
    decimal: str = Field(default="", description="'.' or ',', for numbers such as 1,234")
    answers: Mapping[str, Any] = Field(default={}, description="By the key of each question")
