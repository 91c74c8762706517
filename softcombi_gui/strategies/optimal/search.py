"""The search for an optimal design whose runs share no values.

The factors fall into parts that no rule, total or selection joins, so any legal value of one part goes with any of
another. Parts are exchanged for extreme values, from several starts. The best design is refined by small mutations.
"""

import numpy as np
from scipy.sparse.csgraph import connected_components

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes
from softcombi_gui.design.layout import PUSH_MEMBER
from softcombi_gui.design.nodes.factors import Group
from softcombi_gui.design.space import Space
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.search.moves import mutate
from softcombi_gui.strategies.optimal.criterion import Criterion
from softcombi_gui.strategies.optimal.hadamard import hadamard
from softcombi_gui.strategies.optimal.kernels import anneal

STAGE = "Planning the design"
WORK = 5e8  # roughly, multiplications for all the starts: a count, so that every machine finds the same design
MOST_STARTS = 200
PATIENCE = 3  # starts without a better design, for one part; more parts have more local optima
SWEEPS_PER_PART = 6
MOST_SWEEPS = 60
HOTTEST = 2.0  # in units of the log determinant, times the number of runs
COOLEST = 0.8
WARM_TRIALS = 12
COLD_TRIALS = 400
N_MUTANTS = 24
MOST_REFINEMENTS = 20


def independent_parts(space: Space) -> Ints:
    """For each factor, the number of its part."""
    members = space.layout.members
    joined = []
    for row, member in enumerate(space.design.members.values()):
        if isinstance(member, Group):
            is_bounded = member.tag == "compound" or member.min is not None or member.max is not None
            if is_bounded or member.select or member.select_min or members["selectable"][row]:
                joined.append([row])
    for rule in space.layout.rules:
        terms = space.layout.terms[rule["first"] : rule["stop"]]
        joined.append(terms["member"][terms["operation"] == PUSH_MEMBER] if rule["is_formula"] else terms["member"])
    links = np.zeros((space.width, space.width), bool)
    for rows in joined:
        columns = [column for row in rows for column in members["column"][row : members["end"][row]] if column >= 0]
        links[np.ix_(columns, columns)] = True
    return np.asarray(connected_components(links, directed=False)[1])


def searching(criterion: Criterion, pool: Recipes, blocks: Ints, rng: np.random.Generator) -> Job[Recipes]:
    """A recipe for each entry of `blocks`, made of the parts of the legal recipes in `pool`."""
    parts = independent_parts(criterion.model.space)
    count = len(blocks)
    lists = [_distinct_rows(pool[:, parts == part]) for part in range(parts.max() + 1)]
    lengths = np.array([len(rows) for rows in lists])
    spans = np.tile(np.column_stack([lengths.cumsum() - lengths, lengths.cumsum()]), (count, 1, 1))
    design = _Runs(criterion, pool, blocks, parts, np.concatenate(lists), spans, rng)
    size = criterion.size
    sweep_work = count * (
        size**2 * len(lists) + np.minimum(lengths, WARM_TRIALS).sum() * size * (10 + size / len(lists))
    )
    sweeps = int(np.clip(WORK / sweep_work / 4, 2, min(SWEEPS_PER_PART * len(lists), MOST_SWEEPS)))
    cold_work = count * np.minimum(lengths, COLD_TRIALS).sum() * size * (10 + size / len(lists))
    starts = int(np.clip(WORK / (sweeps * sweep_work + 2 * cold_work), 1, MOST_STARTS))
    cold_trials = int(max(COLD_TRIALS * min(WORK / (2 * cold_work), 1), WARM_TRIALS))
    orthogonal = _orthogonal_start(lists, count, rng)
    best = -np.inf
    improved_at = 0
    for start in range(starts + (orthogonal is not None)):
        if start == 0 and orthogonal is not None:
            design.choose(orthogonal)
        else:
            design.choose(np.column_stack([rng.choice(rows, count) for rows in lists]))
            design.sweep(np.zeros(1), WARM_TRIALS)
            design.sweep(np.linspace(HOTTEST, COOLEST, sweeps) / count, WARM_TRIALS)
        design.sweep(np.zeros(2), cold_trials)
        if (value := design.value) > best + 1e-6:
            best = value
            recipes = design.recipes
            improved_at = start
        yield Progress(STAGE, start, starts)
        if start - improved_at >= PATIENCE * (1 + min(len(lists) ** 2, 20)):
            break
    return (yield from _refining(criterion, recipes, blocks, rng))


