"""The design tree to and from XML. Spelling and types are checked here; meaning is checked in `checks`."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, cast

from lxml import etree
from pydantic import ValidationError

from softcombi_gui.design.grammar import GRAMMAR
from softcombi_gui.design.nodes.base import Node
from softcombi_gui.design.problems import DesignError, Problem, item_of
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import suggest


def from_xml(data: bytes | str) -> Design:
    root = _parse(data)
    if root.tag != "design":
        raise DesignError(
            [Problem(root.sourceline, root.tag, "This is not a design file.", "Its outermost tag must be <design>.")]
        )
    problems: list[Problem] = []
    design = _read(root, problems)
    if problems:
        raise DesignError(sorted(problems, key=lambda problem: problem.line))
    return cast(Design, design)


def to_xml(design: Design) -> str:
    """The design as a file's text, with a line for each tag."""
    body: str = etree.tostring(_write(design), encoding="unicode", pretty_print=True)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}'


def _parse(data: bytes | str) -> Any:
    parser = etree.XMLParser(
        encoding="utf-8" if isinstance(data, str) else None,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(data.encode() if isinstance(data, str) else data, parser)
    except etree.XMLSyntaxError as error:
        cause = f"This is not well-formed XML ({error.msg.split(', line')[0].strip()})."
        remedy = "Close every tag, put values in straight quotes, write & as &amp;, and save the file as UTF-8."
        raise DesignError([Problem(error.lineno or 0, "", cause, remedy)]) from None
    if root.getroottree().docinfo.doctype:
        raise DesignError(
            [Problem(0, "", "A design cannot have a DOCTYPE or entities.", "Remove the <!DOCTYPE …> part.")]
        )
    return root


def _read(source: Any, problems: list[Problem]) -> Node | None:
    tag = GRAMMAR[source.tag]

    def complain(where: Any, cause: str, remedy: str) -> None:
        problems.append(Problem(where.sourceline, item_of(where.tag, where.get("name", "")), cause, remedy))

    fields: dict[str, Any] = {"tag": source.tag, "line": source.sourceline}
    for name, text in source.attrib.items():
        if name not in tag.attributes:
            complain(source, f"<{source.tag}> has no attribute '{name}'.", suggest(name, tag.attributes))
        else:
            fields[name.replace("-", "_")] = text.split() if name == "levels" else text.strip()
    for text in filter(None, (source.text, *(child.tail for child in source))):
        if text.strip():
            complain(
                source,
                f"The text '{text.strip()[:40]}' means nothing here.",
                "Put it in an attribute or a <!-- comment -->.",
            )
    for child in source:
        if child.tag not in tag.holds:
            homes = " or ".join(f"<{name}>" for name, other in GRAMMAR.items() if child.tag in other.holds)
            remedy = f"Move it into {homes}." if homes else suggest(child.tag, tag.holds)
            complain(child, f"<{source.tag}> cannot hold <{child.tag}>.", remedy)
        elif (node := _read(child, problems)) is not None:
            fields.setdefault(tag.holds[child.tag], []).append(node)
    try:
        return tag.node(**fields)
    except ValidationError as error:
        for detail in error.errors():
            complain(source, *_explain(detail))
        return None


def _explain(detail: Mapping[str, Any]) -> tuple[str, str]:
    attribute = str(detail["loc"][0]).replace("_", "-")
    kind = detail["type"]
    if kind in ("missing", "string_too_short"):
        return f"It has no {attribute}.", f"Give it a {attribute}."
    given = f"{attribute} is '{str(detail['input'])[:40]}'"
    if kind in ("decimal_parsing", "float_parsing", "finite_number"):
        spaces = ", and spaces between levels" if attribute == "levels" else ""
        return f"{given}, which is not a number.", f"Write it like 12.5, with a decimal point and no unit{spaces}."
    if kind == "bool_parsing":
        return f"{given}.", "Write true or false."
    return f"{given}.", f"{detail['msg'].replace('Decimal input', 'It').replace('Input', 'It').split(', unable')[0]}."


def _write(node: Any) -> Any:
    tag = GRAMMAR[node.tag]
    target = etree.Element(node.tag)
    for attribute in tag.attributes:
        field = attribute.replace("-", "_")
        if (value := getattr(node, f"{field}_grade", "") or getattr(node, field)) != type(node).model_fields[
            field
        ].default:
            target.set(attribute, attribute_text(value))
    for field in dict.fromkeys(tag.holds.values()):
        target.extend(map(_write, getattr(node, field)))
    return target


def attribute_text(value: object) -> str:
    """A value as the design file spells it."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return " ".join(map(attribute_text, value))
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:f}" if isinstance(value, Decimal) else str(value)
