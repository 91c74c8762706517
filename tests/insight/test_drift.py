import numpy as np
import pytest

from softcombi_gui.experiments.history import History
from softcombi_gui.insight.api import Insight
from softcombi_gui.insight.drift import generation_blocks
from tests.insight.planted import YIELD, design_of

BOX = design_of(
    '<condition name="Box">', *(f'<element name="{name}" min="0" max="100"/>' for name in "ABC"), "</condition>", YIELD
)


def closing_in(answer, seed, generations, size):
    """Each generation lies nearer to one point, as in a search."""
    rng, history = np.random.default_rng(seed), History.of(BOX)
    for age in np.linspace(0, 1, generations):
        recipes = (80 + (1 - 0.7 * age) * (100 * rng.random((size, 3)) - 80)).round(1)
        history = history.followed_by(recipes, answer(recipes, age) + rng.standard_normal(size))
    return Insight(history)


def clear(insight):
    table = insight.importance()
    return set(table["factor"][table["finding"] == "matters"])


@pytest.mark.parametrize(("generations", "size"), [(4, 16), (24, 2)])
def test_drift_with_no_reference_run_is_no_effect(generations, size):
    insights = [closing_in(lambda recipes, age: 50 + 7 * age, seed, generations, size) for seed in range(8)]
    assert sum(bool(clear(insight)) for insight in insights) <= 1
    assert sum("drift" in insight.outlook()["advice"][0] for insight in insights[:3]) >= 2


def test_a_true_effect_is_found_beside_drift_and_the_idle_factors_are_not():
    found = [clear(closing_in(lambda recipes, age: recipes[:, 0] / 12 + 7 * age, seed, 4, 16)) for seed in range(8)]
    assert all("A" in each for each in found)
    assert sum(each != {"A"} for each in found) <= 1


def test_the_effects_behind_real_progress_are_found():
    for seed in range(5):
        assert clear(closing_in(lambda recipes, _: -((recipes[:, :2] - 80) ** 2).sum(axis=1) / 300, seed, 4, 12)) >= {
            "A",
            "B",
        }


def test_small_generations_are_joined():
    generations = np.repeat([0, 1, 2, 3, 4, 5], [20, 2, 2, 2, 8, 1])
    assert np.bincount(generation_blocks(generations)).tolist() == [20, 6, 9]


@pytest.mark.parametrize("drifted", [False, True])
def test_a_repeat_tells_progress_from_drift(drifted):
    rng = np.random.default_rng(0)
    early, late = (np.round(centre + rng.uniform(-10, 10, (10, 3)), 1) for centre in (20, 80))
    history = History.of(BOX, early, rng.normal(20, 1, 10)).followed_by(late, rng.normal(60, 1, 10))
    assert "drift" in Insight(history).outlook()["advice"][0]
    repeated = history.followed_by(early[:1], [60 if drifted else 20])
    assert Insight(repeated).analysis().findings.is_pattern != drifted
