"""Each of the default model's assumptions has an effect, which is lost when it is switched off."""

from dataclasses import replace

import numpy as np
import pytest

from softcombi_gui.experiments.history import History, Prediction
from softcombi_gui.jobs import drain
from softcombi_gui.models.calibration import interval_widening
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.models.surrogate import fit_surrogate, with_pessimistic_prior
from softcombi_gui.tuning import TUNING
from tests.design.designs import choice, design_of, elements, mixture
from tests.strategies.test_guided import hill, measured, propose


def without(*groups):
    return replace(TUNING, broad_kernel=tuple(prior for prior in TUNING.broad_kernel if prior.group not in groups))


def test_a_mixture_unlike_any_tried_is_expected_to_be_poor():
    done = np.zeros((8, 6))
    done[:, 0] = np.arange(8) * 10 + 15
    done[:, 1] = 100 - done[:, 0]
    history = History.of(design_of(mixture("ABCDEF")), done, np.array([48, 55, 47, 54, 46, 53, 49, 52.0]))
    far = np.array([[0, 0, 0, 0, 50, 50.0]])
    surrogate = drain(fit_surrogate(history))
    assert drain(with_pessimistic_prior(surrogate, ModelSpec())).fitness(far) < surrogate.fitness(far) - 1.5


def test_an_untried_element_is_expected_to_act_like_its_neighbour_in_the_periodic_table():
    names = ["La", "Pt", "Al", "Ce", "Ir"]
    amounts = np.array([[a, b, 100 - a - b, 0, 0] for a in (0, 10, 20, 30) for b in (0, 10, 20, 30)], float)
    history = History.of(design_of(mixture(names)), amounts, 50 + amounts[:, 1] - amounts[:, 0])
    cerium, iridium = np.array([[0, 0, 70, 30, 0], [0, 0, 70, 0, 30.0]])

    def lead(tuning):
        return np.diff(drain(fit_surrogate(history, tuning=tuning)).fitness(np.array([cerium, iridium]))).item()

    assert abs(lead(without("periodic", "property"))) < 0.5
    assert lead(without("periodic")) > 2
    assert lead(without("property")) > 2
    assert lead(TUNING) > 3


def test_an_untried_option_is_expected_to_act_like_those_of_a_similar_name():
    bases = ["KOAc", "NaOAc", "KOPiv", "NaOPiv", "CsOAc", "CsOPiv"]
    design = design_of(f'<condition name="C">{choice("Base", bases)}{elements("T")}</condition>')
    done = np.array([[base, heat] for base in range(4) for heat in (20, 50, 80)], float)
    history = History.of(design, done, 20 + 40 * (done[:, 0] >= 2) + done[:, 1] / 10)

    def lead(tuning):
        return np.diff(drain(fit_surrogate(history, tuning=tuning)).fitness(np.array([[4, 50], [5, 50.0]]))).item()

    assert abs(lead(without("name"))) < 0.5
    assert lead(TUNING) > 3


@pytest.mark.parametrize(("miss", "widens"), [(3.0, True), (0.1, False)])
def test_intervals_follow_how_far_off_the_earlier_ones_were(miss, widens):
    first = measured(design_of(mixture("ABC")), hill, 20)
    recipes = propose(first, 20).recipes
    said = hill(recipes) - miss * np.resize([1, -1], 20)
    history = first.followed_by(recipes, hill(recipes), {"Yield": Prediction(said, said - 1, said + 1)})
    unchecked = first.followed_by(recipes, hill(recipes))
    ratio = interval_widening(history, "Yield") / interval_widening(unchecked, "Yield")
    assert ratio > 2 if widens else ratio < 0.6
    widths = []
    for each in (history, unchecked):
        _, low, high = drain(fit_surrogate(each)).predict(recipes[:1])["Yield"]
        widths.append((high - low).item())
    assert widths[0] / widths[1] == pytest.approx(ratio, rel=0.05)
