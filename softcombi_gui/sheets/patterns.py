"""The habits of laboratories' sheets: slots, ticked columns, values written once, and numbers that mean "unknown"."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints
from softcombi_gui.numerals import is_blank
from softcombi_gui.sheets.units import name_and_unit

TICKS = {"1", "1.0", "1,0", "x", "×", "✓", "✔", "☑", "y", "yes", "true"}
NO_TICKS = {"", "0", "0.0", "0,0", "-", "–", "☐", "n", "no", "false"}
_AMOUNT = re.compile(r"amount|load|content|conc|frac|ratio|share|mass|weight|dose|qty|wt|mol|%|(?<![a-z])m?g\b", re.I)
_SHARE = re.compile(r"(?:(?:wt|mass|mol|at)\.? ?)?%", re.I)
_SLOT_NUMBER = re.compile(r"\d+|(?<=[ _])[A-H]\b")
_NINES = re.compile(r"-?9{3,}(?:\.9+)?|-99(?:\.9+)?")


class Slot(NamedTuple):
    """A column that names an element in each row, such as M1, and the column with its amount if there is one."""

    names: int
    amounts: int | None = None
    unit: str = ""


def is_empty_slot(text: str) -> bool:
    return is_blank(text) or text.casefold() in ("0", "nil", "no", "empty", "blank")


def pair_slots(headers: Sequence[str], name_columns: Sequence[int], number_columns: Iterable[int]) -> list[Slot]:
    """Give each column of names its amounts: by its header in theirs, else by its number, else as its neighbour."""
    free = [column for column in number_columns if _AMOUNT.search(headers[column])]

    def repeats_header(slot: int, column: int) -> bool:
        return bool(re.search(re.escape(headers[slot]) + r"(?!\d)", headers[column], re.I))

    def shares_number(slot: int, column: int) -> bool:
        return _SLOT_NUMBER.findall(headers[slot])[:1] == (_SLOT_NUMBER.findall(headers[column])[:1] or None)

    amounts: dict[int, int] = {}
    for fits in (repeats_header, shares_number, lambda slot, at: at == slot + 1, lambda slot, at: at == slot - 1):
        for slot in name_columns:
            if slot not in amounts and (found := [column for column in free if fits(slot, column)]):
                amounts[slot] = found[0]
                free.remove(found[0])
    return [
        Slot(slot, amounts[slot], _unit_in(headers[amounts[slot]])) if slot in amounts else Slot(slot)
        for slot in name_columns
    ]


def _unit_in(header: str) -> str:
    if share := _SHARE.search(header):
        return share[0]
    return next((unit for _, unit in name_and_unit(header) if not _SLOT_NUMBER.fullmatch(unit) and len(unit) > 1), "")


def ticked(texts: Sequence[str]) -> Flags | None:
    """Which cells are ticked, or None if the column holds anything but ticks."""
    if not all(text.casefold() in TICKS | NO_TICKS for text in set(texts)):
        return None
    return np.array([text.casefold() in TICKS for text in texts], bool)


def is_written_once(texts: Sequence[str]) -> bool:
    """Whether each value seems to hold for the empty cells below it: there are many, and no value is repeated."""
    filled = np.array(texts, object) != ""
    if (~filled).sum() < max(2, 0.3 * len(texts)) or not filled[0]:
        return False
    return not any(text and text == below for text, below in pairwise(texts))


def rows_above(is_written: Flags) -> Ints:
    """For each row, the nearest written one at or above it; itself if there is none."""
    rows = np.arange(len(is_written))
    nearest = np.maximum.accumulate(np.where(is_written, rows, -1))
    return np.where(nearest < 0, rows, nearest)


def placeholders(values: Floats, earlier: Floats | None = None) -> Flags:
    """The numbers such as 9999 and -999, where they lie far outside all the others."""
    distinct = np.unique(values[np.abs(values) >= 99])
    nines = [value for value in distinct[np.abs(distinct) % 10 >= 9].tolist() if _NINES.fullmatch(f"{value:.12g}")]
    suspect = np.isin(values, nines)
    others = np.concatenate([values, [] if earlier is None else earlier]) if nines else values[:0]
    others = others[~np.isnan(others) & ~np.isin(others, nines)]
    if len(others) < 2:
        return np.zeros(len(values), bool)
    return np.asarray(suspect & ((np.abs(values) > 3 * np.abs(others).max()) | ((values < 0) & (others.min() >= 0))))


def zero_is_stray(low: float, high: float) -> bool:
    """Whether 0 lies so far below this range that it probably stands for "unknown" or "none"."""
    return low > 0.25 * (high - low)
