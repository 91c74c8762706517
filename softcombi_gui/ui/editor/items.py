"""A design while it is being typed: tags and the texts of their attributes, which need not be valid yet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any
from xml.etree import ElementTree

from softcombi_gui.design.grammar import GRAMMAR
from softcombi_gui.design.tree import Design
from softcombi_gui.design.xml import to_xml

# The design keeps its children in a folder of each kind ("groups", "rules", …), so that each view has a root.
FOLDERS = tuple(dict.fromkeys(GRAMMAR["design"].holds.values()))
GROUP_TAGS = ("compound", "section", "subsection", "condition", "type", "subtype")
MEMBER_TAGS = (*GROUP_TAGS, "element", "choice")
COLUMN_TAGS = (*MEMBER_TAGS, "response", "covariate")  # these share one set of names
GRADES = "grades"  # in a response's texts, its grades with semicolons between them
# An element's precursor is edited as texts of the element itself: their keys, and the attribute that each is.
PRECURSOR = {
    "precursor": "formula",
    "purity": "purity",
    "molarity": "molarity",
    "content": "content",
    "precursor-price": "price",
}
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(eq=False)
class Item:
    """A node of the design being edited: an XML tag, its attributes as texts, and its children.

    `item["min"]` is an attribute's text, and is empty where there is none.
    """

    tag: str
    texts: dict[str, str] = field(default_factory=dict)
    children: list["Item"] = field(default_factory=list, repr=False)
    origin: str = ""  # its name in the campaign's design; empty for a new item
    parent: "Item | None" = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for child in self.children:
            child.parent = self

    def __getitem__(self, attribute: str) -> str:
        return self.texts.get(attribute, "")

    @property
    def name(self) -> str:
        return self["name"]

    @property
    def kind(self) -> str:
        """What the editor calls it: its tag, but "setting" for an element of a condition."""
        return "setting" if self.tag == "element" and self.in_condition else self.tag

    @property
    def in_condition(self) -> bool:
        return any(item.tag == "condition" for item in self.lineage())

    @property
    def row(self) -> int:
        return self.parent.children.index(self) if self.parent else 0

    def walk(self) -> Iterator["Item"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def lineage(self) -> Iterator["Item"]:
        """This item, its parent, and so on up."""
        item: Item | None = self
        while item:
            yield item
            item = item.parent

    def find(self, *tags: str) -> list["Item"]:
        return [item for item in self.walk() if item.tag in tags]

    def holds(self, tag: str) -> bool:
        """Whether the grammar allows a child with this tag."""
        if self.tag in FOLDERS:
            return GRAMMAR["design"].holds.get(tag) == self.tag
        return tag in GRAMMAR[self.tag].holds

    def as_data(self) -> list[Any]:
        """Plain lists for JSON."""
        return [self.tag, dict(self.texts), [child.as_data() for child in self.children], self.origin]

    @classmethod
    def from_data(cls, data: list[Any]) -> "Item":
        tag, texts, children, origin = data
        return cls(tag, dict(texts), [cls.from_data(child) for child in children], origin)


def contiguous_runs(items: list[Item]) -> list[list[Item]]:
    """The items in runs of adjacent siblings, which a view handles far faster than single rows."""
    stretches = groupby(enumerate(items), lambda pair: (pair[1].parent, pair[1].row - pair[0]))
    return [[item for _, item in stretch] for _, stretch in stretches]


def sanitise(text: str) -> str:
    """Typed or pasted text on one line, without the characters that XML cannot hold."""
    return _NOT_XML.sub(" ", text).strip()


def items_from_design(design: Design) -> Item:
    return items_from_xml(ElementTree.fromstring(to_xml(design)))


def items_from_xml(source: ElementTree.Element) -> Item:
    if source.tag == "response" and len(source):  # its grades are edited as one text
        grades = "; ".join(grade.get("name", "") for grade in source)
        return Item(source.tag, {**source.attrib, GRADES: grades})
    if source.tag == "element" and len(source):
        texts = {key: text for key, attribute in PRECURSOR.items() if (text := source[0].get(attribute))}
        return Item(source.tag, source.attrib | texts)
    children = [items_from_xml(child) for child in source]
    if source.tag == "design":
        homes = GRAMMAR["design"].holds
        children = [Item(name, children=[item for item in children if homes[item.tag] == name]) for name in FOLDERS]
    return Item(source.tag, dict(source.attrib), children)


def serialise(root: Item, folders: tuple[str, ...] = FOLDERS) -> tuple[str, dict[int, Item]]:
    """The design file's text, and the item that starts on each of its lines."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>']
    starts: dict[int, Item] = {}

    def write(item: Item, indent: str) -> None:
        starts[len(lines) + 1] = starts[len(lines)] if item.tag in ("grade", "precursor") else item
        texts = "".join(f' {key}="{_escaped(item[key])}"' for key in GRAMMAR[item.tag].attributes if item[key])
        children = item.children or [Item("grade", {"name": name}) for name in _grade_names(item)]
        if item["precursor"]:
            children = [Item("precursor", {attribute: item[key] for key, attribute in PRECURSOR.items()})]
        if item is root:
            children = [child for folder in children if folder.tag in folders for child in folder.children]
        lines.append(f"{indent}<{item.tag}{texts}{'>' if children else '/>'}")
        for child in children:
            write(child, indent + "  ")
        if children:
            lines.append(f"{indent}</{item.tag}>")

    write(root, "")
    return "\n".join(lines) + "\n", starts


def _grade_names(item: Item) -> list[str]:
    text = item[GRADES]
    return [name.strip() for name in text.split(";" if ";" in text else ",") if name.strip()]


def _escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace('"', "&quot;").replace("\n", "&#10;")
