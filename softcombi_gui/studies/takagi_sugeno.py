"""A non-uniform cellular automaton whose cells are first-order Takagi-Sugeno fuzzy systems.

A cell's six inputs are its four von Neumann neighbours, its present state and its past state. A rule has a
Gaussian membership for each input (centre, sharpness = 1/width) and a linear consequent. Its firing strength is the
product of its memberships, and the next state is the mean of the consequents, weighted by those strengths (Takagi and
Sugeno, 1985). The upper and the lower half of the grid are two types of cell, each with its own rules.

The kernels hold a grid as one flat float32 array, of cells × runs, so that their loops use vector instructions.
"""

from typing import Any

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.compiled import vector_kernel
from softcombi_gui.cores import in_parallel, row_blocks
from softcombi_gui.studies.chemical_systems import SIDE

INPUTS = 6
RULE_LENGTH = 3 * INPUTS + 1  # centres, sharpnesses, then the consequent's slopes and its constant
CELLS = SIDE * SIDE
STATE_BOUND = 8.0  # states are standardised, and held within this


def simulate(rules: Floats, initial: Floats, steps: int) -> Floats:
    """Let automata run freely.

    `rules` is (automata, 2 types, rules, RULE_LENGTH), and `initial` is (2, CELLS, runs): the past and present states.
    Returns (automata, steps, CELLS, runs).
    """
    states = np.empty((len(rules), steps + 2, initial[0].size), np.float32)
    states[:, :2] = initial.reshape(2, -1)
    rules32 = np.ascontiguousarray(rules, np.float32)
    in_parallel(lambda rows: _simulate(rules32[rows], states[rows]), row_blocks(len(rules), 8))
    return states[:, 2:].reshape(len(rules), steps, *initial.shape[1:])


@vector_kernel
def _simulate(rules: Any, states: Any) -> None:
    """Fill `states`, which is (automata, steps, cells × runs), from its first two steps."""
    size = states.shape[2]
    half = size // 2
    runs = size // CELLS
    inputs = np.empty((INPUTS, size), np.float32)
    total_strengths = np.empty(half, np.float32)
    weighted_outputs = np.empty(half, np.float32)
    for automaton in range(len(rules)):
        for step in range(2, states.shape[1]):
            _gather_inputs(states[automaton, step - 1], states[automaton, step - 2], runs, inputs)
            for cell_type in range(2):
                total_strengths[:] = 1e-30
                weighted_outputs[:] = 0
                for rule in rules[automaton, cell_type]:
                    _fire_rule(rule, inputs, cell_type * half, total_strengths, weighted_outputs)
                next_states = states[automaton, step, cell_type * half : (cell_type + 1) * half]
                for cell in range(half):
                    next_states[cell] = min(
                        max(weighted_outputs[cell] / total_strengths[cell], -STATE_BOUND), STATE_BOUND
                    )


@vector_kernel
def _gather_inputs(present: Any, past: Any, runs: int, inputs: Any) -> None:
    """Fill `inputs` with each cell's neighbours below, above, right and left on the torus, then its own states."""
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
    """target = np.roll(source, -shift), without making an array."""
    head = source[shift:]
    tail = target[len(source) - shift :]
    for i in range(len(head)):
        target[i] = head[i]
    for i in range(shift):
        tail[i] = source[i]


@vector_kernel
def _fire_rule(rule: Any, inputs: Any, first_cell: int, total_strengths: Any, weighted_outputs: Any) -> None:
    """Add one rule's firing strength, and its output weighted by that, to the totals of the cells of one type."""
    one = np.float32(1)
    offset = np.uint64(first_cell)  # unsigned, so that numba does not check for a negative index
    for cell in range(len(total_strengths)):
        squared_distance = np.float32(0)
        output = rule[RULE_LENGTH - 1]
        for i in range(INPUTS):
            value = inputs[i, offset + np.uint64(cell)]
            squared_distance += ((value - rule[i]) * rule[INPUTS + i]) ** 2
            output += value * rule[2 * INPUTS + i]
        # exp(-squared_distance / 2) by a Taylor series and five squarings: numba's own exp is not vectorised.
        x = min(squared_distance, np.float32(80)) * np.float32(-1 / 64)
        strength = one + x * (one + x * (np.float32(1 / 2) + x * (np.float32(1 / 6) + x * np.float32(1 / 24))))
        for _ in range(5):
            strength *= strength
        total_strengths[cell] += strength
        weighted_outputs[cell] += strength * output
