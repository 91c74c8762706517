"""One factor, response or covariate of a campaign. Columns are kept by name, and outlive the design that had them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.changes import Cell
from softcombi_gui.experiments.results import Below, Detail, as_result, number_of

Role: TypeAlias = Literal["element", "choice", "response", "covariate"]
NUMERIC = ("element", "response")


@dataclass(frozen=True, eq=False)
class StoredColumn:
    """A column stops growing when it is retired, so its length tells which experiments have a value."""

    role: Role
    unit: str
    mixed: bool  # an amount in a compound
    values: NDArray[Any]  # floats with NaN for none; for a choice or a covariate, objects with None
    planned: NDArray[Any] | None = None  # only once a factor has been made off plan
    below: frozenset[int] = frozenset()  # the rows whose value is a detection limit
    details: Mapping[int, Detail] = field(default_factory=dict)  # of a response, by row
    grades: tuple[str, ...] = ()  # of a response, whose values are their indices

    @classmethod
    def empty(cls, design: Design, name: str, role: Role) -> "StoredColumn":
        mixed = role == "element" and design.in_compound(name)
        grades = design.responses[design.response_names.index(name)].grade_names if role == "response" else ()
        return cls(role, design.unit_of(name), mixed, np.empty(0, float if role in NUMERIC else object), grades=grades)

    @property
    def is_factor(self) -> bool:
        return self.role in ("element", "choice")

    @property
    def absent(self) -> float | None:
        return 0.0 if self.mixed else None

    def cell(self, row: int) -> Cell:
        value = self.values.item(row)
        if self.role == "response":
            return as_result(self.grades, value, row in self.below, self.details.get(row))
        return None if value != value else value

    def followed_by(
        self, cells: Sequence[Any], below: Iterable[int] = (), details: Iterable[tuple[int, Any]] = ()
    ) -> "StoredColumn":
        """With more values. The rows of `below` and `details` are counted from the first of them."""
        if not len(cells):
            return self
        first = len(self.values)
        more = np.array(cells, self.values.dtype)
        return replace(
            self,
            values=np.concatenate([self.values, more]),
            planned=None if self.planned is None else np.concatenate([self.planned, more]),
            below=self.below.union(first + row for row in below) if below else self.below,
            details={**self.details, **{first + row: detail for row, detail in details}},
        )

    def padded(self, rows: int, cell: Cell) -> "StoredColumn":
        return self.followed_by([cell] * (rows - len(self.values)))

    def with_cells(self, cells: dict[int, Cell]) -> "StoredColumn":
        values = self.values.copy()
        is_response = self.role == "response"
        values[list(cells)] = [number_of(cell, self.grades) if is_response else cell for cell in cells.values()]
        details = {row: cell for row, cell in {**self.details, **cells}.items() if isinstance(cell, Detail)}
        below = self.below.difference(cells).union(row for row, cell in cells.items() if isinstance(cell, Below))
        planned = self.values if self.planned is None and self.is_factor else self.planned
        return replace(self, values=values, planned=planned, below=below, details=details)

    def mapped(self, change: Callable[[NDArray[Any]], NDArray[Any]]) -> "StoredColumn":
        return replace(self, values=change(self.values), planned=None if self.planned is None else change(self.planned))


def roles_of(design: Design) -> dict[str, Role]:
    """The columns that a design has."""
    roles: dict[str, Role] = {f.name: "choice" if isinstance(f, Choice) else "element" for f in design.factors}
    roles |= {response.name: "response" for response in design.responses}
    roles |= {covariate.name: "covariate" for covariate in design.covariates}
    return roles
