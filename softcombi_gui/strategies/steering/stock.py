"""A cap on the grams of an element, or of its precursor, that all the new samples of a generation hold together."""

from collections.abc import Mapping

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.precursors import solid_precursors
from softcombi_gui.design.space import Space
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.search.moves import repair
from softcombi_gui.strategies.steering.picks import Weigh

MOST_SHARES = 2  # one sample may take so many even shares of what is left, so that the first do not take it all


class Stock:
    """The grams at hand. Its arrays have an entry for each capped element or precursor."""

    def __init__(self, grams: Mapping[str, float], weigh: Weigh | None, some: Recipes) -> None:
        """`some` is any legal recipe, as a matrix of one row."""
        if weigh is None:
            raise SoftCombiError("The stock is counted by the mass of one sample.", "Give the batch mass, in grams.")
        self._weigh = weigh
        weighed = weigh(some)
        for name in grams.keys() - weighed.keys():
            raise SoftCombiError(f"The design has no '{name}' that is weighed.", suggest(name, weighed))
        self.names = list(grams)
        self.grams = np.array(list(grams.values()), float)

    def used_by(self, recipes: Recipes) -> Floats:
        """(recipes, elements): the grams in one sample of each."""
        weighed = self._weigh(recipes)
        return np.column_stack([weighed[name] for name in self.names])

    def allowances(self, used: Floats, least: Floats, places: int) -> list[Floats]:
        """What the next sample may hold, with `places` still to fill: a fair share or, failing that, all there is."""
        left = self.grams * (1 + 1e-9) - used
        spare = np.maximum(left - least * places, 0)
        return [np.minimum(least + spare * min(MOST_SHARES / places, 1), left), np.minimum(least + spare, left)]

    def thinned(self, space: Space, recipes: Recipes, rng: np.random.Generator) -> Recipes:
        """Legal recipes like these, with less of the capped elements or none."""
        served = solid_precursors(space.design)
        columns = [space.design.columns[element] for name in self.names for element in served.get(name, [name])]
        targets = recipes.copy()
        targets[:, columns] *= rng.uniform(-0.4, 1, (len(recipes), 1)).clip(0) ** 2
        return repair(space, targets, recipes, rng)
