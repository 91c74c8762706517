import math

import numpy as np
import pytest
from scipy import stats

from softcombi_gui.jobs import drain
from softcombi_gui.search.annealing import AnnealingSettings, anneal
from softcombi_gui.search.genetic import BreedingSettings, GeneticSettings, breed, evolve
from softcombi_gui.search.kernels.crossover import confidence_anchors, confidence_gene
from softcombi_gui.search.kernels.survival import metropolis
from softcombi_gui.search.moves import sample
from tests.design.designs import elements, mixture, space_of

PEAK = np.array([0, 55, 0, 30, 0, 15.0])
SPACE = space_of(mixture("ABCDEF", more='select="3"'))


def nearness(recipes):
    return -np.abs(recipes - PEAK).sum(axis=1)


def annealed(**settings):
    rng, steps = np.random.default_rng(0), []
    job = anneal(SPACE, nearness, sample(SPACE, 20, rng), rng, AnnealingSettings(**settings))
    return drain(job, lambda progress: steps.append(progress.detail)), steps


def test_anchors_are_students_interval_over_the_parents_that_have_the_gene():
    best = np.array([[10.0, 90, 0], [20, 80, 0], [30, 0, 70]])
    student = np.array([0, 0, 6.314, 2.920])  # the 90% column of a table of t
    anchors = confidence_anchors(space_of(mixture("ABC")).factors, best, student)
    assert anchors[:, 0] == pytest.approx([20 - 2.920 * 10 / math.sqrt(3), 20, 20 + 2.920 * 10 / math.sqrt(3)])
    assert anchors[:, 1] == pytest.approx([85 - 6.314 * 5, 85, 85 + 6.314 * 5])
    assert anchors[:, 2].tolist() == [70, 70, 70]


@pytest.mark.parametrize(
    ("value", "fitness", "child"),
    [(6, 9, 4), (6, 0, 12), (24, 9, 26), (24, 1.5, 18), (40, 9, 45), (40, 2.5, 25)],
)
def test_a_crossed_gene_as_worked_by_hand(value, fitness, child):
    anchors, anchor_fitness = np.array([10.0, 20, 30]), np.array([1.0, 2, 3])
    assert confidence_gene(float(value), float(fitness), anchors, anchor_fitness, 0.5) == child


def test_breeding_sends_a_poor_individual_evenly_past_its_anchor():
    space, rng = space_of(f'<condition name="C">{elements("T", step=0.01)}</condition>'), np.random.default_rng(0)
    recipes = np.array([[48.0], [52.0], *[[30.0]] * 2000])

    def score(rows):
        return -np.abs(rows[:, 0] - 50)

    # Two parents and α = 0.5: t is 1, so the interval is 48 to 52.
    children = breed(
        space,
        recipes,
        score(recipes),
        score,
        BreedingSettings(mutation_probability=0, parent_ratio=1e-4, alpha=0.5),
        rng,
    )
    assert stats.kstest(children[2:, 0], stats.uniform(48, 18).cdf).pvalue > 0.01


@pytest.mark.parametrize("crossover", ["confidence", "blend"])
def test_the_ga_finds_the_peak(crossover):
    rng = np.random.default_rng(0)
    found = drain(
        evolve(SPACE, nearness, sample(SPACE, 60, rng), rng, GeneticSettings(generations=80, crossover=crossover))
    )
    assert found.best.tolist() == PEAK.tolist()
    assert found.evaluations == 60 * 81


@pytest.mark.parametrize(
    ("cooling", "third"), [("exponential", 8 * 0.95**2), ("proportional", 8 / 3), ("logarithmic", 4)]
)
def test_each_schedule_cools_as_stated_and_finds_the_peak(cooling, third):
    found, steps = annealed(cooling=cooling, temperature=8, iterations=600)
    assert [steps[0].temperature, steps[2].temperature] == pytest.approx([8, third])
    assert found.best.tolist() == PEAK.tolist()


def test_reannealing_heats_again():
    _, steps = annealed(temperature=8, rate=0.5, reanneal=3, iterations=7)
    assert [step.temperature for step in steps] == [8, 4, 2, 4, 2, 1, 2]


def test_each_stopping_rule_stops():
    assert annealed(evaluations=110)[0].evaluations == 100
    assert not annealed(seconds=1e-9)[1]
    _, steps = annealed(target=-10)
    assert steps[-1].best >= -10 > steps[-2].best
    _, steps = annealed(tolerance=0.5, patience=20, iterations=10_000)
    assert len(steps) < 1000
    assert steps[-1].best == steps[-21].best


def test_a_worse_move_is_accepted_with_the_boltzmann_probability():
    rows = np.zeros((20_000, 1))
    accepted = metropolis(np.zeros(1, np.uint64), 1, 2.0, rows, np.ones(len(rows)), rows + 1, np.zeros(len(rows)))
    assert accepted == rows.sum() == pytest.approx(len(rows) * math.exp(-0.5), rel=0.02)
