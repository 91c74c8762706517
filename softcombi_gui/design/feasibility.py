"""Whether a design has a legal recipe, and the reason when it has none."""

import math

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.cost import within_budget
from softcombi_gui.design.grid import grid_of
from softcombi_gui.design.layout import UNBOUNDED
from softcombi_gui.design.linearising import linear_rules
from softcombi_gui.design.listing import listed
from softcombi_gui.design.nodes.factors import Element, Group, Member
from softcombi_gui.design.nodes.rules import FormulaRule, Rule
from softcombi_gui.design.problems import DesignError, Problem
from softcombi_gui.design.program import Program
from softcombi_gui.design.rebuilding import changed
from softcombi_gui.design.rules import breaks, misses_bounds, rule_title
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design

EFFORT = 100_000
RATIO_EFFORT = 2_000  # where this does not decide, the design is accepted
MOST_COMBINATIONS = 4_000_000
NONE = "No recipe is legal"


def obstacles(design: Design) -> list[Problem]:
    """Why no recipe is legal; empty when one is."""
    layout = compile_design(design).layout
    verdict, _ = Program(layout).solve(EFFORT)
    if verdict == "found":
        return _impossible_formulas(design) or _over_budget(design)
    if verdict == "undecided":
        cause = "Could not decide whether any recipe is legal: the steps and rules are too hard to meet exactly."
        return [
            Problem.at(design, cause, "Loosen the tightest rules, or make one element of each compound its balance.")
        ]
    for row, top in zip(np.flatnonzero(layout.members["parent"] < 0), design.groups, strict=True):
        if Program(layout._replace(rules=layout.rules[:0]), [int(row)]).solve(EFFORT)[0] == "none":
            return [_out_of_reach(design, top) or _off_the_steps(top)]
    # Find by halving the first rule that leaves nothing.
    possible = 0
    impossible = len(layout.rules)
    while impossible - possible > 1:
        middle = (possible + impossible) // 2
        if Program(layout._replace(rules=layout.rules[:middle])).solve(EFFORT)[0] == "none":
            impossible = middle
        else:
            possible = middle
    source = int(layout.rules[impossible - 1]["source"])
    return [_excludes_all(design.rules[source], has_company=source > 0)]


def _excludes_all(rule: Rule, has_company: bool) -> Problem:
    company = "the ranges and the other rules" if has_company else "the ranges of the members"
    cause = f"{NONE}: this {rule_title(rule).removeprefix('the ')} excludes all that {company} allow."
    return Problem.at(rule, cause, "Loosen or remove the rule, or widen the ranges.")


def _impossible_formulas(design: Design) -> list[Problem]:
    """A rule by formula that is sure to leave nothing: by listing the design, by the ranges, or by its linear form."""
    formulas = [rule for rule in design.rules if isinstance(rule, FormulaRule)]
    recipes = listed(compile_design(design)) if formulas else None
    if recipes is None:
        alone = [_excludes_all(rule, has_company=False) for rule in formulas if _is_out_of_reach(design, rule)]
        return alone or _impossible_ratios(design, formulas)
    for number, rule in enumerate(design.rules):
        recipes = recipes[~breaks(design, rule, recipes)]
        if not len(recipes):
            return [_excludes_all(rule, has_company=number > 0)]
    return []


def _impossible_ratios(design: Design, formulas: list[FormulaRule]) -> list[Problem]:
    """The first sum or ratio with which the integer program has no solution."""
    forms = [(rule, sums) for rule in formulas if (sums := linear_rules(design, rule))]

    def leaves_nothing(count: int) -> bool:
        added = [one for _, sums in forms[:count] for one in sums]
        try:
            layout = compile_design(changed(design, rules=(*design.rules, *added))).layout
        except DesignError:  # a sum has too many digits
            return False
        return Program(layout).solve(RATIO_EFFORT)[0] == "none"

    if not forms or not leaves_nothing(len(forms)):
        return []
    rule = next(rule for count, (rule, _) in enumerate(forms, 1) if leaves_nothing(count))
    return [_excludes_all(rule, has_company=len(design.rules) > 1)]


