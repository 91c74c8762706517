import numpy as np
import pytest
from scipy.spatial.distance import pdist

from softcombi_gui.design.space import compile_design
from softcombi_gui.experiments.history import History
from softcombi_gui.search.moves import sample
from softcombi_gui.ui.optimise.projection import Projection
from tests.design.designs import choice, design_of, elements, mixture


def condition(members):
    return f'<condition name="Settings">{members}</condition>'


def test_two_factors_are_the_axes_themselves():
    projection = Projection(History.of(design_of(condition(elements("TP")))))
    assert projection.backdrop.labels == ("more T →", "more P →")
    assert np.diff(projection(np.array([[0, 0], [100, 50.0]])), axis=0) == pytest.approx(np.array([[1, 0.5]]))


def test_a_ternary_mixture_is_an_equilateral_triangle():
    corners = Projection(History.of(design_of(mixture("ABC"))))(100 * np.eye(3))
    assert pdist(corners) == pytest.approx([np.sqrt(2)] * 3)


@pytest.mark.parametrize(
    "body",
    [
        condition(elements("T")),
        condition(choice("Gas", "xyz")),
        condition(elements("ABC", 5, 5)),
        mixture("ABCDE", more='select="2"') + condition(elements("TP", more='optional="true"') + choice("Gas", "xy")),
    ],
)
def test_any_design_has_a_map(body):
    design = design_of(body)
    recipes = sample(compile_design(design), 6, np.random.default_rng(1))
    backdrop = Projection(History.of(design, recipes, np.arange(6.0))).backdrop
    assert backdrop.measured.shape == (6, 2)
    assert np.isfinite(np.vstack([backdrop.measured, backdrop.random])).all()
