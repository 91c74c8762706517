"""What an import or an edit would do, as plain data that can be shown before it is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes, Texts
from softcombi_gui.design.tree import Design
from softcombi_gui.experiments.history import History
from softcombi_gui.experiments.results import Result

# A choice holds its option's name. None is an empty cell: not measured, not recorded, or absent from a condition.
Cell: TypeAlias = Result | bool
Kind: TypeAlias = Literal["factor", "response", "covariate", "state", "note", "excluded"]


class Update(NamedTuple):
    """A change to one cell of an experiment that exists. A factor is changed as made; the plan is kept.

    The state follows the responses (pending without any, measured with one) unless it is updated too.
    """

    id: str
    kind: Kind
    name: str  # of the factor, response or covariate; empty for the other kinds
    old: Cell  # as it was seen, so that someone else's newer value is never overwritten
    new: Cell


@dataclass(frozen=True, eq=False)
class Additions:
    """New experiments: earlier data, replicates or the chemist's own ideas. Arrays are shaped as in `History`."""

    recipes: Recipes
    responses: Floats | None = None
    below_detection: Flags | None = None
    states: Texts | None = None  # by default measured where there is a response, else pending
    notes: Texts | None = None
    excluded: Flags | None = None
    covariates: Mapping[str, Texts] = field(default_factory=dict)
    generations: Ints | None = None  # a replicate's is that of its original; 0, the default, leaves it open
    samples: Texts | None = None  # the lab's own names; where empty, equal catalysts share a sample
    details: Mapping[str, Texts] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.recipes)


@dataclass(frozen=True, eq=False)
class Changes:
    """Updates and additions that are stored whole or not at all, and undone as one."""

    updates: Sequence[Update] = ()
    additions: Additions | None = None
    source: str = ""  # such as the name of the sheet, for the log
    basis: History | None = None  # what they were worked out from, so that they are refused once out of date
    design: Design | None = None  # the basis's design with the columns and options that these changes add to it

    def __bool__(self) -> bool:
        return bool(self.updates or self.additions or self.design)
