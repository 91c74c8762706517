"""Which recipes break a rule. Unlike the search's kernels, this takes any amounts, on the steps or off them."""

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Recipes
from softcombi_gui.design.space import compile_design
from softcombi_gui.design.tree import Choice, Clause, Design, Forbid, Group, Rule, Sum

TOLERANCE = 1e-9


def rule_title(rule: Rule) -> str:
    """Such as "the linear rule on Cu, Zn"."""
    return f"the {rule.tag} rule on {', '.join(dict.fromkeys(term.name for term in rule.terms))}"


def breaks(design: Design, rule: Rule, recipes: Recipes) -> Flags:
    """For each recipe, whether it breaks the rule."""
    present = compile_design(design).present(recipes)
    if isinstance(rule, Forbid):
        return np.asarray(np.all([_holds(design, clause, recipes, present) for clause in rule.terms], axis=0))
    if rule.tag == "count":
        counted = sorted({column for term in rule.terms for column in columns_in(design, term.name, choices=False)})
        return ~_within(present[:, counted].sum(axis=1), rule)
    sums = np.zeros(len(recipes))
    applies = np.ones(len(recipes), bool)
    for term in rule.terms:
        sums += float(term.factor) * amount_of(design, term.name, recipes)
        if not design.in_compound(term.name):
            applies &= present[:, columns_in(design, term.name)].any(axis=1)
    return applies & ~_within(sums, rule)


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


def _within(values: Floats, bounded: Clause | Sum) -> Flags:
    low = -np.inf if bounded.min is None else float(bounded.min)
    high = np.inf if bounded.max is None else float(bounded.max)
    room = TOLERANCE * np.abs(values)
    return np.asarray((values + room >= low) & (values - room <= high))
