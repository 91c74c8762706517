from dataclasses import replace

import numpy as np

from softcombi_gui.experiments.history import History
from softcombi_gui.insight.api import Insight
from tests.insight.planted import REACTOR, YIELD, design_of, history_of

DESIGN = design_of(REACTOR, YIELD)


def smooth(table):
    return 50 - 30 * ((table["Temperature"] - 500) / 100) ** 2 + table["Stirring"] / 50


def with_result(history, row, change):
    responses = history.responses.copy()
    responses[row] = change(responses[row])
    return replace(history, responses=responses)


def test_clean_results_seldom_get_a_hint():
    assert sum(len(Insight(history_of(DESIGN, smooth, 40, seed, noise=3)).outliers()) for seed in range(12)) <= 1


def test_a_wild_result_gets_the_only_hint():
    histories = [with_result(history_of(DESIGN, smooth, 40, seed), 7, lambda value: value - 30) for seed in range(6)]
    assert sum(list(Insight(history).outliers()["id"]) == ["G1-08"] for history in histories) >= 5


def test_a_slipped_decimal_point_is_named_and_exclusion_ends_the_hint():
    history = with_result(history_of(DESIGN, smooth, 40), 3, lambda value: value * 10)
    hints = Insight(history).outliers()
    assert list(hints["id"]) == ["G1-04"]
    assert "decimal point" in hints["hint"][0]
    assert Insight(replace(history, excluded=np.arange(40) == 3)).outliers().empty


def test_a_surprise_that_a_repeat_confirms_is_no_outlier():
    history = with_result(history_of(DESIGN, smooth, 60), 7, lambda value: value + 30)
    assert list(Insight(history).outliers()["id"]) == ["G1-08"]
    repeated = history.followed_by(history.recipes[[7]], history.responses[[7]] + 0.5)
    assert Insight(repeated).outliers().empty


def test_there_are_no_hints_without_results():
    assert list(Insight(History.of(DESIGN)).outliers().columns[:3]) == ["id", "response", "measured"]
