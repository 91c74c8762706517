"""A related source as a campaign stores it: under its own names, in its own units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeAlias

import numpy as np

from softcombi_gui.arrays import Floats

# What a column seems to be. An "aside", such as a running number or a date, is not missed if nothing matches it.
ColumnKind: TypeAlias = Literal["factor", "result", "aside"]


@dataclass(frozen=True, eq=False)
class RelatedColumn:
    """Numbers, labels, or both where a column such as "1, 2, none" may be either."""

    name: str
    kind: ColumnKind
    unit: str = ""
    header: str = ""  # as a sheet wrote it
    numbers: Floats | None = None  # NaN for none
    unread: Sequence[int] = ()  # the rows whose cell is neither empty nor a number
    labels: Sequence[str] = ()
    codes: Floats | None = None  # indices into `labels`; NaN for none
    compound: str = ""  # the same for the amounts of one mixture
    total: float | None = None  # of that mixture, if it is known
    smiles: Mapping[str, str] = field(default_factory=dict)  # by label or, for an amount, by its name

    def stored(self) -> dict[str, Any]:
        """The fields that say something."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, np.ndarray) or value}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "RelatedColumn":
        arrays = {name: np.array(stored[name], float) for name in ("numbers", "codes") if name in stored}
        return cls(**{**stored, **arrays})


@dataclass(frozen=True, eq=False)
class RelatedTable:
    """The rows of a source, and what the chemist has said about its names."""

    origin: str  # such as "the sheet paper.xlsx"
    rows: int
    columns: Mapping[str, RelatedColumn]  # by name
    # The design's name for a column, or for one of its labels as "Column:label"; "" leaves it unmatched.
    match: Mapping[str, str] = field(default_factory=dict)

    def stored(self) -> dict[str, Any]:
        columns = [column.stored() for column in self.columns.values()]
        return {"origin": self.origin, "rows": self.rows, "columns": columns, "match": dict(self.match)}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "RelatedTable":
        columns = {column["name"]: RelatedColumn.from_stored(column) for column in stored["columns"]}
        return cls(stored["origin"], stored["rows"], columns, stored["match"])
