"""A table of allowed pairs: what is wrong with it, and the combinations that it forbids."""

from collections.abc import Iterator

from softcombi_gui.design.nodes.factors import Choice, Group, Member
from softcombi_gui.design.nodes.rules import Allow, Clause, Forbid
from softcombi_gui.design.problems import Problem
from softcombi_gui.design.tree import Design
from softcombi_gui.errors import suggest

MOST_CELLS = 2_500


def sides(member: Member) -> dict[str, Clause]:
    """A choice's options or a group's members, each with the clause that it is present."""
    if isinstance(member, Choice):
        return {name: Clause(tag="present", name=member.name, option=name) for name in member.option_names}
    members = member.members if isinstance(member, Group) else ()
    return {inside.name: Clause(tag="present", name=inside.name) for inside in members}


def forbidden_pairs(design: Design, rule: Allow) -> list[Forbid]:
    """A rule for each empty cell of the table. Within one group, the order in a pair does not matter."""
    allowed = {(pair.first, pair.second) for pair in rule.pairs}
    is_within = rule.first == rule.second
    if is_within:
        allowed |= {(second, first) for first, second in allowed}
    return [
        Forbid(terms=(one, other))
        for first, one in sides(design.members[rule.first]).items()
        for second, other in sides(design.members[rule.second]).items()
        if (first, second) not in allowed and (first < second or not is_within)
    ]


def pair_problems(rule: Allow, design: Design) -> Iterator[Problem]:
    """What is wrong with the two sides or, if nothing is, with the pairs."""
    fit = [name for name, member in design.members.items() if member.tag != "element"]
    if unfit := [name for name in (rule.first, rule.second) if name not in fit]:
        yield Problem.at(rule, f"The design has no choice or group '{unfit[0]}'.", suggest(unfit[0], fit))
        return
    firsts = sides(design.members[rule.first])
    seconds = sides(design.members[rule.second])
    if rule.first == rule.second and isinstance(design.members[rule.first], Choice):
        yield Problem.at(rule, "Two options of one choice are never together.", "Name another choice or a group.")
    elif len(firsts) * len(seconds) > MOST_CELLS:
        yield Problem.at(
            rule, f"Its table has more than {MOST_CELLS:,} cells.", "Choose from a list of recipes instead."
        )
    elif not rule.pairs:
        yield Problem.at(rule, "It allows no pair.", "Add the pairs that may be together.")
    for pair in rule.pairs:
        for side, name, known in ((rule.first, pair.first, firsts), (rule.second, pair.second, seconds)):
            if name not in known:
                yield Problem.at(pair, f"{side} has no '{name}'.", suggest(name, known))
