"""A paired comparison of a model with the automatic one, by cross-validation on the same folds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from softcombi_gui.experiments.history import History
from softcombi_gui.jobs import Job
from softcombi_gui.models.estimators.base import output_scaling
from softcombi_gui.models.mlp.perceptron import Diverged
from softcombi_gui.models.selection.validation import cross_validate
from softcombi_gui.models.spec import ModelSpec

MARGIN = 1.645  # standard errors. The best of hundreds of candidates leads by some luck, so a lead alone is not enough


@dataclass(frozen=True)
class Comparison:
    """Errors are test MSEs as shares of the variance, over the responses that the objectives and limits use."""

    error: float
    automatic_error: float
    is_better: bool  # than the automatic model, by more than chance

    def __str__(self) -> str:
        figures = f"an error of {self.error:.3g}, against {self.automatic_error:.3g} for the automatic model"
        if self.is_better:
            return f"It is clearly better: {figures}."
        if self.error < self.automatic_error:
            return f"Its lead may be luck: {figures}."
        return f"It is no better: {figures}."


def compare_with_automatic(history: History, spec: ModelSpec, seed: int = 0) -> Job[Comparison]:
    """Both are tested just as they would be fitted to drive the proposals."""
    automatic = yield from _errors_by_sample(history, ModelSpec(), seed)
    try:
        errors = yield from _errors_by_sample(history, spec, seed)
    except Diverged:
        return Comparison(np.inf, float(automatic.mean()), False)
    leads = automatic - errors
    return Comparison(float(errors.mean()), float(automatic.mean()), bool(leads.mean() > MARGIN * leads.sem()))


def _errors_by_sample(history: History, spec: ModelSpec, seed: int) -> Job[pd.Series]:
    assessment = yield from cross_validate(history, spec, seed)
    data = assessment.data
    scaled = (assessment.predicted - data.targets) / output_scaling(data.targets)[1]
    squares = pd.DataFrame(scaled**2, columns=list(data.output_names))
    decisive = [name for name in history.design.decisive_responses if name in squares]
    return squares[decisive or list(squares)].mean(axis=1).groupby(data.groups).mean().dropna()
