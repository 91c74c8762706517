"""Recipes as points for the default Gaussian process, and the prior on their lengthscales."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.design.space import Space
from softcombi_gui.models.gp.covariance import KernelStructure, KernelTerm, LengthscalePrior
from softcombi_gui.models.gp.feature_groups import FeatureGroups
from softcombi_gui.models.hunches import Hunches
from softcombi_gui.tuning import TUNING, Tuning

MOST_COMPARED = 2000  # points that are enough to estimate their variance


class KernelEncoding:
    """Lays side by side the broad kernel's feature groups, the fine kernel's, the hunches, and zeros for nuisances.

    A group that both kernels use appears twice. `structure` tells the kernel which column is which.
    """

    def __init__(self, space: Space, nuisance_widths: Sequence[int] = (), tuning: Tuning = TUNING) -> None:
        self._groups = groups = _feature_groups(space, tuning.periodic_lengthscales)
        self.space = space
        self.typical = groups.typical
        self._nuisance_columns = sum(nuisance_widths)
        self._order: list[str] = []
        typical = groups(groups.typical)
        priors = []
        blocks = []
        for term, kernel in {KernelTerm.BROAD: tuning.broad_kernel, KernelTerm.FINE: tuning.fine_kernel}.items():
            for name, relevance, within_sd in kernel:
                variance = float(typical[name].var(axis=0).sum())
                if variance > 1e-9:
                    # Scaled so that two typical recipes are as far apart in any design.
                    weight = relevance * groups.active_blocks[name] / groups.active_factors / variance
                    priors.append(LengthscalePrior(term, weight, tuning.group_sd, within_sd))
                    blocks.append(groups.blocks[name])
                    self._order.append(name)
        self._centre = np.concatenate([np.empty(0), *(typical[name].mean(axis=0) for name in self._order)])
        self.stationary = KernelStructure.of(priors, blocks)  # the first columns, which depend on the recipe alone
        self._hunches = Hunches(space, groups.typical)
        self.hunch_column = len(self._centre) if self._hunches else None
        if self._hunches:
            priors.append(LengthscalePrior(KernelTerm.LINEAR, tuning.hunch_slope_sd**2, 0.0, 0.0))
            blocks.append([1])
        for width in nuisance_widths:
            prior = tuning.nuisance_variance
            priors.append(LengthscalePrior(KernelTerm.LINEAR, prior.median, prior.sd, within_sd=0.0))
            blocks.append([width])
        self.structure = KernelStructure.of(priors, blocks)
        self._prior_scales = np.exp(self.structure.block_priors[0] / 2)[self.structure.block_of]

    def __call__(self, recipes: Recipes) -> Floats:
        features = self._groups(recipes)
        nuisances = np.zeros((len(recipes), self._nuisance_columns))
        stationary = np.hstack([recipes[:, :0], *(features[name] for name in self._order)]) - self._centre
        hunches = [self._hunches(recipes)[:, None]] if self._hunches else []
        return np.hstack([stationary, *hunches, nuisances])

    def scaled_by_prior(self, points: Floats, term: KernelTerm) -> Floats:
        """One kernel's columns of the points, divided by the prior's median lengthscales."""
        columns = self.structure.term_columns[term]
        return points[:, columns] * self._prior_scales[columns]

    def coverage(self, points: Floats) -> float:
        """The variance of these points as a share of that of typical recipes."""
        both = (points[:: len(points) // MOST_COMPARED + 1], self(self._groups.typical))
        theirs, typical = (self.scaled_by_prior(each, KernelTerm.BROAD).var(axis=0).sum() for each in both)
        return float(theirs / typical) if typical else 1.0


_feature_groups = lru_cache(maxsize=4)(FeatureGroups)
