"""The default kind of model."""

from collections.abc import Sequence
from typing import ClassVar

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

    def encoding(self, space: Space, nuisance_widths: Sequence[int], tuning: Tuning) -> KernelEncoding:
        return KernelEncoding(space, nuisance_widths, tuning)

    def fit(self, encoding: KernelEncoding, training: TrainingSet) -> Job[ResponseModel]:
        from softcombi_gui.models.gp.process import fit_gaussian_process

        return (
            yield from fit_gaussian_process(
                encoding.structure,
                training.points,
                training.values,
                priority=training.fitness,
                rng=training.rng,
                prior_mean=training.prior_mean,
                tuning=training.tuning,
            )
        )
