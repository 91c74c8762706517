"""The guided strategy: batch Bayesian optimisation.

With too few results for a model, the generation fills the space (`space_filling.py`). Otherwise a surrogate is fitted
(`models/surrogate.py`), and recipes are picked one at a time (`chooser.py`), each for the highest expected improvement
given the picks before it (`acquisition.py`). A design with no objective is mapped instead (`mapping.py`).
"""

from softcombi_gui.experiments.history import recipe_keys
from softcombi_gui.jobs import Job
from softcombi_gui.strategies.guided.settings import GuidedSettings
from softcombi_gui.strategies.request import Proposal
from softcombi_gui.strategies.strategy import StrategyContext


class GuidedStrategy:
    """The default `Strategy`."""

    about = "A model learns from every result, and picks the recipes most worth running."
    settings = GuidedSettings

    def propose(self, context: StrategyContext, settings: GuidedSettings) -> Job[Proposal]:
        from softcombi_gui.models.surrogate import can_learn, fit_surrogate, with_pessimistic_prior
        from softcombi_gui.strategies.guided.chooser import GreedyChooser
        from softcombi_gui.strategies.guided.reasons import reasons_for
        from softcombi_gui.strategies.mapping import mapping
        from softcombi_gui.strategies.space_filling import filling_space

        if not can_learn(context.history):
            return (yield from filling_space(context))
        surrogate = yield from fit_surrogate(context.history, context.model, context.model_seed, context.tuning)
        if not context.history.design.objectives:
            return (yield from mapping(context, surrogate))
        pessimistic = yield from with_pessimistic_prior(surrogate, context.model, context.model_seed)
        chooser = GreedyChooser(context, pessimistic, settings)
        recipes = yield from context.batch.fill(chooser)
        reasons = reasons_for(surrogate, recipes, [chooser.picks.get(key) for key in recipe_keys(recipes)])
        return Proposal(recipes, surrogate.predict(recipes), chooser.remarks, reasons=reasons)
