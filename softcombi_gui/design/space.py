"""A design compiled to flat integer arrays."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes
from softcombi_gui.design.grid import Grid, decimals_of, grid_of
from softcombi_gui.design.layout import (
    DEEPEST_STACK,
    MEMBER,
    OPERATIONS,
    PUSH_MEMBER,
    PUSH_NUMBER,
    RULE,
    TERM,
    UNBOUNDED,
    Layout,
)
from softcombi_gui.design.nodes.factors import Choice, Element, Group, Member
from softcombi_gui.design.nodes.rules import Allow, Forbid, FormulaRule, Sum
from softcombi_gui.design.pairs import forbidden_pairs
from softcombi_gui.design.problems import DesignError, Problem
from softcombi_gui.design.tree import Design

MOST_QUANTA = 10**15  # up to here a float shows a decimal exactly
Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Space:
    """The legal recipes of a design. Its arrays have an entry for each factor."""

    design: Design
    layout: Layout
    least_doses: Ints | None = None  # for each member, the fewest quanta that moves give it while it is present

    @cached_property
    def move_layout(self) -> Layout:
        """The layout that recipes are made from. It leaves out amounts below the `least_doses`, which stay legal."""
        if self.least_doses is None:
            return self.layout
        members = self.layout.members.copy()
        raised = (members["column"] >= 0) & (members["frozen"] == 0) & (members["low"] < members["high"])
        members["low"][raised] = self.least_doses[raised]
        return self.layout._replace(members=members)

    @cached_property
    def factors(self) -> Any:
        """The `MEMBER` records of the factors."""
        return self.layout.members[self.layout.members["column"] >= 0]

    @property
    def width(self) -> int:
        return len(self.factors)

    @cached_property
    def mixed(self) -> Flags:
        return np.asarray(self.factors["mixed"], bool)

    @cached_property
    def is_choice(self) -> Flags:
        return np.asarray(self.factors["is_choice"], bool)

    @cached_property
    def low(self) -> Floats:
        """The least value while present."""
        return np.asarray(self.factors["low"] / self.factors["scale"])

    @cached_property
    def high(self) -> Floats:
        return np.asarray(self.factors["high"] / self.factors["scale"])

    @cached_property
    def decimals(self) -> list[int]:
        """How many decimals show each factor's legal values exactly."""
        found = []
        for factor in self.factors:
            levels = self.layout.levels[factor["first"] : factor["stop"]]
            quantum = math.gcd(factor["low"], factor["step"], *levels)
            found.append(decimals_of(Decimal(quantum) / int(factor["scale"])))
        return found

    def present(self, recipes: Recipes) -> Flags:
        return np.asarray(~np.isnan(recipes) & ~(self.mixed & (recipes == 0)))

    def freezing(self, columns: Iterable[int]) -> "Space":
        """The same space, in which moves leave these factors as they are."""
        members = self.layout.members.copy()
        members["frozen"] = np.isin(members["column"], list(columns))
        return replace(self, layout=self.layout._replace(members=members))

    def fixing(self, columns: Iterable[int], recipe: Floats) -> "Space":
        """The part of the space that agrees with a legal recipe in these factors. It is for listing, not for moves."""
        members = self.layout.members.copy()
        present = self.present(recipe)
        for row in np.flatnonzero(np.isin(members["column"], list(columns))):
            member = members[row]
            column = members["column"][row]
            member["low"] = member["high"] = round(recipe[column] * member["scale"]) if present[column] else 0
            member["step"] = 1
            member["barred"] = not present[column]
            while present[column] and row >= 0:
                members["optional"][row] = False
                row = members["parent"][row]
        return replace(self, layout=self.layout._replace(members=members))


