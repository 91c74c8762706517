from math import comb
from typing import get_args

import numpy as np
import pytest
from scipy.stats import chisquare

from softcombi_gui.search.selection import Rule, select

FITNESS = np.array([3.0, 1.0, 4.0, 2.0])
LINE = np.arange(4.0)[:, None]
DRAWS = 2000


def tally(rule, fitness, count=1, points=LINE, **settings):
    rng = np.random.default_rng(0)
    drawn = np.concatenate([select(rule, fitness, points, count, rng, **settings) for _ in range(DRAWS)])
    return np.bincount(drawn, minlength=len(fitness))


def assert_frequencies(counts, expected):
    expected = np.array(expected, float)
    assert not counts[expected == 0].any()
    assert chisquare(counts[expected > 0], DRAWS * expected[expected > 0]).pvalue > 0.001


@pytest.mark.parametrize("rule", ["roulette", "universal"])
def test_the_wheel_is_proportional_to_fitness(rule):
    assert_frequencies(tally(rule, FITNESS), [0.3, 0.1, 0.4, 0.2])


def test_negative_fitness_is_measured_from_just_below_the_worst():
    # The range is 3, so the floor is 3/4 below the worst: shares of 2.75, 0.75, 3.75 and 1.75.
    assert_frequencies(tally("roulette", FITNESS - 10), np.array([2.75, 0.75, 3.75, 1.75]) / 9)


def test_a_second_spin_is_of_the_wheel_without_the_first_winner():
    shares = FITNESS / 10
    second = [sum(shares[j] * shares[i] / (1 - shares[j]) for j in range(4) if j != i) for i in range(4)]
    assert_frequencies(tally("roulette", FITNESS, 2), shares + second)


def test_universal_sampling_gives_each_its_expected_share_and_a_giant_one_place():
    assert_frequencies(tally("universal", FITNESS, 2), [0.6, 0.2, 0.8, 0.4])
    counts = tally("universal", np.array([100.0, 1, 1, 2]), 2)
    assert counts[0] == DRAWS
    assert_frequencies(counts, [1, 0.25, 0.25, 0.5])


def test_ranking_follows_bakers_line_whatever_the_gaps():
    # From 0.5/4 for the worst to 1.5/4 for the best.
    assert_frequencies(tally("ranking", np.array([3, -1e6, 1e9, 2]), pressure=1.5), np.array([7, 3, 9, 5]) / 24)


def test_a_tournament_is_won_by_the_best_entrant():
    beaten = [2, 0, 3, 1]
    assert_frequencies(tally("tournament", FITNESS, entrants=2), [comb(n, 1) / comb(4, 2) for n in beaten])
    assert_frequencies(tally("tournament", FITNESS, entrants=3), [comb(n, 2) / comb(4, 3) for n in beaten])


def test_rank_space_adds_the_rank_in_distance_from_the_elite():
    fitness, points = np.array([9.0, 4, 3, 2, 1]), np.array([[0.0], [1], [9], [2], [5]])
    # Ranks in fitness 3, 2, 1, 0 and in distance 0, 3, 1, 2 add up to 3, 5, 2, 2: places 2, 3, and 0.5 twice.
    counts = tally("rank-space", fitness, 2, points, elite=0.5, pressure=1.5)
    assert counts[0] == DRAWS
    assert_frequencies(counts[1:], (0.5 + np.array([2, 3, 0.5, 0.5]) / 3) / 4)


@pytest.mark.parametrize("rule", get_args(Rule))
@pytest.mark.parametrize(
    "fitness", [np.zeros(12), np.full(12, np.nan), np.r_[np.full(9, -np.inf), -3, 5, 1], -(np.arange(12.0) ** 9)]
)
def test_every_rule_gives_distinct_rows_with_the_elite_among_them(rule, fitness):
    rng = np.random.default_rng(0)
    for count in range(14):
        for elite in (0, 0.5, 1):
            rows = select(rule, fitness, rng.random((12, 2)), count, rng, elite, pressure=2).tolist()
            assert len(set(rows)) == len(rows) == min(count, 12)
            assert set(np.argsort(-fitness, kind="stable")[: round(elite * count)]) <= set(rows)
