"""Which stored experiment each row of a sheet stands for, so that loading it again adds nothing."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import islice, product
from typing import TypeAlias

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Texts
from softcombi_gui.experiments.changes import Cell
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.experiments.results import Curve, WithMargin, number_of
from softcombi_gui.sheets.cells import Superseded, cell_text
from softcombi_gui.sheets.importing.entries import NEW, Entries

DROPPED = -2
MAX_CANDIDATES = 50  # of the experiments with one recipe, for one that a row completes
Suits: TypeAlias = Callable[[int, int], bool]  # of a row and an experiment


def _keys(values: Floats) -> list[bytes]:
    """Equal for rows that differ only in the digits that saving a sheet may drop."""
    mantissa, exponent = np.frexp(values)
    return recipe_keys(np.ldexp(np.round(mantissa * 2**28), exponent))


def _outcome_keys(responses: Floats, below: Flags, states: Texts) -> list[bytes]:
    return _keys(np.column_stack([responses, below, states == "failed"]))


def without_copies(worksheets: list[Entries]) -> tuple[Entries, bool]:
    """The rows of several worksheets, once each, and whether the worksheets agree.

    They agree when no id has different results in two of them, and one holds all the rows that have no id.
    """
    seen: Counter[Hashable] = Counter()
    parts = []
    most_new = 0
    worksheets_of = defaultdict(set)
    for place, entries in enumerate(worksheets):
        outcomes = _outcome_keys(entries.responses, entries.below_detection, entries.states)
        here: Counter[Hashable] = Counter()
        fresh = []
        for row, (experiment, recipe) in enumerate(
            zip(entries.experiments.tolist(), _keys(entries.recipes), strict=True)
        ):
            key = (recipe if experiment == NEW else experiment, outcomes[row])
            here[key] += 1
            if here[key] > seen[key]:
                fresh.append(row)
        seen |= here
        parts.append(entries.rows(np.array(fresh, int)))
        most_new = max(most_new, int((entries.experiments == NEW).sum()))
        for experiment in parts[-1].experiments[parts[-1].has_outcome].tolist():
            worksheets_of[experiment].add(place)
    joined = Entries.joined(parts)
    worksheets_of.pop(NEW, None)
    return joined, (joined.experiments == NEW).sum() == most_new and all(
        len(one) == 1 for one in worksheets_of.values()
    )


def match_rows(history: History, entries: Entries, superseded: Superseded) -> Ints:
    """For each row, the experiment that it updates, or NEW, or DROPPED. The recipes must be whole."""
    named = entries.experiments
    if (named >= 0).all() and len(set(named.tolist())) == len(named):
        return named
    return _RowMatcher(history, entries, superseded).match()


def keep_corrections(history: History, entries: Entries, targets: Ints, superseded: Superseded) -> Entries:
    """The entries, without what rows with no id would undo: they get their experiment's recipe as made, and lose the
    results that were corrected since."""
    recipes = entries.recipes.copy()
    responses = entries.responses.copy()
    details = entries.details.copy()
    states = entries.states.copy()
    unnamed = np.flatnonzero((targets >= 0) & (entries.experiments == NEW))
    recipes[unnamed] = history.recipes[targets[unnamed]]
    notes = entries.notes.copy()
    # A stored note may have been joined from several columns, of which this sheet reads only one.
    notes[[row for row in unnamed.tolist() if notes[row] in history.notes[targets[row]]]] = ""
    for row in unnamed.tolist() if superseded else ():
        if outdated := _outdated_cells(history, entries, row, targets[row], superseded):
            states[row] = ""
            columns = np.isin(history.design.response_names, outdated)
            responses[row, columns] = np.nan
            details[row, columns] = None
    return replace(entries, recipes=recipes, responses=responses, details=details, states=states, notes=notes)


def _shared_results(history: History, entries: Entries, row: int, experiment: int) -> list[tuple[str, Cell, Cell]]:
    """Each response that both have: its name, the row's value and the stored one."""
    shared: list[tuple[str, Cell, Cell]] = []
    for column, response in enumerate(history.design.responses):
        ours = entries.result(history.design, row, column)
        stored = history.result(experiment, column)
        if ours is not None and stored is not None and not response.of:
            shared.append((response.name, ours, stored))
    return shared


def restates(ours: Cell, stored: Cell) -> bool:
    """Whether a result is the stored one, perhaps with its error margin, or with fewer or more points of its curve."""
    if isinstance(ours, Curve) and isinstance(stored, Curve):
        return set(ours.points) >= set(stored.points) or set(ours.points) <= set(stored.points)
    if isinstance(ours, Curve | WithMargin) or isinstance(stored, Curve | WithMargin):
        return number_of(ours) == number_of(stored)
    return ours == stored


