"""Which stored experiment each row of a sheet stands for, so that loading it again adds nothing."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable

import numpy as np

from softcombi_gui.arrays import Flags, Floats, Ints, Texts
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.sheets.entries import NEW, Entries
from softcombi_gui.sheets.numbers import alike
from softcombi_gui.sheets.plausibility import Superseded, cell_text, response_cell

DROPPED = -2
LOOKED_AT = 50  # of the experiments with one recipe, for one that a row completes


def _keys(values: Floats) -> list[bytes]:
    """Equal for rows that differ only in the digits that saving a sheet may drop."""
    mantissa, exponent = np.frexp(values)
    return recipe_keys(np.ldexp(np.round(mantissa * 2**28), exponent))


def _outcome_keys(responses: Floats, below: Flags, states: Texts) -> list[bytes]:
    return _keys(np.column_stack([responses, below, (states == "failed") & np.isnan(responses).all(axis=1)]))


def without_copies(worksheets: list[Entries]) -> tuple[Entries, bool]:
    """The rows of several worksheets, once each. Also whether they are in accord, as they are when each has other
    ids, or when one holds all the earlier data of the rest."""
    seen: Counter[Hashable] = Counter()
    parts, most_new, homes = [], 0, defaultdict(set)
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
            homes[experiment].add(place)
    joined = Entries.joined(parts)
    homes.pop(NEW, None)
    return joined, (joined.experiments == NEW).sum() == most_new and all(len(one) == 1 for one in homes.values())


def pair(history: History, entries: Entries, superseded: Superseded) -> Ints:
    """For each row, the experiment that it updates, or NEW, or DROPPED. Recipes are whole by now."""
    named = entries.experiments
    if (named >= 0).all() and len(set(named.tolist())) == len(named):
        return named
    return _Pairing(history, entries, superseded).targets


class _Pairing:
    def __init__(self, history: History, entries: Entries, superseded: Superseded) -> None:
        self.history, self.entries, self.superseded = history, entries, superseded
        self.targets = np.full(len(entries), NEW)
        self.recipes = _keys(entries.recipes)
        self.outcomes = _outcome_keys(entries.responses, entries.below_detection, entries.states)
        self.stored = _outcome_keys(history.responses, history.below_detection, history.states)
        self.has_outcome = entries.has_outcome
        self.taken = set(entries.experiments.tolist())
        self.by_recipe: dict[bytes, list[int]] = defaultdict(list)
        for row, keys in enumerate(zip(_keys(history.recipes), _keys(history.planned), strict=True)):
            for recipe in set(keys):
                self.by_recipe[recipe].append(row)
        groups: dict[int | bytes, list[int]] = defaultdict(list)
        for row, experiment in enumerate(entries.experiments.tolist()):
            groups[self.recipes[row] if experiment == NEW else experiment].append(row)
        for key, rows in groups.items():
            if isinstance(key, int):
                self._replicates(key, rows)
        for key, rows in groups.items():
            if isinstance(key, bytes) and key in self.by_recipe:
                self._assign(rows, self._free([key]), self._completes)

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
            self._assign(
                told,
                [experiment, *family],
                lambda row, other: self.history.states[other] != "withdrawn" or other == experiment,
            )

    def _assign(self, rows: list[int], experiments: list[int], suits: Callable[[int, int], bool]) -> None:
        """First to experiments with the very same outcome, and then to others that suit."""
        same: dict[bytes, deque[int]] = defaultdict(deque)
        for experiment in experiments:
            same[self.stored[experiment]].append(experiment)
        left = dict.fromkeys(experiments)
        for row in rows:
            if equal := same.get(self.outcomes[row]):
                self.targets[row] = found = equal.popleft()
                del left[found]
        for row in sorted(rows, key=lambda row: not self.has_outcome[row]):
            if self.targets[row] == NEW:
                suited = (other for other, _ in zip(left, range(LOOKED_AT), strict=False) if suits(row, other))
                self.targets[row] = found = next(suited, NEW)
                left.pop(found, None)
        self.taken.update(self.targets[rows].tolist())

    def _completes(self, row: int, experiment: int) -> bool:
        """Whether a row with no id only adds to an experiment, or is an earlier form of it."""
        history, entries = self.history, self.entries
        state, name = history.states[experiment], history.ids[experiment]
        if not self.has_outcome[row] or state == "pending":
            return True
        values, stored = entries.responses[row], history.responses[experiment]
        if np.isnan(values).all():
            if (name, "state", "failed") not in self.superseded:
                return False
            entries.states[row] = ""
            return True
        clashes = np.flatnonzero(~np.isnan(values) & ~np.isnan(stored) & ~alike(values, stored))
        texts = (
            (column, cell_text(response_cell(values[column], entries.below_detection[row, column])))
            for column in clashes
        )
        if state != "measured" or any(
            (name, history.design.response_names[column], text) not in self.superseded for column, text in texts
        ):
            return False
        values[clashes] = np.nan  # the correction stands
        return True
