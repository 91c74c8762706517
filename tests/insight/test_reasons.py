import numpy as np
import pytest

from softcombi_gui.experiments.history import History
from softcombi_gui.insight.reasons import reasons, recorded_reasons
from tests.insight.planted import MIXTURE, OXIDES, REACTOR, YIELD, design_of


def recipe(temperature=500, **amounts):
    values = amounts | {"Temperature": temperature, "Stirring": 500}
    return [float(values.get(name, 0)) for name in OXIDES.columns]


RUN = np.array([recipe(La=50, Mn=50), recipe(Ca=50, Mn=50), recipe(400, La=30, W=70), recipe(600, Ca=70, W=30)])
PAST = History.of(OXIDES, RUN, [9, 1, 2, 3])


@pytest.mark.parametrize(
    ("proposed", "reason"),
    [
        (recipe(La=50, Mn=50), "Repeats G1-01 (best so far)"),
        (recipe(520, La=50, Mn=50), "Refines G1-01 (best so far): Temperature 520 °C"),
        (recipe(La=60, Mn=40), "Refines G1-01 (best so far): more La, less Mn; the most La so far"),
        (recipe(La=40, Mn=50, Ca=10), "Varies G1-01 (best so far): adds Ca, less La; first test of La with Ca"),
        (recipe(Zr=50, Cu=50), "First test of Cu and Zr"),
        (recipe(590, Ca=70, W=30), "Fills a gap near G1-04"),
        (recipe(400, Ca=50, W=50), "Explores a region with no experiment nearby"),
    ],
)
def test_reasons(proposed, reason):
    assert reasons(PAST, np.array([proposed])) == [reason]


def test_a_sample_that_is_tested_again():
    design = design_of(MIXTURE, REACTOR.replace('name="Reactor"', 'name="Reactor" stage="test"'), YIELD)
    lines = reasons(History.of(design, RUN, [9, 1, 2, 3]), np.array([recipe(450, Ca=50, Mn=50)]))
    assert lines == ["Tests the sample of G1-02 again: Temperature 450 °C"]


def test_a_stored_experiment_is_judged_by_what_came_before_it():
    history = PAST.followed_by(np.array([recipe(Zr=50, Cu=50)]), [20])
    assert recorded_reasons(history) == ["Spreads the first experiments over the design"] * 4 + [
        "First test of Cu and Zr"
    ]
    assert recorded_reasons(history, 2) == ["First test of Cu and Zr"]
