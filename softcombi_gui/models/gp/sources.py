"""Transfer learning by stacking: the predictions of related sources become features of the campaign's own process.

Each source's results are replaced by their normal scores, so its scale and its wild values do not matter. One Gaussian
process is fitted to all sources pooled, and one to each. `trend.py` gives their posterior means linear slopes: the
pooled one's has a positive prior mean, and each source's own lets the results weigh that source up or down.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from softcombi_gui.arrays import Floats, Recipes
from softcombi_gui.jobs import Job, remembered
from softcombi_gui.models.gp.encoding import KernelEncoding
from softcombi_gui.models.gp.process import GaussianProcess, fit_gaussian_process
from softcombi_gui.tuning import Tuning

FEWEST_RESULTS = 3


@dataclass(frozen=True, eq=False)
class SourceModels:
    """The processes of one response in the related sources."""

    names: tuple[str, ...]
    processes: tuple[GaussianProcess, ...]  # the pooled one and then, if there are several sources, one for each
    typical: Floats  # (recipes, processes): their posterior means at typical recipes

    def __call__(self, points: Floats) -> Floats:
        """(points, processes): the posterior means, 0 for a typical recipe."""
        return _means(self.processes, points) - self.typical.mean(axis=0)


def fit_sources(
    encoding: KernelEncoding, sources: Mapping[str, tuple[Recipes, Floats]], tuning: Tuning
) -> Job[SourceModels | None]:
    """From each source's recipes and values, NaN for none. None if no source has enough. The result is cached."""
    usable = {}
    for name, (recipes, values) in sources.items():
        known = np.isfinite(values)
        if known.sum() >= FEWEST_RESULTS and np.ptp(values[known]):
            usable[name] = recipes[known], normal_scores(values[known])
    if not usable:
        return None
    content = tuple((name, hash(recipes.tobytes() + scores.tobytes())) for name, (recipes, scores) in usable.items())
    slot = _cache_slot((encoding.space.design, tuning, content))
    return (yield from remembered(slot, lambda: _fitted(encoding, usable, tuning)))


def normal_scores(values: Floats) -> Floats:
    """Van der Waerden's scores, with equal ones for ties, standardised."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    scores = ndtri((np.cumsum(counts) - counts / 2)[codes] / len(values))
    return np.asarray((scores - scores.mean()) / scores.std())


@lru_cache(maxsize=32)
def _cache_slot(key: Hashable) -> list[SourceModels]:
    return []


def _fitted(
    encoding: KernelEncoding, sources: Mapping[str, tuple[Recipes, Floats]], tuning: Tuning
) -> Job[SourceModels]:
    width = len(encoding.stationary.block_of)
    tables = [(encoding(recipes)[:, :width], scores) for recipes, scores in sources.values()]
    if len(tables) > 1:
        tables.insert(0, (np.vstack([points for points, _ in tables]), np.hstack([scores for _, scores in tables])))
    rng = np.random.default_rng(0)
    prior = replace(tuning, noise_variance=tuning.source_noise_variance)
    processes = []
    for points, scores in tables:
        process = yield from fit_gaussian_process(
            encoding.stationary, points, scores, np.abs(scores), rng, tuning=prior
        )
        processes.append(_shrunk(process, scores))
    return SourceModels(tuple(sources), tuple(processes), _means(tuple(processes), encoding(encoding.typical)))


def _shrunk(process: GaussianProcess, scores: Floats) -> GaussianProcess:
    """With its mean scaled by the slope of the scores on their leave-one-out predictions, which is 0 for noise."""
    predicted = process.leave_one_out[0] - process.leave_one_out[0].mean()
    slope = np.clip(predicted @ scores / max(predicted @ predicted, 1e-12), 0, 1)
    return replace(process, alpha=slope * process.alpha)


def _means(processes: tuple[GaussianProcess, ...], points: Floats) -> Floats:
    width = processes[0].inducing_points.shape[1]
    return np.column_stack([process.mean(points[:, :width]) for process in processes])
