"""Entering a value: it is normalised, attributes that it contradicts are cleared, and references follow a rename."""

import re
from itertools import product

from softcombi_gui.design.formula import TOKEN, quoted
from softcombi_gui.design.grammar import GRAMMAR
from softcombi_gui.design.precursors import usual_precursors
from softcombi_gui.design.reactor import ROLE_WORDS
from softcombi_gui.design.tree import COST
from softcombi_gui.numerals import with_point
from softcombi_gui.ui.editor.document import Document
from softcombi_gui.ui.editor.help_text import GOALS, HUNCHES, TAKES
from softcombi_gui.ui.editor.items import COLUMN_TAGS, GRADES, GROUP_TAGS, MEMBER_TAGS, PRECURSOR, Item, sanitise

NUMBERS = ("min", "max", "step", "total", "value", "factor", "weight", "at", "tolerance")
_DOSING_NUMBERS = ("price", "precursor-price", "purity", "molarity", "content", "pore-volume", "molar-mass")
NUMERIC = (*NUMBERS, *_DOSING_NUMBERS, "levels")
REFERRING_TAGS = ("present", "absent", "term")  # their name is another item's
_RANGE = ("min", "max", "step")
_EXCLUDES = {
    "levels": (*_RANGE, "balance"),
    "min": ("levels",),
    "max": ("levels",),
    "step": ("levels", "balance"),
    "scale": ("balance",),
    "balance": ("step", "levels", "scale"),
}


def renamed(formula: str, old: str, new: str) -> str:
    """The formula with each mention of the name `old` changed to `new`."""

    def spelt(token: re.Match[str]) -> str:
        return quoted(new) if (token["name"] or token["bracketed"] or "").strip() == old else token[0]

    return TOKEN.sub(spelt, formula)


def normalise(attribute: str, text: str) -> tuple[str, str]:
    """The attribute that the text is meant for, and the text as a file spells it. Several steps are levels."""
    text = sanitise(text)
    if attribute in ("step", "levels"):
        values = [with_point(value) for value in re.split(r",?\s+|;\s*", text) if value]
        return "levels" if len(values) > 1 else attribute, " ".join(values)
    if attribute == "hunch":
        return attribute, "" if text.lower() == "none" else text.lower()
    if attribute in ("optional", "balance"):
        return attribute, {"yes": "true", "1": "true", "no": "", "0": "", "false": ""}.get(text.lower(), text.lower())
    if attribute in _DOSING_NUMBERS:
        return attribute, with_point(text.removesuffix("%").strip())
    return attribute, with_point(text) if attribute in NUMBERS else text


def enter_value(document: Document, item: Item, attribute: str, text: str) -> None:
    """Set an attribute from typed text, with all that follows from it. Call it inside `Document.change` or `typing`."""
    attribute, text = normalise(attribute, text)
    if attribute == "step" and not text:
        document.set(item, "levels", "")  # they are shown in the step's place
    if text == item[attribute]:
        return
    if attribute == "name":
        _rename_references(document, item, text)
    elif item.tag == "allow" and attribute in ("first", "second"):
        document.remove(list(item.children))  # the pairs were those of the other side
    elif attribute == "goal" and text != "target":
        document.set(item, "value", "")
    elif attribute == "formula" and any(text == other.name for other in document.root.find("response", "element")):
        text = quoted(text)
    elif text and item.tag == "element":
        for other in _EXCLUDES.get(attribute, ()):
            document.set(item, other, "")
    document.set(item, attribute, text)


def choices_for(root: Item, item: Item, attribute: str) -> dict[str, str] | None:
    """The values to pick from, each with its label; None where anything may be typed."""
    if attribute == "goal":
        return GOALS
    if attribute == "hunch":
        return HUNCHES
    if attribute == "precursor":
        return {salt: salt for salt in usual_precursors(item["symbol"] or item.name)}
    if attribute == "reactor":
        return {
            role: words.capitalize() for role, words in ROLE_WORDS.items() if (item.tag, role) != ("compound", "each")
        }
    if attribute in ("first", "second"):
        return {member.name: member.name for member in root.find(*GROUP_TAGS, "choice")}
    if attribute == "take":
        return TAKES
    if attribute in ("against", "of"):
        curves = [response for response in root.find("response") if response["against"] and response is not item]
        return {"": "none"} | {one.name: one.name for one in (curves if attribute == "of" else root.find("covariate"))}
    if attribute in ("response", "formula"):
        names = [response.name for response in root.find("response")]
        names += [COST] * has_prices(root)
    elif attribute == "option":
        choices = [choice for choice in root.find("choice") if choice.name == item.name]
        return {"": "any option"} | {option.name: option.name for choice in choices for option in choice.children}
    elif attribute == "name" and item.tag in REFERRING_TAGS:
        names = [member.name for member in root.find(*MEMBER_TAGS) if (item.tag, member.tag) != ("term", "choice")]
    else:
        return None
    return {name: name for name in names if name}


def has_prices(root: Item) -> bool:
    return any(item["price"] or (item["precursor"] and item["precursor-price"]) for item in root.find("element"))


def has_attribute(item: Item, attribute: str) -> bool:
    """Whether the grammar allows this attribute on the item."""
    if attribute in PRECURSOR:
        return item.tag == "element"
    return attribute in GRAMMAR[item.tag].attributes or (item.tag, attribute) == ("response", GRADES)


def same_namespace(root: Item, item: Item) -> list[Item]:
    """The other items whose names this one's must differ from."""
    if item.tag in COLUMN_TAGS:
        return [other for other in root.find(*COLUMN_TAGS) if other is not item]
    if item.tag in ("option", "descriptor") and item.parent:
        return [other for other in item.parent.children if other is not item]
    return []


def _rename_references(document: Document, item: Item, new: str) -> None:
    root = document.root
    old = item.name
    if item.tag in REFERRING_TAGS:
        # What narrowed the old member means nothing for the new one.
        for attribute in ("option", "min", "max"):
            document.set(item, attribute, "")
        return
    others = {other.name for other in same_namespace(root, item)}
    if not old or not new or old in others or new in others:
        return  # with a blank or a shared name, a reference is ambiguous
    for table, side in product(root.find("allow"), ("first", "second")):
        is_side = item.tag in COLUMN_TAGS and table[side] == old
        is_inside = item.parent and table[side] == item.parent.name
        for referrer in [table] if is_side else table.children if is_inside else []:
            if referrer[side] == old:
                document.set(referrer, side, new)
    if item.tag in COLUMN_TAGS:
        for referrer in root.find(*REFERRING_TAGS, "limit"):
            attribute = "response" if referrer.tag == "limit" else "name"
            if referrer[attribute] == old:
                document.set(referrer, attribute, new)
        for response in root.find("response"):
            for attribute in ("against", "of"):
                if response[attribute] == old:
                    document.set(response, attribute, new)
        for referrer in root.find("objective", "rule"):
            document.set(referrer, "formula", renamed(referrer["formula"], old, new))
    elif item.tag == "option" and item.parent:
        for clause in root.find("present", "absent"):
            if (clause.name, clause["option"]) == (item.parent.name, old):
                document.set(clause, "option", new)
    elif item.tag == "descriptor" and item.parent and item.parent.parent:
        for descriptor in item.parent.parent.find("descriptor"):
            if descriptor.name == old:
                document.set(descriptor, "name", new)
