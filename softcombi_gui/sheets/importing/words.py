"""Cells that hold one of some known words: an option, a state, yes or no."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.errors import suggest
from softcombi_gui.numerals import BLANKS, FAILURES
from softcombi_gui.sheets.formats.delimited import shielded
from softcombi_gui.sheets.importing.questions import BLANK, MOST_OF_A_KIND, ImportContext
from softcombi_gui.sheets.importing.vocabulary import folded
from softcombi_gui.sheets.numbers import parse
from softcombi_gui.wording import listed

STATE_SYNONYMS = dict.fromkeys(("ok", "done", "complete", "completed", "finished"), 1) | dict.fromkeys(FAILURES, 2)
STATE_SYNONYMS |= {"planned": 0, "running": 0, "cancelled": 3, "canceled": 3}
FLAGS = ("no", "yes")
FLAG_SYNONYMS = {"false": 0, "0": 0, "n": 0, "true": 1, "1": 1, "y": 1, "x": 1, "excluded": 1}


def read_words(
    context: ImportContext, column: int, words: Sequence[str], synonyms: Mapping[str, int] | None = None
) -> Floats:
    """The index of each cell's word, or NaN. A word such as "None" or "NA" comes before its meaning as a blank."""
    texts = context.table.texts(column)
    indices: dict[str, float] = {"": math.nan} | {word: index for index, word in enumerate(words)}
    unknown = []
    for text in dict.fromkeys(texts):
        if text not in indices:
            index = _respelt(text, words)
            indices[text] = (synonyms or {}).get(text.casefold(), math.nan) if index is None else index
            if math.isnan(indices[text]) and text.casefold() not in BLANKS:
                unknown.append(text)
    numbered = _numbered(unknown, words)
    indices |= numbered
    if numbered:
        context.remarks.append(f"Read without the number in brackets: {listed(list(numbered))}.")
    for text in [text for text in unknown if text not in numbered][:MOST_OF_A_KIND]:
        nearest = dict.fromkeys([*get_close_matches(text, words, cutoff=0.4), *words])
        choices = {word: f"It is {word}" for word in nearest} | {BLANK: "Take it as empty"}
        rows = [row for row, other in enumerate(texts) if other == text]
        context.refuse(column, rows, f"'{text[:60]}' is not one of its options.", suggest(text, words), choices)
    return np.array([indices[text] for text in texts], float)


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
        lambda word: not number.unit and (parse(word).value, parse(word).unit) == (number.value + 0, ""),
        lambda word: math.isnan(number.value) and folded(word) == folded(text),
    ):
        if found := [index for index, word in enumerate(words) if is_it(word)]:
            return found[0] if len(found) == 1 else None
    return None
