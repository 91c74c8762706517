"""Smooth made-up laboratories, and how well they are mapped."""

import numpy as np

from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import drain
from softcombi_gui.models.surrogate import fit_surrogate
from softcombi_gui.search.moves import sample
from tests.design.designs import design_of, elements, mixture
from tests.strategies.test_guided import propose

SIZE = 12
GENERATIONS = 3
NOISE = 0.02  # of the response's standard deviation


def _ranges(names):
    return f'<condition name="C">{elements(names)}</condition>'


# Each function takes the factors from 0 to 1.
LABS = {
    "Two of five matter": (_ranges("abcde"), lambda a, b, c, d, e: np.sin(5 * a) * np.cos(4 * b) + 0.2 * c),
    "A hill": (_ranges("abc"), lambda a, b, c: np.exp(-4 * ((a - 0.6) ** 2 + (b - 0.4) ** 2 + (c - 0.5) ** 2))),
    "Kinetics": (_ranges("abcd"), lambda a, b, c, d: np.exp(2 * a) * (b + 0.1) / (1 + 2 * b + c) ** 2 + 0.1 * d),
    "Friedman": (
        _ranges("abcde"),
        lambda a, b, c, d, e: 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e,
    ),
    "A blend": (mixture("abcd"), lambda a, b, c, d: 3 * a + b + 8 * a * c - 6 * b * d + 20 * a * b * c),
}


def errors(lab, seed):
    """The model's root mean square error after mapping in generations, and after one generation of as many runs."""
    body, function = lab
    design = design_of(body, '<response name="Y"/>')
    rng = np.random.default_rng(seed)
    everywhere = sample(compile_design(design), 2000, rng)
    truth = function(*everywhere.T / 100)
    found = []
    for sizes in ([SIZE] * GENERATIONS, [SIZE * GENERATIONS]):
        history = History.of(design)
        for generation, size in enumerate(sizes):
            recipes = propose(history, size, GENERATIONS * seed + generation).recipes
            history = history.followed_by(recipes, rng.normal(function(*recipes.T / 100), NOISE * truth.std()))
        predicted = drain(fit_surrogate(history)).predict(everywhere)["Y"].value
        found.append(np.sqrt(np.mean((predicted - truth) ** 2)) / truth.std())
    return found
