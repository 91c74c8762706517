"""Differential evolution beside SciPy's, at equal evaluations on six standard test functions.

    python -m benchmarks.differential [--dimensions 10] [--evaluations 30000] [--seeds 5]

Each seed moves the optimum. SciPy runs with its defaults (best/1/bin, a point at a time), and vectorised with both
best/1/bin and rand/1/bin; never with its final gradient polish. Ours runs through the public `optimise`.
"""

import argparse
import time

import numpy as np
from scipy.optimize import differential_evolution
from scipy.stats import gmean

from softcombi_gui import optimise
from softcombi_gui.studies.designs import design, element, group

SOLVED = 1e-8  # smaller errors count as this
TURN = 2 * np.pi
# Half the range, and the function, whose least value is 0 at the origin.
FUNCTIONS = {
    "Sphere": (5, lambda x: (x * x).sum(-1)),
    "Schwefel 1.2": (100, lambda x: (x.cumsum(-1) ** 2).sum(-1)),
    "Rosenbrock": (5, lambda x: (100 * (x[..., 1:] + 1 - (x[..., :-1] + 1) ** 2) ** 2 + x[..., :-1] ** 2).sum(-1)),
    "Rastrigin": (5, lambda x: (x * x + 10 - 10 * np.cos(TURN * x)).sum(-1)),
    "Ackley": (
        32,
        lambda x: 20 + np.e - 20 * np.exp(-0.2 * (x * x).mean(-1) ** 0.5) - np.exp(np.cos(TURN * x).mean(-1)),
    ),
    "Griewank": (600, lambda x: 1 + (x * x).sum(-1) / 4000 - np.cos(x / np.arange(1, x.shape[-1] + 1) ** 0.5).prod(-1)),
}


def ours(**settings):
    def search(function, half, dimensions, evaluations, seed):
        box = group("condition", "Box", (element(f"x{n}", -half, half, 1e-11) for n in range(dimensions)))
        found = optimise(
            design("minimize", "f", box), function, arrays=True, evaluations=evaluations, seed=seed, **settings
        )
        return found.value, found.evaluations

    return search


def scipys(**settings):
    def search(function, half, dimensions, evaluations, seed):
        size = 15 * dimensions
        limits = {"maxiter": evaluations // size - 1, "tol": 0, "polish": False}
        found = differential_evolution(
            lambda x: function(x.T), [(-half, half)] * dimensions, rng=seed, **limits, **settings
        )
        return found.fun, size * (found.nit + 1)

    return search


SEARCHES = {
    "Ours": ours(),
    "Ours, rand/1": ours(scheme="rand"),
    "SciPy": scipys(),
    "SciPy vectorised": scipys(vectorized=True, updating="deferred"),
    "SciPy vectorised, rand/1": scipys(strategy="rand1bin", vectorized=True, updating="deferred"),
}


def measure(search, name, options):
    """The median error, and evaluations a second."""
    (half, function), errors, rates = FUNCTIONS[name], [], []
    search(function, half, options.dimensions, 60 * options.dimensions, 0)
    for seed in range(options.seeds):
        shift = np.random.default_rng(seed).uniform(-0.4, 0.4, options.dimensions) * half
        began = time.perf_counter()
        error, evaluations = search(
            lambda x, at=shift: function(x - at), half, options.dimensions, options.evaluations, seed
        )
        rates.append(evaluations / (time.perf_counter() - began))
        errors.append(max(error, SOLVED))
    return np.median(errors), np.median(rates)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, default in {"dimensions": 10, "evaluations": 30_000, "seeds": 5}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    print("| Search |", " | ".join(FUNCTIONS), "| Evaluations a second |")
    for title, search in SEARCHES.items():
        errors, rates = zip(*(measure(search, name, options) for name in FUNCTIONS), strict=True)
        cells = ("solved" if error <= SOLVED else f"{error:.2g}" for error in errors)
        print(f"| {title} |", " | ".join(cells), f"| {gmean(rates):,.0f} |", flush=True)


if __name__ == "__main__":
    main()
