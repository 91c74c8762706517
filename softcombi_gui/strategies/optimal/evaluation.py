"""What a design will be able to tell, before it is run: the power of each term's test, and its aliases."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtri, ncfdtr

from softcombi_gui.arrays import Flags, Floats, Ints, Recipes
from softcombi_gui.models.terms import INTERCEPT, ModelMatrix, independent_columns
from softcombi_gui.strategies.optimal.models import MOST_COLUMNS
from softcombi_gui.strategies.optimal.settings import TERM_WORDS, OptimalSettings
from softcombi_gui.wording import counted, listed

SIGNIFICANCE = 0.05
EFFECT = 2.0  # from a term's least value to its greatest, in standard deviations of the noise
PARTLY = 0.5  # a correlation
POWER = "power (%)"
ALIASED = "cannot be told from"
CORRELATED = "partly confounded with"


@dataclass(frozen=True, eq=False)
class DesignEvaluation:
    """A row for each coefficient, and the gist in sentences."""

    table: pd.DataFrame
    remarks: tuple[str, ...]
    lacking: int  # the fewest further runs that estimate every coefficient


def evaluate(
    model: ModelMatrix,
    settings: OptimalSettings,
    runs: Recipes,
    earlier: Recipes,
    extremes: Recipes,
    blocks: Ints,
    shared: Mapping[int, int],
) -> DesignEvaluation:
    """Of the `runs` in their `blocks`, with the `earlier` ones. `shared` has how many runs in a row share a column."""
    recipes = np.vstack([runs, earlier])
    in_block = np.pad(blocks, (0, len(earlier)))[:, None] == np.arange(1, settings.blocks)
    matrix = np.hstack([model(recipes), in_block])
    lengths = np.linalg.norm(matrix, axis=0)
    lengths[lengths == 0] = 1
    matrix /= lengths
    rank = len(independent_columns(matrix))
    contrasts = _contrasts(model, extremes, matrix.shape[1]) / lengths
    missed = contrasts - contrasts @ np.linalg.pinv(matrix, 1e-9) @ matrix
    is_estimable = np.linalg.norm(missed, axis=1) < 1e-6 * np.linalg.norm(contrasts, axis=1)
    spare = np.full(len(contrasts), len(matrix) - rank)
    for size in sorted(set(shared.values())):
        # A shared setting is taken to vary as much as a single run does, and its terms are tested between the settings.
        plots = np.append(np.arange(len(runs)) // size, len(runs) + np.arange(len(earlier)) // size)
        columns = {column for column, each in shared.items() if each % size == 0}
        is_between = _of_only(model, columns)
        spare[is_between] = len(set(plots)) - is_between.sum()
        _, groups, counts = np.unique(plots, return_inverse=True, return_counts=True)
        sums = np.zeros((len(counts), matrix.shape[1]))
        np.add.at(sums, groups, matrix)
        matrix = matrix - ((1 - 1 / np.sqrt(1 + counts)) / counts)[groups, None] * sums[groups]
        is_within = ~_of_only(model, set(shared))
        if size == min(shared.values()):
            spare[is_within] = len(matrix) - len(counts) - is_within.sum()
    variances = ((contrasts @ np.linalg.pinv(matrix, 1e-9)) ** 2).sum(axis=1)
    tested = is_estimable & (spare > 0)
    power = np.full(len(contrasts), np.nan)
    critical = fdtri(1, spare[tested], 1 - SIGNIFICANCE)
    power[tested] = 100 * (1 - np.nan_to_num(ncfdtr(1, spare[tested], EFFECT**2 / variances[tested], critical)))
    aliased, correlated = _aliases(model, recipes, is_estimable)
    table = pd.DataFrame({"term": model.labels, POWER: power.round(1), ALIASED: aliased, CORRELATED: correlated})
    is_shown = (table["term"] != INTERCEPT).to_numpy()
    table = table[is_shown].reset_index(drop=True)
    heading = f"{settings.criterion}-optimal design ({TERM_WORDS[settings.terms].lower()}): "
    heading += f"{counted(len(runs), 'run')}{f' and {len(earlier):,} earlier' if len(earlier) else ''}"
    heading += f" for {counted(matrix.shape[1], 'coefficient')}."
    lacking = matrix.shape[1] - rank
    return DesignEvaluation(table, (heading, *_remarks(table, is_estimable[is_shown], lacking)), lacking)


def _contrasts(model: ModelMatrix, extremes: Recipes, width: int) -> Floats:
    """For each coefficient, its effect over its whole range. A component's is against the mean of the others."""
    contrasts = np.eye(len(model.labels), width)
    if count := len(model.mixture):
        linear = [term.columns[0] for term in model.terms[:count] if len(term.variables) == 1]
        if len(linear) > 1:
            contrasts[np.ix_(linear, linear)] = (len(linear) * np.eye(len(linear)) - 1) / (len(linear) - 1)
    spans = np.ptp(model(extremes), axis=0)
    return np.asarray(contrasts * np.where(spans > 0, spans, 1)[:, None])