@lru_cache(maxsize=8)
def compile_design(design: Design) -> Space:
    """The space of a design that has passed `checks`."""
    compiler = _Compiler(design)
    for top in design.groups:
        compiler.add_top(top)
    for source, rule in enumerate(design.rules):
        for part in forbidden_pairs(design, rule) if isinstance(rule, Allow) else [rule]:
            compiler.add_rule(part, source)
    tables = [(list(compiler.members.values()), MEMBER), (compiler.rules, RULE), (compiler.terms, TERM)]
    members, rules, terms = (
        np.array([tuple(row.get(field, 0) for field in kind.names or ()) for row in rows], kind)
        for rows, kind in tables
    )
    return Space(design, Layout(members, rules, terms, np.array(compiler.levels, np.int64)))


def _quanta(low: Decimal | None, high: Decimal | None, scale: int) -> Row:
    """The whole quanta between two bounds."""
    return {
        "low": -UNBOUNDED if low is None else min(max(math.ceil(Fraction(low) * scale), -UNBOUNDED), UNBOUNDED),
        "high": UNBOUNDED if high is None else min(max(math.floor(Fraction(high) * scale), -UNBOUNDED), UNBOUNDED),
    }


class _Compiler:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.index = {name: row for row, name in enumerate(design.members)}
        self.members: dict[str, Row] = {}
        self.grids: dict[str, Grid] = {}
        self.rules: list[Row] = []
        self.terms: list[Row] = []
        self.levels: list[int] = []

    def add_top(self, top: Group) -> None:
        grids = {member.name: grid_of(member, top) for member in top.walk() if isinstance(member, Element)}
        self.grids |= grids
        scale = 10 ** max([decimals_of(top.total), *(grid.decimals for grid in grids.values())])
        largest = max([top.total * (top.tag == "compound"), *(max(-grid.low, grid.high) for grid in grids.values())])
        if largest * scale >= MOST_QUANTA:
            remedy = "Use coarser steps or other units, or put very large and very small values in separate conditions."
            raise DesignError([Problem.at(top, "Its values span more than 15 digits.", remedy)])
        self._add(top, None, top, scale)

    def _add(self, member: Member, parent: Group | None, top: Group, scale: int) -> Row:
        row = self.members[member.name] = {
            "parent": self.index[parent.name] if parent else -1,
            "top": self.index[top.name],
            "column": self.design.columns.get(member.name, -1),
            "mixed": top.tag == "compound",
            "selectable": member.optional or (parent is not None and parent.select is not None),
            "scale": scale,
        }
        if isinstance(member, Choice):
            row |= {
                "is_choice": True,
                "low": 0,
                "high": len(member.options) - 1,
                "step": 1,
                "scale": 1,
                "optional": False,
            }
        elif isinstance(member, Element):
            row |= self._element(member, top, scale)
        else:
            inside = [self._add(child, member, top, scale) for child in member.members]
            bounds = (member.total, member.total) if member.tag == "compound" else (member.min, member.max)
            row |= _quanta(*bounds, scale)
            row |= {"fewest": member.select_min, "most": min(member.select or len(inside), len(inside))}
            row["optional"] = (
                not member.select_min and row["low"] <= 0 <= row["high"] and all(r["optional"] for r in inside)
            )
            row["is_balance"] = any(r.get("is_balance") for r in inside)
            row["barred"] = all(r.get("barred") for r in inside)
        row["optional"] = row["optional"] or row["selectable"]
        row["end"] = len(self.members)
        return row

    def _element(self, element: Element, top: Group, scale: int) -> Row:
        grid = self.grids[element.name]
        mixed = top.tag == "compound"
        row: Row = {
            "optional": mixed and grid.low == 0,
            "is_log": element.scale == "log",
            "is_balance": element.balance,
        }
        low = int(grid.low * scale)
        high = int(grid.high * scale)
        ceiling = min(high, int(top.total * scale)) if mixed else high
        if grid.levels:
            levels = [int(level * scale) for level in grid.levels if not mixed or 0 < level <= top.total]
            row |= {"first": len(self.levels), "stop": len(self.levels) + (len(levels) or 1), "barred": not levels}
            levels = levels or [max(low, 1)]
            self.levels += levels
            return row | {"low": levels[0], "high": levels[-1], "step": 0}
        step = int(grid.step * scale) if grid.step else self._balance_step(top, scale)
        if element.balance:
            low = -(-low // step) * step
        if mixed and low == 0:
            low = step
        return row | {
            "low": low,
            "high": low + max(ceiling - low, 0) // step * step,
            "step": step,
            "barred": ceiling < low,
        }

    def _balance_step(self, top: Group, scale: int) -> int:
        """Whatever the others leave is a multiple of this."""
        grids = [self.grids[member.name] for member in top.walk() if isinstance(member, Element) and not member.balance]
        values = [value for grid in grids for value in grid.levels or (grid.low, grid.step or 0)]
        return math.gcd(*(int(value * scale) for value in [top.total, *values]))

    def add_rule(self, rule: Forbid | Sum | FormulaRule, source: int) -> None:
        first = len(self.terms)
        if isinstance(rule, Forbid):
            row = self._forbid(rule)
        elif isinstance(rule, FormulaRule):
            row = self._formula(rule)
        else:
            row = self._count(rule) if rule.tag == "count" else self._linear(rule)
        self.rules.append(row | {"first": first, "stop": len(self.terms), "source": source})

    def _formula(self, rule: FormulaRule) -> Row:
        depth = 0
        for part in rule.parsed.postfix():
            if isinstance(part, np.ufunc):
                self.terms.append({"operation": OPERATIONS.index(part)})
            elif isinstance(part, str):
                self.terms.append({"operation": PUSH_MEMBER, "member": self.index[part]})
            else:
                self.terms.append({"operation": PUSH_NUMBER, "number": part})
            depth += 1 - getattr(part, "nin", 0)
            if depth > DEEPEST_STACK:
                raise DesignError([Problem.at(rule, "Its brackets are nested too deeply.", "Simplify the formula.")])
        least = -math.inf if rule.min is None else float(rule.min)
        return {"is_formula": True, "least": least, "most": math.inf if rule.max is None else float(rule.max)}

    def _forbid(self, rule: Forbid) -> Row:
        for clause in rule.terms:
            member = self.design.members[clause.name]
            bounds = _quanta(clause.min, clause.max, self.members[clause.name]["scale"])
            if isinstance(member, Choice) and clause.option is not None:
                bounds = dict.fromkeys(("low", "high"), member.option_names.index(clause.option))
            self.terms.append({"member": self.index[clause.name], "wanted": clause.tag == "present"} | bounds)
        return {"is_forbid": True}

    def _count(self, rule: Sum) -> Row:
        counted = {element.name for term in rule.terms for element in self._elements(term.name)}
        self.terms += [{"member": row} for row in sorted(self.index[name] for name in counted)]
        return {"is_count": True} | _quanta(rule.min, rule.max, 1)

    def _linear(self, rule: Sum) -> Row:
        weights = [Fraction(term.factor) / self.members[term.name]["scale"] for term in rule.terms]
        scale = math.lcm(*(weight.denominator for weight in weights))
        reach = 0
        for term, weight in zip(rule.terms, weights, strict=True):
            self.terms.append({"member": self.index[term.name], "factor": int(weight * scale)})
            rows = [self.members[element.name] for element in self._elements(term.name)]
            reach += abs(int(weight * scale)) * (1 + sum(max(-row["low"], row["high"]) for row in rows))
        if reach >= UNBOUNDED:
            raise DesignError(
                [Problem.at(rule, "Its sum spans more than 18 digits.", "Round its factors to fewer digits.")]
            )
        return _quanta(rule.min, rule.max, scale)

    def _elements(self, name: str) -> list[Element]:
        member = self.design.members[name]
        return [m for m in (member.walk() if isinstance(member, Group) else [member]) if isinstance(m, Element)]
