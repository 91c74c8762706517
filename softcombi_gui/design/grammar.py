"""Which tags a design file has, what each may hold, and which attributes it takes."""

from typing import NamedTuple

from softcombi_gui.design.nodes.base import Node
from softcombi_gui.design.nodes.factors import Choice, Descriptor, Element, Group, Option, Precursor, Reactor
from softcombi_gui.design.nodes.results import Covariate, Grade, Limit, Objective, Response
from softcombi_gui.design.nodes.rules import Allow, AllowedPair, Clause, Forbid, FormulaRule, Sum, Term
from softcombi_gui.design.tree import Design


class Tag(NamedTuple):
    """The class that a tag is read into, and what it may have."""

    node: type[Node]
    attributes: tuple[str, ...]
    holds: dict[str, str]  # a child's tag -> the field that it goes into


def _tag(node: type[Node], attributes: str = "", **fields: str) -> Tag:
    holds = {child: field for field, children in fields.items() for child in children.split()}
    return Tag(node, ("name", *attributes.split()), holds)


_LEVEL = "min max select select-min optional"
GRAMMAR = {
    "design": _tag(
        Design,
        groups="compound condition",
        rules="forbid linear count rule allow",
        reactors="reactor",
        covariates="covariate",
        responses="response",
        objectives="objective",
        limits="limit",
    ),
    "compound": _tag(Group, "total unit select select-min stage reactor", members="section subsection element"),
    "section": _tag(Group, _LEVEL, members="subsection element"),
    "subsection": _tag(Group, _LEVEL, members="element"),
    "condition": _tag(Group, "select select-min stage", members="type subtype element choice"),
    "type": _tag(Group, _LEVEL, members="subtype element choice"),
    "subtype": _tag(Group, _LEVEL, members="element choice"),
    "element": _tag(
        Element,
        "min max step levels unit optional scale shared-by reactor symbol balance smiles hunch"
        " price pore-volume molar-mass tolerance",
        precursors="precursor",
    ),
    "precursor": Tag(Precursor, ("formula", "purity", "molarity", "content", "price"), {}),
    "choice": _tag(Choice, "optional shared-by reactor", options="option"),
    "option": _tag(Option, "smiles hunch", descriptors="descriptor"),
    "descriptor": _tag(Descriptor, "value"),
    "forbid": _tag(Forbid, terms="present absent"),
    "present": _tag(Clause, "option min max"),
    "absent": _tag(Clause, "option min max"),
    "linear": _tag(Sum, "min max", terms="term"),
    "count": _tag(Sum, "min max", terms="term"),
    "term": _tag(Term, "factor"),
    "rule": _tag(FormulaRule, "formula min max"),
    "allow": _tag(Allow, "first second", pairs="pair"),
    "pair": Tag(AllowedPair, ("first", "second"), {}),
    "reactor": Tag(Reactor, ("channels", "rows", "columns", "block"), {}),
    "covariate": _tag(Covariate, "unit"),
    "response": _tag(Response, "unit min max against of take at", grades="grade"),
    "grade": _tag(Grade),
    "objective": _tag(Objective, "goal formula value weight"),
    "limit": _tag(Limit, "response min max"),
}
