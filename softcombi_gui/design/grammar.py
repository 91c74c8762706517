"""Which tags a design file has, what each may hold, and which attributes it takes."""

from typing import NamedTuple

from softcombi_gui.design import tree


class Tag(NamedTuple):
    """The class that a tag is read into, and what it may have."""

    node: type[tree.Node]
    attributes: tuple[str, ...]
    holds: dict[str, str]  # a child's tag -> the field that it goes into


def _tag(node: type[tree.Node], attributes: str = "", **fields: str) -> Tag:
    holds = {child: field for field, children in fields.items() for child in children.split()}
    return Tag(node, ("name", *attributes.split()), holds)


_LEVEL = "min max select select-min optional"
GRAMMAR = {
    "design": _tag(
        tree.Design,
        groups="compound condition",
        rules="forbid linear count rule allow",
        reactors="reactor",
        covariates="covariate",
        responses="response",
        objectives="objective",
        limits="limit",
    ),
    "compound": _tag(tree.Group, "total unit select select-min stage reactor", members="section subsection element"),
    "section": _tag(tree.Group, _LEVEL, members="subsection element"),
    "subsection": _tag(tree.Group, _LEVEL, members="element"),
    "condition": _tag(tree.Group, "select select-min stage", members="type subtype element choice"),
    "type": _tag(tree.Group, _LEVEL, members="subtype element choice"),
    "subtype": _tag(tree.Group, _LEVEL, members="element choice"),
    "element": _tag(
        tree.Element,
        "min max step levels unit optional scale shared-by reactor symbol balance smiles hunch"
        " price pore-volume molar-mass",
        precursors="precursor",
    ),
    "precursor": Tag(tree.Precursor, ("formula", "purity", "molarity", "content", "price"), {}),
    "choice": _tag(tree.Choice, "optional shared-by reactor", options="option"),
    "option": _tag(tree.Option, "smiles hunch", descriptors="descriptor"),
    "descriptor": _tag(tree.Descriptor, "value"),
    "forbid": _tag(tree.Forbid, terms="present absent"),
    "present": _tag(tree.Clause, "option min max"),
    "absent": _tag(tree.Clause, "option min max"),
    "linear": _tag(tree.Sum, "min max", terms="term"),
    "count": _tag(tree.Sum, "min max", terms="term"),
    "term": _tag(tree.Term, "factor"),
    "rule": _tag(tree.FormulaRule, "formula min max"),
    "allow": _tag(tree.Allow, "first second", pairs="pair"),
    "pair": Tag(tree.AllowedPair, ("first", "second"), {}),
    "reactor": Tag(tree.Reactor, ("channels", "rows", "columns", "block"), {}),
    "covariate": _tag(tree.Covariate, "unit"),
    "response": _tag(tree.Response, "unit min max against of take at", grades="grade"),
    "grade": _tag(tree.Grade),
    "objective": _tag(tree.Objective, "goal formula value weight"),
    "limit": _tag(tree.Limit, "response min max"),
}
