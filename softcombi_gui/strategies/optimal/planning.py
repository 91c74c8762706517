"""Planning an optimal design: its model, its runs, its centre points and replicates, and what to say of it."""

from collections import Counter

import numpy as np

from softcombi_gui.arrays import Ints, Recipes
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import Job, Progress
from softcombi_gui.search.moves import fresh, is_legal, mutate, untried
from softcombi_gui.search.steps import Picks
from softcombi_gui.strategies.extremes import centre_recipes, extreme_recipes
from softcombi_gui.strategies.optimal.criterion import Criterion
from softcombi_gui.strategies.optimal.evaluation import evaluate
from softcombi_gui.strategies.optimal.models import N_TYPICAL, estimable_model, without_series
from softcombi_gui.strategies.optimal.search import STAGE, searching
from softcombi_gui.strategies.optimal.settings import OptimalSettings
from softcombi_gui.strategies.optimal.tied import VarianceChooser, exchanging
from softcombi_gui.strategies.request import Proposal
from softcombi_gui.strategies.strategy import StrategyContext
from softcombi_gui.wording import counted

N_EXTREMES = 1000
NO_EXTRAS = "No centre points or replicates are added in a series, under steering, or around rows that are kept."


def planning(context: StrategyContext, settings: OptimalSettings) -> Job[Proposal]:
    """The generation, in a random order, with a `DesignEvaluation`."""
    _check(context, settings)
    batch = context.batch
    rng = context.rng
    remarks = []
    if batch.is_restricted and (settings.centre_points or settings.replicates):
        settings = settings.model_copy(update={"centre_points": 0, "replicates": 0})
        remarks.append(NO_EXTRAS)
    typical = batch.sample(N_TYPICAL)
    with_middles = settings.terms != "main" or settings.criterion == "I"
    pool = typical if batch.is_listed else extreme_recipes(context.space, typical[:N_EXTREMES], rng, with_middles)
    legal = np.vstack([pool, typical])
    model = without_series(context.space, settings.terms, legal)
    whole = estimable_model(context.space, settings.terms, legal) if batch.series else model
    criterion = Criterion(settings.criterion, model, _between_steps(context, typical), settings.blocks)
    earlier = _earlier(context) if settings.augment else typical[:0]
    criterion.add(earlier)
    centres = typical[: settings.centre_points]
    if settings.centre_points and not batch.is_listed:
        centres = centre_recipes(context.space, typical, rng)[: settings.centre_points]
    if batch.is_free:
        recipes, blocks, centre_rows = yield from _free(context, settings, criterion, pool, centres)
    else:
        chooser = VarianceChooser(context, criterion, pool, centres, settings.replicates)
        recipes = yield from batch.fill(chooser)
        centre_rows = chooser.centre_places
        blocks = np.zeros(len(recipes), int)
        if len(recipes) == context.size and not batch.is_restricted:
            recipes = yield from exchanging(context, criterion, pool, recipes, chooser.kept_places)
    if not len(recipes):
        return Proposal(recipes)
    yield Progress(STAGE, 1, 1, Picks(0, recipes))
    batch.randomise(blocks)
    runs = batch.series.expanded(recipes) if batch.series else recipes
    evaluation = evaluate(whole, settings, runs, earlier, pool, np.resize(blocks, len(runs)), batch.blocks)
    reasons = _reasons(settings, recipes, blocks, centre_rows)
    return Proposal(
        recipes,
        remarks=(*evaluation.remarks, *remarks),
        reasons=reasons,
        evaluation=evaluation.table,
        is_too_small=evaluation.lacking > 0,
    )


def _between_steps(context: StrategyContext, typical: Recipes) -> Recipes:
    """Random recipes spread evenly over each range. On the steps alone, the ends would count for too much."""
    space = context.space
    if context.batch.is_listed:
        return typical
    steps = np.where(space.mixed | space.is_choice, 0, space.factors["step"] / space.factors["scale"])
    spans = space.high - space.low
    shrinkage = np.divide(spans, spans + steps, out=np.ones(space.width), where=steps > 0)
    return np.asarray(space.low + (typical - space.low + steps * context.rng.random(typical.shape)) * shrinkage)


def _earlier(context: StrategyContext) -> Recipes:
    """The runs to build on. The model has no term for what is held, so those outside the holds do not count."""
    history = context.history
    counts = history.usable | (history.states == "pending")
    if context.batch.request.hold:
        counts &= is_legal(context.space, history.planned)
    return history.recipes[counts]


def _check(context: StrategyContext, settings: OptimalSettings) -> None:
    extras = settings.centre_points + settings.replicates
    left = context.size - extras
    if left < max(settings.blocks, settings.replicates):
        cause = f"{counted(context.size, 'run')} leave too few for the centre points, replicates and blocks."
        raise SoftCombiError(cause, "Ask for more runs, or for fewer of those.")
    if settings.blocks > 1 and not context.batch.is_free:
        cause = "Blocks do not go with shared values, a limit on samples, repeats, kept rows or steering but holds."
        raise SoftCombiError(cause, "Propose each block as a generation: it builds on those before it.")


def _free(
    context: StrategyContext, settings: OptimalSettings, criterion: Criterion, pool: Recipes, centres: Recipes
) -> Job[tuple[Recipes, Ints, list[int]]]:
    """The recipes, the block of each, and the rows of the centre points."""
    blocks = np.arange(context.size) % settings.blocks
    count = context.size - len(centres) - settings.replicates
    centre_rows = list(range(count, count + len(centres)))
    criterion.add(centres, blocks[centre_rows])
    found = yield from searching(criterion, pool, blocks[:count], context.rng)
    recipes = _off_failures(context, np.vstack([found, centres]))
    for block in blocks[len(recipes) :]:
        # Repeat the run of this block that the others predict worst.
        matrix = criterion(recipes[:count], blocks[:count])
        leverages = (matrix @ criterion.inverse(matrix) * matrix).sum(axis=1)
        recipes = np.vstack([recipes, recipes[np.where(blocks[:count] == block, leverages, -1).argmax()]])
        criterion.add(recipes[-1:], np.array([block]))
    return recipes, blocks, centre_rows


def _off_failures(context: StrategyContext, recipes: Recipes) -> Recipes:
    """A recipe that has failed or was withdrawn gives way to a neighbour, if the design has one left."""
    history = context.history
    barred = set(recipe_keys(history.planned[np.isin(history.states, ("failed", "withdrawn"))]))
    for row, key in enumerate(recipe_keys(recipes)):
        if key in barred:
            near = mutate(context.space, np.tile(recipes[row], (32, 1)), context.rng, reach=0.1, selection=0.1)
            others = np.vstack([near, untried(context.space, 1, context.rng, barred)])
            recipes[row] = next(iter(fresh(others, barred)), recipes[row])
    return recipes


def _reasons(settings: OptimalSettings, recipes: Recipes, blocks: Ints, centre_rows: list[int]) -> list[str]:
    keys = recipe_keys(recipes)
    counts = Counter(keys)
    reasons = []
    for row, key in enumerate(keys):
        reason = "Centre point" if row in centre_rows else f"A point of the {settings.criterion}-optimal design"
        reason += f", run {counts[key]} times" * (counts[key] > 1)
        reasons.append(f"Block {blocks[row] + 1}. {reason}" if settings.blocks > 1 else reason)
    return reasons
