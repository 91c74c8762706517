"""Recipes as points for the default Gaussian process, with what is believed of each aspect before any result."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.models.gp.covariance import Family, Role, Structure
from softcombi_gui.models.gp.feature_groups import Aspects

# How much each aspect counts in the distance of each kernel, before there is data.
IMPORTANCE = {
    Role.BROAD: {
        "amount": 0.3,
        "root": 0.26,
        "presence": 0.07,
        "periodic": 0.04,
        "section": 0.36,
        "setting": 0.36,
        "option": 0.36,
        "descriptor": 0.36,
        "name": 0.06,
    },
    Role.FINE: {"amount": 8.0, "section": 8.0, "setting": 8.0, "option": 8.0},
}
DOUBT = 1.0
VARIETY = {"presence": 1.0, "option": 1.0}  # on these there is too little data to tell one from another by much
USUAL_VARIETY = 1.45
NUISANCE = Family(Role.NUISANCE, 0.1, 2.0, 0.0)


class Coordinates:
    def __init__(self, space: Space, nuisances: Sequence[int] = ()) -> None:
        """`nuisances` are the widths of the last blocks, which the caller fills; for a recipe alone they are 0."""
        self._aspects = _aspects_of(space)
        self.padding = sum(nuisances)
        typical = self._aspects(self._aspects.typical)
        aspects = self._aspects
        families = []
        blocks = []
        self._order = []
        for role, importances in IMPORTANCE.items():
            for name, importance in importances.items():
                if (variance := float(typical[name].var(axis=0).sum())) > 1e-9:
                    # Scaled so that two typical recipes are as far apart in any design.
                    weight = importance * aspects.active[name] / aspects.factors / variance
                    families.append(Family(role, weight, DOUBT, VARIETY.get(name, USUAL_VARIETY)))
                    blocks.append(aspects.blocks[name])
                    self._order.append(name)
        self._centre = np.concatenate([*(typical[name].mean(axis=0) for name in self._order), np.zeros(self.padding)])
        self.structure = Structure.of(families + [NUISANCE] * len(nuisances), blocks + [[width] for width in nuisances])

    def __call__(self, recipes: Recipes) -> Floats:
        found = self._aspects(recipes)
        return (
            np.hstack([*(found[name] for name in self._order), np.zeros((len(recipes), self.padding))]) - self._centre
        )


_aspects_of = lru_cache(maxsize=4)(Aspects)
