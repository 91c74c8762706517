"""The classic strategy: breed a generation (`breeding.py`), then fit it to the lab's samples and shared values."""

from dataclasses import replace

from softcombi_gui.jobs import Job, Progress
from softcombi_gui.search.steps import Picks
from softcombi_gui.strategies.classic.settings import ClassicSettings
from softcombi_gui.strategies.request import Proposal
from softcombi_gui.strategies.strategy import StrategyContext


class ClassicStrategy:
    """The `Strategy` of Valero (2010), chapter 5."""

    about = "A genetic algorithm breeds the last generation, and a neural network screens the offspring."
    settings = ClassicSettings

    def propose(self, context: StrategyContext, settings: ClassicSettings) -> Job[Proposal]:
        from softcombi_gui.models.surrogate import can_learn, fit_surrogate
        from softcombi_gui.strategies.choosers import ListChooser
        from softcombi_gui.strategies.classic.breeding import breed_generation

        context.history.design.require_objective("The classic strategy")
        proposal = yield from breed_generation(context, settings)
        if context.batch.is_free:
            for place, recipe in enumerate(proposal.recipes):
                yield Progress("Choosing the generation", place + 1, context.size, Picks(place, recipe[None]))
            return proposal
        recipes = yield from context.batch.fill(ListChooser(context.space, proposal.recipes, context.rng))
        predictions = {}
        if proposal.predictions and can_learn(context.history):  # its own were for the recipes before they changed
            predictions = (yield from fit_surrogate(context.history, context.model, context.model_seed)).predict(
                recipes
            )
        return replace(
            proposal, recipes=recipes, predictions=predictions, reasons=[*proposal.reasons[:1]] * len(recipes)
        )
