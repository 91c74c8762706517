"""Which items of a campaign's design go by new names."""

from softcombi_gui.ui.editor.items import COLUMN_TAGS, Item


def mark_origins(root: Item, base: Item) -> Item:
    """Set each item's `origin` to the item of the same name in `base`, if there is one. Returns `root`."""
    known = set(map(_key, _named(base)))
    for item in _named(root):
        item.origin = _key(item) if _key(item) in known else ""
    return root


def renames_of(root: Item, base: Item) -> dict[str, str]:
    """Old name -> new name, as `Campaign.revise` takes them: an option's old name is "Choice:option"."""
    old_names = {_key(item): item.name for item in _named(base)}
    return {
        item.origin: item.name
        for item in _named(root)
        if item.name and old_names.get(item.origin, item.name) != item.name and _in_its_choice(item)
    }


def _named(root: Item) -> list[Item]:
    return root.find(*COLUMN_TAGS, "option")


def _key(item: Item) -> str:
    return f"{item.parent.name}:{item.name}" if item.tag == "option" and item.parent else item.name


def _in_its_choice(item: Item) -> bool:
    """An option that has moved to another choice is a new one there."""
    return item.tag != "option" or bool(item.parent and item.origin.startswith(f"{item.parent.origin}:"))
