"""The trainers' inner loops, compiled. Each goes on from where it stopped, so training can be cut into short calls.

All minimise half the squared error of the mean row, plus half of `decay` times the squared distance from `anchor`.
"""

from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.compiled import vector_kernel
from softcombi_gui.models.mlp.backpropagation import add_gradient, slope, squash

BATCH = 32  # rows in one of Adam's steps
REMEMBERED = 8  # steps from which L-BFGS judges the curvature


class Lesson(NamedTuple):
    """A network and the scaled data that it is to learn."""

    weights: Floats  # changed in place
    sizes: Ints
    logistic: bool
    inputs: Floats
    targets: Floats
    anchor: Floats
    decay: Floats  # for each weight


@vector_kernel
def by_sample(lesson: Lesson, order: Ints, rate: float, momentum: float, velocity: Floats, squares: Floats) -> None:
    """Backpropagation, with an adjustment after each row in `order`. `squares` gets each one's squared error."""
    weights, signed, logistic, inputs, targets, anchor, decay = lesson
    sizes = signed.astype(np.uint64)  # unsigned indices need no test for wrapping round, which would stop vectorising
    units = sizes.sum()
    last = len(sizes) - 1
    values = np.empty(units)
    errors = np.empty(units)
    for turn in range(len(order)):
        row = order[turn]
        for i in range(sizes[0]):
            values[i] = inputs[row, i]
        at = below = np.uint64(0)
        for layer in range(1, last + 1):
            feeding = sizes[layer - 1]
            fed = sizes[layer]
            here = below + feeding
            for j in range(fed):
                values[here + j] = weights[at + feeding * fed + j]
            for i in range(feeding):
                value = values[below + i]
                for j in range(fed):
                    values[here + j] += value * weights[at + j]
                at += fed
            if layer < last:
                for j in range(fed):
                    values[here + j] = squash(values[here + j], logistic)
            at = at + fed
            below = here

        here = below
        squares[turn] = 0.0
        for j in range(sizes[last]):
            errors[here + j] = 0.0 if np.isnan(targets[row, j]) else values[here + j] - targets[row, j]
            squares[turn] += errors[here + j] ** 2
        for layer in range(last, 0, -1):
            feeding = sizes[layer - 1]
            fed = sizes[layer]
            below = here - feeding
            at = at - feeding * fed - fed
            for j in range(fed):
                velocity[at + feeding * fed + j] -= rate * errors[here + j]
            for i in range(feeding):
                push = rate * values[below + i]
                for j in range(fed):
                    velocity[at + i * fed + j] -= push * errors[here + j]
            if layer > 1:
                for i in range(feeding):
                    blame = 0.0
                    for j in range(fed):
                        blame += weights[at + i * fed + j] * errors[here + j]
                    errors[below + i] = blame * slope(values[below + i], logistic)
            here = below
        for k in range(len(weights)):
            step = velocity[k] - rate * decay[k] * (weights[k] - anchor[k])
            weights[k] += step
            velocity[k] = momentum * step if abs(step) > 1e-100 else 0.0  # subnormal numbers are very slow


@vector_kernel
def objective(lesson: Lesson, inputs: Floats, targets: Floats, gradient: Floats) -> tuple[float, float]:
    """What is minimised on these rows, and their mean squared error. `gradient` gets the gradient of the first."""
    weights = lesson.weights
    anchor = lesson.anchor
    decay = lesson.decay
    gradient[:] = 0.0
    error = add_gradient(weights, lesson.sizes, lesson.logistic, inputs, targets, gradient) / len(inputs)
    penalty = 0.0
    for k in range(len(weights)):
        gradient[k] = gradient[k] / len(inputs) + decay[k] * (weights[k] - anchor[k])
        penalty += decay[k] * (weights[k] - anchor[k]) ** 2
    return 0.5 * (error + penalty), error


