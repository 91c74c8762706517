import numpy as np
import pytest

from softcombi_gui.cli.app import run_command
from softcombi_gui.jobs import drain
from softcombi_gui.studies.catalogue import STUDIES
from softcombi_gui.studies.distribution import constraint_violation, solve_linear_program
from softcombi_gui.studies.gradient_network import InfeasibleError, TransportationProblem, settling


def test_a_flow_worked_by_hand():
    # Source 1 is cheaper for both sinks, saves most on sink 2, and can send it only 6. Source 2 keeps 5.
    problem = TransportationProblem(
        np.array([10.0, 15]), np.array([12.0, 8]), np.array([[2.0, 1], [3, 9]]), np.array([[20.0, 6]] * 2)
    )
    assert drain(settling(problem)) == pytest.approx(np.array([[4, 6], [8, 2]]), abs=1e-5)


def test_it_agrees_with_linprog_on_cost_and_on_infeasibility():
    rng, verdicts = np.random.default_rng(0), []
    for shape in [(20, 20), (1, 1), *rng.integers(1, 21, (25, 2))]:
        supply, demand = (rng.uniform(10, 100, count) * 1e3 for count in shape)
        capacity = rng.uniform(0, rng.choice([1e5, 8e5]) / max(shape), shape)
        problem = TransportationProblem(supply, demand, rng.uniform(0.01, 0.5, shape), capacity)
        exact = solve_linear_program(problem)
        verdicts.append(exact is None)
        if exact is None:
            with pytest.raises(InfeasibleError):
                drain(settling(problem))
        else:
            flows = drain(settling(problem))
            assert (flows * problem.cost).sum() == pytest.approx((exact * problem.cost).sum(), rel=1e-5)
            assert constraint_violation(problem, flows) < 1e-5 * supply.sum()
    assert 3 < sum(verdicts) < 24


def test_a_bottleneck_that_no_sink_has_alone_is_named():
    capacity = np.array([[9.0, 9, 0], [0, 0, 20]])
    with pytest.raises(InfeasibleError, match="2 units too few to sinks 1, 2"):
        drain(settling(TransportationProblem(np.array([10.0, 10]), np.array([6.0, 6, 8]), np.ones((2, 3)), capacity)))


def test_the_searchers_stand_beside_it():
    figures = drain(STUDIES["distribution"].running({"sources": 3, "sinks": 3})).figures.set_index("Method")
    assert figures.loc["Gradient network", "Above the least (%)"] == 0
    assert figures.loc["Genetic algorithm", "Above the least (%)"] < 5
    assert figures["Units misplaced"].max() == 0


def test_the_command_reports_an_infeasible_instance_and_mistakes(capsys):
    assert run_command(["study", "distribution", "--set", "room=0.5"]) == 0
    assert capsys.readouterr().out.startswith("Infeasible")
    for line, words in {"distrib": "Did you mean 'distribution'", "automaton --set rules=3": "2, 4 or 8"}.items():
        assert run_command(["study", *line.split()]) == 1
        assert words in capsys.readouterr().err
