"""Laying a generation out as the lab works: shared furnaces and reactors, few samples, and repeats.

Places are filled greedily in order, with backtracking. For each place the builder works out which columns are fixed,
by the block that the place is in or by a sample that is to be tested again, and a `Chooser` picks the rest.
"""

import math

import numpy as np

from softcombi_gui.arrays import Floats, Ints, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.search.moves import all_recipes, fault, fresh, is_legal, repair
from softcombi_gui.search.steps import Picks
from softcombi_gui.strategies.choosers import Chooser, FixedColumns
from softcombi_gui.strategies.request import Request

MOST_BACKTRACKS = 50  # in a row, with no more places filled


class BatchBuilder:
    """Fills the places of one generation. `blocks` has, for each shared column, how many runs in a row share it."""

    def __init__(self, space: Space, history: History, request: Request, rng: np.random.Generator) -> None:
        self.space = space
        self.request = request
        self.rng = rng
        design = space.design
        self.blocks = {
            column: size for column, factor in enumerate(design.factors) if (size := factor.shared_by or 1) > 1
        }
        self.remarks: list[str] = []
        self.rows: list[Floats] = []
        self._earlier = history.tried
        self._tried = set(history.tried)
        self._enumerations: dict[tuple[object, ...], Recipes] = {}
        self.repeat_reasons: dict[bytes, str] = {}  # by recipe key
        self._repeats = self._place_repeats(history)
        self._sample_columns = design.sample_columns
        made = (
            history.planned[np.isin(history.states, ("pending", "measured"))]
            if request.samples is not None
            else history.planned[:0]
        )
        self._shelf = self._testable(made)  # a recipe for each test of a sample that exists
        self._made = set(recipe_keys(made[:, self._sample_columns]))
        self._check_samples()

    @property
    def is_free(self) -> bool:
        """Whether any set of distinct recipes will do."""
        return not (self.blocks or self._repeats or self.request.samples is not None)

    def fill(self, chooser: Chooser) -> Job[Recipes]:
        """The generation's recipes, repeats included. They are fewer than asked only if the design runs out."""
        for repeat in self._repeats.values():
            chooser.update(repeat)
        yield from self._advance(chooser)
        kept = set(self._earlier).union(recipe_keys(self._filled()))
        if len(self.rows) < self.request.size and kept != self._tried:
            # Recipes dropped in backtracking, as too few for a whole block, may still fill the last, shorter one.
            self._tried = kept
            yield from self._advance(chooser)
        return self._filled()

    def run_order(self, count: int) -> Ints:
        """The rows as they are, or on request shuffled within what the shared blocks allow."""
        rows = np.arange(count)
        if not self.request.shuffle:
            return rows
        return np.lexsort([self.rng.random(count), *(rows // size for size in self.blocks.values())])

    def _filled(self) -> Recipes:
        return np.reshape(self.rows, (-1, self.space.width))

    def _progress(self, picks: Picks) -> Progress:
        return Progress("Choosing the generation", len(self.rows), self.request.size, picks)

    def _advance(self, chooser: Chooser) -> Job[None]:
        """Fill as many places as can be. A block whose shared value runs out of recipes is begun again with another."""
        longest = list(self.rows)
        backtracks = 0
        while (place := len(self.rows)) < self.request.size:
            recipe = self._repeats.get(place)
            if recipe is None and (recipe := (yield from self._choose(chooser))) is not None:
                chooser.update(recipe)
            if recipe is not None:
                self.rows.append(recipe)
                self._tried.update(recipe_keys(recipe[None]))
                yield self._progress(Picks(place, recipe[None]))
                continue
            if place > len(longest):
                longest = list(self.rows)
                backtracks = 0
            starts = [place - place % size for size in self.blocks.values() if place % size]
            if not starts or backtracks == MOST_BACKTRACKS:
                self.rows = longest
                yield self._progress(Picks(0, self._filled()))
                return
            self.rows = self.rows[: max(starts)]
            backtracks += 1

    def _choose(self, chooser: Chooser) -> Job[Floats | None]:
        place = len(self.rows)
        shared = [column for column, size in self.blocks.items() if place % size]
        fixed = FixedColumns(shared, self.rows[-1][None]) if shared else None
        alternatives = [fixed] if self.request.samples is None else self._sample_alternatives(fixed)
        for alternative in alternatives:
            if (recipe := (yield from chooser.choose(alternative, self._tried))) is not None:
                return recipe
        # A chooser draws at random, and so can miss the last few recipes that keep the columns.
        for alternative in filter(None, alternatives):
            if len(left := fresh(self._enumerated(alternative), self._tried)):
                return (yield from chooser.choose(FixedColumns(range(self.space.width), left), self._tried))
        return None

    def _enumerated(self, fixed: FixedColumns) -> Recipes:
        """The recipes that keep the fixed columns, for each parent that has few enough to list."""
        found = []
        for values, parent in dict(
            zip(recipe_keys(fixed.parents[:, fixed.columns]), fixed.parents, strict=True)
        ).items():
            if (key := (values, *fixed.columns)) not in self._enumerations:
                recipes = all_recipes(self.space.fixing(fixed.columns, parent))
                self._enumerations[key] = fixed.parents[:0] if recipes is None else fresh(recipes, self._earlier)
            found.append(self._enumerations[key])
        return np.vstack(found)

    def _testable(self, made: Recipes) -> Recipes:
        """A sample that was tested outside today's test conditions can still be tested within them."""
        recipes = made.copy()
        outside = ~is_legal(self.space, made)
        if outside.any():
            recipes[outside] = repair(self.space, made[outside], made[outside], self.rng, hold=self._sample_columns)
        return recipes[is_legal(self.space, recipes) & FixedColumns(self._sample_columns, made).holds(recipes)]

    def _sample_alternatives(self, shared: FixedColumns | None) -> list[FixedColumns | None]:
        """The columns to fix for the next place, in order of preference.

        New samples come at an even pace, each with two tests."""
        place = len(self.rows)
        most = self.request.samples or 0
        rows = self._filled()
        keys = recipe_keys(rows[:, self._sample_columns])
        new = len(set(keys) - self._made)
        just_made = place and keys[-1] not in self._made and (keys.count(keys[-1]) == 1 or not len(self._shelf))
        shelves = [*([rows[-1:]] if just_made else []), np.vstack([self._shelf, rows])]
        retests: list[FixedColumns | None] = [fixed for shelf in shelves if (fixed := self._retest(shelf, shared))]
        if new >= most:
            return retests
        return [shared, *retests] if place * most >= new * self.request.size else [*retests, shared]

    def _retest(self, shelf: Recipes, shared: FixedColumns | None) -> FixedColumns | None:
        """The columns to fix for testing again a sample of the shelf, of those that fit the present block."""
        if not shared:
            return FixedColumns(self._sample_columns, shelf) if len(shelf) else None
        columns = sorted({*self._sample_columns, *shared.columns})
        preferred = shelf.copy()
        testing = [column for column in shared.columns if column not in self._sample_columns]
        preferred[:, testing] = shared.parents[0, testing]
        parents = repair(self.space, preferred, shelf, self.rng, hold=columns)
        parents = parents[shared.holds(parents)]
        return FixedColumns(columns, parents) if len(parents) else None

    def _check_samples(self) -> None:
        samples = self.request.samples
        wanted = self.request.size - len(self._repeats)
        if samples is None or samples >= wanted:
            return
        if len(self._sample_columns) == self.space.width:
            cause = f"{wanted} new experiments need {wanted} samples, not {samples}: the design has no test conditions."
            raise SoftCombiError(
                cause, 'Mark the conditions that need no new sample with stage="test", or allow more samples.'
            )
        if samples == 0 and self._sample_columns and not len(self._shelf):
            raise SoftCombiError(
                "There is no sample to test yet that the design allows.", "Allow at least one new sample."
            )

    def _place_repeats(self, history: History) -> dict[int, Floats]:
        """The reference and the best so far, by place. Each leads a block, which then shares its values."""
        rows = []
        ids = history.ids.tolist()
        if (reference := self.request.reference) is not None:
            if reference not in ids:
                raise SoftCombiError(
                    f"There is no experiment '{reference}' to use as a reference.", suggest(reference, ids)
                )
            if why := fault(self.space, history.planned[ids.index(reference)]):
                raise SoftCombiError(
                    f"The reference {reference} is not a legal recipe. {why}", "Choose another experiment."
                )
            rows.append(ids.index(reference))
        if self.request.repeat_best:
            rows += history.ranking[is_legal(self.space, history.planned[history.ranking])][:1].tolist()
        for row, key in zip(rows, recipe_keys(history.planned[rows]), strict=True):
            purpose = "The reference, to show drift" if ids[row] == reference else "Confirms the best, as asked"
            self.repeat_reasons.setdefault(key, purpose)
        recipes = fresh(history.planned[rows], set())
        gap = 1
        if len(recipes) == 2 and not FixedColumns(list(self.blocks), recipes[:1]).holds(recipes).all():
            gap = math.lcm(*self.blocks.values())
        if len(recipes) == 2 and gap >= self.request.size:
            self.remarks.append("There is no room to repeat the best recipe as well as the reference.")
        return {place: recipe for place, recipe in zip((0, gap), recipes, strict=False) if place < self.request.size}
