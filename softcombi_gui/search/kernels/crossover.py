"""Real-coded crossover, and the breeding of a whole population.

- Confidence-interval crossover, after CIXL2 (Ortiz-Boyer, Hervás-Martínez and García-Pedrajas, 2005). The best
  individuals give three virtual parents, the anchors: the lower limit, mean and upper limit of each gene.
- Blend crossover, BLX-α (Eshelman and Schaffer, 1993), with a random one of the best individuals.
"""

import math
from typing import Any

import numpy as np

from softcombi_gui.compiled import kernel, lean_kernel
from softcombi_gui.search.kernels.legal import REPAIR_ROUNDS, legalise
from softcombi_gui.search.kernels.mutation import mutate_row
from softcombi_gui.search.kernels.rng import randint, seed_stream, uniform
from softcombi_gui.search.kernels.workspace import copy_row, load, new_workspace, store


@lean_kernel
def _is_present(member: Any, value: float) -> bool:
    return not math.isnan(value) and not (member.mixed and value == 0)


@kernel
def confidence_anchors(factors: Any, elite: Any, t_quantiles: Any) -> Any:
    """(3, factors): each gene's lower confidence limit, mean and upper limit, over the `elite` recipes that have it.

    `t_quantiles[k]` is Student's t for k values. A choice has no mean, and gets its commonest option.
    """
    anchors = np.empty((3, len(factors)))
    for column in range(len(factors)):
        count = 0
        mean = 0.0
        squares = 0.0  # of deviations from the mean, by Welford's algorithm
        votes = np.zeros(factors[column].high + 1 if factors[column].is_choice else 0)
        for value in elite[:, column]:
            if _is_present(factors[column], value):
                count += 1
                delta = value - mean
                mean += delta / count
                squares += delta * (value - mean)
                if value < len(votes) and len(votes):
                    votes[int(value)] += 1
        half_width = t_quantiles[count] * math.sqrt(squares / (count - 1) / count) if count > 1 else 0.0
        if count == 0:
            mean = 0.0 if factors[column].mixed else math.nan
        elif len(votes):
            mean = float(np.argmax(votes))
            half_width = 0.0
        anchors[0, column] = mean - half_width
        anchors[1, column] = mean
        anchors[2, column] = mean + half_width
    return anchors


@lean_kernel
def confidence_gene(value: float, fitness: float, anchors: Any, anchor_fitness: Any, r: float) -> float:
    """One gene of a child: from the fitter of the parent and its anchor, a step away from the other.

    `anchors` and `anchor_fitness` are (3,). The anchor is the limit that `value` lies beyond, or else the mean. `r`,
    uniform in [0, 1), is the length of the step as a share of the distance between the two.
    """
    side = 0 if value < anchors[0] else 2 if value > anchors[2] else 1
    if fitness > anchor_fitness[side]:
        return value + r * (value - anchors[side])
    return anchors[side] + r * (anchors[side] - value)


@lean_kernel
def _cross(
    factors: Any, rng: Any, parent: Any, fitness: float, guides: Any, anchor_fitness: Any, blend: float, target: Any
) -> None:
    """Write a child of `parent`, not yet repaired, into `target`. For `guides`, see `breed_rows`."""
    mate = guides[1 if len(anchor_fitness) else randint(rng, len(guides))]
    for column in range(len(factors)):
        factor = factors[column]
        value = parent[column]
        r = uniform(rng)
        if _is_present(factor, value) and _is_present(factor, mate[column]):
            if factor.is_choice:
                # Uniform crossover, except that a parent fitter than the mean anchor keeps its option.
                if r < 0.5 and not (len(anchor_fitness) and fitness > anchor_fitness[1]):
                    value = mate[column]
            elif len(anchor_fitness):
                value = confidence_gene(value, fitness, guides[:, column], anchor_fitness, r)
            else:
                value += (r * (1 + 2 * blend) - blend) * (mate[column] - value)
            if factor.selectable:  # the child keeps its parent's selection
                value = max(value, factor.low / factor.scale)
        target[column] = value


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
    anchor_fitness: Any,
    rates: tuple[float, float, float],
    mutation_settings: Any,
    children: Any,
) -> None:
    """Write a legal child of each parent in rows `start:stop` into `children`: a mutant, a cross, or else a copy.

    For confidence-interval crossover, `guides` are the three anchors and `anchor_fitness` is (3,). For BLX-α, `guides`
    are the mates and `anchor_fitness` is empty. `rates` is (mutation probability, crossover probability, α of BLX-α).
    """
    work, rng = new_workspace(layout)
    mutation_probability, crossover_probability, blend = rates
    for row in range(start, stop):
        parent = parents[row]
        child = children[row]
        seed_stream(rng, seed, row)
        if uniform(rng) < mutation_probability:
            mutate_row(layout, work, rng, parent, child, mutation_settings)
            continue
        if uniform(rng) < crossover_probability:
            _cross(factors, rng, parent, fitness[row], guides, anchor_fitness, blend, child)
            load(layout.members, work, child, parent)
            if legalise(layout, work, rng, REPAIR_ROUNDS):
                store(layout.members, work, child)
                continue
        copy_row(parent, child)
