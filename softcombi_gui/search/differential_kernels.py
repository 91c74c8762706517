"""The compiled inner loops of `search.differential`: trial vectors, selection, and the adaptation of F and CR.

`weight` is the scale factor F, and `rate` the crossover rate CR.
"""

import math
from typing import Any

import numpy as np

from softcombi_gui.compiled import kernel, lean_kernel

DRAWS = 7  # uniform numbers that a trial needs, besides one for each gene


@kernel
def make_trials(factors: Any, recipes: Any, scores: Any, scheme: Any, memory: Any, draws: Any, parameters: Any) -> Any:
    """A trial vector for each recipe, not yet repaired, and the rows whose trial equals the parent.

    scheme      (current-to-pbest rather than rand, F, CR), with NaN for a parameter that adapts
    memory      (slots, 2): the success history of F and CR
    draws       (recipes, DRAWS + factors) uniform numbers
    parameters  (recipes, 2): receives each trial's F and CR
    """
    count, width = recipes.shape
    to_pbest, fixed_weight, fixed_rate = scheme
    trials = recipes.copy()
    order = np.argsort(-scores)
    unchanged = np.empty(count, np.bool_)
    for row in range(count):
        slot = int(draws[row, 0] * len(memory))
        weight = _cauchy_weight(memory[slot, 0], draws[row, 1]) if math.isnan(fixed_weight) else fixed_weight
        rate = memory[slot, 1] + 0.35 * (draws[row, 2] - 0.5) if math.isnan(fixed_rate) else fixed_rate
        parameters[row, 0] = weight
        parameters[row, 1] = min(max(rate, 0.0), 1.0)
        plus = _distinct_row(draws[row, 3], count, row, count, count)
        minus = _distinct_row(draws[row, 4], count, row, plus, count)
        pick = draws[row, 5]
        base = order[int(pick * max(count // 8, 2))] if to_pbest else _distinct_row(pick, count, row, plus, minus)
        base_weight = weight if to_pbest else 1.0
        forced_gene = int(draws[row, 6] * width)
        same = True
        for gene in range(width):
            if draws[row, DRAWS + gene] < rate or gene == forced_gene:
                donors = recipes[row, gene], recipes[base, gene], recipes[plus, gene], recipes[minus, gene]
                trials[row, gene] = _mutant_gene(factors[gene], donors, base_weight, weight)
                same &= trials[row, gene] == donors[0]
        unchanged[row] = same
    return trials, np.flatnonzero(unchanged)


@kernel
def select_survivors(
    recipes: Any, scores: Any, trials: Any, trial_scores: Any, parameters: Any, memory: Any, size: int
) -> Any:
    """Let each trial that is no worse replace its parent, in place. Returns the best `size` recipes and scores.

    `memory`, (2,), is one slot of the success history. It receives the Lehmer mean of F and the arithmetic mean of CR
    over the trials that improved, weighted by their gains. Rows with NaN `parameters` do not count.
    """
    total_gain = weight_sum = squared_weight_sum = rate_sum = 0.0
    for row in range(len(recipes)):
        gain = trial_scores[row] - scores[row]
        if 0 < gain < math.inf and not math.isnan(parameters[row, 0]):
            total_gain += gain
            rate_sum += gain * parameters[row, 1]
            weight_sum += gain * parameters[row, 0]
            squared_weight_sum += gain * parameters[row, 0] ** 2
        if trial_scores[row] >= scores[row]:
            scores[row] = trial_scores[row]
            for gene in range(recipes.shape[1]):
                recipes[row, gene] = trials[row, gene]
    if 0 < weight_sum < math.inf:
        memory[0] = squared_weight_sum / weight_sum
        memory[1] = rate_sum / total_gain
    count = len(recipes)
    while count > size:
        worst = np.argmin(scores[:count])
        count -= 1
        scores[worst] = scores[count]
        for gene in range(recipes.shape[1]):
            recipes[worst, gene] = recipes[count, gene]
    return recipes[:count], scores[:count]


@lean_kernel
def _mutant_gene(factor: Any, donors: tuple[float, float, float, float], base_weight: float, weight: float) -> float:
    """current + base_weight × (base - current) + weight × (plus - minus), in logarithms on a log scale."""
    current, base, plus, minus = donors
    if factor.is_choice or math.isnan(current + base + plus + minus):
        # Options and absent factors cannot be subtracted: take the base where the pair agrees, and else `plus`.
        return base if plus == minus or math.isnan(plus + minus) else plus
    if factor.is_log and min(current, base, plus, minus) > 0:
        quanta = current * (base / current) ** base_weight * (plus / minus) ** weight * factor.scale
    else:
        quanta = (current + base_weight * (base - current) + weight * (plus - minus)) * factor.scale
    if factor.mixed:
        quanta = max(quanta, 0.0)
    elif not factor.low <= quanta <= factor.high:
        # Midpoint bound handling: clipping would pile the population up on the bound.
        quanta = (current * factor.scale + min(max(quanta, factor.low), factor.high)) / 2
    if factor.step:
        quanta = factor.low + np.rint((quanta - factor.low) / factor.step) * factor.step
    return quanta / factor.scale


@lean_kernel
def _cauchy_weight(centre: float, draw: float) -> float:
    """F from a Cauchy distribution of scale 0.1, truncated to positive values and capped at 1, by its inverse CDF."""
    least = math.atan(-centre / 0.1)
    return min(centre + 0.1 * math.tan(least + draw * (np.pi / 2 - least)), 1.0)


@lean_kernel
def _distinct_row(draw: float, count: int, first: int, second: int, third: int) -> int:
    """A uniform row other than the three given. `second` and `third` may be `count`, which excludes nothing."""
    low = min(first, second, third)
    high = max(first, second, third)
    row = int(draw * (count - 1 - (second < count) - (third < count)))
    for taken in (low, first + second + third - low - high, high):
        row += row >= taken
    return row
