"""The default kind of model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np

from softcombi_gui.arrays import Floats
from softcombi_gui.design.space import Space
from softcombi_gui.jobs import Job
from softcombi_gui.models.gp.encoding import KernelEncoding
from softcombi_gui.models.kind import ModelKind, TrainingSet
from softcombi_gui.models.response_model import ResponseModel
from softcombi_gui.tuning import Tuning


class AutomaticKind(ModelKind):
    """A warped Gaussian process on features that come from the design's structure and chemistry."""

    title: ClassVar[str] = "Automatic"
    about: ClassVar[str] = (
        "A Gaussian process that knows the design's mixtures, groups and elements, and learns from your results which "
        "of them matter. It needs no settings."
    )

    has_prior_mean: ClassVar[bool] = True

    def encoding(self, space: Space, nuisance_widths: Sequence[int], tuning: Tuning) -> KernelEncoding:
        return KernelEncoding(space, nuisance_widths, tuning)

    def fit(self, encoding: KernelEncoding, training: TrainingSet) -> Job[ResponseModel]:
        from softcombi_gui.models.gp.process import fit_gaussian_process
        from softcombi_gui.models.gp.sources import fit_sources
        from softcombi_gui.models.gp.trend import TrendModel, with_sources

        tuning = training.tuning
        sources = yield from fit_sources(encoding, training.related, tuning)
        points = with_sources(training.points, sources)
        structure = encoding.structure
        slopes = np.zeros(points.shape[1])
        if encoding.hunch_column is not None:
            slopes[encoding.hunch_column] = tuning.hunch_slope * training.good_side
        if sources:
            slopes[training.points.shape[1]] = tuning.related_slope
            sds = [tuning.related_slope_sd] + [tuning.source_slope_sd] * (len(sources.processes) - 1)
            structure = structure.with_linear_columns(np.square(sds).tolist())
        trend = points @ slopes
        process = yield from fit_gaussian_process(
            structure,
            points,
            training.values,
            priority=training.fitness,
            rng=training.rng,
            prior_mean=training.prior_mean,
            tuning=_for_coverage(tuning, encoding.coverage(training.points), training.values),
            known_sds=training.known_sds,
            trend=trend,
        )
        if not sources and encoding.hunch_column is None:
            return process
        return TrendModel(process, sources, slopes, trend)


def _for_coverage(tuning: Tuning, coverage: float, values: Floats) -> Tuning:
    """Results from one small corner of the space vary less than the response does, so the prior is widened.

    However small the corner, the response is not expected to vary by much more than a fifth of its size.
    """
    enough = (np.abs(values).max() / 5 / (values.std() or np.inf)) ** 2 / tuning.broad_variance.median
    factor = float(min(tuning.least_coverage / max(coverage, 1e-12), np.clip(enough, 100, 1e6)))
    if factor <= 1:
        return tuning
    return replace(
        tuning,
        broad_variance=replace(tuning.broad_variance, median=tuning.broad_variance.median * factor),
        warp_median_width=tuning.warp_median_width * np.sqrt(factor),
    )