def _is_out_of_reach(design: Design, rule: FormulaRule) -> bool:
    """Whether every combination of its elements' values misses the bounds. False if there are too many to try."""
    layout = compile_design(design).layout
    records = dict(zip(design.members, layout.members, strict=True))
    axes: list[Floats] = []
    for name in rule.parsed.names:
        record = lineage = records[name]
        while not lineage["optional"] and lineage["parent"] >= 0:
            lineage = layout.members[lineage["parent"]]
        if record["column"] < 0 or (lineage["optional"] and not record["mixed"]):
            return False
        quanta = layout.levels[record["first"] : record["stop"]]
        values = range(record["low"], record["high"] + 1, record["step"]) if record["step"] else quanta
        if len(values) * math.prod(axis.size for axis in axes) > MOST_COMBINATIONS:
            return False
        axes.append(np.append(values, [0] * lineage["optional"]) / record["scale"])
    grids = np.meshgrid(*axes, sparse=True)
    return bool(misses_bounds(rule, dict(zip(rule.parsed.names, grids, strict=True))).all())


def _over_budget(design: Design) -> list[Problem]:
    affordable = within_budget(design)
    if affordable is design or Program(compile_design(affordable).layout).solve(EFFORT)[0] != "none":
        return []
    cause = "No recipe of the design has such a cost."
    return [Problem.at(design.cost_limits[0], cause, "Loosen the limit, or check that the prices are for a gram.")]


def _off_the_steps(top: Group) -> Problem:
    if top.tag != "compound":
        return Problem.at(
            top, f"{NONE}: no values on their steps meet its bounds.", "Use finer steps, or widen the bounds."
        )
    cause = f"{NONE}: no amounts on their steps add up to exactly {top.total:f} within the bounds."
    return Problem.at(top, cause, "Change a step or a bound, or make one element the balance.")


def _out_of_reach(design: Design, top: Group) -> Problem | None:
    """The innermost group whose members cannot reach its bounds, steps aside."""
    records = dict(zip(design.members, compile_design(design).layout.members, strict=True))
    found: list[Problem] = []

    def reach(member: Member) -> tuple[float, float]:
        record = records[member.name]
        if not isinstance(member, Group):
            grid = grid_of(member, top) if isinstance(member, Element) else None
            return (float(grid.low), float(grid.high)) if grid else (0.0, 0.0)
        ranges = [(*reach(child), records[child.name]["optional"]) for child in member.members]
        lows = sorted(low for low, _, optional in ranges if optional)
        needed = [low for low, _, optional in ranges if not optional]
        least = sum(needed) + sum(lows[: max(max(record["fewest"], 1) - len(needed), 0)])
        most = sum(sorted((high for _, high, _ in ranges), reverse=True)[: record["most"]])
        low, high = (
            record[end] / record["scale"] if abs(record[end]) < UNBOUNDED else record[end] for end in ("low", "high")
        )
        what = ("total", "total") if member.tag == "compound" else ("min", "max")
        if least > high + 1e-9:
            cause = f"{NONE}: its minimums add up to {least:.12g}, above its {what[1]} of {high:.12g}."
            found.append(Problem.at(member, cause, "Lower a minimum, or make a member optional."))
        elif most < low - 1e-9:
            limited = record["most"] < len(ranges)
            who = f"the {record['most']} members that select allows" if limited else "its maximums"
            cause = f"{NONE}: {who} add up to at most {most:.12g}, below its {what[0]} of {low:.12g}."
            found.append(
                Problem.at(
                    member, cause, "Raise select or a maximum." if limited else "Raise a maximum, or add a member."
                )
            )
        return max(least, low), min(most, high)

    reach(top)
    return found[0] if found else None
