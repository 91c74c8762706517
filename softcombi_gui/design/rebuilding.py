"""A design with one part changed. Nodes are built anew, because a copy would keep the old one's cached properties."""

from collections.abc import Callable
from typing import Any, TypeVar

from softcombi_gui.design.nodes.base import Node
from softcombi_gui.design.nodes.factors import Choice, Group, Member
from softcombi_gui.design.tree import Design

N = TypeVar("N", bound=Node)


def changed(node: N, **fields: Any) -> N:
    """The node with these fields changed."""
    return type(node)(**{name: getattr(node, name) for name in type(node).model_fields} | fields)


def with_member(design: Design, name: str, change: Callable[[Any], Member]) -> Design:
    """The design in which `change` has been applied to the group, element or choice of this name."""

    def rebuilt(member: Member) -> Member:
        if member.name == name:
            return change(member)
        return changed(member, members=tuple(map(rebuilt, member.members))) if isinstance(member, Group) else member

    return changed(design, groups=tuple(map(rebuilt, design.groups)))


def with_child(design: Design, parent: str, child: Member) -> Design:
    """The design with one more member in the group `parent`."""
    return with_member(design, parent, lambda group: changed(group, members=(*group.members, child)))


def with_smiles(design: Design, name: str, smiles_of: Callable[[str], str]) -> Design:
    """The design in which the options or elements of the member `name` have the SMILES that their names give."""

    def drawn(node: Any) -> Any:
        if isinstance(node, Group):
            return changed(node, members=tuple(map(drawn, node.members)))
        if isinstance(node, Choice):
            return changed(node, options=tuple(map(drawn, node.options)))
        return changed(node, smiles=node.smiles or smiles_of(node.name))

    return with_member(design, name, drawn)
