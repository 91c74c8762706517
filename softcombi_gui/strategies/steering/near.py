"""Recipes near a given experiment."""

import numpy as np

from softcombi_gui.arrays import Recipes
from softcombi_gui.design.space import Space, compile_design
from softcombi_gui.errors import SoftCombiError, suggest
from softcombi_gui.experiments.history import History
from softcombi_gui.models.features import Features
from softcombi_gui.search.moves import mutate, repair, sample

RADIUS = 0.15  # of a factor's range
FEWEST = 3  # recipes to choose among, however far they are
N_CENTRES = 16
N_MUTANTS = 12  # of each centre, for each kind of mutation
MUTATIONS = ((1, 0.1, 0.0), (2, 0.1, 0.0), (3, 0.1, 0.0), (2, 0.4, 0.3))  # genes, reach, chance of a new selection


class Neighbourhood:
    """The surroundings of the experiment with this id, or of the best one."""

    def __init__(self, history: History, near: str) -> None:
        ids = history.ids.tolist()
        name = near.strip().upper()
        if name == "BEST":
            if not len(history.leaders):
                raise SoftCombiError("There is no best experiment to stay near yet.", "Load results first.")
            name = ids[history.leaders[0]]
        if name not in ids:
            raise SoftCombiError(f"There is no experiment '{near}' to stay near.", suggest(name, ids))
        self.id = name
        self._centre = history.recipes[[ids.index(name)]]
        self._features = Features(compile_design(history.design))

    def draw(self, space: Space, rng: np.random.Generator) -> Recipes:
        """Legal recipes around the centre or, if it is not legal itself, around the nearest that are."""
        centres = repair(space, np.repeat(self._centre, N_CENTRES, axis=0), sample(space, N_CENTRES, rng), rng)
        parents = np.repeat(centres, N_MUTANTS, axis=0)
        mutants = [mutate(space, parents, rng, genes, reach, selection) for genes, reach, selection in MUTATIONS]
        return np.vstack([centres, *mutants])

    def nearest(self, recipes: Recipes) -> Recipes:
        """Those that are hardly further from the centre than the nearest of them is."""
        if len(recipes) <= FEWEST:
            return recipes
        squares = ((self._features(recipes) - self._features(self._centre)) ** 2).sum(axis=1)
        ranked = np.sort(squares)
        # A change of ingredient counts about 1, and is made only where nothing nearer is left.
        reach = np.clip(ranked[FEWEST - 1], ranked[0] + RADIUS**2, ranked[0] + 0.5)
        return np.asarray(recipes[squares <= reach])
