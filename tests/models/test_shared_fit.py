"""One fit serves every use of a history, and no other."""

import numpy as np

from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import drain
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import fit_surrogate
from tests.design.designs import design_of, elements

DESIGN = design_of(f'<condition name="C">{elements("x")}</condition>')
RECIPES = np.arange(0.0, 101, 10)[:, None]


def test_a_fit_is_shared_only_for_the_same_results_and_model():
    rising = History.of(DESIGN, RECIPES, RECIPES)
    first = drain(fit_surrogate(rising))
    assert drain(fit_surrogate(rising, ModelSpec())) is first
    assert drain(fit_surrogate(rising, ModelSpec(kind="linear"))) is not first
    falling = drain(fit_surrogate(History.of(DESIGN, RECIPES, 100 - RECIPES)))
    assert np.diff(falling.fitness(RECIPES[[0, -1]])) < 0 < np.diff(first.fitness(RECIPES[[0, -1]]))


def test_a_cancelled_fit_is_started_again():
    history = History.of(DESIGN, RECIPES, np.sin(RECIPES / 30))
    cancelled = fit_surrogate(history)
    next(cancelled)
    cancelled.close()
    assert drain(fit_surrogate(history)).fitness(RECIPES).argmax() == 5