def _orthogonal_start(lists: list[Ints], count: int, rng: np.random.Generator) -> Ints | None:
    """Where no part has more than two values, an orthogonal array. From random starts, large ones are seldom found."""
    if max(map(len, lists)) > 2 or len(lists) >= count or (signs := hadamard(count)) is None:
        return None
    ends = [rng.permutation(rows)[[0, -1]] for rows in lists]
    return np.column_stack([np.where(column > 0, *pair) for column, pair in zip(signs.T[::-1], ends, strict=False)])


def _refining(criterion: Criterion, recipes: Recipes, blocks: Ints, rng: np.random.Generator) -> Job[Recipes]:
    space = criterion.model.space
    count = len(recipes)
    firsts = np.arange(count)[:, None] * N_MUTANTS
    spans = np.stack([firsts, firsts + N_MUTANTS], axis=2)
    rounds = int(np.clip(WORK / (count * N_MUTANTS * criterion.size**2), 1, MOST_REFINEMENTS))
    for done in range(rounds):
        pool = np.repeat(recipes, N_MUTANTS, axis=0)
        pool = mutate(space, pool, rng, genes=1 + done % 2, reach=0.5, selection=0.1, decades=2)
        pool[::N_MUTANTS] = recipes
        design = _Runs(criterion, pool, blocks, np.zeros(space.width, int), np.arange(len(pool)), spans, rng)
        design.choose(firsts.copy())
        design.sweep(np.zeros(1), N_MUTANTS)
        recipes = design.recipes
        yield Progress("Refining the design", done, rounds)
    return recipes


def _distinct_rows(values: Floats) -> Ints:
    return np.array(list({key: row for row, key in enumerate(recipe_keys(values))}.values()))


class _Runs:
    """A design under change, as the arrays of `kernels.anneal`."""

    def __init__(
        self,
        criterion: Criterion,
        pool: Recipes,
        blocks: Ints,
        parts: Ints,
        listed: Ints,
        spans: Ints,
        rng: np.random.Generator,
    ) -> None:
        self._criterion = criterion
        self._pool = pool
        self._blocks = blocks
        self._parts = parts
        self._rng = rng
        coded = criterion.coded(pool)
        masks: Flags = np.zeros((parts.max() + 1, coded.shape[1]), bool)
        sources = criterion.model.sources
        masks[parts[sources], 1 + np.arange(len(sources))] = True
        self._options = (coded, masks, listed, spans, criterion.pairs)

    def choose(self, chosen: Ints) -> None:
        """Start from these rows of the pool, one for each run and part."""
        self._chosen = chosen
        self._coded = self._criterion.coded(self.recipes, self._blocks)
        self._matrix = self._criterion.expanded(self._coded)

    @property
    def recipes(self) -> Recipes:
        return np.take_along_axis(self._pool, self._chosen[:, self._parts], axis=0)

    @property
    def value(self) -> float:
        return self._criterion.value(self._matrix)

    def sweep(self, temperatures: Floats, most_trials: int) -> None:
        inverse = self._criterion.inverse(self._matrix)
        moments = self._criterion.moments
        weighted = inverse @ moments @ inverse if self._criterion.name == "I" else np.empty((0, 0))
        information = (inverse, weighted, float((inverse * moments).sum()))
        runs = (self._coded, self._matrix, self._chosen)
        anneal(runs, self._options, information, temperatures, most_trials, self._rng)