def _of_only(model: ModelMatrix, columns: set[int]) -> Flags:
    """For each coefficient, whether it involves no factor but these."""
    return np.array([factors <= columns for factors in _factors(model)])


def _factors(model: ModelMatrix) -> list[set[int]]:
    """For each coefficient, the columns of a recipe that it involves."""
    return [{one.column for one in term.variables} for term in model.terms for _ in term.columns]


def _aliases(model: ModelMatrix, recipes: Recipes, is_estimable: Flags) -> tuple[list[str], list[str]]:
    """For each coefficient, the terms up to quadratic that are wholly, and partly, correlated with it."""
    wider = ModelMatrix(model.space, "quadratic")
    wider = wider if len(wider.labels) <= 10 * MOST_COLUMNS else model
    correlations = np.abs(_standardised(model(recipes)).T @ _standardised(wider(recipes)))
    theirs = _factors(wider)
    mixture = {one.column for one in model.mixture}
    aliased = []
    correlated = []
    for row, own in enumerate(_factors(model)):
        # A term goes with its own products and squares in any design, and the components of a mixture go together.
        near = np.flatnonzero(correlations[row] > PARTLY - 1e-9)
        others = [at for at in near if not (own <= theirs[at] or theirs[at] <= own)]
        whole = [wider.labels[at] for at in others if correlations[row, at] > 0.999]
        partly = [
            wider.labels[at] for at in others if correlations[row, at] <= 0.999 and not own | theirs[at] <= mixture
        ]
        aliased.append(listed(whole) if whole else "" if is_estimable[row] else "a combination of other terms")
        correlated.append(listed(partly) if partly else "")
    return aliased, correlated


def _standardised(matrix: Floats) -> Floats:
    centred = matrix - matrix.mean(axis=0)
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-9))


def _remarks(table: pd.DataFrame, is_estimable: Flags, lacking: int) -> list[str]:
    remarks = []
    names = table["term"]
    if lacking:
        remarks.append(
            f"It cannot estimate {listed(names[~is_estimable].tolist() or ['the blocks'])}: that takes at least "
            f"{counted(lacking, 'more run')}, now or in a later generation, or fewer terms."
        )
    power = table[POWER].dropna()
    if len(power):
        span = " to ".join(dict.fromkeys([f"{power.min():.0f}", f"{power.max():.0f}"]))
        remarks.append(f"The power to find an effect of twice the noise is {span}%.")
    if untested := names[is_estimable & table[POWER].isna()].tolist():
        remarks.append(f"No runs are left over to test {listed(untested)} against the noise.")
    if len(aliased := table[is_estimable & (table[ALIASED] != "")]):
        more = f" {counted(len(aliased) - 1, 'more term')} likewise." * (len(aliased) > 1)
        remarks.append(f"{aliased['term'].iloc[0]} cannot be told from {aliased[ALIASED].iloc[0]}.{more}")
    return remarks
