"""The two-layer gradient network of Campos (chapter 4) for least-cost flow.

A hidden unit for each source and sink sums its imbalance, and an output unit for each link holds its flow. The
flows run down the gradient of cost + penalty × (imbalances² + overflows²) / 2, and the penalty grows. The output
units have inertia, which leaves the resting point as it is and reaches it far sooner.
"""

from dataclasses import dataclass

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.compiled import vector_kernel
from softcombi_gui.errors import SoftCombiError
from softcombi_gui.jobs import Job, Progress

# Costs and flows are scaled to about 1, so the same penalties serve any units.
PENALTIES = 2.0 ** np.arange(31)
SETTLED = 1e-8  # the size of the gradient at which the network counts as at rest
MOST_STEPS = 200_000
STEPS_AT_ONCE = 20_000


class InfeasibleError(SoftCombiError):
    """No flow within the capacities meets the demand."""


@dataclass(frozen=True, eq=False)
class Network:
    supply: Floats
    demand: Floats
    cost: Floats  # (sources, sinks), for each unit
    capacity: Floats  # likewise

    def balanced(self) -> "Network":
        """With a last, dummy sink or source, whose free links take up any difference between supply and demand."""
        spare = self.supply.sum() - self.demand.sum()
        if not spare:
            return self
        supply = np.append(self.supply, -spare)
        demand = np.append(self.demand, spare)
        rim = ((0, int(spare < 0)), (0, int(spare > 0)))
        return Network(
            supply if spare < 0 else self.supply,
            demand if spare > 0 else self.demand,
            np.pad(self.cost, rim),
            np.pad(self.capacity, rim, constant_values=abs(spare)),
        )


def settling(network: Network) -> Job[Floats]:
    """The least-cost flow on each link. Raises `InfeasibleError` once the network's own state proves there is none."""
    whole = network.balanced()
    unit = whole.demand.mean() or 1.0
    supply = whole.supply / unit
    demand = whole.demand / unit
    capacity = whole.capacity / unit
    cost = whole.cost / (np.abs(whole.cost).max() or 1.0)
    flows = np.zeros(cost.shape)
    for done, penalty in enumerate(PENALTIES):
        for _ in range(MOST_STEPS // STEPS_AT_ONCE):
            yield Progress("Settling the gradient network", done, len(PENALTIES))
            if _descend(flows, supply, demand, cost / penalty, capacity, max(SETTLED / penalty, 1e-13)):
                break
        _refuse_bottleneck(whole, demand - flows.sum(axis=0), len(network.demand))
    return np.clip(flows * unit, 0, whole.capacity)[: len(network.supply), : len(network.demand)]


def _refuse_bottleneck(network: Network, unmet: Floats, real_sinks: int) -> None:
    """Gale's condition, tried on the sinks that lack most: the sources must be able to send them what they need."""
    order = np.argsort(-unmet, kind="stable")
    need = network.demand[order].cumsum()
    reach = np.minimum(network.capacity[:, order].cumsum(axis=1), network.supply[:, None]).sum(axis=0)
    worst = int(np.argmax(need - reach))
    if (short := need[worst] - reach[worst]) > 1e-9 * need[-1]:
        sinks = ", ".join(str(sink + 1) for sink in sorted(order[: worst + 1]) if sink < real_sinks)
        cause = f"Infeasible: the links can bring {short:.6g} units too few to sink{'s' * (',' in sinks)} {sinks}."
        raise InfeasibleError(cause, "Raise their capacities.")


@vector_kernel
def _descend(flows: Floats, supply: Floats, demand: Floats, cost: Floats, capacity: Floats, rest: float) -> bool:
    """Euler steps of the network's equation, divided by the penalty. True once it is at rest."""
    sources, sinks = flows.shape
    step = 1 / (sources + sinks + 1)  # over the largest curvature
    sent = np.empty(sources)
    received = np.empty(sinks)
    speeds = np.zeros_like(flows)
    age = 0
    for _ in range(STEPS_AT_ONCE):
        received[:] = 0
        for i in range(sources):
            total = 0.0
            for j in range(sinks):
                total += flows[i, j]
                received[j] += flows[i, j]
            sent[i] = total - supply[i]
        squares = 0.0
        climb = 0.0
        inertia = age / (age + 3)
        for i in range(sources):
            for j in range(sinks):
                flow = flows[i, j]
                slope = cost[i, j] + sent[i] + received[j] - demand[j] + min(flow, 0) + max(flow - capacity[i, j], 0)
                speeds[i, j] = inertia * speeds[i, j] - step * slope
                flows[i, j] = flow + inertia * speeds[i, j] - step * slope
                squares = squares + slope * slope
                climb = climb + slope * speeds[i, j]
        age = 0 if climb > 0 else age + 1  # inertia that carries it uphill is dropped
        if squares < rest * rest:
            return True
    return False
