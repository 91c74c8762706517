"""The optimal strategy: a D- or I-optimal design of experiments. Start at `planning.py`."""

from softcombi_gui.jobs import Job
from softcombi_gui.strategies.optimal.settings import OptimalSettings
from softcombi_gui.strategies.request import Proposal
from softcombi_gui.strategies.strategy import StrategyContext


class OptimalStrategy:
    """A `Strategy` that looks at where experiments were made, and never at their results."""

    about = "A design of experiments (DoE), to screen factors or fit an equation. It does not look for the best recipe."
    settings = OptimalSettings

    def propose(self, context: StrategyContext, settings: OptimalSettings) -> Job[Proposal]:
        from softcombi_gui.strategies.optimal.planning import planning

        return planning(context, settings)
