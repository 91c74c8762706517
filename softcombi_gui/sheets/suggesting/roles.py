"""The role of each column, from its header, its values and its place among the others."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

import numpy as np

from softcombi_gui.design.periodic import PLACES, is_metal_compound
from softcombi_gui.experiments.history import State, recipe_keys
from softcombi_gui.sheets.cells import folded
from softcombi_gui.sheets.importing.vocabulary import MARGIN_WORDS, margin_spellings
from softcombi_gui.sheets.importing.words import STATE_SYNONYMS
from softcombi_gui.sheets.patterns import rows_above, ticked
from softcombi_gui.sheets.profiling.columns import is_coded, known_grades
from softcombi_gui.sheets.profiling.header_words import hint_of, is_label, is_time_on_stream
from softcombi_gui.sheets.profiling.profiles import LONGEST_NAME, ColumnProfile
from softcombi_gui.sheets.suggesting.options import ColumnRole

_STAGES = {"training", "train", "test", "validation", "initial", "seed", "random", "optimization", "optimisation"}


class RoleGuess(NamedTuple):
    """A column's role, and why, where that is not plain."""

    role: ColumnRole
    reason: str = ""


def evident_role(profile: ColumnProfile, profiles: Sequence[ColumnProfile]) -> RoleGuess | None:
    """The role of a column that could be no factor whatever the others are; None for the rest."""
    hint = hint_of(profile.name)
    header = profile.header.casefold()
    is_unique = profile.distinct > 0.8 * len(profile.values)
    if not profile.distinct:
        return RoleGuess("response") if hint == "result" else RoleGuess("ignored", "empty")
    if header in ("state", "status") and _are_all(profile, {*get_args(State), *STATE_SYNONYMS}):
        return RoleGuess("state")
    if header in ("excluded", "exclude") and ticked(profile.texts) is not None:
        return RoleGuess("excluded")
    if profile.is_numeric and (owner := margin_owner(profile, profiles)):
        return RoleGuess("margin") if hint_of(owner.name) != "setting" else RoleGuess("ignored", "an error margin")
    if hint == "computed":
        return RoleGuess("ignored", "worked out, not measured")
    if hint == "remark":
        return RoleGuess("note")
    if is_time_on_stream(profile.header) and profile.is_numeric and profile.distinct > 1:
        return RoleGuess("covariate")
    if hint == "result" and (profile.is_numeric or known_grades(profile)):
        return RoleGuess("response")
    if hint not in ("setting", "result") and _is_running_number(profile):
        return RoleGuess("ignored", "a running number")
    if hint == "circumstance" or (not profile.is_numeric and _are_all(profile, _STAGES)):
        if profile.distinct == 1:
            return RoleGuess("ignored", "the same in every row")
        return RoleGuess("note") if is_unique else RoleGuess("covariate")
    if hint == "label" and profile.distinct > 1 and (profile.is_numeric or is_unique):
        return RoleGuess("note", "a name or a number")
    if not profile.is_numeric and (hint == "result" or max(map(len, profile.labels)) > LONGEST_NAME):
        return RoleGuess("note")
    return None


def _are_all(profile: ColumnProfile, words: set[str]) -> bool:
    return all(label.casefold() in words for label in profile.labels)


def margin_owner(profile: ColumnProfile, profiles: Sequence[ColumnProfile]) -> ColumnProfile | None:
    """The column whose error margins this one holds: the one that it names, or else its left neighbour."""
    names = {folded(profile.name), folded(profile.header)}
    if names & set(map(folded, MARGIN_WORDS)):
        before = profiles[profile.column - 1]
        return before if profile.column and before.is_numeric and hint_of(before.name) == "result" else None
    possible = (
        other for other in profiles if other is not profile and any(folded(other.name) in name for name in names)
    )
    return next((other for other in possible if names & set(map(folded, margin_spellings(other.name)))), None)


def _is_running_number(profile: ColumnProfile) -> bool:
    """Whole numbers that count the rows, in any order, or that only ever go up and are called a number."""
    if not profile.is_whole or profile.distinct < 3 or profile.unit or is_metal_compound(profile.name):
        return False
    values = profile.numbers
    is_unique = profile.distinct == len(values)
    if is_label(profile.name) or not profile.header:
        return is_unique or (bool((np.diff(values) >= 0).all()) and not is_coded(profile))
    counts_rows = is_unique and np.ptp(values) < 1.25 * len(values)
    return bool(counts_rows and len(values) > 4 and (values.min() <= 1 or (np.diff(values) > 0).all()))


