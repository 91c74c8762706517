"""Recipes as points for the default Gaussian process, with what is believed of each aspect before any result."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.models.aspects import Aspects
from softcombi_gui.models.covariance import Family, Role, Structure

# For each role: its scale, how far a family's log weight and a block's may stray, and each aspect's importance.
PRIORS: dict[Role, tuple[float, float, float, dict[str, float]]] = {
    Role.BROAD: (
        0.36,
        1.0,
        1.45,
        {
            "amount": 1,
            "root": 0.5,
            "presence": 0.2,
            "periodic": 0.5,
            "section": 1,
            "setting": 1,
            "option": 1,
            "descriptor": 1,
            "name": 0.5,
        },
    ),
    Role.FINE: (8.0, 1.0, 1.45, {"amount": 1, "section": 1, "setting": 1, "option": 1}),
    Role.EFFECT: (
        0.3,
        0.7,
        1.45,
        {
            "amount": 0.5,
            "root": 0.25,
            "presence": 0.25,
            "periodic": 0.3,
            "section": 1,
            "setting": 1,
            "option": 2,
            "descriptor": 2,
            "name": 1,
            "amount curve": 0.3,
            "section curve": 0.5,
            "setting curve": 1,
        },
    ),
}
NUISANCE = Family(Role.NUISANCE, 0.1, 2.0, 0.0)


class Coordinates:
    def __init__(self, space: Space, nuisances: Sequence[int] = ()) -> None:
        """`nuisances` are the widths of the last blocks, which the caller fills; for a recipe alone they are 0."""
        self._aspects, self.padding = _aspects_of(space), sum(nuisances)
        typical, aspects = self._aspects(self._aspects.typical), self._aspects
        families, blocks, self._order = [], [], []
        for role, (scale, doubt, variety, importances) in PRIORS.items():
            for name, importance in importances.items():
                if (variance := float(typical[name].var(axis=0).sum())) > 1e-9:
                    # Scaled so that two typical recipes are as far apart in any design.
                    weight = scale * importance * aspects.active[name] / aspects.factors / variance
                    families.append(
                        Family(role, weight, doubt, variety * (0.7 if name in ("option", "presence") else 1))
                    )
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
