"""Building a design in Python: a function for each tag of the design file, with the same attributes.

    design(compound("Catalyst", element("Ni", min=5, max=30), element("Al2O3", balance=True)),
           response("Yield"), objective(goal="maximize", formula="Yield"))

A tag's name (a precursor's formula) comes first, and then what it holds, singly or in lists.
Write `select_min` for `select-min`.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from lxml import etree

from softcombi_gui.design.files import parse_design
from softcombi_gui.design.grammar import GRAMMAR
from softcombi_gui.design.problems import DesignError
from softcombi_gui.design.tree import Design
from softcombi_gui.design.xml import attribute_text
from softcombi_gui.errors import SoftCombiError


@dataclass(frozen=True)
class Part:
    """A tag with what it holds. It is checked when `design` puts the whole together."""

    tag: str
    attributes: dict[str, Any]
    parts: tuple["Part", ...]


def design(*parts: Any, name: str | None = None) -> Design:
    """A checked design, which goes wherever a design file does. A mistake raises `SoftCombiError`."""
    try:
        xml = etree.tostring(_xml(_part("design", parts, {"name": name})), encoding="unicode")
        return parse_design(xml)
    except DesignError as error:
        raise DesignError([replace(problem, line=0) for problem in error.problems]) from None


def _part(tag: str, arguments: tuple[Any, ...], attributes: dict[str, Any]) -> Part:
    if arguments and isinstance(arguments[0], str):
        return Part(tag, attributes | {GRAMMAR[tag].attributes[0]: arguments[0]}, tuple(_flattened(tag, arguments[1:])))
    return Part(tag, attributes, tuple(_flattened(tag, arguments)))


def _flattened(tag: str, parts: Iterable[Any]) -> Iterator[Part]:
    for part in parts:
        if isinstance(part, Part):
            yield part
        elif isinstance(part, Iterable) and not isinstance(part, str):
            yield from _flattened(tag, part)
        else:
            remedy = "Give attributes by keyword, as in min=5, and build what it holds, as in option('Sol-gel')."
            raise SoftCombiError(f"{tag}() cannot hold {part!r}.", remedy)


def _xml(part: Part) -> Any:
    target = etree.Element(part.tag)
    for name, value in part.attributes.items():
        try:
            if value is not None:
                target.set(name.replace("_", "-"), attribute_text(value))
        except ValueError:
            raise SoftCombiError(f"{part.tag}() cannot have {name} = {value!r}.", "Use printable text.") from None
    target.extend(map(_xml, part.parts))
    return target


def _builder(tag: str) -> Callable[..., Part]:
    def build(*arguments: Any, **attributes: Any) -> Part:
        return _part(tag, arguments, attributes)

    grammar = GRAMMAR[tag]
    parameters = [inspect.Parameter(grammar.attributes[0], inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None)]
    if grammar.holds:
        parameters.append(inspect.Parameter("parts", inspect.Parameter.VAR_POSITIONAL))
    for attribute in grammar.attributes[1:]:
        parameters.append(inspect.Parameter(attribute.replace("-", "_"), inspect.Parameter.KEYWORD_ONLY, default=None))
    build.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    build.__name__ = build.__qualname__ = tag
    holds = f" It may hold: {', '.join(grammar.holds)}." if grammar.holds else ""
    build.__doc__ = f"The tag <{tag}>. {inspect.getdoc(grammar.node)}{holds}"
    return build


BUILDERS = {tag: _builder(tag) for tag in GRAMMAR if tag != "design"}
globals().update(BUILDERS)
__all__ = ["design", *BUILDERS]
