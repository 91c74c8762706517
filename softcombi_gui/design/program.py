"""A design as a mixed-integer program, for the questions that need an exact answer."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.design.layout import UNBOUNDED, Layout

Terms: TypeAlias = list[tuple[int, float]]  # (variable, factor)
Verdict: TypeAlias = Literal["found", "none", "undecided"]
ENTRIES_PER_EFFORT = 500  # a unit of effort is one node of a program with up to so many coefficients
ROOT_NODES = 10  # setting a program up costs about as much as so many nodes


def times(terms: Terms, factor: float) -> Terms:
    return [(variable, weight * factor) for variable, weight in terms]


def _runs(levels: Ints) -> list[tuple[int, int, int]]:
    """Rising levels as evenly spaced runs: the first of each, its step, and how many steps follow."""
    runs = []
    start = 0
    gaps = np.diff(levels, append=levels[-1])
    changes = np.append(np.flatnonzero(np.diff(gaps)) + 1, len(levels) - 1)
    while start < len(levels):
        last = int(changes[min(int(np.searchsorted(changes, start, "right")), len(changes) - 1)])
        runs.append((int(levels[start]), int(gaps[start]), last - start))
        start = last + 1
    return runs


class Program:
    """Whole-number variables whose solutions are the legal recipes, one to one in the first `own` of them.

    Rules by formula are not linear, and are left out: a solution may break them.
    """

    def __init__(self, layout: Layout, tops: Iterable[int] | None = None) -> None:
        """`tops` keeps to some compounds or conditions, by their rows."""
        self.layout = layout
        self.upper: list[float] = []
        self._rows: list[tuple[Terms, float, float]] = []
        self.on: dict[int, int] = {}  # a member's row -> the variable that is 1 while it is present
        self.amount: dict[int, Terms] = {}
        self._reach: dict[int, float] = {}
        for top in np.flatnonzero(layout.members["parent"] < 0) if tops is None else tops:
            self._member(int(top))
            if not layout.members[top]["optional"]:
                self._require([(self.on[int(top)], 1)], low=1)
        self.own = len(self.upper)
        for rule in layout.rules:
            terms = layout.terms[rule["first"] : rule["stop"]]
            if rule["is_forbid"]:
                self._forbid(terms)
            elif rule["is_count"]:
                self._require([(self.on[term["member"]], 1) for term in terms], rule["low"], rule["high"])
            elif not rule["is_formula"]:
                self._linear(rule, terms)
        entries = [
            (row, variable, factor) for row, (terms, _, _) in enumerate(self._rows) for variable, factor in terms
        ]
        rows, variables, factors = zip(*entries, strict=True)
        matrix = csr_array((np.array(factors, float), (rows, variables)), shape=(len(self._rows), len(self.upper)))
        self._constraint = LinearConstraint(matrix, [row[1] for row in self._rows], [row[2] for row in self._rows])
        self.node_cost = 1 + matrix.nnz // ENTRIES_PER_EFFORT
        self.effort_spent = 0

    def box(self) -> Floats:
        """(2, variables): their lower and upper bounds."""
        return np.array([np.zeros(len(self.upper)), self.upper])

    def solve(self, effort: int, least: Terms | None = None, box: Floats | None = None) -> tuple[Verdict, Floats]:
        """A solution within `box`, and one that makes `least` smallest if that is given.

        `effort` bounds the branch-and-bound nodes times `node_cost`. Unlike a time limit, it gives the same verdict on
        a slow or a busy computer. `effort_spent` adds up what was used.
        """
        cost = np.zeros(len(self.upper))
        for variable, factor in least or []:
            cost[variable] += factor
        result = milp(
            cost,
            constraints=self._constraint,
            integrality=np.ones(len(cost)),
            bounds=Bounds(*(self.box() if box is None else box)),
            options={"node_limit": max(effort // self.node_cost, 1), "mip_rel_gap": 0},
        )
        self.effort_spent += self.node_cost * (ROOT_NODES + (result.mip_node_count or 0))
        if result.status == 0:
            return "found", np.rint(result.x)
        return "none" if result.status == 2 else "undecided", cost

    def recipe(self, solution: Floats) -> Floats:
        values = []
        for row, member in enumerate(self.layout.members):
            if member["column"] >= 0:
                quanta = sum(solution[variable] * factor for variable, factor in self.amount[row])
                values.append(quanta / member["scale"] if solution[self.on[row]] or member["mixed"] else np.nan)
        return np.array(values)

    def _variable(self, upper: float = 1) -> int:
        self.upper.append(upper)
        return len(self.upper) - 1

    def _require(self, terms: Terms, low: float = -UNBOUNDED, high: float = UNBOUNDED) -> None:
        self._rows.append((terms, low if low > -UNBOUNDED else -np.inf, high if high < UNBOUNDED else np.inf))

    def _member(self, row: int) -> None:
        member = self.layout.members[row]
        on = self.on[row] = self._variable(1 - member["barred"])
        low = int(member["low"])
        high = int(member["high"])
        self._reach[row] = max(abs(low), abs(high))
        if member["column"] < 0:
            self._group(row, member)
        elif member["step"]:
            self.amount[row] = self._run(on, low, member["step"], (high - low) // member["step"])
        else:
            # A log scale has thousands of levels: too many for a switch each, but each decade is one even run.
            runs = {self._variable(): run for run in _runs(self.layout.levels[member["first"] : member["stop"]])}
            self.amount[row] = [term for switch, run in runs.items() for term in self._run(switch, *run)]
            self._require([*((switch, 1) for switch in runs), (on, -1)], 0, 0)

    def _run(self, switch: int, low: int, step: int, count: int) -> Terms:
        """An amount that is `low` and up to `count` steps while `switch` is 1, and else 0."""
        steps = self._variable(count)
        self._require([(steps, 1), (switch, -count)], high=0)
        return [(switch, low), (steps, step)]

    def _group(self, row: int, group: Any) -> None:
        members = self.layout.members
        on = self.on[row]
        children = [int(child) for child in np.flatnonzero(members["parent"] == row)]
        for child in children:
            self._member(child)
            self._require([(on, 1), (self.on[child], -1)], 0, 1 if members[child]["optional"] else 0)
        present: Terms = [(self.on[child], 1) for child in children]
        self._require([*present, (on, -max(group["fewest"], 1))], low=0)
        self._require(present, high=group["most"])
        summed = [child for child in children if not members[child]["is_choice"]]
        self.amount[row] = [term for child in summed for term in self.amount[child]]
        self._reach[row] = sum(self._reach[child] for child in summed)
        self._within(on, row, group["low"], group["high"])

    def _within(self, switch: int, row: int, low: int, high: int) -> None:
        """While `switch` is 1, the member's amount is within low..high."""
        reach = self._reach[row]
        amount = self.amount[row]
        if low > -reach:
            self._require([*amount, (switch, -reach - min(low, reach + 1))], low=-reach)
        if high < reach:
            self._require([*amount, (switch, reach - max(high, -reach - 1))], high=reach)

    def _forbid(self, terms: Any) -> None:
        """At least one term fails, in one of the ways that it can."""
        ways: Terms = []
        for term in terms:
            row, low, high = (int(term[field]) for field in ("member", "low", "high"))
            ranges = [(low, high)]
            if term["wanted"]:
                absent = self._variable()
                self._require([(absent, 1), (self.on[row], 1)], high=1)
                ways.append((absent, 1))
                ranges = [(-UNBOUNDED, low - 1), (high + 1, UNBOUNDED)]
            for start, stop in ranges:
                if start <= stop:
                    way = self._variable()
                    self._require([(way, 1), (self.on[row], -1)], high=0)
                    self._within(way, row, start, stop)
                    ways.append((way, 1))
        self._require(ways or [(0, 0)], low=1)

    def _linear(self, rule: Any, terms: Any) -> None:
        total: dict[int, float] = defaultdict(float)
        for term in terms:
            for variable, factor in times(self.amount[term["member"]], float(term["factor"])):
                total[variable] += factor
        reach = sum(abs(factor) * self.upper[variable] for variable, factor in total.items())
        # The rule lapses while a condition that it names is absent.
        needed = {self.on[row] for row in terms["member"] if not self.layout.members[row]["mixed"]}
        for sign, bound in ((1, rule["high"]), (-1, -rule["low"])):
            if bound < reach:
                slack = reach - bound
                switches: Terms = [(on, slack) for on in needed]
                self._require(times(list(total.items()), sign) + switches, high=bound + slack * len(needed))
