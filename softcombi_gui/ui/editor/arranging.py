"""Adding, copying and moving items, so that each lands where the design file allows it."""

import re
from collections.abc import Iterable
from itertools import count

from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.items import COLUMN_TAGS, Item

LEVELS = ("section", "subsection", "type", "subtype")
_DEFAULT_PARENTS = {"element": "compound", "section": "compound", "type": "condition", "choice": "condition"}
_INHERITED = ("min", "max", "step", "levels", "unit", "scale", "optional")
_DEFAULT_NAMES = {"compound": "Composition", "condition": "Conditions"}


def new_item(tag: str, name: str = "") -> Item:
    return Item(tag, {"name": name or _DEFAULT_NAMES.get(tag, tag.capitalize())})


def fitted_copy(item: Item, parent: Item) -> Item | None:
    """A copy that `parent` can hold, or None. A group takes the level of its new place: a section becomes a type."""
    tags = LEVELS if item.tag in LEVELS else (item.tag,)
    for tag in sorted(filter(parent.holds, tags), key=lambda tag: tag != item.tag):
        copy = Item(tag, dict(item.texts), origin=item.origin)
        children = [fitted_copy(child, copy) for child in item.children]
        if all(children):
            return Item(tag, copy.texts, list(filter(None, children)), item.origin)
    return None


def place_for(items: list[Item], near: Item) -> tuple[Item, int] | None:
    """The parent and row for new items: inside `near`, or else just after it or after one of its groups.

    A place where a group keeps its level comes before one where it takes another.
    """
    places = []
    row = len(near.children)
    for ancestor in near.lineage():
        if ancestor.tag != "design" and all(fitted_copy(item, ancestor) for item in items):
            places.append((ancestor, row))
        row = ancestor.row + 1
    return min(places, key=lambda place: not place[0].holds(items[0].tag), default=None)


def can_add(tag: str, near: Item) -> bool:
    """Whether an item with this tag can be added at or around `near`."""
    if (tag, near.tag) == ("descriptor", "choice"):
        return bool(near.children)
    may_get_a_parent = tag in ("element", "choice") or near.tag == "groups"
    return (may_get_a_parent and tag in _DEFAULT_PARENTS) or any(ancestor.holds(tag) for ancestor in near.lineage())


def add(document: Document, items: list[Item], near: Item) -> list[Item]:
    """Put copies of the items near another, with a compound or condition around them if they need one."""
    groups = document.folder("groups")
    default_parent = new_item(_DEFAULT_PARENTS.get(items[0].tag, "compound"))
    if not place_for(items, near) and place_for(items, default_parent):
        parents = groups.find(default_parent.tag)
        if not parents:
            parents = insert_copies(document, [default_parent], groups, len(groups.children))
        near = parents[-1]
    place = place_for(items, near)
    return insert_copies(document, items, *place) if place else []


def add_elements(document: Document, names: Iterable[str], near: Item) -> list[Item]:
    """Add an element for each name. In a compound, they start with the range of their neighbour."""
    neighbours = [item for item in (near, *reversed(near.children)) if item.tag == "element" and not item["balance"]]
    mixed = any(item.tag == "compound" for item in near.lineage())
    inherited = {}
    if neighbours and mixed:
        inherited = {key: text for key, text in neighbours[0].texts.items() if key in _INHERITED}
    return add(document, [Item("element", {"name": name, **inherited}) for name in names], near)


def add_option(document: Document, near: Item) -> list[Item]:
    """Add an option to the choice at `near`. It has the descriptors of the others, to be filled in."""
    choice = next(item for item in near.lineage() if item.tag == "choice")
    names = dict.fromkeys(item.name for item in choice.find("descriptor"))
    return add(document, [Item("option", {"name": "Option"}, [new_item("descriptor", name) for name in names])], near)


def add_descriptor(document: Document, near: Item) -> list[Item]:
    """Add a descriptor to each option of the choice, since all must have the same. Returns the nearest one."""
    choice = next(item for item in near.lineage() if item.tag == "choice")
    name = _unused_name("Descriptor", {item.name for item in choice.find("descriptor")})
    options = sorted(choice.children, key=lambda option: option not in near.lineage())
    return [new for option in options for new in add(document, [new_item("descriptor", name)], option)][:1]


def insert_copies(document: Document, items: list[Item], parent: Item, row: int) -> list[Item]:
    """Insert copies, with unique names. A copy keeps its `origin` only if the original has gone, as after a cut."""
    copies = [copy for item in items if (copy := fitted_copy(item, parent))]
    columns = document.root.find(*COLUMN_TAGS)
    _make_unique([item for copy in copies for item in copy.find(*COLUMN_TAGS)], columns)
    if parent.tag in ("choice", "option"):
        _make_unique(copies, parent.children)
    document.insert(parent, row, copies)
    return copies


def can_move(items: list[Item], parent: Item) -> bool:
    return not set(items).intersection(parent.lineage()) and all(fitted_copy(item, parent) for item in items)


def move(document: Document, items: list[Item], parent: Item, row: int) -> list[Item]:
    """Move the items to `row` of `parent`, counted before the move. Returns the copies that replace them."""
    row -= sum(item.parent is parent and item.row < row for item in items)
    copies = [copy for item in items if (copy := fitted_copy(item, parent))]
    document.remove(items)
    document.insert(parent, row, copies)
    return copies


def group_for(items: list[Item]) -> Item | None:
    """The new group that could stand in the place of these siblings and hold them."""
    parent = items[0].parent if items else None
    if parent is None or any(item.parent is not parent for item in items):
        return None
    groups = (new_item(tag) for tag in LEVELS if parent.holds(tag))
    return next((group for group in groups if can_move(items, group)), None)


def wrap(document: Document, items: list[Item]) -> list[Item]:
    """Put these siblings in a new group. Returns that group."""
    group = group_for(items)
    assert group and items[0].parent
    [group] = insert_copies(document, [group], items[0].parent, items[0].row)
    move(document, items, group, 0)
    return [group]


def outermost(items: Iterable[Item]) -> list[Item]:
    """The items that are not inside another of them, in the order of the tree."""
    chosen = set(items)
    tops = [item for item in chosen if len(chosen.intersection(item.lineage())) == 1]
    return sorted(tops, key=lambda item: [step.row for step in item.lineage()][::-1])


def _make_unique(new: list[Item], old: list[Item]) -> None:
    names = {item.name for item in old}
    origins = {item.origin for item in old}
    for item in new:
        item.texts["name"] = _unused_name(item.name, names)
        names.add(item.name)
        if item.origin in origins:
            item.origin = ""


def _unused_name(name: str, taken: set[str]) -> str:
    stem = re.sub(r" \d+$", "", name)
    return name if name not in taken else next(new for n in count(2) if (new := f"{stem} {n}") not in taken)
