"""Compiling the kernels before they are needed: `python -m softcombi_gui.precompile`.

numba compiles a kernel as it is first called, for the types of that call, so this runs a small case of each use.
"""

from softcombi_gui.jobs import Job, Progress, drain
from softcombi_gui.models.mlp.perceptron import Perceptron
from softcombi_gui.rehearsal.labs import lab_for
from softcombi_gui.rehearsal.play import play
from softcombi_gui.strategies.request import Request
from softcombi_gui.studies.catalogue import STUDIES

SMALL_STUDIES = {"localisation": {"trials": 1}, "automaton": {"evaluations": 1_000}, "distribution": {"sources": 2}}


def compiling_the_usual() -> Job[None]:
    """The kernels that a first campaign needs, in the order in which it needs them."""
    yield from play(lab_for("gold"), Request(size=8), generations=2, seed=0)
    for trainer in ("l-bfgs", "momentum", "adam"):
        yield Progress("Warming up")
        Perceptron(trainer=trainer, epochs=1).fit([[0], [1]], [0, 1]).predict([[0], [1]])


def compiling_all() -> Job[None]:
    """Also those of the other strategies, and of the case studies, which use every searcher."""
    yield from compiling_the_usual()
    for strategy in ("classic", "optimal"):
        yield from play(lab_for("gold"), Request(size=24, strategy=strategy), generations=2, seed=0)
    for name, settings in SMALL_STUDIES.items():
        yield from STUDIES[name].running(settings)


if __name__ == "__main__":
    drain(compiling_all())
