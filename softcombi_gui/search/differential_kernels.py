"""The inner loops of differential evolution. F and CR adapt to what has worked, as in SHADE."""

import math
from typing import Any

import numpy as np

from softcombi_gui.compiled import kernel, lean_kernel

DRAWS = 7  # uniform numbers that a trial needs, besides one for each gene


@kernel
def trials(factors: Any, recipes: Any, scores: Any, scheme: Any, memory: Any, draws: Any, used: Any) -> Any:
    """A wish for each recipe, and the rows whose wish is no change. `used` receives each row's F and CR.

    `scheme` is (towards the best, F, CR), with NaN for one that adapts.
    """
    (count, width) = recipes.shape
    (greedy, fixed_weight, fixed_rate) = scheme
    wishes = recipes.copy()
    order = np.argsort(-scores)
    idle = np.empty(count, np.bool_)
    for row in range(count):
        slot = int(draws[row, 0] * len(memory))
        weight = _weight(memory[slot, 0], draws[row, 1]) if math.isnan(fixed_weight) else fixed_weight
        rate = memory[slot, 1] + 0.35 * (draws[row, 2] - 0.5) if math.isnan(fixed_rate) else fixed_rate
        used[row, 0] = weight
        used[row, 1] = min(max(rate, 0.0), 1.0)
        plus = _other(draws[row, 3], count, row, count, count)
        minus = _other(draws[row, 4], count, row, plus, count)
        pick = draws[row, 5]
        lead = order[int(pick * max(count // 8, 2))] if greedy else _other(pick, count, row, plus, minus)
        pull = weight if greedy else 1.0
        certain = int(draws[row, 6] * width)
        same = True
        for gene in range(width):
            if draws[row, DRAWS + gene] < rate or gene == certain:
                donors = recipes[row, gene], recipes[lead, gene], recipes[plus, gene], recipes[minus, gene]
                wishes[row, gene] = _gene(factors[gene], donors, pull, weight)
                same &= wishes[row, gene] == donors[0]
        idle[row] = same
    return wishes, np.flatnonzero(idle)


@kernel
def survive(recipes: Any, scores: Any, rivals: Any, rival_scores: Any, used: Any, memory: Any, size: int) -> Any:
    """The best `size` once each rival that is no worse has replaced its parent.

    `memory` receives the F and CR of the winners, each weighted by its gain.
    """
    total = weights = squares = rates = 0.0
    for row in range(len(recipes)):
        gain = rival_scores[row] - scores[row]
        if 0 < gain < math.inf and not math.isnan(used[row, 0]):
            total = total + gain
            rates = rates + gain * used[row, 1]
            weights = weights + gain * used[row, 0]
            squares = squares + gain * used[row, 0] ** 2
        if rival_scores[row] >= scores[row]:
            scores[row] = rival_scores[row]
            for gene in range(recipes.shape[1]):
                recipes[row, gene] = rivals[row, gene]
    if 0 < weights < math.inf:
        memory[0] = squares / weights
        memory[1] = rates / total
    count = len(recipes)
    while count > size:
        count, worst = count - 1, np.argmin(scores[:count])
        scores[worst] = scores[count]
        for gene in range(recipes.shape[1]):
            recipes[worst, gene] = recipes[count, gene]
    return recipes[:count], scores[:count]


@lean_kernel
def _gene(factor: Any, donors: tuple[float, float, float, float], pull: float, weight: float) -> float:
    own, lead, plus, minus = donors
    if factor.is_choice or math.isnan(own + lead + plus + minus):
        # Options and absences have no differences: where the pair agrees there is nothing to add to the leader.
        return lead if plus == minus or math.isnan(plus + minus) else plus
    if factor.is_log and min(own, lead, plus, minus) > 0:
        quanta = own * (lead / own) ** pull * (plus / minus) ** weight * factor.scale
    else:
        quanta = (own + pull * (lead - own) + weight * (plus - minus)) * factor.scale
    if factor.mixed:
        quanta = max(quanta, 0.0)
    elif not factor.low <= quanta <= factor.high:
        # Going half way to a bound, and not onto it, keeps the population from piling up there.
        quanta = (own * factor.scale + min(max(quanta, factor.low), factor.high)) / 2
    if factor.step:
        quanta = factor.low + np.rint((quanta - factor.low) / factor.step) * factor.step
    return quanta / factor.scale


@lean_kernel
def _weight(centre: float, draw: float) -> float:
    """From a Cauchy distribution about the centre, cut to positive values and capped at 1."""
    least = math.atan(-centre / 0.1)
    return min(centre + 0.1 * math.tan(least + draw * (np.pi / 2 - least)), 1.0)


@lean_kernel
def _other(draw: float, count: int, first: int, second: int, third: int) -> int:
    """Any row but the three given; `count` stands for none."""
    low = min(first, second, third)
    high = max(first, second, third)
    row = int(draw * (count - 1 - (second < count) - (third < count)))
    for taken in (low, first + second + third - low - high, high):
        row += row >= taken
    return row
