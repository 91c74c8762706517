"""A design with one part changed. Nodes are built anew, because a copy would keep the old one's cached properties."""

from collections.abc import Callable
from typing import Any, TypeVar

from softcombi_gui.design.tree import Design, Group, Member, Node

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