def _outdated_cells(history: History, entries: Entries, row: int, experiment: int, superseded: Superseded) -> list[str]:
    """The responses (or "state") in which the row differs from the experiment, if all were corrected since."""
    state = history.states[experiment]
    if state == "pending":
        return []
    shared = _shared_results(history, entries, row, experiment)
    differing = {name: cell_text(ours) for name, ours, stored in shared if not restates(ours, stored)}
    if entries.states[row] == "failed" != state:
        differing["state"] = "failed"
    elif shared and state == "failed" != entries.states[row]:
        differing["state"] = "measured"
    were_corrected = all((history.ids[experiment], name, text) in superseded for name, text in differing.items())
    return list(differing) if were_corrected else []


class _RowMatcher:
    """A greedy one-to-one matching of rows with experiments, within each id and each recipe."""

    def __init__(self, history: History, entries: Entries, superseded: Superseded) -> None:
        self.history = history
        self.entries = entries
        self.superseded = superseded
        self.targets = np.full(len(entries), NEW)
        self.recipes = _keys(entries.recipes)
        self.made = _keys(history.recipes)
        self.outcomes = _outcome_keys(entries.responses, entries.below_detection, entries.states)
        self.stored = _outcome_keys(history.responses, history.below_detection, history.states)
        self.has_outcome = entries.has_outcome
        self.fullness = (~np.isnan(entries.responses)).sum(axis=1) + self.has_outcome
        self.taken = set(entries.experiments.tolist())
        self.by_recipe: dict[bytes, list[int]] = defaultdict(list)
        for row, keys in enumerate(zip(self.made, _keys(history.planned), strict=True)):
            for recipe in set(keys):
                self.by_recipe[recipe].append(row)

    def match(self) -> Ints:
        groups: dict[int | bytes, list[int]] = defaultdict(list)
        for row, experiment in enumerate(self.entries.experiments.tolist()):
            groups[self.recipes[row] if experiment == NEW else experiment].append(row)
        for key, rows in groups.items():
            if isinstance(key, int):
                self._replicates(key, rows)
        for key, rows in groups.items():
            if isinstance(key, bytes) and key in self.by_recipe:
                self._assign(rows, self._free([key]), self._is_same_experiment)
        return self.targets

    def _free(self, keys: list[bytes]) -> list[int]:
        return sorted({row for key in keys for row in self.by_recipe.get(key, ()) if row not in self.taken})

    def _replicates(self, experiment: int, rows: list[int]) -> None:
        """Rows with one id stand for that experiment and for those of its generation that repeat it."""
        told = [row for row in rows if self.has_outcome[row]] or rows[:1]
        self.targets[rows] = DROPPED
        self.targets[told] = experiment if len(told) == 1 else NEW
        if len(told) > 1:
            stored = _keys(np.stack([self.history.recipes[experiment], self.history.planned[experiment]]))
            repeats = self._free([*stored, *{self.recipes[row] for row in told}])
            family = [row for row in repeats if self.history.generations[row] == self.history.generations[experiment]]
            standing = [row for row in family if self.history.states[row] != "withdrawn"]
            self._assign(told, [experiment, *standing], lambda row, other: True)

    def _assign(self, rows: list[int], experiments: list[int], suits: Suits) -> None:
        """First to experiments with the very same outcome, then to those that agree, and then to others that suit."""
        left = dict.fromkeys(experiments)
        for as_made in (True, False):
            same: dict[bytes, deque[int]] = defaultdict(deque)
            for experiment in left:
                same[self.stored[experiment] + self.made[experiment] * as_made].append(experiment)
            for row in rows:
                if self.targets[row] == NEW and (equal := same.get(self.outcomes[row] + self.recipes[row] * as_made)):
                    self.targets[row] = found = equal.popleft()
                    del left[found]
        open_rows = sorted((row for row in rows if self.targets[row] == NEW), key=lambda row: -self.fullness[row])
        for test, row in product((self._agrees, suits), open_rows):
            if self.targets[row] == NEW:
                self.targets[row] = found = next((one for one in islice(left, MAX_CANDIDATES) if test(row, one)), NEW)
                left.pop(found, None)
        self.taken.update(self.targets[rows].tolist())

    def _agrees(self, row: int, experiment: int) -> bool:
        """Whether they have results in common, or have both failed, and differ in none."""
        values = _shared_results(self.history, self.entries, row, experiment)
        failed = self.entries.states[row] == "failed"
        if failed != (self.history.states[experiment] == "failed"):
            return False
        return bool(values or failed) and all(restates(ours, theirs) for _, ours, theirs in values)

    def _is_same_experiment(self, row: int, experiment: int) -> bool:
        """Whether a row with no id is of this experiment: one of them awaits results, or it was corrected since."""
        if not self.has_outcome[row] or self.history.states[experiment] == "pending":
            return True
        return bool(_outdated_cells(self.history, self.entries, row, experiment, self.superseded))
