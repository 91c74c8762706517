"""A few steps of L-BFGS on arguments of the order of 1. Unlike SciPy's, it is a job, and so can be cancelled."""

from collections.abc import Callable

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.jobs import Job, Progress

STEPS = 25
ENOUGH = 0.03  # a gain in log probability that is not worth another step


def descend(function: Callable[[Floats], tuple[float, Floats]], size: int) -> Job[Floats]:
    """From 0, towards the least of a function that gives its value and gradient. No argument moves over 1 a step."""
    point = np.zeros(size)
    value, gradient = function(point)
    memory: list[tuple[Floats, Floats]] = []
    for step in range(STEPS):
        direction = _direction(gradient, memory)
        move = direction / max(np.abs(direction).max(), 1)
        for _ in range(8):
            new_value, new_gradient = function(point + move)
            if new_value <= value + 1e-4 * (gradient @ move):
                break
            move /= 3
        else:
            break
        if (new_gradient - gradient) @ move > 0:
            memory.append((move, new_gradient - gradient))
        gained = value - new_value
        point = point + move
        value = new_value
        gradient = new_gradient
        yield Progress("Training the model", step + 1, STEPS)
        if gained < ENOUGH and step > 2:
            break
    return point


def _direction(gradient: Floats, memory: list[tuple[Floats, Floats]]) -> Floats:
    direction = -gradient
    shares = []
    for moved, turned in reversed(memory):
        shares.append(moved @ direction / (moved @ turned))
        direction = direction - shares[-1] * turned
    for moved, turned in memory[-1:]:
        direction = direction * (moved @ turned) / (turned @ turned)
    for (moved, turned), share in zip(memory, reversed(shares), strict=True):
        direction = direction + moved * (share - turned @ direction / (moved @ turned))
    return direction
