"""What a legal recipe is, read straight off the tree in exact fractions. It shares nothing with the kernels."""

import math
import re
from fractions import Fraction


def is_legal(design, recipe):
    values = {
        factor.name: None if math.isnan(value) else Fraction(repr(value))
        for factor, value in zip(design.factors, recipe.tolist(), strict=True)
    }
    judge = Judge(design, values)
    return all(map(judge.member_holds, design.groups)) and all(map(judge.rule_holds, design.rules))


def between(node, value):
    return (node.min is None or value >= Fraction(node.min)) and (node.max is None or value <= Fraction(node.max))


class Judge:
    def __init__(self, design, values):
        self.design, self.values = design, values

    def leaves(self, node):
        return [leaf for child in node.members for leaf in self.leaves(child)] if hasattr(node, "members") else [node]

    def present(self, node):
        nothing = (None, 0) if self.design.in_compound(node.name) else (None,)
        return any(self.values[leaf.name] not in nothing for leaf in self.leaves(node))

    def amount(self, node):
        return sum(self.values[leaf.name] or 0 for leaf in self.leaves(node) if leaf.tag == "element")

    def member_holds(self, node):
        if node.tag == "choice":
            return self.values[node.name] in range(len(node.options))
        if node.tag == "element":
            value = self.values[node.name]
            if value is None or node.levels:
                return value in map(Fraction, node.levels or ())
            steps = (value - Fraction(node.min or 0)) / Fraction(node.step) if node.step else Fraction(0)
            return between(node, value) and steps.denominator == 1
        present = [child for child in node.members if self.present(child)]
        excused = [child for child in node.members if child not in present and (node.select or child.optional)]
        return (
            node.select_min <= len(present) <= (node.select or math.inf)
            and between(node, self.amount(node))
            and (node.tag != "compound" or self.amount(node) == Fraction(node.total))
            and all(self.member_holds(child) for child in node.members if child not in excused)
        )

    def formula_holds(self, rule):
        """For the formulas of the tests: plain names, with a division only as the last step."""
        nodes = {name: self.design.members[name] for name in re.findall(r"[A-Za-z]\w*", rule.formula)}
        if any(not self.design.in_compound(name) and not self.present(node) for name, node in nodes.items()):
            return True
        amounts = {name: self.amount(node) for name, node in nodes.items()}
        above, _, below = rule.formula.partition("/")
        above, below = (Fraction(eval(part or "1", {}, amounts)) for part in (above, below))
        return between(rule, above / below) if below else above == 0 or (rule.max if above > 0 else rule.min) is None

    def pairs_hold(self, rule):
        def held(name):
            node = self.design.members[name]
            if node.tag == "choice":
                return [] if self.values[name] is None else [node.option_names[int(self.values[name])]]
            return [child.name for child in node.members if self.present(child)]

        allowed = {(pair.first, pair.second) for pair in rule.pairs}
        if rule.first == rule.second:
            allowed |= {(b, a) for a, b in allowed} | {(a, a) for a in held(rule.first)}
        return all((a, b) in allowed for a in held(rule.first) for b in held(rule.second))

    def rule_holds(self, rule):
        if rule.tag in ("rule", "allow"):
            return self.formula_holds(rule) if rule.tag == "rule" else self.pairs_hold(rule)
        named = [(term, self.design.members[term.name]) for term in rule.terms]
        if rule.tag == "forbid":
            return not all(self.matches(term, node) == (term.tag == "present") for term, node in named)
        if rule.tag == "count":
            leaves = {leaf.name: leaf for _, node in named for leaf in self.leaves(node) if leaf.tag == "element"}
            return between(rule, sum(map(self.present, leaves.values())))
        lapsed = any(not self.design.in_compound(node.name) and not self.present(node) for _, node in named)
        return lapsed or between(rule, sum(Fraction(term.factor) * self.amount(node) for term, node in named))

    def matches(self, term, node):
        if term.option:
            return self.values[node.name] == node.option_names.index(term.option)
        return self.present(node) and between(term, self.amount(node))
