"""Transfer learning from related sources, by using their predictions as features.

Each source's results are standardised, so its scale does not matter. One Gaussian process is fitted to all sources
pooled, and one to each. Their posterior means are columns of the campaign's own process, with linear slopes: the pooled
one's has a positive prior mean, and each source's own lets the results weigh it up or down.
"""

import hashlib
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.jobs import Job
from softcombi_gui.models.gp.encoding import KernelEncoding
from softcombi_gui.models.gp.process import GaussianProcess, fit_gaussian_process, exact_posterior
from softcombi_gui.tuning import Tuning

_fitted = OrderedDict()


@dataclass(frozen=True, eq=False)
class SourceModels:
    names: tuple[str, ...]
    pooled: GaussianProcess
    single: tuple[GaussianProcess, ...]
    centre: Floats
    scale: Floats

    def __call__(self, points: Floats) -> Floats:
        points = points[:, : len(self.pooled.hyperparameters.covariance.inverse_lengthscales)]
        return (np.column_stack([each.mean(points) for each in (self.pooled, *self.single)]) - self.centre) / self.scale


def fit_sources(encoding: KernelEncoding, sources, tuning: Tuning) -> Job[SourceModels | None]:
    sources = {name: (x[~np.isnan(y)], y[~np.isnan(y)]) for name, (x, y) in sources.items()}
    sources = {name: (x, y) for name, (x, y) in sources.items() if len(y) >= 3 and np.ptp(y)}
    if not sources:
        return None
    key = (encoding.space.design, tuning, tuple((name, x.tobytes(), y.tobytes()) for name, (x, y) in sources.items()))
    if key in _fitted:
        return _fitted[key]
    width = len(encoding.stationary.block_of)
    points = [encoding(x)[:, :width] for x, _ in sources.values()]
    def std(y):
        if tuning.x_ranks == 1:
            y = ndtri((rankdata(y) - .5) / len(y))
        return (y - y.mean()) / y.std()
    values = [std(y) for _, y in sources.values()]
    rng = np.random.default_rng(0)
    prior = replace(tuning, noise_variance=tuning.source_noise_variance)
    pooled = yield from fit_gaussian_process(encoding.stationary, np.vstack(points), np.concatenate(values), np.concatenate(values), rng, tuning=prior)
    single = []
    if len(sources) > 1:
        for x, y in zip(points, values):
            single.append((yield from fit_gaussian_process(encoding.stationary, x, y, y, rng, tuning=prior)))
    models = SourceModels(tuple(sources), pooled, tuple(single), 0.0, 1.0)
    typical = models(encoding(encoding.typical))
    _fitted[key] = replace(models, centre=typical.mean(axis=0), scale=np.maximum(typical.std(axis=0), 0.1) ** tuning.x_norm)
    return _fitted[key]
