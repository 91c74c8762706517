"""The GA beside pymoo's, and the annealer beside SciPy's `dual_annealing`, on the `ridges` example.

    python -m benchmarks.searchers [--seeds 5]

All four maximise one compiled function, with the same number of evaluations on each side. The peers search the unit
cube, whose points are scaled to add up to 100. They need not keep to the design's steps, so their answer is scored
twice: as it is, and as the nearest legal recipe.
"""

import argparse
import math
import time

import numba
import numpy as np
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.optimize import minimize
from scipy.optimize import dual_annealing

from softcombi_gui.design.space import compile_design
from softcombi_gui.jobs import drain
from softcombi_gui.rehearsal.labs import lab_for
from softcombi_gui.search.annealing import AnnealingSettings, anneal
from softcombi_gui.search.genetic import GeneticSettings, evolve
from softcombi_gui.search.moves import repair, sample

POPULATION, GENERATIONS = 500, 200
CHAINS, STEPS = 250, 399
LAB = lab_for("ridges")
SPACE = compile_design(LAB.design)


@numba.njit(inline="always")
def peak(u, v):
    squared = u * u + v * v
    return 100 - math.sqrt(squared) + 50 * math.sin(math.sqrt(squared)) / math.sqrt(squared + 0.001)


@numba.njit(inline="always")
def activity(x):
    scale = 100 / (x[0] + x[1] + x[2] + x[3] + x[4] + 1e-12)
    a, b, c, d, e = x[0] * scale, x[1] * scale, x[2] * scale, x[3] * scale, x[4] * scale
    bowl = 30 - 25 * math.sqrt(1 + ((c - 30) ** 2 + (d - 15) ** 2 + (e - 10) ** 2) / 1e4)
    return (
        0.6 * peak(a - 35, b - 35)
        + 0.75 * peak(a - 10, b - 10)
        + peak(a - 35, b - 10)
        + 0.4 * peak(b - 10, c - 30) * bowl
    )


@numba.njit(nogil=True)
def activities(recipes):
    return np.array([activity(recipes[row]) for row in range(len(recipes))])


@numba.njit
def loss(x):
    return -activity(x)


class Ridges(Problem):
    def _evaluate(self, x, out, *args, **kwargs):
        out["F"] = -activities(x)


def our_ga(seed):
    rng = np.random.default_rng(seed)
    found = drain(
        evolve(SPACE, activities, sample(SPACE, POPULATION, rng), rng, GeneticSettings(generations=GENERATIONS - 1))
    )
    return found.evaluations, found.best


def their_ga(seed):
    result = minimize(Ridges(n_var=5, n_obj=1, xl=0, xu=1), GA(pop_size=POPULATION), ("n_gen", GENERATIONS), seed=seed)
    return result.algorithm.evaluator.n_eval, result.X


def our_annealer(seed):
    rng = np.random.default_rng(seed)
    found = drain(anneal(SPACE, activities, sample(SPACE, CHAINS, rng), rng, AnnealingSettings(iterations=STEPS)))
    return found.evaluations, found.best


def their_annealer(seed):
    result = dual_annealing(loss, [(0, 1)] * 5, maxiter=10**6, maxfun=CHAINS * (STEPS + 1), rng=seed)
    return result.nfev, result.x


def measure(search, seeds):
    rates, answers, rng = [], [], np.random.default_rng(0)
    for seed in range(seeds):
        began = time.perf_counter()
        evaluations, answer = search(seed)
        rates.append(evaluations / (time.perf_counter() - began))
        answers.append(100 * answer / answer.sum())
    legal = repair(SPACE, np.array(answers), sample(SPACE, seeds, rng), rng)
    found = f"mean best {activities(legal).mean():.3f} ({activities(np.array(answers)).mean():.3f} as found)"
    print(f"{search.__name__:15}{np.median(rates):12,.0f} evaluations/s   {found}")
    return np.median(rates)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = parser.parse_args().seeds
    recipes = sample(SPACE, 100, np.random.default_rng(0))
    np.testing.assert_allclose(activities(recipes), LAB.truth(recipes)[:, 0])
    for warm_up in (our_ga, our_annealer, lambda _: loss(recipes[0])):
        warm_up(0)
    for ours, theirs in ((our_ga, their_ga), (our_annealer, their_annealer)):
        print(f"{measure(ours, seeds) / measure(theirs, seeds):.0f} times as fast\n")


if __name__ == "__main__":
    main()
