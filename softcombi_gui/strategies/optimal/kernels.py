"""Coordinate exchange with annealing (Meyer and Nachtsheim, 1995), for runs that share no values.

A coordinate is a part of the recipe, whose legal values are listed. The criteria change by Fedorov's (1972) formulas.
"""

import math
from typing import Any

import numpy as np

from softcombi_gui.compiled import vector_kernel


@vector_kernel
def _product(matrix: Any, vector: Any, out: Any) -> float:
    """Write matrix @ vector into `out`, and return the quadratic form."""
    form = 0.0
    for i in range(len(vector)):
        total = 0.0
        for j in range(len(vector)):
            total += matrix[i, j] * vector[j]
        out[i] = total
        form += total * vector[i]
    return form


@vector_kernel
def _update(inverse: Any, weighted: Any, row: Any, sign: float, u: Any, w: Any) -> float:
    """Add or remove a row by the Sherman-Morrison formula. Returns the change in the mean variance of prediction."""
    scale = sign / (1 + sign * _product(inverse, row, u))
    for i in range(len(row)):
        for j in range(len(row)):
            inverse[i, j] -= scale * u[i] * u[j]
    if not len(weighted):
        return 0.0
    form = _product(weighted, row, w)
    for i in range(len(row)):
        for j in range(len(row)):
            weighted[i, j] += scale * (scale * form * u[i] * u[j] - u[i] * w[j] - w[i] * u[j])
    return -scale * form


@vector_kernel
def _forms(matrix: Any, product: Any, form: float, change: Any, where: Any, count: int) -> tuple[float, float]:
    """new' M old and new' M new, from M old and old' M old. The new row differs in `count` columns, `where`."""
    cross = 0.0
    square = 0.0
    for i in range(count):
        cross += change[i] * product[where[i]]
        total = 0.5 * change[i] * matrix[where[i], where[i]]
        for j in range(i):
            total += matrix[where[i], where[j]] * change[j]
        square += 2 * total * change[i]
    return form + cross, form + 2 * cross + square


@vector_kernel
def anneal(runs: Any, options: Any, information: Any, temperatures: Any, most_trials: int, rng: Any) -> None:
    """Sweep all the runs and parts once at each temperature, in place. At 0 only improvements are taken.

    `runs` is (coded, matrix, chosen): the coded runs, their model matrix, and for each run and part a row of the pool.
    `options` is (pool, masks, listed, spans, pairs): the coded pool; for each part its coded columns; rows of the pool;
    for each run and part its stretch of `listed`; and the two coded columns of each column of the model matrix.
    `information` is (V, V W V, trace(V W)) for the inverse information V and the moments W. V W V is empty for D.
    """
    coded, matrix, chosen = runs
    pool, masks, listed, spans, pairs = options
    inverse, weighted, variance = information
    size = len(pairs)
    u = np.empty(size)
    w = np.empty(size)
    change = np.empty(size)
    where = np.empty(size, np.int64)
    new = np.empty(size)
    trial = np.empty(coded.shape[1])
    d_old = a_old = 0.0
    for temperature in temperatures:
        for run in range(len(coded)):
            old = matrix[run]
            is_stale = True
            for part in range(len(masks)):
                if is_stale:
                    d_old = _product(inverse, old, u)
                    a_old = _product(weighted, old, w) if len(weighted) else 0.0
                    is_stale = False
                first = spans[run, part, 0]
                length = spans[run, part, 1] - first
                best = -1
                most = math.exp(1e-9 + temperature * math.log(1 - rng.random()))
                for attempt in range(min(length, most_trials)):
                    option = listed[first + (attempt if length <= most_trials else int(rng.random() * length))]
                    if option == chosen[run, part]:
                        continue
                    for column in range(len(trial)):
                        trial[column] = pool[option, column] if masks[part, column] else coded[run, column]
                    count = 0
                    for column in range(size):
                        change[count] = trial[pairs[column, 0]] * trial[pairs[column, 1]] - old[column]
                        where[count] = column
                        count += change[count] != 0
                    d_cross, d_new = _forms(inverse, u, d_old, change, where, count)
                    ratio = (1 + d_new) * (1 - d_old) + d_cross**2
                    if len(weighted) and ratio > 1e-6:
                        a_cross, a_new = _forms(weighted, w, a_old, change, where, count)
                        fall = ((1 - d_old) * a_new + 2 * d_cross * a_cross - (1 + d_new) * a_old) / ratio
                        ratio = (variance / (variance - fall)) ** size if fall < variance else 0.0
                    if count and ratio > most:
                        most = ratio
                        best = option
                if best < 0:
                    continue
                chosen[run, part] = best
                for column in range(len(trial)):
                    if masks[part, column]:
                        coded[run, column] = pool[best, column]
                for column in range(size):
                    new[column] = coded[run, pairs[column, 0]] * coded[run, pairs[column, 1]]
                variance += _update(inverse, weighted, new, 1.0, u, w)
                variance += _update(inverse, weighted, old, -1.0, u, w)
                for column in range(size):
                    old[column] = new[column]
                is_stale = True
