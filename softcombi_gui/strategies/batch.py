"""Laying a generation out as the lab works: shared furnaces and reactors, few samples, and repeats.

Places are filled greedily in order, with backtracking. For each place the builder works out which columns are fixed,
by the block that the place is in or by a sample that is to be tested again, and a `Chooser` picks the rest.
"""

from collections.abc import Sequence

import numpy as np

from softcombi_gui.arrays import Floats, Ints, Recipes
from softcombi_gui.design.reactor import Series, shared_columns
from softcombi_gui.design.space import Space
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import History, recipe_keys
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.search.moves import all_recipes, fresh, is_legal, repair, sample
from softcombi_gui.search.steps import Picks
from softcombi_gui.strategies.choosers import CandidateList, Chooser, FixedColumns
from softcombi_gui.strategies.request import Request
from softcombi_gui.strategies.seating import Seating, shared_values
from softcombi_gui.strategies.steering.near import Neighbourhood
from softcombi_gui.strategies.steering.picks import UserPicks
from softcombi_gui.strategies.steering.restrictions import Restrictions
from softcombi_gui.wording import listed

MOST_BACKTRACKS = 50  # in a row, with no more places filled
N_TRIES = 16  # of a random repair


class BatchBuilder:
    """Fills the places of one generation. `blocks` has, for each shared column, how many runs in a row share it."""

    def __init__(
        self,
        space: Space,
        history: History,
        request: Request,
        rng: np.random.Generator,
        picks: UserPicks | None = None,
        series: Series | None = None,
    ) -> None:
        """With a `series`, a place is that of one sample, and its recipe stands for all the sample's tests."""
        picks = picks or UserPicks()
        self.space = space
        self.request = request
        self.rng = rng
        design = space.design
        self.blocks = shared_columns(design)
        self.rows: list[Floats] = []
        self._picks = picks
        self._random_within: Ints | None = None
        self.series = series
        self._list = None if picks.candidates is None else CandidateList(picks.candidates)
        self._restrictions = Restrictions(space, history, request, picks, rng)
        self._neighbourhood = Neighbourhood(history, request.near) if request.near else None
        seating = Seating(space, history, request, self.blocks, picks)
        self._seated = seating.recipes
        self._near_places = [place for place in range(request.size) if request.near and place not in seating.repeats]
        self._near_places = self._near_places[: request.near_count]
        self.remarks = seating.remarks
        self.reasons = seating.reasons  # by recipe key, where they are not the strategy's
        self._earlier = history.tried.union(self._keys([*picks.rejected, *picks.passed_over, *self._seated.values()]))
        self._tried = set(self._earlier)
        self._enumerations: dict[tuple[object, ...], Recipes] = {}
        self._sample_columns = design.sample_columns
        is_at_hand = np.isin(history.states, ("pending", "measured")) & (request.samples is not None)
        made = history.planned[is_at_hand]
        self._shelf = made if self._list else self._testable(made)  # a recipe for each test of a sample that exists
        self._made = set(recipe_keys(made[:, self._sample_columns]))
        self._check_samples()

    @property
    def is_restricted(self) -> bool:
        """Whether the recipes must stay just as `fill` gives them."""
        picks = self._picks
        has_picks = picks.kept or picks.own or len(picks.rejected) or len(picks.passed_over)
        return bool(has_picks or self._list or self._neighbourhood or self.series or self._restrictions.is_active)

    @property
    def is_listed(self) -> bool:
        """Whether the recipes are chosen from the user's list."""
        return self._list is not None

    @property
    def is_free(self) -> bool:
        """Whether any set of distinct recipes will do."""
        return not (self.blocks or self._seated or self.request.samples is not None or self.is_restricted)

    def sample(self, count: int) -> Recipes:
        """Random recipes, of those that the generation is chosen from."""
        return self._list.some(count, self.rng) if self._list else sample(self.space, count, self.rng)

    def fill(self, chooser: Chooser) -> Job[Recipes]:
        """The generation's recipes, repeats included. They are fewer than asked only if the design runs out."""
        for recipe in (*self._seated.values(), *self._picks.rejected):
            chooser.update(recipe)
        yield from self._advance(chooser)
        kept = set(self._earlier).union(self._keys(self.rows))
        if len(self.rows) < self.request.size and kept != self._tried:
            # Recipes dropped in backtracking, as too few for a whole block, may still fill the last, shorter one.
            self._tried = kept
            yield from self._advance(chooser)
        if not self.blocks:  # where the design has run out, what is seated moves up
            self.rows = list(self._placed())
        elif max(self._picks.kept, default=-1) >= len(self.rows):
            cause = "No untried recipe is left that fits between those that are kept."
            raise SoftCombiError(cause, "Keep fewer, or ask for a smaller generation.")
        self.remarks += self._restrictions.overdrawn(self._filled())
        return self._filled()

    def randomise(self, groups: Ints) -> None:
        """Have `run_order` shuffle unasked. The rows have these `groups`, which are run one after another."""
        self._random_within = groups

    def run_order(self, count: int) -> Ints:
        """The rows as they are, or on request shuffled within what the shared blocks allow."""
        rows = np.arange(count)
        groups = [] if self._random_within is None else [self._random_within]
        if not (self.request.shuffle or groups) or self._picks.kept:
            return rows
        return np.lexsort([self.rng.random(count), *(rows // size for size in self.blocks.values()), *groups])

    def _keys(self, recipes: Sequence[Floats]) -> list[bytes]:
        """The keys of all the experiments that these recipes stand for."""
        matrix = np.reshape(recipes, (-1, self.space.width))
        return recipe_keys(self.series.expanded(matrix) if self.series else matrix)

    def _placed(self) -> Recipes:
        """The places that are filled, and those further on that are taken."""
        later = [recipe for place, recipe in sorted(self._seated.items()) if place >= len(self.rows)]
        return np.reshape([*self.rows, *later], (-1, self.space.width))

    def _filled(self) -> Recipes:
        return np.reshape(self.rows, (-1, self.space.width))

    def _progress(self, picks: Picks) -> Progress:
        return Progress("Choosing the generation", len(self.rows), self.request.size, picks)

    def _advance(self, chooser: Chooser) -> Job[None]:
        """Fill as many places as can be. A block whose shared value runs out of recipes is begun again with another."""
        longest = list(self.rows)
        backtracks = 0
        while (place := len(self.rows)) < self.request.size:
            recipe = self._seated.get(place)
            if recipe is None and (recipe := (yield from self._choose(chooser))) is not None:
                chooser.update(recipe)
            if recipe is not None:
                self.rows.append(recipe)
                self._tried.update(self._keys([recipe]))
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
        fixed = self._shared()
        if self._list:
            recipes = self._list.parents
            return (yield from self._choose_among(chooser, recipes[fixed.holds(recipes)] if fixed else recipes))
        alternatives = [fixed] if self.request.samples is None else self._sample_alternatives(fixed)
        for alternative in alternatives:
            if (recipe := (yield from self._choose_keeping(chooser, alternative))) is not None:
                return recipe
        # A chooser draws at random, and so can miss the last few recipes that keep the columns.
        for alternative in alternatives:
            if alternative or self.is_restricted:
                left = self._enumerated(alternative or FixedColumns([], self.sample(1)))
                if (recipe := (yield from self._choose_among(chooser, left))) is not None:
                    return recipe
        return None

    def _shared(self) -> FixedColumns | None:
        """The columns that the next place has from the other recipes of its blocks, before it or after."""
        place = len(self.rows)
        values = shared_values(self.blocks, {**self._seated, **dict(enumerate(self.rows[-1:], place - 1))}, place)
        if not values:
            return None
        columns = list(values)
        parent = self.rows[-1][None] if self.rows else self.sample(1)
        target = parent.copy()
        target[0, columns] = list(values.values())
        if self._list or is_legal(self.space, target)[0]:
            return FixedColumns(columns, target)
        parents = repair(self.space, np.repeat(target, N_TRIES, axis=0), self.sample(N_TRIES), self.rng, hold=columns)
        parents = parents[FixedColumns(columns, target).holds(parents)]
        if not len(parents):
            names = listed([self.space.design.factors[column].name for column in columns])
            cause = f"A recipe that you chose has a {names} which the rest of its block cannot share."
            raise SoftCombiError(cause, "Change that recipe, or loosen the holds.")
        return FixedColumns(columns, parents[:1])

    def _choose_keeping(self, chooser: Chooser, fixed: FixedColumns | None) -> Job[Floats | None]:
        """The chooser's own pick or, if that will not do, its pick of some recipes that will."""
        if self._neighbourhood and len(self.rows) in self._near_places:
            around = self._neighbourhood.draw(self.space, self.rng)
            around = fixed.candidates(self.space, self.rng, N_TRIES, around) if fixed else around
        else:
            recipe = yield from chooser.choose(fixed, self._tried)
            if recipe is None or not self.is_restricted:
                return recipe
            around = recipe[None]
            if len(fresh(around, self._tried)) and self._restrictions.is_fair(around, self._placed()):
                return recipe
        return (yield from self._choose_among(chooser, np.vstack([around, self._restrictions.variants(around, fixed)])))

    def _choose_among(self, chooser: Chooser, recipes: Recipes) -> Job[Floats | None]:
        """The chooser's pick of those recipes that are untried and allowed."""
        near = self._neighbourhood if len(self.rows) in self._near_places else None
        is_whole_list = self._list and recipes is self._list.parents and not (near or self._restrictions.is_active)
        # Sifting a long list takes time, and a chooser seldom misses what is left of it.
        if is_whole_list and (recipe := (yield from chooser.choose(self._list, self._tried))) is not None:
            return recipe
        recipes = fresh(recipes, self._tried)
        recipes = recipes[self._restrictions.allowed(recipes, self._placed())]
        if not len(recipes):
            return None
        recipe = yield from chooser.choose(CandidateList(near.nearest(recipes) if near else recipes), self._tried)
        if near and recipe is not None:
            self.reasons[recipe_keys(recipe[None])[0]] = f"Near {near.id}, as asked"
        return recipe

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
        wanted = self.request.size - len(self._seated)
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
