"""Rows of a spreadsheet as items, and back."""

import csv
import re

from softcombi_gui.design.grammar import GRAMMAR
from softcombi_gui.design.molecules import is_spelt_as_smiles
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.numerals import with_point
from softcombi_gui.regional import punctuation
from softcombi_gui.sheets.formats.delimited import delimited_text, unshielded
from softcombi_gui.ui.editor.entry import NUMERIC, normalise
from softcombi_gui.ui.editor.items import PRECURSOR, Item, sanitise
from softcombi_gui.ui.kit.clipboard import check_pasted_numbers

MOST_ROWS = 2_000
ORDER = ("name", "min", "max", "step", "unit")  # of columns with no header
_SYNONYMS = {
    "name": "element component factor variable",
    "min": "minimum low lower from",
    "max": "maximum high upper to",
    "step": "increment",
    "unit": "units",
    "levels": "values",
}
_ATTRIBUTES = (*GRAMMAR["element"].attributes, *PRECURSOR)
_HEADERS = {name: name for name in _ATTRIBUTES} | {
    word: name for name, words in _SYNONYMS.items() for word in words.split()
}
_OWN_UNITS = (*PRECURSOR, "price", "pore-volume", "molar-mass")  # these are not in the unit of the amounts
_WITH_UNIT = re.compile(r"(.*?)\.?\s*(?:[(\[](.*)[)\]])?")


def elements_in(text: str) -> list[Item]:
    """An element for each row of pasted text.

    The columns are name, min, max, step and unit, or those that a header row names. Rows above the header are skipped.
    """
    rows = _rows(text)
    header = next((n for n, row in enumerate(rows) if _is_header(row)), None)
    if header is None:
        if any(len(row) > len(ORDER) for row in rows):
            raise SoftCombiError(
                f"The pasted rows have more than {len(ORDER)} columns, and no header to tell them apart.",
                f"Copy the columns {', '.join(ORDER)} in that order, or copy a header row too.",
            )
        return [_element(dict(zip(ORDER, row, strict=False))) for row in rows]
    attributes, unit = _columns(rows[header], max(map(len, rows[header:])))
    return [_element(dict(zip(attributes, row, strict=False)), unit) for row in rows[header + 1 :]]


def options_in(text: str) -> list[Item]:
    """An option on each row. Further columns are its SMILES, a hunch or descriptors, which a header row must name."""
    rows = _rows(text)
    if all(len(row) == 1 for row in rows):
        return [Item("option", {"name": row[0]}) for row in rows]
    if max(map(len, rows)) == 2 and all(_is_smiles(cell) for row in rows for cell in row[1:]):
        rows.insert(0, ["name", "smiles"])
    header, *rows = rows[next(n for n, row in enumerate(rows) if len(row) > 1) :]
    if not all(re.search(r"[^\W\deE]", title) for title in header[1:]):
        raise SoftCombiError(
            "The pasted descriptors have no names.", "Copy a header row too, such as Support, Surface area, Acidity."
        )
    options = []
    for name, *values in rows:
        texts = {"name": name}
        descriptors = []
        for title, value in zip(header[1:], values + [""] * len(header), strict=False):
            if own := re.search("smiles|hunch", title.lower()):
                texts |= [normalise(own[0], value)]
            else:
                descriptors.append(Item("descriptor", {"name": title, "value": with_point(value)}))
        options.append(Item("option", {attribute: text for attribute, text in texts.items() if text}, descriptors))
    return options


def _is_smiles(cell: str) -> bool:
    """A number has only the characters of one too."""
    return is_spelt_as_smiles(cell) and any(map(str.isalpha, cell))


def as_rows(items: list[Item]) -> str:
    """The elements among the items, with a header, for a spreadsheet."""
    elements = [element for item in items for element in item.find("element")]
    if not elements:
        return "\n".join(item.name for item in items)
    header = [key for key in _ATTRIBUTES if key in ORDER or any(item[key] for item in elements)]
    if "precursor" in header and "price" in header and "precursor-price" not in header:
        header.append("precursor-price")
    marks = punctuation()._replace(separator="\t")
    rows = [[marks.numbers(item[key]) if key in NUMERIC else item[key] for key in header] for item in elements]
    return delimited_text([header, *rows], marks)


def _rows(text: str) -> list[list[str]]:
    """The rows that say something, without the empty columns around them."""
    lines = text.lstrip("\ufeff").splitlines()
    if len(lines) > MOST_ROWS or len(text) > MOST_ROWS * 200:
        raise SoftCombiError("That is more than a design can hold.", f"Paste at most {MOST_ROWS:,} short rows.")
    # A comma also stands in names such as 1,4-dioxane.
    commas = any(line.count(",") > 1 for line in lines) and not re.search(r",\w+-[^\W\d]", text)
    delimiter = next((mark for mark in "\t;" if mark in text), "," if commas else "\t")
    rows = [[unshielded(sanitise(cell)) for cell in row] for row in csv.reader(lines, delimiter=delimiter)]
    check_pasted_numbers(rows)
    used = [[column for column, cell in enumerate(row) if cell] for row in rows]
    left = min((columns[0] for columns in used if columns), default=0)
    return [row[left : columns[-1] + 1] for row, columns in zip(rows, used, strict=True) if columns]


def _columns(header: list[str], width: int) -> tuple[list[str], str]:
    """The attribute in each column, and the unit that the titles give. The first may have any title, as "Metal"."""
    titles = [_title(cell) for cell in header]
    attributes = [_HEADERS.get(title, "" if column else "name") for column, (title, _) in enumerate(titles)]
    units = {unit for (_, unit), name in zip(titles, attributes, strict=True) if unit and name not in _OWN_UNITS}
    if len(header) < width or not all(header[1:]):
        raise SoftCombiError("A pasted column has no title.", "Give it one, or leave it out.")
    if "" in attributes:
        column = attributes.index("")
        raise SoftCombiError(
            f"The pasted column '{header[column]}' is not known.", suggest(titles[column][0], _HEADERS)
        )
    if len(set(attributes)) < len(attributes):
        raise SoftCombiError(f"Two pasted columns give the {max(attributes, key=attributes.count)}.", "Leave one out.")
    if len(units) > 1:
        raise SoftCombiError("The pasted columns have different units.", "Give min, max and step in the same one.")
    return attributes, "".join(units)


def _title(cell: str) -> tuple[str, str]:
    """("min", "wt%") from "Min (wt%)"."""
    match = _WITH_UNIT.fullmatch(cell)
    assert match
    return match[1].lower().replace(" ", "-"), match[2] or ""


def _is_header(row: list[str]) -> bool:
    known = [_title(cell)[0] in _HEADERS for cell in row]
    return any(known[1:]) or known == [True]


def _element(cells: dict[str, str], unit: str = "") -> Item:
    if cells.get("precursor") and "precursor-price" not in cells:  # the only price in its row is the precursor's
        cells["precursor-price"] = cells.pop("price", "")
    normalised = (normalise(attribute, text) for attribute, text in (("unit", unit), *cells.items()))
    return Item("element", {attribute: text for attribute, text in normalised if text})
