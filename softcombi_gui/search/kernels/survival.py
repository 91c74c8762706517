"""Replacement by the Metropolis criterion, and the statistics of a population."""

import math
from typing import Any

from softcombi_gui.compiled import kernel, lean_kernel
from softcombi_gui.search.kernels.rng import seed_stream, uniform
from softcombi_gui.search.kernels.workspace import copy_row


@lean_kernel
def metropolis(
    rng: Any, seed: int, temperature: float, recipes: Any, scores: Any, candidates: Any, candidate_scores: Any
) -> int:
    """Let each candidate replace its row of `recipes` and `scores`, in place. Returns how many did.

    A candidate that is no worse always does, and a worse one with probability exp(-loss / temperature). At temperature
    0 this is greedy one-to-one replacement, and `rng` is not drawn from.
    """
    accepted = 0
    seed_stream(rng, seed, 0)
    for row in range(len(recipes)):
        loss = scores[row] - candidate_scores[row]
        if candidate_scores[row] >= scores[row] or (temperature > 0 and uniform(rng) < math.exp(-loss / temperature)):
            copy_row(candidates[row], recipes[row])
            scores[row] = candidate_scores[row]
            accepted += 1
    return accepted


@kernel
def describe(factors: Any, recipes: Any, scores: Any) -> tuple[float, float, float, float]:
    """The maximum, mean and standard deviation of the finite scores, and the diversity.

    Diversity is the mean Gower distance of up to 32 pairs of recipes: 0 for clones, and 1 at most.
    """
    count = 0
    best = -math.inf
    total = 0.0
    squares = 0.0
    for score in scores:
        if math.isfinite(score):
            count += 1
            best = max(best, score)
            total += score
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