def remaining_roles(
    profiles: Sequence[ColumnProfile],
    roles: Mapping[int, RoleGuess],
) -> dict[int, RoleGuess]:
    """For the columns that have no role yet. Results stand to the right of the factors, and hardly ever repeat."""
    found = {}
    left = [one for one in profiles if one.column not in roles]
    for one in left:
        if one.distinct == 1 and not np.isnan(one.codes).any():
            found[one.column] = RoleGuess("ignored", "the same in every row")
    left = [one for one in left if one.column not in found]
    results = [column for column, guess in roles.items() if guess.role == "response" and profiles[column].distinct]
    if not results:
        unnamed = [one for one in left if (one.is_numeric or known_grades(one)) and hint_of(one.name) != "setting"]
        for one in (unnamed or [one for one in left if one.is_numeric])[-1:]:
            results.append(one.column)
            found[one.column] = RoleGuess("response")
            left.remove(one)
    factors = [column for column, guess in roles.items() if guess.role == "factor"]
    first = min(results, default=len(profiles))
    results_come_last = any(column < first for column in [*factors, *(one.column for one in left)])
    for one in left:
        if results_come_last and one.column > first and _looks_measured(one):
            found[one.column] = RoleGuess("response")
    left = [one for one in left if one.column not in found]
    for one in [one for one in reversed(left) if one.column < first]:
        others = [other for other in [*left, *(profiles[column] for column in factors)] if other is not one]
        if not _stands_out(one, others):
            break
        found[one.column] = RoleGuess("response")
        left.remove(one)
    for one in left:
        if results_come_last and one.column > first and not one.is_numeric and np.isnan(one.codes).mean() > 0.3:
            found[one.column] = RoleGuess("note")
    kept = [profiles[column] for column in factors] + [one for one in left if one.column not in found]
    for one in [one for one in reversed(left) if one.column not in found]:
        found[one.column] = _factor_or_not(one, [other for other in kept if other is not one])
        if found[one.column].role != "factor":
            kept.remove(one)
    return found


def _looks_measured(profile: ColumnProfile) -> bool:
    """For a column to the right of a result."""
    if not profile.is_numeric:
        return bool(known_grades(profile))
    repeats = profile.distinct <= max(2, len(profile.numbers) / 3)
    if hint_of(profile.name) in ("setting", "category") or profile.name in PLACES:
        return not (repeats or profile.is_whole or len(profile.numbers) < 8)
    return not (repeats and profile.distinct <= 6 and profile.numbers.min() != 0)


def _stands_out(profile: ColumnProfile, others: Sequence[ColumnProfile]) -> bool:
    """Whether a column of unknown name hardly ever repeats a value, while most factors do."""
    if not profile.is_numeric or hint_of(profile.name) or is_metal_compound(profile.name) or not others:
        return False
    count = len(profile.numbers)
    repeating = sum(other.distinct <= count / 2 for other in others)
    return count >= 8 and profile.distinct > 0.8 * count and 2 * repeating >= len(others)


def _factor_or_not(profile: ColumnProfile, others: Sequence[ColumnProfile]) -> RoleGuess:
    """A column is no factor if it only names, or restates, what the `others` say."""
    count = len(profile.values)
    hint = hint_of(profile.name)
    if not profile.is_numeric and others:
        is_name = hint == "label" or profile.name.casefold().startswith(("cat", "kat", "comp", "formul", "mat"))
        is_unique = count >= 5 and profile.distinct > 0.8 * count
        if is_unique and hint != "category":
            return RoleGuess("note", "nearly every row has its own")
        named = [other.codes for other in others if _determines(profile, other)] if is_name or is_unique else []
        if named and len(set(recipe_keys(np.column_stack(named)))) > 0.6 * profile.distinct and count >= 5:
            return RoleGuess("note", "a name for what the factors say")
    for other in others if count >= 8 else ():
        if _restates(profile, other):
            return RoleGuess("ignored", f"follows from {other.name}")
    return RoleGuess("factor")


def _determines(one: ColumnProfile, other: ColumnProfile) -> bool:
    """Whether rows that agree in `one` agree in `other`."""
    pairs = np.column_stack([one.codes, other.codes])
    return len(set(recipe_keys(pairs))) == len(set(recipe_keys(pairs[:, :1])))


def _restates(one: ColumnProfile, other: ColumnProfile) -> bool:
    """As a temperature in K does one in °C, a SMILES the name of a ligand, or "M1 radius" the metal under M1."""
    if not other.is_numeric:
        is_twin = not one.is_numeric and one.distinct == other.distinct > 2 and one.column > other.column
        is_property = one.is_numeric and one.name.startswith(other.name) and hint_of(one.name) != "setting"
        return (is_twin or is_property) and 2 * other.distinct <= len(one.values) and _determines(other, one)
    if not one.is_numeric or one.distinct != other.distinct or one.distinct < 3 or one.column < other.column:
        return False
    rows = np.flatnonzero(~np.isnan(one.values + other.values))[:200]
    if len(rows) < 8 or not (np.ptp(one.values[rows]) and np.ptp(other.values[rows])):
        return False
    return bool(np.corrcoef(one.values[rows], other.values[rows])[0, 1] > 1 - 1e-7)


def is_curve_axis(time: ColumnProfile, factors: Sequence[ColumnProfile]) -> bool:
    """Whether each recipe has rows at several times, which begin anew with the next. In a log they only go on."""
    steps = np.diff(time.numbers)
    if not factors or (steps > 0).all():
        return False
    recipes = np.column_stack([one.codes for one in factors])
    # Rows in which every column with gaps is empty may continue the one above.
    has_gaps = np.isnan(recipes).any(axis=0)
    recipes[:, has_gaps] = recipes[rows_above(np.asarray(~np.isnan(recipes[:, has_gaps]).all(axis=1)))][:, has_gaps]
    return len(set(recipe_keys(np.column_stack([recipes, time.values])))) >= 2 * len(set(recipe_keys(recipes)))
