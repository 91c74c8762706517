"""A capacitated transportation problem, solved by Campos's gradient network, differential evolution and the GA.

Linear programming gives the exact answer to measure them by.
"""

from decimal import Decimal

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from softcombi_gui.arrays import Floats
from softcombi_gui.campaign.optimise import Method, optimising
from softcombi_gui.charts.axes import Axis
from softcombi_gui.charts.chart import Chart
from softcombi_gui.charts.colours import CATEGORICAL
from softcombi_gui.charts.marks import Line, Mark, Points
from softcombi_gui.jobs import Job
from softcombi_gui.studies.catalogue import DistributionSettings
from softcombi_gui.studies.designs import design, element, group
from softcombi_gui.studies.gradient_network import InfeasibleError, TransportationProblem, settling
from softcombi_gui.studies.result import StudyResult, as_stage, grouped_bar_chart

POPULATION = 200
EVALUATIONS = 300_000
NETWORK = "Gradient network"
GA = "Genetic algorithm"
EXACT = "Linear program"
_SEARCHERS: dict[str, Method] = {"Differential evolution": "de", GA: "ga"}


def run(settings: DistributionSettings) -> Job[StudyResult]:
    problem = random_problem(settings, np.random.default_rng(settings.seed))
    exact = solve_linear_program(problem)
    try:
        flows = {NETWORK: (yield from settling(problem))}
    except InfeasibleError as error:
        verdicts = {NETWORK: "infeasible", EXACT: "infeasible" if exact is None else "feasible"}
        figures = pd.DataFrame(verdicts.items(), columns=["Method", "Verdict"])
        return StudyResult(str(error), figures, _bottleneck_chart(problem))
    for name, method in _SEARCHERS.items():
        flows[name] = yield from as_stage(searching(problem, method, settings.seed), name)
    assert exact is not None
    figures = _compare(problem, {**flows, EXACT: exact})
    costs = figures.set_index("Method")["Cost"]
    headline = (
        f"The network's flow costs {costs[NETWORK]:,.2f} and the GA's {costs[GA]:,.2f};"
        f" the least is {costs[EXACT]:,.2f}."
    )
    return StudyResult(headline, figures, _parity_chart(exact, flows), _dummy_remarks(problem))


def random_problem(settings: DistributionSettings, rng: np.random.Generator) -> TransportationProblem:
    """A problem in whole quantities, with about as much supply as demand."""
    shape = settings.sources, settings.sinks
    supply, demand = (np.ceil(rng.uniform(0.5, 1.5, count) * 50 * max(shape) / count) for count in shape)
    even_share = np.outer(supply, demand) / min(supply.sum(), demand.sum())
    capacity = np.ceil(settings.room * even_share * rng.uniform(0.5, 1.5, shape))
    cost = rng.integers(1, 50, shape).astype(float)
    return TransportationProblem(supply, demand, cost, capacity)


def searching(problem: TransportationProblem, method: Method, seed: int) -> Job[Floats]:
    """(sources, sinks): the best flows that a searcher finds.

    Each source is a compound of its links, so supplies and capacities always hold. Missed demands have an L1 penalty.
    """
    balanced = problem.balanced()
    compounds = []
    for source, capacities in enumerate(balanced.capacity):
        links = (element(f"{source + 1} to {sink + 1}", 0, capacity, 1) for sink, capacity in enumerate(capacities))
        compounds.append(group("compound", f"Source {source + 1}", links, total=Decimal(balanced.supply[source])))

    def penalised_cost(recipes: Floats) -> Floats:
        received = recipes.reshape(-1, *balanced.cost.shape).sum(axis=1)
        penalty = balanced.cost.max() * np.abs(received - balanced.demand).sum(axis=1)
        return np.asarray(recipes @ balanced.cost.ravel() + penalty)

    flow_design = design("minimize", "Cost and penalty", *compounds)
    optimum = yield from optimising(
        flow_design, penalised_cost, method, arrays=True, size=POPULATION, evaluations=EVALUATIONS, seed=seed
    )
    return problem.without_dummy(optimum.array.reshape(balanced.cost.shape))


def solve_linear_program(problem: TransportationProblem) -> Floats | None:
    """SciPy's flows, as an independent check that uses no dummy node. None if the problem is infeasible."""
    sources, sinks = problem.cost.shape
    sent_by_source = np.repeat(np.eye(sources), sinks, axis=1)
    received_by_sink = np.tile(np.eye(sinks), sources)
    answer = linprog(
        problem.cost.ravel(),
        A_ub=np.vstack([sent_by_source, received_by_sink]),
        b_ub=np.concatenate([problem.supply, problem.demand]),
        A_eq=np.ones((1, sources * sinks)),
        b_eq=[min(problem.supply.sum(), problem.demand.sum())],
        bounds=[(0, capacity) for capacity in problem.capacity.ravel()],
    )
    return np.reshape(answer.x, (sources, sinks)) if answer.success else None


def constraint_violation(problem: TransportationProblem, flows: Floats) -> float:
    """The units that go beyond a supply or a demand, plus those that should be sent and are not."""
    excess = np.concatenate([flows.sum(axis=1) - problem.supply, flows.sum(axis=0) - problem.demand])
    unsent = min(problem.supply.sum(), problem.demand.sum()) - flows.sum()
    return float(excess.clip(0).sum() + max(unsent, 0))


def _compare(problem: TransportationProblem, flows: dict[str, Floats]) -> pd.DataFrame:
    least = (flows[EXACT] * problem.cost).sum()
    rows = []
    for name, flow in flows.items():
        cost = (flow * problem.cost).sum()
        gap = round(100 * (cost / least - 1), 4) + 0  # adding 0 turns -0 into 0
        rows.append((name, round(cost, 2), gap, round(constraint_violation(problem, flow), 4)))
    return pd.DataFrame(rows, columns=["Method", "Cost", "Above the least (%)", "Units misplaced"])


def _dummy_remarks(problem: TransportationProblem) -> tuple[str, ...]:
    supply = problem.supply.sum()
    demand = problem.demand.sum()
    if supply == demand:
        return ()
    node = "sink" if supply > demand else "source"
    return (f"Supply is {supply:g} and demand {demand:g}, so a dummy {node} is added.",)


def _parity_chart(exact: Floats, flows: dict[str, Floats]) -> Chart:
    # Each method's points are smaller than the last's, so that those that agree stay in view.
    marks: list[Mark] = [
        Points(exact.ravel(), flow.ravel(), CATEGORICAL[index], name, size=15 - 5 * index)
        for index, (name, flow) in enumerate(flows.items())
    ]
    ends = np.array([0, exact.max()])
    marks.append(Line(ends, ends, "faint", dashed=True))
    return Chart(
        "The flow on each link", "", Axis.around(EXACT, ends), Axis.around("Found", ends, *flows.values()), marks
    )


def _bottleneck_chart(problem: TransportationProblem) -> Chart:
    names = [f"Sink {sink + 1}" for sink in range(len(problem.demand))]
    deliverable = np.minimum(problem.capacity, problem.supply[:, None]).sum(axis=0)
    series = {"Demand": problem.demand, "Its links can bring": deliverable}
    return grouped_bar_chart("Each sink on its own", "Units", names, series)
