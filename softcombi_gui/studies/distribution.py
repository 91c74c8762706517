"""The cheapest way to send goods from sources to sinks: Campos's gradient network, with the GA beside it."""

from decimal import Decimal

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from softcombi_gui.arrays import Floats
from softcombi_gui.campaign.optimise import Method, optimising
from softcombi_gui.jobs import Job
from softcombi_gui.studies.catalogue import Distribution
from softcombi_gui.studies.designs import design, element, group
from softcombi_gui.studies.findings import Findings, Picture, Series, part
from softcombi_gui.studies.flow import InfeasibleError, Network, settling

POPULATION = 200
EVALUATIONS = 300_000
_SEARCHERS: dict[str, Method] = {"Differential evolution": "de", "Genetic algorithm": "ga"}


def run(settings: Distribution) -> Job[Findings]:
    network = made_up(settings, np.random.default_rng(settings.seed))
    exact = by_linear_programming(network)
    try:
        flows = {"Gradient network": (yield from settling(network))}
    except InfeasibleError as error:
        verdicts = {"Gradient network": "infeasible", "Linear program": "infeasible" if exact is None else "feasible"}
        figures = pd.DataFrame(verdicts.items(), columns=["Method", "Verdict"])
        return Findings(str(error), figures, _bottlenecks(network))
    for name, method in _SEARCHERS.items():
        flows[name] = yield from part(searching(network, method, settings.seed), name)
    assert exact is not None
    least = (exact * network.cost).sum()
    rows = []
    for name, flow in {**flows, "Linear program": exact}.items():
        cost = (flow * network.cost).sum()
        rows.append((name, round(cost, 2), round(100 * (cost / least - 1), 4) + 0, round(misplaced(network, flow), 4)))
    figures = pd.DataFrame(rows, columns=["Method", "Cost", "Above the least (%)", "Units misplaced"])
    supply = network.supply.sum()
    demand = network.demand.sum()
    dummy = (
        f"Supply is {supply:g} and demand {demand:g}, so a dummy {'sink' if supply > demand else 'source'} is added."
    )
    headline = f"The network's flow costs {rows[0][1]:,.2f} and the GA's {rows[2][1]:,.2f}; the least is {least:,.2f}."
    return Findings(headline, figures, _flows(exact, flows), (dummy,) if supply != demand else ())


def made_up(settings: Distribution, rng: np.random.Generator) -> Network:
    """Whole quantities, with about as much supply as demand."""
    shape = settings.sources, settings.sinks
    supply, demand = (np.ceil(rng.uniform(0.5, 1.5, count) * 50 * max(shape) / count) for count in shape)
    even = np.outer(supply, demand) / min(supply.sum(), demand.sum())
    capacity = np.ceil(settings.room * even * rng.uniform(0.5, 1.5, shape))
    return Network(supply, demand, rng.integers(1, 50, shape).astype(float), capacity)


def searching(network: Network, method: Method, seed: int) -> Job[Floats]:
    """Each source is a compound of its links, so supplies and capacities always hold. Demands are penalised."""
    whole = network.balanced()
    compounds = []
    for source, capacities in enumerate(whole.capacity):
        links = (element(f"{source + 1} to {sink + 1}", 0, most, 1) for sink, most in enumerate(capacities))
        compounds.append(group("compound", f"Source {source + 1}", links, total=Decimal(whole.supply[source])))

    def cost(recipes: Floats) -> Floats:
        received = recipes.reshape(-1, *whole.cost.shape).sum(axis=1)
        return np.asarray(recipes @ whole.cost.ravel() + whole.cost.max() * np.abs(received - whole.demand).sum(axis=1))

    problem = design("minimize", "Cost and penalty", *compounds)
    optimum = yield from optimising(
        problem, cost, method, arrays=True, size=POPULATION, evaluations=EVALUATIONS, seed=seed
    )
    return optimum.array.reshape(whole.cost.shape)[: len(network.supply), : len(network.demand)]


def by_linear_programming(network: Network) -> Floats | None:
    """SciPy's answer, as a check that knows nothing of dummy nodes. None where there is no flow."""
    sources, sinks = network.cost.shape
    sums = np.vstack([np.repeat(np.eye(sources), sinks, axis=1), np.tile(np.eye(sinks), sources)])
    answer = linprog(
        network.cost.ravel(),
        A_ub=sums,
        b_ub=np.concatenate([network.supply, network.demand]),
        A_eq=np.ones((1, sources * sinks)),
        b_eq=[min(network.supply.sum(), network.demand.sum())],
        bounds=[(0, most) for most in network.capacity.ravel()],
    )
    return np.reshape(answer.x, (sources, sinks)) if answer.success else None


def misplaced(network: Network, flows: Floats) -> float:
    """Units that go beyond a supply or a demand, or that should be sent and are not."""
    beyond = np.concatenate([flows.sum(axis=1) - network.supply, flows.sum(axis=0) - network.demand])
    return float(beyond.clip(0).sum() + max(min(network.supply.sum(), network.demand.sum()) - flows.sum(), 0))


def _flows(exact: Floats, flows: dict[str, Floats]) -> Picture:
    ends = [0, exact.max()]
    # Each method's points are smaller than the last's, so that those that agree stay in view.
    points = (Series(name, "points", exact.ravel(), flows[name].ravel(), 15 - 5 * n) for n, name in enumerate(flows))
    return Picture("The flow on each link", "Linear program", "Found", (*points, Series("", "dashed", ends, ends)))


def _bottlenecks(network: Network) -> Picture:
    sinks = np.arange(len(network.demand))
    reach = np.minimum(network.capacity, network.supply[:, None]).sum(axis=0)
    bars = Series("Demand", "bars", sinks, network.demand), Series("Its links can bring", "bars", sinks, reach)
    return Picture("Each sink on its own", "Units", "", bars, tuple(f"Sink {sink + 1}" for sink in sinks))
