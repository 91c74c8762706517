"""The two-layer gradient network of Campos (chapter 4), for the capacitated transportation problem.

It is a quadratic penalty method. A hidden unit for each source and sink sums its imbalance, and an output unit for
each link holds its flow. The flows run down the gradient of cost + penalty × (imbalances² + overflows²) / 2, and the
penalty doubles each time that they come to rest. The descent has Nesterov's momentum with adaptive restart
(O'Donoghue and Candès, 2015), which leaves the resting point as it is and reaches it far sooner.
"""

from dataclasses import dataclass

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.compiled import vector_kernel
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.jobs import Job, Progress

# Costs and flows are scaled to about 1, so the same penalties serve any units.
PENALTIES = 2.0 ** np.arange(31)
GRADIENT_TOLERANCE = 1e-8  # the norm below which the network counts as at rest
MAX_STEPS = 200_000  # for each penalty
STEPS_PER_CALL = 20_000  # between two chances to cancel


class InfeasibleError(SoftCombiError):
    """No flow within the capacities meets the demand."""


@dataclass(frozen=True, eq=False)
class TransportationProblem:
    """Send as much as supply and demand allow, from sources to sinks, at the least cost. Each link has a capacity."""

    supply: Floats  # (sources,)
    demand: Floats  # (sinks,)
    cost: Floats  # (sources, sinks), for each unit
    capacity: Floats  # (sources, sinks)

    def balanced(self) -> "TransportationProblem":
        """With a last, dummy sink or source, whose free links take up any difference between supply and demand."""
        surplus = self.supply.sum() - self.demand.sum()
        if not surplus:
            return self
        supply = np.append(self.supply, -surplus) if surplus < 0 else self.supply
        demand = np.append(self.demand, surplus) if surplus > 0 else self.demand
        padding = (0, len(supply) - len(self.supply)), (0, len(demand) - len(self.demand))
        cost = np.pad(self.cost, padding)
        capacity = np.pad(self.capacity, padding, constant_values=abs(surplus))
        return TransportationProblem(supply, demand, cost, capacity)

    def without_dummy(self, flows: Floats) -> Floats:
        """From the flows of the balanced problem to those of this one."""
        return flows[: len(self.supply), : len(self.demand)]


def settling(problem: TransportationProblem) -> Job[Floats]:
    """(sources, sinks): the least-cost flows. Raises `InfeasibleError` once its state proves there are none."""
    balanced = problem.balanced()
    unit = balanced.demand.mean() or 1.0
    supply = balanced.supply / unit
    demand = balanced.demand / unit
    capacity = balanced.capacity / unit
    cost = balanced.cost / (np.abs(balanced.cost).max() or 1.0)
    flows = np.zeros(cost.shape)
    for done, penalty in enumerate(PENALTIES):
        tolerance = max(GRADIENT_TOLERANCE / penalty, 1e-13)
        for _ in range(MAX_STEPS // STEPS_PER_CALL):
            yield Progress("Settling the gradient network", done, len(PENALTIES))
            if _descend(flows, supply, demand, cost / penalty, capacity, tolerance):
                break
        _check_feasibility(balanced, demand - flows.sum(axis=0), len(problem.demand))
    return problem.without_dummy(np.clip(flows * unit, 0, balanced.capacity))


def _check_feasibility(problem: TransportationProblem, unmet: Floats, real_sinks: int) -> None:
    """Gale's condition (1957): the sources must be able to send any set of sinks all that it demands.

    The sets tried are the k sinks with most `unmet` demand, for every k. One that fails proves infeasibility.
    """
    order = np.argsort(-unmet, kind="stable")
    demanded = problem.demand[order].cumsum()
    deliverable = np.minimum(problem.capacity[:, order].cumsum(axis=1), problem.supply[:, None]).sum(axis=0)
    worst = int(np.argmax(demanded - deliverable))
    shortfall = demanded[worst] - deliverable[worst]
    if shortfall > 1e-9 * demanded[-1]:
        numbers = [str(sink + 1) for sink in sorted(order[: worst + 1]) if sink < real_sinks]
        noun = "sinks" if len(numbers) > 1 else "sink"
        cause = f"Infeasible: the links can bring {shortfall:.6g} units too few to {noun} {', '.join(numbers)}."
        raise InfeasibleError(cause, "Raise their capacities.")


@vector_kernel
def _descend(flows: Floats, supply: Floats, demand: Floats, cost: Floats, capacity: Floats, tolerance: float) -> bool:
    """Move `flows` down the gradient, in place. True once the gradient's norm is below `tolerance`.

    The objective has been divided by the penalty, and so has `cost`, so that one step size serves every penalty.
    """
    sources, sinks = flows.shape
    step = 1 / (sources + sinks + 1)  # 1 over the Lipschitz constant of the gradient
    oversent = np.empty(sources)
    received = np.empty(sinks)
    velocity = np.zeros_like(flows)
    since_restart = 0
    for _ in range(STEPS_PER_CALL):
        received[:] = 0
        for i in range(sources):
            sent = 0.0
            for j in range(sinks):
                sent += flows[i, j]
                received[j] += flows[i, j]
            oversent[i] = sent - supply[i]
        squared_norm = 0.0
        uphill = 0.0  # gradient · velocity
        momentum = since_restart / (since_restart + 3)
        for i in range(sources):
            for j in range(sinks):
                flow = flows[i, j]
                gradient = (
                    cost[i, j] + oversent[i] + received[j] - demand[j] + min(flow, 0) + max(flow - capacity[i, j], 0)
                )
                velocity[i, j] = momentum * velocity[i, j] - step * gradient
                flows[i, j] = flow + momentum * velocity[i, j] - step * gradient
                squared_norm += gradient * gradient
                uphill += gradient * velocity[i, j]
        since_restart = 0 if uphill > 0 else since_restart + 1
        if squared_norm < tolerance * tolerance:
            return True
    return False
