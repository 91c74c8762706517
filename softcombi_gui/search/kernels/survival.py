"""Who stays in a population, and the figures that describe it."""

import math
from typing import Any

from softcombi_gui.compiled import kernel, lean_kernel
from softcombi_gui.search.kernels.rng import start_stream, uniform
from softcombi_gui.search.kernels.workspace import copy_row


@lean_kernel
def metropolis(
    dice: Any, seed: int, temperature: float, recipes: Any, scores: Any, rivals: Any, rival_scores: Any
) -> int:
    """Let each rival replace its row if it is no worse, or else with chance exp(-loss / temperature).

    Returns how many did. At temperature 0 only the first holds.
    """
    accepted = 0
    start_stream(dice, seed, 0)
    for row in range(len(recipes)):
        loss = scores[row] - rival_scores[row]
        if rival_scores[row] >= scores[row] or (temperature > 0 and uniform(dice) < math.exp(-loss / temperature)):
            copy_row(rivals[row], recipes[row])
            scores[row] = rival_scores[row]
            accepted += 1
    return accepted


@kernel
def describe(factors: Any, recipes: Any, scores: Any) -> tuple[float, float, float, float]:
    """The best, mean and deviation of the finite scores, and the diversity: 0 for clones, 1 at the very most."""
    count = 0
    best = -math.inf
    total = 0.0
    squares = 0.0
    for score in scores:
        if math.isfinite(score):
            count = count + 1
            best = max(best, score)
            total = total + score
    for score in scores:
        if math.isfinite(score):
            squares += (score - total / count) ** 2
    distance = 0.0
    pairs = min(len(recipes) // 2, 32)
    for row in range(pairs):
        for column in range(len(factors)):
            factor = factors[column]
            one = recipes[row, column]
            other = recipes[-1 - row, column]
            if math.isnan(one) or math.isnan(other):
                distance += math.isnan(one) != math.isnan(other)
            elif one != other:
                span = (factor.high - (0 if factor.mixed else factor.low)) / factor.scale
                distance += 1.0 if factor.is_choice else min(abs(one - other) / span, 1.0)
    return best, total / count, math.sqrt(squares / count), distance / max(pairs * len(factors), 1)
