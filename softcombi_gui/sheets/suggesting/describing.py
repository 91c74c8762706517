"""A suggested design in a few words for each column, and a sentence for each compound."""

from collections.abc import Sequence

from softcombi_gui.design.nodes.factors import Choice, Element, Group
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.tree import Design
from softcombi_gui.sheets.suggesting.suggestion import SuggestedColumn
from softcombi_gui.wording import counted, listed


def column_text(design: Design | None, column: SuggestedColumn) -> str:
    """Its range, options, unit or grades, or why it is not read."""
    if design is None or column.reason:
        return column.reason
    if column.part_of:
        is_choice = isinstance(design.members[column.part_of], Choice)
        return f"{'an option' if is_choice else 'part'} of {column.part_of}"
    member = design.members.get(column.name)
    if isinstance(member, Choice):
        drawn = sum(bool(option.smiles) for option in member.options)
        structures = f", {drawn:,} with a structure" if drawn else ""
        return f"{counted(len(member.options), 'option')}{structures}: {listed(member.option_names, 4)}"
    if isinstance(member, Element):
        return _element_text(design, member)
    for response in design.responses:
        if response.name == column.name:
            curve = f"the {response.take} of a curve against {response.against}" if response.against else ""
            unit = f"in {response.unit}" if response.unit else ""
            return " < ".join(response.grade_names) or ", ".join(filter(None, [unit, curve]))
    return f"in {unit}" if (unit := design.unit_of(column.name)) else ""


def _element_text(design: Design, element: Element) -> str:
    if element.balance:
        return f"the balance of {design.tops[element.name].name}"
    ends = [number_text(float(end or 0)) for end in element.levels or (element.min, element.max)]
    text = f"{' to '.join(ends)} {design.unit_of(element.name)}".strip()
    if element.step:
        text += f", step {number_text(float(element.step))}"
    elif element.scale == "log":
        text += ", by decades"
    return f"{text}, or none" if element.optional or design.parents[element.name].select else text


def group_lines(design: Design) -> list[str]:
    """What each compound is made of."""
    lines = []
    for compound in (group for group in design.groups if group.tag == "compound"):
        elements = [member for member in compound.members if isinstance(member, Element)]
        parts = [listed([one.name for one in elements if not one.balance], 8)]
        for section in (member for member in compound.members if isinstance(member, Group)):
            fewest = "" if section.select_min == section.select else f"{section.select_min} to "
            names = listed([one.name for one in section.members], 8)
            parts.append(f"{fewest}{section.select} of {names}{_least_bulk(compound, section.elements)}")
        parts += [f"{one.name} as the balance{_least_bulk(compound, [one])}" for one in elements if one.balance]
        total = f"{number_text(float(compound.total))} {compound.unit}".strip()
        lines.append(f"{compound.name} adds up to {total}: {'; '.join(filter(None, parts))}.")
    return lines


def _least_bulk(compound: Group, supports: Sequence[Element]) -> str:
    """A support's minimum caps the sum of all the rest, which no column's range shows."""
    least = min(support.min or 0 for support in supports)
    return f", at least {number_text(float(least))} {compound.unit}".rstrip() if 2 * least >= compound.total else ""
