"""L-BFGS with a backtracking line search (Nocedal and Wright, Numerical Optimization, algorithms 7.4 and 3.1).

Unlike SciPy's it is a job, and so can be cancelled between steps.
"""

from collections.abc import Callable

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.jobs import Job, Progress

BACKTRACKS = 8
ARMIJO = 1e-4  # the share of the expected decrease that a step must achieve


def minimise(
    function: Callable[[Floats], tuple[float, Floats]], start: Floats, steps: int, tolerance: float
) -> Job[Floats]:
    """The minimiser of a function that gives its value and gradient. No argument moves by over 1 in a step."""
    point = start
    value, gradient = function(point)
    curvature_pairs: list[tuple[Floats, Floats]] = []
    for step in range(steps):
        direction = _two_loop_recursion(gradient, curvature_pairs)
        move = direction / max(np.abs(direction).max(), 1)
        for _ in range(BACKTRACKS):
            new_value, new_gradient = function(point + move)
            if new_value <= value + ARMIJO * (gradient @ move):
                break
            move /= 3
        else:
            break
        if (new_gradient - gradient) @ move > 0:
            curvature_pairs.append((move, new_gradient - gradient))
        decrease = value - new_value
        point = point + move
        value = new_value
        gradient = new_gradient
        yield Progress("Training the model", step + 1, steps)
        if decrease < tolerance and step > 2:
            break
    return point


def _two_loop_recursion(gradient: Floats, curvature_pairs: list[tuple[Floats, Floats]]) -> Floats:
    """The quasi-Newton direction. Each pair is a move s and the change of gradient y that it made."""
    direction = -gradient
    alphas = []
    for s, y in reversed(curvature_pairs):
        alphas.append(s @ direction / (s @ y))
        direction = direction - alphas[-1] * y
    if curvature_pairs:
        s, y = curvature_pairs[-1]
        direction = direction * (s @ y) / (y @ y)
    for (s, y), alpha in zip(curvature_pairs, reversed(alphas), strict=True):
        direction = direction + s * (alpha - y @ direction / (s @ y))
    return direction
