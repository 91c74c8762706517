"""One whole campaign against a virtual lab."""

from softcombi_gui.arrays import Floats
from softcombi_gui.computed.simulation import Simulation
from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job
from softcombi_gui.models.spec import ModelSpec
from softcombi_gui.rehearsal.labs import Lab
from softcombi_gui.rehearsal.yardstick import Yardstick
from softcombi_gui.strategies.request import Request


def play(lab: Lab, request: Request, generations: int, seed: int, spec: ModelSpec | None = None) -> Job[History]:
    """Simulate a campaign from no data. The last progress of each generation holds the history so far."""
    experiments = generations * request.size
    return Simulation(History.of(lab.design), request, lab.measure, experiments, seed, spec or ModelSpec()).playing()


def best_so_far(lab: Lab, history: History) -> Floats:
    """The noise-free value of the best experiment after each one, as `Yardstick.quantity`."""
    return Yardstick(lab).best_so_far(history.recipes)
