"""Compiled optimisers for a perceptron: stochastic gradient descent with momentum, Adam and L-BFGS.

All minimise half the squared error of the mean row, plus half of `decay` times the squared distance from `anchor`. Each
goes on from where it stopped, so training can be cut into short calls. Adam is from Kingma and Ba (2015).
"""

from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Floats, Ints
from softcombi_gui.compiled import vector_kernel
from softcombi_gui.models.mlp.backpropagation import activate, activation_derivative, add_gradient

BATCH = 32  # rows in one of Adam's steps
LBFGS_MEMORY = 8  # steps from which L-BFGS judges the curvature


class TrainingProblem(NamedTuple):
    """A network and the scaled data that it is to learn."""

    weights: Floats  # changed in place
    sizes: Ints
    logistic: bool
    inputs: Floats
    targets: Floats
    anchor: Floats
    decay: Floats  # for each weight


@vector_kernel
def sgd(problem: TrainingProblem, order: Ints, rate: float, momentum: float, velocity: Floats, squares: Floats) -> None:
    """Backpropagation, with an adjustment after each row in `order`. `squares` gets each one's squared error."""
    weights, signed, logistic, inputs, targets, anchor, decay = problem
    sizes = signed.astype(np.uint64)  # unsigned indices need no test for wrapping round, which would stop vectorising
    units = sizes.sum()
    last = len(sizes) - 1
    values = np.empty(units)
    errors = np.empty(units)
    for iteration in range(len(order)):
        row = order[iteration]
        for i in range(sizes[0]):
            values[i] = inputs[row, i]
        at = below = np.uint64(0)
        for layer in range(1, last + 1):
            fan_in = sizes[layer - 1]
            fan_out = sizes[layer]
            here = below + fan_in
            for j in range(fan_out):
                values[here + j] = weights[at + fan_in * fan_out + j]
            for i in range(fan_in):
                value = values[below + i]
                for j in range(fan_out):
                    values[here + j] += value * weights[at + j]
                at += fan_out
            if layer < last:
                for j in range(fan_out):
                    values[here + j] = activate(values[here + j], logistic)
            at = at + fan_out
            below = here

        here = below
        squares[iteration] = 0.0
        for j in range(sizes[last]):
            errors[here + j] = 0.0 if np.isnan(targets[row, j]) else values[here + j] - targets[row, j]
            squares[iteration] += errors[here + j] ** 2
        for layer in range(last, 0, -1):
            fan_in = sizes[layer - 1]
            fan_out = sizes[layer]
            below = here - fan_in
            at = at - fan_in * fan_out - fan_out
            for j in range(fan_out):
                velocity[at + fan_in * fan_out + j] -= rate * errors[here + j]
            for i in range(fan_in):
                scaled_input = rate * values[below + i]
                for j in range(fan_out):
                    velocity[at + i * fan_out + j] -= scaled_input * errors[here + j]
            if layer > 1:
                for i in range(fan_in):
                    delta = 0.0
                    for j in range(fan_out):
                        delta += weights[at + i * fan_out + j] * errors[here + j]
                    errors[below + i] = delta * activation_derivative(values[below + i], logistic)
            here = below
        for k in range(len(weights)):
            step = velocity[k] - rate * decay[k] * (weights[k] - anchor[k])
            weights[k] += step
            velocity[k] = momentum * step if abs(step) > 1e-100 else 0.0  # subnormal numbers are very slow


@vector_kernel
def objective(problem: TrainingProblem, inputs: Floats, targets: Floats, gradient: Floats) -> tuple[float, float]:
    """What is minimised on these rows, and their mean squared error. `gradient` gets the gradient of the first."""
    weights = problem.weights
    anchor = problem.anchor
    decay = problem.decay
    gradient[:] = 0.0
    error = add_gradient(weights, problem.sizes, problem.logistic, inputs, targets, gradient) / len(inputs)
    penalty = 0.0
    for k in range(len(weights)):
        gradient[k] = gradient[k] / len(inputs) + decay[k] * (weights[k] - anchor[k])
        penalty += decay[k] * (weights[k] - anchor[k]) ** 2
    return 0.5 * (error + penalty), error


