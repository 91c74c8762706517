"""Columns that belong together: slots, ticked columns, and the amounts of a mixture."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.periodic import PLACES, is_metal_compound
from softcombi_gui.sheets.patterns import Slot, is_empty_slot, pair_slots, ticked
from softcombi_gui.sheets.profiling.columns import option_names
from softcombi_gui.sheets.profiling.profiles import ColumnProfile, clean_name

FEWEST_ROWS = 3  # to believe in a constant sum
SAMPLED_ROWS = 300
_SUPPORT = re.compile(r"(?:catalyst )?(?:support|carrier|träger|soporte)(?: (?:material|name|type))?", re.IGNORECASE)


@dataclass(eq=False)
class Mixture:
    """Amounts that make one compound."""

    columns: list[int]
    amounts: dict[str, Floats]  # by element, with 0 for none
    unit: str = ""
    total: float | None = None  # if the amounts add up to one
    families: list[list[str]] = field(default_factory=list)  # the elements that share slots
    is_slots: bool = False
    parts: bool = False  # whether each amount is a number of slots
    support: ColumnProfile | None = None  # the column that names what makes up the rest


@dataclass(frozen=True)
class TickedChoice:
    """Columns of which one is ticked in each row."""

    name: str
    options: dict[int, str]  # by column


def find_ticked(profiles: Sequence[ColumnProfile]) -> list[TickedChoice]:
    """Among neighbouring columns of ticks, the runs that have exactly one tick in each row."""
    ticks = {
        one.column: flags
        for one in profiles
        if 0 < one.distinct <= 4 and one.header and (flags := ticked(one.texts)) is not None and flags.any()
    }
    headers = {one.column: clean_name(one.header) for one in profiles}
    found = []
    run: list[int] = []
    for column in ticks:
        run = [*run, column] if run and run[-1] == column - 1 else [column]
        while (counts := np.sum([ticks[one] for one in run], axis=0)).max() > 1:
            run = run[1:]
        if len(run) > 1 and (counts == 1).all():
            starts = {re.split(r"[_:=]", headers[one])[0].strip() for one in run}
            name = starts.pop() if len(starts) == 1 else ""
            options = {one: headers[one][len(name) :].lstrip(" _:=.-") if name else headers[one] for one in run}
            found.append(TickedChoice(name, options))
            run = []
    return found


def find_slot_mixture(profiles: Sequence[ColumnProfile]) -> Mixture | None:
    """The columns that name an element in each row, with their amounts or else with one part for each slot."""
    by_column = {one.column: one for one in profiles}
    names = {one.column: _slot_names(one) for one in profiles if not one.is_numeric}
    stems = {column: re.sub(r"[\s_#-]*(?:\d+|\b[A-Z])$", "", by_column[column].header) for column in names}

    def share(column: int, is_chemical: Callable[[str], bool]) -> float:
        return sum(map(is_chemical, names[column])) / max(1, len(names[column]))

    def relatives(column: int) -> list[int]:
        others = [other for other in names if other != column and not _SUPPORT.fullmatch(by_column[other].header)]
        is_bare = share(column, PLACES.__contains__) >= 0.7
        return [
            other
            for other in others
            if stems[other] == stems[column] or (is_bare and set(names[other]) & set(names[column]))
        ]

    candidates = [column for column in names if not _SUPPORT.fullmatch(by_column[column].header)]
    candidates = [column for column in candidates if share(column, PLACES.__contains__) >= 0.7 or relatives(column)]
    if not candidates:
        return None
    numbers = [one.column for one in profiles if one.is_numeric]
    slots = pair_slots(profiles[0].table.headers, candidates, numbers)
    if any(slot.amounts is not None for slot in slots):
        slots = [slot for slot in slots if slot.amounts is not None]
    else:
        chemical = {column for column in candidates if share(column, is_metal_compound) >= 0.7}
        slots = [
            slot
            for slot in slots
            if chemical.intersection(relatives(slot.names)) or (slot.names in chemical and relatives(slot.names))
        ]
    if not slots:
        return None
    mixture = _slot_amounts(slots, by_column)
    for slot in slots:
        joined = {name for column in [slot.names, *relatives(slot.names)] for name in names[column]}
        family = [
            name
            for name in mixture.amounts
            if name in joined or any(name in old and joined & set(old) for old in mixture.families)
        ]
        mixture.families = [old for old in mixture.families if not set(old) & set(family)] + [family]
    return mixture if mixture.amounts else None


def _slot_names(profile: ColumnProfile) -> list[str]:
    return [label for label in profile.labels if not is_empty_slot(label)]


def _slot_amounts(slots: list[Slot], profiles: dict[int, ColumnProfile]) -> Mixture:
    count = len(profiles[slots[0].names].values)
    labels = list(dict.fromkeys(label for slot in slots for label in _slot_names(profiles[slot.names])))
    # "pt" and "PT" are Pt, if that is there too.
    spelt = {label.casefold(): label for label in reversed(option_names(labels))}
    spelt |= {label.casefold(): label for label in labels if label in PLACES}
    amounts: dict[str, Floats] = defaultdict(lambda: np.zeros(count))
    for slot in slots:
        texts = np.array(profiles[slot.names].texts, object)
        values = np.ones(count) if slot.amounts is None else np.nan_to_num(profiles[slot.amounts].values).clip(0)
        for label in _slot_names(profiles[slot.names]):
            amounts[spelt.get(label.casefold(), label)] += values * (texts == label)
    columns = [column for slot in slots for column in slot[:2] if isinstance(column, int)]
    mixture = Mixture(columns, {name: values for name, values in amounts.items() if values.any()}, is_slots=True)
    if slots[0].amounts is None:
        mixture.total = len(slots)
        mixture.parts = True
    elif mixture.amounts:
        mixture.unit = slots[0].unit or profiles[slots[0].amounts].unit
        mixture.total = constant_sum(np.column_stack(list(mixture.amounts.values())))
    return mixture


def constant_sum(amounts: Floats) -> float | None:
    """The total of (rows, elements), if nearly all rows have one, and far more closely than each amount is constant."""
    amounts = amounts[amounts.any(axis=1)]
    if len(amounts) < FEWEST_ROWS:
        return None
    sums = amounts.sum(axis=1)
    total = float(np.median(sums))
    error = float(np.quantile(np.abs(sums - total), 0.85))
    spread = np.quantile(np.abs(amounts - np.median(amounts, axis=0)), 0.85, axis=0).max() or amounts.std(axis=0).max()
    if error > 0.02 * total or error >= 0.1 * spread:
        return None
    return next((float(whole) for whole in (1, 100) if abs(total - whole) <= 0.015 * whole), float(f"{total:.4g}"))


def find_mixtures(profiles: Sequence[ColumnProfile]) -> list[Mixture]:
    """The sets of numeric columns with a constant sum: all the metals, those of one unit, or a run of neighbours."""
    left = [one for one in profiles if one.is_numeric and one.distinct and one.numbers.min() >= 0]
    found = []
    while len(left) > 1 and (chosen := _best_constant_sum(left)):
        mixture = _mixture_of(chosen)
        mixture.total = constant_sum(np.column_stack(list(mixture.amounts.values())))
        left = [one for one in left if one not in chosen]
        found += [mixture] if mixture.total else []
    return found


def _best_constant_sum(profiles: list[ColumnProfile]) -> list[ColumnProfile]:
    rows = np.unique(np.linspace(0, len(profiles[0].values) - 1, SAMPLED_ROWS).astype(int))
    amounts = np.nan_to_num(np.column_stack([one.values[rows] for one in profiles]))
    count = len(profiles)
    sets = [list(range(first, last)) for first in range(count) for last in range(first + 2, count + 1)]
    sets.append([at for at, one in enumerate(profiles) if is_metal_compound(one.name)])
    sets += [
        [at for at, one in enumerate(profiles) if one.unit == unit]
        for unit in dict.fromkeys(one.unit for one in profiles)
    ]
    members = np.zeros((count, len(sets)))
    for index, chosen in enumerate(sets):
        members[chosen, index] = 1
    # All sets are screened at once. Rows with no amounts at all are left out, as they may mean "as above".
    sums = np.sort(amounts @ members, axis=0)
    empty = (sums == 0).sum(axis=0)
    low, middle, high = (
        sums[np.minimum(empty + share * (len(rows) - empty), len(rows) - 1).astype(int), range(len(sets))]
        for share in (0.1, 0.5, 0.9)
    )
    errors = ((high - low) / np.where(middle > 0, middle, np.nan)).round(6)
    best: list[tuple[bool, float, int, int]] = []
    for index in np.flatnonzero(errors <= 0.04).tolist():
        chosen = sets[index]
        has_one_unit = len({profiles[at].unit for at in chosen} - {""}) < 2
        if len(chosen) > 1 and has_one_unit and (total := constant_sum(amounts[:, chosen])):
            is_round = total in (1, 100)
            # In a few rows, or with a constant column, other totals come about by chance.
            if is_round or (len(rows) >= 8 and all(profiles[at].distinct > 1 for at in chosen)):
                off = np.abs(amounts[:, chosen].sum(axis=1) - total)
                best.append(
                    (not is_round, round(float(np.minimum(off, 0.02 * total).mean() / total), 7), len(chosen), index)
                )
    return [profiles[at] for at in sets[min(best)[-1]]] if best else []


def find_loadings(profiles: Sequence[ColumnProfile], has_support: bool) -> Mixture | None:
    """The metals whose amounts have no constant sum, as on a support that makes up the rest."""
    numeric = [one for one in profiles if one.is_numeric and one.distinct and one.numbers.min() >= 0]
    metals = [one for one in numeric if is_metal_compound(element_name(one.name))]
    if not metals:
        return None
    unit = max((one.unit for one in metals), key=[one.unit for one in metals].count)
    is_share = "%" in unit
    chosen = [one for one in numeric if one.unit == unit and (one in metals or (is_share and unit != "%"))]
    mixture = _mixture_of(chosen)
    counts = np.count_nonzero(list(mixture.amounts.values()), axis=0)
    is_sparse = len(chosen) > 2 and counts.max() < len(chosen)
    are_symbols = len(chosen) > 1 and not unit and all(element_name(one.name) in PLACES for one in chosen)
    return mixture if mixture.amounts and (is_share or is_sparse or are_symbols or has_support) else None


def element_name(column: str) -> str:
    """Ni for "Ni loading"."""
    name = re.sub(r"^(?:x|w)[_ ]|[_ ](?:loading|content|amount|fraction)$", "", column, flags=re.IGNORECASE)
    return name if is_metal_compound(name) else column


def _mixture_of(profiles: Sequence[ColumnProfile]) -> Mixture:
    amounts = {one.name: np.where(np.isin(one.values, one.numbers), one.values, 0) for one in profiles}
    used = [one for one in profiles if amounts[one.name].any()]
    unit = next((one.unit for one in used if one.unit), "")
    return Mixture([one.column for one in used], {one.name: amounts[one.name] for one in used}, unit)


def find_support(profiles: Sequence[ColumnProfile]) -> ColumnProfile | None:
    return next((one for one in profiles if not one.is_numeric and one.labels and _SUPPORT.fullmatch(one.header)), None)
