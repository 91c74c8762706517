"""Designs for the case studies, which build theirs in code."""

from collections.abc import Iterable
from typing import Any, Literal

from softcombi_gui.design.nodes.factors import Element, Group
from softcombi_gui.design.nodes.results import Objective, Response
from softcombi_gui.design.tree import Design


def element(name: str, low: float, high: float, step: float) -> Element:
    return Element.model_validate({"name": name, "min": str(low), "max": str(high), "step": str(step)})


def group(tag: Literal["compound", "condition"], name: str, members: Iterable[Element], **more: Any) -> Group:
    return Group(tag=tag, name=name, members=tuple(members), **more)


def design(goal: Literal["maximize", "minimize"], response: str, *groups: Group) -> Design:
    """A design with one response, which is also its objective."""
    objective = Objective(goal=goal, formula=f"[{response}]")
    return Design(groups=groups, responses=(Response(name=response),), objectives=(objective,))
