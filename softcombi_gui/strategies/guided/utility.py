"""The utility whose expected improvement the guided strategy maximises."""

from collections.abc import Mapping
from functools import reduce

import numpy as np
from scipy.special import ndtri

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.nodes.results import Objective
from softcombi_gui.design.objectives import gain, objective_values
from softcombi_gui.models.gp.covariance import squared_norms
from softcombi_gui.models.link import Link
from softcombi_gui.models.surrogate import Surrogate

Latent = Mapping[str, Floats]  # by response


class Utility:
    """Each objective is put on its link's scale, where 0 is its worst result and 1 its best.

    With one objective, that is the utility. With weights, it is their weighted mean, with no links, as the user
    defined it. For a Pareto front, each fantasy has its own random direction, and the utility is how far a result
    dominates along it. To the power of the number of objectives, its mean is proportional to the hypervolume (Golovin
    and Zhang, 2020). There 0 is the reference point, below which a result is of no use.
    """

    def __init__(self, surrogate: Surrogate, quantiles: Floats, rng: np.random.Generator) -> None:
        """`quantiles` are evenly spread over (0, 1), one for each fantasy."""
        self.surrogate = surrogate
        history = surrogate.results.trusted
        self.design = design = history.design
        self._is_weighted = len(design.objectives) > 1 and not design.seeks_front
        names = design.objective_names
        self._links = [Link() if self._is_weighted else surrogate.results.links[name] for name in names]

        linked = [link(history.outcomes[name]) for name, link in zip(names, self._links, strict=True)]
        gains = np.where(history.usable, list(map(_linked_gain, design.objectives, self._links, linked)), np.nan)
        known = [each[~np.isnan(each)] for each in gains]
        quantile = surrogate.tuning.reference_quantile if design.seeks_front else 0
        # Later results crowd towards the front, and would drag the reference point after them.
        first = surrogate.tuning.n_reference_results if design.seeks_front else None
        self._zeros = np.array(
            [
                min(np.quantile(each[:first], quantile), np.quantile(each, quantile)) if len(each) else 0
                for each in known
            ]
        )
        spans = np.fmax.reduce(gains, axis=1) - self._zeros
        self._spans = np.where(spans > 0, spans, np.abs(self._zeros) + (self._zeros == 0))
        self._weights = history.weights * self._spans if self._is_weighted else np.ones(len(names))
        # For each experiment; NaN where it has no fitness. It means nothing for a front.
        self.measured: Floats = (gains.T - self._zeros) / self._spans @ self._weights

        # (objectives, fantasies, 1): unit vectors, uniform on the positive part of the sphere.
        half_normals = -ndtri(np.array([rng.permutation(quantiles) for _ in names]) / 2)
        self._directions = (half_normals / np.sqrt(squared_norms(half_normals.T)))[:, :, None]

    def __call__(self, recipes: Recipes, latent: Latent) -> Floats:
        """From each response's latent values, of shape (..., fantasies, recipes)."""
        objectives = range(len(self._links))
        if self.design.seeks_front:
            return reduce(np.minimum, [self.reach(index, recipes, latent) for index in objectives])
        return np.asarray(sum(self._share(index, recipes, latent) * self._weights[index] for index in objectives))

    def reach(self, index: int, recipes: Recipes, latent: Latent) -> Floats:
        """How far along each fantasy's direction one objective of a front would let a recipe dominate."""
        return np.asarray(self._share(index, recipes, latent) / self._directions[index])

    def miss(self, recipes: Recipes, latent: Latent) -> Floats:
        """Where the one objective is a target, the signed distance from it. The utility is `ideal` - |miss|."""
        return np.asarray(
            (self._linked(0, recipes, latent) - _target(self.design.objectives[0], self._links[0])) / self._spans[0]
        )

    @property
    def ideal(self) -> float:
        """The utility of meeting that target."""
        return float(-self._zeros[0] / self._spans[0])

    def _share(self, index: int, recipes: Recipes, latent: Latent) -> Floats:
        gains = _linked_gain(self.design.objectives[index], self._links[index], self._linked(index, recipes, latent))
        return np.asarray((gains - self._zeros[index]) / self._spans[index])

    def _linked(self, index: int, recipes: Recipes, latent: Latent) -> Floats:
        objective = self.design.objectives[index]
        name = objective.parsed.bare_name
        if name in latent and not self._is_weighted:
            # Not clipped to the response's bounds: that would make all recipes beyond one alike, and none promising.
            return self.surrogate.models[name].warp.value(latent[name])
        responses = self.surrogate.responses({name: latent[name] for name in objective.parsed.names if name in latent})
        return self._links[index](objective_values(self.design, objective, recipes, responses))


def _linked_gain(objective: Objective, link: Link, linked: Floats) -> Floats:
    return -np.abs(linked - _target(objective, link)) if objective.goal == "target" else gain(objective, linked)


def _target(objective: Objective, link: Link) -> Floats:
    return link(np.array(float(objective.value or 0)))
