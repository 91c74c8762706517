"""A design file as items for the editor."""

from pathlib import Path
from xml.etree import ElementTree

from softcombi_gui.design.files import read_design
from softcombi_gui.design.grammar import GRAMMAR
from softcombi_gui.design.problems import DesignError
from softcombi_gui.ui.editor.entry import normalise
from softcombi_gui.ui.editor.items import Item, items_from_design, items_from_xml

MOST_ITEMS = 20_000


def read_items(path: Path) -> Item:
    """A faulty design is read too, to be mended in the editor, provided that all it says can be shown there."""
    try:
        return items_from_design(read_design(path))
    except DesignError as error:
        # A problem with an item means that the file has been found small, well-formed and free of entities.
        if not all(problem.item for problem in error.problems):
            raise
        try:
            source = ElementTree.parse(path).getroot()
        except (ElementTree.ParseError, ValueError):
            raise error from None
        if source.tag != "design" or not _can_show(source):
            raise
    root = items_from_xml(source)
    for item in root.walk():
        normalised = ((attribute, normalise(attribute, text)[1]) for attribute, text in item.texts.items())
        item.texts = {attribute: text for attribute, text in normalised if text}
    return root


def _can_show(root: ElementTree.Element) -> bool:
    sources = list(root.iter())
    return len(sources) <= MOST_ITEMS and all(
        set(source.attrib) <= set(GRAMMAR[source.tag].attributes)
        and all(child.tag in GRAMMAR[source.tag].holds for child in source)
        and not f"{source.text or ''}{source.tail or ''}".strip()
        for source in sources
    )
