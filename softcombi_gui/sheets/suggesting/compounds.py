"""A mixture of the sheet as a compound of the design: its total, its balance or supports, and how many go together."""

from collections.abc import Callable
from decimal import Decimal

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.nodes.factors import Element, Group, Member
from softcombi_gui.design.periodic import PLACES, is_metal_compound
from softcombi_gui.design.rebuilding import changed
from softcombi_gui.sheets.profiling.columns import amount_element, dose_step, option_names
from softcombi_gui.sheets.profiling.grids import as_decimal, ceil_to, common_step, floor_to, round_step
from softcombi_gui.sheets.suggesting.structures import Mixture, element_name

Namer = Callable[[str], str]  # gives a name like this one that is not in use yet


def compound_for(mixture: Mixture, unused: Namer) -> Group:
    """The elements that are always there, a section for each family of the others, and what makes up the rest."""
    table = np.column_stack(list(mixture.amounts.values()))
    rows = table.any(axis=1)
    if mixture.total and not mixture.parts:
        rows &= np.abs(table.sum(axis=1) - mixture.total) <= 0.15 * mixture.total  # the others are questioned
    elif not mixture.parts and "%" in mixture.unit and (table.sum(axis=1) <= 100).mean() > 0.8:
        rows &= table.sum(axis=1) <= 100
    # An element that only the doubtful rows have still needs a place.
    rows |= table[:, ~table[rows].any(axis=0)].any(axis=1)
    amounts = {name: values[rows] for name, values in mixture.amounts.items()}
    sums = table[rows].sum(axis=1)
    total = as_decimal(mixture.total) if mixture.total else _total_above(sums, mixture.unit)
    rest = float(total) - sums
    supports = _supports(mixture, amounts, total, rest)
    balance = _balance(mixture, amounts, total, rest, unused) if len(supports) < 2 else None
    amounts = {
        name: values
        for name, values in amounts.items()
        if name not in supports and not (balance and name == balance.name)
    }

    step = None
    if mixture.parts:
        step = Decimal(1)
    elif not balance:  # then the steps themselves must add up to the total
        step = common_step([total, *(dose_step(values[values > 0]) for values in amounts.values())])
        step = max(step, common_step([total, round_step(float(total) / 10_000)]))
    elements = {name: amount_element(name, values, step) for name, values in amounts.items()}
    for name in [name for name in elements if element_name(name) != name]:
        elements[name] = changed(elements[name], symbol=element_name(name))
    members: list[Member] = [element for element in elements.values() if not element.optional]
    for family in mixture.families or [list(amounts)]:
        optional = [elements[name] for name in family if name in elements and elements[name].optional]
        members += _selection(optional, amounts, unused, "Additives" if members else "Elements")
    if len(supports) > 1 and step:
        low = max(step, floor_to(min(supports.values()), step))
        options = tuple(Element(name=name, min=low, max=total, step=step) for name in supports)
        members.append(Group(tag="section", name=unused("Supports"), select=1, select_min=1, members=options))
    name = unused("Catalyst" if any(is_metal_compound(element_name(one)) for one in mixture.amounts) else "Mixture")
    unit = "parts" if mixture.parts else mixture.unit
    return Group(tag="compound", name=name, total=total, unit=unit, members=(*members, *filter(None, [balance])))


def _total_above(sums: Floats, unit: str) -> Decimal:
    """Loadings are percentages, unless their unit or their size says otherwise."""
    if sums.max() <= 100 and ("%" in unit or not unit):
        return Decimal(100)
    return ceil_to(sums.max(), round_step(sums.max() / 10))


def _supports(mixture: Mixture, amounts: dict[str, Floats], total: Decimal, rest: Floats) -> dict[str, float]:
    """The least amount of each of several supports: those that a column names, or bulk of which each row has one."""
    if mixture.support:
        names = option_names(mixture.support.labels)
        return dict.fromkeys(names, float(rest.min())) if len(names) > 1 else {}
    bulk = {
        name: values
        for name, values in amounts.items()
        if name not in PLACES and values[values > 0].min() >= total / 2 and not mixture.parts
    }
    if len(bulk) < 2 or len(bulk) == len(amounts) or (np.count_nonzero(list(bulk.values()), axis=0) != 1).any():
        return {}
    return {name: float(values[values > 0].min()) for name, values in bulk.items()}


def _balance(
    mixture: Mixture, amounts: dict[str, Floats], total: Decimal, rest: Floats, unused: Namer
) -> Element | None:
    """The element that is always the bulk, or else whatever the sheet leaves unsaid."""
    if mixture.parts:
        vacant = as_decimal(rest.max())
        return Element(name=unused("empty slot"), max=vacant, balance=True) if vacant else None
    if mixture.total:
        name = max(amounts, key=lambda name: amounts[name].min())
        least = float(amounts[name].min())
        if least < total / 2:
            return None
    else:
        name = mixture.support.labels[0] if mixture.support else unused("Rest")
        least = float(rest.min())
    # Its least amount bounds the sum of all the others.
    low = floor_to(least, round_step((float(total) - least) / 20 or 1))
    return Element(name=name, min=low if low > 0 else None, balance=True)


def _selection(elements: list[Element], amounts: dict[str, Floats], unused: Namer, name: str) -> list[Member]:
    """A section that holds as many of these together as the sheet does, if that is not all of them."""
    if len(elements) < 2:
        return list(elements)
    counts = np.count_nonzero([amounts[element.name] for element in elements], axis=0)
    if counts.max() == len(elements):
        return list(elements)
    # That a dense sheet never has fewer than nine of fourteen is chance, and no rule.
    fewest = int(counts.min() if 2 * counts.max() <= len(elements) or not np.ptp(counts) else min(counts.min(), 1))
    members = tuple(element.model_copy(update={"optional": False}) for element in elements)
    return [Group(tag="section", name=unused(name), select=int(counts.max()), select_min=fewest, members=members)]
