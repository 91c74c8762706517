"""All that a campaign holds at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes, Texts
from softcombi_gui.campaign.state.columns import Role, StoredColumn, roles_of
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.changes import Cell, Kind
from softcombi_gui.experiments.history import History, Prediction
from softcombi_gui.related.placing import related_sources
from softcombi_gui.related.table import RelatedTable

# The kinds of cell that every design has, and the arrays that hold them.
PLAIN = {"state": "states", "note": "notes", "excluded": "excluded"}


@dataclass(frozen=True)
class Generation:
    """How a generation came about."""

    number: int
    time: str  # ISO 8601
    request: Mapping[str, Any]  # the fields of `Request`
    settings: Mapping[str, Any]  # every setting of the strategy
    model: Mapping[str, Any]  # the fields of `ModelSpec`
    remarks: tuple[str, ...]
    ids: tuple[str, ...]  # in run order
    steering: Mapping[str, Any] = field(default_factory=dict)  # what was asked of this generation only


@dataclass(frozen=True, eq=False)
class CampaignState:
    """Never changed: an action makes a new one, which shares what it can."""

    id: str
    seed: int
    example: str | None
    design: Design
    columns: Mapping[str, StoredColumn] = field(default_factory=dict)
    ids: Texts = field(default_factory=lambda: np.empty(0, object))
    generations: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    samples: Texts = field(default_factory=lambda: np.empty(0, object))
    states: Texts = field(default_factory=lambda: np.empty(0, object))
    notes: Texts = field(default_factory=lambda: np.empty(0, object))
    excluded: Flags = field(default_factory=lambda: np.empty(0, bool))
    rows: Mapping[str, int] = field(default_factory=dict)  # by id
    predictions: Mapping[str, Floats] = field(default_factory=dict)  # (3, rows up to the last one predicted)
    reasons: Mapping[str, str] = field(default_factory=dict)  # by id
    places: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by id, in the reactor
    proposals: tuple[Generation, ...] = ()
    memory: Mapping[str, Any] = field(default_factory=dict)  # by strategy
    model: Mapping[str, Any] = field(default_factory=dict)
    former_names: Mapping[str, str] = field(default_factory=dict)
    conversions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by column: its formulas so far
    related: Mapping[str, RelatedTable] = field(default_factory=dict)  # by name
    evidence: int = 0  # changes with whatever a proposal should have known

    def __len__(self) -> int:
        return len(self.ids)

    def row_of(self, experiment: str) -> int:
        if experiment not in self.rows:
            remedy = f"Give a whole id, such as {self.ids[-1]}." if len(self) else "Propose a generation first."
            raise SoftCombiError(f"The campaign has no experiment '{experiment}'.", remedy)
        return self.rows[experiment]

    def cell(self, row: int, kind: Kind, name: str = "") -> Cell:
        if kind not in PLAIN:
            return self.columns[name].cell(row)
        value: Cell = getattr(self, PLAIN[kind]).item(row)
        return value

    @property
    def model_seed(self) -> int:
        """The seed of every fit that gives predictions."""
        return self.seed % 2**31

    @cached_property
    def roles(self) -> dict[str, Role]:
        return roles_of(self.design)

    @cached_property
    def next_generation(self) -> int:
        """The number of the next proposal. The chemist's own recipes may be waiting in it already."""
        last = int(self.generations.max(initial=0))
        proposed = self.proposals[-1].number if self.proposals else 0
        waiting = last > proposed and set(self.states[self.generations == last]) <= {"pending", "withdrawn"}
        return last if waiting else last + 1

    @property
    def in_the_lab(self) -> Ints:
        """The generation of each experiment that has gone to the lab and not come back."""
        pending = self.generations[self.states == "pending"]
        return pending[(pending > 0) & (pending < self.next_generation)]

    @cached_property
    def history(self) -> History:
        design = self.design
        count = len(self)
        recipes = self._recipes(planned=False)
        off_plan = any(self.columns[name].planned is not None for name in design.columns)
        responses = [self.columns[name] for name in design.response_names]
        below = np.zeros((count, len(responses)), bool)
        for index, response in enumerate(responses):
            below[list(response.below), index] = True
        predicted = [name for name in design.outcome_names if name in self.predictions]
        retired = {name: column for name, column in self.columns.items() if name not in self.roles}
        return History(
            design,
            self.ids,
            self.generations,
            self.samples,
            self.states,
            recipes,
            self._recipes(planned=True) if off_plan else recipes,
            np.column_stack([response.values for response in responses]),
            below,
            self.excluded,
            self.notes,
            covariates={covariate.name: self.columns[covariate.name].values for covariate in design.covariates},
            retired={name: self._cells(column) for name, column in retired.items() if column.is_factor},
            retired_options=self._retired_options,
            predictions={name: Prediction(*self.predicted(name)) for name in predicted},
            details={name: self._details(name) for name in design.response_names if self.columns[name].details},
            reasons=self.reasons,
            related=related_sources(self.related, design, self._retired_options),
            places=self.places,
        )

    @cached_property
    def retired_records(self) -> dict[str, Texts]:
        """The responses and covariates that the design no longer has."""
        gone = {name: column for name, column in self.columns.items() if name not in self.roles}
        return {name: self._cells(column) for name, column in gone.items() if not column.is_factor}

    def predicted(self, outcome: str) -> Floats:
        """(3, experiments): the value, low and high."""
        known = self.predictions.get(outcome, np.empty((3, 0)))
        return np.hstack([known, np.full((3, len(self) - known.shape[1]), np.nan)])

    def _details(self, response: str) -> Texts:
        details = self.columns[response].details
        return np.array([details.get(row) for row in range(len(self))], object)

    def _cells(self, column: StoredColumn) -> Texts:
        whole = column.padded(len(self), column.absent)
        cells = np.where(whole.values != whole.values, np.array(None), whole.values)
        in_words = np.flatnonzero(~np.isnan(whole.values)).tolist() if whole.grades else [*whole.below, *whole.details]
        cells[in_words] = [str(whole.cell(row)) for row in in_words]
        return cells

    @cached_property
    def _retired_options(self) -> dict[str, list[str]]:
        found = {}
        for choice in (factor for factor in self.design.factors if isinstance(factor, Choice)):
            column = self.columns[choice.name]
            used = {*column.values, *(() if column.planned is None else column.planned)}
            if gone := used - {None, *choice.option_names}:
                found[choice.name] = sorted(gone)
        return found

    def _recipes(self, planned: bool) -> Recipes:
        recipes = np.empty((len(self.design.factors), len(self)))
        for index, factor in enumerate(self.design.factors):
            column = self.columns[factor.name]
            values: Any = column.planned if planned and column.planned is not None else column.values
            if isinstance(factor, Choice):
                names = [*factor.option_names, *self._retired_options.get(factor.name, ())]
                values = list(map({name: number for number, name in enumerate(names)}.get, values))
            recipes[index] = values
        return np.ascontiguousarray(recipes.T)
