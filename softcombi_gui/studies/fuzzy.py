"""A non-uniform cellular automaton whose cells are first-order Takagi-Sugeno systems.

A cell's six inputs are its four von Neumann neighbours, its present state and its past state. A rule has a
Gaussian membership for each input (centre, sharpness = 1/width) and a linear consequent.
"""

from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.compiled import vector_kernel
from softcombi_gui.cores import in_parallel, row_blocks
from softcombi_gui.studies.patterns import SIDE

INPUTS = 6
RULE = 3 * INPUTS + 1  # centres, sharpnesses, then the consequent's slopes and its constant
CELLS = SIDE * SIDE
BOUND = 8.0  # states are standardised, and held within this


def run(rules: Floats, starts: Floats, steps: int) -> Floats:
    """Let automata run freely.

    `rules` is (automata, 2 types, rules, RULE), and `starts` is (2, CELLS, runs): the past and present states.
    Returns (automata, steps, CELLS, runs).
    """
    states = np.empty((len(rules), steps + 2, starts[0].size), np.float32)
    states[:, :2] = starts.reshape(2, -1)
    single = np.ascontiguousarray(rules, np.float32)
    in_parallel(lambda rows: _run(single[rows], states[rows]), row_blocks(len(rules), 8))
    return states[:, 2:].reshape(len(rules), steps, *starts.shape[1:])


@vector_kernel
def _run(rules: Any, states: Any) -> None:
    size = states.shape[2]
    half = size // 2
    runs = size // CELLS
    inputs = np.empty((INPUTS, size), np.float32)
    weights = np.empty(half, np.float32)
    sums = np.empty(half, np.float32)
    for automaton in range(len(rules)):
        for step in range(2, states.shape[1]):
            _gather(states[automaton, step - 1], states[automaton, step - 2], runs, inputs)
            for kind in range(2):
                weights[:] = 1e-30
                sums[:] = 0
                for rule in rules[automaton, kind]:
                    _fire(rule, inputs, kind * half, weights, sums)
                following = states[automaton, step, kind * half : (kind + 1) * half]
                for cell in range(half):
                    following[cell] = min(max(sums[cell] / weights[cell], -BOUND), BOUND)


@vector_kernel
def _gather(present: Any, past: Any, runs: int, inputs: Any) -> None:
    row = SIDE * runs
    _roll(present, row, inputs[0])
    _roll(present, len(present) - row, inputs[1])
    for start in range(0, len(present), row):
        _roll(present[start : start + row], runs, inputs[2][start : start + row])
        _roll(present[start : start + row], row - runs, inputs[3][start : start + row])
    _roll(present, 0, inputs[4])
    _roll(past, 0, inputs[5])


@vector_kernel
def _roll(source: Any, shift: int, target: Any) -> None:
    head = source[shift:]
    tail = target[len(source) - shift :]
    for i in range(len(head)):
        target[i] = head[i]
    for i in range(shift):
        tail[i] = source[i]


@vector_kernel
def _fire(rule: Any, inputs: Any, first: int, weights: Any, sums: Any) -> None:
    one = np.float32(1)
    offset = np.uint64(first)
    for cell in range(len(weights)):
        distance = np.float32(0)
        output = rule[RULE - 1]
        for i in range(INPUTS):
            value = inputs[i, offset + np.uint64(cell)]
            distance += ((value - rule[i]) * rule[INPUTS + i]) ** 2
            output += value * rule[2 * INPUTS + i]
        # exp(-distance / 2) by a short series and five squarings: numba's own exp cannot use vector instructions.
        x = min(distance, np.float32(80)) * np.float32(-1 / 64)
        weight = one + x * (one + x * (np.float32(1 / 2) + x * (np.float32(1 / 6) + x * np.float32(1 / 24))))
        for _ in range(5):
            weight *= weight
        weights[cell] += weight
        sums[cell] += weight * output