@vector_kernel
def adam(problem: TrainingProblem, order: Ints, rate: float, steps: int, moments: Floats, squares: Floats) -> None:
    """Adam on batches of the rows in `order`, after `steps` earlier batches. `moments` is (2, weights)."""
    weights = problem.weights
    gradient = np.empty(len(problem.weights))
    inputs = np.empty((BATCH, problem.sizes[0]))
    targets = np.empty((BATCH, problem.sizes[-1]))
    for first in range(0, len(order), BATCH):
        rows = order[first : first + BATCH]
        for row in range(len(rows)):
            for i in range(inputs.shape[1]):
                inputs[row, i] = problem.inputs[rows[row], i]
            for j in range(targets.shape[1]):
                targets[row, j] = problem.targets[rows[row], j]
        squares[first : first + BATCH] = objective(problem, inputs[: len(rows)], targets[: len(rows)], gradient)[1]
        steps += 1
        step_size = rate * np.sqrt(1.0 - 0.999**steps) / (1.0 - 0.9**steps)
        for k in range(len(weights)):
            moments[0, k] = 0.9 * moments[0, k] + 0.1 * gradient[k]
            moments[1, k] = 0.999 * moments[1, k] + 0.001 * gradient[k] ** 2
            weights[k] -= step_size * moments[0, k] / (np.sqrt(moments[1, k]) + 1e-8)
            if abs(weights[k]) < 1e-50:  # the penalty drives idle weights towards subnormal numbers
                weights[k] = moments[0, k] = 0.0


@vector_kernel
def lbfgs(
    problem: TrainingProblem, steps: int, value: float, gradient: Floats, curvature_pairs: Floats, errors: Floats
) -> tuple[int, float]:
    """A step of L-BFGS for each entry of `errors`, after `steps` earlier ones; fewer once nothing improves.

    `value` and `gradient` are those of the objective now. `curvature_pairs` is (2, REMEMBERED, weights): the latest
    moves, and the changes of gradient that they made. Returns the steps taken and the objective after them.
    """
    weights = problem.weights
    start = np.empty(len(weights))
    before = np.empty(len(weights))
    for iteration in range(len(errors)):
        direction = _two_loop_recursion(gradient, curvature_pairs, steps + iteration)
        expected_decrease = _dot(gradient, direction)
        length = 1.0
        if not expected_decrease > 1e-9 * value:
            return iteration, value
        for k in range(len(weights)):
            start[k] = weights[k]
            before[k] = gradient[k]
        while True:
            for k in range(len(weights)):
                weights[k] = start[k] - length * direction[k]
            reached, errors[iteration] = objective(problem, problem.inputs, problem.targets, gradient)
            if reached <= value - 1e-4 * length * expected_decrease:
                break
            length *= 0.3
            if length < 1e-9:
                return iteration, value
        value = reached
        slot = (steps + iteration) % LBFGS_MEMORY
        for k in range(len(weights)):
            curvature_pairs[0, slot, k] = weights[k] - start[k]
            curvature_pairs[1, slot, k] = gradient[k] - before[k]
    return len(errors), value


@vector_kernel
def _two_loop_recursion(gradient: Floats, curvature_pairs: Floats, steps: int) -> Floats:
    """The gradient over the curvature, by the two-loop recursion. Moves that met no upward curvature are skipped."""
    direction = gradient.copy()
    kept = min(steps, LBFGS_MEMORY)
    alphas = np.zeros(kept)
    curvatures = np.zeros(kept)
    scale = 0.0
    for age in range(kept):
        move = curvature_pairs[0, (steps - 1 - age) % LBFGS_MEMORY]
        change = curvature_pairs[1, (steps - 1 - age) % LBFGS_MEMORY]
        curvatures[age] = _dot(move, change)
        if curvatures[age] > 1e-18:
            alphas[age] = _dot(move, direction) / curvatures[age]
            _add(direction, -alphas[age], change)
            scale = scale or curvatures[age] / _dot(change, change)
    _add(direction, (scale or 1.0) - 1.0, direction)
    for age in range(kept - 1, -1, -1):
        move = curvature_pairs[0, (steps - 1 - age) % LBFGS_MEMORY]
        change = curvature_pairs[1, (steps - 1 - age) % LBFGS_MEMORY]
        if curvatures[age] > 1e-18:
            _add(direction, alphas[age] - _dot(change, direction) / curvatures[age], move)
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
