"""Which recipes break a rule. Unlike the search's kernels, this takes any amounts, on the steps or off them."""

from collections.abc import Mapping

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.layout import TOLERANCE
from softcombi_gui.design.nodes.factors import Choice, Group
from softcombi_gui.design.nodes.rules import Allow, Clause, Forbid, FormulaRule, Rule, Sum
from softcombi_gui.design.pairs import forbidden_pairs
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Design


def rule_title(rule: Rule) -> str:
    """Such as "the linear rule on Cu, Zn"."""
    if isinstance(rule, FormulaRule):
        return f"the rule on {rule.formula}"
    if isinstance(rule, Allow):
        return f"the table of pairs of {rule.first} and {rule.second}"
    return f"the {rule.tag} rule on {', '.join(dict.fromkeys(term.name for term in rule.terms))}"


def breaks(design: Design, rule: Rule, recipes: Recipes) -> Flags:
    """For each recipe, whether it breaks the rule."""
    present = compile_design(design).present(recipes)
    if isinstance(rule, Allow):
        broken = [breaks(design, forbid, recipes) for forbid in forbidden_pairs(design, rule)]
        return np.asarray(np.any([np.zeros(len(recipes), bool), *broken], axis=0))
    if isinstance(rule, FormulaRule):
        names = rule.parsed.names
        amounts = {name: amount_of(design, name, recipes) for name in names}
        return _applies(design, names, present) & misses_bounds(rule, amounts)
    if isinstance(rule, Forbid):
        return np.asarray(np.all([_holds(design, clause, recipes, present) for clause in rule.terms], axis=0))
    if rule.tag == "count":
        counted = sorted({column for term in rule.terms for column in columns_in(design, term.name, choices=False)})
        return ~_within(present[:, counted].sum(axis=1), rule)
    sums = np.zeros(len(recipes))
    for term in rule.terms:
        sums += float(term.factor) * amount_of(design, term.name, recipes)
    return _applies(design, [term.name for term in rule.terms], present) & ~_within(sums, rule)


def misses_bounds(rule: FormulaRule, amounts: Mapping[str, Floats]) -> Flags:
    """Whether the formula is outside its bounds. Where it has no value, as in 0/0, it is not."""
    values = rule.parsed.unbounded(amounts)
    return np.asarray(~np.isnan(values) & ~_within(values.clip(-1e300, 1e300), rule))


def _applies(design: Design, names: list[str], present: Flags) -> Flags:
    """A rule on amounts lapses while a condition that it names is absent."""
    applies = np.ones(len(present), bool)
    for name in names:
        if not design.in_compound(name):
            applies &= present[:, columns_in(design, name)].any(axis=1)
    return applies


def keeps_rules(design: Design, recipes: Recipes) -> Flags:
    """For each recipe, whether it breaks none of the rules."""
    kept = np.ones(len(recipes), bool)
    for rule in design.rules:
        kept &= ~breaks(design, rule, recipes)
    return kept


def _holds(design: Design, clause: Clause, recipes: Recipes, present: Flags) -> Flags:
    member = design.members[clause.name]
    found = present[:, columns_in(design, clause.name)].any(axis=1)
    if isinstance(member, Choice) and clause.option is not None:
        found &= recipes[:, design.columns[clause.name]] == member.option_names.index(clause.option)
    found &= _within(amount_of(design, clause.name, recipes), clause)
    return np.asarray(found == (clause.tag == "present"))


def columns_in(design: Design, name: str, choices: bool = True) -> list[int]:
    """The columns of a factor, or of those in a group."""
    member = design.members[name]
    inside = member.walk() if isinstance(member, Group) else [member]
    return [design.columns[one.name] for one in inside if one.tag == "element" or (choices and one.tag == "choice")]


def amount_of(design: Design, name: str, recipes: Recipes) -> Floats:
    """The amount of an element, or the sum of those in a group; 0 where absent."""
    return np.asarray(np.nansum(recipes[:, columns_in(design, name, choices=False)], axis=1))


def _within(values: Floats, bounded: Clause | Sum | FormulaRule) -> Flags:
    low = -np.inf if bounded.min is None else float(bounded.min)
    high = np.inf if bounded.max is None else float(bounded.max)
    room = TOLERANCE * np.abs(values)
    return np.asarray((values + room >= low) & (values - room <= high))
