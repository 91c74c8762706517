"""Legal moves: whatever these return keeps every bound, step, sum, selection limit and rule."""

from collections.abc import Sequence, Set
from itertools import islice

import numpy as np

from softcombi_gui.arrays import Flags, Ints, Recipes
from softcombi_gui.design.listing import listed, solutions
from softcombi_gui.design.nodes.factors import Group
from softcombi_gui.design.notation import number_text
from softcombi_gui.design.rules import rule_title
from softcombi_gui.design.space import Space
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.search.kernels import legal
from softcombi_gui.search.kernels.mutation import mutate_rows
from softcombi_gui.search.kernels.sampling import sample_rows
from softcombi_gui.search.rows import as_rows, run_row_kernel

WALK_STEPS = 8  # mutations in a random walk from a known recipe, where sampling finds nothing
SOLVER_TRIES = 100


def sample(space: Space, count: int, rng: np.random.Generator, parents: Recipes | None = None) -> Recipes:
    """Random recipes, which may repeat. A space with frozen factors takes them from the `count` legal `parents`."""
    recipes = np.zeros((count, space.width)) if parents is None else as_rows(space, parents).copy()
    found = np.zeros(len(recipes), bool)
    run_row_kernel(sample_rows, space, rng, len(recipes), recipes, found)
    if not found.all():
        substitutes = recipes[~found]
        if parents is None:
            known = recipes[found] if found.any() else _from_solver(space, min(count, 8), frozenset())
            if not len(known):
                raise SoftCombiError("No legal recipe could be found.", "Loosen the tightest rules or holds.")
            substitutes = known[rng.integers(len(known), size=len(substitutes))]
        for _ in range(WALK_STEPS):
            substitutes = mutate(space, substitutes, rng)
        recipes[~found] = substitutes
    return recipes


def untried(space: Space, count: int, rng: np.random.Generator, tried: Set[bytes]) -> Recipes:
    """Distinct random recipes whose keys are not in `tried`; fewer only when the design has no more.

    It tries sampling, then enumeration, then random walks, and last the integer program.
    """
    recipes = np.empty((0, space.width))
    for effort in (1, 4):
        recipes = fresh(np.vstack([recipes, sample(space, effort * count + 16, rng)]), tried)
        if len(recipes) >= count:
            return recipes[:count]
    if (everything := all_recipes(space)) is not None:
        return fresh(np.vstack([recipes, rng.permutation(everything)]), tried)[:count]
    walkers = sample(space, 2 * count + 200, rng)
    for _ in range(4 * WALK_STEPS):
        walkers = mutate(space, walkers, rng, decades=2)
        recipes = fresh(np.vstack([recipes, walkers]), tried)
        if len(recipes) >= count:
            return recipes[:count]
    return np.vstack([recipes, _from_solver(space, count - len(recipes), tried | set(recipe_keys(recipes)))])


def all_recipes(space: Space) -> Recipes | None:
    """Every legal recipe of a small space; None for a large one."""
    candidates = listed(space)
    return None if candidates is None else candidates[is_legal(space, candidates)]


def fresh(recipes: Recipes, tried: Set[bytes]) -> Recipes:
    """The recipes that are not in `tried`, each once, in order."""
    rows = {key: row for row, key in enumerate(recipe_keys(recipes)) if key not in tried}
    return recipes[list(rows.values())]


def repair(
    space: Space, targets: Recipes, parents: Recipes, rng: np.random.Generator, hold: Sequence[int] = ()
) -> Recipes:
    """A legal recipe near each target, or else the target's legal parent. A legal target stays as it is.

    `targets` and `parents` are (recipes, factors). The columns in `hold` get the step nearest to the target, and only
    the others are adjusted.
    """
    targets = as_rows(space, targets)
    recipes = np.empty_like(targets)
    recipes[:] = parents
    held = recipes
    if len(hold):
        held = recipes.copy()
        held[:, hold] = targets[:, hold]
        space = space.freezing([*hold, *np.flatnonzero(space.factors["frozen"])])
    run_row_kernel(legal.repair_rows, space, rng, len(targets), targets, held, recipes)
    return recipes


def mutate(
    space: Space,
    recipes: Recipes,
    rng: np.random.Generator,
    genes: int = 1,
    reach: float = 1.0,
    selection: float = 0.5,
    decades: float = 0.0,
) -> Recipes:
    """A neighbour of each legal recipe, `genes` changes away.

    A change is one of selection with chance `selection`, and otherwise a new value: any at `reach` 1, or else a normal
    step of that share of the range. Each step's reach is drawn from the `decades` powers of ten below `reach`.
    """
    recipes = as_rows(space, recipes)
    children = np.empty_like(recipes)
    settings = (int(genes), float(reach), float(decades), float(selection))
    run_row_kernel(mutate_rows, space, rng, len(recipes), recipes, children, settings)
    return children


def is_legal(space: Space, recipes: Recipes) -> Flags:
    """Whether each recipe keeps every constraint of the design."""
    return np.asarray(_violations(space, recipes)[:, 0] == legal.LEGAL)


def fault(space: Space, recipe: Recipes) -> str:
    """Why one recipe is not legal; empty if it is."""
    kind, row = _violations(space, np.reshape(recipe, (1, -1)))[0]
    design = space.design
    if kind == legal.LEGAL:
        return ""
    if kind == legal.RULE:
        return f"It breaks {rule_title(design.rules[space.layout.rules[row]['source']])}."
    member = list(design.members.values())[row]
    if kind == legal.MISSING:
        return f"{member.name} cannot be left out."
    if not isinstance(member, Group):
        column = design.columns[member.name]
        if space.is_choice[column]:
            return f"{member.name} is not one of its options."
        value = number_text(np.ravel(recipe)[column])
        low = number_text(space.low[column])
        high = number_text(space.high[column])
        return f"{member.name} is {value}, which is not one of its steps from {low} to {high}."
    if kind == legal.SELECTION:
        record = space.layout.members[row]
        return f"{member.name} needs {max(record['fewest'], 1)} to {record['most']} of its members."
    columns = [design.columns[inside.name] for inside in member.walk() if inside.tag == "element"]
    total = number_text(round(np.nansum(np.ravel(recipe)[columns]), 10))
    wanted = f"not {member.total:f}" if member.tag == "compound" else "outside its min and max"
    return f"{member.name} adds up to {total}, {wanted}."


def _violations(space: Space, recipes: Recipes) -> Ints:
    violations = np.empty((len(recipes), 2), np.int64)
    legal.check_rows(space.layout, as_rows(space, recipes), violations)
    return violations


def _from_solver(space: Space, count: int, tried: Set[bytes]) -> Recipes:
    """Untried recipes from the integer program: slow, but it misses none. Its rounding is checked.

    It knows nothing of rules by formula, so with those it only has a few tries.
    """
    found = []
    for recipe in islice(solutions(space), SOLVER_TRIES if space.layout.rules["is_formula"].any() else None):
        if len(fresh(recipe[None], tried)) and is_legal(space, recipe[None])[0]:
            found.append(recipe)
            if len(found) == count:
                break
    return np.reshape(found, (-1, space.width))
