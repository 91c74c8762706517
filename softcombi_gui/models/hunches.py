"""The chemist's hunches as one feature, whose slope has a positive prior mean and is then learnt from the results."""

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.nodes.factors import Choice
from softcombi_gui.design.space import Space
from softcombi_gui.models.features import Features, option_rows

SIGNS = {"": 0.0, "promising": 1.0, "unlikely": -1.0}


class Hunches:
    """Counts 1 for each promising option or element of a recipe, and -1 for each unlikely one. False with no hunch."""

    def __init__(self, space: Space, typical: Recipes) -> None:
        self.space = space
        self._options = {}
        self._elements = np.zeros(space.width)
        for column, factor in enumerate(space.design.factors):
            if not isinstance(factor, Choice):
                self._elements[column] = SIGNS[factor.hunch]
            elif any(option.hunch for option in factor.options):
                self._options[column] = np.array([*(SIGNS[option.hunch] for option in factor.options), 0])
        self._mean = self._sum(typical).mean() if self else 0.0

    def __bool__(self) -> bool:
        return bool(self._options) or bool(self._elements.any())

    def __call__(self, recipes: Recipes) -> Floats:
        """0 for a typical recipe."""
        return self._sum(recipes) - self._mean

    def _sum(self, recipes: Recipes) -> Floats:
        # A trace of an element counts for little, and its largest amount in full.
        amounts = np.sqrt(np.clip(Features(self.space).shares(recipes), 0, 1)) * self.space.present(recipes)
        total = amounts @ self._elements
        for column, signs in self._options.items():
            total = total + signs[option_rows(recipes[:, column], len(signs))]
        return np.asarray(total)