@vector_kernel
def adam(lesson: Lesson, order: Ints, rate: float, steps: int, moments: Floats, squares: Floats) -> None:
    """Adam on batches of the rows in `order`, after `steps` earlier batches. `moments` is (2, weights)."""
    weights = lesson.weights
    gradient = np.empty(len(lesson.weights))
    inputs = np.empty((BATCH, lesson.sizes[0]))
    targets = np.empty((BATCH, lesson.sizes[-1]))
    for first in range(0, len(order), BATCH):
        rows = order[first : first + BATCH]
        for row in range(len(rows)):
            for i in range(inputs.shape[1]):
                inputs[row, i] = lesson.inputs[rows[row], i]
            for j in range(targets.shape[1]):
                targets[row, j] = lesson.targets[rows[row], j]
        squares[first : first + BATCH] = objective(lesson, inputs[: len(rows)], targets[: len(rows)], gradient)[1]
        steps += 1
        stride = rate * np.sqrt(1.0 - 0.999**steps) / (1.0 - 0.9**steps)
        for k in range(len(weights)):
            moments[0, k] = 0.9 * moments[0, k] + 0.1 * gradient[k]
            moments[1, k] = 0.999 * moments[1, k] + 0.001 * gradient[k] ** 2
            weights[k] -= stride * moments[0, k] / (np.sqrt(moments[1, k]) + 1e-8)
            if abs(weights[k]) < 1e-50:  # the penalty drives idle weights towards subnormal numbers
                weights[k] = moments[0, k] = 0.0


@vector_kernel
def lbfgs(
    lesson: Lesson, steps: int, value: float, gradient: Floats, past: Floats, errors: Floats
) -> tuple[int, float]:
    """A step of L-BFGS for each entry of `errors`, after `steps` earlier ones; fewer once nothing improves.

    `value` and `gradient` are those of the objective now. `past` is (2, REMEMBERED, weights): the latest moves, and
    the changes of gradient that they made. Returns the steps taken and the objective after them.
    """
    weights = lesson.weights
    start = np.empty(len(weights))
    before = np.empty(len(weights))
    for turn in range(len(errors)):
        direction = _direction(gradient, past, steps + turn)
        fall = _dot(gradient, direction)
        length = 1.0
        if not fall > 1e-9 * value:
            return turn, value
        for k in range(len(weights)):
            start[k] = weights[k]
            before[k] = gradient[k]
        while True:
            for k in range(len(weights)):
                weights[k] = start[k] - length * direction[k]
            reached, errors[turn] = objective(lesson, lesson.inputs, lesson.targets, gradient)
            if reached <= value - 1e-4 * length * fall:
                break
            length *= 0.3
            if length < 1e-9:
                return turn, value
        value = reached
        slot = (steps + turn) % REMEMBERED
        for k in range(len(weights)):
            past[0, slot, k] = weights[k] - start[k]
            past[1, slot, k] = gradient[k] - before[k]
    return len(errors), value


@vector_kernel
def _direction(gradient: Floats, past: Floats, steps: int) -> Floats:
    """The gradient over the curvature, by the two-loop recursion. Moves that met no upward curvature are skipped."""
    direction = gradient.copy()
    kept = min(steps, REMEMBERED)
    shares = np.zeros(kept)
    bends = np.zeros(kept)
    scale = 0.0
    for age in range(kept):
        move = past[0, (steps - 1 - age) % REMEMBERED]
        change = past[1, (steps - 1 - age) % REMEMBERED]
        bends[age] = _dot(move, change)
        if bends[age] > 1e-18:
            shares[age] = _dot(move, direction) / bends[age]
            _add(direction, -shares[age], change)
            scale = scale or bends[age] / _dot(change, change)
    _add(direction, (scale or 1.0) - 1.0, direction)
    for age in range(kept - 1, -1, -1):
        move = past[0, (steps - 1 - age) % REMEMBERED]
        change = past[1, (steps - 1 - age) % REMEMBERED]
        if bends[age] > 1e-18:
            _add(direction, shares[age] - _dot(change, direction) / bends[age], move)
    return direction


@vector_kernel
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for k in range(len(left)):
        total += left[k] * right[k]
    return total


@vector_kernel
def _add(to: Floats, factor: float, these: Floats) -> None:
    for k in range(len(to)):
        to[k] += factor * these[k]
