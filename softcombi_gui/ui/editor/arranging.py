"""Adding, copying and moving items, so that each lands where the design file allows it."""

import re
from collections.abc import Iterable
from itertools import count

from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.items import COLUMN_TAGS, Item

LEVELS = ("section", "subsection", "type", "subtype")
_HOMES = {"element": "compound", "section": "compound", "type": "condition", "choice": "condition"}
_INHERITED = ("min", "max", "step", "levels", "unit", "scale", "optional")
_FIRST_NAMES = {"compound": "Composition", "condition": "Conditions"}


def fresh(tag: str, name: str = "") -> Item:
    return Item(tag, {"name": name or _FIRST_NAMES.get(tag, tag.capitalize())})


def fitted(item: Item, parent: Item) -> Item | None:
    """A copy that `parent` can hold, or None. A group takes the level of its new place: a section becomes a type."""
    tags = LEVELS if item.tag in LEVELS else (item.tag,)
    for tag in sorted(filter(parent.holds, tags), key=lambda tag: tag != item.tag):
        copy = Item(tag, dict(item.texts), origin=item.origin)
        children = [fitted(child, copy) for child in item.children]
        if all(children):
            return Item(tag, copy.texts, list(filter(None, children)), item.origin)
    return None


def place_for(items: list[Item], near: Item) -> tuple[Item, int] | None:
    """The parent and row for new items: inside `near`, or else just after it or after one of its groups.

    A place where a group keeps its level comes before one where it takes another.
    """
    places = []
    row = len(near.children)
    for holder in near.lineage():
        if holder.tag != "design" and all(fitted(item, holder) for item in items):
            places.append((holder, row))
        row = holder.row + 1
    return min(places, key=lambda place: not place[0].holds(items[0].tag), default=None)


def can_add(tag: str, near: Item) -> bool:
    if (tag, near.tag) == ("descriptor", "choice"):
        return bool(near.children)
    homeless = tag in ("element", "choice") or near.tag == "groups"
    return (homeless and tag in _HOMES) or any(holder.holds(tag) for holder in near.lineage())


def add(document: Document, items: list[Item], near: Item) -> list[Item]:
    """Put copies of the items near another, with a compound or condition around them if they need one."""
    groups = document.folder("groups")
    home = fresh(_HOMES.get(items[0].tag, "compound"))
    if not place_for(items, near) and place_for(items, home):
        near = (groups.find(home.tag) or put(document, [home], groups, len(groups.children)))[-1]
    place = place_for(items, near)
    return put(document, items, *place) if place else []


def add_elements(document: Document, names: Iterable[str], near: Item) -> list[Item]:
    """In a compound, new elements start with the range of their neighbour."""
    neighbours = [item for item in (near, *reversed(near.children)) if item.tag == "element" and not item["balance"]]
    mixed = any(item.tag == "compound" for item in near.lineage())
    like = {key: text for key, text in neighbours[0].texts.items() if key in _INHERITED} if neighbours and mixed else {}
    return add(document, [Item("element", {"name": name, **like}) for name in names], near)


def add_option(document: Document, near: Item) -> list[Item]:
    """A new option has the descriptors of the others, to be filled in."""
    choice = next(item for item in near.lineage() if item.tag == "choice")
    names = dict.fromkeys(item.name for item in choice.find("descriptor"))
    return add(document, [Item("option", {"name": "Option"}, [fresh("descriptor", name) for name in names])], near)


def add_descriptor(document: Document, near: Item) -> list[Item]:
    """One for each option of the choice, since all must have the same."""
    choice = next(item for item in near.lineage() if item.tag == "choice")
    name = _unused("Descriptor", {item.name for item in choice.find("descriptor")})
    options = sorted(choice.children, key=lambda option: option not in near.lineage())
    return [new for option in options for new in add(document, [fresh("descriptor", name)], option)][:1]


def put(document: Document, items: list[Item], parent: Item, row: int) -> list[Item]:
    """Insert copies, with names of their own. One keeps its past only if its original has gone, as after a cut."""
    copies = [copy for item in items if (copy := fitted(item, parent))]
    columns = document.root.find(*COLUMN_TAGS)
    _tell_apart([item for copy in copies for item in copy.find(*COLUMN_TAGS)], columns)
    if parent.tag in ("choice", "option"):
        _tell_apart(copies, parent.children)
    document.insert(parent, row, copies)
    return copies


def can_move(items: list[Item], parent: Item) -> bool:
    return not set(items).intersection(parent.lineage()) and all(fitted(item, parent) for item in items)


def move(document: Document, items: list[Item], parent: Item, row: int) -> list[Item]:
    row -= sum(item.parent is parent and item.row < row for item in items)
    copies = [copy for item in items if (copy := fitted(item, parent))]
    document.remove(items)
    document.insert(parent, row, copies)
    return copies


def group_for(items: list[Item]) -> Item | None:
    """The new group that could stand in the place of these siblings and hold them."""
    parent = items[0].parent if items else None
    if parent is None or any(item.parent is not parent for item in items):
        return None
    groups = (fresh(tag) for tag in LEVELS if parent.holds(tag))
    return next((group for group in groups if can_move(items, group)), None)


def wrap(document: Document, items: list[Item]) -> list[Item]:
    group = group_for(items)
    assert group and items[0].parent
    [group] = put(document, [group], items[0].parent, items[0].row)
    move(document, items, group, 0)
    return [group]


def outermost(items: Iterable[Item]) -> list[Item]:
    """Without those that another of them holds, in the order of the tree."""
    chosen = set(items)
    tops = [item for item in chosen if len(chosen.intersection(item.lineage())) == 1]
    return sorted(tops, key=lambda item: [step.row for step in item.lineage()][::-1])


def _tell_apart(new: list[Item], old: list[Item]) -> None:
    names = {item.name for item in old}
    origins = {item.origin for item in old}
    for item in new:
        item.texts["name"] = _unused(item.name, names)
        names.add(item.name)
        if item.origin in origins:
            item.origin = ""


def _unused(name: str, taken: set[str]) -> str:
    stem = re.sub(r" \d+$", "", name)
    return name if name not in taken else next(new for n in count(2) if (new := f"{stem} {n}") not in taken)
