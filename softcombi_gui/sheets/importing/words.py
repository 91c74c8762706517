"""Cells that hold one of some known words: an option, an element, a grade, a state, yes or no."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import suggest
from softcombi_gui.numerals import FAILURES, ParsedCell, is_blank
from softcombi_gui.sheets.cells import folded
from softcombi_gui.sheets.formats.delimited import shielded
from softcombi_gui.sheets.importing.context import MOST_OF_A_KIND, ImportContext
from softcombi_gui.sheets.importing.questions import ADD, BLANK, Doubt
from softcombi_gui.sheets.numbers import parse
from softcombi_gui.sheets.profiling.profiles import LONGEST_NAME, one_line
from softcombi_gui.wording import listed

STATE_SYNONYMS = dict.fromkeys(("ok", "done", "complete", "completed", "finished"), 1) | dict.fromkeys(FAILURES, 2)
STATE_SYNONYMS |= {"planned": 0, "running": 0, "cancelled": 3, "canceled": 3}
FLAGS = ("no", "yes")
FLAG_SYNONYMS = {"false": 0, "0": 0, "n": 0, "true": 1, "1": 1, "y": 1, "x": 1, "excluded": 1}


def read_names(
    context: ImportContext,
    column: int,
    words: Sequence[str],
    what: str = "options",
    extension: Callable[[str], Callable[[Design], Design]] | None = None,
    synonyms: Mapping[str, int] | None = None,
    is_empty: Callable[[str], bool] = is_blank,
) -> Floats:
    """The index of each cell's word, or NaN. A word such as "None" or "NA" comes before its meaning as a blank.

    `extension` says how a new word is added to the design, if it can be.
    """
    texts = context.table.texts(column)
    indices: dict[str, float] = {"": math.nan} | {word: index for index, word in enumerate(words)}
    unknown: dict[str, list[int]] = {}
    for text in dict.fromkeys(texts):
        if text not in indices:
            index = _respelt(text, words)
            indices[text] = (synonyms or {}).get(text.casefold(), math.nan) if index is None else index
            if math.isnan(indices[text]) and not is_empty(text):
                unknown[text] = []
    if numbered := _numbered(list(unknown), words):
        indices |= numbered
        unknown = {text: [] for text in unknown if text not in numbered}
        context.remarks.append(f"Read without the number in brackets: {listed(list(numbered))}.")
    for row, text in enumerate(texts if unknown else ()):
        if text in unknown:
            unknown[text].append(row)
    _question_unknown(context, column, unknown, words, what, extension if context.can_extend else None)
    return np.array([indices[text] for text in texts], float)


def _question_unknown(
    context: ImportContext,
    column: int,
    unknown: Mapping[str, list[int]],
    words: Sequence[str],
    what: str,
    extension: Callable[[str], Callable[[Design], Design]] | None,
) -> None:
    """Each likely misspelling is a doubt of its own. The other words are one: they are new."""
    choices = {ADD: "Add it to the design"} if extension else {}
    choices |= {word: f"It is {word}" for word in words} | {BLANK: "Take it as empty"}
    new = []
    for text, rows in unknown.items():
        if extension and context.answer_for(column, rows[0]) == ADD:
            context.extensions.append(extension(one_line(text)[:LONGEST_NAME]))
        close = get_close_matches(text, words, n=1, cutoff=0.8) if len(unknown) < MOST_OF_A_KIND else []
        # L12 is no misspelling of L1.
        likely = next((word for word in close if re.findall(r"\d+", word) == re.findall(r"\d+", text)), None)
        cells = [Doubt(row, column, f"'{text[:60]}' is not one of its {what}.", likely) for row in rows]
        if likely:
            context.refuse("unknown", [cells], suggest(text, words), choices)
        else:
            new.append(cells)
    if new:
        remedy = suggest(context.table.texts(column)[new[0][0].row], words)
        context.refuse("unknown", new, remedy, choices, ADD if extension else "")


def _numbered(texts: list[str], words: Sequence[str]) -> dict[str, int]:
    """Words with their number in a paper, as in "DMSO (4)". Two numbers for one word may be two things."""
    stems = {text: _respelt(stem[1], words) for text in texts if (stem := re.fullmatch(r"(.+) \(\d+[a-z]?\)", text))}
    uses = Counter(stems.values())
    return {text: index for text, index in stems.items() if index is not None and uses[index] == 1}


def _respelt(text: str, words: Sequence[str]) -> int | None:
    """The one word that this is in another case or spacing, or as a number: a spreadsheet makes 7 of 007."""
    number = parse(text)
    for is_it in (
        lambda word: text.casefold() in (word.casefold(), shielded(word).casefold()),
        lambda word: not number.unit and _same_number(parse(word), number),
        lambda word: math.isnan(number.value) and folded(word) == folded(text),
    ):
        if found := [index for index, word in enumerate(words) if is_it(word)]:
            return found[0] if len(found) == 1 else None
    return None


def _same_number(one: ParsedCell, other: ParsedCell) -> bool:
    """7 is 007, but not >7."""
    return one.value == other.value and (one.unit, one.below, one.above) == (other.unit, other.below, other.above)
