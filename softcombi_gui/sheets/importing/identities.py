"""Which experiment each row is about, and whether the sheet is this campaign's at all."""

import re
import unicodedata

import numpy as np

from softcombi_gui.arrays import Flags, Ints
from softcombi_gui.design.notation import recipe_text
from softcombi_gui.experiments.history import History
from softcombi_gui.sheets.cells import folded
from softcombi_gui.sheets.importing.context import ImportContext
from softcombi_gui.sheets.importing.entries import NEW, Entries
from softcombi_gui.sheets.importing.headers import ColumnMatch
from softcombi_gui.sheets.importing.plausibility import far_off_plan
from softcombi_gui.sheets.importing.questions import BLANK, KEEP, Doubt, Question
from softcombi_gui.sheets.numbers import nearly_equal
from softcombi_gui.wording import listed

EARLIER = "earlier"
UNKNOWN = -2
_AS_EARLIER = {EARLIER: "Load it as earlier data, without its ids"}
_REMEDY = "Open the campaign that it belongs to, or load it as earlier data."


def identify(
    context: ImportContext, history: History, entries: Entries, matches: dict[str, ColumnMatch], is_ours: bool | None
) -> Ints | Question:
    """For each row, the row of the history that its id names, or NEW. Or else the question whose sheet this is.

    `is_ours` is what the file itself says. A .csv says nothing, and is known by its recipes.
    """
    match = matches["id"]
    ids = context.table.texts(match.column)
    answer = context.options.answer("campaign")
    if answer == EARLIER:
        return entries.experiments
    rows = _rows_of(ids, history)
    known = rows >= 0
    unknown = rows == UNKNOWN
    has_recipes = not np.isnan(entries.recipes).all()
    if has_recipes and unknown.any() and all(re.fullmatch(r"\d*", text) for text in ids):
        context.remarks.append("Its ids are plain numbers, not this campaign's: the rows are taken as earlier data.")
        return entries.experiments
    place = context.column_place(match.column)
    choices = _AS_EARLIER if has_recipes else {}
    if unknown.any() and not known.any() and (len(ids) > 1 or is_ours is False):
        cause = f"None of its ids, such as '{ids[unknown.argmax()]}', is in this campaign: it may be another's sheet."
        return Question("campaign", place, cause, _REMEDY, choices)
    if answer != KEEP and known.any():
        if is_ours is False:
            cause = "It was written by another campaign, which uses the same ids."
        elif is_ours is None and _has_other_factors(context, history, matches):
            cause = f"It has {listed(context.unread)} in place of this design's factors: it may be another campaign's."
        elif is_ours is None and _was_printed_otherwise(context, history, entries, rows, matches):
            cause = "It was written with other recipes for these ids than this campaign has."
        else:
            cause = _other_recipes(far_off_plan(history, rows[known], entries.recipes[known]))
        if cause:
            choices = choices | {KEEP: "These are this campaign's experiments"}
            return Question("campaign", place, cause, _REMEDY, choices)
    remedy = f"Correct the id (the latest is {history.ids[-1]})" if len(history) else "Propose a generation first"
    context.refuse(
        "unknown",
        (
            [Doubt(row, match.column, f"This campaign has no experiment '{ids[row][:60]}'.")]
            for row in np.flatnonzero(unknown)
        ),
        f"{remedy}, or empty it to add a whole new recipe.",
        {BLANK: "Add it as a new experiment"} if has_recipes else {},
    )
    return rows


def _rows_of(ids: list[str], history: History) -> Ints:
    rows = dict(zip(history.ids.tolist(), range(len(history)), strict=True)) | {"": NEW}
    if strange := set(ids) - rows.keys():
        # The dash stays, or G1-11 and G11-1 would be one.
        respelt = {folded(name.replace("-", "/")): row for name, row in rows.items()}
        rows |= {text: respelt.get(folded(re.sub("[-‐–−_]", "/", text)), UNKNOWN) for text in strange}
    return np.array([rows[text] for text in ids], np.int64)


def _has_other_factors(context: ImportContext, history: History, matches: dict[str, ColumnMatch]) -> bool:
    """Whether it is laid out as we write sheets, but for another design."""
    factors = history.design.columns
    is_like_ours = bool(context.unread) and {"generation", "sample"} <= matches.keys()
    return is_like_ours and 2 * len(factors.keys() & matches.keys()) < len(factors)


def _was_printed_otherwise(
    context: ImportContext, history: History, entries: Entries, rows: Ints, matches: dict[str, ColumnMatch]
) -> bool:
    """Whether most rows differ from the campaign, however slightly, and did so when the sheet was written.

    Who types an amount as made leaves the column `recipe` as it was, so there the two disagree.
    """
    if "recipe" not in matches:
        return False
    known = np.flatnonzero(rows >= 0)
    recipes = entries.recipes[known]
    differs = np.ones(len(known), bool)
    for stored in (history.planned, history.recipes):
        differs &= (~np.isnan(recipes) & ~nearly_equal(recipes, stored[rows[known]])).any(axis=1)
    printed = context.table.texts(matches["recipe"].column)
    count = sum(
        _numbers_in(printed[row]) == _numbers_in(recipe_text(history.design, entries.recipes[row]))
        for row in known[differs]
    )
    return count > max(1, len(known) / 2)


def _numbers_in(recipe: str) -> list[str]:
    """They are the same in Co₅/SiO₂ as in 5 wt% Co / SiO₂."""
    return re.findall(r"[0-9.]+", unicodedata.normalize("NFKC", recipe))


def _other_recipes(far: Flags) -> str:
    """A cause for doubt, if most rows differ from their plan and no one changed setting explains it."""
    count = int(far.any(axis=1).sum())
    if count <= max(1, len(far) / 2) or far.any(axis=0).sum() < min(2, far.shape[1]):
        return ""
    return (
        f"In {count} of {len(far)} rows the recipe is not the one with that id in this campaign. "
        "The sheet is from another campaign, or a column was sorted by itself."
    )
