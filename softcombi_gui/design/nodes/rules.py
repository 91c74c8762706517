"""The rules that every recipe must keep."""

from decimal import Decimal
from functools import cached_property
from typing import Literal, TypeAlias

from softcombi_gui.design.formula import Formula
from softcombi_gui.design.nodes.base import Name, Node, Number


class Clause(Node):
    """One part of a forbidden combination."""

    tag: Literal["present", "absent"]
    name: Name
    option: Name | None = None
    min: Number | None = None
    max: Number | None = None


class Forbid(Node):
    """A rule: no recipe may meet all of these clauses."""

    tag: Literal["forbid"] = "forbid"
    name: str = ""
    terms: tuple[Clause, ...] = ()


class Term(Node):
    """An element or a group in a `Sum`, with its weight."""

    tag: Literal["term"] = "term"
    name: Name
    factor: Number = Decimal(1)


class Sum(Node):
    """A bound on a weighted sum of amounts (`linear`), or on how many elements are present (`count`)."""

    tag: Literal["linear", "count"]
    name: str = ""
    min: Number | None = None
    max: Number | None = None
    terms: tuple[Term, ...] = ()


class FormulaRule(Node):
    """A bound on a formula of elements and groups, such as a ratio or a product."""

    tag: Literal["rule"] = "rule"
    name: str = ""
    formula: str
    min: Number | None = None
    max: Number | None = None

    @cached_property
    def parsed(self) -> Formula:
        return Formula(self.formula)


class AllowedPair(Node):
    """An option or a member of each side of an `Allow`, which may be in one recipe."""

    tag: Literal["pair"] = "pair"
    first: Name
    second: Name


class Allow(Node):
    """A rule: of the options or members of `first` and those of `second`, only these pairs may be together."""

    tag: Literal["allow"] = "allow"
    name: str = ""
    first: Name
    second: Name
    pairs: tuple[AllowedPair, ...] = ()


Rule: TypeAlias = Forbid | Sum | FormulaRule | Allow
