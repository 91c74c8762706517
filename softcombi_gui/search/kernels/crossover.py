"""Crossover by confidence intervals, or by blending (BLX-α), and the breeding of a whole population."""

import math
from typing import Any

import numpy as np

from softcombi_gui.compiled import kernel, lean_kernel
from softcombi_gui.search.kernels.legal import ROUNDS, legalise
from softcombi_gui.search.kernels.mutation import mutate_row
from softcombi_gui.search.kernels.rng import below, start_stream, uniform
from softcombi_gui.search.kernels.workspace import copy_row, load, new_bench, store


@lean_kernel
def _present(member: Any, value: float) -> bool:
    return not math.isnan(value) and not (member.mixed and value == 0)


@kernel
def confidence_anchors(factors: Any, best: Any, student: Any) -> Any:
    """(3, factors): each gene's lower limit, mean and upper limit over those of the best that have it.

    `student[k]` is the t quantile for k of them. A choice has no mean, and gets its commonest option.
    """
    anchors = np.empty((3, len(factors)))
    for column in range(len(factors)):
        count = 0
        mean = 0.0
        squares = 0.0
        votes = np.zeros(factors[column].high + 1 if factors[column].is_choice else 0)
        for value in best[:, column]:
            if _present(factors[column], value):
                count += 1
                change = value - mean
                mean += change / count
                squares += change * (value - mean)
                if value < len(votes) and len(votes):
                    votes[int(value)] += 1
        half = student[count] * math.sqrt(squares / (count - 1) / count) if count > 1 else 0.0
        if count == 0:
            mean = 0.0 if factors[column].mixed else math.nan
        elif len(votes):
            mean = float(np.argmax(votes))
            half = 0.0
        anchors[0, column] = mean - half
        anchors[1, column] = mean
        anchors[2, column] = mean + half
    return anchors


@lean_kernel
def confidence_gene(value: float, fitness: float, anchors: Any, anchor_fitness: Any, r: float) -> float:
    """A step away from the worse of the individual and its anchor, starting from the better."""
    side = 0 if value < anchors[0] else 2 if value > anchors[2] else 1
    if fitness > anchor_fitness[side]:
        return value + r * (value - anchors[side])
    return anchors[side] + r * (anchors[side] - value)


@lean_kernel
def _cross(
    factors: Any, dice: Any, parent: Any, fitness: float, guides: Any, scores: Any, blend: float, wish: Any
) -> None:
    """With `scores`, the guides are the three anchors. Without, they are mates to blend with."""
    mate = guides[1 if len(scores) else below(dice, len(guides))]
    for column in range(len(factors)):
        factor = factors[column]
        value = parent[column]
        r = uniform(dice)
        if _present(factor, value) and _present(factor, mate[column]):
            if factor.is_choice:
                value = mate[column] if r < 0.5 and not (len(scores) and fitness > scores[1]) else value
            elif len(scores):
                value = confidence_gene(value, fitness, guides[:, column], scores, r)
            else:
                value += (r * (1 + 2 * blend) - blend) * (mate[column] - value)
            if factor.selectable:  # the child keeps its parent's selection
                value = max(value, factor.low / factor.scale)
        wish[column] = value


@kernel
def breed_rows(
    layout: Any,
    seed: int,
    start: int,
    stop: int,
    factors: Any,
    parents: Any,
    fitness: Any,
    guides: Any,
    scores: Any,
    chances: tuple[float, float, float],
    how: Any,
    children: Any,
) -> None:
    """A child for each parent. `chances` are those of mutation and crossover, and the blend's α."""
    w, dice = new_bench(layout)
    mutation, crossover, blend = chances
    for row in range(start, stop):
        parent = parents[row]
        child = children[row]
        start_stream(dice, seed, row)
        if uniform(dice) < mutation:
            mutate_row(layout, w, dice, parent, child, how)
            continue
        if uniform(dice) < crossover:
            _cross(factors, dice, parent, fitness[row], guides, scores, blend, child)
            load(layout.members, w, child, parent)
            if legalise(layout, w, dice, ROUNDS):
                store(layout.members, w, child)
                continue
        copy_row(parent, child)
