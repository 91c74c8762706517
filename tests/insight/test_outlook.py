import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from softcombi_gui.experiments.history import History
from softcombi_gui.insight.api import Insight
from tests.insight.planted import METALS, REACTOR, YIELD, choice, design_of, history_of

DESIGN = design_of(REACTOR, YIELD)


def hill(table):
    return 50 - 30 * ((table["Temperature"] - 520) / 100) ** 2 - 10 * ((table["Stirring"] - 400) / 400) ** 2


def in_generations(history, order, size=15):
    return replace(history.rows(order), generations=np.arange(len(order)) // size + 1)


def advice(history, size=None):
    return Insight(history).outlook(size).iloc[0]


def test_a_well_mapped_hill_is_done():
    history = history_of(DESIGN, hill, 90, noise=0.3)
    said = advice(in_generations(history, np.arange(90)))
    assert (said["verdict"], said["size"]) == ("stop", 15)
    assert said["expected gain"] < 0.5


@pytest.mark.parametrize(("goal", "sign"), [("maximize", 1), ("minimize", -1)])
def test_the_gain_of_an_unfinished_climb_is_foreseen_in_the_objectives_units(goal, sign):
    design = design_of(REACTOR, YIELD.replace("maximize", goal))
    history = history_of(design, lambda table: sign * table["Temperature"] / 10, 80, noise=0.1)
    said = advice(history.rows(history.recipes[:, 0] <= 560), size=10)
    assert said["verdict"] == "go on"
    assert said["expected gain"] == pytest.approx(4, abs=2)
    assert said["low"] < said["expected gain"] < said["high"]
    assert "Another 10 experiments should improve Yield by about" in said["advice"]


def test_a_campaign_that_has_just_improved_goes_on():
    history = history_of(DESIGN, hill, 90, noise=0.3)
    said = advice(in_generations(history, np.argsort(history.responses[:, 0])))
    assert said["verdict"] == "go on"
    assert "still gained" in said["advice"]


def test_an_option_that_was_never_tried_stands_in_the_way_of_stopping():
    design = design_of(REACTOR, f'<condition name="C">{choice("Gas", "Air", "Argon", "Steam")}</condition>', YIELD)
    history = history_of(design, hill, 150, noise=0.3)
    said = advice(in_generations(history, np.flatnonzero(history.recipes[:, 2] < 2)))
    assert said["verdict"] != "stop"


def test_a_narrow_peak_in_a_large_design_could_have_a_twin():
    factors = "".join(f'<element name="{name}" min="0" max="100" step="1"/>' for name in "ABCD")
    design, rng = design_of(f'<condition name="Process">{factors}</condition>', YIELD), np.random.default_rng(0)
    recipes = np.vstack([rng.integers(0, 101, (30, 4)), rng.normal(30, 8, (90, 4)).round().clip(0, 100)])
    recipes[0] = 30
    history = History.of(design, recipes, 50 * np.exp(-(((recipes - 30) / 22) ** 2).sum(axis=1)))
    assert advice(in_generations(history, np.arange(120)))["verdict"] != "stop"


def test_there_is_nothing_to_gain_at_the_ceiling_or_when_all_is_tried():
    capped = design_of(REACTOR, YIELD.replace('unit="%"', 'unit="%" max="100"'))
    history = history_of(capped, lambda table: np.minimum(table["Temperature"] / 5, 100), 40, noise=0)
    assert "as good as the objective allows" in advice(history)["advice"]
    small = design_of(f'<condition name="C">{choice("Gas", "Air", "Argon")}</condition>', YIELD)
    assert advice(History.of(small, [[0], [1]], [1, 2]))["verdict"] == "stop"
    assert advice(History.of(small, [[0]], [1]).followed_by(np.array([[1.0]]), None))["verdict"] == "go on"


def test_unmet_limits_mean_going_on():
    design = design_of(REACTOR, YIELD, '<limit response="Yield" min="70"/>')
    said = advice(history_of(design, hill, 60))
    assert said["verdict"] == "go on"
    assert "limits" in said["advice"]


def test_it_stops_only_once_nearly_every_pair_is_tried():
    parts = "".join(f'<element name="{name}" min="20" max="80" step="20"/>' for name in METALS)
    design = design_of(f'<compound name="Alloy" select="2" select-min="2">{parts}</compound>', YIELD)

    def tried(pairs):
        rng = np.random.default_rng(0)
        recipes = [np.bincount(pair, [part, 100 - part], len(METALS)) for pair in pairs for part in (20, 40, 60, 80)]
        recipes = rng.permutation(recipes)[:-2]
        history = History.of(design, recipes, 10 + 0.3 * recipes[:, 0] + rng.normal(0, 0.1, len(recipes)))
        return advice(in_generations(history, np.arange(len(recipes))))

    pairs = list(combinations(range(len(METALS)), 2))
    said = tried(pairs[:24])
    assert said["verdict"] == "explore"
    assert int(re.search(r"about (\d+)% of the pairs have never been tried", said["advice"])[1]) in range(42, 52)
    assert tried(pairs)["verdict"] == "stop"


def test_an_untried_corner_stands_in_the_way_of_stopping():
    history = history_of(DESIGN, hill, 160, noise=0.3)
    heat, stirring = history.recipes.T
    said = advice(in_generations(history, np.flatnonzero((heat > 470) | (stirring < 350))))
    assert said["verdict"] == "explore"
    assert "regions have never been tried, such as low Temperature with" in said["advice"]


def test_going_on_never_comes_with_a_promise_of_no_gain():
    history = history_of(DESIGN, hill, 90, noise=0.01)
    said = advice(in_generations(history, np.argsort(history.responses[:, 0])))
    assert said["verdict"] == "go on"
    assert "no gain" not in said["advice"] and "widen the search" in said["advice"]


@pytest.mark.parametrize("bound", ['min="0"', ""])
def test_a_small_share_of_four_decades_is_not_the_floor(bound):
    design = design_of(REACTOR, f'<response name="Slip" {bound}/><objective goal="minimize" formula="Slip"/>')
    history = history_of(design, lambda table: 10 ** ((600 - table["Temperature"]) / 50), 120, noise=0)
    assert advice(in_generations(history, np.flatnonzero(history.recipes[:, 0] <= 530)))["verdict"] == "go on"
