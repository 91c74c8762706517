import numpy as np
import pytest

from softcombi_gui.jobs import drain
from softcombi_gui.studies import takagi_sugeno
from softcombi_gui.studies.automaton import Trajectory, statistics, tuning
from softcombi_gui.studies.catalogue import STUDIES, AutomatonSettings


@pytest.mark.parametrize("count", [2, 4, 8])
def test_a_step_is_takagi_sugeno_inference_on_a_torus(count):
    rng = np.random.default_rng(0)
    rules, (past, present) = rng.normal(0, 0.4, (2, count, takagi_sugeno.RULE_LENGTH)), rng.normal(size=(2, 10, 10))
    found = takagi_sugeno.simulate(rules[None], np.reshape([past, present], (2, 100, 1)), 1).reshape(10, 10)
    for i, j in np.ndindex(10, 10):
        around = present[(i + 1) % 10, j], present[i - 1, j], present[i, (j + 1) % 10], present[i, j - 1]
        inputs, own = np.array([*around, present[i, j], past[i, j]]), rules[i // 5]
        weights = np.exp(-(((inputs - own[:, :6]) * own[:, 6:12]) ** 2) / 2).prod(axis=1)
        assert found[i, j] == pytest.approx(np.average(own[:, 12:18] @ inputs + own[:, 18], weights=weights), abs=1e-3)


def test_statistics_are_taken_over_time_and_averaged_over_cells():
    truth, states = np.random.default_rng(0).normal(size=(2, 9, 4))
    correlations = [max(np.corrcoef(truth[:, cell], states[:, cell])[0, 1], 0) for cell in range(4)]
    expected = states.mean(), states.std(axis=0, ddof=1).mean(), np.mean(correlations)
    assert np.ravel(statistics(states[None, ..., None], truth[..., None])) == pytest.approx(expected)


def test_tuning_never_sees_the_held_out_steps():
    states = np.random.default_rng(0).uniform(1, 2, (100, 100))
    hidden = np.vstack([states[:90], np.full((10, 100), np.nan)])
    one, other = (drain(tuning(Trajectory(each), AutomatonSettings(evaluations=1000), "")) for each in (states, hidden))
    assert np.array_equal(one, other)


def test_both_systems_are_matched_within_one_per_cent():
    figures = drain(STUDIES["automaton"].running({"rules": "2"})).figures.set_index("Statistic")
    assert figures.loc[["Mean", "Deviation"], "Error (%)"].max() < 1
    assert figures.loc["Correlation", "Of the automaton"].min() > 0.95
